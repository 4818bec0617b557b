"""Keeps aligned segments in files that later versions link to, so that a run aligns only what is new."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wordbridge.alignment.bitext import Bitext
from wordbridge.alignment.candidates import LinkedText
from wordbridge.alignment.likelihood import Ints
from wordbridge.alignment.text import END, joined_ranges
from wordbridge.alignment.words import Links
from wordbridge.store.bundle import Array, Bundle, stored, write_bundle
from wordbridge.store.documents import MEMORY


@stored("spellings", "tokens", "sizes", "links")
@dataclass(frozen=True)
class LinkedTokens:
    """One side of some segments. Each has `sizes` tokens, of which the last is an `END`."""

    spellings: list[str]
    tokens: Array
    sizes: Array
    links: Links


@stored("keys", "sides")
@dataclass(frozen=True)
class LinkPack:
    """Pairs of segments with their word links. A pair's key is a hash of its two texts."""

    keys: Array
    sides: tuple[LinkedTokens, LinkedTokens]

    @classmethod
    def of(cls, bitext: Bitext, segments: Ints, keys: Array) -> "LinkPack":
        """Returns these segments of a bitext, with only their own spellings."""
        sides = []
        for text, links in ((side.text, side.links) for side in bitext.sides):
            sizes = np.diff(text.starts)[segments]
            places = joined_ranges(text.starts[segments], sizes)
            used, tokens = np.unique(text.tokens[places], return_inverse=True)
            own = Links(links.partners[places], links.strengths[places])
            spellings = [text.spellings[number] for number in used.tolist()]
            sides.append(LinkedTokens(spellings, tokens.astype(np.int32), sizes.astype(np.int32), own))
        return cls(keys, (sides[0], sides[1]))

    def write(self, version_folder: Path, number: int) -> None:
        links_folder(version_folder).mkdir(parents=True, exist_ok=True)
        write_bundle(links_folder(version_folder) / f"{number}.json", self, {})


def links_folder(version_folder: Path) -> Path:
    return version_folder / MEMORY / "links"


def link_bundles(version_folder: Path) -> list[Bundle]:
    """Returns a version's packs of links, oldest first. One numbering runs through all their segments."""
    return list(map(Bundle, sorted(links_folder(version_folder).glob("*.json"), key=lambda path: int(path.stem))))


def tokens_and_links(packs: Sequence[LinkPack], rows: Ints, side: int, spellings: list[str]) -> tuple[Ints, Links]:
    """Returns one side's tokens of these segments, numbered by `spellings`, and their links."""
    parts, numbers = [pack.sides[side] for pack in packs], {spelling: at for at, spelling in enumerate(spellings)}
    # A spelling that is missing stands only in segments that are not asked for.
    tokens = [np.array([numbers.get(one, END) for one in part.spellings], np.int32)[part.tokens] for part in parts]
    sizes = np.concatenate([part.sizes for part in parts]).astype(np.int64)
    places = joined_ranges((sizes.cumsum() - sizes)[rows], sizes[rows])
    partners = np.concatenate([part.links.partners for part in parts])[places]
    strengths = np.concatenate([part.links.strengths for part in parts])[places]
    return np.concatenate(tokens)[places], Links(partners, strengths)


@stored("languages", "bitext", "rows")
@dataclass(frozen=True)
class StoredBitext:
    """A bitext without its tokens and links. `rows` say which segments of the packs of links it has, in order."""

    languages: tuple[str, str]
    bitext: Bitext
    rows: Array

    @classmethod
    def of(cls, languages: tuple[str, str], bitext: Bitext, rows: Ints) -> "StoredBitext":
        source, target = (LinkedText(side.text.without_tokens(), Links.blank(0)) for side in bitext.sides)
        return cls(languages, replace(bitext, sides=(source, target)), rows)

    def filled_from(self, packs: Sequence[LinkPack]) -> Bitext:
        sides = []
        for number, side in enumerate(self.bitext.sides):
            tokens, links = tokens_and_links(packs, self.rows, number, side.text.spellings)
            # A text also has an `END` before its first segment.
            partners, strengths = (np.pad(array, ((1, 0), (0, 0))) for array in (links.partners, links.strengths))
            sides.append(LinkedText(side.text.with_tokens(np.insert(tokens, 0, END)), Links(partners, strengths)))
        return replace(self.bitext, sides=(sides[0], sides[1]))
