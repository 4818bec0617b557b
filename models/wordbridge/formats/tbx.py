"""Writes termbases as TBX, with only the data categories of the dialect TBX-Basic, each where the dialect allows it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple
from xml.sax.saxutils import escape, quoteattr

from wordbridge.analysis.codes import language_tag, private_tag
from wordbridge.errors import InputError

MAKER = "Made with wordbridge"
PREFERRED, ADMITTED, DEPRECATED = (f"{status}Term-admn-sts" for status in ("preferred", "admitted", "deprecated"))
# The id of a term that `stands_alone` begins so.
ALONE_ID = "alone"

Level = Literal["concept", "language", "term"]
Data = tuple[tuple[str, str], ...]  # Names and values.


class _Category(NamedTuple):
    """A data category: its element, the levels that allow it, and the `pattern` of its values."""

    element: str
    levels: tuple[Level, ...]
    pattern: str = "(?s).*"


# A link is a line with an address, or with a title and then the address in angle brackets.
_LINK = re.compile(r"(?:(?P<title>.+) <)?(?P<address>https?://[^\s<>]+)(?(title)>)")
_LINKS = r"(?:(?:.+ <https?://[^\s<>]+>|https?://[^\s<>]+)(?:\n|$))+"
_LOCATIONS = (
    "checkBox|comboBox|comboBoxElement|dialogBox|groupBox|informativeMessage|interactiveMessage|menuItem|progressBar|"
    "pushButton|radioButton|slider|spinBox|tab|tableText|textBox|toolTip|user-definedType"
)
_CATEGORIES = {
    "definition": _Category("descrip", ("concept", "language")),
    "subjectField": _Category("descrip", ("concept",)),
    "context": _Category("descrip", ("term",)),
    "source": _Category("admin", ("concept", "term")),
    "customerSubset": _Category("admin", ("concept", "term")),
    "projectSubset": _Category("admin", ("concept", "term")),
    "externalCrossReference": _Category("xref", ("concept", "term"), _LINKS),
    "xGraphic": _Category("xref", ("concept", "language"), _LINKS),
    "administrativeStatus": _Category("termNote", ("term",), f"{PREFERRED}|{ADMITTED}|{DEPRECATED}"),
    "partOfSpeech": _Category("termNote", ("term",), "noun|verb|adjective|adverb|other"),
    "grammaticalGender": _Category("termNote", ("term",), "masculine|feminine|neuter|other"),
    "termType": _Category("termNote", ("term",), "fullForm|acronym|abbreviation|shortForm|variant|phrase"),
    "termLocation": _Category("termNote", ("term",), _LOCATIONS),
    "geographicalUsage": _Category("termNote", ("term",)),
}
_BY_LOWER_CASE = {name.lower(): name for name in _CATEGORIES}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class TermSection(NamedTuple):
    """A term with its data.

    `data` is by category. Each of the `fields`, for which the dialect has none, becomes a note with its name.

    If it `stands_alone`, an import does not give its entry the data of its concept, its language and the source term.
    """

    text: str
    data: Data = ()
    note: str = ""
    fields: Data = ()
    stands_alone: bool = False


class LanguageSection(NamedTuple):
    """One language of a concept."""

    terms: list[TermSection]
    data: Data = ()


class Concept(NamedTuple):
    """One entry of a termbase. `sections` are by language, the source's first."""

    sections: Mapping[str, LanguageSection]
    data: Data = ()


class Edition(NamedTuple):
    """The names that a version of TBX gives its elements."""

    root: str
    attributes: str
    concept: str
    language: str
    term: str


EDITIONS = {
    "tbx": Edition(
        "tbx", 'type="TBX-Basic" style="dca" xmlns="urn:iso:std:iso:30042:ed-2"', "conceptEntry", "langSec", "termSec"
    ),
    "tbx-2008": Edition("martif", 'type="TBX"', "termEntry", "langSet", "tig"),
}


def category_of(name: str, value: str, level: Level) -> str | None:
    """Returns the category of this name, in any letter case, if it may have this value at this level."""
    category = _BY_LOWER_CASE.get(name.lower())
    if category and level in _CATEGORIES[category].levels and re.fullmatch(_CATEGORIES[category].pattern, value):
        return category
    return None


def termbase(concepts: Iterable[Concept], edition: Edition, languages: Sequence[str]) -> Iterator[bytes]:
    """Yields the pieces of a file. `languages` has the source first."""
    tags, root, number = _language_tags(languages), edition.root, 0
    for number, concept in enumerate(concepts, 1):
        if number == 1:
            yield (
                f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} {edition.attributes} xml:lang="{tags[languages[0]]}">'
                f"\n<{root}Header><fileDesc><sourceDesc><p>{MAKER}</p></sourceDesc></fileDesc>"
                f"</{root}Header>\n<text><body>\n"
            ).encode()
        parts = [_data(concept.data)]
        for language, section in concept.sections.items():
            if section.terms:
                terms = (_term(one, edition, f"{number}-{language}-{n}") for n, one in enumerate(section.terms, 1))
                inside = _data(section.data) + "".join(terms)
                parts.append(f'<{edition.language} xml:lang="{tags[language]}">{inside}</{edition.language}>')
        yield f'<{edition.concept} id="c{number}">{"".join(parts)}</{edition.concept}>\n'.encode()
    if not number:
        raise InputError("there is no entry to write, and a TBX file must have at least one")
    yield f"</body></text></{root}>\n".encode()


def _language_tags(languages: Sequence[str]) -> dict[str, str]:
    """Returns each language's tag. Names such as `en-old` and `en-new` would share one, so each gets a private tag."""
    tags = list(map(language_tag, languages))
    return {name: tag if tags.count(tag) == 1 else private_tag(name) for name, tag in zip(languages, tags, strict=True)}


def _term(term: TermSection, edition: Edition, place: str) -> str:
    parts = [f"<term>{_text(term.text)}</term>", _data(term.data)]
    if term.note:
        parts.append(f"<note>{_text(term.note)}</note>")
    parts += [f'<note><hi type="bold">{_text(name)}</hi>: {_text(value)}</note>' for name, value in term.fields]
    own_id = f' id="{ALONE_ID}-{place}"' if term.stands_alone else ""
    return f"<{edition.term}{own_id}>{''.join(parts)}</{edition.term}>"


def _data(data: Data) -> str:
    parts = []
    # The dialect wants a term's `termNote` elements before all others.
    for category, value in sorted(data, key=lambda item: _CATEGORIES[item[0]].element != "termNote"):
        element = _CATEGORIES[category].element
        if element != "xref":
            parts.append(f'<{element} type="{category}">{_text(value)}</{element}>')
            continue
        for link in filter(None, map(_LINK.fullmatch, value.split("\n"))):
            title = _text(link["title"] or link["address"])
            parts.append(f'<xref type="{category}" target={quoteattr(link["address"])}>{title}</xref>')
    return "".join(parts)


def _text(text: str) -> str:
    return escape(_NOT_IN_XML.sub("\ufffd", text))
