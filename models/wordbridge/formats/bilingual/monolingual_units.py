"""Makes units of two files, each of one language: by the messages' keys, or line by line."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from wordbridge.errors import InputError
from wordbridge.formats.bilingual.units import Unit, UnitSide, two_sides
from wordbridge.formats.input_files import InputFile
from wordbridge.formats.messages.message import Message
from wordbridge.formats.text import not_text, text_stream

_KEY = re.compile(r"[A-Za-z][A-Za-z\d-]*+(?:[._]++[A-Za-z\d-]++)++")


def is_key(text: str) -> bool:
    """Returns whether a text looks like `invoice.button.send` or `INVOICE_SEND`."""
    return " " not in text and bool(_KEY.fullmatch(text))


def single_units(messages: Iterable[Message], label: str) -> Iterator[Unit]:
    return (Unit(one.id, one.line, {label: UnitSide(one.text)}, one.note) for one in messages)


def keyed_units(originals: Sequence[Message], translations: Sequence[Message], labels: Sequence[str]) -> Iterator[Unit]:
    """Yields units in the original's order. A line is the translated file's, and 1 where that lacks the key."""
    translated = _by_key(translations)
    for key, forms in _by_key(originals).items():
        if key not in translated:
            for one in forms.values():
                yield Unit(one.id, 1, two_sides(labels[0], one.text, labels[1], "", "untranslated"), one.note)
        # Languages differ in their plural forms. One that the original lacks translates its general form.
        general = forms.get("other") or list(forms.values())[-1]
        for form, one in translated.get(key, {}).items():
            original = forms.get(form, general)
            sides = two_sides(labels[0], original.text, labels[1], one.text, "translated")
            yield Unit(one.id, one.line, sides, original.note)


def keys_as_originals(translations: Sequence[Message]) -> list[Message]:
    """Returns the keys as texts if most are phrases, as in Apple's and Laravel's files, and otherwise nothing."""
    if 2 * sum(" " in one.key for one in translations) <= len(translations):
        return []
    return [one._replace(text=one.key) for one in translations]


def line_units(original: InputFile, translation: InputFile, labels: Sequence[str]) -> Iterator[Unit]:
    for number, (source, target) in enumerate(zip(_lines(original), _lines(translation), strict=False), 1):
        yield Unit(str(number), number, two_sides(labels[0], source, labels[1], target, "translated"))


def are_line_aligned(original: InputFile, translation: InputFile) -> bool:
    """Tells a corpus from `README.en` and `README.fr`: it has as many lines in both files, and few empty ones."""
    filled = empty = run = 0
    try:
        for source, target in zip_longest(_lines(original), _lines(translation), fillvalue=""):
            if bool(source) != bool(target) and not (source or target).isspace():
                return False
            if source.strip() or target.strip():
                filled, empty, run = filled + 1, empty + run, 0
            else:
                run += 1  # Empty lines at the end do not count.
    except (InputError, OSError):  # The error is reported when the file is read as a document.
        return False
    return filled > 10 * empty


def _by_key(messages: Iterable[Message]) -> dict[str, dict[str, Message]]:
    found: dict[str, dict[str, Message]] = defaultdict(dict)
    for one in messages:
        found[one.key][one.form] = one
    return found


def _lines(file: InputFile) -> Iterator[str]:
    with text_stream(file.open(), file.encoding) as lines:
        try:
            for line in lines:
                yield line.removeprefix("\ufeff")
        except UnicodeError:
            raise not_text(file.name, file.encoding) from None
