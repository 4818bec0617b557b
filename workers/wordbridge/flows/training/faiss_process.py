"""Calls the functions of `indexing` in a child process, which never outlives its parent."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from importlib import import_module
from pathlib import Path
from typing import Any

from wordbridge.errors import UnavailableError
from wordbridge.evaluation.gold import MatchedPairs
from wordbridge.scores import Report

_MODULE = "wordbridge.flows.training.indexing"


class FaissProcess:
    def __init__(self, gpu: bool) -> None:
        self._gpu = gpu
        # Spawned, because a fork after a threaded search hangs.
        self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare_child)

    def __enter__(self) -> "FaissProcess":
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def build_index(self, folder: Path, side: int) -> float:
        return self._call("build_index", folder, side)

    def score(
        self, folder: Path, side: int, gold: MatchedPairs, rules: list[tuple[str | None, int | None]]
    ) -> list[Report]:
        return self._call("score", folder, side, gold, rules)

    def results(self, folder: Path, side: int, pairs: list[tuple[str, str]]) -> dict[str, bool]:
        return self._call("results", folder, side, pairs)

    def _call(self, name: str, *arguments: object) -> Any:
        try:
            return self._pool.submit(_run, name, *arguments, self._gpu).result()
        except BrokenProcessPool as error:
            raise UnavailableError("the indexing process died, perhaps out of memory; nothing was published") from error


def _prepare_child() -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    import_module(_MODULE)


def _run(name: str, *arguments: object) -> object:
    return getattr(import_module(_MODULE), name)(*arguments)
