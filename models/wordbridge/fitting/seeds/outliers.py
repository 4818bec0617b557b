"""Finds the rows of a dictionary that maps fitted on its other rows find very unlikely."""

import math
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import normalize

from wordbridge.analysis.letters import in_latin, likeness
from wordbridge.fitting.evidence.vectors import SHRINKAGE
from wordbridge.fitting.seeds.folds import folds
from wordbridge.fitting.tensors import as_array
from wordbridge.maps.problem import MappingProblem
from wordbridge.maps.vecmap import two_sided
from wordbridge.model.arrays import Floats

# A row's misfit is the share of other rows' words that suit it better than its own word. For wrong rows, the misfit is
# spread evenly from 0 to 1.
FOLDS, MIN_ROWS = 5, 10
MAX_RIVALS = 2000
FITS, MISFITS = 0.1, 0.35
# Single rows are judged only by a map under which a quarter of all rows have a misfit below this.
SHARP_MISFIT = 0.01
# The commonest words have vectors that say little of their meaning, so a pair of two such words is not judged by
# itself.
COMMONEST_SHARE = 0.02
# Two words that share this much of their letters are cognates, and count as a right pair.
ALIKE_LETTERS = 0.6
# The cost of starting or ending a run of wrong rows, in log odds.
RUN_COST = 7.0
MAX_FIT_RATE = 0.95
# A wholly wrong dictionary is this many standard errors better than chance about once in 4,000 times.
CHANCE_ERRORS = 3.5


@dataclass(frozen=True)
class Outliers:
    """The seeds that look wrong. Places are those of the seeds, in the dictionary's order."""

    is_suspect: NDArray[np.bool_]
    runs: list[range]
    beats_chance: bool | None  # None for too few rows to tell.
    wrong_share: float = 0.0  # An estimate, which also counts wrong rows that happen to fit.

    def trusting(self, is_approved: list[bool]) -> "Outliers":
        """Returns the outliers without the pairs that a person has approved, however unlikely those are."""
        runs = [run for run in self.runs if not all(is_approved[run.start : run.stop])]
        return replace(self, is_suspect=self.is_suspect & ~np.array(is_approved, bool), runs=runs)


def find_outliers(problem: MappingProblem, by_row: bool = True) -> Outliers:
    """Returns the seeds that look wrong, and the runs of them.

    Without `by_row` only runs are found: the vectors of a small text are too poor to judge one pair by.
    """
    seeds, no_suspects = problem.seeds, np.zeros(len(problem.seeds), bool)
    if len(seeds[:, 0].unique()) < MIN_ROWS:
        return Outliers(no_suspects, [], None)
    masks = folds(seeds, min(FOLDS, len(seeds[:, 0].unique()) // (MIN_ROWS // 2)))
    misfits = _out_of_fold(problem, masks, no_suspects)
    if (0.5 - misfits.mean()) * math.sqrt(12 * len(misfits)) < CHANCE_ERRORS:
        return Outliers(no_suspects, [], False)
    words = (problem.source_words, problem.target_words)
    left, right = (in_latin([words[side][row] for row in seeds[:, side].tolist()]) for side in (0, 1))
    is_alike = likeness(left, right[:, None])[0][:, 0] >= ALIKE_LETTERS
    is_judged = (seeds.amax(1) >= COMMONEST_SHARE * min(map(len, words))).cpu().numpy() & by_row
    first = _outliers(misfits, is_alike, is_judged)
    # Without the worst rows the maps are better judges of the rest.
    return _outliers(_out_of_fold(problem, masks, first.is_suspect), is_alike, is_judged) if first.runs else first


def misfits_of(x: Tensor, z: Tensor, pairs: Tensor) -> Floats:
    """Returns each pair's misfit, as the mean of both directions. `x` and `z` are its two words' embeddings."""
    misfits = []
    for side, (own, other) in enumerate(((x, z), (z, x))):
        rivals = other[:MAX_RIVALS]
        # Each rival's mean cosine is subtracted, so that hubs do not count.
        penalties = (other @ own.mean(0)) / 2
        margins = own @ rivals.T - penalties[: len(rivals)] - ((own * other).sum(1) - penalties)[:, None]
        is_rival = (pairs[:, side, None] != pairs[: len(rivals), side]).float()
        beaten = ((margins > 1e-6).float() + (margins.abs() <= 1e-6) / 2) * is_rival
        misfits.append((beaten.sum(1) + 0.5) / (is_rival.sum(1) + 1))
    return as_array((misfits[0] + misfits[1]) / 2)


def _out_of_fold(problem: MappingProblem, masks: list[Tensor], is_suspect: NDArray[np.bool_]) -> Floats:
    """Returns each seed's misfit under a map that was fitted on the other folds."""
    x, z = problem.seed_vectors()
    misfits, trusted = np.empty(len(x), np.float32), torch.from_numpy(~is_suspect).to(x.device)
    for held in masks:
        source, target = two_sided(x[~held & trusted], z[~held & trusted], SHRINKAGE)
        found = misfits_of(normalize(x[held] @ source), normalize(z[held] @ target), problem.seeds[held])
        misfits[held.cpu().numpy()] = found
    return misfits


def _outliers(misfits: Floats, is_alike: NDArray[np.bool_], is_judged: NDArray[np.bool_]) -> Outliers:
    fits, in_run = (misfits < FITS) | is_alike, np.zeros(len(misfits), bool)
    for _ in range(2):
        rate = min(MAX_FIT_RATE, float(fits[~in_run].mean())) if not in_run.all() else 0
        if rate > 2 * FITS:
            in_run = _likeliest_runs(np.where(fits, math.log(FITS / rate), math.log((1 - FITS) / (1 - rate))))
    is_sharp = not in_run.all() and np.quantile(misfits[~in_run], 0.25) < SHARP_MISFIT
    is_unlikely = is_sharp & (misfits > MISFITS) & ~is_alike & is_judged
    groups = (list(places) for inside, places in groupby(range(len(in_run)), in_run.__getitem__) if inside)
    runs = [range(places[0], places[-1] + 1) for places in groups]
    # Outside the runs, a wrong row is seen only if its misfit is over `MISFITS`, so the count is scaled up.
    wrong = in_run.sum() + (is_unlikely & ~in_run).sum() / (1 - MISFITS)
    return Outliers(in_run | is_unlikely, runs, True, min(1.0, float(wrong) / len(misfits)))


def _likeliest_runs(odds: Floats) -> NDArray[np.bool_]:
    """Returns whether each row lies in a misaligned run, by Viterbi's algorithm.

    `odds` are each row's log odds of being misaligned.
    """
    outside, inside, switches = 0.0, -RUN_COST, []
    for row_odds in odds.tolist():
        switches.append((inside - RUN_COST > outside, outside - RUN_COST > inside))
        outside, inside = max(outside, inside - RUN_COST), max(inside, outside - RUN_COST) + row_odds
    path, is_inside = np.empty(len(odds), bool), inside - RUN_COST / 2 > outside
    for place in reversed(range(len(odds))):
        path[place] = is_inside
        is_inside ^= switches[place][is_inside]
    return path
