"""One direction of a glossary, ready to be found in texts."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice, product

from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.forms import WordForms
from wordbridge.terminology.findings import Annotation
from wordbridge.terminology.matcher import Matcher

_SAMPLE = 500


class Termbase:
    """Never changed once made. `entries` are a term, a translation and its state, the preferred translation first."""

    def __init__(
        self,
        entries: Iterable[tuple[str, str, str]],
        source: str,
        target: str,
        projects: Mapping[tuple[str, str], str] | None = None,
    ) -> None:
        """In a project that has a base, `projects` says which of the two each term and translation is from."""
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
        for start, end, terms in self.matcher.find(text):
            approved, rejected = self._translations[terms[0]] if len(terms) == 1 else self._joined(terms)
            use = Annotation(start, end, terms[0], [*approved], [*rejected])
            if projects := self._projects:
                pairs = product(reversed(terms), (*approved, *rejected))
                use.projects = {
                    translation: projects[term, translation]
                    for term, translation in pairs
                    if (term, translation) in projects
                }
            yield use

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
