"""Checks the docs' commands that need the network or real data, as far as they can be checked without those."""

import argparse
import re
import runpy
import shlex
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml

from wordbridge.cli.main import commands

ROOT = Path(__file__).parents[2]


def dry_run(line):
    program, *arguments = shlex.split(re.split(r" [|>] ", line)[0], comments=True)
    CHECKS[Path(program).name](*arguments)


def check_wordbridge(name, *arguments):
    commands.commands[name].make_context(name, list(arguments))


def check_pip(action, requirement):
    """It installs the checkout, with extras that exist."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    asked = re.fullmatch(r"\.(?:\[(.+)\])?", requirement)
    assert action == "install" and asked
    assert not asked[1] or set(asked[1].split(",")) <= set(project["optional-dependencies"])


def check_make(*arguments):
    """The target exists and uses each variable. The benchmark or the command that it would run is checked too."""
    command = ["env", "LC_ALL=C", "make", "--dry-run", *arguments]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    # The name of a folder is accepted too, with nothing to do.
    assert result.returncode == 0 and "Nothing to be done" not in result.stdout, result.stderr
    for _, value in (one.split("=", 1) for one in arguments if "=" in one):
        assert f" {value}" in result.stdout
    for line in re.findall(r"(?m)^\.venv/bin/(?:python -m benchmarks|wordbridge).*", result.stdout):
        dry_run(line)


class _ParsedError(Exception):
    pass


def check_benchmark(flag, module, *arguments):
    """It is imported, and runs until it has accepted its arguments."""
    path, parse_args = ROOT / f"{module.replace('.', '/')}.py", argparse.ArgumentParser.parse_args

    def parse_and_stop(parser):
        parse_args(parser, arguments)
        raise _ParsedError

    assert flag == "-m" and "parse_args()" in path.read_text(encoding="utf-8")
    with pytest.MonkeyPatch.context() as patched, pytest.raises(_ParsedError):
        patched.syspath_prepend(ROOT)
        patched.setattr(argparse.ArgumentParser, "parse_args", parse_and_stop)
        runpy.run_path(str(path), run_name="__main__")


def check_docker(tool, *arguments):
    """Each profile that it names is in the Compose file."""
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text(encoding="utf-8"))["services"]
    profiles = {name for service in services.values() for name in service.get("profiles", [])}
    assert tool == "compose" and set(re.findall(r"--profile (\S+)", " ".join(arguments))) <= profiles


CHECKS = {
    "wordbridge": check_wordbridge,
    "pip": check_pip,
    "make": check_make,
    "python": check_benchmark,
    "docker": check_docker,
}
