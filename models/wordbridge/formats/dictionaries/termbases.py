"""Reads the concepts of a TBX or MultiTerm termbase, with what it says of each concept, language and term."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from wordbridge.analysis.codes import closeness, variant_labels
from wordbridge.errors import InputError
from wordbridge.formats.dictionaries.columns import CellPair, Column, assign_role, check_named_columns, named_role
from wordbridge.formats.dictionaries.reading import Reading, Role
from wordbridge.formats.exports import ORIGINS
from wordbridge.formats.headers import Label, words_of
from wordbridge.formats.layout import note_skipped
from wordbridge.formats.rows import too_many_rows
from wordbridge.formats.tables import TableFile
from wordbridge.formats.tbx import ALONE_ID, MAKER
from wordbridge.formats.xml_files import XML_LANG, child, elements, tag_of
from wordbridge.progress import Progress

# The last name of each is MultiTerm's.
_CONCEPTS = {"termEntry", "conceptEntry", "conceptGrp"}
_LANGUAGES = {"langSet", "langSec", "languageGrp"}
_TERMS = {"tig", "ntig", "termSec", "termGrp"}
_GROUPS = {"termGrp", "descripGrp", "adminGrp", "termNoteGrp"}
# Who changed an entry and when, and a term's parts.
_LEFT_OUT = {"transacGrp", "termCompList", "termCompSec", "term", "concept", "language", "system", *_LANGUAGES, *_TERMS}
# The note that `induce` gives a translation.
_MODEL_NOTE = re.compile(rf"(?:{'|'.join(ORIGINS)})(?:, score [\d.e-]+)?(?:, confidence [\d.e-]+)?")

Data = list[tuple[str, str]]  # Kinds and values.


class TermbaseTerm(NamedTuple):
    """A term as it was read.

    `data` includes that of its language's section. `fields` and `stands_alone` are as an export wrote them.
    """

    text: str
    data: Data
    fields: Data
    stands_alone: bool


class TermbaseConcept(NamedTuple):
    data: Data
    terms: dict[str, list[TermbaseTerm]]  # By the file's label for the language.


def read_concepts(file: TableFile) -> list[TermbaseConcept]:
    concepts = []
    for found in elements(io.BytesIO(file.content), file.name, _CONCEPTS):
        terms = defaultdict(list)
        for section in (one for one in found.element if tag_of(one) in _LANGUAGES):
            shared = _data(section)
            for group in (one for one in section if tag_of(one) in _TERMS):
                if text := next((_text(one) for one in group.iter() if tag_of(one) == "term"), ""):
                    fields = [field for one in group if (field := _field(one))]
                    stands_alone = group.get("id", "").startswith(f"{ALONE_ID}-")
                    own = _data(group)
                    if not stands_alone:
                        own += shared
                    terms[_label(section)].append(TermbaseTerm(" ".join(text.split()), own, fields, stands_alone))
        concepts.append(TermbaseConcept(_data(found.element), dict(terms)))
        if len(concepts) > file.max_rows:
            raise too_many_rows(file.name, file.max_rows)
    return concepts


def chosen_labels(concepts: list[TermbaseConcept], *languages: str) -> list[list[str]]:
    """Returns the file's labels for one variant of each language. The one that is named better chooses first."""
    counts = Counter(label for concept in concepts for label in concept.terms)
    chosen: dict[str, list[str]] = {}
    for language in sorted(languages, key=lambda name: -max((closeness(one, name) for one in counts), default=0)):
        variant = variant_labels(counts, language)
        others = [name for name in languages if name != language and name not in chosen]
        is_contested = any(closeness(label, other) for label in variant for other in others)
        chosen[language] = variant[:1] if is_contested else variant
        for label in chosen[language]:
            del counts[label]
    return [chosen[language] for language in languages]


