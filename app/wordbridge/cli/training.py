"""The commands `train` and `compare`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from wordbridge.analysis.codes import language_code
from wordbridge.cli import options
from wordbridge.cli.comparison import plot_comparison, print_comparison
from wordbridge.cli.options import option
from wordbridge.cli.output import TerminalProgress, print_calibration, print_scores, print_table
from wordbridge.errors import InputError
from wordbridge.extras import require
from wordbridge.flows.machine import Machine
from wordbridge.flows.training.run import Dictionary, Run, TrainOptions
from wordbridge.formats.dictionaries import Reading
from wordbridge.formats.tables import TableFile
from wordbridge.progress import Progress
from wordbridge.retrieval.rules import RULES, check_rule
from wordbridge.settings import Settings, pop_fields
from wordbridge.store.home import Store
from wordbridge.store.manifests import PairManifest

MUSE = "muse"
SHOWN_SUSPECTS = 30
QUICK_METHODS = "least-squares,procrustes,cca,vecmap,max-margin,norma"


def _read_dictionaries(
    src: str,
    tgt: str,
    dictionary: str | None,
    test: str | None,
    encoding: str,
    reading: Reading,
    mirror: str,
    progress: Progress,
) -> tuple[Dictionary | None, Dictionary | None]:
    """Returns the training dictionary and the test dictionary, each from a file or from MUSE."""

    def read(name: str | None, part: str) -> Dictionary | None:
        if name is None:
            return None
        if name != MUSE:
            # What the user says of the columns is about the training dictionary, if there is one.
            own = (
                reading
                if part == "train" or dictionary in (None, MUSE, name)
                else replace(reading, columns={}, header=None)
            )
            return Dictionary.read(TableFile.read(Path(name), encoding), src, tgt, progress, reading=own)
        from wordbridge.sources.downloads import MUSE_LICENCE, muse_dictionary

        progress.note(f"The MUSE {part} dictionary is licensed {MUSE_LICENCE}.")
        file = muse_dictionary(mirror, language_code(src), language_code(tgt), part)
        return Dictionary.read(file, src, tgt, progress, MUSE_LICENCE)

    return read(dictionary, "train"), read(test or (MUSE if dictionary == MUSE else None), "test")


@click.command()
@options.pair
@option(
    "--dictionary",
    metavar="FILE",
    help="Word pairs to learn from, or `muse` to fetch the MUSE lists. By default, the served version's.",
)
@option(
    "--test",
    metavar="FILE",
    help="Word pairs to be scored on, or `muse`. Nothing is learned from them, but they count in the verdict "
    "and in --if-better, and so can stop the version from being served.",
)
@options.together(options.flags(TrainOptions), options.flags(Settings))
@options.together(options.encoding, options.reading, options.mirror, options.machine, options.store)
def train(
    src: str,
    tgt: str,
    dictionary: str | None,
    test: str | None,
    encoding: str,
    reading: Reading,
    mirror: str,
    device: str,
    model: str,
    store: Store,
    **flags: Any,
) -> None:
    """Learn a pair in both directions, score it, and publish it as a new version."""
    progress, chosen = TerminalProgress(), options.checked(TrainOptions, **pop_fields(TrainOptions, flags))
    settings = options.checked(Settings, **options.given(flags))
    seeds, gold = _read_dictionaries(src, tgt, dictionary, test, encoding, reading, mirror, progress)
    run = Run(src, tgt, settings=settings, options=chosen, dictionary=seeds, test=gold)
    from wordbridge.flows.training import train as flow

    version = flow.train(store, run, Machine(device, model), progress)
    manifest = PairManifest.of(version)
    if reports := manifest.held_out + manifest.test:
        print_scores(reports, manifest.held_out_reverse + manifest.test_reverse)
        print_calibration((manifest.test or manifest.held_out)[0])
        click.echo()
    if manifest.suspects:
        rows = (
            [one.first_line, one.last_line, one.pairs, one.source, one.target]
            for one in manifest.suspects[:SHOWN_SUSPECTS]
        )
        click.echo("Rows of the dictionary that look wrong:")
        print_table(("from line", "to line", "pairs", src, tgt), rows)
        more = len(manifest.suspects) - SHOWN_SUSPECTS
        click.echo(f"The page and the version's manifest.json have {more:,} more.\n" if more > 0 else "")
    assert manifest.verdict is not None
    click.echo("\n  ".join([f"Verdict: {manifest.verdict.status}", *manifest.verdict.reasons]))
    click.echo(f"Published {src}/{tgt}, version {version.id}, by the method {manifest.settings['method']}.")


@click.command()
@options.pair
@option("--dictionary", metavar="FILE", required=True, help="Word pairs to learn from, or `muse`.")
@option("--test", metavar="FILE", required=True, help="Word pairs to be scored on, or `muse`.")
@option("--methods", default=QUICK_METHODS, help="Methods, joined by commas.")
@option("--rules", default=",".join(RULES), help="Retrieval rules, joined by commas.")
@option("--normalize", "normalizations", multiple=True, help="A normalisation to try; repeat it for several.")
@option("--paper-pivots", type=click.IntRange(0), multiple=True, help="Add gc among the test words and N pivots.")
@option("--seeds", type=click.IntRange(1), help="Train on only so many pairs, drawn at random.")
@option("--repeats", type=click.IntRange(1, 100), default=1, help="Train each method with so many random seeds.")
@option("--rare", is_flag=True, help="Train and test on the rarest third of each dictionary.")
@option("--local", type=click.IntRange(1), help="Instead, set local maps against the global one in N neighbourhoods.")
@option("--format", "style", type=click.Choice(["text", "markdown", "json"]), default="text")
@option("--plot", type=options.FILE, help="Also draw P@1 into this .png, .svg or .pdf file.")
@options.together(
    options.flags(Settings, "method", "normalize"), options.encoding, options.reading, options.mirror, options.machine
)
@options.store
def compare(
    src: str,
    tgt: str,
    dictionary: str,
    test: str,
    methods: str,
    rules: str,
    normalizations: tuple[str, ...],
    paper_pivots: tuple[int, ...],
    seeds: int | None,
    repeats: int,
    rare: bool,
    local: int | None,
    style: str,
    plot: Path | None,
    encoding: str,
    reading: Reading,
    mirror: str,
    device: str,
    model: str,
    store: Store,
    **settings: Any,
) -> None:
    """Train several methods without publishing, and print the table of method by rule."""
    progress, machine = TerminalProgress(), Machine(device, model)
    method_names, rule_names = ([name.strip() for name in names.split(",")] for names in (methods, rules))
    trials = [
        options.checked(Settings, method=method, **settings | ({"normalize": normalize} if normalize else {}))
        for method in method_names
        for normalize in normalizations or [""]
    ]
    for rule in rule_names:
        check_rule(rule)
    if plot:
        require("matplotlib", "plot")
        if plot.suffix not in (".png", ".svg", ".pdf") or not plot.parent.is_dir():
            raise InputError(f"{plot}: --plot needs a .png, .svg or .pdf file in a folder that exists")
    pairs, gold = _read_dictionaries(src, tgt, dictionary, test, encoding, reading, mirror, progress)
    run = Run(src, tgt, settings=options.checked(Settings, **settings), dictionary=pairs, test=gold)
    from wordbridge.flows.comparing import methods as comparing
    from wordbridge.flows.comparing.local_maps import compare_local_maps
    from wordbridge.flows.training.inputs import inputs_to_compare

    with inputs_to_compare(store, run, progress) as inputs:
        if local:
            inputs = comparing.with_fewer_pairs(inputs, rare, seeds)
            found = (compare_local_maps(inputs.with_settings(trial), local, machine, progress) for trial in trials)
            rows = [row.model_dump() for study in found for row in study]
        else:
            study = comparing.Study(trials, rule_names, list(paper_pivots), rare, seeds, repeats)
            rows = [row.model_dump() for row in comparing.compare(inputs, study, machine, progress)]
    print_comparison(rows, style)
    if plot:
        plot_comparison(rows, plot)


COMMANDS = [train, compare]
