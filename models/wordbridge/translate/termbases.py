"""Keeps glossaries ready to be found in texts."""

import threading
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from wordbridge.analysis.matching import fold
from wordbridge.formats.statuses import is_admitted
from wordbridge.glossary.check_settings import check_setting
from wordbridge.glossary.entries import TermPair
from wordbridge.glossary.following import GlossaryFollower
from wordbridge.glossary.pair_index import PairIndex
from wordbridge.progress import Progress

if TYPE_CHECKING:
    from wordbridge.formats.dictionaries import Reading
    from wordbridge.formats.tables import TableFile
    from wordbridge.terminology.checking import Check
    from wordbridge.terminology.termbase import Termbase


class TermbaseFollower:
    """One direction of a pair's glossaries. Their termbase is made when it is first asked for, and after a change."""

    def __init__(self, glossaries: Mapping[str, GlossaryFollower], source: str, target: str) -> None:
        """`glossaries` are by project: the project's own, and then its base's."""
        self._glossaries, self._side, self.languages = glossaries, int(source > target), (source, target)
        self._lock = threading.Lock()
        self._made: tuple[list[str], Termbase] | None = None

    def latest(self) -> "Termbase":
        indexes = {project: glossary.latest() for project, glossary in self._glossaries.items()}
        tags = [index.tag for index in indexes.values()]
        if (made := self._made) and made[0] == tags:
            return made[1]
        with self._lock:
            if not self._made or self._made[0] != tags:
                self._made = tags, self._termbase(indexes)
            return self._made[1]

    def _termbase(self, indexes: dict[str, PairIndex]) -> "Termbase":
        from wordbridge.terminology.termbase import Termbase

        settings = [self._settings(self._glossaries[project]) for project in indexes]
        if len(indexes) == 1:
            (index,) = indexes.values()
            entries = _preferred_first(self._entries(index), self._admitted(index))
            return Termbase(entries, *self.languages, settings=settings[0])
        (project, own), (base_project, base) = ((name, list(self._entries(one))) for name, one in indexes.items())
        judged = {(fold(term), fold(translation)) for term, translation, _ in own}
        # The base's entries go under the project's spelling of their term, and so after the project's own.
        spellings = {fold(term): term for term, _, _ in own if not term.isupper()}
        inherited = []
        admitted, admitted_in_base = map(self._admitted, indexes.values())
        for term, translation, state in base:
            if (fold(term), fold(translation)) not in judged:
                spelled = term if term.isupper() else spellings.get(fold(term), term)
                inherited.append((spelled, translation, state))
                if (term, translation) in admitted_in_base:
                    admitted.add((spelled, translation))
                if setting := settings[1].get((term, translation)):
                    settings[0][spelled, translation] = setting
        projects = {entry[:2]: base_project for entry in inherited} | {entry[:2]: project for entry in own}
        return Termbase(_preferred_first([*own, *inherited], admitted), *self.languages, projects, settings[0])

    def _entries(self, index: PairIndex) -> Iterator[tuple[str, str, str]]:
        side = self._side
        return ((one[side], one[1 - side], one[4]) for bucket in index.sides[side].values() for one in bucket)

    def _admitted(self, index: PairIndex) -> set[TermPair]:
        side = self._side
        return {(terms[side], terms[1 - side]) for terms in index.admitted[1 - side]}

    def _settings(self, glossary: GlossaryFollower) -> dict[TermPair, str]:
        side = self._side
        return {(terms[side], terms[1 - side]): one for terms, one in glossary.check_rules().settings.items()}

    def new_check(self, baseline: Collection[tuple[str, ...]] = ()) -> "Check":
        """Begins a check that leaves out the findings that the project has dismissed."""
        from wordbridge.terminology.checking import Check

        termbase, own = self.latest(), next(iter(self._glossaries.values()))
        return Check(termbase, own.check_rules().dismissed.get(self.languages[0], ()), baseline)


def _preferred_first(
    entries: Iterable[tuple[str, str, str]], admitted: set[TermPair]
) -> Iterable[tuple[str, str, str]]:
    return sorted(entries, key=lambda entry: entry[:2] in admitted) if admitted else entries


def termbase_of_file(file: "TableFile", source: str, target: str, reading: "Reading", progress: Progress) -> "Termbase":
    """Returns the termbase of a dictionary file, which needs no store."""
    from wordbridge.glossary.importing import entries_of_file
    from wordbridge.terminology.termbase import Termbase

    entries = entries_of_file(file, source, target, reading, progress)
    settings = {(one.source, one.target): check_setting(one.fields or {}) for one in entries}
    unusual = {terms: setting for terms, setting in settings.items() if setting in ("no", "case")}
    entries.sort(key=lambda one: is_admitted(one.fields, target))
    return Termbase(((one.source, one.target, one.state) for one in entries), source, target, settings=unusual)
