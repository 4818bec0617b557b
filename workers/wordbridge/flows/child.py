"""Calls functions in a child process, which never outlives its parent.

`multiprocessing` would run the user's main script again in the child, and a fork after a threaded search hangs.
"""

import atexit
import faulthandler
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from typing import Any, BinaryIO, Self

from wordbridge import system
from wordbridge.errors import UnavailableError


class Child:
    """A child process that takes one call at a time. It starts on the first call, and again if it has died."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._channel: system.DescriptorChannel | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def pid(self) -> int | None:
        channel = self._channel
        return channel.process.pid if channel else None

    def call(self, module: str, function: str, *arguments: object, descriptors: Sequence[int] = ()) -> Any:
        """Calls a function by name, so that the caller need not import what the child does.

        The child's copies of any `descriptors` are the function's last arguments, and are closed after it.
        """
        if self._channel is None or self._channel.process.poll() is not None:
            self.close()
            self._channel = system.DescriptorChannel(["-m", __name__], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        requests, replies = self._channel.process.stdin, self._channel.process.stdout
        assert requests and replies
        try:
            pickle.dump((module, function, arguments, self._channel.send(descriptors)), requests)
            requests.flush()
            result, error = pickle.load(replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            raise UnavailableError(f"the {self._title} process died, perhaps out of memory; nothing changed") from None
        if error:
            raise error
        return result

    def close(self) -> None:
        channel, self._channel = self._channel, None
        if channel:
            channel.close()
            with suppress(OSError), channel.process:  # The pipe to a dead process cannot be flushed.
                channel.process.kill()


def _take_standard_input() -> BinaryIO:
    """Returns the pipe from the parent, and puts an empty input in its place.

    On Windows, a library that looks at standard input while it loads would hang as long as a thread reads from it.
    """
    pipe = os.fdopen(os.dup(0), "rb")
    with Path(os.devnull).open("rb") as empty:
        os.dup2(empty.fileno(), 0)
    return pipe


def lower_priority() -> None:
    """Lets lookups on the same machine come before this process."""
    import psutil

    with suppress(psutil.AccessDenied):  # It is lower already.
        psutil.Process().nice(system.LOW_PRIORITY)


def _serve(address: int) -> None:
    pipe, replies, requests = _take_standard_input(), os.fdopen(os.dup(1), "wb"), SimpleQueue[Any]()
    os.dup2(2, 1)  # What a library prints must not get among the replies.

    def listen() -> None:
        try:
            while True:
                requests.put(pickle.load(pipe))
        finally:
            # The parent has died. Temporary folders may hold the user's words, so they go first.
            faulthandler.dump_traceback_later(5, exit=True, file=os.open(os.devnull, os.O_WRONLY))  # A time limit.
            atexit._run_exitfuncs()
            os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        module, function, arguments, tickets = requests.get()
        descriptors = system.receive_descriptors(address, tickets) if tickets else []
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
    _serve(int(sys.argv[1]))
