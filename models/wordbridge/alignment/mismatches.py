"""Finds the runs of a memory's units whose two sides do not correspond."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wordbridge.alignment.likelihood import BilingualBags, Floats, Ints, Likelihood

# A unit's source is also scored against the targets at these offsets. Neighbours share a subject, and a misalignment is
# mostly by a few units.
OFFSETS = (-3, -2, -1, 1, 2, 3)
# The most evidence that one unit can give, and the cost of beginning or ending a run.
MOST_EVIDENCE, SWITCH = 2.5, 6.0
_BLOCK_UNITS = 2**16


class Mismatches(NamedTuple):
    """The runs of misaligned units, as positions among the given units, and whether each unit is outside them."""

    runs: list[range]
    is_sound: np.ndarray


def find_mismatches(sources: Iterable[str], targets: Iterable[str]) -> Mismatches:
    """Returns the runs of units whose source fits its own target no better than the targets near it."""
    texts = BilingualBags.of(sources, targets)
    is_sound, runs = np.ones(len(texts.source), bool), list[range]()
    # The second round does not learn from the units that the first round doubted.
    for _ in range(2):
        sound = np.flatnonzero(is_sound)
        runs = _runs(_evidence(texts, Likelihood.fit(texts, sound, sound)))
        is_sound[:] = True
        for run in runs:
            is_sound[run.start : run.stop] = False
        if not runs:
            break
    return Mismatches(runs, is_sound)


def _evidence(texts: BilingualBags, likelihood: Likelihood) -> Floats:
    """Returns for each unit how much better its own target fits than chance, or than its neighbours where they fit."""
    source, target = likelihood.view(texts.source, 0), likelihood.view(texts.target, 1)
    count, found = len(texts.source), [np.empty(0)]
    for first in range(0, count, _BLOCK_UNITS):
        rows: Ints = np.arange(first, min(first + _BLOCK_UNITS, count))
        block = source[rows]
        own = likelihood.score_pairs(block, target[rows])
        rivals = np.array([likelihood.score_pairs(block, target[(rows + offset) % count]) for offset in OFFSETS])
        found.append(own - np.logaddexp(np.logaddexp.reduce(rivals) - np.log(len(OFFSETS)), 0) + np.log(2))
    return np.concatenate(found).clip(-MOST_EVIDENCE, MOST_EVIDENCE)


def _runs(evidence: Floats) -> list[range]:
    """Returns the runs of units that are most likely misaligned, by the Viterbi path through two states."""
    # How far the best path that ends in a wrong unit is ahead of the best that ends in a sound one.
    lead, leads = -SWITCH, []
    for value in evidence.tolist():
        lead = min(max(lead, -SWITCH), SWITCH) - value
        leads.append(lead)
    runs, stop = [], len(leads) if lead > SWITCH / 2 else None
    for place in range(len(leads) - 2, -1, -1):
        if stop is None and leads[place] > SWITCH:
            stop = place + 1
        elif stop is not None and leads[place] < -SWITCH:
            runs.append(range(place + 1, stop))
            stop = None
    if stop is not None:
        runs.append(range(stop))
    return runs[::-1]
