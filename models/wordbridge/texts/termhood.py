"""Ranks a text's candidates by the log odds that each is a term: a logistic regression on their features."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wordbridge.model.arrays import Floats, Rows, unit
from wordbridge.texts.abbreviations import defined_abbreviations
from wordbridge.texts.candidates import TermCandidates
from wordbridge.texts.corpus import Corpus
from wordbridge.texts.features import TermFeatures
from wordbridge.texts.kinds import Capitals, candidate_kinds
from wordbridge.texts.usage import Usage
from wordbridge.texts.words import Values, WordStatistics

Encode = Callable[[list[str]], Floats]

# `python -m benchmarks.terms --fit` prints these.
BIAS = -2.607
WEIGHTS = {
    "word": -0.279,
    "two words": 0.095,
    "length": -0.957,
    "name or code": 1.860,
    "term with a capital": -0.251,
    "letters": -0.802,
    "has a very short word": -1.562,
    "has a symbol": -2.130,
    "has a short word that no dictionary lists": -1.128,
    "abbreviated": 3.439,
    "count": 0.331,
    "phrase met once": -0.527,
    "rarity of the commonest word": 0.415,
    "rarity of the rarest word": 0.411,
    "only unlisted words": -0.909,
    "least keyness": 0.299,
    "evenness": -0.655,
    "ends clauses": 0.332,
    "begins clauses": 0.159,
    "follows function words": 0.291,
    "variety on the left": 0.469,
    "variety on the right": 0.428,
    "before a verb or preposition": -1.472,
    "left neighbours lead to key words": 0.402,
    "right neighbours lead to key words": -0.953,
    "free uses of a phrase": 0.485,
    "inside one longer phrase": -0.834,
    "cohesion": 0.170,
    "first word follows determiners": 0.141,
    "first word modifies": 1.093,
    "last word ends clauses": 0.331,
    "has a word that takes objects": -1.365,
    "least like a noun": 1.896,
    "has a word that numbers follow": -2.976,
    "last word ends other phrases": 4.759,
    "function words join nouns": 3.487,
    "rarest function word": -0.408,
}
ENCODER_WEIGHT = 0.238
# The encoder scores this many of the best candidates, by how near each is to the first `EXEMPLARS` of them.
ENCODED, EXEMPLARS = 2000, 150


@dataclass(frozen=True)
class TextAnalysis:
    """All that is known of a text's candidates. `abbreviations` gives each abbreviation's long form."""

    corpus: Corpus
    words: WordStatistics
    candidates: TermCandidates
    usage: Usage
    abbreviations: dict[int, int]
    capitals: Capitals
    kinds: Rows

    @classmethod
    def of(cls, corpus: Corpus, uses_frequencies: bool = True) -> "TextAnalysis":
        """Analyses a corpus. Without `uses_frequencies`, the analysis is as if wordfreq lacked the language."""
        words = WordStatistics.of(corpus, uses_frequencies)
        candidates = TermCandidates.of(corpus, words)
        usage = Usage.of(corpus, words, candidates)
        abbreviations, capitals = defined_abbreviations(corpus, words, candidates), Capitals(corpus, words)
        kinds = candidate_kinds(corpus, words, candidates, usage, capitals, abbreviations)
        return cls(corpus, words, candidates, usage, abbreviations, capitals, kinds)

    def features(self) -> TermFeatures:
        return TermFeatures(self.words, self.candidates, self.usage, self.abbreviations, self.kinds, self.corpus)

    def termhood(self, encode: Encode | None = None) -> Values:
        """Returns each candidate's log odds of being a term. An open candidate gets minus infinity."""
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
