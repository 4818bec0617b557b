"""The commands `versions`, `rollback`, `verify`, `prune`, `backup` and `restore`."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import click

from wordbridge.cli import options
from wordbridge.cli.options import option
from wordbridge.cli.output import TerminalProgress, print_json, print_table
from wordbridge.errors import DamagedError, NotFoundError, UnavailableError
from wordbridge.flows.machine import Machine
from wordbridge.glossary.database import Glossary
from wordbridge.progress import first_few
from wordbridge.projects.records import all_projects, open_project, read_record
from wordbridge.store import upkeep
from wordbridge.store.home import Store
from wordbridge.store.listing import version_summaries
from wordbridge.store.shelf import Shelf

any_names = options.together(options.name_argument("src", required=False), options.name_argument("tgt", required=False))


def _shelves(store: Store, src: str | None, tgt: str | None) -> list[Shelf]:
    """Returns the shelf of the pair, the language or the space that is named, or else all shelves."""
    if src is None:
        return store.shelves()
    if tgt:
        shelf = store.pair_shelf(src, tgt)
    elif src in store.spaces():
        shelf = store.space_shelf(src)
    else:
        shelf = store.language_shelf(src)
    if not shelf.versions():
        raise NotFoundError(f"the store has no {shelf.title}; see `wordbridge pairs` and `wordbridge languages`")
    return [shelf]


@click.command()
@options.together(any_names, options.as_json, options.store)
def versions(src: str | None, tgt: str | None, as_json: bool, store: Store) -> None:
    """List the versions of a pair, a language, a space or everything, newest first."""
    found = {shelf.title: version_summaries(shelf) for shelf in _shelves(store, src, tgt)}
    if as_json:
        print_json(found)
        return
    rows = (
        [
            title,
            one.version,
            "yes" if one.served else "",
            one.created and f"{one.created:%Y-%m-%d %H:%M} UTC",
            one.method,
            one.verdict,
            one.p_at_1,
            first_few(one.files, 3),
        ]
        for title, summaries in found.items()
        for one in summaries
    )
    print_table(("of", "version", "served", "created", "method", "verdict", "P@1", "files"), rows)


@click.command()
@options.name_argument("src")
@options.name_argument("tgt", required=False)
@option("--to", metavar="VERSION", help="Any kept version. By default, the one that was served before.")
@options.store
def rollback(src: str, tgt: str | None, to: str | None, store: Store) -> None:
    """Serve an earlier version of a pair, a language or a space."""
    (shelf,) = _shelves(store, src, tgt)
    with store.lock():
        version = shelf.roll_back(to)
    click.echo(f"{shelf.title} is now at version {version.id}.")


def _chosen_projects(home: str | None, project: str | None) -> Iterator[Store]:
    """Yields the project that is named, or all. Where there are several, each is named before its results."""
    store = open_project(home, project)
    store.check_exists()
    projects = [store] if project else all_projects(store)
    for one in projects:
        if len(projects) > 1:
            click.echo(f"Project {one.project}:")
        yield one


@click.command()
@options.together(any_names, options.any_project)
def verify(src: str | None, tgt: str | None, home: str | None, project: str | None) -> None:
    """Check every kept version against its checksums, and every glossary against its history."""
    damaged, has_found, missing = 0, False, None
    for store in _chosen_projects(home, project):
        try:
            damaged += _verify(store, src, tgt)
            has_found = True
        except NotFoundError as error:
            missing = error
    if missing and not has_found:
        raise missing
    if damaged:
        raise DamagedError(f"{damaged} of these cannot be used")


def _verify(store: Store, src: str | None, tgt: str | None) -> int:
    """Returns how many things of one project are damaged."""
    glossaries = [pair for pair in store.glossaries() if src is None or set(pair) == {src, tgt}]
    has_only_glossary = src and tgt and glossaries and not store.pair_shelf(src, tgt).versions()
    shelves = [] if has_only_glossary else _shelves(store, src, tgt)
    damaged = 0

    @contextmanager
    def counting_damage() -> Iterator[None]:
        nonlocal damaged
        try:
            yield
        except (DamagedError, NotFoundError, UnavailableError, OSError) as error:
            click.echo(str(error))
            damaged += 1

    with counting_damage():
        if base := read_record(store).base:
            read_record(store.of_project(base))
    for shelf in shelves:
        kept = shelf.versions()
        with counting_damage():
            if current := shelf.current():
                kept.append(current)
        for version in dict.fromkeys(kept):
            with counting_damage():
                version.verify()
                click.echo(f"{version.title}, version {version.id}, is whole")
    for glossary in (Glossary(store, *pair) for pair in glossaries):
        with counting_damage():
            click.echo(f"{glossary.title}, with {glossary.verify():,} entries, is whole")
    return damaged


@click.command()
@option("--keep", type=click.IntRange(1), default=3, help="How many of the last served versions to keep.")
@option("--job-days", type=click.IntRange(0, 36500), default=7, help="Days to keep finished jobs and uploads.")
@option("--dry-run", is_flag=True, help="Only say what would go.")
@options.any_project
def prune(keep: int, job_days: int, dry_run: bool, home: str | None, project: str | None) -> None:
    """Remove old versions, jobs and uploads. The served, the last sound and the last good version always stay."""
    from wordbridge.jobs.records import Jobs
    from wordbridge.jobs.upkeep import prune_jobs

    done = "Would remove" if dry_run else "Removed"
    for store in _chosen_projects(home, project):
        for version in upkeep.prune(store, keep, TerminalProgress(), dry_run):
            click.echo(f"{done} {version.title}, version {version.id}.")
        click.echo(f"{done} {prune_jobs(Jobs(store), timedelta(days=job_days), dry_run)} old jobs and uploads.")


@click.command()
@click.argument("folder", type=options.FILE)
@options.any_project
def backup(folder: Path, home: str | None, project: str | None) -> None:
    """Copy every glossary with its history, and all documents, into a folder. It is safe while they are in use."""
    from wordbridge.flows.backing_up import back_up

    store = open_project(home, project)
    paths = back_up([store] if project else all_projects(store), folder, TerminalProgress())
    for path in paths:
        click.echo(path)
    if not paths:
        click.echo(f"{store.home} has no glossary and no documents to copy.", err=True)


@click.command()
@click.argument("path", type=options.FILE)
@options.together(options.machine, options.any_project)
def restore(path: Path, device: str, model: str, home: str | None, project: str | None) -> None:
    """Put back the glossaries and the documents of a backup's folder, or one of its files."""
    from wordbridge.flows import backing_up

    for restored in backing_up.restore(Store(home), path, project, Machine(device, model), TerminalProgress()):
        click.echo(f"Restored {restored}.")


COMMANDS = [versions, rollback, verify, prune, backup, restore]
