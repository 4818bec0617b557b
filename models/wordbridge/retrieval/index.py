"""Builds, stores and searches FAISS indexes, on a GPU where `faiss-gpu` finds one."""

import logging
import math
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from wordbridge.system import map_file

log = logging.getLogger("wordbridge.index")

WANTED_RECALL = 0.99
TRAINING_WORDS_PER_LIST = 50
_ADDED_ROWS = 2**16
# FAISS scans byte codes ten times as fast when their width is a multiple of this, so they are padded with zeros.
_LANES = 16
TRIAL_SECONDS = 120
_TRIAL = """
import faiss, numpy
resources, vectors = faiss.StandardGpuResources(), numpy.eye(16, dtype="float32")
index = faiss.index_cpu_to_gpu(resources, 0, faiss.IndexFlatIP(16))
index.add(vectors)
index.search(vectors, 1)
"""

# FAISS's default multiplies small batches one query at a time, reading the whole index for each.
faiss.cvar.distance_compute_blas_threshold = 4
# GPU resources are not thread-safe, and all indexes share one set.
_GPU_LOCK = threading.RLock()


def gpu_count() -> int:
    return int(faiss.get_num_gpus())


@cache
def gpu_fault() -> str | None:
    """Returns why FAISS cannot search on the GPU, if it cannot.

    FAISS aborts its process on some CUDA errors, so a child process tries first.
    """
    if not gpu_count():
        return "FAISS sees no GPU"
    try:
        tried = subprocess.run([sys.executable, "-P", "-c", _TRIAL], capture_output=True, timeout=TRIAL_SECONDS)
    except subprocess.TimeoutExpired:
        return "a first search on it did not end"
    if tried.returncode == 0:
        return None
    return tried.stderr.decode(errors="replace").strip().rpartition("\n")[2][:300] or "a first search on it crashed"


def can_use_gpu() -> bool:
    """Returns whether there is a GPU that works. One that does not is named in the log."""
    if gpu_count() and (fault := gpu_fault()):
        _warn(fault)
    return gpu_fault() is None


@cache
def _gpu_resources() -> Any:
    return faiss.StandardGpuResources()


def _on_gpu(index: Any) -> Any:
    return faiss.index_cpu_to_gpu(_gpu_resources(), 0, index)


def _padded(vectors: NDArray[np.float32], width: int) -> NDArray[np.float32]:
    return np.pad(vectors, ((0, 0), (0, width - vectors.shape[1])))


class Index:
    """Searches a side's space: exactly, or through its compressed index. Checksums must have been verified."""

    def __init__(self, space: NDArray[np.float32], compressed: Path | None = None, gpu: bool = False) -> None:
        self._space = space
        self._index = _read(compressed) if compressed else None
        self._gpu_index: Any = None
        if gpu and can_use_gpu():
            with self._using_gpu():
                self._gpu_index = _on_gpu(self._index or _flat(space))

    def search(self, queries: NDArray[np.float32], k: int) -> list[NDArray[np.int64]]:
        if self._gpu_index is not None:
            with self._using_gpu():
                if self._gpu_index is not None:
                    return _found(self._gpu_index, queries, k)
        return list(nearest(queries, self._space, k)) if self._index is None else _found(self._index, queries, k)

    def __del__(self) -> None:
        # Freeing uses the shared resources too.
        if getattr(self, "_gpu_index", None) is not None:
            with _GPU_LOCK:
                self._gpu_index = None

    @contextmanager
    def _using_gpu(self) -> Iterator[None]:
        with _GPU_LOCK:
            try:
                yield
            except (RuntimeError, MemoryError) as error:
                self._gpu_index = None
                _warn(error)


def _warn(error: Exception | str) -> None:
    log.warning("FAISS failed on the GPU, so this index goes on on the CPU: %s", str(error).strip()[:300])


def _found(index: Any, queries: NDArray[np.float32], k: int) -> list[NDArray[np.int64]]:
    _, ids = index.search(_padded(queries, index.d), k)
    return [row[row >= 0] for row in ids]  # Short results are padded with -1.


def nearest(queries: NDArray[np.float32], vectors: NDArray[np.float32], k: int) -> NDArray[np.int64]:
    """Returns each query's k best, by an exact search straight over stored vectors."""
    ids: NDArray[np.int64] = faiss.knn(queries, vectors, min(k, len(vectors)), faiss.METRIC_INNER_PRODUCT)[1]
    return ids


def _flat(space: NDArray[np.float32]) -> Any:
    index = faiss.IndexFlatIP(space.shape[1])
    index.add(space)
    return index


def build_compressed(
    space: NDArray[np.float32], path: Path, queries: NDArray[np.float32], answers: NDArray[np.int32], gpu: bool
) -> float:
    """Writes inverted lists of one byte a value, probed widely enough to find `answers`. Returns the recall.

    The width is chosen on half of the queries, and the recall is measured on the other half.
    """
    if gpu:
        try:
            return _build(space, path, queries, answers, gpu=True)
        except (RuntimeError, MemoryError) as error:
            _warn(error)
    return _build(space, path, queries, answers, gpu=False)


def _build(
    space: NDArray[np.float32], path: Path, queries: NDArray[np.float32], answers: NDArray[np.int32], gpu: bool
) -> float:
    lists, width = 2 ** round(math.log2(len(space)) / 2), _LANES * math.ceil(space.shape[1] / _LANES)
    index = faiss.index_factory(width, f"IVF{lists},SQ8", faiss.METRIC_INNER_PRODUCT)
    # The softmax term is many times larger than the rest, and would decide the lists by itself.
    sample = _padded(space[:: max(1, len(space) // (TRAINING_WORDS_PER_LIST * lists))], width)
    directions = sample.copy()
    directions[:, space.shape[1] - 2 :] = 0
    clusters = faiss.Kmeans(width, lists, niter=10, spherical=True, min_points_per_centroid=1, gpu=gpu)
    clusters.train(directions)
    index.quantizer.add(clusters.centroids)
    index.by_residual = False
    index.train(sample)
    filling = _on_gpu(index) if gpu else index
    for start in range(0, len(space), _ADDED_ROWS):
        filling.add(_padded(space[start : start + _ADDED_ROWS], width))
    index = faiss.index_gpu_to_cpu(filling) if gpu else filling

    def recall(half: slice) -> float:
        return float((index.search(_padded(queries[half], width), 32)[1] == answers[half, None]).any(1).mean())

    index.nprobe = min(16, lists)
    # Aims above the target, which the other half must also reach.
    while index.nprobe < lists and recall(slice(0, None, 2)) < (1 + WANTED_RECALL) / 2:
        index.nprobe *= 2
    _write(index, path)
    return recall(slice(1, None, 2))


def _read(path: Path) -> Any:
    # FAISS would hold the file open, and on Windows it opens only paths that the system's code page can spell.
    data = np.frombuffer(map_file(path), np.uint8)
    index = faiss.read_index(faiss.ZeroCopyIOReader(faiss.swig_ptr(data), data.size))
    index.referenced_objects = [data]  # The index points into these bytes.
    return index


def _write(index: Any, path: Path) -> None:
    # Through Python, so that a full disk is an OSError like any other.
    with path.open("wb") as file:
        faiss.write_index(index, faiss.PyCallbackIOWriter(file.write, 2**24))
