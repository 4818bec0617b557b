"""One direction of a glossary, ready to be found in texts."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.forms import WordForms
from wordbridge.terminology.findings import Annotation
from wordbridge.terminology.letter_case import has_case_of
from wordbridge.terminology.matcher import Matcher

_SAMPLE = 500


class Demand(NamedTuple):
    """What one use of a term asks of the translation. The `cased` translations count only in their own letter case."""

    use: Annotation
    is_required: bool
    forbidden: list[str]
    cased: Collection[str]


class Termbase:
    """Never changed once made. `entries` are a term, a translation and its state, the preferred translation first."""

    def __init__(
        self,
        entries: Iterable[tuple[str, str, str]],
        source: str,
        target: str,
        projects: Mapping[tuple[str, str], str] | None = None,
        settings: Mapping[tuple[str, str], str] | None = None,
    ) -> None:
        """In a project that has a base, `projects` says which of the two each term and translation is from.

        `settings` has `no` for an entry that is not checked, and `case` for one that is checked only in its own case.
        """
        self._settings = settings or {}
        self._terms_with_settings = {term for term, _ in self._settings}
        self.source, self.target, self._projects = source, target, projects
        lists: dict[str, tuple[list[str], list[str]]] = {}
        for term, translation, state in entries:
            if state in ("approved", "rejected"):
                lists.setdefault(term, ([], []))[state == "rejected"].append(translation)
        # As tuples, which the garbage collector does not go through again and again.
        self._translations = {term: (tuple(approved), tuple(rejected)) for term, (approved, rejected) in lists.items()}
        del lists
        self.matcher = Matcher(list(self._translations), source, self._names())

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
        """Yields what a translation of this text is checked for. A term that is not checked still hides a shorter."""
        for start, end, terms in self.matcher.find(text):
            if self._terms_with_settings.isdisjoint(terms):
                use = self._annotation(start, end, terms)
                yield Demand(use, bool(use.approved), use.rejected, ())
            elif (demand := self._demand(text, start, end, terms)).is_required or demand.forbidden:
                yield demand

    @cached_property
    def has_checked_entries(self) -> bool:
        entries = ((term, one) for term, lists in self._translations.items() for own in lists for one in own)
        return any(self._settings.get(entry) != "no" for entry in entries)

    def _demand(self, text: str, start: int, end: int, terms: tuple[str, ...]) -> Demand:
        """One approved entry that is not checked here is enough to make the term's translation optional."""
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
        return {one: self._settings.get((term, one)) for own in self._translations[term] for one in own}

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

    def _names(self) -> set[str]:
        """Returns the terms that have a capital and stay as they are, unless capitals are the glossary's style."""
        sample = list(islice(self._translations, _SAMPLE))
        if 2 * sum(term[:1].isupper() for term in sample) > len(sample):
            return set()
        return {term for term, (approved, _) in self._translations.items() if term.istitle() and term in approved}
