"""The store's layout, its names and its lock."""

import os
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path

from wordbridge.errors import ConflictError, DamagedError, InputError, NotFoundError
from wordbridge.progress import SILENT, Progress
from wordbridge.store.files import remove_folder
from wordbridge.store.locks import is_held, locked
from wordbridge.store.manifests import Manifest
from wordbridge.store.shelf import Shelf, Version
from wordbridge.system import RESERVED_NAMES

NAME_PATTERN = "[a-z][a-z0-9_-]{0,31}"
NAME_RULE = "use up to 32 of a-z, 0-9, - and _, starting with a letter"
DEFAULT_PROJECT = "default"
PROJECT_RECORD = "project.json"
_FOLDERS = (
    *("languages", "pairs", "spaces", "glossaries", "encodings", "lexicons"),
    *("jobs", "uploads", "staging", "projects"),
)
_PRIVATE = 0o700


def check_name(name: str, kind: str = "language") -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        raise InputError(f"{name[:40]!r} is not a {kind} name; {NAME_RULE}", code="invalid-name")
    if name in RESERVED_NAMES:
        raise InputError(f"Windows allows no folder named {name}; choose another name", code="invalid-name")
    return name


def target_names(targets: str | Iterable[str]) -> list[str]:
    """Returns the languages of a list such as `de,es,ru`, each once."""
    names = targets.split(",") if isinstance(targets, str) else list(targets)
    return list(dict.fromkeys(check_name(name.strip()) for name in names or [""]))


def unknown_project(name: str) -> NotFoundError:
    return NotFoundError(
        f"no project {name[:40]}",
        code="unknown-project",
        command="`wordbridge project list` lists them, and `wordbridge project create` makes one",
        request="GET /projects lists them",
        project=name[:40],
    )


