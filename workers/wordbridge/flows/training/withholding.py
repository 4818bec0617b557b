"""Keeps a dictionary's misaligned rows from being served as the user's own."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wordbridge.evaluation.gold import Pair
from wordbridge.flows.training.run import Dictionary
from wordbridge.glossary.kept_dictionaries import WITHHELD, write_records
from wordbridge.store import side
from wordbridge.store.files import save_array

# One misaligned row in ten fits by chance, so a run may be a little longer than it seems.
MARGIN = 2


def misaligned_pairs(pairs: Sequence[Pair], places: Sequence[int], runs: Sequence[range]) -> set[Pair]:
    """Returns the pairs that lie in runs of wrong seeds, and nowhere else in the list.

    `places` says where each seed stands among the pairs. A pair that is no seed cannot be judged, and goes with the
    run that it lies in or beside.
    """
    inside: set[int] = set()
    for run in runs:
        before, after = run.start - MARGIN - 1, run.stop + MARGIN
        first = places[before] + 1 if before >= 0 else 0
        last = places[after] if after < len(places) else len(pairs)
        inside.update(range(first, min(last, len(pairs))))
    return {pairs[place] for place in inside} - {pair for place, pair in enumerate(pairs) if place not in inside}


def write_dictionary(folder: Path, dictionary: Dictionary | None, withheld: set[Pair]) -> None:
    """Writes a version's copy of its dictionary."""
    pairs, rejected, lines = (dictionary.pairs, dictionary.rejected, dictionary.lines) if dictionary else ([], [], [])
    states = [(pair, WITHHELD if pair in withheld else "approved") for pair in pairs]
    write_records(folder / side.DICTIONARY, [*states, *((pair, "rejected") for pair in rejected)])
    save_array(folder / side.DICTIONARY_LINES, np.array(lines, np.int64))
