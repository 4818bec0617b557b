"""The commands `align` and `spaces`."""

from pathlib import Path

import click

from wordbridge.cli import options
from wordbridge.cli.options import option
from wordbridge.cli.output import TerminalProgress, print_json, print_table
from wordbridge.flows.aligning.membership import Alignment
from wordbridge.flows.machine import Machine
from wordbridge.flows.training.run import Dictionary
from wordbridge.formats.dictionaries import Reading
from wordbridge.formats.tables import TableFile
from wordbridge.store.home import Store, check_name
from wordbridge.store.listing import space_summaries
from wordbridge.store.manifests import SpaceManifest


@click.command()
@options.name_argument("name")
@click.argument("languages", nargs=-1, required=True, type=check_name)
@click.option(
    "--dictionary",
    "dictionaries",
    type=(check_name, check_name, options.FILE),
    multiple=True,
    metavar="SRC TGT FILE",
    envvar="WORDBRIDGE_ALIGN_DICTIONARY",
    help="Word pairs, besides those that the space, the trained pairs and the glossaries have. Repeatable.",
)
@option("--refit", is_flag=True, help="Move the maps of the languages that are in the space already.")
@options.if_better
@options.together(options.encoding, options.reading, options.machine, options.store)
def align(
    name: str,
    languages: tuple[str, ...],
    dictionaries: tuple[tuple[str, str, Path], ...],
    refit: bool,
    force: bool,
    if_better: bool,
    encoding: str,
    reading: Reading,
    device: str,
    model: str,
    store: Store,
) -> None:
    """Put languages into one space, or let more join one. Any two members then translate."""
    from wordbridge.flows.aligning import align as flow

    progress = TerminalProgress()
    given = [
        (src, tgt, Dictionary.read(TableFile.read(path, encoding), src, tgt, progress, reading=reading))
        for src, tgt, path in dictionaries
    ]
    run = Alignment(name, list(languages), given, refit, force, if_better=if_better)
    version = flow.align(store, run, Machine(device, model), progress)
    for member in SpaceManifest.of(version).members:
        click.echo("\n  ".join([f"{member.language}: {member.verdict.status}", *member.verdict.reasons]))
    click.echo(f"The space {name} is at version {version.id}.")


@click.command()
@options.together(options.as_json, options.store)
def spaces(as_json: bool, store: Store) -> None:
    """List the store's spaces and their languages."""
    summaries = space_summaries(store)
    if as_json:
        print_json({"spaces": summaries})
    elif summaries:
        rows: list[list[object]] = [[one.name, one.problem] for one in summaries if one.problem]
        rows += [
            [space.name, space.version, one.language, one.seed_pairs, one.p_at_1, one.verdict.status]
            for space in summaries
            for one in space.members
        ]
        print_table(("space", "version", "language", "pairs", "P@1", "verdict"), rows)
    else:
        click.echo(f"{store.home} has no spaces; make one with `wordbridge align NAME LANG...`.", err=True)


COMMANDS = [align, spaces]
