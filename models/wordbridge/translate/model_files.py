"""The opened files of a model: a trained pair's, or those of two members of a space."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from wordbridge.model.encoder import OnnxEncoder
from wordbridge.retrieval.index import Index
from wordbridge.retrieval.ranking import Searcher
from wordbridge.store.bundle import Bundle
from wordbridge.store.migrations.versions import model_not_kept
from wordbridge.store.pins import Pin
from wordbridge.store.shelf import Version
from wordbridge.store.side import ENCODER, INDEX, MODEL, SIDES, SideFiles

if TYPE_CHECKING:
    from wordbridge.model.pair_model import PairModel
    from wordbridge.translate.live import LiveModel


@dataclass
class ModelFiles:
    """Two sides that share a space."""

    version: Version
    sides: list[SideFiles]
    indexes: list[Index]
    read_model: Callable[[], "PairModel"] | None
    searcher: Searcher
    encoder: OnnxEncoder | None

    @classmethod
    def of_pair(cls, version: Version, searcher: Searcher, gpu: bool, pins: Sequence[Pin | None]) -> "ModelFiles":
        sides = [SideFiles(version.folder / name, pin) for name, pin in zip(SIDES, pins, strict=True)]
        bundle = Bundle(version.folder / MODEL) if (version.folder / MODEL).exists() else None

        def read_model() -> "PairModel":
            from wordbridge.model import storing

            assert bundle is not None
            return storing.read_model(bundle, sides)

        indexes = [
            Index(side.space, side.folder / INDEX if (side.folder / INDEX).exists() else None, gpu) for side in sides
        ]
        encoder = OnnxEncoder(version.folder / ENCODER) if (version.folder / ENCODER).exists() else None
        return cls(version, sides, indexes, read_model if bundle else None, searcher, encoder)

    @property
    def has_model(self) -> bool:
        return self.read_model is not None

    @property
    def is_open(self) -> bool:
        """Whether nothing is left to load."""
        return not self.has_model or "live" in vars(self)

    @cached_property
    def live(self) -> "LiveModel":
        """The model itself. The table answers most lookups, so the model is opened only when it is needed."""
        from wordbridge.translate.live import LiveModel

        if self.read_model is None:
            raise model_not_kept(self.version.title)
        return LiveModel(self.read_model(), self.sides, self.indexes, self.encoder)
