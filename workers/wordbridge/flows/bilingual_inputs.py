"""Turns the paths that `check`, `consistency` and `annotate` are given into the bilingual files to read."""

from collections.abc import Sequence
from pathlib import Path

from wordbridge.errors import InputError
from wordbridge.formats.bilingual import BilingualFile
from wordbridge.formats.bilingual.file_pairs import holds_messages, names_other_language
from wordbridge.formats.bilingual.finding import (
    Translations,
    Unread,
    is_bilingual,
    open_translations,
    translations_among,
)
from wordbridge.formats.bilingual.units import UNNAMED
from wordbridge.formats.input_files import InputFile, files_at
from wordbridge.sources.documents.kinds import is_prose


def find_inputs(paths: Sequence[Path], source: str, target: str, encoding: str = "utf-8") -> Translations | None:
    """Returns the bilingual `files` at these paths, those that are `unread`, and those that were passed over.

    Returns None for two paths that are a document and its translation, or folders of such. They must be aligned.
    """
    if len(paths) == 2 and not all(path.is_dir() or path.is_file() for path in paths):
        return None  # A pipe can be read only once.
    given = [files_at(path, str(path), encoding) for path in paths]
    found = translations_among(given, source, target)
    if len(given) == 2 and _are_documents(given, found, (source, target)):
        return None
    named = {file.name: file for own in given for file in own if file.is_named}
    unread = [_with_cause(one, named.get(one.name), (source, target)) for one in found.unread]
    # Of two files, the one of an unknown kind is the cause.
    found.unread = sorted(unread, key=lambda one: one.error.code != "unknown-kind")
    return found


def paths_by_target(paths: Sequence[Path], source: str, targets: Sequence[str], encoding: str) -> dict[str, list[Path]]:
    """Returns each target language's own paths. A path is left out for a language only if it is another target's.

    An original document may be followed by one translation for each target, in their order.
    """
    if len(targets) == 1:
        return {targets[0]: list(paths)}
    if not all(path.is_dir() or path.is_file() for path in paths if path.exists()):
        raise InputError("a pipe can be read only once; give files, or name one target language")
    if len(paths) == 1 + len(targets):
        pairs = {target: [paths[0], path] for target, path in zip(targets, paths[1:], strict=True)}
        if all(find_inputs(own, source, target, encoding) is None for target, own in pairs.items()):
            return pairs
    owners = {path: [one for one in targets if _may_hold(path, source, one, encoding)] or targets for path in paths}
    # A target with no path of its own gets them all, so that the readers' errors say what is missing.
    return {target: [path for path in paths if target in owners[path]] or list(paths) for target in targets}


def _may_hold(path: Path, source: str, target: str, encoding: str) -> bool:
    """Returns whether the path may have translations into `target`.

    A bilingual file says which languages it has. For any other file, and for a folder, only the name shows it.
    """
    if path.is_dir():
        return not names_other_language(f"{path.name}/file", target)
    files = files_at(path, str(path), encoding)
    if len(files) != 1 or not files[0].is_named:  # An archive.
        return True
    try:
        if open_translations(files[0], None, source, target).labels[-1] != UNNAMED:
            return True
    except InputError as error:
        if error.code == "missing-language":
            return False
    return not names_other_language(path.as_posix(), target)


def source_files(path: Path, source: str, target: str, encoding: str) -> list[BilingualFile]:
    """Returns the files whose source strings `annotate` reads, or nothing if the path is a document."""
    if not (path.is_dir() or path.is_file()):
        return []
    files = files_at(path, str(path), encoding)
    is_one_file = len(files) == 1 and files[0].is_named
    if is_one_file and not (is_bilingual(files[0]) or holds_messages(files[0])):
        return []
    # One file is read with no target, since a template has no translations yet.
    found = translations_among([files], source, None if is_one_file else target)
    if is_one_file and found.unread and found.unread[0].error.code == "keys-as-source":
        found = translations_among([files], source, target)
    for unread in found.unread:
        if unread.error.code != "no-language-columns":  # Such a table is read as a document.
            raise unread.error
    return found.files


def _are_documents(given: list[list[InputFile]], found: Translations, languages: tuple[str, str]) -> bool:
    """Returns whether the two paths are documents and their translations, and not bilingual files.

    A folder of documents may have a file of settings, and a folder of translations a README.
    """
    documents = [[file for file in own if _is_document(file, languages)] for own in given]
    if any(file.kind == "lines" for file in found.files):
        return False
    if any(file.is_named for own in documents for file in own):
        others = [file for own in given for file in own if file.is_named and not _is_document(file, languages)]
        return all(map(is_bilingual, others))
    has_only_messages = all(file.kind == "messages" for file in found.files)
    return has_only_messages and min(map(len, documents)) > len(found.files) + len(found.unread)


def _is_document(file: InputFile, languages: tuple[str, str]) -> bool:
    try:
        return any(is_prose(file.suffix, language) for language in languages) and not is_bilingual(file)
    except (InputError, OSError):  # Its reader names the cause.
        return True


def _with_cause(unread: Unread, named: InputFile | None, languages: tuple[str, str]) -> Unread:
    """Returns the unread file with an error that names the real cause.

    A named file of no known kind was tried as a table, whose error would mislead.
    """
    if named is None or unread.error.code in ("unsupported-format", "too-large") or holds_messages(named):
        return unread
    if named.suffix in ("", ".txt"):
        return unread
    if _is_document(named, languages):
        message = f"{named.name} is a document in one language; give the original, and then its translation"
        return Unread(named.name, InputError(message, code="not-bilingual"))
    if _is_unknown(named):
        message = f"{named.name}: {named.suffix} files are not read here; export it as XLIFF, PO or TMX"
        return Unread(named.name, InputError(message, code="unknown-kind"))
    return unread


def _is_unknown(file: InputFile) -> bool:
    try:
        return not is_bilingual(file)
    except (InputError, OSError):
        return False
