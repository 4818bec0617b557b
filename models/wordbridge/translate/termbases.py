"""Keeps glossaries ready to be found in texts."""

import threading
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from wordbridge.analysis.matching import fold
from wordbridge.glossary.following import GlossaryFollower
from wordbridge.glossary.pair_index import PairIndex
from wordbridge.terminology.findings import Finding, SegmentPair

if TYPE_CHECKING:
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

        if len(indexes) == 1:
            return Termbase(self._entries(*indexes.values()), *self.languages)
        (project, own), (base_project, base) = ((name, list(self._entries(one))) for name, one in indexes.items())
        judged = {(fold(term), fold(translation)) for term, translation, _ in own}
        # The base's entries go under the project's spelling of their term, and so after the project's own.
        spellings = {fold(term): term for term, _, _ in own if not term.isupper()}
        base = [
            (term if term.isupper() else spellings.get(fold(term), term), translation, state)
            for term, translation, state in base
            if (fold(term), fold(translation)) not in judged
        ]
        projects = {entry[:2]: base_project for entry in base} | {entry[:2]: project for entry in own}
        return Termbase([*own, *base], *self.languages, projects)

    def _entries(self, index: PairIndex) -> Iterator[tuple[str, str, str]]:
        side = self._side
        return ((one[side], one[1 - side], one[4]) for bucket in index.sides[side].values() for one in bucket)

    def findings(self, segments: Iterable[SegmentPair]) -> list[Finding]:
        from wordbridge.terminology.checking import Check

        return list(Check(self.latest()).findings(segments))
