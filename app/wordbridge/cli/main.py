"""Gathers the commands, and turns errors into one line."""

import atexit
import errno
import gc
import io
import os
import sys
from typing import Any

import click

from wordbridge import system
from wordbridge.cli import (
    checking,
    consistency,
    doctor,
    evaluating,
    exploring,
    extracting,
    glossary,
    languages,
    projects,
    serving,
    spaces,
    training,
    translating,
    versions,
    whole_texts,
)
from wordbridge.errors import WordbridgeError, describe_os_error


class _GroupWithShortErrors(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WordbridgeError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if error.errno in system.BROKEN_PIPE and not error.filename:
                raise BrokenPipeError(errno.EPIPE, error.strerror) from None  # click then exits with no message.
            raise click.ClickException(
                f"{describe_os_error(error)}; nothing changed, so {_remedy(error)} and try again"
            ) from None
        except MemoryError:
            raise click.ClickException("out of memory; nothing changed, so try again with fewer words") from None
        except ModuleNotFoundError as error:
            raise click.ClickException(
                f"this needs {error.name}, which is missing; use a full install of wordbridge, or the worker image"
            ) from None


def _remedy(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
        return "free some space"
    return "close any program that has it open, check the path," if system.may_be_in_use(error) else "check the path"


@click.group(cls=_GroupWithShortErrors, context_settings={"show_default": True, "help_option_names": ["-h", "--help"]})
@click.version_option(package_name="wordbridge", prog_name="wordbridge")
def commands() -> None:
    """Word translation from word embeddings. Every flag can also be set as WORDBRIDGE_FLAG_NAME."""


for _module in (
    extracting,
    languages,
    training,
    spaces,
    translating,
    whole_texts,
    checking,
    consistency,
    evaluating,
    exploring,
    glossary,
    projects,
    serving,
    versions,
    doctor,
):
    for _command in _module.COMMANDS:
        commands.add_command(_command)


def main() -> None:
    # Huge pages for torch's large tensors: faulting them in 4 kB at a time is a tenth of a build.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    # By default the garbage collector scans torch's modules and every word list many times, which takes seconds.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # Otherwise it scans them all once more when the process ends.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Output is the same whatever the system and the locale, as files are.
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")
    # click would also expand a word such as `what?` or `$HOME`. `options.paths_argument` expands only paths.
    commands(prog_name="wordbridge", windows_expand_args=False)
