"""Finds the files that hold a pair's translations."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from wordbridge import limits
from wordbridge.errors import InputError
from wordbridge.formats.bilingual.reader import BilingualFile, bilingual_kind
from wordbridge.formats.packing import is_hidden, unpacked

_SUFFIXES = {".po", ".tmx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".csv", ".tsv", ".xlsx"}


class Unread(NamedTuple):
    """A file that holds translations and could not be read. The error's message names the file and the cause."""

    name: str
    error: InputError


@dataclass
class Translations:
    """`other_languages` and `other_kinds` name the files of folders that were passed over, which is no fault.

    Each of the `files` has a `name`. A damaged one may still raise `InputError` while it is iterated over.
    """

    files: list[BilingualFile] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    other_languages: list[str] = field(default_factory=list)
    other_kinds: list[str] = field(default_factory=list)


def find_translations(paths: Sequence[Path], source: str, target: str | None, encoding: str) -> Translations:
    found = Translations()
    for given in paths:
        inside = sorted(one for one in given.rglob("*") if one.is_file() and not is_hidden(str(one.relative_to(given))))
        for path in inside if given.is_dir() else [given]:
            if path != given and not _SUFFIXES.intersection(path.suffixes):
                found.other_kinds.append(str(path))
                continue
            try:
                with path.open("rb") as stream, unpacked(stream, str(path)) as content:
                    data = content.read(limits.DOCUMENT_BYTES)
                if len(paths) == 2 and not (_SUFFIXES.intersection(path.suffixes) or bilingual_kind(data)):
                    found.other_kinds.append(str(path))
                else:
                    found.files.append(BilingualFile.of_bytes(data, str(path), source, target, encoding))
            except InputError as error:
                if path != given and error.code in ("missing-language", "no-language-columns"):
                    found.other_languages.append(str(path))
                else:
                    found.unread.append(Unread(str(path), error))
    return found


def is_prose_pair(paths: Sequence[Path], found: Translations) -> bool:
    return not (found.files or found.unread)
