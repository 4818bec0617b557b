"""Supplies defaults for the files that a version of an earlier format lacks.

A version is verified before it is opened, so a file that is not there was never written.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from wordbridge.analysis.matching import skeleton
from wordbridge.errors import OutdatedError
from wordbridge.store.mapping import map_array
from wordbridge.system import map_file

_ARRAYS: dict[str, Callable[[Path], NDArray[Any]]] = {
    # Format 1 finds a loose match only where the entry is the plainer spelling.
    "skeletons.npy": lambda folder: np.empty((2, 0), np.uint64),
    # Format 1 does not tell words from punctuation.
    "is_word.npy": lambda folder: np.ones(len(map_array(folder / "offsets.npy")) - 1, bool),
    # Formats 1 and 2 did not keep where each pair stood in its file.
    "dictionary_lines.npy": lambda folder: np.empty(0, np.int64),
}


def read_array(path: Path) -> NDArray[Any]:
    """Returns a version's array, or its default if the file is missing."""
    return map_array(path) if path.exists() else _ARRAYS[path.name](path.parent)


def read_dictionary(path: Path) -> memoryview:
    """Returns a pair's training dictionary as JSON.

    Format 1 kept only the pairs with both words in the vocabularies, and in the vocabularies' spelling.
    """
    if path.exists():
        return memoryview(map_file(path))
    sources, targets = (
        (path.parent / side / "words.txt").read_bytes().decode().split("\n") for side in ("source", "target")
    )
    rows = map_array(path.parent / "source" / "own_pairs.npy")[:, :2].tolist()
    pairs = [(sources[row], targets[other]) for row, other in rows]
    return memoryview(orjson.dumps([(*pair, *map(skeleton, pair), "approved") for pair in pairs]))


def read_held_out(path: Path) -> dict[str, bool]:
    """Returns whether each held-out word was answered rightly. Format 1 kept none, nor did the spaces of format 2."""
    return orjson.loads(path.read_bytes()) if path.exists() else {}


def model_not_kept(title: str) -> OutdatedError:
    """Returns the error for what format 1 cannot do, since it kept no model."""
    return OutdatedError(
        f"{title} was trained by an earlier release, which kept no model to guess words or to tell their forms "
        "apart with; train again"
    )
