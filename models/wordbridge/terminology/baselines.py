"""A baseline is a file of the findings that are known already. It has one on each line, sorted, so it diffs well."""

from collections.abc import Iterable
from pathlib import Path

import orjson

from wordbridge.errors import InputError
from wordbridge.store.files import replacing
from wordbridge.terminology.findings import FindingKey

_FIELDS = ("pair", *FindingKey._fields)


def read_baseline(path: Path, source: str, target: str) -> frozenset[FindingKey]:
    if not path.exists():
        raise InputError(f"{path}: there is no such baseline", command="--write-baseline makes one")
    return frozenset(key for pair, key in _records(path) if pair == f"{source}/{target}")


def write_baseline(path: Path, source: str, target: str, keys: Iterable[FindingKey]) -> None:
    """Replaces this pair's findings, and keeps those of other pairs. A file that is no baseline is refused."""
    own = f"{source}/{target}"
    records = {(pair, key) for pair, key in _records(path) if pair != own} if path.exists() else set()
    records.update((own, key) for key in keys)
    with replacing(path.resolve()) as stream:
        for pair, key in sorted(records):
            stream.write(orjson.dumps({"pair": pair, **key._asdict()}, option=orjson.OPT_APPEND_NEWLINE))


def _records(path: Path) -> list[tuple[str, FindingKey]]:
    records = []
    for number, line in enumerate(path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        if not line.strip():
            continue
        try:
            record = orjson.loads(line)
            records.append((str(record["pair"]), FindingKey.of(*(record[name] for name in FindingKey._fields))))
        except (ValueError, KeyError, TypeError, AttributeError):
            raise InputError(
                f"{path}, line {number}: this is no line of a baseline, which is JSON with {', '.join(_FIELDS)}"
            ) from None
    return records
