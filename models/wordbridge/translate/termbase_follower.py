"""Keeps glossaries ready to be found in texts."""

import threading
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, NamedTuple

from wordbridge.formats.statuses import is_admitted
from wordbridge.glossary.check_settings import check_setting
from wordbridge.glossary.following import GlossaryFollower
from wordbridge.glossary.pair_index import PairIndex
from wordbridge.progress import Progress

if TYPE_CHECKING:
    from wordbridge.formats.dictionaries import Reading
    from wordbridge.formats.tables import TableFile
    from wordbridge.terminology.checking import Check
    from wordbridge.terminology.termbase import Termbase
    from wordbridge.translate.termbase_entries import TermbaseEntries


class _Made(NamedTuple):
    tags: list[str]  # Of the glossaries that the termbase was made from.
    termbase: "Termbase"


class TermbaseFollower:
    """One direction of a pair's glossaries. Their termbase is made when it is first asked for, and then updated."""

    def __init__(self, glossaries: Mapping[str, GlossaryFollower], source: str, target: str) -> None:
        """`glossaries` are by project: the project's own, and then its base's."""
        self._glossaries, self._side, self.languages = glossaries, int(source > target), (source, target)
        self._lock = threading.Lock()
        self._made: _Made | None = None
        self._entries: TermbaseEntries | None = None

    def latest(self) -> "Termbase":
        indexes = {project: glossary.latest() for project, glossary in self._glossaries.items()}
        tags = [index.tag for index in indexes.values()]
        if (made := self._made) and made.tags == tags:
            return made.termbase
        with self._lock:
            if not self._made or self._made.tags != tags:
                self._made = _Made(tags, self._termbase(indexes))
            return self._made.termbase

    def _termbase(self, indexes: dict[str, PairIndex]) -> "Termbase":
        from wordbridge.terminology.termbase import Termbase, style_of
        from wordbridge.translate.termbase_entries import TermbaseEntries

        earlier, termbase = self._entries, None
        if self._made and earlier and (change := earlier.followed_by(indexes)):
            entries, keys = change
            if style_of(entries.first_terms()) == self._made.termbase.style:
                termbase = self._made.termbase.updated(earlier.entries(keys), entries.entries(keys), entries.place)
        if termbase is None:
            entries = TermbaseEntries(indexes, self._side)
            termbase = Termbase(entries.entries(), *self.languages)
        self._entries = entries
        return termbase

    def new_check(self, baseline: Collection[tuple[str, ...]] = ()) -> "Check":
        """Begins a check that leaves out the findings that the project has dismissed."""
        from wordbridge.terminology.checking import Check

        termbase, own = self.latest(), next(iter(self._glossaries.values()))
        return Check(termbase, own.dismissals().get(self.languages[0], ()), baseline)


def termbase_of_file(file: "TableFile", source: str, target: str, reading: "Reading", progress: Progress) -> "Termbase":
    """Returns the termbase of a dictionary file, which needs no store."""
    from wordbridge.glossary.importing import entries_of_file
    from wordbridge.terminology.termbase import Termbase, TermbaseEntry

    rows = entries_of_file(file, source, target, reading, progress)
    rows.sort(key=lambda one: is_admitted(one.fields, target))
    entries = (TermbaseEntry(one.source, one.target, one.state, check_setting(one.fields or {})) for one in rows)
    return Termbase(entries, source, target)
