"""One opened version of a space, and the way between two of its members."""

from typing import TYPE_CHECKING

from wordbridge.analysis.codes import language_code
from wordbridge.glossary.following import GlossaryFollower
from wordbridge.glossary.kept_dictionaries import KeptDictionary
from wordbridge.retrieval.index import Index
from wordbridge.retrieval.ranking import Searcher
from wordbridge.store.bundle import Bundle
from wordbridge.store.manifests import SpaceManifest
from wordbridge.store.pins import Pin
from wordbridge.store.shelf import Version
from wordbridge.store.side import DICTIONARIES, MODEL, RANKERS, SideFiles
from wordbridge.translate.model_files import ModelFiles
from wordbridge.translate.overrides import Level
from wordbridge.translate.pair_direction import PairDirection
from wordbridge.translate.providers.model import ModelProvider

if TYPE_CHECKING:
    from wordbridge.model.pair_model import PairModel


class Space:
    """An opened space.

    Each member has a side's files, but no table: any two make a pair that ranks every word when it is asked.
    """

    def __init__(self, version: Version, searcher: Searcher, gpu: bool) -> None:
        version.verify()
        self.version, self.manifest, self._searcher = version, SpaceManifest.of(version), searcher
        self.members = {
            one.language: SideFiles(
                version.folder / one.language,
                Pin.of(version, one.language, one.language_version) if one.language_version else None,
            )
            for one in self.manifest.members
        }
        self.indexes = {name: Index(member.space, None, gpu) for name, member in self.members.items()}
        self._bundles = {name: Bundle(member.folder / MODEL) for name, member in self.members.items()}
        self._rankers = Bundle(version.folder / RANKERS)
        self._dictionaries = {
            path.stem: KeptDictionary.at(path) for path in (version.folder / DICTIONARIES).glob("*.json")
        }

    def direction(self, source: str, target: str, glossary: GlossaryFollower | None) -> PairDirection:
        """Returns the direction between two members. Without a `glossary`, the dictionary does not answer either."""
        names = sorted((source, target))
        sides = [self.members[name] for name in names]

        def read_model() -> "PairModel":
            from wordbridge.model.storing import read_members

            return read_members([self._bundles[name] for name in names], sides, self._rankers)

        dictionary = self._dictionaries.get("+".join(names)) or KeptDictionary()
        files = ModelFiles(
            self.version, sides, [self.indexes[name] for name in names], read_model, self._searcher, None
        )
        side, codes = names.index(source), (language_code(source), language_code(target))
        return PairDirection(
            (source, target),
            self.version.id,
            models=[ModelProvider(files, side, codes, "space")],
            levels=[Level(dictionary, side), Level(glossary, side)] if glossary else [],
            via=self.version.folder.parent.name,
        )
