"""One opened version of a pair."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from wordbridge.errors import OutdatedError
from wordbridge.glossary.kept_dictionaries import dictionary_records
from wordbridge.glossary.pair_index import PairIndex
from wordbridge.retrieval.index import Index
from wordbridge.retrieval.ranking import Searcher, search_now
from wordbridge.store.bundle import Bundle
from wordbridge.store.manifests import PairManifest
from wordbridge.store.shelf import Version
from wordbridge.store.side import ENCODER, INDEX, MODEL, SIDES, SideFiles

if TYPE_CHECKING:
    from wordbridge.model.pair_model import PairModel
    from wordbridge.translate.live import LiveModel


@dataclass
class Pair:
    """Two sides that share a space: those of a trained pair, or two members of a space."""

    version: Version
    sides: list[SideFiles]
    indexes: list[Index]
    dictionary: PairIndex
    read_model: Callable[[], "PairModel"] | None
    searcher: Searcher

    @property
    def has_model(self) -> bool:
        return self.read_model is not None

    @cached_property
    def live(self) -> "LiveModel":
        """Most lookups are answered by the table, so the model is opened only when one is not."""
        from wordbridge.model.encoder import Encoder
        from wordbridge.translate.live import LiveModel

        if self.read_model is None:
            raise OutdatedError(
                f"{self.version.title} was trained by an earlier release, which kept no model to guess words or to "
                "tell their forms apart with; train again"
            )
        return LiveModel(self.read_model(), self.sides, self.indexes, Encoder(self.version.folder / ENCODER))


@dataclass
class TrainedPair(Pair):
    manifest: PairManifest

    @classmethod
    def verified(cls, version: Version, searcher: Searcher, gpu: bool) -> "TrainedPair":
        version.verify()
        return cls(**vars(open_pair(version, searcher, gpu)), manifest=PairManifest.of(version))


def open_pair(version: Version, searcher: Searcher = search_now, gpu: bool = False) -> Pair:
    """Unchecked, since a version that is still being built has no checksums or manifest yet."""
    sides = [SideFiles(version.folder / name) for name in SIDES]
    bundle = Bundle(version.folder / MODEL) if (version.folder / MODEL).exists() else None

    def read_model() -> "PairModel":
        from wordbridge.model import storing

        assert bundle is not None
        return storing.read_model(bundle, sides)

    indexes = [
        Index(side.space, side.folder / INDEX if (side.folder / INDEX).exists() else None, gpu) for side in sides
    ]
    dictionary = PairIndex().updated(dictionary_records(version.folder))
    return Pair(version, sides, indexes, dictionary, read_model if bundle else None, searcher)
