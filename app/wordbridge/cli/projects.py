"""The commands `project` and `key`, and their subcommands."""

from pathlib import Path
from typing import get_args

import click

from wordbridge.cli import options
from wordbridge.cli.output import TerminalProgress, print_json, print_table
from wordbridge.errors import InputError
from wordbridge.progress import first_few
from wordbridge.projects import keys
from wordbridge.projects.records import Role
from wordbridge.store.home import DEFAULT_PROJECT, Store


@click.group()
def project() -> None:
    """Keep each client apart, in a project of its own."""


@project.command("create")
@click.argument("name")
@click.option("--base", metavar="PROJECT", help="A project to build on. All of it can be read from the new one.")
@click.option("--from", "source", type=options.FILE, metavar="FOLDER", help="Begin as a copy of this store.")
@options.home
def create_project(name: str, base: str | None, source: Path | None, home: str | None) -> None:
    """Make a project. A running server serves it at once, at /projects/NAME/."""
    from wordbridge.flows import projects

    projects.create_project(Store(home, name), base, source, TerminalProgress())
    click.echo(f"Created the project {name}. Add --project {name} to a command to work in it.")


@project.command("list")
@options.together(options.as_json, options.home)
def list_projects(as_json: bool, home: str | None) -> None:
    """List the store's projects."""
    from wordbridge.flows.projects import project_summaries

    summaries = project_summaries(Store(home))
    if as_json:
        print_json({"projects": summaries})
        return
    rows = ([one.name, one.base, one.problem or first_few(one.pairs), one.keys] for one in summaries)
    print_table(("project", "base", "pairs", "keys"), rows)


@project.command("delete")
@click.argument("name")
@click.option("--confirm", metavar="NAME", help="The project's name again. Without it, you are asked for it.")
@options.home
def delete_project(name: str, confirm: str | None, home: str | None) -> None:
    """Erase all of a project: its pairs, documents, glossaries, jobs and keys. This cannot be undone."""
    from wordbridge.jobs import deleting

    store = Store(home, name)
    deleting.check_can_be_deleted(store)
    if confirm is None:
        confirm = click.prompt(f"This erases all of the project {name}, for good. Type its name to go on", err=True)
    if confirm.strip() != name:
        raise InputError(f"that is not the name {name}, so nothing was deleted")
    deleting.delete_project(store)
    click.echo(f"Deleted the project {name}. Backups, and files that were downloaded, remain.")


@click.group(invoke_without_command=True)
@options.home
@click.option("--project", hidden=True)
@click.pass_context
def key(context: click.Context, home: str | None, project: str | None) -> None:
    """Print the store's own key, which opens every project. Its commands manage the keys of one project."""
    if context.invoked_subcommand:
        if project or context.get_parameter_source("home") == click.core.ParameterSource.COMMANDLINE:
            raise click.UsageError(f"put --home and --project after `{context.invoked_subcommand}`")
    elif project not in (None, DEFAULT_PROJECT):
        raise InputError(
            "the store's own key opens every project, so do not hand it on",
            command=f"make one for this project with `wordbridge key create NAME --role ROLE --project {project}`",
        )
    else:
        click.echo(keys.owners_key(Store(home)))


@key.command("create")
@click.argument("name")
@options.option(
    "--role",
    type=click.Choice(get_args(Role)),
    required=True,
    help="A reader looks up and checks. A reviewer also changes the glossary. A manager also uploads and runs jobs.",
)
@options.store
def create_key(name: str, role: Role, store: Store) -> None:
    """Make a key for one project, and print it. It is shown only this once."""
    _, secret = keys.create_key(store, name, role)
    click.echo(secret)


@key.command("list")
@options.together(options.as_json, options.store)
def list_keys(as_json: bool, store: Store) -> None:
    """List the names and roles of a project's keys."""
    listed = keys.list_keys(store)
    if as_json:
        print_json({"keys": listed})
    else:
        rows = ([one.name, one.role, f"{one.created:%Y-%m-%d %H:%M} UTC"] for one in listed)
        print_table(("key", "role", "created"), rows)


@key.command("revoke")
@click.argument("name")
@options.store
def revoke_key(name: str, store: Store) -> None:
    """Revoke a key. Every server stops taking it within two seconds."""
    click.echo(f"Revoked the key {keys.revoke_key(store, name).name} of the project {store.project}.")


COMMANDS = [project, key]