class Store:
    """The files of one project, in the folder `home`. The default project's is the store's own folder, `root`."""

    def __init__(self, root: str | os.PathLike[str] | None = None, project: str = DEFAULT_PROJECT) -> None:
        root = root or os.environ.get("WORDBRIDGE_HOME") or user_data_path("wordbridge", appauthor=False)
        self.root = Path(root).expanduser()
        self.project, self.is_default = check_name(project, "project"), project == DEFAULT_PROJECT
        self.home = self.root if self.is_default else self.root / "projects" / project

    def of_project(self, name: str) -> "Store":
        """Returns another project of the same store, which need not exist."""
        return Store(self.root, name)

    def language_shelf(self, name: str) -> Shelf:
        return Shelf(f"language {name}", self.home / "languages" / check_name(name))

    def pair_shelf(self, one: str, other: str) -> Shelf:
        """Returns a pair's shelf, which serves both directions. A plus sign cannot occur in a language's name."""
        first, second = sorted((check_name(one), check_name(other)))
        return Shelf(f"pair {first}/{second}", self.home / "pairs" / f"{first}+{second}")

    def glossary_path(self, one: str, other: str) -> Path:
        return self.home / "glossaries" / f"{self.pair_shelf(one, other).folder.name}.sqlite"

    def glossary_mark(self, one: str, other: str) -> Path:
        """Returns the path of an empty file which records that the glossary exists.

        The file is in another folder, so that a lost glossary is noticed.
        """
        return self.home / "known-glossaries" / self.pair_shelf(one, other).folder.name

    def space_shelf(self, name: str) -> Shelf:
        return Shelf(f"space {name}", self.home / "spaces" / check_name(name))

    def languages(self) -> list[str]:
        return self._names("languages")

    def known_languages(self) -> set[str]:
        """Returns the languages that have been added, and the languages that only a pair has."""
        return {*self.languages(), *(name for pair in self.pairs() for name in pair)}

    def check_language_is_known(self, name: str) -> None:
        if name not in self.known_languages():
            self.language(name)

    def spaces(self) -> list[str]:
        return self._names("spaces")

    def pairs(self) -> list[tuple[str, str]]:
        return pair_names(pointer.parent.name for pointer in self.home.glob("pairs/*/current"))

    def glossaries(self) -> list[tuple[str, str]]:
        """Returns the pairs that have a glossary, including pairs whose glossary file is lost."""
        paths = [*self.home.glob("glossaries/*.sqlite"), *self.home.glob("known-glossaries/*")]
        return pair_names({path.stem for path in paths})

    def shelves(self) -> list[Shelf]:
        pairs = (self.pair_shelf(*pair) for pair in self.pairs())
        return [*map(self.language_shelf, self.languages()), *pairs, *map(self.space_shelf, self.spaces())]

    def _names(self, folder: str) -> list[str]:
        names = (pointer.parent.name for pointer in self.home.glob(f"{folder}/*/current"))
        return sorted(name for name in names if re.fullmatch(NAME_PATTERN, name))

    def language(self, name: str) -> Version:
        if version := self.language_shelf(name).current():
            return version
        raise unknown_language(name, self.languages())

    def check_language_is_free(self, name: str, replace: bool) -> None:
        if self.space_shelf(name).versions():
            raise ConflictError(f"the store has a space {name}, and a language may not share its name; use another")
        if not replace and self.language_shelf(name).current():
            raise ConflictError(
                f"the store already has a language {name}",
                code="language-exists",
                command=f"add more of the same client's documents with --append; for another client, use another "
                f"--project; for another subject, a name such as {name}-law; or put this in its place with --replace",
                request=f"add more of the same client's documents with `append`; for another client, use another "
                f"project; for another subject, a name such as {name}-law; or put this in its place with `replace`",
                language=name,
            )

    def space(self, name: str) -> Version:
        if version := self.space_shelf(name).current():
            return version
        raise unknown_space(name, self.spaces())

    def pair(self, one: str, other: str) -> Version:
        if version := self.pair_shelf(one, other).current():
            return version
        raise unknown_pair(one, other, self.pairs())

    def version_named(self, version_id: str) -> Version | None:
        return next((one for shelf in self.shelves() for one in shelf.versions() if one.id == version_id), None)

    def served_version_made_by(self, maker: str) -> Version | None:
        """Returns the version that a job made, if it got as far as being served."""
        for version in (version for shelf in self.shelves() for version in shelf.served()):
            with suppress(DamagedError):
                if Manifest.of(version).made_by == maker:
                    return version
        return None

    def exists(self) -> bool:
        if not self.is_default:
            return (self.home / PROJECT_RECORD).exists()
        return (self.home / "store.lock").exists() or bool(self.shelves() or self.glossaries())

    def check_exists(self) -> None:
        if self.exists():
            return
        if not self.is_default:
            raise unknown_project(self.project)
        raise NotFoundError(f"{self.home} is not a store", code="no-store", command="check --home")

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Holds the store's lock, which guards pointers and the set of folders. Hold it only briefly.

        It creates a missing store, but never a project other than the default.
        """
        if not self.exists():
            if not self.is_default:
                raise unknown_project(self.project)
            self._create()
        with locked(self.home / "store.lock") as file:
            try:
                yield
            finally:
                with suppress(OSError):  # On a full disk, servers find the change a little later.
                    file.truncate(0)
                    os.write(file.fileno(), secrets.token_bytes(8))

    def change_mark(self) -> bytes:
        """Returns bytes that change whenever a pointer may have changed. They are quicker to read than the pointers."""
        try:
            with open(f"{self.home}/store.lock", "rb", buffering=0) as file:  # noqa: PTH123
                file.seek(1)  # On Windows the lock keeps readers from the first byte.
                return file.read(7)
        except FileNotFoundError:
            return b""

    @contextmanager
    def changing_pair(self, one: str, other: str, progress: Progress = SILENT) -> Iterator[None]:
        """Holds a pair's lock for a whole run, so that each run builds on the one before it and none is lost."""
        path = self.home / "locks" / self.pair_shelf(one, other).folder.name
        with self.lock():
            path.parent.mkdir(exist_ok=True)
        if is_held(path):
            progress.update("waiting for another run on this pair", 0.0)
        with locked(path):
            yield

    def _create(self) -> None:
        """Makes a store that only its owner can read. A folder with other things in it keeps its own mode."""
        self.home.mkdir(_PRIVATE, parents=True, exist_ok=True)
        with suppress(PermissionError):  # The folder may be someone else's.
            if not any(self.home.iterdir()):
                self.home.chmod(_PRIVATE)
        if self.home.stat().st_mode & 0o077:
            for name in _FOLDERS:
                (self.home / name).mkdir(_PRIVATE, exist_ok=True)

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """Gives an empty folder to build in. Scratch files may go beside it. What is not moved out is removed."""
        area = self.home / "staging" / secrets.token_hex(8)
        self.remove_abandoned_builds()
        try:
            with self.lock():
                area.mkdir(parents=True)
                owner = locked(area / "owner.lock")
            with owner:
                (area / "build").mkdir()
                yield area / "build"
        finally:
            remove_folder(area, ignore_errors=True)

    def has_runs(self) -> bool:
        """Returns whether any process is building something here."""
        return any(map(is_held, [*self.home.glob("staging/*/owner.lock"), *self.home.glob("locks/*")]))

    def remove_abandoned_builds(self) -> None:
        """Removes what killed runs left in the staging area. The folder may also hold things of the user's."""
        with self.lock():
            for owner in list(self.home.glob("staging/*/owner.lock")):
                if re.fullmatch("[0-9a-f]{16}", owner.parent.name) and not is_held(owner):
                    remove_folder(owner.parent, ignore_errors=True)


def pair_names(names: Iterable[str]) -> list[tuple[str, str]]:
    matches = (re.fullmatch(rf"({NAME_PATTERN})\+({NAME_PATTERN})", name) for name in names)
    return sorted((match[1], match[2]) for match in matches if match)


def unknown_pair(one: str, other: str, pairs: list[tuple[str, str]]) -> NotFoundError:
    known = ", ".join("/".join(pair) for pair in pairs) or "none"
    if one == other:
        return NotFoundError(f"the source and the target are both {one}; name two languages (the store has: {known})")
    return NotFoundError(
        f"no pair {one}/{other} (the store has: {known})",
        code="unknown-pair",
        command=f"make it with `wordbridge train {one} {other}`, from documents with `wordbridge extract`, "
        "or from a termbase with `wordbridge glossary import`",
        request="make it with POST /jobs/train, or from documents with POST /jobs/extract; "
        "another project's pairs are under /projects/NAME",
        src=one,
        tgt=other,
    )


def unknown_language(name: str, languages: list[str]) -> NotFoundError:
    return NotFoundError(
        f"no language {name} (the store has: {', '.join(languages) or 'none'})",
        code="unknown-language",
        command=f"add it with `wordbridge add {name} FILE`",
        request="add it with POST /jobs/add",
        language=name,
    )


def unknown_space(name: str, spaces: list[str]) -> NotFoundError:
    return NotFoundError(
        f"no space {name} (the store has: {', '.join(spaces) or 'none'})",
        code="unknown-space",
        command=f"make it with `wordbridge align {name} LANG...`",
        request="make it with POST /jobs/align",
        space=name,
    )
