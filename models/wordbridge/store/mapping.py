"""Opens the store's arrays without holding their files open."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordbridge.system import map_file


def map_array(path: Path) -> NDArray[Any]:
    """Returns the array of a `.npy` file, read-only."""
    mapping = map_file(path)
    np.lib.format.read_magic(mapping)
    shape, is_fortran, kind = np.lib.format.read_array_header_1_0(mapping)
    if kind.hasobject:
        raise ValueError(f"{path.name} holds Python objects")
    return np.ndarray(shape, kind, mapping, mapping.tell(), order="F" if is_fortran else "C")
