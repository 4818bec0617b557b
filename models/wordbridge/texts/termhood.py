"""Ranks a text's candidates by the log odds that each is a term: a logistic regression on their features."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wordbridge.model.arrays import Floats, Rows, unit
from wordbridge.texts.abbreviations import defined_abbreviations
from wordbridge.texts.candidates import Candidates
from wordbridge.texts.corpus import Corpus
from wordbridge.texts.features import Features
from wordbridge.texts.kinds import Capitals, candidate_kinds
from wordbridge.texts.usage import Usage
from wordbridge.texts.words import Values, Words

Encode = Callable[[list[str]], Floats]

# `python -m benchmarks.terms --fit` prints these.
BIAS = -2.667
WEIGHTS = {
    "word": -0.271,
    "two words": 0.092,
    "length": -0.964,
    "name or code": 1.901,
    "term with a capital": -0.244,
    "letters": -0.814,
    "has a very short word": -1.548,
    "has a symbol": -1.995,
    "has a short word that no dictionary lists": -1.150,
    "abbreviated": 3.279,
    "count": 0.328,
    "phrase met once": -0.535,
    "rarity of the commonest word": 0.403,
    "rarity of the rarest word": 0.414,
    "only unlisted words": -0.844,
    "least keyness": 0.304,
    "evenness": -0.652,
    "ends clauses": 0.335,
    "begins clauses": 0.157,
    "follows function words": 0.297,
    "variety on the left": 0.488,
    "variety on the right": 0.440,
    "before a verb or preposition": -1.416,
    "left neighbours lead to key words": 0.417,
    "right neighbours lead to key words": -0.936,
    "free uses of a phrase": 0.490,
    "inside one longer phrase": -0.817,
    "cohesion": 0.172,
    "first word follows determiners": 0.141,
    "first word modifies": 1.097,
    "last word ends clauses": 0.332,
    "has a word that takes objects": -1.321,
    "least like a noun": 2.026,
    "has a word that numbers follow": -2.962,
    "last word ends other phrases": 4.736,
    "function words join nouns": 3.454,
    "rarest function word": -0.408,
}
ENCODER_WEIGHT = 0.238
# The encoder judges so many of the best candidates, by how near each is to the very best.
ENCODED, EXEMPLARS = 2000, 150


@dataclass(frozen=True)
class Analysis:
    """All that is known of a text's candidates. `abbreviations` gives each one's long form."""

    corpus: Corpus
    words: Words
    candidates: Candidates
    usage: Usage
    abbreviations: dict[int, int]
    capitals: Capitals
    kinds: Rows

    @classmethod
    def of(cls, corpus: Corpus, uses_frequencies: bool = True) -> "Analysis":
        """Without `uses_frequencies`, the text is analysed as if wordfreq lacked its language."""
        words = Words.of(corpus, uses_frequencies)
        candidates = Candidates.of(corpus, words)
        usage = Usage.of(corpus, words, candidates)
        abbreviations, capitals = defined_abbreviations(corpus, words, candidates), Capitals(corpus, words)
        kinds = candidate_kinds(corpus, words, candidates, usage, capitals, abbreviations)
        return cls(corpus, words, candidates, usage, abbreviations, capitals, kinds)

    def features(self) -> Features:
        return Features(self.words, self.candidates, self.usage, self.abbreviations, self.kinds, self.corpus)

    def termhood(self, encode: Encode | None = None) -> Values:
        """Returns each candidate's log odds. Those of an open one are minus infinity."""
        scores = np.where(self.candidates.is_open, -np.inf, BIAS)
        for name, values in self.features():
            scores += WEIGHTS[name] * values
        if encode:
            best, likeness = self.likeness(scores, encode)
            scores[best] += ENCODER_WEIGHT * likeness
        return scores

    def likeness(self, scores: Values, encode: Encode) -> tuple[Rows, Values]:
        """Returns the best candidates, and how near the encoder puts each to the very best, in standard deviations."""
        best = np.argsort(-scores, kind="stable")[: min(ENCODED, np.isfinite(scores).sum())]
        if len(best) < 2 * EXEMPLARS:
            return best, np.zeros(len(best))
        members = self.candidates.forms.words[self.candidates.commonest[best]].tolist()
        vectors = unit(encode([" ".join(self.corpus.words[word] for word in row if word >= 0) for row in members]))
        vectors = unit(vectors - vectors.mean(0))
        # An exemplar is not compared with itself.
        cosines = vectors @ vectors[:EXEMPLARS].sum(0) - (np.arange(len(best)) < EXEMPLARS)
        return best, ((cosines - cosines.mean()) / max(1e-6, cosines.std())).astype(float)
