"""The store's own key, and the named keys of each project."""

import hashlib
import re
import secrets

from wordbridge.analysis.matching import composed
from wordbridge.errors import ConflictError, DamagedError, InputError, NotFoundError
from wordbridge.projects.records import Key, Role, changing_record, read_record
from wordbridge.store.files import write_atomically
from wordbridge.store.home import Store

SHORTEST_KEY = 16
# The author of a change that is made with the store's own key, or with a write key of the server.
OWNER = "owner"
_KEY_NAME = re.compile(r"[^\W_](?:[^/\\]{0,62}[^/\\\s])?")


def new_key() -> str:
    return secrets.token_hex(24)


def digest_of(key: bytes) -> str:
    """Returns what is stored of a key. A key is long and random, so a quick hash is enough."""
    return hashlib.sha256(key).hexdigest()


def owners_key(store: Store) -> str:
    """Returns the store's own key, and makes it if there is none. Only the store's owner can read its file."""
    path = store.root / "write-key"
    if not path.exists():
        with Store(store.root).lock():
            if not path.exists():
                write_atomically(path, f"{new_key()}\n".encode(), 0o600)
    key = path.read_bytes().decode(errors="replace").strip()
    if len(key) < SHORTEST_KEY:
        raise DamagedError(f"{path} has under {SHORTEST_KEY} characters; delete it, and a new key is made")
    return key


def create_key(store: Store, name: str, role: Role) -> tuple[Key, str]:
    """Gives the project a new key, and returns it with its secret, which is not kept."""
    name = composed(name)
    if not (_KEY_NAME.fullmatch(name) and name.isprintable()):
        raise InputError(
            f"{name[:40]!r} is not a key's name; use up to 64 characters, with no slash, starting with a letter",
            code="invalid-name",
        )
    key, secret = Key(name=name, role=role), new_key()
    with changing_record(store) as record:
        if name.casefold() in {OWNER, *(one.name.casefold() for one in record.keys.values())}:
            raise ConflictError(
                f"the project {store.project} already has a key named {name}; choose another name", code="key-exists"
            )
        record.keys[digest_of(secret.encode())] = key
    return key, secret


def list_keys(store: Store) -> list[Key]:
    return list(read_record(store).keys.values())


def revoke_key(store: Store, name: str) -> Key:
    with changing_record(store) as record:
        for digest, key in record.keys.items():
            if key.name.casefold() == composed(name).casefold():
                return record.keys.pop(digest)
        raise NotFoundError(
            f"the project {store.project} has no key named {name[:64]!r}",
            code="unknown-key",
            command="`wordbridge key list` lists them",
            request="GET /keys lists them",
        )


def page_path(store: Store) -> str:
    """Returns the path of a project's page, which is also the base address of its routes."""
    return "/" if store.is_default else f"/projects/{store.project}/"
