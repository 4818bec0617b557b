"""Chooses the languages of a bilingual file, and pairs its segments."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import IO, NamedTuple

from wordbridge import limits
from wordbridge.analysis.codes import closeness, variant_labels
from wordbridge.errors import InputError
from wordbridge.formats.bilingual import monolingual_units
from wordbridge.formats.bilingual.columns import column_units
from wordbridge.formats.bilingual.gettext_catalogs import catalog_units
from wordbridge.formats.bilingual.inline import plain_texts
from wordbridge.formats.bilingual.qt import qt_units
from wordbridge.formats.bilingual.string_catalogs import string_catalog_units
from wordbridge.formats.bilingual.tmx import tmx_labels, tmx_units
from wordbridge.formats.bilingual.units import UNNAMED, SegmentState, Unit, UnitSide
from wordbridge.formats.bilingual.wordfast import wordfast_units
from wordbridge.formats.bilingual.xliff import xliff_units
from wordbridge.formats.bilingual_kinds import BilingualKind, bilingual_kind
from wordbridge.formats.input_files import InputFile
from wordbridge.formats.messages import READERS, read_messages
from wordbridge.formats.packing import read_whole, suffix_of
from wordbridge.formats.refusals import refuse_by_name
from wordbridge.formats.tables import TableFile
from wordbridge.formats.xml_files import OPENING_BYTES, root_name

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")
SUFFIXES: dict[str, BilingualKind] = {
    **dict.fromkeys((".po", ".pot", ".mo"), "po"),
    **dict.fromkeys((".tmx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf"), "xliff"),
    ".xcstrings": "xcstrings",
    **dict.fromkeys(TABLE_SUFFIXES, "table"),
}
# Each is given a stream, the file's name and its encoding.
_READERS: dict[BilingualKind, Callable[[IO[bytes], str, str], Iterator[Unit]]] = {
    "tmx": tmx_units,
    "xliff": xliff_units,
    "po": catalog_units,
    "mo": catalog_units,
    "qt": qt_units,
    "xcstrings": string_catalog_units,
    "wordfast": wordfast_units,
}
_SURROGATE = re.compile("[\ud800-\udfff]")
# With fewer units, keys cannot be told from a few names of files or variables.
_MIN_KEYS = 3
_MISSING = UnitSide("", "untranslated")


class BilingualSegment(NamedTuple):
    """One segment of a bilingual file.

    `source` and `target` are in the languages that were asked for, whichever the file has as its original.

    `number` counts from 1, with the untranslated segments. `id` is the file's own id, or else the line. A unit of
    several segments gives `u1/2`, and a plural form `14[2]`. An untranslated segment has only one of its sides.
    """

    number: int
    id: str
    line: int
    source: str
    target: str
    state: SegmentState
    note: str = ""


class BilingualFile:
    """The segments of a file in two languages of the store, or in one. Iterating over it streams them.

    `opened` gives the unpacked content as a new seekable stream, since the languages are chosen in a first pass.
    `labels` are the file's own for the chosen variants, and `notes` tell the user of any choice that was made.
    A file that lacks a language is refused at once. With no `target`, a state is that of the one side that is read.
    `original` is the file of the source texts, for a file that has only keys or lines of its own language.
    """

    def __init__(
        self,
        opened: Callable[[], IO[bytes]],
        name: str,
        source: str,
        target: str | None = None,
        encoding: str = "utf-8",
        kind: BilingualKind | None = None,
        original: InputFile | None = None,
    ) -> None:
        self._opened, self.name, self._encoding = opened, name, encoding
        self._languages = [source] if target is None else [source, target]
        self._original, self._texts_of_keys = original, dict[str, str]()
        with opened() as stream:
            opening = stream.read(OPENING_BYTES)
        refuse_by_name(name, opening)
        self.kind: BilingualKind = bilingual_kind(opening) or kind or self._kind_by_name(opening)
        self.notes: list[str] = []
        counts, has_keys = self._count_labels()
        self._variants = self._choose(counts)
        self.labels = [variant[0] for variant in self._variants]
        if has_keys and (target or original):
            self._texts_of_keys = self._read_texts_of_keys()

    @classmethod
    def of_bytes(
        cls, content: bytes, name: str, source: str, target: str | None = None, encoding: str = "utf-8"
    ) -> "BilingualFile":
        return cls(partial(io.BytesIO, content), name, source, target, encoding)

    def __iter__(self) -> Iterator[BilingualSegment]:
        for number, (unit, sides) in enumerate(self.units_with_sides(), 1):
            if any(side.text for side in sides):
                states = {side.state for side in sides}
                state = min(states, key=("untranslated", "rejected", "fuzzy", "translated").index)
                target = sides[1].text if len(sides) > 1 else ""
                yield BilingualSegment(
                    number,
                    _whole_letters(unit.id),
                    sides[-1].line or unit.line,
                    sides[0].text,
                    target,
                    state,
                    unit.note,
                )

    def units_with_sides(self) -> Iterator[tuple[Unit, list[UnitSide]]]:
        """Yields every unit, the empty ones too, with its plain text and its state in each language."""
        for unit in self._units():
            if unit.not_in and not unit.not_in.isdisjoint(self.labels):
                continue
            own = [side.text for side in unit.sides.values()]
            if self._texts_of_keys:
                own = [self._texts_of_keys.get(text, "") if text == unit.key else text for text in own]
            if self.kind in ("messages", "xcstrings"):
                own = list(map(_whole_letters, own))
            # All sides are cleaned together, because each shows what in the others is markup.
            texts = dict(zip(unit.sides, plain_texts(own), strict=True))
            sides = []
            for variant in self._variants:
                label = next((label for label in variant if texts.get(label)), None)
                if label is None:
                    sides.append(_MISSING)
                else:
                    side = unit.sides[label]
                    sides.append(UnitSide(texts[label], side.state, side.line))
            yield unit, sides

    def _kind_by_name(self, opening: bytes) -> BilingualKind:
        suffix = suffix_of(self.name)
        if suffix in READERS and (suffix != ".xml" or root_name(opening) == "resources"):
            return "messages"
        return SUFFIXES.get(suffix) or ("lines" if self._original else "table")

    def _units(self) -> Iterator[Unit]:
        if self.kind == "lines" and self._original:
            own = InputFile(self.name, self._opened, self._encoding)
            yield from monolingual_units.line_units(self._original, own, self._languages)
        elif self.kind in ("tmx", "xliff"):
            with self._opened() as stream:
                yield from _READERS[self.kind](stream, self.name, self._encoding)
        else:
            yield from self._loaded_units

    @cached_property
    def _loaded_units(self) -> list[Unit]:
        """The units of a kind of file that is read whole. They are kept, so the file is read only once."""
        with self._opened() as stream:
            if self.kind in _READERS:
                return list(_READERS[self.kind](stream, self.name, self._encoding))
            data = read_whole(stream, self.name, limits.TABLE_FILE_BYTES)
        if self.kind == "messages":
            return list(self._message_units(data))
        return list(column_units(TableFile(self.name, data, self._encoding), self._languages))

    def _message_units(self, data: bytes) -> Iterator[Unit]:
        messages = read_messages(data, self.name, self._encoding)
        if len(self._languages) == 1:
            return monolingual_units.single_units(messages, self._languages[0])
        if original := self._original:
            with original.open() as stream:
                content = read_whole(stream, original.name, limits.TABLE_FILE_BYTES)
            originals = read_messages(content, original.name, original.encoding)
            if messages and {one.key for one in originals}.isdisjoint(one.key for one in messages):
                # Xcode leaves out of the original's file each text that is its own key.
                originals = monolingual_units.keys_as_originals(messages)
                if not originals:
                    raise InputError(f"{self.name}: it has no key in common with {original.name}", code="no-original")
        elif not (originals := monolingual_units.keys_as_originals(messages)) and messages:
            raise InputError(
                f"{self.name}: it has one language, and no file of {self._languages[0]} was found to pair it with",
                code="no-original",
                command="give the original's file and then the translated one, or their project's folder",
                request="send both files in one zip archive, in their own folders",
            )
        return monolingual_units.keyed_units(originals, messages, self._languages)

    def _count_labels(self) -> tuple[Counter[str], bool]:
        """Returns how many units each language has, and whether the source side holds keys in place of texts."""
        if self.kind == "tmx":
            with self._opened() as stream:
                return tmx_labels(stream, self.name), False
        counts, units, keys = Counter[str](), 0, 0
        for unit in self._units():
            counts.update(unit.sides.keys())
            units += 1
            # A name that the translation repeats is no key.
            keys += (
                monolingual_units.is_key(unit.key) and sum(side.text == unit.key for side in unit.sides.values()) == 1
            )
        return counts, 2 * keys > units and (keys >= _MIN_KEYS or self._original is not None)

    def _read_texts_of_keys(self) -> dict[str, str]:
        source, texts = self._languages[0], {}
        if original := self._original:
            file = BilingualFile(original.open, original.name, source, encoding=original.encoding)
            for unit in file._units():
                texts[unit.key] = next((side.text for side in unit.sides.values() if side.text != unit.key), "")
            self.notes.append(f"{self.name}: its source side holds keys, so the texts were taken from {original.name}.")
        if not any(texts.values()):
            raise InputError(
                f"{self.name}: its source side holds keys, and no file with their texts in {source} was found",
                code="keys-as-source",
                command=f"put the {source} file beside it, named in the same way",
                request="send both files in one zip archive",
            )
        return texts

    def _choose(self, counts: Counter[str]) -> list[list[str]]:
        """Returns the labels of one variant for each language."""
        free = {label: count for label, count in counts.items() if label != UNNAMED}
        variants: list[list[str]] = [[] for _ in self._languages]
        fits = [max((closeness(label, language) for label in free), default=0) for language in self._languages]
        # Of `pt` and `pt-br`, the one that the file names better chooses first.
        order = sorted(range(len(fits)), key=lambda place: -fits[place])
        for place in order:
            variant = variant_labels(free, self._languages[place])
            is_contested = place != order[-1] and any(closeness(one, self._languages[order[-1]]) for one in variant)
            variants[place] = variant[:1] if is_contested else variant
            free = {label: count for label, count in free.items() if label not in variants[place]}
        missing = [language for language, variant in zip(self._languages, variants, strict=True) if not variant]
        if missing and self.kind == "tmx":
            # The file's labels were only scanned. Parsing it shows whether it is cut off, and not in other languages.
            for _ in self._units():
                pass
        if len(missing) == 1 and UNNAMED in counts:
            self.notes.append(f"{self.name}: one side names no language, and was read as {missing[0]}.")
        elif not counts:
            raise InputError(f"{self.name}: it has no segments", code="missing-language")
        elif missing:
            has = ", ".join(sorted(label[:20] or "an unnamed language" for label in counts)[:9])
            raise InputError(f"{self.name}: it has {has}, but not {' or '.join(missing)}", code="missing-language")
        for language, variant in zip(self._languages, variants, strict=True):
            if others := sorted(label[:20] for label in free if closeness(label, language)):
                self.notes.append(f"{self.name}: read {variant[0]} as {language}, and not {', '.join(others[:9])}.")
        return [variant or [UNNAMED] for variant in variants]


def _whole_letters(text: str) -> str:
    """Joins the two surrogates as which escapes write an emoji, and replaces a surrogate that stands alone."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if _SURROGATE.search(text) else text
