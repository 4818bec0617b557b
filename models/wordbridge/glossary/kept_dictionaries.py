"""The training dictionary that a version keeps, in the user's own spelling."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import orjson

from wordbridge.analysis.matching import composed
from wordbridge.glossary.pair_index import PairIndex, Record, record
from wordbridge.store.migrations.versions import read_dictionary
from wordbridge.store.side import DICTIONARY
from wordbridge.system import map_file

# The state of a row that seems to be misaligned. It is not served until a reviewer approves it.
WITHHELD = "withheld"
# The position of the state in a `Record`.
_STATE = 4


def write_records(path: Path, states: Iterable[tuple[tuple[str, str], str]]) -> None:
    """Writes pairs with their states, in order."""
    path.write_bytes(orjson.dumps([record(composed(one), composed(other), state) for (one, other), state in states]))


class KeptDictionary:
    """A version's training dictionary. Its file is held from the start, and parsed only when it is needed."""

    def __init__(self, text: memoryview | bytes = b"[]") -> None:
        self._text = text

    @classmethod
    def of_pair(cls, folder: Path) -> "KeptDictionary":
        return cls(read_dictionary(folder / DICTIONARY))

    @classmethod
    def at(cls, path: Path) -> "KeptDictionary":
        """Returns one of a space's dictionaries. It is empty if `align` was given none for these languages."""
        return cls(memoryview(map_file(path))) if path.exists() else cls()

    def records(self) -> list[Record]:
        return orjson.loads(self._text)

    def states(self) -> dict[tuple[str, str], str]:
        return {(first, second): state for first, second, _, _, state in self.records()}

    @cached_property
    def index(self) -> PairIndex:
        """The approved and the rejected pairs."""
        return PairIndex().updated(one for one in self.records() if one[_STATE] != WITHHELD)

    def latest(self) -> PairIndex:
        """Returns the `index`, as a glossary's follower gives its own."""
        return self.index

    @cached_property
    def withheld(self) -> list[tuple[str, str]]:
        return [pair for pair, state in self.states().items() if state == WITHHELD]
