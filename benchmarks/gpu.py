"""Whole builds at 200,000 x 200,000 generated words on a GPU. Each is run twice; the second has no start-up."""

import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks import harness


def main() -> None:
    # Imported here, because the indexing process imports this module again and must not load torch.
    import torch

    from wordbridge.flows.machine import Machine
    from wordbridge.flows.training.run import Dictionary, Run
    from wordbridge.flows.training.train import train
    from wordbridge.progress import Progress
    from wordbridge.settings import Settings
    from wordbridge.store.home import Store
    from wordbridge.store.manifests import Origin, PairManifest

    class Stopwatch(Progress):
        def __init__(self) -> None:
            self.seconds: Counter[str] = Counter()
            self._stage, self._since = "opening", time.perf_counter()

        def update(self, stage: str, fraction: float) -> None:
            if stage != self._stage:
                torch.cuda.synchronize()
                self.seconds[self._stage] += time.perf_counter() - self._since
                self._stage, self._since = stage, time.perf_counter()

    pairs = [(harness.generated_word(row, 0), harness.generated_word(row, 1)) for row in range(5000)]
    harness.print_header(torch.cuda.get_device_name(), "first run", "second run", "held-out P@1", "its stages")
    with tempfile.TemporaryDirectory() as scratch:
        harness.add_generated(Path(scratch), 200_000)
        for method in ("vecmap", "auto"):
            run, totals = (
                Run("a", "b", settings=Settings(method=method), dictionary=Dictionary(pairs, Origin(name="generated"))),
                [],
            )
            for _ in range(2):
                watch = Stopwatch()
                version = train(Store(scratch), run, Machine("cuda"), watch)
                watch.update("done", 1)
                totals.append(f"{watch.seconds.total():.1f} s")
            stages = ", ".join(f"{stage} {seconds:.1f}" for stage, seconds in watch.seconds.most_common(12))
            harness.print_row(method, *totals, PairManifest.of(version).held_out[0].p_at_1, stages)


if __name__ == "__main__":
    main()
