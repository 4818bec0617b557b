"""Options that several commands share. Each can also be set as a WORDBRIDGE_* variable."""

import os
from collections.abc import Callable, Sequence
from functools import wraps
from glob import glob
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import click
from pydantic import BaseModel

from wordbridge import limits, settings, system
from wordbridge.flows.body import CapOptions
from wordbridge.flows.machine import LARGE_ENCODER, SMALL_ENCODER
from wordbridge.flows.training.run import ServingOptions
from wordbridge.formats.dictionaries.reading import Reading, Role, assignments
from wordbridge.formats.exports import FORMATS
from wordbridge.methods import METHOD_NAMES
from wordbridge.projects.records import open_project
from wordbridge.retrieval.rules import RULES
from wordbridge.settings import Options
from wordbridge.store.home import DEFAULT_PROJECT, check_name, target_names
from wordbridge.term_kinds import KIND_HELP, KindChoice

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

FILE = click.Path(path_type=Path)


class Unsplit(click.types.StringParamType):
    """A string option whose environment variable is one value. click would split it at spaces, which a key may hold."""

    def split_envvar_value(self, rv: str) -> Sequence[str]:
        return [rv]


def option(*names: str, **details: Any) -> Decorator:
    """Returns a click option that can also be set as WORDBRIDGE_FLAG_NAME."""
    flag = max((name.partition("/")[0] for name in names if name.startswith("-")), key=len)
    return click.option(*names, envvar=f"WORDBRIDGE_{flag.strip('-').replace('-', '_').upper()}", **details)


def together(*decorators: Decorator) -> Decorator:
    """Returns one decorator that applies all these decorators."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def paths_argument(metavar: str, required: bool = True) -> Decorator:
    return click.argument("paths", metavar=metavar, nargs=-1, required=required, type=FILE, callback=_expand_wildcards)


def _expand_wildcards(_: click.Context, __: click.Parameter, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    """Does for `*.po` what the shell does on other systems. A path that exists is never a pattern."""
    if system.SHELL_EXPANDS_WILDCARDS:
        return paths
    expanded = []
    for path in paths:
        matches = [] if os.path.lexists(path) else sorted(glob(str(path)))  # noqa: PTH207
        expanded += [Path(match) for match in matches] or [path]
    return tuple(expanded)


def name_argument(name: str, **details: Any) -> Decorator:
    return click.argument(name, callback=lambda _, __, value: value and check_name(value), **details)


pair = together(name_argument("src"), name_argument("tgt"))
pairs = together(
    name_argument("src"),
    click.argument("targets", metavar="TGT[,TGT]...", callback=lambda _, __, value: value and target_names(value)),
)
home = option("--home", metavar="FOLDER", help="The store.")
any_project = together(home, option("--project", metavar="NAME", help="Only this project. By default, all."))
encoding = option("--encoding", default="utf-8", help="The text encoding of the input files.")
k = option("-k", type=click.IntRange(1, limits.K), default=10, help="How many results per word.")
retrieval = option("--retrieval", type=click.Choice(RULES), help="A rule's plain ranking, in place of the default.")
guess = option("--guess", is_flag=True, help="Answer words outside the vocabulary too.")
distinct = option("--distinct", is_flag=True, help="Only the best form of each lemma.")
examples = option("--examples", is_flag=True, help="Add sentences from the documents, if a language has any.")


def output_as(formats: Sequence[str]) -> Decorator:
    """Returns the options `-o` and `--format`. The first format is the default."""
    default = f"By default {formats[0]}, or what the output's name implies."
    return together(output_file, option("--format", "form", type=click.Choice(formats), help=default))


output_file = option("-o", "--output", type=FILE, help="Write to this file, whole or not at all.")
output = output_as(list(FORMATS))
as_json = option("--json", "as_json", is_flag=True, help="Print JSON.")
mirror = option("--mirror", default="https://dl.fbaipublicfiles.com", help="Where the fastText and MUSE files are.")
machine = together(
    option("--device", type=click.Choice(["auto", "cpu", "cuda"]), default="auto", help="Where to compute."),
    option(
        "--model",
        default="",
        help="The encoder: a name on the model hub, or a folder. "
        f"By default, {LARGE_ENCODER} to train with and {SMALL_ENCODER} to add a language.",
    ),
)


def store(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds `--home` and `--project`. The command gets them as one `store`, which is also the context's `obj`."""

    @wraps(command)
    def with_store(*, home: str | None, project: str, **given: Any) -> Any:
        opened = click.get_current_context().obj = open_project(home, project)
        return command(**given, store=opened)

    project = option("--project", metavar="NAME", default=DEFAULT_PROJECT, help="The project, such as one client's.")
    return together(home, project)(with_store)


def reading(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the flags that say how to read a dictionary. The command gets them as one `reading`."""

    @wraps(command)
    def with_reading(*, columns: Any, statuses: Any, **given: Any) -> Any:
        others = {name: given.pop(name) for name in ("header", "commas", "sentences", "approve_all")}
        return command(**given, reading=Reading(assignments(columns), assignments(statuses), **others))

    roles = ", ".join(get_args(Role))
    several = {"type": Unsplit(), "multiple": True}
    return together(
        option(
            "--column",
            "columns",
            metavar="NAME=ROLE",
            help=f"A column's header or number, and its role: {roles}. Repeatable.",
            **several,
        ),
        option(
            "--status",
            "statuses",
            metavar="VALUE=MEANING",
            help="A status, and its meaning: approved, rejected or skipped. Repeatable.",
            **several,
        ),
        option("--header/--no-header", default=None, help="Whether the first row is a header, if that is misjudged."),
        option(
            "--commas", type=click.Choice(["list", "text"]), help="Whether commas separate terms, or belong to them."
        ),
        option(
            "--sentences", type=click.Choice(["skip", "keep"]), help="Read a file of mostly sentences all the same."
        ),
        option("--approve-all", is_flag=True, help="Approve the rows that have no status, the model's too."),
    )(with_reading)


def flags(kind: type[BaseModel], *left_out: str) -> Decorator:
    """Makes a flag for each field of a model. A field that is true by default also gets `--no-NAME`."""
    made = []
    for name, field in kind.model_fields.items():
        flag = name.replace("_", "-")
        details: dict[str, Any] = {"type": field.annotation}
        if field.annotation is bool:
            details = {"is_flag": True}
            if field.default:
                flag = f"{flag}/--no-{flag}"
        elif name == "method" or get_origin(field.annotation) is Literal:
            details = {"type": click.Choice(METHOD_NAMES if name == "method" else get_args(field.annotation))}
        if name not in left_out:
            made.append(option(f"--{flag}", default=field.default, help=field.description, **details))
    return together(*made)


if_better, document_cap = flags(ServingOptions), flags(CapOptions)
term_kind = option("--kind", type=click.Choice(get_args(KindChoice)), default="term", help=KIND_HELP)
only_new = option("--only-new", is_flag=True, help="Only the terms that the pair's latest documents brought.")
partner = option(
    "--tgt",
    "partner",
    metavar="LANG",
    callback=lambda _, __, name: name and check_name(name),
    help="The other language, where several pairs have documents in this one.",
)


def given(values: dict[str, Any]) -> dict[str, Any]:
    """Returns the values of a command that the user has set."""
    source = click.get_current_context().get_parameter_source
    return {name: value for name, value in values.items() if source(name) != click.core.ParameterSource.DEFAULT}


def checked(kind: type[Options], /, **values: Any) -> Options:
    """Returns the values as validated options. An error names the flag that is wrong."""
    return settings.parse_options(kind, lambda name: f"--{name.replace('_', '-')}", **values)
