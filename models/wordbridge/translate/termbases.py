"""Keeps glossaries ready to be found in texts."""

import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING

from wordbridge.glossary.following import GlossaryFollower
from wordbridge.terminology.findings import Finding, SegmentPair

if TYPE_CHECKING:
    from wordbridge.terminology.termbase import Termbase


class TermbaseFollower:
    """One direction of a glossary. Its termbase is made when it is first asked for, and again after a change."""

    def __init__(self, glossary: GlossaryFollower, side: int, source: str, target: str) -> None:
        self._glossary, self._side, self.languages = glossary, side, (source, target)
        self._lock = threading.Lock()
        self._made: tuple[str, Termbase] | None = None

    def latest(self) -> "Termbase":
        index = self._glossary.latest()
        if (made := self._made) and made[0] == index.tag:
            return made[1]
        from wordbridge.terminology.termbase import Termbase

        with self._lock:
            if not self._made or self._made[0] != index.tag:
                side = self._side
                entries = (
                    (one[side], one[1 - side], one[4]) for bucket in index.sides[side].values() for one in bucket
                )
                self._made = index.tag, Termbase(entries, *self.languages)
            return self._made[1]

    def findings(self, segments: Iterable[SegmentPair]) -> list[Finding]:
        from wordbridge.terminology.checking import Check

        return list(Check(self.latest()).findings(segments))
