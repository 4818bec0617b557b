"""Tells the kind of a bilingual file, chooses its languages, and pairs its segments."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import IO, Literal, NamedTuple

from wordbridge import limits
from wordbridge.analysis.codes import closeness, variant_labels
from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats.bilingual.catalogs import MO_MAGIC, catalog_units
from wordbridge.formats.bilingual.inline import plain_texts
from wordbridge.formats.bilingual.tmx import tmx_labels, tmx_units
from wordbridge.formats.bilingual.units import UNNAMED, Side, State, Unit
from wordbridge.formats.bilingual.xliff import xliff_units
from wordbridge.formats.xml_files import OPENING_BYTES, root_name

Kind = Literal["tmx", "xliff", "po", "mo", "table"]
_PO_OPENING = re.compile(rb'(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?(?:\s|#[^\r\n]*+)*+(?:msgid|msgctxt)[ \t]*"')
_MISSING = Side("", "untranslated")


class Segment(NamedTuple):
    """`source` and `target` are in the languages that were asked for, whichever the file has as its original.

    `number` counts from 1, with the untranslated segments. `id` is the file's own id, or else the line. A unit of
    several segments gives `u1/2`, and a plural form `14[2]`. An untranslated segment has only one of its sides.
    """

    number: int
    id: str
    line: int
    source: str
    target: str
    state: State
    note: str = ""


def bilingual_kind(opening: bytes) -> Kind | None:
    """Returns the kind of the file that begins so, if it is TMX, XLIFF, PO or MO. Tables are not recognised."""
    if opening.startswith(MO_MAGIC):
        return "mo"
    if _PO_OPENING.match(opening[:OPENING_BYTES].replace(b"\0", b"")):
        return "po"
    roots: dict[str | None, Kind] = {"tmx": "tmx", "xliff": "xliff"}
    return roots.get(root_name(opening))


class BilingualFile:
    """The segments of a file in two languages of the store, or in one. Iterating over it streams them.

    `opened` gives the unpacked content as a new seekable stream, since the languages are chosen in a first pass.
    `labels` are the file's own for the chosen variants, and `notes` tell the user of any choice that was made.
    A file that lacks a language is refused at once. With no `target`, a state is that of the one side that is read.
    """

    def __init__(
        self,
        opened: Callable[[], IO[bytes]],
        name: str,
        source: str,
        target: str | None = None,
        encoding: str = "utf-8",
        kind: Kind | None = None,
    ) -> None:
        self._opened, self.name, self._encoding = opened, name, encoding
        self._languages = [source] if target is None else [source, target]
        with opened() as stream:
            self.kind: Kind = bilingual_kind(stream.read(OPENING_BYTES)) or kind or "table"
        self.notes: list[str] = []
        self._variants = self._choose(self._count_labels())
        self.labels = [variant[0] for variant in self._variants]

    @classmethod
    def of_bytes(
        cls, content: bytes, name: str, source: str, target: str | None = None, encoding: str = "utf-8"
    ) -> "BilingualFile":
        return cls(partial(io.BytesIO, content), name, source, target, encoding)

    def __iter__(self) -> Iterator[Segment]:
        for number, (unit, sides) in enumerate(self.units_with_sides(), 1):
            if any(side.text for side in sides):
                states = {side.state for side in sides}
                state = min(states, key=("untranslated", "rejected", "fuzzy", "translated").index)
                target = sides[1].text if len(sides) > 1 else ""
                yield Segment(number, unit.id, unit.line, sides[0].text, target, state, unit.note)

    def units_with_sides(self) -> Iterator[tuple[Unit, list[Side]]]:
        """Yields every unit, the empty ones too, with its plain text and its state in each language."""
        for unit in self._units():
            # All sides are cleaned together, because each shows what in the others is markup.
            texts = dict(zip(unit.sides, plain_texts([side.text for side in unit.sides.values()]), strict=True))
            labels = [next((label for label in variant if texts.get(label)), None) for variant in self._variants]
            yield unit, [_MISSING if label is None else Side(texts[label], unit.sides[label].state) for label in labels]

    def _units(self) -> Iterator[Unit]:
        if self.kind not in ("tmx", "xliff"):
            yield from self._loaded_units
            return
        with self._opened() as stream:
            yield from (tmx_units if self.kind == "tmx" else xliff_units)(stream, self.name)

    @cached_property
    def _loaded_units(self) -> list[Unit]:
        """Catalogs and tables are read whole by their libraries, so once is enough."""
        with self._opened() as stream:
            if self.kind != "table":
                return list(catalog_units(stream, self.name, self._encoding))
            data = stream.read(limits.TABLE_FILE_BYTES + 1)
        if len(data) > limits.TABLE_FILE_BYTES:
            raise TooLargeError(f"{self.name}: more than {limits.TABLE_FILE_BYTES:,} bytes of content; split it")
        # Here, because the reader of tables asks this module what is no table.
        from wordbridge.formats.bilingual.columns import column_units
        from wordbridge.formats.tables import TableFile

        return list(column_units(TableFile(self.name, data, self._encoding), self._languages))

    def _count_labels(self) -> Counter[str]:
        if self.kind == "tmx":
            with self._opened() as stream:
                return tmx_labels(stream, self.name)
        return Counter(label for unit in self._units() for label in unit.sides)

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
