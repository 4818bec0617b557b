"""Finds the segments of two corpora that translate each other: by a bilingual file's units, or by their content."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from wordbridge.alignment.bitext import Provenance
from wordbridge.alignment.documents import pair_documents
from wordbridge.alignment.likelihood import Ints
from wordbridge.alignment.mismatches import find_mismatches
from wordbridge.alignment.sentences import SHAPES
from wordbridge.progress import Progress
from wordbridge.scores import MismatchedRun, SegmentSummary
from wordbridge.store.corpus import NO_SEGMENT, CorpusFiles

Corpora = tuple[CorpusFiles, CorpusFiles]
_WIDEST = max(max(shape) for shape in SHAPES)
PAIR = np.dtype([("ids", "<i4", (2, _WIDEST)), ("documents", "<i4", (2,)), ("unit", "<i4")])
# A side that is the same as the other is a name or a loan word up to so many tokens, and otherwise untranslated.
KEPT_TOKENS = 4
# A longer unit is a whole page, in which no word can be placed.
MOST_TOKENS = 4000
# Sentences that fit worse than this are aligned only because their neighbours are.
LEAST_SCORE = -2.0


@dataclass(frozen=True)
class SegmentPairs:
    provenance: Provenance
    summary: SegmentSummary


def find_pairs(corpora: Corpora, progress: Progress) -> SegmentPairs | None:
    """Returns None if the corpora share no bilingual file and no translated document."""
    progress.update("checking the segments", 0.0)
    units = _distinct_sides(corpora, np.concatenate([np.empty(0, PAIR), *_units(corpora)]))
    sound, runs = _without_mismatches(corpora, units)
    beads, unpaired, paired = _beads(corpora, progress)
    if not len(units) and not len(beads):
        return None
    pairs = np.concatenate([sound, _distinct_sides(corpora, beads)])
    _, firsts, repeats = np.unique(pairs["ids"].reshape(len(pairs), -1 if len(pairs) else 1), True, False, True, axis=0)
    order = np.argsort(firsts)
    pairs, names = pairs[firsts[order]], [one.name for corpus in corpora for one in corpus.documents]
    documents = pairs["documents"] + [0, len(corpora[0].documents)]
    provenance = Provenance(pairs["ids"], repeats[order].astype(np.int32), documents, pairs["unit"], names)
    held = [np.count_nonzero(np.unique(pairs["ids"][:, side]) != NO_SEGMENT) / len(corpora[side]) for side in (0, 1)]
    summary = SegmentSummary(
        segments=len(pairs),
        units=len(units),
        mismatched_units=len(units) - len(sound),
        runs=runs,
        paired_documents=paired,
        documents=max(sum(not one.is_bilingual for one in corpus.documents) for corpus in corpora),
        unpaired_documents=unpaired,
        share=round(min(held), 3),
    )
    return SegmentPairs(provenance, summary)


def _units(corpora: Corpora) -> Iterator[np.ndarray]:
    """Yields the pairs of each bilingual file that both corpora have."""
    others = {one.checksum: number for number, one in enumerate(corpora[1].documents) if one.is_bilingual}
    for number, document in enumerate(corpora[0].documents):
        if not document.is_bilingual or (other := others.get(document.checksum)) is None:
            continue
        sides = []
        for corpus, own in zip(corpora, (document, corpora[1].documents[other]), strict=True):
            places = corpus.places[own.start : own.stop]
            sides.append(places[(places["segment"] != NO_SEGMENT) & ~places["is_fuzzy"]])
        units, sources, targets = np.intersect1d(sides[0]["unit"], sides[1]["unit"], return_indices=True)
        pairs = np.zeros(len(units), PAIR)
        pairs["ids"], pairs["documents"], pairs["unit"] = NO_SEGMENT, (number, other), units
        pairs["ids"][:, 0, 0], pairs["ids"][:, 1, 0] = sides[0]["segment"][sources], sides[1]["segment"][targets]
        yield pairs


def _texts(corpus: CorpusFiles, ids: Ints) -> Iterator[str]:
    return map(corpus.text, ids.tolist())


def _distinct_sides(corpora: Corpora, pairs: np.ndarray) -> np.ndarray:
    """Returns the pairs without those whose target is a copy of their source, and without overlong ones."""
    sizes = [np.diff(corpus.token_offsets)[pairs["ids"][:, side, 0]] - 1 for side, corpus in enumerate(corpora)]
    is_kept = (np.maximum(*sizes) <= MOST_TOKENS) & (np.minimum(*sizes) > 0)
    places = np.flatnonzero((sizes[0] == sizes[1]) & (sizes[0] > KEPT_TOKENS))
    sources, targets = (_texts(corpus, pairs["ids"][places, side, 0]) for side, corpus in enumerate(corpora))
    is_kept[places] &= np.fromiter(map(str.__ne__, sources, targets), bool)
    return pairs[is_kept]


def _without_mismatches(corpora: Corpora, units: np.ndarray) -> tuple[np.ndarray, list[MismatchedRun]]:
    if not len(units):
        return units, []
    # A pair that is repeated would vouch for itself.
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
    return units[found.is_sound[np.argsort(order)][kinds]], runs


def _beads(corpora: Corpora, progress: Progress) -> tuple[np.ndarray, list[str], int]:
    """Returns the aligned sentences of the other documents, the names of the unpaired ones, and how many pairs."""
    numbers = [[place for place, one in enumerate(corpus.documents) if not one.is_bilingual] for corpus in corpora]
    if not all(numbers):
        return (
            np.empty(0, PAIR),
            [corpus.documents[one].name for corpus, own in zip(corpora, numbers, strict=True) for one in own],
            0,
        )
    ids = [[_sentences(corpus, number) for number in own] for corpus, own in zip(corpora, numbers, strict=True)]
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


def _sentences(corpus: CorpusFiles, number: int) -> Ints:
    """Returns a document's segments in order, with their repeats."""
    document = corpus.documents[number]
    ids = corpus.places["segment"][document.start : document.stop]
    return ids[ids != NO_SEGMENT]
