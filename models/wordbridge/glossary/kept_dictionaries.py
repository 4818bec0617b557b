"""The training dictionary that a version keeps, in the user's own spelling."""

from collections.abc import Iterable
from pathlib import Path

import orjson

from wordbridge.glossary.pair_index import Record, record
from wordbridge.spelling.matching import composed
from wordbridge.store.side import DICTIONARY, SIDES, SideFiles

Pairs = Iterable[tuple[str, str]]


def write_records(path: Path, approved: Pairs, rejected: Pairs) -> None:
    states = ("approved", approved), ("rejected", rejected)
    path.write_bytes(
        orjson.dumps([record(composed(one), composed(other), state) for state, pairs in states for one, other in pairs])
    )


def read_records(path: Path) -> list[Record]:
    return orjson.loads(path.read_bytes()) if path.exists() else []


def dictionary_records(folder: Path) -> list[Record]:
    """A pair's. Format 1 kept only the pairs with both words in the vocabularies, and in their spelling."""
    if (folder / DICTIONARY).exists():
        return read_records(folder / DICTIONARY)
    source, target = (SideFiles(folder / name) for name in SIDES)
    return [
        record(source.words[row], target.words[other], "approved") for row, other in source.own_pairs[:, :2].tolist()
    ]
