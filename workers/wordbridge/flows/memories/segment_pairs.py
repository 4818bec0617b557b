"""Finds the segments of two corpora that translate each other: by a bilingual file's units, or by their content."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from wordbridge.alignment.bitext import Provenance
from wordbridge.alignment.documents import pair_documents
from wordbridge.alignment.likelihood import Ints
from wordbridge.alignment.mismatches import find_mismatches
from wordbridge.alignment.sentences import SHAPES
from wordbridge.analysis.tokens import TOKENIZER_VERSION
from wordbridge.progress import Progress
from wordbridge.scores import LeftOutUnits, MismatchedRun, SegmentSummary
from wordbridge.store.corpus import NO_SEGMENT, CorpusFiles
from wordbridge.texts.ngrams import Keys

Corpora = tuple[CorpusFiles, CorpusFiles]
_WIDEST = max(max(shape) for shape in SHAPES)
PAIR = np.dtype([("ids", "<i4", (2, _WIDEST)), ("documents", "<i4", (2,)), ("unit", "<i4")])
# A side that is the same as the other is a name or a loan word if it has at most this many tokens. A longer one is
# untranslated.
KEPT_TOKENS = 4
# A longer unit is a whole page, in which no word can be placed.
MOST_TOKENS = 4000
# Sentences that fit worse than this are aligned only because their neighbours are.
LEAST_SCORE = -2.0
NAMED_UNITS, RECHECKED_UNITS = 5, 3000
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class SegmentPairs:
    ids: Ints  # Pairs by sides by 3: the segments in the two corpora, padded with `NO_SEGMENT`.
    provenance: Provenance
    summary: SegmentSummary


class _LeftOut:
    """Counts the units that give no pair, by their document and the reason."""

    def __init__(self, corpus: CorpusFiles) -> None:
        self._documents, self.found = corpus.documents, list[LeftOutUnits]()

    def add(self, document: int, units: Ints, reason: str) -> None:
        if len(units):
            name, first = self._documents[document].name, units[:NAMED_UNITS].tolist()
            self.found.append(LeftOutUnits(document=name, reason=reason, count=len(units), first_units=first))

    def add_pairs(self, pairs: np.ndarray, reason: str) -> None:
        for document in np.unique(pairs["documents"][:, 0]).tolist():
            self.add(document, pairs["unit"][pairs["documents"][:, 0] == document], reason)


def find_pairs(
    corpora: Corpora, progress: Progress, runs: Mapping[str, int] | None = None, linked: Keys | None = None
) -> SegmentPairs | None:
    """Returns the pairs of segments, or None if the corpora share no bilingual file and no translated document.

    `runs` numbers, by a document's id, the run that added it. Only the latest run's translations of a segment count.
    `linked` are the keys of the pairs that an earlier run found well aligned.
    """
    progress.update("checking the segments", 0.0)
    left_out = _LeftOut(corpora[0])
    units = np.concatenate([np.empty(0, PAIR), *_units(corpora, left_out)])
    is_long, is_copy = _too_long_and_copied(corpora, units)
    left_out.add_pairs(units[is_long], f"over {MOST_TOKENS:,} tokens")
    left_out.add_pairs(units[is_copy & ~is_long], "the translation is a copy of the source")
    units = units[~is_long & ~is_copy]
    is_checked = _is_to_be_checked(corpora, units, linked)
    is_sound = np.ones(len(units), bool)
    is_sound[is_checked], mismatched = _mismatches(corpora, units[is_checked])
    sound = units[is_sound]
    beads, unpaired, paired = _beads(corpora, progress)
    if not len(units) and not len(beads) and not left_out.found:
        return None
    pairs = np.concatenate([sound, beads[~np.logical_or(*_too_long_and_copied(corpora, beads))]])
    held = [
        np.count_nonzero(np.unique(pairs["ids"][:, side]) != NO_SEGMENT) / max(1, len(corpora[side])) for side in (0, 1)
    ]
    _, firsts, kinds, repeats = np.unique(
        pairs["ids"].reshape(-1, 2 * _WIDEST), return_index=True, return_inverse=True, return_counts=True, axis=0
    )
    is_latest = _is_latest(corpora, pairs, kinds.ravel(), runs or {})[firsts]
    order = np.argsort(firsts)
    order = order[is_latest[order]]
    pairs, names = pairs[firsts[order]], [one.name for corpus in corpora for one in corpus.documents]
    documents = pairs["documents"] + [0, len(corpora[0].documents)]
    summary = SegmentSummary(
        segments=len(pairs),
        units=len(units),
        mismatched_units=len(units) - len(sound),
        runs=mismatched,
        left_out=left_out.found,
        superseded=int(np.count_nonzero(~is_latest)),
        paired_documents=paired,
        documents=max(sum(not one.is_bilingual for one in corpus.documents) for corpus in corpora),
        unpaired_documents=unpaired,
        share=round(min(held), 3),
    )
    provenance = Provenance(repeats[order].astype(np.int32), documents, pairs["unit"], names)
    return SegmentPairs(pairs["ids"], provenance, summary)


def _is_latest(corpora: Corpora, pairs: np.ndarray, kinds: Ints, runs: Mapping[str, int]) -> np.ndarray:
    """Returns for each pair whether the last run that translated its source has it. Equal pairs have one `kind`."""
    of_documents = [np.array([runs.get(one.id, 0) for one in corpus.documents], np.int64) for corpus in corpora]
    own = np.maximum(*(of_documents[side][pairs["documents"][:, side]] for side in (0, 1)))
    sources = np.unique(pairs["ids"][:, 0], return_inverse=True, axis=0)[1].ravel()
    of_kinds, of_sources = np.zeros((2, len(pairs)), np.int64)
    np.maximum.at(of_kinds, kinds, own)
    np.maximum.at(of_sources, sources, own)
    return of_kinds[kinds] == of_sources[sources]


def _units(corpora: Corpora, left_out: _LeftOut) -> Iterator[np.ndarray]:
    """Yields the pairs of each bilingual file that both corpora have."""
    others = {one.checksum: number for number, one in enumerate(corpora[1].documents) if one.is_bilingual}
    for number, document in enumerate(corpora[0].documents):
        if not document.is_bilingual or (other := others.get(document.checksum)) is None:
            continue
        translated = corpora[1].documents[other]
        own, opposite = (
            corpora[0].places[document.start : document.stop],
            corpora[1].places[translated.start : translated.stop],
        )
        units, in_own, in_opposite = np.intersect1d(own["unit"], opposite["unit"], return_indices=True)
        every = np.arange(1, max(document.units, own["unit"].max(initial=0)) + 1)
        left_out.add(number, np.setdiff1d(every, units), "empty or not translated")
        sources, targets = own[in_own], opposite[in_opposite]
        is_foreign = (sources["segment"] == NO_SEGMENT) | (targets["segment"] == NO_SEGMENT)
        is_fuzzy = sources["is_fuzzy"] | targets["is_fuzzy"]
        left_out.add(number, units[is_foreign], "in another language")
        left_out.add(number, units[is_fuzzy & ~is_foreign], "marked as a draft")
        pairs = np.zeros(len(units), PAIR)
        pairs["ids"], pairs["documents"], pairs["unit"] = NO_SEGMENT, (number, other), units
        pairs["ids"][:, 0, 0], pairs["ids"][:, 1, 0] = sources["segment"], targets["segment"]
        yield pairs[~is_foreign & ~is_fuzzy]


def _texts(corpus: CorpusFiles, ids: Ints) -> Iterator[str]:
    return map(corpus.text, ids.tolist())


def _too_long_and_copied(corpora: Corpora, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns which pairs are too long, and which have only a copy of their source."""
    sizes = [np.diff(corpus.token_offsets)[pairs["ids"][:, side, 0]] - 1 for side, corpus in enumerate(corpora)]
    sources, targets = (corpus.hashes[pairs["ids"][:, side, 0]] for side, corpus in enumerate(corpora))
    is_copy = ((sources == targets) & (sizes[0] > KEPT_TOKENS)) | (np.minimum(*sizes) == 0)
    return np.maximum(*sizes) > MOST_TOKENS, is_copy


