"""One table for several target languages: a row for each source term, with a block of columns for each translation.

A block is a row of that pair's own table. Its columns are called `de`, `de: note` and so on, and those of a term's
second translation `de 2`, `de 2: note`. An import takes the table apart again, and reads each pair's as usual.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from wordbridge.errors import InputError
from wordbridge.formats.rows import ID_COLUMN, MAX_COLUMNS, Cells, Row
from wordbridge.formats.statuses import admitted_field, is_ticked, meaning

# A term with more translations in one language continues on the next row.
MOST_BLOCKS = 3
_BLOCK_COLUMN = re.compile(r"(?P<block>(?P<language>[a-z][a-z0-9_-]*)(?: \d+)?): (?P<name>.+)")


class PairTable(NamedTuple):
    """One pair's table. Its first two columns are the source and the target."""

    header: Sequence[str]
    rows: Iterable[Cells]


def joined(source: str, tables: Mapping[str, PairTable], shared: Collection[str] = ()) -> tuple[list[str], list[Cells]]:
    """Returns the header and the rows. `tables` are by target language. The `shared` columns describe the source."""
    by_term: dict[object, dict[str, list[dict[str, str | float | None]]]] = {}
    for language, table in tables.items():
        names = ["", "", *table.header[2:]]  # Both terms get the key "", so the dict keeps the target.
        for row in table.rows:
            by_term.setdefault(row[0], {}).setdefault(language, []).append(dict(zip(names, row, strict=True)))
        for own in by_term.values():  # The first column of a language has its best translation.
            own.get(language, []).sort(key=partial(_rank, language))
    columns = {language: ["", *(n for n in table.header[2:] if n not in shared)] for language, table in tables.items()}
    most = min(MOST_BLOCKS, (MAX_COLUMNS - 2 - len(shared)) // sum(map(len, columns.values())))
    if not most:
        raise InputError(f"these languages need more than {MAX_COLUMNS - 1} columns; name fewer, or choose TBX")
    blocks = {
        language: min(most, max([1, *(len(own.get(language, ())) for own in by_term.values())])) for language in tables
    }
    header = [source, *shared]
    for language, count in blocks.items():
        for block in (language, *(f"{language} {number}" for number in range(2, count + 1))):
            header += [f"{block}: {name}" if name else block for name in columns[language]]
    rows: list[Cells] = []
    for term, waiting in by_term.items():
        first = next(iter(waiting.values()))[0]
        while any(waiting.values()):
            cells = [str(term), *(first.get(name) for name in shared)]
            for language, count in blocks.items():
                for _ in range(count):
                    entry = waiting[language].pop(0) if waiting.get(language) else {}
                    cells += [entry.get(name) for name in columns[language]]
            rows.append(cells)
    return header, rows


def _rank(language: str, cells: Mapping[str, object]) -> tuple[bool, bool]:
    return cells.get("state") == "rejected", bool(is_ticked(str(cells.get(admitted_field(language)) or "")))


def column_name(title: str) -> str:
    """Returns what a column is called in its pair's own table."""
    return found["name"] if (found := _BLOCK_COLUMN.fullmatch(title)) else title


def is_joined(rows: list[Row]) -> bool:
    return bool(rows) and any(cell.endswith(f": {ID_COLUMN}") for cell in rows[0].cells)


def rows_of_pair(name: str, rows: list[Row], languages: tuple[str, str]) -> list[Row]:
    """Returns one pair's own table. "Not a term", in any language's column, is said of the source term in all."""
    header, blocks, statuses = rows[0].cells, dict[str, dict[str, int]](), []
    matches = list(map(_BLOCK_COLUMN.fullmatch, header))
    targets = list(dict.fromkeys(found["language"] for found in matches if found and found["name"] == ID_COLUMN))
    source, target = languages
    if source not in header or source in targets or target not in targets:
        raise InputError(
            f"{name}: it is a table from {header[0][:40]} to {', '.join(targets)}, and not from {source} to {target}",
            code="other-languages",
        )
    shared = {title: place for place, title in enumerate(header) if title and title != source}
    for place, found in enumerate(matches):
        if found and found["language"] in targets:
            shared.pop(found[0], None)
            shared.pop(found["block"], None)
            if found["name"] in ("state", "status"):
                statuses.append(place)
            if found["language"] == target and found["block"] in header:
                blocks.setdefault(found["block"], {target: header.index(found["block"])})[found["name"]] = place
    if not blocks:
        raise InputError(f"{name}: the column of the translations into {target} must be called {target}")
    names = [source, *dict.fromkeys(title for block in (*blocks.values(), shared) for title in block)]
    places = [{source: header.index(source), **shared, **block} for block in blocks.values()]
    return [
        Row(rows[0].line, names),
        *(own for row in rows[1:] for own in _rows_of_blocks(row, names, places, statuses)),
    ]


def _rows_of_blocks(row: Row, names: list[str], blocks: list[dict[str, int]], statuses: list[int]) -> Iterator[Row]:
    """Yields a row for each block that has a translation."""
    not_a_term = next((row.cell(place) for place in statuses if meaning(row.cell(place)) == "ignored"), None)
    filled = [places for places in blocks if row.cell(places[names[1]])]
    if not_a_term and not filled:
        filled = blocks[:1]
    for places in filled:
        cells = {name: row.cell(places.get(name)) for name in names}
        if not_a_term:
            cells["state" if "state" in cells else "status"] = not_a_term
        yield Row(row.line, [cells[name] for name in names])
