"""Results for standard output, and progress for standard error."""

import sys
import time
from collections.abc import Iterable, Sequence
from typing import Any

import click
import orjson
from pydantic import BaseModel
from tqdm import tqdm

from wordbridge.progress import Progress
from wordbridge.scores import Accuracy, Report

LINE_SECONDS = 5.0


class TerminalProgress(Progress):
    """Shows progress as a bar on a terminal, and elsewhere as a line for each stage and every few seconds."""

    def __init__(self) -> None:
        self._stage, self._printed = "", 0.0
        self._bar: tqdm[Any] | None = None
        click.get_current_context().call_on_close(self._close)

    def update(self, stage: str, fraction: float) -> None:
        is_new, self._stage = stage != self._stage, stage
        if not sys.stderr.isatty():
            if is_new or time.monotonic() > self._printed + LINE_SECONDS:
                self._printed = time.monotonic()
                click.echo(f"{stage}: {fraction:.0%}", err=True)
            return
        if is_new or self._bar is None:
            self._close()
            self._bar = tqdm(desc=stage, total=1.0, leave=False, bar_format="{l_bar}{bar}| {elapsed}", miniters=0)
        self._bar.update(fraction - self._bar.n)
        if fraction >= 1:
            self._close()

    def note(self, message: str) -> None:
        tqdm.write(message, sys.stderr)

    def advise(self, advice: str) -> None:
        self.note(f"  {advice}")

    def _close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], style: str = "simple") -> None:
    from tabulate import tabulate  # It is slow to import, and most commands print no table.

    # Words such as "nan" or "007" must not be taken for numbers.
    cells = [["" if cell is None else str(cell) for cell in row] for row in rows]
    click.echo(tabulate(cells, headers, style, disable_numparse=bool(cells)))


def print_json(content: object) -> None:
    click.echo(orjson.dumps(content, lambda model: BaseModel.model_dump(model, mode="json"), orjson.OPT_INDENT_2))


ACCURACY_HEADERS = ("words", "P@1", "95% interval", "P@5", "P@10", "MRR")


def accuracy_cells(figures: Accuracy) -> list[object]:
    low, high = figures.interval_at_1
    percentages = [f"{value:.2f}" for value in (figures.p_at_1, figures.p_at_5, figures.p_at_10)]
    return [figures.words, percentages[0], f"{low:.1f} to {high:.1f}", *percentages[1:], f"{figures.mrr:.3f}"]


def print_scores(reports: list[Report], reverse: Sequence[Report] = ()) -> None:
    named = [*((one.name, one) for one in reports), *((f"{one.name}, reverse", one) for one in reverse)]
    rows = ([name, one.retrieval, *accuracy_cells(one), f"{one.coverage:.1f}%"] for name, one in named)
    print_table(("on", "retrieval", *ACCURACY_HEADERS, "coverage"), rows)
    for name, one in named:
        if one.p_at_1_ignoring_case is not None and one.retrieval == [*reports, *reverse][0].retrieval:
            click.echo(
                f"With letter case ignored, P@1 ({name}) is {one.p_at_1_ignoring_case:.2f}; see `add --lowercase`."
            )


def print_calibration(report: Report) -> None:
    if report.calibration:
        click.echo(f"\nFirst answers on the {report.name} words: calibration error {report.calibration.error:.3f}")
        rows = (
            [bar.min_confidence, f"{bar.precision:.1f}%", f"{bar.coverage:.1f}%"]
            for bar in report.calibration.thresholds[::2]
        )
        print_table(("minimum confidence", "precision", "coverage"), rows)
