"""Turns the paths that `check` and `consistency` are given into the bilingual files to read."""

from collections.abc import Sequence
from pathlib import Path

from wordbridge.formats.bilingual import BilingualFile
from wordbridge.formats.bilingual.finding import Translations, find_translations, is_prose_pair


def find_inputs(paths: Sequence[Path], source: str, target: str, encoding: str = "utf-8") -> Translations | None:
    """Returns the bilingual `files` at these paths, those that are `unread`, and those that were passed over.

    Returns None for two paths that are a document and its translation, or folders of such. They must be aligned.
    """
    found = find_translations(paths, source, target, encoding)
    return None if len(paths) == 2 and is_prose_pair(paths, found) else found


def source_files(path: Path, source: str, target: str, encoding: str) -> list[BilingualFile]:
    """Returns the files whose source strings `annotate` reads, or nothing if the path is a document."""
    if not (path.is_dir() or path.is_file()):
        return []
    # One file is read with no target, since a template has no translations yet.
    found = find_translations([path], source, target if path.is_dir() else None, encoding)
    for unread in found.unread:
        if unread.error.code not in ("not-bilingual", "no-language-columns"):
            raise unread.error
    return found.files
