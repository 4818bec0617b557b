"""The last step of a run on a pair: its one pointer moves, and only then is anything of the run visible."""

from contextlib import suppress
from pathlib import Path

from wordbridge.errors import ConflictError, DamagedError, FailedRunError
from wordbridge.scores import Verdict
from wordbridge.store.home import Store
from wordbridge.store.manifests import PairManifest
from wordbridge.store.shelf import Shelf, Version, seal

# A manifest names at most this many of the files that its run was given.
NAMED_FILES = 20


def served_now(shelf: Shelf) -> Version | None:
    """Returns the served version, or None if the pointer is damaged."""
    with suppress(DamagedError):
        return shelf.current()
    return None


def publish_pair(
    store: Store, folder: Path, manifest: PairManifest, served_at_start: Version | None, serve: bool = True
) -> Version:
    """Puts a staged version on its shelf. `served_at_start` is the version that was served when the run began."""
    manifest.files = manifest.files[:NAMED_FILES]
    manifest.write_into(folder)
    seal(folder)
    shelf = store.pair_shelf(*manifest.languages)
    with store.lock():
        if not all((store.language_shelf(name).folder / version).exists() for name, version in manifest.pins):
            raise ConflictError("a language was replaced and pruned during the run; train again")
        # Publishing would bring back the documents that the rollback took out.
        if manifest.memory and served_now(shelf) != served_at_start:
            raise ConflictError(f"{shelf.title} was rolled back during the run; nothing changed, so run it again")
        return shelf.publish(folder) if serve else shelf.keep(folder)


def stop_if_failed(verdict: Verdict, force: bool) -> None:
    if verdict.status == "failed" and not force:
        raise failed_run_error(verdict.reasons)


def failed_run_error(reasons: list[str]) -> FailedRunError:
    return FailedRunError(
        " ".join(["the run failed, so nothing was published.", *reasons]).removesuffix("."),
        command="--force publishes anyway",
        request="`force` publishes anyway",
    )