def pair_keys(corpora: Corpora, ids: Ints) -> Keys:
    """Returns for each pair a hash of its texts, and of the way in which they were cut into tokens."""
    keys = np.full(len(ids), TOKENIZER_VERSION, np.uint64)
    for side, corpus in enumerate(corpora):
        sizes = np.diff(corpus.token_offsets).astype(np.uint64)
        for column in ids[:, side].T:
            keys = (keys + np.where(column == NO_SEGMENT, 0, corpus.hashes[column] + sizes[column])) * _MIXER
            keys ^= keys >> np.uint64(29)
    return keys


def _is_to_be_checked(corpora: Corpora, units: np.ndarray, linked: Keys | None) -> np.ndarray:
    """Returns which units to check for mismatches.

    A file whose units have all passed is not checked again. Only a few such units are added, from which the check
    learns the two languages.
    """
    if linked is None:
        return np.ones(len(units), bool)
    documents = units["documents"][:, 0]
    is_checked = np.isin(documents, documents[~np.isin(pair_keys(corpora, units["ids"]), linked)])
    is_checked[np.flatnonzero(~is_checked)[:RECHECKED_UNITS]] = True
    return is_checked


def _mismatches(corpora: Corpora, units: np.ndarray) -> tuple[np.ndarray, list[MismatchedRun]]:
    """Returns which units are well aligned, and the runs of the other units."""
    if not len(units):
        return np.ones(0, bool), []
    # A pair that is repeated would confirm itself.
    keys = units["ids"][:, 0, 0].astype(np.int64) * len(corpora[1]) + units["ids"][:, 1, 0]
    _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    distinct = units[firsts[order]]
    found = find_mismatches(*(_texts(corpus, distinct["ids"][:, side, 0]) for side, corpus in enumerate(corpora)))
    runs = []
    for run in found.runs:
        for number, group in groupby(distinct[run.start : run.stop], lambda pair: pair["documents"][0]):
            numbers, name = [int(pair["unit"]) for pair in group], corpora[0].documents[number].name
            runs.append(MismatchedRun(document=name, first_unit=numbers[0], last_unit=numbers[-1]))
    return found.is_sound[np.argsort(order)][kinds], runs


