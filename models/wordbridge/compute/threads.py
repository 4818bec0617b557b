"""Runs tasks on threads. Work made of many small steps is fastest when each thread has a task of its own."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch
from threadpoolctl import threadpool_limits

from wordbridge.progress import Progress

T = TypeVar("T")


def run_in_threads(
    tasks: Sequence[Callable[[], T]], progress: Progress, stage: str, sequentially: bool = False
) -> list[T]:
    """Runs the tasks on threads, and returns their results in order.

    Tasks must draw from `own_generator`, or a seed would no longer fix their results.
    """
    threads = torch.get_num_threads()
    workers = 1 if sequentially else min(threads, len(tasks))
    if workers <= 1:
        return [task() for task in progress.track(stage, tasks)]
    pool = ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(threads // workers,))
    with threadpool_limits(1, "blas"):
        try:
            return [started.result() for started in progress.track(stage, [pool.submit(task) for task in tasks])]
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)


def own_generator(device: torch.device) -> torch.Generator:
    """Returns a random generator. It follows the run's seed, and no other thread draws from it."""
    return torch.Generator(device).manual_seed(torch.initial_seed())
