"""Reads the messages of gettext's PO and MO files."""

import re
import struct
from collections.abc import Iterator
from typing import IO

from wordbridge.errors import InputError
from wordbridge.formats.bilingual.units import UNNAMED, SegmentState, Unit, two_sides
from wordbridge.formats.bilingual_kinds import MO_MAGIC
from wordbridge.formats.packing import read_whole
from wordbridge.formats.text import decode

_CHARSET = re.compile(rb"Content-Type:[^\n]*?charset=(?!CHARSET)([\w.:-]+)")
# Python takes these for ends of lines, and gettext does not.
_NOT_LINE_ENDS = re.compile("[\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
# gettext needs no space after a comment's mark or a keyword, and polib does.
_TIGHT_MARK = re.compile(r'([\r\n][ \t]*)(#[,.:|]|#~\|?+|#(?![,.:|~=#])|msg(?:id|id_plural|str|ctxt)(?="))(?=\S)')
# gettext's second kind of line of flags.
_STICKY_FLAGS = re.compile(r"([\r\n][ \t]*)#=")
_BYTE_ESCAPES = re.compile(r"\\\\|(?:\\(?:[0-3][0-7]{2}|[0-7]{1,2}|x[\dA-Fa-f]{2}))+")
# Translators answer these with their own names.
_CREDITS = {"translator-credits", "translator_credits", "Your names", "Your emails"}


def catalog_units(stream: IO[bytes], name: str, encoding: str) -> Iterator[Unit]:
    """Yields each message, and each of its plural forms. An MO file has no lines, so its messages are numbered."""
    import polib

    data = read_whole(stream, name)
    encoding = found[1].decode() if (found := _CHARSET.search(data)) else encoding
    catalog: polib.POFile | polib.MOFile
    try:
        if data.startswith(MO_MAGIC):
            catalog = polib.mofile(data, encoding=encoding)  # type: ignore[call-overload]
        else:
            # With a line end, so that polib never takes the content for a path.
            catalog = polib.pofile(_for_polib(decode(data, name, encoding), encoding) + "\n", encoding="utf-8")
    except (OSError, UnicodeError, LookupError, struct.error) as error:
        raise InputError(f"{name}: not a readable gettext file ({error}); check it with msgfmt") from error
    source_label = catalog.metadata.get("X-Source-Language") or "en"
    if source_label == "C":  # gettext's name for the program's own messages.
        source_label = "en"
    target_label = _label(catalog.metadata.get("Language", UNNAMED))
    for number, entry in enumerate(catalog, 1):
        if entry.obsolete or entry.msgid in _CREDITS:
            continue
        line = getattr(entry, "linenum", None) or number
        state: SegmentState = "fuzzy" if "fuzzy" in getattr(entry, "flags", ()) else "translated"
        note = getattr(entry, "tcomment", "") or getattr(entry, "comment", "")
        for form, target in sorted(entry.msgstr_plural.items()) or [(0, entry.msgstr)]:
            # A language's only form is used for every number, so it translates the plural.
            source = entry.msgid_plural if form or len(entry.msgstr_plural) == 1 else entry.msgid
            sides = two_sides(source_label, source, target_label, target, state)
            yield Unit(f"{line}[{form}]" if entry.msgid_plural else str(line), line, sides, note, source)


def _for_polib(text: str, encoding: str) -> str:
    """Rewrites what msgfmt takes and polib does not. Every line keeps its number."""

    def letters(escapes: re.Match[str]) -> str:
        if escapes[0] == "\\\\":
            return escapes[0]
        data = bytes(int(one[1:], 16) if one[0] == "x" else int(one, 8) for one in escapes[0].split("\\")[1:])
        plain = re.sub(r"[\x00-\x1f]", " ", data.decode(encoding, "replace"))
        return plain.replace("\\", "\\\\").replace('"', '\\"')

    text = _TIGHT_MARK.sub(r"\1\2 ", _STICKY_FLAGS.sub(r"\1#,", "\n" + text))[1:]
    return _NOT_LINE_ENDS.sub(" ", _BYTE_ESCAPES.sub(letters, text))


def _label(language: str) -> str:
    """Returns the label for a file's `Language`. Older files name it in English, and a template has only a blank."""
    if language.upper() in ("LL", "LANGUAGE"):
        return UNNAMED
    if len(language) > 3 and language.isalpha():
        from babel import Locale

        return next((code for code, name in Locale("en").languages.items() if name == language.title()), language)
    return language
