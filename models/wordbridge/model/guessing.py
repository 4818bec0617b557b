"""Makes queries of words that the lexicon lacks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from wordbridge.model.arrays import NO_ROW, Floats, Rows, unit
from wordbridge.model.lexicon import TERM_PARTS
from wordbridge.model.side import Queries, Side
from wordbridge.model.spaces import CONTEXTS, ENCODER, FAMILY, LETTERS, MAIN, PARTS
from wordbridge.model.traits import add_bases, rarity_of, traits_of
from wordbridge.spelling.letters import gram_vectors, in_latin
from wordbridge.spelling.parts import compound_parts, written_parts
from wordbridge.spelling.tokens import is_word
from wordbridge.store.vocabulary import Vocabulary

# How much each kind of evidence counts in a guessed vector, strongest first.
WEIGHTS = {"lemma": 1.0, "subwords": 1.0, "compound": 0.5, "letters": 0.5}
# The learned vectors of letter sequences are summed, and divided by the square root of their number.
LETTERS_POWER = 0.5

Encode = Callable[[Sequence[str]], Floats]


class Analysis(NamedTuple):
    """What the vocabulary knows of a word that it lacks."""

    word: str
    lemma: str
    family: int
    parts: list[str]
    basis: str  # The strongest evidence.


@dataclass(frozen=True)
class Guesser:
    side: Side
    words: Vocabulary
    encode: Encode | None = None

    def analyze(self, word: str, hidden: int = NO_ROW) -> Analysis:
        """Training passes known words off as unknown, by hiding their own row."""
        families = self.side.lexicon.families
        family, lemma = families.look_up(word)
        if family != NO_ROW and families.of(family).tolist() == [hidden]:
            family = NO_ROW
        if lemma is None:
            lemma = (word if family == NO_ROW else self.words[families.heads[family]]).lower()
        parts = written_parts(word, self.words.find) if not word.isalnum() else []
        if len(parts) < 2:
            parts = [] if family != NO_ROW else self._compound(word) or self._compound(lemma)
        has = {"lemma": family != NO_ROW, "subwords": self.side.lexicon.subwords, "compound": parts}
        basis = next((name for name in has if has[name]), ENCODER if ENCODER in self.side.spaces else "letters")
        return Analysis(word, lemma, family, parts, basis)

    def guesses(self, analyses: Sequence[Analysis], hidden: Rows | None = None) -> Queries:
        lexicon, main = self.side.lexicon, self.side.spaces[MAIN]
        assert main.projection is not None
        rows = np.full(len(analyses), NO_ROW) if hidden is None else hidden
        words = [analysis.word for analysis in analyses]
        predicted = lexicon.letter_vectors.vectors([word.lower() for word in words], LETTERS_POWER)
        kin = (self._other_forms(one.family, row) for one, row in zip(analyses, rows.tolist(), strict=True))
        evidence = {
            "letters": main.projection.of_normalized(predicted),
            "lemma": self._means(list(kin)),
            "compound": self._means([self._part_rows(analysis.parts) for analysis in analyses]),
        }
        if lexicon.subwords:
            evidence["subwords"] = main.projection(lexicon.subwords.vectors(words))
        images = unit(np.sum([WEIGHTS[name] * vectors for name, vectors in evidence.items()], 0))
        grounds = {f"agrees with {name}": (images * vectors).sum(1) for name, vectors in evidence.items()}
        grounds |= {"size of the letters' vector": np.linalg.norm(predicted, axis=1)}
        grounds |= {"familiarity": lexicon.familiarity(words)}
        return replace(self._queries(analyses, rows, images, images), grounds=grounds)

    def rare_words(self, rows: Rows) -> Queries:
        """For words of a very large vocabulary that lie past the lexicon."""
        analyses = [self.analyze(self.words[row]) for row in rows.tolist()]
        images, spaces = self.side.spaces[MAIN].images[rows], self.side.spaces
        families, pooled = np.array([analysis.family for analysis in analyses]), images
        if FAMILY in spaces:
            pooled = np.where(families[:, None] == NO_ROW, images, spaces[FAMILY].images[families])
        return replace(self._queries(analyses, rows, images, pooled), hubness=self.side.hubness[rows])

    def _queries(self, analyses: Sequence[Analysis], rows: Rows, main: Floats, pooled: Floats) -> Queries:
        words, lemmas, families, _, _ = zip(*analyses, strict=True)
        spaces, latin = self.side.spaces, in_latin(words)
        traits = traits_of(words, lemmas, np.array(families), rarity_of(np.array([len(self.side.lexicon)])))
        known = spaces[MAIN].images
        add_bases(traits, words, self._find, lambda places, bases: (main[places] * known[bases]).sum(1))
        images = {MAIN: main, FAMILY: pooled}
        if LETTERS in spaces:
            images[LETTERS] = self._project(LETTERS, gram_vectors(latin))
        if ENCODER in spaces:
            assert self.encode is not None
            images[ENCODER] = self._project(ENCODER, self.encode(words))
        if PARTS not in spaces:
            return Queries(rows, traits, latin, images)
        kin = [self._other_forms(one.family, row) for one, row in zip(analyses, rows.tolist(), strict=True)]
        parts = np.full((len(rows), TERM_PARTS), NO_ROW)
        for listed, analysis, forms in zip(parts, analyses, kin, strict=True):
            # The rarest words of a phrase are those that carry its meaning.
            found = sorted(self._part_rows(analysis.parts))[-TERM_PARTS:] or forms[:1]
            listed[: len(found)] = found
        members = [listed[listed != NO_ROW].tolist() for listed in parts]
        images[PARTS] = self._means(members, PARTS)
        images[CONTEXTS] = self._means([forms or found for forms, found in zip(kin, members, strict=True)], CONTEXTS)
        return Queries(rows, traits, latin, images, parts=parts)

    def _project(self, space: str, vectors: Floats) -> Floats:
        projection = self.side.spaces[space].projection
        assert projection is not None
        return projection(vectors)

    def _find(self, word: str) -> int | None:
        row = self.words.find_folded(word)
        return row if row is not None and row < len(self.side.lexicon) else None

    def _compound(self, word: str) -> list[str]:
        return compound_parts(word, self._find)

    def _part_rows(self, parts: list[str]) -> list[int]:
        rows = (self._find(part) for part in parts if is_word(part))
        return [row for row in rows if row is not None]

    def _other_forms(self, family: int, hidden: int) -> list[int]:
        return [] if family == NO_ROW else [row for row in self.side.lexicon.families.of(family) if row != hidden]

    def _means(self, groups: list[list[int]], space: str = MAIN) -> Floats:
        """An empty group gets zeros."""
        images = self.side.spaces[space].images
        return unit(np.stack([images[rows].sum(0) for rows in groups]))
