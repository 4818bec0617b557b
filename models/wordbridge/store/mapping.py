"""Maps files into memory without holding them open.

Python's `mmap` keeps a descriptor for each file. A pair has some twenty files, so a process could open only fifty
pairs under the usual limit.
"""

import ctypes
import mmap
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_MAP_FIXED = 0x10  # On Linux and on macOS.
_mmap = ctypes.CDLL(None, use_errno=True).mmap
_mmap.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_int64
_mmap.restype = ctypes.c_void_p


def map_file(path: Path) -> mmap.mmap:
    """Returns a file's bytes, read-only. They stay readable after the file has been removed."""
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        # An anonymous mapping has no descriptor. The file is laid over its addresses, and is unmapped with it.
        mapping = mmap.mmap(-1, size, mmap.MAP_PRIVATE, mmap.PROT_READ)
        address = np.frombuffer(mapping, np.uint8).ctypes.data
        if _mmap(address, size, mmap.PROT_READ, mmap.MAP_SHARED | _MAP_FIXED, file.fileno(), 0) != address:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(path))
    return mapping


def map_array(path: Path) -> NDArray[Any]:
    """Returns the array of a `.npy` file, read-only."""
    mapping = map_file(path)
    np.lib.format.read_magic(mapping)
    shape, is_fortran, kind = np.lib.format.read_array_header_1_0(mapping)
    if kind.hasobject:
        raise ValueError(f"{path.name} holds Python objects")
    return np.ndarray(shape, kind, mapping, mapping.tell(), order="F" if is_fortran else "C")
