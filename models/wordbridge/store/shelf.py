"""The versions of one language, pair or space, and the pointer to the one that is served."""

import json
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wordbridge.errors import ConflictError, DamagedError, NotFoundError
from wordbridge.store.files import checksum, move, read_replaceable, remove_file, remove_folder, write_atomically
from wordbridge.store.migrations.shelves import read_served
from wordbridge.system import protect, sync

FORMAT_VERSION = 4
MANIFEST = "manifest.json"
CHECKSUMS = "checksums.json"
_VERSION = re.compile(r"v(\d+)-[0-9a-f]{8}")
# Any other error, such as too many open files, says nothing of the version.
_ABSENT = FileNotFoundError, NotADirectoryError, IsADirectoryError


@dataclass(frozen=True)
class Version:
    """One immutable folder. `title` is what messages call its language or pair."""

    title: str
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    def manifest_text(self) -> bytes:
        try:
            text = (self.folder / MANIFEST).read_bytes()
            found = int(json.loads(text)["format_version"])
        except (*_ABSENT, ValueError, KeyError, TypeError, OverflowError):
            raise self.damaged(f"{MANIFEST} cannot be read") from None
        if found > FORMAT_VERSION:
            raise DamagedError(
                f"{self.title}, version {self.id}, has store format {found}, but this release reads formats up to "
                f"{FORMAT_VERSION}; upgrade wordbridge"
            )
        return text

    def verify(self) -> None:
        """Raises unless every file matches its checksum. FAISS and NumPy would load damaged data with no error."""
        self.manifest_text()
        try:
            expected = dict(json.loads((self.folder / CHECKSUMS).read_bytes()))
        except (*_ABSENT, ValueError, TypeError):
            raise self.damaged(f"{CHECKSUMS} cannot be read") from None
        for name in sorted({MANIFEST, *expected}):
            if not (self.folder / name).is_file():
                raise self.damaged(f"{name} is missing")
            if checksum(self.folder / name) != expected.get(name):
                raise self.damaged(f"{name} is cut short or altered")

    def is_sound(self) -> bool:
        try:
            self.verify()
        except DamagedError:
            return False
        return True

    def fingerprint(self) -> tuple[tuple[int, int], ...]:
        """Returns the sizes and times of the files. This shows a change far more quickly than `verify`."""
        try:
            return tuple((status.st_size, status.st_mtime_ns) for status in map(Path.stat, _files(self.folder)))
        except OSError:
            return ()

    def damaged(self, reason: str) -> DamagedError:
        return DamagedError(
            f"{self.title}, version {self.id}, is damaged: {reason}; roll back or build it again", version=self.id
        )


def seal(folder: Path) -> None:
    """Writes a staged folder's checksums, makes its files read-only, and syncs them to the disk."""
    checksums = {path.relative_to(folder).as_posix(): checksum(path) for path in _files(folder)}
    (folder / CHECKSUMS).write_text(json.dumps(checksums, indent=1))
    for path in folder.rglob("*"):
        if path.is_file():
            protect(path)
        sync(path)
    sync(folder)


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


@dataclass(frozen=True)
class Shelf:
    """The versions of one language, pair or space. A change needs the store's lock, and reading needs none."""

    title: str
    folder: Path

    def current(self) -> Version | None:
        try:
            name = read_replaceable(self.folder / "current").strip().decode("ascii", "replace")
        except FileNotFoundError:
            return None
        if not _VERSION.fullmatch(name):
            raise DamagedError(f"{self.title} is damaged: its pointer names no version; roll back to a version")
        return Version(self.title, self.folder / name)

    def versions(self) -> list[Version]:
        """Returns the kept versions, oldest first."""
        found = [path for path in self.folder.glob("v*") if _VERSION.fullmatch(path.name)]
        return [Version(self.title, path) for path in sorted(found, key=lambda path: _number(path.name))]

    def served(self) -> list[Version]:
        """Returns the kept versions that were served on the way to the current one, which comes last.

        A version that was rolled back from is abandoned, and is not among them.
        """
        names = read_served(self.folder / "served", lambda: [version.id for version in self.versions()])
        with suppress(DamagedError):
            current = self.current()
            if current is None:
                return []
            # A rollback moves only the pointer, so the list may go on past it.
            names = names[: names.index(current.id) + 1] if current.id in names else [*names, current.id]
        versions = (Version(self.title, self.folder / name) for name in names if _VERSION.fullmatch(name))
        return [version for version in versions if version.folder.exists()]

    def rolled_back_from(self) -> list[Version]:
        """Returns the kept versions that were served after the current one."""
        names = read_served(self.folder / "served", lambda: [version.id for version in self.versions()])
        served = self.served()
        return [version for version in self.versions() if version.id in names and version not in served]

    def withdraw(self) -> None:
        """Removes the pointer, so that no version is served."""
        remove_file(self.folder / "current")
        sync(self.folder)

    def keep(self, sealed: Path) -> Version:
        """Puts a staged folder on the shelf without serving it."""
        number = max((_number(version.id) for version in self.versions()), default=0) + 1
        version = Version(self.title, self.folder / f"v{number}-{secrets.token_hex(4)}")
        self.folder.mkdir(parents=True, exist_ok=True)
        self._list_as_served(self.served())
        move(sealed, version.folder)
        sync(self.folder)
        return version

    def publish(self, sealed: Path) -> Version:
        """Puts a staged folder on the shelf, and serves it."""
        version = self.keep(sealed)
        try:
            self._serve(version)
        except OSError:
            if self.current() != version:
                remove_folder(version.folder)
            raise
        return version

    def roll_back(self, wanted: str | None) -> Version:
        """Serves the version that is named, or else the last sound one that was served before the current."""
        if wanted is None:
            try:
                current = self.current()
            except DamagedError:
                current = None
            version = next((one for one in reversed(self.served()) if one != current and one.is_sound()), None)
            if version is None:
                raise ConflictError(f"{self.title} has no earlier version to go back to", code="no-earlier-version")
        else:
            version = next((one for one in self.versions() if one.id == wanted), None)
            if version is None:
                raise NotFoundError(
                    f"{self.title} has no version {wanted!r}",
                    code="unknown-version",
                    command="`wordbridge versions` lists them",
                    version=wanted,
                )
            version.verify()
        self._serve(version)
        return version

    def _serve(self, version: Version) -> None:
        if version not in (served := self.served()):
            self._list_as_served([*served, version])
        write_atomically(self.folder / "current", version.id.encode())

    def _list_as_served(self, versions: list[Version]) -> None:
        write_atomically(self.folder / "served", "".join(f"{version.id}\n" for version in versions).encode())


def _number(version_id: str) -> int:
    return int(version_id[1:].partition("-")[0])
