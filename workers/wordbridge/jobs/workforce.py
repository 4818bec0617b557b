"""Names a store's queue, and counts the workers that are alive."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from wordbridge.store.files import write_atomically
from wordbridge.store.home import Store
from wordbridge.store.locks import is_held, locked


def queue_name(store: Store) -> str:
    """Returns a name that no other store has, so that several can share one Redis.

    A path would differ between the machines that share a store. The file's number tells a store from its copies.
    """
    path = store.home / "jobs" / "queue-name"
    if not path.exists():
        with store.lock():
            path.parent.mkdir(exist_ok=True)
            if not path.exists():
                write_atomically(path, secrets.token_hex(8).encode())
    return f"wordbridge-{path.read_bytes().decode(errors='replace').strip()}-{path.stat().st_ino}"


@contextmanager
def registered_as_worker(store: Store) -> Iterator[None]:
    """Counts this process as a worker. It holds a lock, which the kernel drops if it is killed."""
    path = store.home / "jobs" / f"worker-{secrets.token_hex(8)}.lock"
    with store.lock():
        path.parent.mkdir(exist_ok=True)
        for other in list(path.parent.glob(f"worker-{'[0-9a-f]' * 16}.lock")):
            if not is_held(other):
                other.unlink()
        lock = locked(path)
    with lock:
        yield


def count_workers(store: Store) -> int:
    return sum(map(is_held, store.home.glob("jobs/worker-*.lock")))
