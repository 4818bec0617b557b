"""One opened version of a pair."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from wordbridge.glossary.kept_dictionaries import KeptDictionary
from wordbridge.model.encoder import Encoder
from wordbridge.retrieval.index import Index
from wordbridge.retrieval.ranking import Searcher, search_now
from wordbridge.store.bundle import Bundle
from wordbridge.store.manifests import PairManifest
from wordbridge.store.migrations.versions import no_model
from wordbridge.store.pins import Pin
from wordbridge.store.shelf import Version
from wordbridge.store.side import BITEXT, ENCODER, INDEX, MODEL, SIDES, SideFiles

if TYPE_CHECKING:
    from wordbridge.alignment.bitext import Bitext
    from wordbridge.model.pair_model import PairModel
    from wordbridge.translate.live import LiveModel


@dataclass
class Pair:
    """Two sides that share a space: those of a trained pair, or two members of a space."""

    version: Version
    sides: list[SideFiles]
    indexes: list[Index]
    dictionary: KeptDictionary
    read_model: Callable[[], "PairModel"] | None
    searcher: Searcher
    encoder: Encoder | None
    bitext_bundle: Bundle | None = field(default=None, kw_only=True)

    @property
    def has_model(self) -> bool:
        return self.read_model is not None

    @cached_property
    def bitext(self) -> "Bitext":
        from wordbridge.alignment.bitext import Bitext

        assert self.bitext_bundle is not None
        return self.bitext_bundle.read(Bitext, {})

    @property
    def is_model_open(self) -> bool:
        return "live" in vars(self)

    @cached_property
    def live(self) -> "LiveModel":
        """Most lookups are answered by the table, so the model is opened only when one is not."""
        from wordbridge.translate.live import LiveModel

        if self.read_model is None:
            raise no_model(self.version.title)
        return LiveModel(self.read_model(), self.sides, self.indexes, self.encoder)


@dataclass
class TrainedPair(Pair):
    manifest: PairManifest

    @classmethod
    def verified(cls, version: Version, searcher: Searcher, gpu: bool) -> "TrainedPair":
        version.verify()
        manifest = PairManifest.of(version)
        pins = [Pin.of(version, one.language, one.language_version) for one in (manifest.source, manifest.target)]
        return cls(**vars(open_pair(version, searcher, gpu, pins)), manifest=manifest)


def open_pair(
    version: Version, searcher: Searcher = search_now, gpu: bool = False, pins: Sequence[Pin | None] = (None, None)
) -> Pair:
    """Opens a version without checking it, since one that is still being built has no checksums or manifest."""
    sides = [SideFiles(version.folder / name, pin) for name, pin in zip(SIDES, pins, strict=True)]
    bundle = Bundle(version.folder / MODEL) if (version.folder / MODEL).exists() else None

    def read_model() -> "PairModel":
        from wordbridge.model import storing

        assert bundle is not None
        return storing.read_model(bundle, sides)

    indexes = [
        Index(side.space, side.folder / INDEX if (side.folder / INDEX).exists() else None, gpu) for side in sides
    ]
    dictionary = KeptDictionary.of_pair(version.folder)
    encoder = Encoder(version.folder / ENCODER) if (version.folder / ENCODER).exists() else None
    bitext = Bundle(version.folder / BITEXT) if (version.folder / BITEXT).exists() else None
    model = read_model if bundle else None
    return Pair(version, sides, indexes, dictionary, model, searcher, encoder, bitext_bundle=bitext)
