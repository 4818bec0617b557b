"""Aligns the words of segment pairs, in both directions.

Each direction is a hidden Markov model (Vogel et al., 1996) that starts as a model of positions (Dyer et al., 2013).
The two are trained to agree (Liang et al., 2006). A link is judged by the counts of all other links, as in collapsed
variational inference (Asuncion et al., 2009), so that a rare word does not collect its whole sentence.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from anyascii import anyascii

from wordbridge.alignment.likelihood import Floats, Ints
from wordbridge.alignment.text import IndexedText
from wordbridge.progress import SILENT, Progress
from wordbridge.store.bundle import Array, stored

POSITION_ROUNDS, MARKOV_ROUNDS = 3, 3
# The prior count of any pair of words, and of two that begin alike.
PRIOR, COGNATE_PRIOR = 0.0003, 0.5
STEM_LETTERS, COGNATE_LETTERS = 6, 4
NULL_SHARE, DIAGONAL_PULL = 0.1, 3.0
LONGEST_JUMP = 12
# A link counts as the product of its two chances to this power. That softens the cost of a link that only one direction
# can make.
AGREEMENT = 0.75
# A longer pair is aligned in pieces of about equal length.
PIECE_TOKENS = 160
# A large memory is aligned in parts of this many pairs of tokens. Each begins with what the earlier ones learned.
PART_CELLS, BATCH_CELLS = 12_000_000, 150_000
# Pairs of words that were linked less often than this are not passed to the next part.
KEPT_COUNT = 0.3
PARTNERS, FULL_STRENGTH = 2, 255


@stored("partners", "strengths")
@dataclass(frozen=True)
class Links:
    """For each token, its two likeliest partners, counted from the start of their segment, and their chances."""

    partners: Array
    strengths: Array

    @classmethod
    def blank(cls, tokens: int) -> "Links":
        return cls(np.zeros((tokens, PARTNERS), np.int16), np.zeros((tokens, PARTNERS), np.uint8))


class SegmentBatch(NamedTuple):
    """Segment pairs of about one size. Each field has a padded array of the shape (pairs, tokens) for each side."""

    places: tuple[Ints, Ints]
    is_token: tuple[np.ndarray, np.ndarray]
    stems: tuple[Ints, Ints]


class LinkCounts(NamedTuple):
    """How often pairs of stems were linked. `keys` are sorted."""

    keys: Ints
    counts: Floats


def align_words(source: IndexedText, target: IndexedText, progress: Progress = SILENT) -> tuple[Links, Links]:
    """Returns the links of the source's tokens and those of the target's."""
    links = Links.blank(len(source.tokens)), Links.blank(len(target.tokens))
    complete_links((source, target), links, np.arange(len(source)), progress)
    return links


def complete_links(
    texts: tuple[IndexedText, IndexedText], links: tuple[Links, Links], segments: Ints, progress: Progress
) -> None:
    """Fills in the links of these segments. It begins with what the links of the other segments show."""
    stems, cognates = _stems(*texts)
    starts, lengths = _pieces(*texts, segments)
    cells = lengths.prod(1).cumsum()
    part_count = int(cells[-1]) // PART_CELLS + 1 if len(cells) else 0
    parts = np.split(
        np.arange(len(cells)), np.searchsorted(cells, np.linspace(0, cells[-1:].sum(), part_count + 1)[1:-1])
    )
    learned = _linked_stems(texts, links, stems, len(cognates[1]))
    for number, part in enumerate(parts[:part_count]):
        model = _Model(list(_batches(texts, stems, starts[part], lengths[part])), cognates, learned)
        rounds = [False] * POSITION_ROUNDS + [True] * MARKOV_ROUNDS
        for done, is_markov in enumerate(rounds):
            progress.update("aligning words", (number + done / len(rounds)) / part_count)
            model.train(is_markov)
        for batch, chances in model.posteriors():
            for side in (0, 1):
                _write_links(links[side], batch, side, chances[side], texts[1 - side])
        learned = model.learned()
    progress.update("aligning words", 1.0)


def _linked_stems(
    texts: tuple[IndexedText, IndexedText], links: tuple[Links, Links], stems: list[Ints], width: int
) -> LinkCounts:
    """Returns how often each two stems are linked, counted as the model counts them."""
    (source, target), (forward, backward) = texts, links
    places, ranks = np.nonzero(forward.strengths)
    segments = source.segments_at(places)
    partners = target.starts[segments] + forward.partners[places, ranks]
    is_returned = backward.partners[partners] == (places - source.starts[segments])[:, None]
    agreement = forward.strengths[places, ranks] * (backward.strengths[partners] * is_returned).sum(1, np.float32)
    pairs = stems[0][source.tokens[places]] * width + stems[1][target.tokens[partners]]
    keys, kinds = np.unique(pairs, return_inverse=True)
    counts = np.bincount(kinds, (agreement / FULL_STRENGTH**2) ** AGREEMENT).astype(np.float32)
    return LinkCounts(keys[counts >= KEPT_COUNT], counts[counts >= KEPT_COUNT])


def _stems(*texts: IndexedText) -> tuple[list[Ints], list[Ints]]:
    """Returns for each side the stem of each spelling, and for each stem a number that its cognates share."""
    stems, cognates, beginnings = [], [], dict[str, int]()
    for text in texts:
        numbers: dict[str, int] = {}
        of_family = [numbers.setdefault(lemma[:STEM_LETTERS], len(numbers)) for lemma in text.lemmas]
        stems.append(np.array(of_family)[text.spelling_families])
        latin = (anyascii(stem).lower()[:COGNATE_LETTERS] if stem[:1] < "\u2e80" else stem for stem in numbers)
        cognates.append(np.array([beginnings.setdefault(one, len(beginnings)) for one in latin]))
    return stems, cognates


def _pieces(source: IndexedText, target: IndexedText, segments: Ints) -> tuple[Ints, Ints]:
    """Returns where these segments' pieces begin, and their lengths, as pieces by sides."""
    starts = np.column_stack([source.starts[:-1], target.starts[:-1]])[segments]
    lengths = np.column_stack([np.diff(source.starts), np.diff(target.starts)])[segments] - 1
    counts = np.minimum(-(-lengths.max(1) // PIECE_TOKENS), lengths.min(1))
    owners = np.repeat(np.arange(len(counts)), counts)
    numbers = (np.arange(len(owners)) - (counts.cumsum() - counts)[owners])[:, None]
    firsts, stops = (lengths[owners] * (numbers + shift) // counts[owners, None] for shift in (0, 1))
    return starts[owners] + firsts, np.minimum(stops - firsts, PIECE_TOKENS)


def _batches(
    texts: tuple[IndexedText, IndexedText], stems: list[Ints], starts: Ints, lengths: Ints
) -> Iterator[SegmentBatch]:
    """Yields the pieces in batches of about one size, so that little padding is needed."""
    sizes = np.ceil(np.log(lengths + 4) / np.log(1.25)).astype(np.int64)
    kinds = sizes[:, 0] * 100 + sizes[:, 1]
    for kind in np.unique(kinds):
        members = np.flatnonzero(kinds == kind)
        widths = lengths[members].max(0)
        for rows in np.array_split(members, len(members) * widths.prod() // BATCH_CELLS + 1):
            is_token = [np.arange(widths[side]) < lengths[rows, side, None] for side in (0, 1)]
            # Place 0 holds an `END`, whose stem pads.
            places = [
                np.where(is_token[side], starts[rows, side, None] + np.arange(widths[side]), 0) for side in (0, 1)
            ]
            found = [stems[side][texts[side].tokens[places[side]]] for side in (0, 1)]
            yield SegmentBatch((places[0], places[1]), (is_token[0], is_token[1]), (found[0], found[1]))


class _Model:
    """The alignment model of both directions, for one part of a memory.

    A cell is a source token and a target token of one pair.
    """

    def __init__(self, batches: list[SegmentBatch], cognates: list[Ints], earlier: LinkCounts) -> None:
        self._batches, self._earlier, self._sizes = batches, earlier, [len(side) for side in cognates]
        self._keys, self._cells = _numbered(
            [one.stems[0][:, :, None] * self._sizes[1] + one.stems[1][:, None] for one in batches]
        )
        self._stems = np.divmod(self._keys, self._sizes[1])
        is_cognate = cognates[0][self._stems[0]] == cognates[1][self._stems[1]]
        self._priors = np.where(is_cognate, COGNATE_PRIOR, PRIOR).astype(np.float32)
        _, own, known = np.intersect1d(self._keys, earlier.keys, assume_unique=True, return_indices=True)
        self._priors[own] += earlier.counts[known]
        self._prior_totals = [
            np.bincount(stems, earlier.counts, self._sizes[side]) + PRIOR * self._sizes[1 - side] + COGNATE_PRIOR
            for side, stems in enumerate(np.divmod(earlier.keys, self._sizes[1]))
        ]
        self._shares: list[Floats] = [np.zeros(cells.shape, np.float32) for cells in self._cells]
        self._counts = np.zeros(len(self._keys), np.float32)
        self._frequencies = [
            np.bincount(np.concatenate([one.stems[side][one.is_token[side]] for one in batches]), None, size)
            for side, size in enumerate(self._sizes)
        ]
        self._unlinked = [side.astype(np.float64) for side in self._frequencies]
        self._jumps: list[Floats] = [
            0.6 ** np.abs(np.arange(-LONGEST_JUMP, LONGEST_JUMP + 1) - 1) + 0.02 for _ in (0, 1)
        ]

    def train(self, is_markov: bool) -> None:
        jumps: list[Floats] = [np.ones(2 * LONGEST_JUMP + 1) for _ in (0, 1)]
        counts = np.zeros(len(self._keys), np.float32)
        for number, (_, chances) in enumerate(self.posteriors(is_markov, jumps)):
            shares = (chances[0] * chances[1].transpose(0, 2, 1) + 1e-12) ** AGREEMENT
            self._shares[number] = shares
            np.add.at(counts, self._cells[number].ravel(), shares.ravel())
        self._counts = counts
        for side in (0, 1):
            linked = np.bincount(self._stems[side], counts, self._sizes[side])
            self._unlinked[side] = np.maximum(self._frequencies[side] - linked, 0) + 0.01
        if is_markov:
            self._jumps = jumps

    def posteriors(
        self, is_markov: bool = True, jumps: list[Floats] | None = None
    ) -> Iterator[tuple[SegmentBatch, list[Floats]]]:
        """Yields each batch with the chances of its links. Each side's have the shape (pairs, tokens, partners)."""
        totals = [
            (np.bincount(self._stems[side], self._counts, self._sizes[side]) + self._prior_totals[side]).astype(
                np.float32
            )
            for side in (0, 1)
        ]
        nulls = [(side / side.sum()).astype(np.float32) for side in self._unlinked]
        table = self._counts + self._priors
        # Padding is in the pairs of stem 0, and must never be linked.
        table[(self._stems[0] == 0) | (self._stems[1] == 0)] = 0
        for batch, cells, shares in zip(self._batches, self._cells, self._shares, strict=True):
            others, chances = np.maximum(table[cells] - shares, 0), []
            for side in (0, 1):
                own, counts = (shares, others) if side == 0 else (shares.transpose(0, 2, 1), others.transpose(0, 2, 1))
                emissions = counts / (totals[1 - side][batch.stems[1 - side]][:, None] - own)
                null = np.where(batch.is_token[side], nulls[side][batch.stems[side]] * NULL_SHARE / (1 - NULL_SHARE), 1)
                if is_markov:
                    found, jumped = _forward_backward(emissions, null, batch.is_token[1 - side], self._jumps[side])
                    if jumps is not None:
                        jumps[side] += jumped
                else:
                    found = _by_position(emissions, null, batch.is_token[side], batch.is_token[1 - side])
                chances.append(found)
            yield batch, chances

    def learned(self) -> LinkCounts:
        """Returns the counts of this part and the earlier ones together."""
        is_kept = self._counts >= KEPT_COUNT
        keys, places = np.unique(np.concatenate([self._earlier.keys, self._keys[is_kept]]), return_inverse=True)
        counts = np.bincount(places, np.concatenate([self._earlier.counts, self._counts[is_kept]]))
        return LinkCounts(keys, counts.astype(np.float32))


def _numbered(keys: list[Ints]) -> tuple[Ints, list[Ints]]:
    """Returns the distinct keys in order, and the arrays with each key's place among them."""
    each = [np.unique(one.ravel(), return_inverse=True) for one in keys]
    distinct = np.sort(np.concatenate([own for own, _ in each]))
    distinct = distinct[np.diff(distinct, prepend=-1) > 0]
    return distinct, [
        np.searchsorted(distinct, own)[places].reshape(one.shape) for (own, places), one in zip(each, keys, strict=True)
    ]


def _by_position(emissions: Floats, null: Floats, is_token: np.ndarray, is_partner: np.ndarray) -> Floats:
    """Returns the chances of the partners, where those at the same share of their segment are preferred."""
    own, other = (
        ((np.arange(mask.shape[1]) + 0.5) / mask.sum(1, keepdims=True)).astype(np.float32)
        for mask in (is_token, is_partner)
    )
    pull = np.exp(-DIAGONAL_PULL * np.abs(own[:, :, None] - other[:, None]))
    weights = emissions * pull
    return weights / (weights.sum(2) + null * (pull @ is_partner[:, :, None].astype(np.float32))[:, :, 0])[:, :, None]


# Some BLAS kernels raise this flag for lanes that they never store.
@np.errstate(invalid="ignore")
def _forward_backward(emissions: Floats, null: Floats, is_partner: np.ndarray, jumps: Floats) -> tuple[Floats, Floats]:
    """Returns the chances of the partners, and how often each jump is expected.

    The state is the last partner, which a token without one leaves as it is. `emissions`: pairs, tokens, partners.
    """
    pairs, steps, width = emissions.shape
    distances = np.arange(width) - np.arange(-1, width)[:, None]
    kinds = distances.clip(-LONGEST_JUMP, LONGEST_JUMP) + LONGEST_JUMP
    # The longest kind of jump stands for all longer ones, which share its weight.
    weights = (jumps[kinds] / np.where(np.abs(distances) >= LONGEST_JUMP, LONGEST_JUMP, 1)).astype(np.float32)
    leaving = 1 / (is_partner.astype(np.float32) @ weights.T)
    emitted, unlinked = np.ascontiguousarray(emissions.transpose(1, 0, 2)), null.T[:, :, None]
    # State 0 is the start of the segment.
    state = np.zeros((pairs, width + 1), np.float32)
    state[:, 0] = 1
    moving, linked = np.empty((steps, pairs, width + 1), np.float32), np.empty_like(emitted)
    scales = np.empty((steps, pairs, 1), np.float32)
    for step in range(steps):
        np.multiply(state, leaving, out=moving[step])
        np.multiply(moving[step] @ weights, emitted[step], out=linked[step])
        state *= unlinked[step]
        state[:, 1:] += linked[step]
        scales[step] = 1 / state.sum(1, keepdims=True)
        state *= scales[step]
        # Numbers too small for the processor's usual format slow it a hundredfold.
        state += 1e-12
    rest = np.ones_like(state)
    for step in range(steps - 1, -1, -1):
        rest *= scales[step]
        linked[step] *= rest[:, 1:]
        emitted[step] *= rest[:, 1:]
        rest = rest * unlinked[step] + leaving * (emitted[step] @ weights.T)
    jumped = weights * (moving.reshape(-1, width + 1).T @ emitted.reshape(-1, width))
    return np.minimum(linked, 1).transpose(1, 0, 2), np.bincount(kinds.ravel(), jumped.ravel(), len(jumps)) * 1.0


def _write_links(links: Links, batch: SegmentBatch, side: int, chances: Floats, other: IndexedText) -> None:
    """Writes each token's likeliest partners."""
    is_token, firsts = batch.is_token[side], batch.places[1 - side][:, 0]
    offsets = np.repeat(firsts - other.starts[other.segments_at(firsts)], is_token.sum(1))
    places, left = batch.places[side][is_token], chances[is_token]
    for rank in range(PARTNERS):
        best = left.argmax(1)
        links.partners[places, rank] = offsets + best
        links.strengths[places, rank] = np.rint(FULL_STRENGTH * left[np.arange(len(left)), best])
        left[np.arange(len(left)), best] = 0
