"""Supplies the list of served versions, which formats 1 and 2 did not keep."""

from collections.abc import Callable
from pathlib import Path

from wordbridge.store.files import read_replaceable


def read_served(path: Path, published: Callable[[], list[str]]) -> list[str]:
    """Returns the ids in the list. Earlier releases served every version as soon as they had published it."""
    try:
        return read_replaceable(path).decode("ascii", "replace").split()
    except FileNotFoundError:
        return published()
