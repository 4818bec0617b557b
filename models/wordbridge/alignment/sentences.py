"""Aligns the sentences of a document with those of its translation, where some are joined, missing or moved."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordbridge.alignment.likelihood import (
    BilingualBags,
    Floats,
    Ints,
    Likelihood,
    ScoringView,
    SentenceBags,
    mutual_best,
)

# How many source and target sentences a bead may have, and the log of how common each shape is.
SHAPES = {(1, 1): -0.1, (2, 1): -2.6, (1, 2): -2.6, (2, 2): -5.5, (3, 1): -4.6, (1, 3): -4.6}
SKIP = -2.3
# The search keeps within this margin of the sure pairs on either side, and within this reach of the line between them.
MARGIN, REACH = 12, 300
# A word in at most this many sentences is used to find matches anywhere in the other document. `RIVALS` matches are
# scored for each sentence.
RARE_SENTENCES, RIVALS = 60, 3
# The scores that a pair needs to guide the search, to be accepted as moved, and to be learned from.
ANCHOR_SCORE, MOVED_SCORE, LEARNED_SCORE = 4.0, 7.0, 0.0
# A moved pair breaks up the beads that hold its sentences if it beats them by this much.
MOVED_LEAD = 4.0
LEARNING_ROUNDS, MOVED_PASSAGES = 2, 3
_BLOCK_ROWS = 128
_TARGET_ALONE = len(SHAPES) + 1


class Bead(NamedTuple):
    """Sentences that translate each other. `score` is a log-likelihood ratio: above 0, better than chance."""

    source: range
    target: range
    score: float


def align_sentences(source: Sequence[str], target: Sequence[str]) -> list[Bead]:
    """Returns the beads in the source's order. A sentence that is in none has no counterpart.

    No dictionary and no language's name is needed: the word pairs are learned from the two texts.
    """
    texts = BilingualBags.of(source, target)
    beads = align(texts.source, texts.target, Likelihood.fit(texts))
    for _ in range(LEARNING_ROUNDS):
        beads = align(texts.source, texts.target, learned_from(texts, beads))
    return beads


def learned_from(texts: BilingualBags, beads: list[Bead]) -> Likelihood:
    """Fits a likelihood on the plain beads that are better than chance."""
    plain = [bead for bead in beads if len(bead.source) == len(bead.target) == 1 and bead.score > LEARNED_SCORE]
    sources, targets = np.array([(bead.source[0], bead.target[0]) for bead in plain], np.int64).reshape(-1, 2).T
    return Likelihood.fit(texts, sources, targets)


def align(source: SentenceBags, target: SentenceBags, likelihood: Likelihood, moves: bool = True) -> list[Bead]:
    """Aligns in order, then looks among the rest for passages and for single sentences that were moved."""
    if not len(source) or not len(target):
        return []
    beads, matches = _in_order(source, target, likelihood)
    if not moves:
        return beads
    moved = [match for match in matches if match.score >= MOVED_SCORE]
    beads = _without_displaced(beads, moved, len(source), len(target))
    for _ in range(MOVED_PASSAGES):
        if not (passages := _moved_passages(source, target, likelihood, beads)):
            break
        beads += passages
    scores = _bead_scores(beads, len(source), len(target))
    beads += [one for one in moved if scores[0][one.source[0]] == scores[1][one.target[0]] == -np.inf]
    return sorted(beads, key=lambda bead: bead.source[0])


def _bead_scores(beads: list[Bead], *sizes: int) -> list[Floats]:
    """Returns for each sentence of each side the score of its bead, or minus infinity."""
    scores: list[Floats] = [np.full(size, -np.inf) for size in sizes]
    for source, target, score in beads:
        scores[0][source.start : source.stop] = scores[1][target.start : target.stop] = score
    return scores


def _without_displaced(beads: list[Bead], moved: list[Bead], *sizes: int) -> list[Bead]:
    """Leaves out the beads that share a sentence with a clearly better moved pair."""
    scores = _bead_scores(beads, *sizes)
    better = [one for one in moved if one.score - MOVED_LEAD > max(scores[0][one.source[0]], scores[1][one.target[0]])]
    sources, targets = {one.source[0] for one in better}, {one.target[0] for one in better}
    return [bead for bead in beads if sources.isdisjoint(bead.source) and targets.isdisjoint(bead.target)]


def _moved_passages(
    source: SentenceBags, target: SentenceBags, likelihood: Likelihood, beads: list[Bead]
) -> list[Bead]:
    """Aligns the sentences that are left, and keeps the unbroken stretches of beads that are clearly right."""
    sources, targets = (np.flatnonzero(np.isinf(one)) for one in _bead_scores(beads, len(source), len(target)))
    if not len(sources) or not len(targets):
        return []
    stretches: list[list[Bead]] = []
    for own, other, score in _in_order(source[sources], target[targets], likelihood)[0]:
        bead = Bead(
            range(sources[own[0]], sources[own[-1]] + 1), range(targets[other[0]], targets[other[-1]] + 1), score
        )
        if (len(bead.source), len(bead.target)) != (len(own), len(other)):
            continue
        last = stretches[-1][-1] if stretches else None
        if last is None or (last.source.stop, last.target.stop) != (bead.source.start, bead.target.start):
            stretches.append([])
        stretches[-1].append(bead)
    return [bead for beads in stretches if sum(one.score for one in beads) >= MOVED_SCORE for bead in beads]


def _in_order(source: SentenceBags, target: SentenceBags, likelihood: Likelihood) -> tuple[list[Bead], list[Bead]]:
    """Returns the best beads that keep both orders, and the sentences that match best wherever they stand."""
    sizes = sorted({size for shape in SHAPES for size in shape})
    sources = {size: likelihood.view(source.joined(size), 0) for size in sizes}
    targets = {size: likelihood.view(target.joined(size), 1) for size in sizes}
    matches = _best_matches(sources[1], targets[1], likelihood)
    firsts, lasts = _band([one for one in matches if one.score >= ANCHOR_SCORE], len(source), len(target))
    return _best_path(sources, targets, likelihood, firsts, lasts), matches


def _best_matches(source: ScoringView, target: ScoringView, likelihood: Likelihood) -> list[Bead]:
    """Returns the sentences that are each other's best, among those that share a rare word."""
    rare = np.flatnonzero(np.maximum(source.entries.sum(0), target.entries.sum(0)) <= RARE_SENTENCES)
    shared = (source.entries[:, rare].multiply(likelihood.gains[rare]).tocsr() @ target.entries[:, rare].T).tocoo()
    order = np.lexsort((-shared.data, shared.row))
    rows, columns = shared.row[order], shared.col[order]
    is_rival = np.arange(len(rows)) - np.searchsorted(rows, rows) < RIVALS
    rows, columns = rows[is_rival], columns[is_rival]
    scores = likelihood.score_pairs(source[rows], target[columns])
    best = np.sort(mutual_best(rows, columns, scores))
    found = zip(rows[best].tolist(), columns[best].tolist(), scores[best].tolist(), strict=True)
    return [Bead(range(row, row + 1), range(column, column + 1), score) for row, column, score in found]


