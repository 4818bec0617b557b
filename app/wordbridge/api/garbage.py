"""Keeps Python's garbage collector out of a server's way."""

import gc


def collect_rarely() -> None:
    """Makes garbage collection rare. A bulk answer has many objects and no cycles, so collecting wastes time."""
    gc.freeze()
    gc.set_threshold(500_000)
