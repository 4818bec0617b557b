"""Lists the terms and the segments that a memory translates in several ways, the most harmful first."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wordbridge.alignment.bitext import Bitext
from wordbridge.alignment.likelihood import Ints
from wordbridge.alignment.phrases import Phrase
from wordbridge.alignment.text import IndexedText
from wordbridge.analysis.matching import fold
from wordbridge.budget import charge
from wordbridge.memory.report import Inconsistency, InconsistencyKind, Variant, VariantExample
from wordbridge.memory.variants import FUNCTION_WORD, LEAST_SEGMENTS, Wording, likeness, variants_of
from wordbridge.progress import SILENT, Progress
from wordbridge.store.terms import TermIndex

# A word or a phrase that is not among the listed terms is examined from this many uses on.
FREQUENT_USES = 10
# The weight of an unlisted term's harm. A listed term's weight is a half at this place in the list.
UNLISTED_WEIGHT, HALF_WEIGHT_PLACE = 0.1, 300
# A term that was left as it is may be a name or a piece of code there.
COPY_WEIGHT = 0.3
# An ordinal's translations differ by their endings, which no dictionary lists.
_ORDINAL = re.compile(r"\d+[a-z]{0,2}")


class _Counted(NamedTuple):
    text: str
    uses: int
    segments: Ints


class _Conflict(NamedTuple):
    harm: float
    kind: InconsistencyKind
    source: str
    variants: list[_Counted]


def find_inconsistencies(
    bitext: Bitext, terms: TermIndex, ignored: Iterable[str], examples: int, progress: Progress = SILENT
) -> list[Inconsistency]:
    """Returns the terms, and then the segments. `terms` are the source's, and the `ignored` ones are left out."""
    found = []
    for conflicts in (_term_conflicts(bitext, terms, ignored, progress), _segment_conflicts(bitext)):
        for conflict in sorted(conflicts, key=lambda one: -one.harm):
            variants = [
                Variant(text, count, [_example(bitext, segment) for segment in segments[:examples].tolist()])
                for text, count, segments in conflict.variants
            ]
            charge("translations", sum(len(one.examples) for one in variants))
            found.append(Inconsistency(conflict.kind, conflict.source, variants))
    return found


def _weighted_terms(terms: TermIndex, ignored: Iterable[str]) -> dict[int, float]:
    """Returns the rows of the terms that are used often enough to have two variants, each with how much it matters."""
    listed = terms.listed(ignored := list(ignored), kind="all")
    weights = np.maximum(UNLISTED_WEIGHT, HALF_WEIGHT_PLACE / (HALF_WEIGHT_PLACE + np.arange(len(listed))))
    rows = dict(zip(listed.tolist(), weights.tolist(), strict=True))
    is_frequent = (terms.counts >= FREQUENT_USES) & (terms.heads == np.arange(len(terms.heads)))
    if terms.entries is not None:
        is_frequent &= ~terms.entries["is_fragment"]
    for row in np.setdiff1d(np.flatnonzero(is_frequent), terms.rows_of(ignored)).tolist():
        rows.setdefault(row, UNLISTED_WEIGHT)
    return {
        row: weight
        for row, weight in rows.items()
        if terms.counts[row] >= 2 * LEAST_SEGMENTS and not _ORDINAL.fullmatch(terms.words[row])
    }


def _term_conflicts(
    bitext: Bitext, terms: TermIndex, ignored: Iterable[str], progress: Progress
) -> Iterator[_Conflict]:
    source, weights, seen = bitext.sides[0].text, _weighted_terms(terms, ignored), set[bytes]()
    for number, (row, weight) in enumerate(weights.items()):
        progress.update("comparing translations", number / len(weights))
        charge("translations", 1)
        phrase = _in_own_forms(bitext, terms.words[row], terms.forms(row))
        if phrase is None or phrase.count() < 2 * LEAST_SEGMENTS:
            continue
        starts, lengths, _ = phrase.occurrences
        families, places = source.families_at(starts[0] + np.arange(lengths[0])), starts.tobytes() + lengths.tobytes()
        if places in seen or source.commonness[families].min() > FUNCTION_WORD:
            continue
        seen.add(places)
        if len(variants := variants_of(phrase)) > 1:
            listed = [_Counted(one.text, len(one.segments), one.segments) for one in variants]
            yield _Conflict(weight * _harm(phrase.text, variants), "term", phrase.text, listed)


def _in_own_forms(bitext: Bitext, term: str, forms: list[str]) -> Phrase | None:
    """Finds a term only in its own forms. A search for `numbering` would also find `number`."""
    if (phrase := bitext.phrase(0, term)) is None:
        return None
    is_own = phrase.occurrences.is_exact.copy()
    if not is_own.all():
        for form in forms:
            found = phrase.source.text.find(form)
            is_own |= np.isin(phrase.occurrences.starts, found.starts[found.is_exact])
    return replace(phrase, occurrences=phrase.occurrences.take(is_own)) if is_own.any() else phrase


def _harm(term: str, variants: list[Wording]) -> float:
    """Scores how much a term's variants matter.

    The score grows with the number and the share of the segments that depart from the usual translation, and with how
    sure the variants are.
    """
    departing = 0.0
    for one in variants[1:]:
        weight = COPY_WEIGHT if fold(one.text) == fold(term) else 1.0
        departing += weight * len(one.segments) * one.exclusivity * likeness(one, variants[0]) ** 2
    share = departing / sum(len(one.segments) for one in variants)
    return float(np.log1p(departing) * np.sqrt(share * variants[0].exclusivity))


def _segment_conflicts(bitext: Bitext) -> Iterator[_Conflict]:
    """Yields the identical sources whose translations differ in more than inflection, case and punctuation."""
    source, target = (side.text for side in bitext.sides)
    repeats, by_source = bitext.provenance.repeats, defaultdict[bytes, list[int]](list)
    for segment in range(len(bitext)):
        by_source[_tokens(source, segment).tobytes()].append(segment)
    for segments in (own for own in by_source.values() if len(own) > 1):
        by_words = defaultdict[str, list[int]](list)
        for segment in sorted(segments, key=lambda one: -repeats[one]):
            families = target.spelling_families[_tokens(target, segment)]
            lemmas = (target.lemmas[family] for family in families[target.is_word[families]].tolist())
            by_words["".join(lemmas)].append(segment)
        if len(by_words) > 1:
            variants = [
                _Counted(_written(target, own[0]), int(repeats[own].sum()), np.array(own)) for own in by_words.values()
            ]
            variants.sort(key=lambda one: -one.uses)
            departing = sum(one.uses for one in variants[1:])
            # A short string may well mean two things, and a sentence hardly does.
            harm = departing * np.log1p(len(_tokens(source, segments[0])))
            yield _Conflict(float(harm), "segment", _written(source, segments[0]), variants)


def _tokens(text: IndexedText, segment: int) -> Ints:
    return text.tokens[text.starts[segment] : text.starts[segment + 1] - 1]


def _written(text: IndexedText, segment: int) -> str:
    return text.marked(segment, [])[0]


def _example(bitext: Bitext, segment: int) -> VariantExample:
    provenance, (source, target) = bitext.provenance, (_written(side.text, segment) for side in bitext.sides)
    document = provenance.names[provenance.documents[segment, 0]]
    return VariantExample(source, target, document, int(provenance.units[segment]) or None)
