"""The user's pairs in memory, by each of their two terms."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from wordbridge.analysis.acronyms import is_in_capitals
from wordbridge.analysis.matching import skeleton

# Two terms, their skeletons and a state. No state takes the pair out.
Record = Sequence[Any]
# Places in a record. It is a plain row of SQLite, because named tuples are slower to make.
FIRST_KEY, STATE = 2, 4
# After more changes than these, whatever was made from an index is made anew.
REMEMBERED_RECORDS = 1000


def record(first: str, second: str, state: str) -> Record:
    return first, second, skeleton(first), skeleton(second), state


@dataclass(frozen=True)
class PairIndex:
    """An immutable index of pairs, so threads need no lock. `tag` differs for every revision of a glossary."""

    sides: tuple[dict[str, tuple[Record, ...]], ...] = field(default_factory=lambda: ({}, {}))
    revision: int = 0
    tag: str = ""
    ignored: tuple[frozenset[str], ...] = (frozenset(), frozenset())  # For each side, the words that are not terms.
    has_had_rejections: bool = False
    # For each side, the pairs whose term of that side is admitted, and not preferred.
    admitted: tuple[frozenset[tuple[str, str]], ...] = (frozenset(), frozenset())
    check_settings: Mapping[tuple[str, str], str] = field(default_factory=dict)  # Of the pairs not checked as usual.
    # `origin` is shared by the indexes that follow from each other. They count their records, and keep the last.
    origin: object = field(default_factory=object)
    record_count: int = 0
    last_records: tuple[Record, ...] = ()

    def records_since(self, earlier: "PairIndex") -> Sequence[Record] | None:
        """Returns the pairs that have changed since an earlier index, or None if they are not known."""
        count = self.record_count - earlier.record_count
        if self.origin is not earlier.origin or not 0 <= count <= len(self.last_records):
            return None
        return self.last_records[len(self.last_records) - count :]

    def has_admitted_translation(self, pair: Record, side: int) -> bool:
        """Returns whether a pair's translation is only admitted. `side` is the source term's side."""
        admitted = self.admitted[1 - side]
        return bool(admitted) and (pair[0], pair[1]) in admitted

    def updated(
        self, records: Iterable[Record], revision: int = 0, tag: str = "", place: Callable[[Record], int] | None = None
    ) -> "PairIndex":
        """Returns the index with these records. A pair keeps its place when its state changes.

        A new pair follows the others of its terms, unless `place` gives their order.
        """
        records, sides = list(records), tuple(map(dict, self.sides))
        ignored = []
        for number, terms in enumerate(self.ignored):
            states = {one[number]: one[STATE] for one in records if not one[1 - number]}
            ignored.append(terms.difference(states) | {term for term, state in states.items() if state})
        records = [one for one in records if one[0] and one[1]]
        for number, side in enumerate(sides):
            # Thousands of pairs can share a term, so each shared bucket is rebuilt only once.
            shared: dict[str, dict[tuple[str, str], Record]] = {}
            for new in records:
                key = new[FIRST_KEY + number]
                if key not in side:
                    side[key] = () if new[STATE] is None else (new,)
                    continue
                if key not in shared:
                    shared[key] = {(old[0], old[1]): old for old in side[key]}
                if new[STATE] is None:
                    shared[key].pop((new[0], new[1]), None)
                else:
                    shared[key][new[0], new[1]] = new
            for key, bucket in shared.items():
                side[key] = tuple(sorted(bucket.values(), key=place) if place else bucket.values())
        has_had_rejections = self.has_had_rejections or any(one[STATE] == "rejected" for one in records)
        return PairIndex(
            sides,
            revision,
            tag,
            tuple(ignored),
            has_had_rejections,
            origin=self.origin,
            record_count=self.record_count + len(records),
            last_records=(*self.last_records, *records[-REMEMBERED_RECORDS:])[-REMEMBERED_RECORDS:],
        )

    @cached_property
    def in_capitals(self) -> list[bool]:
        """For each side, whether all its terms are written in capitals."""
        return [
            is_in_capitals(one[number] for bucket in side.values() for one in bucket)
            for number, side in enumerate(self.sides)
        ]
