"""One opened version of a pair: its memory, its model and its training dictionary."""

from collections.abc import Sequence

from wordbridge.analysis.codes import language_code
from wordbridge.glossary.following import GlossaryFollower
from wordbridge.glossary.kept_dictionaries import KeptDictionary
from wordbridge.memory.memory import Memory
from wordbridge.retrieval.ranking import Searcher, search_now
from wordbridge.store.manifests import PairManifest
from wordbridge.store.pins import Pin
from wordbridge.store.shelf import Version
from wordbridge.store.side import SIDES
from wordbridge.translate.model_files import ModelFiles
from wordbridge.translate.overrides import Level
from wordbridge.translate.pair_direction import PairDirection
from wordbridge.translate.providers.memory import MemoryProvider
from wordbridge.translate.providers.model import ModelProvider


class OpenPair:
    """An opened version. It is not verified, since one that is still being built has no checksums or manifest."""

    def __init__(
        self,
        version: Version,
        languages: tuple[str, str],
        searcher: Searcher = search_now,
        gpu: bool = False,
        pins: Sequence[Pin | None] = (None, None),
        memory: Memory | None = None,
    ) -> None:
        """`languages` are in the order of the version's sides. `memory` is its own, if that is open already."""
        self.version, self._languages, folder = version, languages, version.folder
        self.model = ModelFiles.of_pair(version, searcher, gpu, pins) if (folder / SIDES[0]).exists() else None
        model_terms = dict(zip(languages, (side.terms for side in self.model.sides), strict=True)) if self.model else {}
        self.memory = memory or (Memory(folder, languages, model_terms) if Memory.is_in(folder) else None)
        self._dictionary = KeptDictionary.of_pair(folder)

    def direction(self, source: str, glossary: GlossaryFollower | None = None) -> PairDirection:
        """Returns the direction from this language. Without a `glossary`, the dictionary does not answer either."""
        side = self._languages.index(source)
        target = self._languages[1 - side]
        codes = language_code(source), language_code(target)
        return PairDirection(
            (source, target),
            self.version.id,
            [MemoryProvider(self.memory, source, target, self.version.id)] if self.memory else [],
            [ModelProvider(self.model, side, codes)] if self.model else [],
            [Level(self._dictionary, side), Level(glossary, int(source > target))] if glossary else [],
        )


class ServedPair(OpenPair):
    """A published version, which has been verified."""

    def __init__(self, version: Version, searcher: Searcher = search_now, gpu: bool = False) -> None:
        version.verify()
        self.manifest = PairManifest.of(version)
        pins = [
            Pin.of(version, side.language, side.language_version) if side.language_version else None
            for side in (self.manifest.source, self.manifest.target)
        ]
        super().__init__(version, self.manifest.languages, searcher, gpu, pins)
