"""The `evaluate` command."""

from pathlib import Path

import click

from wordbridge.cli import options
from wordbridge.cli.opening import pivot_note
from wordbridge.cli.options import option
from wordbridge.cli.output import (
    ACCURACY_HEADERS,
    TerminalProgress,
    accuracy_cells,
    print_calibration,
    print_json,
    print_scores,
    print_table,
)
from wordbridge.flows.training.run import Dictionary
from wordbridge.formats.dictionaries import Reading
from wordbridge.formats.tables import TableFile
from wordbridge.formats.word_lists import read_groups
from wordbridge.store.home import Store


@click.command()
@options.pair
@click.argument("file", type=options.FILE)
@option("--groups", type=options.FILE, help="A file of word and group, for accuracy by group.")
@option("--errors", "list_errors", is_flag=True, help="List every word whose first answer is wrong.")
@option("--paper-pivots", type=click.IntRange(0), help="With gc: rank among the test words and N pivots.")
@options.together(options.retrieval, options.guess, options.as_json, options.encoding, options.reading, options.store)
def evaluate(
    src: str,
    tgt: str,
    file: Path,
    groups: Path | None,
    list_errors: bool,
    paper_pivots: int | None,
    retrieval: str | None,
    guess: bool,
    as_json: bool,
    encoding: str,
    reading: Reading,
    store: Store,
) -> None:
    """Score the served model against a dictionary."""
    from wordbridge.evaluation.metrics import overlap_warning
    from wordbridge.flows.scoring import score

    progress = TerminalProgress()
    gold = Dictionary.read(TableFile.read(file, encoding), src, tgt, progress, reading=reading)
    labelled = read_groups(TableFile.read(groups, encoding), src, progress) if groups else []
    report = score(store, src, tgt, gold, retrieval, guess, labelled, paper_pivots)
    if report.via:
        progress.note(pivot_note(src, tgt, report.via))
    if report.overlap:
        progress.note(overlap_warning(report))
    if as_json:
        print_json(report)
        return
    print_scores([report])
    for title, parts in (("slice", report.slices), ("frequency rank", report.bands), ("group", report.groups)):
        if parts:
            click.echo()
            print_table((title, *ACCURACY_HEADERS), ([part.name, *accuracy_cells(part)] for part in parts))
    click.echo(
        f"\nHubness {report.hubness}; the worst hubs: {', '.join(f'{hub.word} ({hub.count})' for hub in report.hubs)}"
    )
    print_calibration(report)
    if list_errors:
        click.echo()
        rows = ([error.word, error.answer, ", ".join(error.expected), error.rank] for error in report.errors)
        print_table(("word", "first answer", "expected", "its rank"), rows)


COMMANDS = [evaluate]
