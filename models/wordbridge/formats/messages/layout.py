"""Reads a file's language from its path, as each platform lays out its translations."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from wordbridge.analysis.codes import is_known_code
from wordbridge.formats.packing import PACKED_SUFFIXES

_LOCALE = r"[a-zA-Z]{2,3}(?:[-_][A-Za-z]{4})?(?:[-_](?:[A-Za-z]{2}|\d{3}))?(?:@[a-z]+)?"
_ANDROID_FOLDER = re.compile(r"values-(b\+[\w+]+|[a-z]{2,3}(?:-r[A-Z]{2})?)(?=-|$)")
_SCRIPT = re.compile(r"[-_](?!latn|cyrl|hans|hant|arab|deva)[a-z]{4}\b")
# Old Xcode projects name these in English.
_APPLE_NAMES = {"English": "en", "French": "fr", "German": "de", "Japanese": "ja", "Spanish": "es", "Italian": "it"}


class LocaleInPath(NamedTuple):
    """A part of a path that names a language. The files of other languages have the same text `before` and `after`.

    `default` is the path of the file that names no language, which holds the original where no other does.
    """

    locale: str
    before: str
    after: str
    default: str | None


@lru_cache(maxsize=4096)
def is_locale(text: str) -> bool:
    return bool(re.fullmatch(_LOCALE, text)) and not _SCRIPT.search(text.lower()) and is_known_code(text)


def locales_in_path(path: str) -> list[LocaleInPath]:
    """Returns each way to read a language from a path with forward slashes, the likeliest first."""
    folder, slash, name = path.rpartition("/")
    in_folders = list(_in_folders(folder.split("/") if slash else [], name))
    in_name = list(_in_name(folder + slash, name))
    # A platform's own folder leaves no doubt.
    own = [place for place in in_folders if place.default]
    return own[:1] or in_name + in_folders


def _in_name(folder: str, name: str) -> Iterator[LocaleInPath]:
    """Finds `fr.json`, `messages_pt_BR.properties`, `Strings.de.resx` and `devise.fr.yml`."""
    stem = (name.rpartition(".")[0] if name.endswith(PACKED_SUFFIXES) else name).rpartition(".")[0]
    ending = name[len(stem) :]
    for start in [0, *(mark.end() for mark in re.finditer("[._-]", stem))]:
        if is_locale(stem[start:]):
            default = folder + stem[: start - 1] + ending if start else None
            yield LocaleInPath(stem[start:], folder + stem[:start], ending, default)
            return


def _in_folders(folders: list[str], name: str) -> Iterator[LocaleInPath]:
    """Finds `values-pt-rBR/`, `fr.lproj/` and `locales/fr/`."""
    for number, folder in reversed(list(enumerate(folders))):
        before = "".join(f"{one}/" for one in folders[:number])
        after = "/".join(["", *folders[number + 1 :], name])
        if android := _ANDROID_FOLDER.match(folder):
            locale = android[1].removeprefix("b+").replace("+", "-").replace("-r", "-")
            after = folder[android.end() :] + after
            if is_locale(locale):
                yield LocaleInPath(locale, f"{before}values-", after, f"{before}values{after}")
        elif folder.endswith(".lproj"):
            locale = folder.removesuffix(".lproj")
            if is_locale(locale := _APPLE_NAMES.get(locale, locale)):
                yield LocaleInPath(locale, before, f".lproj{after}", f"{before}Base.lproj{after}")
        elif is_locale(folder):
            yield LocaleInPath(folder, before, after, None)
