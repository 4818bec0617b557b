"""A pair's aligned segments: their words, the links between those, and where each segment came from."""

from dataclasses import dataclass, replace

import numpy as np

from wordbridge.alignment.candidates import LinkedText
from wordbridge.alignment.fragments import open_words
from wordbridge.alignment.inflections import Inflections
from wordbridge.alignment.likelihood import Floats, Ints, mutual_best
from wordbridge.alignment.paradigms import join_forms
from wordbridge.alignment.phrases import Phrase
from wordbridge.alignment.spellings import with_dictionary_spellings
from wordbridge.alignment.text import IndexedText, PossibleLemmas
from wordbridge.alignment.weights import Rules, fitted_rules
from wordbridge.alignment.words import FULL_STRENGTH, Links
from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.store.bundle import Array, stored

# A pair of words is sure if both directions agree on at least this many links between them, and those links are this
# share of the two words' uses.
SURE_LINKS, SURE_SHARE = 2, 0.3
_PAIRED_TOKENS = 4_000_000


@stored("repeats", "documents", "units", "names")
@dataclass(frozen=True)
class Provenance:
    """Where each pair of segments is from. A pair that occurred several times is kept once, as it first stood."""

    repeats: Array
    documents: Array  # Shape (pairs, sides). Each value is a position in `names`.
    units: Array  # Counted from 1 in a bilingual file, and 0 in any other.
    names: list[str]


@stored("sides", "inflections", "provenance", "lemmatizers", "rules")
@dataclass(frozen=True)
class Bitext:
    """Segment number n of one side translates segment number n of the other."""

    sides: tuple[LinkedText, LinkedText]
    inflections: tuple[Inflections, Inflections]
    provenance: Provenance
    lemmatizers: tuple[str | None, str | None]  # The language code of each side's analyser, where one was used.
    rules: Rules

    @classmethod
    def of(
        cls,
        texts: tuple[IndexedText, IndexedText],
        links: tuple[Links, Links],
        provenance: Provenance,
        lemmatizers: tuple[str | None, str | None] = (None, None),
    ) -> "Bitext":
        """Builds a bitext from two linked texts, and learns each side's word forms and inflections."""
        first, second = map(LinkedText, texts, links)
        source, target = (
            LinkedText(_analysed(own, other, code), own.links)
            for own, other, code in zip((first, second), (second, first), lemmatizers, strict=True)
        )
        inflections = Inflections.of(source, target), Inflections.of(target, source)
        return cls((source, target), inflections, provenance, lemmatizers, fitted_rules())

    def turned(self) -> "Bitext":
        """Returns the same segments, with the target as the source."""
        provenance = replace(self.provenance, documents=self.provenance.documents[:, ::-1])
        return Bitext(self.sides[::-1], self.inflections[::-1], provenance, self.lemmatizers[::-1], self.rules)

    def __len__(self) -> int:
        return len(self.provenance.repeats)

    def phrase(self, side: int, phrase: str) -> Phrase | None:
        """Returns a phrase of one side's language, or None if no segment has it."""
        found = self.sides[side].text.find(phrase, self.lemmatizer(side))
        if not len(found.starts):
            return None
        source, target = self.sides[side], self.sides[1 - side]
        analyzers = analyzer_for(self.lemmatizers[side] or "und"), analyzer_for(self.lemmatizers[1 - side] or "und")
        repeats, units = self.provenance.repeats, self.provenance.units
        return Phrase(phrase, found, source, target, self.inflections[1 - side], repeats, units, self.rules, *analyzers)

    def lemmatizer(self, side: int) -> PossibleLemmas:
        """Returns a function that gives the possible lemmas of a word of one side."""
        code = self.lemmatizers[side]
        return lambda word: analyzer_for(code).possible_lemmas(word) if code else ()

    def word_pairs(self) -> list[tuple[str, str, float]]:
        """Returns the words that are mostly linked to each other, with the share of their uses that are linked."""
        (source, forward), (target, backward) = ((side.text, side.links) for side in self.sides)
        places = np.flatnonzero(forward.strengths[:_PAIRED_TOKENS, 0] > FULL_STRENGTH / 2)
        segments = source.segments_at(places)
        partners = target.starts[segments] + forward.partners[places, 0]
        is_agreed = source.starts[segments] + backward.partners[partners, 0] == places
        own, other = source.form_of[source.tokens[places]], target.form_of[target.tokens[partners]]
        keys, counts = np.unique((own.astype(np.int64) * len(target.forms) + other)[is_agreed], return_counts=True)
        rows, columns = np.divmod(keys, len(target.forms))
        shares: Floats = 2 * counts / (np.bincount(own)[rows] + np.bincount(other)[columns] + 1)
        best: Ints = mutual_best(rows, columns, shares)
        best = best[(counts[best] >= SURE_LINKS) & (shares[best] >= SURE_SHARE)]
        return [(source.forms[rows[one]], target.forms[columns[one]], float(shares[one])) for one in best.tolist()]


def _analysed(own: LinkedText, other: LinkedText, code: str | None) -> IndexedText:
    """Returns one side's text, with what its language's analyser and the links show of its words."""
    text = join_forms(own, other, code)
    if code is None:
        return text
    return replace(with_dictionary_spellings(text, code), open_words=sorted(open_words(text, analyzer_for(code))))
