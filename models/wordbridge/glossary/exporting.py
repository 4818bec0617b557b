"""Writes a glossary, or those of several target languages, as a file that comes back unchanged."""

from collections.abc import Iterator, Sequence
from typing import Literal

from wordbridge.formats import tbx, writers
from wordbridge.formats.exports import FORMATS, Entry, FormatName, check_takes_several
from wordbridge.formats.joined_tables import PairTable, joined
from wordbridge.formats.rows import GLOSSARY_COLUMNS, ID_COLUMN
from wordbridge.formats.statuses import is_admitted
from wordbridge.formats.writers import Output
from wordbridge.glossary.concepts import concepts
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import GlossaryEntry
from wordbridge.glossary.row_ids import row_ids

# `pairs` is what translation engines take: two plain columns, with each term's first preferred translation.
GlossaryFormat = Literal[FormatName, "pairs"]
GLOSSARY_FORMATS = (*FORMATS, "pairs")
_TABLES: dict[str, writers.TableWriter] = {
    "tsv": writers.tab_separated,
    "csv": writers.comma_separated,
    "jsonl": writers.json_lines,
    "xlsx": writers.workbook,
}
# These formats are edited in spreadsheets, so each row has an id of the entry that it was exported from.
_EDITABLE = ("xlsx", "csv")


def exported(glossary: Glossary, form: str) -> Iterator[bytes]:
    """Returns a file's pieces. The formats that have no place for a status get only the approved pairs."""
    if form in tbx.EDITIONS:
        return _termbase([glossary], form)
    output = Output(glossary.source, glossary.target)
    if form in _TABLES:
        return _TABLES[form](*_table(glossary, form), output)
    targets: dict[str, list[GlossaryEntry]] = {}
    for one in glossary.snapshot()[1]:
        if one.state == "approved":
            targets.setdefault(one.source, []).append(one)
    for own in targets.values():
        own.sort(key=lambda one: is_admitted(one.fields, glossary.target))
    if form == "pairs":
        return (f"{source}\t{own[0].target}\n".encode() for source, own in targets.items())
    pairs = (Entry(one.source, one.target, None, 1.0, "dictionary") for own in targets.values() for one in own)
    return FORMATS[form].write(pairs, output)


def exported_together(glossaries: Sequence[Glossary], form: str) -> Iterator[bytes]:
    """Returns the pieces of one file for the glossaries of one source language, joined by their source terms."""
    if len(glossaries) == 1:
        return exported(glossaries[0], form)
    check_takes_several(form)
    if form in tbx.EDITIONS:
        return _termbase(glossaries, form)
    source, tables = glossaries[0].source, {one.target: _table(one, form) for one in glossaries}
    return _TABLES[form](*joined(source, tables), Output(source, ",".join(tables)))


def _table(glossary: Glossary, form: str) -> PairTable:
    revision, entries = glossary.snapshot()
    names = list(dict.fromkeys(name for one in entries for name in one.fields))
    terms = ("source", "target") if form == "jsonl" else (glossary.source, glossary.target)
    header = [*terms, *GLOSSARY_COLUMNS, *names]
    rows = (
        [one.source, one.target, one.state, one.note, one.time, *(one.fields.get(name, "") for name in names)]
        for one in entries
    )
    if form not in _EDITABLE:
        return PairTable(header, rows)
    ids = row_ids(glossary, revision, entries) if revision else []
    return PairTable([*header, ID_COLUMN], ([*row, own] for row, own in zip(rows, ids, strict=True)))


def _termbase(glossaries: Sequence[Glossary], form: str) -> Iterator[bytes]:
    source, entries = glossaries[0].source, {one.target: one.snapshot()[1] for one in glossaries}
    found = concepts(source, entries)
    return tbx.termbase(
        map(_with_no_rejected_term_first, found) if form == "tbx-2008" else found,
        tbx.EDITIONS[form],
        [source, *entries],
    )


def _with_no_rejected_term_first(concept: tbx.Concept) -> tbx.Concept:
    """Puts an empty term before a rejected term that would be a language's first.

    The tools that read the older TBX take a language's first term for the translation.
    """
    for section in concept.sections.values():
        if section.terms and ("administrativeStatus", tbx.DEPRECATED) in section.terms[0].data:
            section.terms.insert(0, tbx.TermSection(""))
    return concept
