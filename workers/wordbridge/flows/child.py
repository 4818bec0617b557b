"""Calls functions in a child process, which never outlives its parent.

`multiprocessing` would run the user's main script again in the child, and a fork after a threaded search hangs.
"""

import atexit
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
import traceback
from collections.abc import Sequence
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
        self._channel: socket.socket | None = None  # For descriptors, which a pipe cannot carry.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def pid(self) -> int | None:
        process = self._process
        return process.pid if process else None

    def call(self, module: str, function: str, *arguments: object, descriptors: Sequence[int] = ()) -> Any:
        """Calls a function by name, so that the caller need not import what the child does.

        The child's copies of any `descriptors` are the function's last arguments, and are closed after it.
        """
        if self._process is None or self._process.poll() is not None:
            self._start()
        assert self._process and self._channel
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            if descriptors:
                socket.send_fds(self._channel, [b"."], descriptors)
            pickle.dump((module, function, arguments, len(descriptors)), requests)
            requests.flush()
            result, error = pickle.load(replies)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            self.close()
            raise UnavailableError(f"the {self._title} process died, perhaps out of memory; nothing changed") from None
        if error:
            raise error
        return result

    def _start(self) -> None:
        self.close()
        self._channel, far_end = socket.socketpair()
        with far_end:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(far_end.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                pass_fds=[far_end.fileno()],
                process_group=0,
            )

    def close(self) -> None:
        if self._channel:
            self._channel.close()
        process, self._process = self._process, None
        if process:
            with suppress(BrokenPipeError), process:
                process.kill()


def _serve(channel: socket.socket) -> None:
    replies, requests = os.fdopen(os.dup(1), "wb"), SimpleQueue[Any]()
    os.dup2(2, 1)  # What a library prints must not get among the replies.

    def listen() -> None:
        try:
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        finally:
            # The parent has died. Temporary folders may hold the user's words, so they go first.
            signal.alarm(5)
            atexit._run_exitfuncs()
            os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        module, function, arguments, count = requests.get()
        descriptors = socket.recv_fds(channel, 1, count)[1] if count else []
        try:
            called = getattr(import_module(module), function)
            reply: tuple[Any, Exception | None] = called(*arguments, *descriptors), None
        except Exception as error:
            error.add_note(traceback.format_exc())
            reply = None, error
        for descriptor in descriptors:
            os.close(descriptor)
        replies.write(pickle.dumps(reply))
        replies.flush()


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
