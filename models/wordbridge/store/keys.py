"""The write key that a server makes for itself when it is given none."""

import secrets

from wordbridge.errors import DamagedError
from wordbridge.store.files import write_atomically
from wordbridge.store.home import Store

SHORTEST_KEY = 16


def new_key() -> str:
    return secrets.token_hex(24)


def kept_key(store: Store) -> str:
    """Returns the store's key, and makes it if there is none. Only the store's owner can read its file."""
    path = store.home / "write-key"
    if not path.exists():
        with store.lock():
            if not path.exists():
                write_atomically(path, f"{new_key()}\n".encode(), 0o600)
    key = path.read_bytes().decode(errors="replace").strip()
    if len(key) < SHORTEST_KEY:
        raise DamagedError(f"{path} has under {SHORTEST_KEY} characters; delete it, and a new key is made")
    return key
