"""Calls functions in a child process, which never outlives its parent.

`multiprocessing` would run the user's main script again in the child, and a fork after a threaded search hangs.
"""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import Any, Self

from wordbridge.errors import UnavailableError


class Child:
    """Starts on its first call, and again if it has died. One call at a time."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def pid(self) -> int | None:
        process = self._process
        return process.pid if process else None

    def call(self, module: str, function: str, *arguments: object) -> Any:
        """By name, so that the caller need not import what the child does."""
        if self._process is None or self._process.poll() is not None:
            self.close()
            command = [sys.executable, "-P", "-m", __name__]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0)
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            pickle.dump((module, function, arguments), requests)
            requests.flush()
            result, error = pickle.load(replies)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            self.close()
            raise UnavailableError(f"the {self._title} process died, perhaps out of memory; nothing changed") from None
        if error:
            raise error
        return result

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(BrokenPipeError), process:
                process.kill()


def _serve() -> None:
    replies, requests = os.fdopen(os.dup(1), "wb"), SimpleQueue[Any]()
    os.dup2(2, 1)  # What a library prints must not get among the replies.

    def listen() -> None:
        try:
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        module, function, arguments = requests.get()
        try:
            reply: tuple[Any, Exception | None] = getattr(import_module(module), function)(*arguments), None
        except Exception as error:
            error.add_note(traceback.format_exc())
            reply = None, error
        replies.write(pickle.dumps(reply))
        replies.flush()


if __name__ == "__main__":
    _serve()