def _beads(corpora: Corpora, progress: Progress) -> tuple[np.ndarray, list[str], int]:
    """Returns the aligned sentences of the other documents, the names of the unpaired ones, and how many pairs."""
    numbers = [[place for place, one in enumerate(corpus.documents) if not one.is_bilingual] for corpus in corpora]
    if not all(numbers):
        return (
            np.empty(0, PAIR),
            [corpus.documents[one].name for corpus, own in zip(corpora, numbers, strict=True) for one in own],
            0,
        )
    ids = [
        [corpus.segments_of(corpus.documents[number]) for number in own]
        for corpus, own in zip(corpora, numbers, strict=True)
    ]
    sources, targets = ([list(_texts(corpus, one)) for one in own] for corpus, own in zip(corpora, ids, strict=True))
    paired, rows = pair_documents(sources, targets, progress), []
    for source, target, beads in paired:
        own, other = ids[0][source].tolist(), ids[1][target].tolist()
        for bead in beads:
            if bead.score >= LEAST_SCORE:
                sides = [own[place] for place in bead.source], [other[place] for place in bead.target]
                padded = [side + [NO_SEGMENT] * (_WIDEST - len(side)) for side in sides]
                rows.append((padded, (numbers[0][source], numbers[1][target]), 0))
    taken = {pair.source for pair in paired}, {pair.target for pair in paired}
    unpaired = [
        corpus.documents[number].name
        for side, corpus in enumerate(corpora)
        for place, number in enumerate(numbers[side])
        if place not in taken[side]
    ]
    return np.array(rows, PAIR), unpaired, len(paired)