class TermbaseFile:
    """A termbase that is read as a dictionary.

    Each kind of data is a column. Data that belongs to a language is named as in `definition (en)`.
    """

    is_termbase = has_sure_languages = True
    is_export = False

    def __init__(self, file: TableFile, languages: tuple[str, str], reading: Reading, progress: Progress) -> None:
        self._file, self._languages, self._reading, self._progress = file, languages, reading, progress
        self._concepts = read_concepts(file)
        self._labels = chosen_labels(self._concepts, *languages)
        self._is_own = MAKER.encode() in file.content[:1000]
        values: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for concept in self._concepts:
            sides = zip(languages, self._sides(concept), strict=True)
            for language, data in [("", concept.data), *((name, one.data) for name, side in sides for one in side)]:
                for kind, value in data:
                    values[kind, language][value] += 1
        self._columns = {key: self._column(*key, counts) for key, counts in values.items()}
        fields = (field for one in self._concepts for term in self._sides(one)[1] for field in term.fields)
        self._fields = {name: Column(None, name, examples=[value[:60]]) for name, value in fields}
        self.columns = [*self._columns.values(), *self._fields.values()]

    def cell_pairs(self) -> Iterator[CellPair]:
        name, (source, target) = self._file.name, self._languages
        check_named_columns(name, self.columns, self._reading, *(kind for kind, _ in self._columns))
        lacking, count = [], 0
        for number, concept in enumerate(self._concepts, 1):
            sources, targets = self._sides(concept)
            if not (sources and targets):
                lacking.append(number)
            count += len(sources) * len(targets)
            if count > self._file.max_rows:
                raise too_many_rows(name, self._file.max_rows)
            for one in sources:
                for other in targets:
                    notes = [value for kind, value in other.data if kind == "note"]
                    is_from_model = self._is_own and any(map(_MODEL_NOTE.fullmatch, notes))
                    is_from_model = is_from_model and "administrativeStatus" not in dict(other.data)
                    own = [item for item in other.data if not (is_from_model and item[0] == "note")]
                    of_source, of_concept = self._cells(one.data, source), self._cells(concept.data, "")
                    if other.stands_alone:  # Its concept's and its source's statuses still count.
                        of_source = [cell for cell in of_source if cell[0].role != "field"]
                        of_concept = [cell for cell in of_concept if cell[0].role != "field"]
                    fields = [(self._fields[kind], value) for kind, value in other.fields]
                    cells = (*self._cells(own, target), *of_source, *of_concept, *fields)
                    about_source = range(len(own), len(own) + len(of_source))
                    yield CellPair(number, one.text, other.text, cells, True, is_from_model, about_source=about_source)
        labels = sorted({label[:20] for concept in self._concepts for label in concept.terms})
        if not count:
            has = ", ".join(labels[:9]) or "none"
            raise InputError(f"{name}: no pairs of terms in {source} and {target} (its languages: {has})")
        for language, variant in zip(self._languages, self._labels, strict=True):
            chosen = {label for one in self._labels for label in one}
            if others := [label for label in labels if closeness(label, language) and label not in chosen]:
                self._progress.note(f"{name}: read {variant[0]} as {language}, and not {', '.join(others[:9])}.")
        note_skipped(self._file, lacking, "lacking one of the two languages", self._progress)

    def _cells(self, data: Data, language: str) -> list[tuple[Column, str]]:
        return [(self._columns[kind, language], value) for kind, value in data]

    def _sides(self, concept: TermbaseConcept) -> list[list[TermbaseTerm]]:
        return [[term for label in variant for term in concept.terms.get(label, ())] for variant in self._labels]

    def _column(self, kind: str, language: str, values: Counter[str]) -> Column:
        column = Column(None, f"{kind} ({language})" if language else kind, examples=[one[:60] for one in values][:3])
        role = named_role(column, self._reading, kind)
        if role in ("source", "target"):
            raise InputError(f"{self._file.name}: a termbase names its terms itself, so no column can be the {role}")
        if self._is_own and not role:
            own: dict[str, Role] = {"administrativeStatus": "status", "note": "note"}
            role = own.get(kind, "field") if language else "field"
        assign_role(column, Label(words_of(kind)), values, values.total(), self._reading, role)
        return column


def _label(section: Element) -> str:
    if (language := child(section, "language")) is not None:
        return language.get("lang") or language.get("type", "")
    return section.get(XML_LANG) or section.get("lang", "")


def _data(holder: Element) -> Data:
    """Returns what an element says of itself. TBX gives a kind as a `type`, or as the element's own name."""
    data, waiting = [], list(reversed(holder))
    while waiting:
        one = waiting.pop()
        # In MultiTerm a language's `termGrp` is a term, whose data is its own.
        if tag_of(one) in _GROUPS and not (tag_of(one) in _TERMS and tag_of(holder) in _LANGUAGES):
            waiting += reversed(one)
        elif tag_of(one) not in _LEFT_OUT and not (tag_of(holder) in _TERMS and _field(one)) and (value := _value(one)):
            data.append(("note" if tag_of(one) == "note" else one.get("type") or tag_of(one), value))
    return data


def _value(element: Element) -> str:
    """Returns an element's value.

    A link has its title, and then its address in angle brackets. Any other `target` is only an id in the file.
    """
    text, target = _text(element), element.get("target", "")
    is_link = target and (tag_of(element) == "xref" or "://" in target)
    return f"{' '.join(text.split())} <{target}>" if is_link and text not in ("", target) else text or target


def _field(element: Element) -> tuple[str, str] | None:
    """Returns the name and the value of a note that begins with a bold name and a colon."""
    if tag_of(element) != "note" or element.text or len(element) != 1 or element[0].get("type") != "bold":
        return None
    name, rest = element[0].text, element[0].tail or ""
    return (name, rest.removeprefix(": ")) if name and rest.startswith(": ") else None


def _text(element: Element) -> str:
    return "".join(element.itertext()).strip()
