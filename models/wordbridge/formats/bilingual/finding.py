"""Finds the files that hold a pair's translations, in folders and zip archives."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from wordbridge.errors import InputError
from wordbridge.formats.bilingual.file_pairs import (
    FilePairs,
    holds_messages,
    names_other_language,
    pair_files,
    pair_sides,
)
from wordbridge.formats.bilingual.reader import SUFFIXES, TABLE_SUFFIXES, BilingualFile
from wordbridge.formats.bilingual.units import UNNAMED
from wordbridge.formats.bilingual_kinds import BilingualKind, bilingual_kind
from wordbridge.formats.input_files import InputFile, files_at
from wordbridge.formats.refusals import REFUSED, refuse_by_name

# Only its first bytes tell whether such a file holds translations.
_UNSURE_SUFFIXES = {".ts", ".txt", ".xml", ".glo"}


class Unread(NamedTuple):
    """A file that holds translations and could not be read. The error's message names the file and the cause."""

    name: str
    error: InputError


@dataclass
class Translations:
    """The files of translations that were found.

    `other_languages` and `other_kinds` name the files of folders that were passed over, which is no fault.

    Each of the `files` has a `name`. A damaged one may still raise `InputError` while it is iterated over.
    """

    files: list[BilingualFile] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    other_languages: list[str] = field(default_factory=list)
    other_kinds: list[str] = field(default_factory=list)

    def all_files(self, name: str) -> list[BilingualFile]:
        """Returns the files of the path or upload with this name. Raises if one is unread, or if there are none."""
        if self.unread:
            raise self.unread[0].error
        if not self.files:
            raise InputError(f"no file in {name} has translations of these two languages", code="missing-language")
        return self.files


def find_translations(paths: Sequence[Path], source: str, target: str | None, encoding: str) -> Translations:
    """Finds the files of translations at these paths.

    Two paths may be an original and its translation. With no `target`, only the source side is read.
    """
    return translations_among([files_at(path, str(path), encoding) for path in paths], source, target)


def translations_among(given: Sequence[Sequence[InputFile]], source: str, target: str | None) -> Translations:
    """Finds the files of translations among listed files.

    `given` has the files of each path or upload, as `files_at` and `files_in` list them.
    """
    files, found = [file for own in given for file in own], Translations()
    pairs = FilePairs()
    if target:
        pairs = pair_sides(given[0], given[1], source, target) if len(given) == 2 else pair_files(files, source, target)
    originals = set(pairs.originals.values())
    has_po = any(file.suffix == ".po" for file in files)
    for file in files:
        if file in originals and (file in pairs.other_languages or file.is_named):
            continue
        if file in pairs.other_languages and not file.is_named:
            found.other_languages.append(file.name)
        elif file.suffix == ".mo" and has_po and not file.is_named:  # It was made from a PO file.
            found.other_kinds.append(file.name)
        else:
            _add(found, file, pairs, source, target)
    return found


def open_translations(
    file: InputFile, original: InputFile | None, source: str, target: str | None, kind: BilingualKind | None = None
) -> BilingualFile:
    """Opens a bilingual file.

    A file in a folder is refused if it is a template, or if its path names another language.
    """
    opened = BilingualFile(file.open, file.name, source, target, file.encoding, kind, original)
    is_in_doubt = not file.is_named and opened.labels[-1] == UNNAMED
    if target and is_in_doubt and (names_other_language(file.path, target) or not any(one.target for one in opened)):
        raise InputError(f"{file.name}: it has no translations into {target}", code="missing-language")
    return opened


def is_bilingual(file: InputFile) -> bool:
    """Returns whether a file's ending or its first bytes show that it has several languages."""
    if file.suffix in SUFFIXES or file.suffix in REFUSED:
        return True
    return (file.is_named or file.suffix in _UNSURE_SUFFIXES) and bilingual_kind(file.opening()) is not None


def _add(found: Translations, file: InputFile, pairs: FilePairs, source: str, target: str | None) -> None:
    try:
        if file.problem:
            raise InputError(f"{file.name}: {file.problem}")
        if file.suffix == ".glo":
            refuse_by_name(file.name, file.opening())
        is_paired = file in pairs.originals and (file.suffix != ".ts" or is_bilingual(file))
        if file.is_named or is_paired or (file.suffix != ".pot" and is_bilingual(file)):
            found.files.append(open_translations(file, pairs.originals.get(file), source, target))
        elif holds_messages(file) and names_other_language(file.path, target or source):
            found.other_languages.append(file.name)
        else:
            found.other_kinds.append(file.name)
    except OSError as error:
        found.unread.append(Unread(file.name, InputError(f"{file.name}: {error.strerror or error}")))
    except InputError as error:
        # A catalog whose name and header disagree is named, since the user would miss it.
        is_misnamed = file.suffix == ".po" and PurePosixPath(file.path).stem == target
        if file.is_named or is_misnamed:
            found.unread.append(Unread(file.name, error))
        elif error.code == "missing-language":
            found.other_languages.append(file.name)
        elif error.code == "no-language-columns" or _is_other_table(file, error, source, target):
            found.other_kinds.append(file.name)
        else:
            found.unread.append(Unread(file.name, error))


def _is_other_table(file: InputFile, error: InputError, source: str, target: str | None) -> bool:
    """Returns whether a table in a wrong encoding has no columns for the languages. Its header can still be read."""
    if error.code == "wrong-encoding" and file.suffix in TABLE_SUFFIXES:
        try:
            open_translations(replace(file, encoding="iso-8859-1"), None, source, target)
        except InputError as second:
            return second.code == "no-language-columns"
    return False
