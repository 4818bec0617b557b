"""Runs the product's commands, and real servers on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
import psutil
from click.testing import CliRunner

from wordbridge.cli.main import commands
from wordbridge.flows.machine import SMALL_ENCODER, Machine
from wordbridge.flows.training import train as flow
from wordbridge.flows.training.run import Dictionary, Run, TrainOptions
from wordbridge.glossary.database import Glossary
from wordbridge.progress import SILENT
from wordbridge.settings import Settings
from wordbridge.store.language import Language
from wordbridge.store.manifests import Origin

WORDBRIDGE = [sys.executable, "-m", "wordbridge.cli"]
SERVE = [sys.executable, "-X", "forked", "-m", "wordbridge.cli", "serve"]  # See fork_server.py.


def cli(store, *arguments, code=0):
    result = CliRunner().invoke(commands, [*map(str, arguments), "--home", str(store.home)], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def cli_json(store, *arguments):
    return json.loads(cli(store, *arguments, "--json").stdout)


def refusal(store, *arguments):
    """The one line that a refused command prints."""
    (line,) = cli(store, *arguments, code=1).stderr.splitlines()
    return line


def train(store, src, tgt, seeds=None, test=None, force=False, machine=None, if_better=False, **settings):
    dictionary, test = (Dictionary(rows, Origin(name="pairs")) if rows else None for rows in (seeds, test))
    options = TrainOptions(force=force, if_better=if_better, no_dictionary=not seeds)
    run = Run(src, tgt, settings=Settings(**settings), options=options, dictionary=dictionary, test=test)
    return flow.train(store, run, machine or Machine(model=SMALL_ENCODER), SILENT)


def inputs_of(store, run):
    from wordbridge.flows.training.inputs import Inputs

    languages = tuple(Language(store.language(name)) for name in (run.source, run.target))
    return Inputs.of(store, run, languages, Glossary(store, run.source, run.target), SILENT)


def bearer(key):
    return {"authorization": f"Bearer {key}"}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=90):
    """Waits for a true value, and returns it."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if value := condition():
                return value
        time.sleep(0.02)
    raise AssertionError(f"not so after {seconds} s")


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def spawned(command, log=None, printed=None, **options):
    process = subprocess.Popen(
        list(map(str, command)), start_new_session=True, stdout=printed or log, stderr=log, **options
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Server(httpx.Client):
    def job(self, kind, **body):
        response = self.post(f"/jobs/{kind}", json=body)
        assert response.status_code == 202, response.text
        return response.headers["location"]

    def finished(self, location):
        return eventually(lambda: (job := self.get(location).json())["finished"] and job)

    def upload(self, path, **query):
        response = self.post("/uploads", content=path.read_bytes(), params={"name": path.name, **query})
        assert response.status_code == 201, response.text
        return response.json()["id"]

    def metric(self, series):
        lines = self.get("/metrics").text.splitlines()
        return sum(float(line.rpartition(" ")[2]) for line in lines if line.startswith(series))


@contextmanager
def serving(store, *flags, command=SERVE, **options):
    """The client sends the store's own key, if the server has one. `server.stranger` sends none.

    There is a `server.process` only in a test that asks for `fresh_processes`.
    """
    port = free_port()
    log_path = store.home.parent / f"server-{port}.log"
    with (
        log_path.open("wb") as log,
        log_path.with_suffix(".out").open("wb") as printed,
        spawned([*command, "--home", store.home, "--port", port, *flags], log, printed, **options) as process,
        Server(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as server,
        httpx.Client(base_url=server.base_url, timeout=60, trust_env=False) as server.stranger,
    ):
        server.log, server.port = log_path, port
        if "TESTS_FORK_SERVERS" not in os.environ:
            server.process = process
        eventually(lambda: process.poll() is not None or server.get("/ready").is_success)
        assert process.poll() is None, log_path.read_text()
        server.printed = log_path.with_suffix(".out").read_text()
        server.key = server.printed.partition("#key=")[2].strip()
        if server.key:
            server.headers["authorization"] = f"Bearer {server.key}"
        yield server


@contextmanager
def redis_server(port=None):
    port = port or free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with spawned(command, subprocess.DEVNULL) as process:
        process.port, process.url = port, f"redis://127.0.0.1:{port}/0"

        def listens():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        eventually(listens)
        yield process
