"""What the benchmarks share: running commands and servers, and measuring them from outside."""

import os
import platform
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import httpx
import numpy as np

from wordbridge.store.home import Store
from wordbridge.store.language import write_language
from wordbridge.store.manifests import LanguageManifest, Origin
from wordbridge.store.shelf import seal

WORDBRIDGE = [sys.executable, "-m", "wordbridge.cli"]
LOAD_SECONDS = 8
_WRK_SCRIPT = """
requests, n = {}, 0
init = function()
  for line in io.lines("LISTED") do
    local path, key = line:match("(%S+) (.*)")
    requests[#requests + 1] = wrk.format(nil, path, key ~= "" and {Authorization = "Bearer " .. key} or nil)
  end
end
request = function() n = n % #requests + 1; return requests[n] end
"""


class Cost(NamedTuple):
    """Memory is the peak resident size of the largest process, mapped files included."""

    seconds: float
    gigabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.1f} GB"


def wordbridge(home: Path, *arguments: object) -> Cost:
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        process = subprocess.Popen([*WORDBRIDGE, *map(str, arguments), "--home", home], stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, status
        out.seek(0), err.seek(0)
        if status:
            sys.exit(err.read())
        return Cost(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9, out.read())


def seconds_of(work: Callable[[], object], repeats: int = 1) -> float:
    """The best of several runs."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells: str) -> None:
    print(f"\n{platform.machine()}, {os.cpu_count()} cores\n")
    print_row(*cells)
    print("|---" * len(cells) + "|")


class Server(NamedTuple):
    url: str
    pid: int
    seconds_to_ready: float


@contextmanager
def server(*command: object) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryFile() as log, httpx.Client(trust_env=False) as client:
        started = time.perf_counter()
        with subprocess.Popen([*map(str, command), "--port", str(port)], stderr=log) as process:
            try:
                while process.poll() is None and time.perf_counter() < started + 120:
                    with suppress(httpx.TransportError):
                        client.get(f"{url}/ready")
                        break
                    time.sleep(0.02)
                yield Server(url, process.pid, time.perf_counter() - started)
            finally:
                process.terminate()


class Load(NamedTuple):
    rate: float
    p50: str
    p99: str

    def __str__(self) -> str:
        return f"{self.rate:,.0f}/s, p50 {self.p50}, p99 {self.p99}"


def load(url: str, query: str, words: list[str], clients: int = 32, during: Callable[[], object] | None = None) -> Load:
    """wrk asks for each word in turn, for a few seconds or for as long as `during` takes."""
    return load_of(url, [(f"/translate?{query}&word={quote(word, safe='')}", "") for word in words], clients, during)


def load_of(
    url: str, requests: list[tuple[str, str]], clients: int = 32, during: Callable[[], object] | None = None
) -> Load:
    """As `load`, for any paths. Each has a key beside it, which may be empty."""
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script, tempfile.NamedTemporaryFile("w") as listed:
        listed.writelines(f"{path} {key}\n" for path, key in requests)
        listed.flush()
        script.write(_WRK_SCRIPT.replace("LISTED", listed.name))
        script.flush()
        flags = ["-t1", f"-c{clients}", "-d1h", "--timeout", "30s", "--latency", "-s", script.name]
        with subprocess.Popen(["wrk", *flags, url], stdout=subprocess.PIPE, text=True) as process:
            try:
                during() if during else time.sleep(LOAD_SECONDS)
            finally:
                process.send_signal(signal.SIGINT)
            report = process.communicate()[0]
    if "Non-2xx" in report or "Socket errors" in report:
        sys.exit(report)
    rate, p50, p99 = (re.search(rf"\s{label}\s+(\S+)", report)[1] for label in ("Requests/sec:", "50%", "99%"))
    return Load(float(rate), p50, p99)


def generated_language(words: int, language: int) -> Iterator[tuple[list[str], np.ndarray]]:
    """Clustered vectors of 300 dimensions. Every language is a rotated, noisy copy of the same meanings."""
    shared, own = np.random.default_rng(0), np.random.default_rng(1 + language)
    topics = shared.standard_normal((max(50, words // 1000), 300), np.float32)
    subjects = topics[shared.integers(len(topics), size=words // 25)]
    subjects += shared.standard_normal(subjects.shape, np.float32)
    rotation = np.linalg.qr(own.standard_normal((300, 300)))[0].astype(np.float32)
    for start in range(0, words, 20_000):
        count = min(20_000, words - start)
        points = subjects[shared.integers(len(subjects), size=count)]
        points += shared.standard_normal(points.shape, np.float32) + own.standard_normal(points.shape, np.float32)
        yield [generated_word(row, language) for row in range(start, start + count)], points @ rotation


def generated_word(row: int, language: int) -> str:
    return np.base_repr((row + 1) * (2_654_435_761 + 2 * language * 40_503) % 2**36, 36).lower()


def write_generated_seeds(path: Path, rows: range) -> Path:
    path.write_text("".join(f"{generated_word(row, 0)}\t{generated_word(row, 1)}\n" for row in rows))
    return path


def add_generated(home: Path, words: int) -> None:
    """Puts the languages `a` and `b` straight into a store."""
    store = Store(home)
    for language, name in enumerate("ab"):
        with store.staging() as folder:
            write_language(folder, generated_language(words, language))
            LanguageManifest(words=words, dimensions=300, origin=Origin(name="generated")).write_into(folder)
            seal(folder)
            store.language_shelf(name).publish(folder)


def flat_index(space: np.ndarray) -> Any:
    import faiss

    index = faiss.IndexFlatIP(space.shape[1])
    index.add(space)
    return index
