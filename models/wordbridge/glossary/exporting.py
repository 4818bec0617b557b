"""Writes a glossary as a file, so that it comes back unchanged."""

from collections.abc import Iterator
from typing import Literal

from wordbridge.formats import writers
from wordbridge.formats.exports import FORMATS, Entry, FormatName
from wordbridge.formats.rows import GLOSSARY_COLUMNS, ID_COLUMN
from wordbridge.formats.writers import Concept, Data, Output, TargetTerm
from wordbridge.glossary.database import Glossary, Revision
from wordbridge.glossary.entries import GlossaryEntry
from wordbridge.glossary.row_ids import row_ids

# `pairs` is what translation engines take: two plain columns, with each term's first approved translation.
GlossaryFormat = Literal[FormatName, "pairs"]
GLOSSARY_FORMATS = (*FORMATS, "pairs")
_TABLES: dict[str, writers.TableWriter] = {
    "tsv": writers.tab_separated,
    "csv": writers.comma_separated,
    "jsonl": writers.json_lines,
    "xlsx": writers.workbook,
}
# These are for spreadsheets, so each row says what it was when it was written.
_EDITABLE = ("xlsx", "csv")
_EDITIONS = {"tbx": writers.TBX_2019, "tbx-2008": writers.TBX_2008}
_STATUSES = {"approved": "preferredTerm-admn-sts", "rejected": "deprecatedTerm-admn-sts"}


def exported(glossary: Glossary, form: str) -> Iterator[bytes]:
    """Returns a file's pieces. The formats that have no place for a status get only the approved pairs."""
    revision, entries = glossary.snapshot()
    output = Output(glossary.source, glossary.target)
    if form in _TABLES:
        return _table(glossary, form, revision, entries, output)
    if form in _EDITIONS:
        return writers.termbase(_concepts(entries, form, output), _EDITIONS[form], output)
    targets: dict[str, list[str]] = {}
    for one in entries:
        if one.state == "approved":
            targets.setdefault(one.source, []).append(one.target)
    if form == "pairs":
        return (f"{source}\t{own[0]}\n".encode() for source, own in targets.items())
    pairs = (Entry(source, target, None, 1.0, "dictionary") for source in targets for target in targets[source])
    return FORMATS[form].write(pairs, output)


def _table(
    glossary: Glossary, form: str, revision: Revision | None, entries: list[GlossaryEntry], output: Output
) -> Iterator[bytes]:
    names = list(dict.fromkeys(name for one in entries for name in one.fields))
    header = [*(("source", "target") if form == "jsonl" else output[:2]), *GLOSSARY_COLUMNS, *names]
    rows = (
        [one.source, one.target, one.state, one.note, one.time, *(one.fields.get(name, "") for name in names)]
        for one in entries
    )
    if form in _EDITABLE:
        ids = row_ids(glossary, revision, entries) if revision else []
        header, rows = [*header, ID_COLUMN], ([*row, own] for row, own in zip(rows, ids, strict=True))
    return _TABLES[form](header, rows, output)


def _concepts(entries: list[GlossaryEntry], form: str, output: Output) -> Iterator[Concept]:
    """Yields a concept for each term, or several if its entries have different definitions or the like."""
    grouped: dict[str, dict[tuple[Data, Data], list[TargetTerm]]] = {one.source: {} for one in entries}
    # Many tools take a concept's first term for the translation, whatever its status.
    for one in sorted(entries, key=lambda one: one.state != "approved"):
        shared, of_source, of_target = _by_owner(one.fields, output)
        term = TargetTerm(one.target, one.note, status=_STATUSES[one.state], data=of_target)
        grouped[one.source].setdefault((shared, of_source), []).append(term)
    for source, concepts in grouped.items():
        for (shared, of_source), terms in concepts.items():
            if form == "tbx-2008" and terms[0].status == _STATUSES["rejected"]:
                terms = [TargetTerm(""), *terms]
            yield Concept(source, terms, data=shared, source_data=of_source)


def _by_owner(fields: dict[str, str], output: Output) -> tuple[Data, Data, Data]:
    """Parts fields into the concept's and each term's. `definition (en)` is the English term's `definition`."""
    owned: dict[str, list[tuple[str, str]]] = {"": [], f"({output.source})": [], f"({output.target})": []}
    for name, value in sorted(fields.items()):
        kind, _, owner = name.rpartition(" ")
        if kind not in ("", "note", "administrativeStatus") and owner in owned:
            owned[owner].append((kind, value))
        else:
            owned[""].append((name, value))
    shared, of_source, of_target = map(tuple, owned.values())
    return shared, of_source, of_target
