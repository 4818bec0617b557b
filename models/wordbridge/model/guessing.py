"""Makes queries of words that the lexicon lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wordbridge.analysis.letters import in_latin
from wordbridge.analysis.parts import compound_parts, written_parts
from wordbridge.model.arrays import NO_ROW, Floats, Rows, unit
from wordbridge.model.evidence import evidence_of
from wordbridge.model.side import Queries, Side
from wordbridge.model.spaces import MAIN
from wordbridge.model.unknown_words import Encode, UnknownWords, WordAnalysis, find_in_lexicon
from wordbridge.model.word_features import add_bases, rarity_of, word_features
from wordbridge.store.vocabulary import Vocabulary

# How much each kind of evidence counts in a guessed vector, strongest first.
WEIGHTS = {"lemma": 1.0, "subwords": 1.0, "compound": 0.5, "letters": 0.5}
# The learned vectors of letter sequences are summed, and divided by the square root of their number.
LETTERS_POWER = 0.5


@dataclass(frozen=True)
class Guesser:
    """Gives a word a vector in the main space. Each of the `sources` then adds what it can say of it."""

    side: Side
    words: Vocabulary
    sources: list[str]
    encode: Encode | None = None

    def analyze(self, word: str, hidden: int = NO_ROW) -> WordAnalysis:
        """Returns the word's lemma, family and parts.

        Training treats a known word as unknown by giving its row as `hidden`.
        """
        families = self.side.lexicon.families
        family, lemma = families.look_up(word)
        if family != NO_ROW and families.of(family).tolist() == [hidden]:
            family = NO_ROW
        if lemma is None:
            lemma = (word if family == NO_ROW else self.words[families.heads[family]]).lower()
        parts = written_parts(word, self.words.find) if not word.isalnum() else []
        if len(parts) < 2:
            parts = []
            if family == NO_ROW:
                parts = compound_parts(word, self._find) or compound_parts(lemma, self._find)
        has = {"lemma": family != NO_ROW, "subwords": self.side.lexicon.subwords, "compound": parts}
        analysis = WordAnalysis(word, lemma, family, parts, next((name for name in has if has[name]), "letters"))
        for name in self.sources:
            if (is_basis := evidence_of(name).is_basis) and is_basis(analysis, self.side, self.words):
                analysis = analysis._replace(basis=name)
        return analysis

    def guesses(self, analyses: Sequence[WordAnalysis], hidden: Rows | None = None) -> Queries:
        """Returns words outside the vocabulary as queries."""
        lexicon, projection = self.side.lexicon, self.side.spaces[MAIN].projection
        assert projection is not None
        unknown = self._unknown(analyses, np.full(len(analyses), NO_ROW) if hidden is None else hidden)
        predicted = lexicon.letter_vectors.vectors([word.lower() for word in unknown.words], LETTERS_POWER)
        hints = {
            "letters": projection.of_normalized(predicted),
            "lemma": unknown.means(MAIN, unknown.other_forms),
            "compound": unknown.means(MAIN, unknown.known_parts),
        }
        if lexicon.subwords:
            hints["subwords"] = projection(lexicon.subwords.vectors(unknown.words))
        main = unit(np.sum([WEIGHTS[name] * vectors for name, vectors in hints.items()], 0))
        features = {f"agrees with {name}": (main * vectors).sum(1) for name, vectors in hints.items()}
        features["size of the letters' vector"] = np.linalg.norm(predicted, axis=1)
        features["familiarity"] = lexicon.familiarity(unknown.words)
        return self._queries(unknown, main, features)

    def rare_words(self, rows: Rows) -> Queries:
        """Returns words of a very large vocabulary, which lie past the lexicon, as queries."""
        unknown = self._unknown([self.analyze(self.words[row]) for row in rows.tolist()], rows)
        return replace(self._queries(unknown, self.side.embed(MAIN, rows), {}), hubness=self.side.hubness[rows])

    def _unknown(self, analyses: Sequence[WordAnalysis], rows: Rows) -> UnknownWords:
        return UnknownWords(analyses, rows, self.side, self.words, self.encode)

    def _queries(self, unknown: UnknownWords, main: Floats, guess_features: dict[str, Floats]) -> Queries:
        words, lemmas = unknown.words, [analysis.lemma for analysis in unknown.analyses]
        families = np.array([analysis.family for analysis in unknown.analyses])
        features = word_features(words, lemmas, families, rarity_of(np.array([len(self.side.lexicon)])))
        add_bases(features, words, self._find, lambda own, bases: (main[own] * self.side.embed(MAIN, bases)).sum(1))
        queries = Queries(unknown.rows, features, in_latin(words), {MAIN: main}, guess_features=guess_features)
        for name in self.sources:
            if describe := evidence_of(name).describe:
                queries = describe(queries, unknown)
        return queries

    def _find(self, word: str) -> int | None:
        return find_in_lexicon(self.side, self.words, word)
