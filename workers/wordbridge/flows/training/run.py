"""What a training run is asked to do."""

import hashlib
from dataclasses import dataclass, field

from wordbridge.errors import InputError
from wordbridge.formats.dictionaries import read_numbered_pairs
from wordbridge.formats.tables import TableFile
from wordbridge.methods import AUTO, METHODS
from wordbridge.progress import Progress
from wordbridge.settings import Settings
from wordbridge.store.manifests import Origin


@dataclass(frozen=True)
class Dictionary:
    pairs: list[tuple[str, str]]
    origin: Origin
    lines: list[int] = field(default_factory=list)  # Where each pair stands in its file, if it came from one.

    @classmethod
    def read(
        cls, file: TableFile, source: str, target: str, progress: Progress, licence: str | None = None
    ) -> "Dictionary":
        checksum = f"sha256:{hashlib.sha256(file.data).hexdigest()}"
        origin = Origin(name=file.name.rpartition("/")[2], licence=licence, checksum=checksum)
        numbered = read_numbered_pairs(file, source, target, progress)
        return cls([pair for _, pair in numbered], origin, [line for line, _ in numbered])

    def line_of(self, place: int) -> int:
        return self.lines[place] if self.lines else place + 1


@dataclass(frozen=True)
class Run:
    """`made_by` marks the version as a job's or the demo's."""

    source: str
    target: str
    settings: Settings = field(default_factory=Settings)
    dictionary: Dictionary | None = None
    test: Dictionary | None = None
    made_by: str | None = None
    force: bool = False
    if_better: bool = False


def check_run(source: str, target: str, settings: Settings, has_dictionary: bool) -> None:
    if source == target:
        raise InputError("the two languages are the same; to map two spaces of one, add them under two names")
    if settings.method == AUTO:
        return
    if METHODS[settings.method].needs_seeds and not has_dictionary:
        raise InputError(f"{settings.method} needs --dictionary; without one, use auto or self-learning")
    if settings.encoder:
        raise InputError("--encoder feeds the reranker, which only the method auto has; leave out one of them")
