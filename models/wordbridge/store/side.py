"""The files of one language inside a pair's version. `docs/formats.md` describes each."""

from bisect import bisect_left
from pathlib import Path

from wordbridge.analysis.usual_case import Case
from wordbridge.store.bundle import Bundle
from wordbridge.store.language import SUBWORDS
from wordbridge.store.mapping import map_array
from wordbridge.store.migrations.versions import read_array
from wordbridge.store.pins import Pin
from wordbridge.store.terms import TermIndex
from wordbridge.store.vocabulary import Vocabulary

SIDES = ("source", "target")

SPACE = "space.npy"
INDEX = "index.faiss"
TABLE = "table.npy"
OWN_PAIRS = "own_pairs.npy"
PIVOT_COSINES = "pivot_cosines.npy"
MEMBERS = "neighborhood_members.npy"
MEMBERSHIPS = "memberships.npy"
MAP = "map.safetensors"
IS_WORD = "is_word.npy"
CASES = "cases.npy"
HELD_OUT = "held_out.json"
# These belong to the pair, beside its sides.
DICTIONARY, DICTIONARY_LINES = "dictionary.json", "dictionary_lines.npy"
MODEL, LEXICON = "model.json", "lexicon.json"
ENCODER = "encoder"

# These belong to a space, beside its members' folders.
DICTIONARIES, RANKERS, SPACE_HELD_OUT = "+dictionaries", "+rankers.json", "+held_out.json"

# Scores are kept as whole millionths: they print with few digits, and the same on every machine.
UNIT = 1e6
NO_CONFIDENCE = -1


class SideFiles:
    def __init__(self, folder: Path, pin: Pin | None = None) -> None:
        """Opens a side's files. Only a side that was made from a language of the store has a `pin`."""
        self.folder, self.pin = folder, pin
        self.words = Vocabulary.read(folder)
        self.terms = TermIndex.find(folder, self.words)
        self.space = map_array(folder / SPACE)
        self.table = map_array(folder / TABLE)
        self.own_pairs = map_array(folder / OWN_PAIRS)
        self._own_sources = self.own_pairs[:, 0].copy().data
        self.pivot_cosines = map_array(folder / PIVOT_COSINES)
        self.is_word = read_array(folder / IS_WORD)
        # The usual letter case of the frequent words, a byte for each. Earlier formats have none.
        self.cases = map_array(folder / CASES).tobytes() if (folder / CASES).exists() else b""
        self.lexicon = Bundle(folder / LEXICON) if (folder / LEXICON).exists() else None
        self.members, self.memberships, self.subwords = (
            map_array(folder / name) if (folder / name).exists() else None for name in (MEMBERS, MEMBERSHIPS, SUBWORDS)
        )

    def is_seed(self, row: int) -> bool:
        place = bisect_left(self._own_sources, row)
        return place < len(self._own_sources) and self._own_sources[place] == row

    def case_of(self, row: int | None) -> int:
        return self.cases[row] if row is not None and row < len(self.cases) else Case.SMALL
