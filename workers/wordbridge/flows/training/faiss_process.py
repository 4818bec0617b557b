"""Calls the functions of `indexing` in a process without torch."""

from pathlib import Path
from typing import Any

from wordbridge.compute.device import release_memory
from wordbridge.evaluation.gold import MatchedPairs
from wordbridge.flows.child import Child
from wordbridge.scores import Report


class FaissProcess(Child):
    def __init__(self, gpu: bool) -> None:
        super().__init__("indexing")
        self._gpu = gpu

    def build_index(self, folder: Path, side: int) -> float:
        return self._indexing("build_index", folder, side)

    def score(
        self, folder: Path, side: int, gold: MatchedPairs, rules: list[tuple[str | None, int | None]]
    ) -> list[Report]:
        return self._indexing("score", folder, side, gold, rules)

    def results(self, folder: Path, side: int, pairs: list[tuple[str, str]]) -> dict[str, bool]:
        return self._indexing("results", folder, side, pairs)

    def _indexing(self, function: str, *arguments: object) -> Any:
        release_memory()
        return self.call("wordbridge.flows.training.indexing", function, *arguments, self._gpu)
