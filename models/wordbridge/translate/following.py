"""Keeps the served version of one shelf open, and follows its pointer."""

import threading
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import Generic, TypeVar

from wordbridge.errors import DamagedError, UnavailableError, WordbridgeError
from wordbridge.store.shelf import Shelf, Version

T = TypeVar("T")


@dataclass(frozen=True)
class _Attempt(Generic[T]):
    version: Version
    fingerprint: object
    opened: T | None
    problem: DamagedError | None

    def is_unchanged(self) -> bool:
        return self.version.fingerprint() == self.fingerprint


class Follower(Generic[T]):
    """Keeps a shelf's served version open. While the current version is damaged, the one before it stays in use."""

    def __init__(self, shelf: Shelf, open_version: Callable[[Version], T], on_change: Callable[[], None]) -> None:
        self.shelf, self._open, self._on_change = shelf, open_version, on_change
        self._lock = threading.Lock()
        self._latest: _Attempt[T] | None = None
        self._sound: _Attempt[T] | None = None
        self.problem: WordbridgeError | None = None

    @property
    def opened(self) -> T | None:
        sound = self._sound
        return sound.opened if sound else None

    @property
    def fallback_version(self) -> Version | None:
        """The version that is in use in place of a damaged one."""
        sound = self._sound
        return sound.version if sound and self.problem else None

    def get(self) -> T:
        if self.opened is None:
            self.refresh()
        if (opened := self.opened) is None:
            # A copy, since an error that is raised again and again gathers every traceback.
            raise copy(self.problem) or DamagedError(f"{self.shelf.title} has been removed")
        return opened

    def refresh(self, check_files: bool = True, fallback_version: Version | None = None) -> None:
        """`fallback_version` is what another process uses in place of a damaged version, so that both answer alike."""
        with self._lock:
            before = self.opened
            try:
                self._follow(check_files or self.problem is not None)
                if self.problem and fallback_version and fallback_version != self.fallback_version:
                    self._sound = self._attempt(fallback_version)
            except OSError as error:
                # This error is no damage, so there is no fallback: the earlier version may have been rolled back.
                self._latest = self._sound = None
                self.problem = UnavailableError(f"{self.shelf.title} cannot be opened now: {error.strerror}")
            if self.opened is not before:
                self._on_change()

    def _follow(self, check_files: bool) -> None:
        sound, latest = self._sound, self._latest
        is_sound_changed = check_files and sound is not None and not sound.is_unchanged()
        if sound and is_sound_changed and sound.version.folder.exists():
            self._sound = None
        try:
            version = self.shelf.current()
        except DamagedError as error:
            self.problem = error
            return
        if version is None:
            self._latest = self._sound = self.problem = None
            return
        # Looking at the files is most of what an idle server does, so the same version is looked at once.
        is_changed = is_sound_changed if latest is sound else check_files and latest and not latest.is_unchanged()
        if latest is None or latest.version != version or is_changed:
            latest = self._latest = self._attempt(version)
        self.problem = latest.problem
        if latest.opened is not None:
            self._sound = latest

    def _attempt(self, version: Version) -> _Attempt[T]:
        fingerprint = version.fingerprint()
        try:
            return _Attempt(version, fingerprint, self._open(version), None)
        except DamagedError as error:
            return _Attempt(version, fingerprint, None, error)
