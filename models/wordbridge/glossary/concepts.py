"""Joins the entries of one source language's glossaries into the concepts of a termbase."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from wordbridge.formats import tbx
from wordbridge.formats.statuses import admitted_field, is_admitted
from wordbridge.glossary.entries import GlossaryEntry


class _FieldPosition(NamedTuple):
    """Where TBX has a field. `language` is empty at the level of the concept."""

    level: tbx.Level
    language: str
    category: str

    def is_at(self, level: tbx.Level, language: str) -> bool:
        return self.level == level and self.language == language


class _Entry(NamedTuple):
    """An entry of the glossary of the target `language`. Its fields are `placed` if TBX has a place for them."""

    language: str
    entry: GlossaryEntry
    status: str
    placed: dict[_FieldPosition, tuple[str, str]]  # The field's name, and the value in TBX.

    @property
    def sense(self) -> dict[_FieldPosition, str]:
        """What tells two concepts of one source term apart."""
        return {
            place: value
            for place, (_, value) in self.placed.items()
            if place.category in ("definition", "subjectField") and place.language != self.language
        }


@dataclass
class _Concept:
    entries: list[_Entry] = field(default_factory=list)
    sense: dict[_FieldPosition, str] = field(default_factory=dict)
    preferred_senses: dict[str, dict[_FieldPosition, str]] = field(default_factory=dict)  # By language.

    def accepts(self, new: _Entry) -> bool:
        """Returns whether an entry has this concept's sense.

        An entry with no definition joins one that has one, unless both are preferred terms of one language.
        """
        sense = new.sense
        if new.status == tbx.PREFERRED and self.preferred_senses.get(new.language, sense) != sense:
            return False
        return all(self.sense.get(place, value) == value for place, value in sense.items())

    def add(self, new: _Entry) -> None:
        self.entries.append(new)
        self.sense |= new.sense
        if new.status == tbx.PREFERRED:
            self.preferred_senses.setdefault(new.language, new.sense)


def concepts(source: str, entries: Mapping[str, list[GlossaryEntry]]) -> Iterator[tbx.Concept]:
    """Yields a concept for each source term, or several if its entries have different definitions or subjects.

    `entries` are by target language.
    """
    by_term: dict[str, list[_Entry]] = {}
    for language, own in entries.items():
        for entry in own:
            by_term.setdefault(entry.source, []).append(_described(entry, source, language))
    # Many tools take a concept's first term for the translation, whatever its status.
    order = tbx.PREFERRED, tbx.ADMITTED, tbx.DEPRECATED
    for term, described in by_term.items():
        found: list[_Concept] = []
        for one in sorted(described, key=lambda one: order.index(one.status)):
            if (concept := next((concept for concept in found if concept.accepts(one)), None)) is None:
                found.append(concept := _Concept())
            concept.add(one)
        yield from (_as_tbx(term, concept.entries, source, list(entries)) for concept in found)


def _described(entry: GlossaryEntry, source: str, target: str) -> _Entry:
    status = tbx.DEPRECATED if entry.state == "rejected" else tbx.PREFERRED
    placed: dict[_FieldPosition, tuple[str, str]] = {}
    if status == tbx.PREFERRED and is_admitted(entry.fields, target):
        status = tbx.ADMITTED
        placed[_FieldPosition("term", target, "administrativeStatus")] = admitted_field(target), status
    if is_admitted(entry.fields, source):
        placed[_FieldPosition("term", source, "administrativeStatus")] = admitted_field(source), tbx.ADMITTED
    for name, value in entry.fields.items():
        if place := _place_of(name, value, source, target):
            placed.setdefault(place, (name, value))
    return _Entry(target, entry, status, placed)


def _place_of(name: str, value: str, source: str, target: str) -> _FieldPosition | None:
    """Returns where TBX has a field, or None if it has no place for it.

    `definition (en)` is the English `definition`, and a field that names no language is the concept's.
    """
    kind, _, owner = name.rpartition(" ")
    language = owner[1:-1] if owner in (f"({source})", f"({target})") else ""
    if not language and owner != "(field)":
        kind = name
    levels: tuple[tbx.Level, ...] = ("term", "language") if language else ("concept",)
    for level in levels:
        if (category := tbx.category_of(kind, value, level)) and category != "administrativeStatus":
            return _FieldPosition(level, language, category)
    return None


def _as_tbx(term: str, entries: list[_Entry], source: str, targets: list[str]) -> tbx.Concept:
    shared = _shared_data(entries, source)

    def data(level: tbx.Level, language: str) -> tbx.Data:
        return tuple((place.category, value) for place, value in shared.items() if place.is_at(level, language))

    sections = {source: tbx.LanguageSection([tbx.TermSection(term, data("term", source))], data("language", source))}
    for target in targets:
        terms = [_target_term(one, shared, source) for one in entries if one.language == target]
        sections[target] = tbx.LanguageSection(terms, data("language", target))
    return tbx.Concept(sections, data("concept", ""))


def _shared_data(entries: list[_Entry], source: str) -> dict[_FieldPosition, str]:
    """Returns the data that stands above the target terms. Where two entries differ, the first one's value wins."""
    shared: dict[_FieldPosition, str] = {}
    for one in entries:
        for place, (_, value) in one.placed.items():
            if not place.is_at("term", one.language):
                shared.setdefault(place, value)
    status = _FieldPosition("term", source, "administrativeStatus")
    if not all(status in one.placed for one in entries):
        shared.pop(status, None)
    return shared


def _target_term(one: _Entry, shared: dict[_FieldPosition, str], source: str) -> tbx.TermSection:
    above = {place: value for place, value in shared.items() if place.language in ("", source, one.language)}
    stands_alone = any(one.placed.get(place, ("", ""))[1] != value for place, value in above.items())
    data, fields = {"administrativeStatus": one.status}, dict(one.entry.fields)
    for place, (name, value) in one.placed.items():
        if place.is_at("term", one.language):
            data[place.category] = value
            del fields[name]
        elif place in above and not stands_alone:
            del fields[name]
    return tbx.TermSection(one.entry.target, tuple(data.items()), one.entry.note, tuple(fields.items()), stands_alone)
