"""What a training run is asked to do."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field

from pydantic import Field

from wordbridge import limits
from wordbridge.errors import InputError
from wordbridge.flows.body import Body
from wordbridge.formats.dictionaries import Reading, read_listing
from wordbridge.formats.tables import TableFile
from wordbridge.methods import AUTO, METHODS
from wordbridge.progress import Progress
from wordbridge.settings import Settings
from wordbridge.store.manifests import Origin


@dataclass(frozen=True)
class Dictionary:
    """A user's list of pairs, from a file or from Python."""

    pairs: list[tuple[str, str]]
    origin: Origin
    lines: list[int] = field(default_factory=list)  # Where each pair stands in its file, if it came from one.
    rejected: list[tuple[str, str]] = field(default_factory=list)
    withheld: frozenset[tuple[str, str]] = frozenset()  # Those of `pairs` that an earlier run found misaligned.
    is_carried: bool = False  # Whether the dictionary was taken from the served version.
    file: TableFile | None = None
    reading: Reading = field(default_factory=Reading)

    @classmethod
    def read(
        cls,
        file: TableFile,
        source: str,
        target: str,
        progress: Progress,
        licence: str | None = None,
        reading: Reading | None = None,
    ) -> "Dictionary":
        """Reads the approved and the rejected pairs of a file."""
        checksum = f"sha256:{hashlib.sha256(file.data).hexdigest()}"
        origin = Origin(name=file.name.rpartition("/")[2], licence=licence, checksum=checksum)
        listing = read_listing(file, source, target, reading or Reading())
        rejected = {(one.source, one.target): None for one in listing.with_state("rejected")}
        kept = [one for one in listing.with_state("approved") if (one.source, one.target) not in rejected]
        if listing.unreviewed and not kept:
            raise InputError(
                f"{file.name}: its {listing.unreviewed:,} rows are only suggestions, and none is approved or edited",
                code="unreviewed",
                command="mark the right ones in a status column, or add --approve-all",
                request="mark the right ones in a status column, or choose to approve them all",
            )
        if len(listing.columns) > 2:
            progress.note(f"{file.name}: {listing.columns_used(source, target, keeps=False)}")
        for note in listing.notes:
            progress.note(note)
        pairs, lines = [(one.source, one.target) for one in kept], [one.line for one in kept]
        return cls(pairs, origin, lines, list(rejected), file=file, reading=reading or Reading())

    @classmethod
    def of(cls, pairs: Iterable[Sequence[str]]) -> "Dictionary":
        """Returns a dictionary of these pairs. Raises if one of them is not two strings of a usable length."""
        listed = []
        for number, pair in enumerate(pairs, 1):
            words = [word.strip() for word in pair if isinstance(word, str)] if isinstance(pair, Iterable) else []
            if (
                isinstance(pair, str)
                or len(words) != 2
                or not all(0 < len(word) <= limits.WORD_LENGTH for word in words)
            ):
                raise InputError(
                    f"pair {number} is {repr(pair)[:60]}, not two strings of 1 to {limits.WORD_LENGTH} characters"
                )
            listed.append((words[0].encode(errors="replace").decode(), words[1].encode(errors="replace").decode()))
        checksum = f"sha256:{hashlib.sha256(repr(listed).encode()).hexdigest()}"
        return cls(listed, Origin(name="the list of pairs", checksum=checksum))

    def line_of(self, place: int) -> int:
        return self.lines[place] if self.lines else place + 1


class ServingOptions(Body):
    """When a new version is served."""

    force: bool = Field(False, description="Serve the new version whatever its verdict and its scores.")
    if_better: bool = Field(
        True,
        description="Do not serve a version that is clearly worse than the served one, or has a lower verdict.",
    )


class TrainOptions(ServingOptions):
    """The command's flags, the job's fields and the Python function's keywords all come from here and `Settings`."""

    no_dictionary: bool = Field(False, description="Do not carry the served version's dictionary on.")
    again: bool = Field(False, description="Take the served version's settings too, but for those that you give.")
    refit: bool = Field(False, description="Use no lemmas, letter vectors, links or encodings of an earlier run.")


@dataclass(frozen=True)
class Run:
    """One run of `train`.

    `made_by` marks the version as a job's or the demo's.
    """

    source: str
    target: str
    _: KW_ONLY
    settings: Settings = field(default_factory=Settings)
    options: TrainOptions = field(default_factory=TrainOptions)
    dictionary: Dictionary | None = None
    test: Dictionary | None = None
    made_by: str | None = None
    glossary_may_miss: bool = False  # A client's glossary may be right, and yet have few words of these texts.


def check_run(source: str, target: str, settings: Settings, has_dictionary: bool) -> None:
    """Raises if the languages, the method and the encoder cannot be used together."""
    if source == target:
        raise InputError("the two languages are the same; to map two spaces of one, add them under two names")
    if settings.method == AUTO:
        return
    if METHODS[settings.method].needs_seeds and not has_dictionary:
        raise InputError(
            f"{settings.method} needs a dictionary or a glossary; without either, use auto or self-learning",
            code="needs-dictionary",
        )
    if settings.encoder:
        raise InputError("the encoder feeds the reranker, which only the method auto has; leave out one of them")
