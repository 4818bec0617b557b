"""The user's pairs in memory, by each of their two terms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from wordbridge.spelling.matching import skeleton

# Two terms, their skeletons and a state. No state takes the pair out.
Record = Sequence[Any]


def record(first: str, second: str, state: str) -> Record:
    return first, second, skeleton(first), skeleton(second), state


@dataclass(frozen=True)
class PairIndex:
    """Never changed once made, so threads need no lock. `tag` is another for every revision of a glossary."""

    sides: tuple[dict[str, tuple[Record, ...]], ...] = field(default_factory=lambda: ({}, {}))
    revision: int = 0
    tag: str = ""

    def updated(self, records: Iterable[Record], revision: int = 0, tag: str = "") -> "PairIndex":
        sides = tuple(map(dict, self.sides))
        for new in records:
            for side, key in zip(sides, new[2:4], strict=True):
                side[key] = _with(side[key], new) if key in side else (new,) * (new[4] is not None)
        return PairIndex(sides, revision, tag)


def _with(records: tuple[Record, ...], new: Record) -> tuple[Record, ...]:
    """A pair keeps its place when its state changes."""
    place = next((n for n, old in enumerate(records) if old[0] == new[0] and old[1] == new[1]), len(records))
    return (*records[:place], *(new,) * (new[4] is not None), *records[place + 1 :])
