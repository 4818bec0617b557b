"""Imports and exports a pair's glossary from Python."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wordbridge.errors import InputError, describe_os_error
from wordbridge.formats.dictionaries import Reading
from wordbridge.formats.tables import TableFile
from wordbridge.glossary.database import SHOWN_STEPS, Glossary
from wordbridge.glossary.entries import Change, Edit
from wordbridge.glossary.exporting import GLOSSARY_FORMATS, exported_together
from wordbridge.glossary.importing import Imported, ImportOptions
from wordbridge.glossary.multilingual_import import import_together
from wordbridge.projects.records import open_project
from wordbridge.store.files import replacing
from wordbridge.store.home import target_names
from wordbridge.terminology.findings import NewTerm
from wordbridge.training.functions import File


def import_glossary(src: str, tgt: str, file: File, **options: Any) -> Imported:
    """Adds a dictionary file's pairs, or the edits in an export, to the glossary as one change.

    The `options` are those of `import_glossaries`.
    """
    return import_glossaries(src, [tgt], file, **options)[tgt]


def import_glossaries(
    src: str,
    targets: str | Iterable[str],
    file: File,
    *,
    reading: Reading | None = None,
    dry_run: bool = False,
    remove_deleted: bool = False,
    every_row: bool = False,
    prefer_file: bool = False,
    stop_list: bool = False,
    shown: int = SHOWN_STEPS,
    encoding: str = "utf-8",
    home: File | None = None,
    project: str | None = None,
) -> dict[str, Imported]:
    """Imports a file for each of the `targets`, such as `de,es,ru`. If it is refused for one, no glossary changes."""
    try:
        table = TableFile.read(Path(file), encoding)
    except OSError as error:
        raise InputError(describe_os_error(error)) from error
    options = ImportOptions(
        reading or Reading(), dry_run, remove_deleted, every_row, shown, stop_list, prefer_file=prefer_file
    )
    store = open_project(home, project)
    return import_together([Glossary.open_or_begin(store, src, tgt) for tgt in target_names(targets)], table, options)


def ignore_terms(
    src: str,
    tgt: str,
    terms: Iterable[str],
    *,
    remove: bool = False,
    home: File | None = None,
    project: str | None = None,
) -> Change:
    """Marks words of `src` as not terms, or with `remove` lets them be terms again, as one change of the glossary."""
    listed = [terms] if isinstance(terms, str) else terms
    return Glossary.open(open_project(home, project), src, tgt).apply(
        Edit(one, "", "removed" if remove else "ignored") for one in listed
    )


def export_glossary(
    src: str,
    tgt: str | Iterable[str],
    file: File,
    *,
    format: str | None = None,
    home: File | None = None,
    project: str | None = None,
) -> None:
    """Writes the glossary to a file, whole or not at all. By default, the file's ending gives the format.

    `tgt` may name several languages, as `de,es,ru` does.
    """
    form = format or Path(file).suffix.lower().removeprefix(".")
    if form not in GLOSSARY_FORMATS:
        raise InputError(f"no format {form[:20]!r}; name one of {', '.join(GLOSSARY_FORMATS)}")
    store = open_project(home, project)
    pieces = exported_together([Glossary.open(store, src, one) for one in target_names(tgt)], form)
    try:
        with replacing(Path(file).resolve()) as stream:
            stream.writelines(pieces)
    except OSError as error:
        raise InputError(describe_os_error(error)) from error


def new_terms(
    src: str, tgt: str, text: str, top: int = 100, *, home: File | None = None, project: str | None = None
) -> list[NewTerm]:
    """Returns a text's terms that the glossary lacks, with the model's suggestions. Each line is a paragraph."""
    from wordbridge.flows import new_terms as listing
    from wordbridge.translate.catalog import Catalog

    if top < 1:
        raise InputError("top must be at least 1")
    return listing.new_terms(Catalog(open_project(home, project)), src, tgt, text, top)
