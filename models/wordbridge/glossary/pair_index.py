"""The user's pairs in memory, by each of their two terms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from wordbridge.analysis.capitals import is_in_capitals
from wordbridge.analysis.matching import skeleton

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
    ignored: tuple[frozenset[str], ...] = (frozenset(), frozenset())  # For each side, the words that are not terms.
    has_had_rejections: bool = False
    # For each side, the pairs whose term of that side is admitted, and not preferred.
    admitted: tuple[frozenset[tuple[str, str]], ...] = (frozenset(), frozenset())

    def has_admitted_translation(self, pair: Record, side: int) -> bool:
        """`side` is that of the source term."""
        admitted = self.admitted[1 - side]
        return bool(admitted) and (pair[0], pair[1]) in admitted

    def updated(self, records: Iterable[Record], revision: int = 0, tag: str = "") -> "PairIndex":
        """Returns the index with these records. A pair keeps its place when its state changes."""
        records, sides = list(records), tuple(map(dict, self.sides))
        ignored = []
        for number, terms in enumerate(self.ignored):
            states = {one[number]: one[4] for one in records if not one[1 - number]}
            ignored.append(terms.difference(states) | {term for term, state in states.items() if state})
        records = [one for one in records if one[0] and one[1]]
        for number, side in enumerate(sides):
            # Thousands of pairs can share a term, so each shared bucket is rebuilt only once.
            shared: dict[str, dict[tuple[str, str], Record]] = {}
            for new in records:
                key = new[2 + number]
                if key not in side:
                    side[key] = () if new[4] is None else (new,)
                    continue
                if key not in shared:
                    shared[key] = {(old[0], old[1]): old for old in side[key]}
                if new[4] is None:
                    shared[key].pop((new[0], new[1]), None)
                else:
                    shared[key][new[0], new[1]] = new
            side.update((key, tuple(bucket.values())) for key, bucket in shared.items())
        has_had_rejections = self.has_had_rejections or any(one[4] == "rejected" for one in records)
        return PairIndex(sides, revision, tag, tuple(ignored), has_had_rejections)

    @cached_property
    def in_capitals(self) -> list[bool]:
        """For each side, whether all its terms are written in capitals."""
        return [
            is_in_capitals(one[number] for bucket in side.values() for one in bucket)
            for number, side in enumerate(self.sides)
        ]
