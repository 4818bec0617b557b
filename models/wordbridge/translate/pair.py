"""One opened version of a pair."""

from functools import cached_property
from typing import TYPE_CHECKING

from wordbridge.errors import OutdatedError
from wordbridge.retrieval.index import Index
from wordbridge.retrieval.ranking import Searcher, search_now
from wordbridge.store.bundle import Bundle
from wordbridge.store.manifests import PairManifest
from wordbridge.store.shelf import Version
from wordbridge.store.side import ENCODER, INDEX, MODEL, SIDES, SideFiles

if TYPE_CHECKING:
    from wordbridge.translate.live import LiveModel


class Pair:
    """The caller has verified it. A version that is still being built has no manifest yet."""

    def __init__(
        self, version: Version, searcher: Searcher = search_now, gpu: bool = False, manifest: PairManifest | None = None
    ) -> None:
        self.version, self.searcher, self._manifest = version, searcher, manifest
        self.sides = [SideFiles(version.folder / name) for name in SIDES]
        self._bundle = Bundle(version.folder / MODEL) if (version.folder / MODEL).exists() else None
        self.indexes = [
            Index(side.space, side.folder / INDEX if (side.folder / INDEX).exists() else None, gpu)
            for side in self.sides
        ]

    @property
    def manifest(self) -> PairManifest:
        return self._manifest or PairManifest.of(self.version)

    @property
    def has_model(self) -> bool:
        return self._bundle is not None

    @cached_property
    def live(self) -> "LiveModel":
        """Most lookups are answered by the table, so the model is opened only when one is not."""
        from wordbridge.model.encoder import Encoder
        from wordbridge.model.storing import read_model
        from wordbridge.translate.live import LiveModel

        if self._bundle is None:
            raise OutdatedError(
                f"{self.version.title} was trained by an earlier release, which kept no model to guess words or to "
                "tell their forms apart with; train again"
            )
        model = read_model(self._bundle, self.sides)
        return LiveModel(model, self.sides, self.indexes, Encoder(self.version.folder / ENCODER))
