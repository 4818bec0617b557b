"""Starts servers, jobs and child processes as forks of a process that has imported their modules already.

The tests start hundreds of such processes, and most would spend longer on their imports than on their work.
`startup/sitecustomize.py` sends them here. A test that watches or signals one asks for the fixture `fresh_processes`.
"""

import atexit
import fcntl
import gc
import marshal
import os
import resource
import runpy
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path

from support.short_training import shorten_training

_TEXT_LIBRARIES = ["babel.core", "langcodes", "openpyxl", "simplemma", "stopwordsiso", "wordfreq", "xlsxwriter"]
# What each module goes on to import. As in the product, only a job has torch.
PRELOADED = {
    "wordbridge.cli": ["wordbridge.cli.main", "wordbridge.api.server", "wordbridge.api.application"],
    "wordbridge.flows.child": [
        "wordbridge.api.application",
        "wordbridge.flows.training.indexing",
        "wordbridge.sources.documents.spooling",
    ],
    "wordbridge.jobs.execution": [
        "wordbridge.jobs.execution",
        "wordbridge.flows.memories.extracting",
        "wordbridge.flows.training.train",
        "torch._dynamo",
    ],
}


@contextmanager
def fork_servers():
    """Runs one for each module, and gives the variables that send a new process to them."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="forks-"))
        for module in PRELOADED:
            with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
                listener.bind(f"{folder}/{module}")
                listener.listen()
                command = [sys.executable, "-m", __name__, module, str(listener.fileno())]
                options = {"cwd": Path(__file__).parents[1], "stdin": subprocess.PIPE, "process_group": 0}
                stack.enter_context(subprocess.Popen(command, pass_fds=[listener.fileno()], **options))
        paths = [str(Path(__file__).with_name("startup")), os.environ.get("PYTHONPATH")]
        yield {"TESTS_FORK_SERVERS": folder, "PYTHONPATH": os.pathsep.join(filter(None, paths))}


def serve(module, listener):
    """Ends when standard input closes. Imports nothing until it is needed."""
    is_loaded = False
    while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
        if not is_loaded:
            preload(module)
            is_loaded = True
        with listener.accept()[0] as connection:
            if os.fork() == 0:
                listener.close()
                try:
                    run(connection)
                finally:
                    os._exit(1)
    os._exit(0)


def preload(module):
    gc.set_threshold(100_000)
    for name in PRELOADED[module] + _TEXT_LIBRARIES:
        import_module(name)
    if "torch" in sys.modules:
        shorten_training()
    if module != "wordbridge.cli":
        sys.modules.pop(module, None)  # It will run as `__main__`.
    del sys.path[0]  # The product must not find the tests' modules.
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # So that no fork is left as a zombie.


def run(connection):
    """Takes the place of the process at the other end, runs its module, and sends it the exit status."""
    os.setpgid(0, 0)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    request, received, _, _ = socket.recv_fds(connection, 2**20, 64)
    sys.argv, environment, folder, limits, numbers = marshal.loads(request)
    link = take_descriptors(connection.detach(), received, numbers)
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    tempfile.tempdir = None
    for kind, limit in limits.items():
        resource.setrlimit(kind, limit)
    threading.Thread(target=die_with, args=[link], daemon=True).start()
    status = 0
    try:
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    except SystemExit as stop:
        status = stop.code or 0
    except Exception:
        traceback.print_exc()
        status = 1
    atexit._run_exitfuncs()
    sys.stdout.flush()
    os.write(link, bytes([status]))


def take_descriptors(link, received, numbers):
    """Gives each received descriptor the number that it had. Returns the link's new number."""
    moved = [fcntl.fcntl(one, fcntl.F_DUPFD_CLOEXEC, max(numbers) + 1) for one in (link, *received)]
    for one in (link, *received):
        os.close(one)
    for one, number in zip(moved[1:], numbers, strict=True):
        os.dup2(one, number)
        os.close(one)
    sys.stdin = os.fdopen(0, closefd=False)
    sys.stdout = os.fdopen(1, "w", closefd=False)
    sys.stderr = os.fdopen(2, "w", buffering=1, errors="backslashreplace", closefd=False)
    return moved[0]


def die_with(link):
    with suppress(OSError):
        os.read(link, 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    serve(sys.argv[1], socket.socket(fileno=int(sys.argv[2])))
