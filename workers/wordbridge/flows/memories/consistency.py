"""Finds the inconsistent translations in files, with no store."""

import tempfile
from datetime import UTC, datetime
from pathlib import Path

from wordbridge.errors import InputError
from wordbridge.flows.memories.building import build_memory
from wordbridge.flows.memories.reading import read_given
from wordbridge.flows.memories.requests import Extraction
from wordbridge.memory.consistency import find_inconsistencies
from wordbridge.memory.memory import Memory
from wordbridge.memory.report import Inconsistency
from wordbridge.progress import Progress
from wordbridge.store.documents import PairDocuments
from wordbridge.store.home import check_name


def inconsistencies_in_files(files: Extraction, examples: int, progress: Progress) -> list[Inconsistency]:
    """Returns the files' inconsistent translations.

    It builds the memory that `extract` would make of the files, in a temporary folder.
    """
    if files.source == files.target:
        raise InputError("the two languages are the same; name the documents' language and their translations'")
    if examples < 0:
        raise InputError("the number of examples cannot be negative")
    names = check_name(files.source), check_name(files.target)
    with tempfile.TemporaryDirectory(prefix="wordbridge-") as scratch:
        # The memory's mapped files close when this call returns. Windows could not delete them before.
        return _find(files, names, Path(scratch), examples, progress)


def _find(
    files: Extraction, names: tuple[str, str], scratch: Path, examples: int, progress: Progress
) -> list[Inconsistency]:
    try:
        given = read_given(files, PairDocuments(names), scratch, progress)
    except InputError as error:
        if error.code != "not-bilingual":
            raise
        # The reader's advice is about the arguments of `extract`.
        raise InputError(
            error.message,
            code="not-translated",
            command="for documents, name the translated ones with --translations",
            request="for documents, use POST /jobs/extract and then GET /consistency",
        ) from None
    documents, folder = PairDocuments(names).joined_by(given.corpora, datetime.now(UTC)), scratch / "version"
    summary = build_memory(documents, folder, None, progress).summary if len(given.corpora) == len(names) else None
    if summary is None or not summary.segments:
        raise InputError(f"the files have no segments that are translated from {names[0]} into {names[1]}")
    memory = Memory(folder, names, {})
    return find_inconsistencies(memory.bitext(names[0]), memory.terms(names[0]), (), examples, progress)