def _band(anchors: list[Bead], height: int, width: int) -> tuple[Ints, Ints]:
    """Returns, for each count of source sentences, the least and the most target sentences that may go with it."""
    chain = _longest_chain([(anchor.source[0], anchor.target[0]) for anchor in anchors])
    rows, columns = np.array([(-1, 0), *chain, (height + 1, width)]).T
    every = np.arange(height + 1)
    after, line = np.searchsorted(rows, every), np.interp(every, rows, columns).astype(np.int64)
    # Two anchors are passed on each side, so that one that is wrong does not force the path.
    firsts = np.maximum(columns[np.maximum(after - 2, 0)] - MARGIN, line - REACH).clip(0, width)
    lasts = np.minimum(columns[np.minimum(after + 1, len(rows) - 1)] + MARGIN, line + REACH).clip(0, width)
    firsts[0], lasts[-1] = 0, width
    lasts[:-1] = np.maximum(lasts[:-1], firsts[1:])
    return firsts, lasts


def _longest_chain(points: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Returns the longest chain of points whose columns rise. The points are given in order of their rows."""
    ends: list[int] = []
    lengths = []
    for _, column in points:
        length = bisect_left(ends, column)
        ends[length : length + 1] = [column]
        lengths.append(length)
    chain: list[tuple[int, int]] = []
    for point, length in zip(reversed(points), reversed(lengths), strict=True):
        if length == len(ends) - 1 - len(chain):
            chain.append(point)
    return chain[::-1]


def _best_path(
    sources: dict[int, ScoringView], targets: dict[int, ScoringView], likelihood: Likelihood, firsts: Ints, lasts: Ints
) -> list[Bead]:
    """Finds the best sequence of beads within the band, by dynamic programming over one row at a time."""
    height, width = len(firsts) - 1, int(lasts[-1])
    reach = max(size for shape in SHAPES for size in shape)
    # The totals of the last few rows, each with room on its left for the widest bead.
    totals = np.full((reach + 1, reach + width + 1), -np.inf)
    skips = SKIP * np.arange(width + 1)
    totals[0, reach : reach + lasts[0] + 1] = skips[: lasts[0] + 1]
    choices, scores = [np.full(lasts[0] + 1, _TARGET_ALONE, np.int8)], [np.zeros(lasts[0] + 1, np.float16)]
    priors = np.array([*SHAPES.values(), SKIP])
    for top in range(1, height + 1, _BLOCK_ROWS):
        bottom = min(top + _BLOCK_ROWS, height + 1)
        left, right = max(int(firsts[top]), 1), int(lasts[bottom - 1]) + 1
        block = np.zeros((bottom - top, len(priors), right - left + 1), np.float32)
        own = {size: view[top - 1 : bottom - 1] for size, view in sources.items()}
        other = {size: view[left - 1 : right - 1] for size, view in targets.items()}
        for number, (down, across) in enumerate(SHAPES):
            block[:, number, 1:] = likelihood.score_all(own[down], other[across])
        for row in range(top, bottom):
            first, stop = int(firsts[row]), int(lasts[row]) + 1
            beads = block[row - top, :, first - left + 1 : stop - left + 1]
            options = beads + priors[:, None]
            for number, (down, across) in enumerate([*SHAPES, (1, 0)]):
                options[number] += totals[(row - down) % len(totals), reach + first - across : reach + stop - across]
            choice, places = options.argmax(0), np.arange(stop - first)
            best = options[choice, places] - skips[first:stop]
            reached = np.maximum.accumulate(best)
            scores.append(beads[choice, places].astype(np.float16))
            choices.append(np.where(reached > best, _TARGET_ALONE, choice).astype(np.int8))
            totals[row % len(totals), : reach + first][reach + firsts[max(row - len(totals), 0)] :] = -np.inf
            totals[row % len(totals), reach + first : reach + stop] = reached + skips[first:stop]
    return _traced(choices, scores, firsts, width)


def _traced(choices: list[np.ndarray], scores: list[np.ndarray], firsts: Ints, width: int) -> list[Bead]:
    """Follows the choices back from the last cell, and returns the beads in order."""
    steps = [*SHAPES, (1, 0), (0, 1)]
    row, column, beads = len(choices) - 1, width, []
    while row and column:
        place = column - firsts[row]
        down, across = steps[choices[row][place]]
        if down and across:
            beads.append(Bead(range(row - down, row), range(column - across, column), float(scores[row][place])))
        row, column = row - down, column - across
    return beads[::-1]
