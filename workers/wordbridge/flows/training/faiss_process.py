"""Calls the functions of `indexing` in a process without torch."""

from pathlib import Path
from typing import Any

from wordbridge.compute.device import release_memory
from wordbridge.errors import UnavailableError
from wordbridge.evaluation.gold import MatchedPairs
from wordbridge.flows.child import Child
from wordbridge.progress import Progress
from wordbridge.scores import Report

_INDEXING = "wordbridge.flows.training.indexing"


class FaissProcess(Child):
    def __init__(self, gpu: bool, progress: Progress) -> None:
        super().__init__("indexing")
        self._gpu, self._progress = gpu, progress

    def build_index(self, folder: Path, side: int) -> float:
        return self._indexing("build_index", folder, side)

    def score(
        self,
        folder: Path,
        languages: tuple[str, str],
        source: str,
        gold: MatchedPairs,
        rules: list[tuple[str | None, int | None]],
    ) -> list[Report]:
        """Returns a report for each of the rules, on the version in `folder`."""
        return self._indexing("score", folder, languages, source, gold, rules)

    def results(
        self, folder: Path, languages: tuple[str, str], source: str, pairs: list[tuple[str, str]]
    ) -> dict[str, bool]:
        return self._indexing("results", folder, languages, source, pairs)

    def _indexing(self, function: str, *arguments: object) -> Any:
        """Calls the function. If the process crashes on a GPU, calls the function again on the processor."""
        release_memory()
        if self._gpu:
            try:
                self._gpu = self.call("wordbridge.retrieval.index", "can_use_gpu")
                if self._gpu:
                    return self.call(_INDEXING, function, *arguments, True)
            except UnavailableError:
                self._gpu = False
                self._progress.note("FAISS crashed on the GPU, so it goes on on the processor.")
        return self.call(_INDEXING, function, *arguments, False)
