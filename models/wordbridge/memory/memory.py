"""One version's memory, opened. Its files are held from the start, and read when they are first needed."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from wordbridge.budget import charge
from wordbridge.store.bundle import Bundle, CompressedBundle
from wordbridge.store.corpus import CorpusFiles
from wordbridge.store.documents import BITEXT, MEMORY, TERMS, StoredTerms, open_packs
from wordbridge.store.manifests import PairManifest
from wordbridge.store.migrations.documents import bitext_path
from wordbridge.store.shelf import Version
from wordbridge.store.side import SIDES
from wordbridge.store.terms import TermIndex
from wordbridge.store.vocabulary import Vocabulary

if TYPE_CHECKING:  # These import SciPy, which a server with no memory never needs.
    from wordbridge.alignment.bitext import Bitext
    from wordbridge.alignment.phrases import Opposite, Phrase, Rendering

REMEMBERED_PHRASES = 2**14


class FoundPhrase(NamedTuple):
    """A phrase of the segments, with its translations, best first.

    `other_places` caches where translations that are not among the `renderings` stand.
    """

    phrase: "Phrase"
    renderings: "list[Rendering]"
    other_places: "dict[str, Opposite]"


class Memory:
    """A pair's terms and aligned segments.

    If the memory's documents are just those of its model's two languages, it uses the model's terms.
    """

    def __init__(self, folder: Path, languages: tuple[str, str], model_terms: Mapping[str, TermIndex | None]) -> None:
        """Opens the memory in a version's `folder`. `languages` are in the order of the model's sides."""
        self._languages, self._model_terms = languages, model_terms
        self._packs = {language: open_packs(folder, language) for language in languages}
        self._stored_terms = CompressedBundle(path) if (path := folder / MEMORY / TERMS).exists() else None
        self._read_bitext: Callable[[], tuple[Sequence[str], Bitext]] | None = None
        # Format 3 did not tell a memory's answers from a model's, and put its dictionary before both.
        self.origin: Literal["memory", "model"] = "memory"
        if earlier := bitext_path(folder):
            self._read_bitext, self.origin = partial(_read_whole, Bundle(earlier), languages), "model"
        elif (path := folder / MEMORY / BITEXT).exists():
            from wordbridge.memory.links import link_bundles

            self._read_bitext = partial(_read_from_packs, CompressedBundle(path), link_bundles(folder))
        self.find = lru_cache(REMEMBERED_PHRASES)(self._find)

    @classmethod
    def of_version(cls, version: Version) -> "Memory | None":
        """Opens the memory of a published version without its model, if it has one."""
        if not cls.is_in(version.folder):
            return None
        manifest = PairManifest.of(version)
        sides = zip(manifest.languages, (version.folder / name for name in SIDES), strict=True)
        terms = {name: TermIndex.find(side, Vocabulary.read(side)) for name, side in sides if manifest.has_text_model}
        return cls(version.folder, manifest.languages, terms)

    @staticmethod
    def is_in(folder: Path) -> bool:
        """Returns whether a version's folder has a memory that can answer anything."""
        return any((folder / MEMORY / name).exists() for name in (TERMS, BITEXT)) or bool(bitext_path(folder))

    @property
    def has_segments(self) -> bool:
        return self._read_bitext is not None

    def terms(self, language: str) -> TermIndex:
        terms = self._own_terms.get(language) or self._model_terms[language]
        assert terms is not None
        return terms

    def bitext(self, source: str) -> "Bitext":
        """Returns the aligned segments, with this language as their first side."""
        return self._bitexts[source]

    def _find(self, source: str, word: str) -> FoundPhrase | None:
        if not self.has_segments or (phrase := self.bitext(source).phrase(0, word)) is None:
            return None
        charge("searches", 1)
        renderings = phrase.renderings()
        return FoundPhrase(phrase, renderings, {}) if renderings else None

    @cached_property
    def _own_terms(self) -> dict[str, TermIndex]:
        if self._stored_terms is None:
            return {}
        kept, opened = self._stored_terms.read(StoredTerms), {}
        for language, table in kept.tables.items():
            opened[language] = table.opened(partial(_segment_text, self._packs[language]), kept.new_rows[language])
        return opened

    @cached_property
    def _bitexts(self) -> "dict[str, Bitext]":
        assert self._read_bitext is not None
        (source, target), bitext = self._read_bitext()
        return {source: bitext, target: bitext.turned()}


def _segment_text(packs: Sequence[CorpusFiles], segment: int) -> str:
    """Returns a segment's text. One numbering runs through the segments of all a language's packs."""
    starts = [0, *accumulate(map(len, packs))]
    number = bisect_right(starts, segment) - 1
    return packs[number].text(segment - starts[number])


def _read_whole(bundle: Bundle, languages: Sequence[str]) -> "tuple[Sequence[str], Bitext]":
    from wordbridge.alignment.bitext import Bitext

    return languages, bundle.read(Bitext, {})


def _read_from_packs(bundle: CompressedBundle, links: Sequence[Bundle]) -> "tuple[Sequence[str], Bitext]":
    from wordbridge.memory.links import LinkPack, StoredBitext

    kept = bundle.read(StoredBitext)
    return kept.languages, kept.filled_from([one.read(LinkPack, {}) for one in links])
