"""Takes a glossary in from files, and gives it out so that it comes back unchanged."""

from collections.abc import Iterator

from wordbridge.errors import InputError
from wordbridge.formats import writers
from wordbridge.formats.dictionaries import read_listed
from wordbridge.formats.exports import FORMATS, Entry
from wordbridge.formats.layout import note_skipped
from wordbridge.formats.rows import GLOSSARY_COLUMNS
from wordbridge.formats.tables import TableFile
from wordbridge.formats.writers import Concept, Output, TargetTerm
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Change, Edit
from wordbridge.progress import Progress

_TABLES: dict[str, writers.TableWriter] = {
    "tsv": writers.tab_separated,
    "csv": writers.comma_separated,
    "jsonl": writers.json_lines,
    "xlsx": writers.workbook,
}
_EDITIONS = {"tbx": writers.TBX_2019, "tbx-2008": writers.TBX_2008}
_STATUSES = {"approved": "preferredTerm-admn-sts", "rejected": "deprecatedTerm-admn-sts"}


def import_file(glossary: Glossary, file: TableFile, dry_run: bool, progress: Progress) -> Change:
    """What is skipped, and why, is noted."""
    edits: dict[tuple[str, str], Edit] = {}
    unusable, contradicted = [], []
    for listed in read_listed(file, glossary.source, glossary.target, progress):
        try:
            edit = Edit(*listed[1:]).cleaned()
        except InputError:
            unusable.append(listed.line)
            continue
        if edits.setdefault(edit[:2], edit).state != edit.state:
            contradicted.append(listed.line)
            edits[edit[:2]] = edit._replace(state="rejected")
    note_skipped(file, unusable, "having a control character, or too long a note", progress)
    if contradicted:
        lines = ", ".join(map(str, contradicted[:5]))
        progress.note(f"{file.name}: pairs that are both approved and rejected count as rejected, at line {lines}")
    name = file.name.rpartition("/")[2].encode(errors="replace").decode()
    return glossary.apply(edits.values(), f"import {name}", dry_run)


def exported(glossary: Glossary, form: str) -> Iterator[bytes]:
    """The formats that have no place for a status get only the approved pairs."""
    _, entries = glossary.entries()
    output = Output(glossary.source, glossary.target)
    if form in _TABLES:
        names = ["source", "target"] if form == "jsonl" else [glossary.source, glossary.target]
        return _TABLES[form]([*names, *GLOSSARY_COLUMNS], (list(vars(one).values()) for one in entries), output)
    terms: dict[str, list[TargetTerm]] = {}
    for one in entries:
        if form in _EDITIONS or one.state == "approved":
            terms.setdefault(one.source, []).append(TargetTerm(one.target, one.note, status=_STATUSES[one.state]))
    if form in _EDITIONS:
        return writers.termbase((Concept(*concept) for concept in terms.items()), _EDITIONS[form], output)
    pairs = (Entry(source, one.text, None, 1.0, "dictionary") for source in terms for one in terms[source])
    return FORMATS[form].write(pairs, output)
