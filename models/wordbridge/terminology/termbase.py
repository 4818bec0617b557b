"""One direction of a glossary, ready to be found in texts."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

from wordbridge.analysis.acronyms import is_in_capitals
from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.forms import WordForms
from wordbridge.terminology.findings import Annotation
from wordbridge.terminology.letter_case import has_case_of
from wordbridge.terminology.matcher import Matcher, Place

STYLE_SAMPLE = 500


class TermbaseEntry(NamedTuple):
    term: str
    translation: str
    state: str
    setting: str | None = None  # `no` if it is not checked, and `case` if it is checked only in its own letter case.
    project: str | None = None  # Set in a project that has a base.
    is_admitted: bool = False


class Style(NamedTuple):
    """How a glossary writes its terms. Where all have a capital, it marks no name and no abbreviation."""

    is_capitalized: bool
    is_in_capitals: bool


def style_of(terms: Iterable[str]) -> Style:
    sample = list(islice(terms, STYLE_SAMPLE))
    return Style(2 * sum(term[:1].isupper() for term in sample) > len(sample), is_in_capitals(sample))


class Demand(NamedTuple):
    """What one use of a term asks of the translation. The `cased` translations count only in their own letter case."""

    use: Annotation
    is_required: bool
    forbidden: list[str]
    cased: Collection[str]


class Termbase:
    """The terms of one direction with their translations. It is immutable. A term's preferred entry comes first."""

    def __init__(self, entries: Iterable[TermbaseEntry], source: str, target: str) -> None:
        self.source, self.target = source, target
        # As tuples, which the garbage collector does not go through again and again.
        self._translations: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {}
        self._settings: dict[str, dict[str, str]] = {}  # By term, and then by translation.
        self._projects: dict[tuple[str, str], str] = {}
        terms = self._add(entries)
        self.style = style_of(terms)
        self.matcher = Matcher(terms, source, self._names(terms))

    def updated(self, old: Sequence[TermbaseEntry], new: Sequence[TermbaseEntry], place: Place) -> "Termbase":
        """Returns a termbase of the same style, in which all the `old` entries of some terms are replaced.

        `place` gives the order that its terms would have if it were made anew.
        """
        other = copy(self)
        other._translations, other._settings = self._translations.copy(), self._settings.copy()
        other._projects = self._projects.copy()
        for entry in old:
            other._translations.pop(entry.term, None)
            other._settings.pop(entry.term, None)
            other._projects.pop((entry.term, entry.translation), None)
        terms = other._add(new)
        other.matcher = self.matcher.updated({entry.term for entry in old}, terms, other._names(terms), place)
        return other

    def _add(self, entries: Iterable[TermbaseEntry]) -> list[str]:
        """Adds all the entries of some terms, and returns the terms."""
        lists: dict[str, tuple[list[str], list[str]]] = {}
        for term, translation, state, setting, project, _ in entries:
            if state not in ("approved", "rejected"):
                continue
            approved, rejected = lists.setdefault(term, ([], []))
            if state == "approved":
                approved.append(translation)
            else:
                rejected.append(translation)
            if setting in ("no", "case"):
                self._settings.setdefault(term, {})[translation] = setting
            if project:
                self._projects[term, translation] = project
        self._translations |= {term: (tuple(approved), tuple(rejected)) for term, (approved, rejected) in lists.items()}
        return list(lists)

    def __len__(self) -> int:
        return len(self._translations)

    @cached_property
    def target_language(self) -> WordForms:
        return analyzer_for(self.target).forms

    def annotate(self, text: str) -> list[Annotation]:
        return list(self.uses(text))

    def uses(self, text: str) -> Iterator[Annotation]:
        """Yields the uses of the terms in order. Where several entries fit one place, their translations are joined."""
        return (self._annotation(*match) for match in self.matcher.find(text))

    def demands(self, text: str) -> Iterator[Demand]:
        """Yields what a translation of this text is checked for. A term that is not checked hides shorter terms too."""
        for start, end, terms in self.matcher.find(text):
            if self._settings.keys().isdisjoint(terms):
                use = self._annotation(start, end, terms)
                yield Demand(use, bool(use.approved), use.rejected, ())
            elif (demand := self._demand(text, start, end, terms)).is_required or demand.forbidden:
                yield demand

    @property
    def has_checked_entries(self) -> bool:
        if len(self._settings) < len(self._translations):
            return True
        return any(setting != "no" for term in self._settings for setting in self._settings_of(term).values())

    def _demand(self, text: str, start: int, end: int, terms: tuple[str, ...]) -> Demand:
        """Returns the demand of terms that have a setting for `check`.

        One approved entry that is not checked here is enough to make the term's translation optional.
        """
        written = text[start:end]
        # `Bill` and `bill` may be two entries, of which only one is meant.
        meant = tuple(
            term for term in terms if has_case_of(written, term) or "case" not in self._settings_of(term).values()
        )
        use = self._annotation(start, end, meant or terms)
        unchecked, cased = set(), set()
        for term in meant or terms:
            for translation, setting in self._settings_of(term).items():
                if setting == "no" or (setting == "case" and not has_case_of(written, term)):
                    unchecked.add(translation)
                elif setting == "case":
                    cased.add(translation)
        is_required = bool(use.approved) and unchecked.isdisjoint(use.approved)
        return Demand(use, is_required, [one for one in use.rejected if one not in unchecked], cased)

    def _settings_of(self, term: str) -> dict[str, str | None]:
        settings = self._settings.get(term, {})
        return {one: settings.get(one) for own in self._translations[term] for one in own}

    def _annotation(self, start: int, end: int, terms: tuple[str, ...]) -> Annotation:
        approved, rejected = self._translations[terms[0]] if len(terms) == 1 else self._joined(terms)
        use = Annotation(start, end, terms[0], [*approved], [*rejected])
        if projects := self._projects:
            pairs = product(reversed(terms), (*approved, *rejected))
            use.projects = {
                translation: projects[term, translation]
                for term, translation in pairs
                if (term, translation) in projects
            }
        return use

    def _joined(self, terms: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        approved = dict.fromkeys(one for term in terms for one in self._translations[term][0])
        rejected = dict.fromkeys(one for term in terms for one in self._translations[term][1])
        return tuple(approved), tuple(one for one in rejected if one not in approved)

    def _names(self, terms: list[str]) -> set[str]:
        """Returns the terms that have a capital and stay as they are, unless capitals are the glossary's style."""
        if self.style.is_capitalized:
            return set()
        return {term for term in terms if term.istitle() and term in self._translations[term][0]}
