"""How frequent words are in a language at large, from wordfreq."""

import gzip
from collections.abc import Callable
from functools import cache, partial
from importlib.resources import files

import numpy as np
from xxhash import xxh3_64_intdigest

from wordbridge.analysis.codes import covering_code
from wordbridge.extras import require


class Frequencies:
    """One language's word frequencies.

    It holds hashes in place of words. wordfreq's own tables take ten times as much memory, and are never freed.
    """

    def __init__(self, code: str, size: str) -> None:
        wordfreq = require("wordfreq", "text")
        bands = wordfreq.read_cBpack(wordfreq.available_languages(size)[code])
        hashes = np.fromiter((_hash(word) for band in bands for word in band), np.uint64)
        shares = np.repeat([wordfreq.cB_to_freq(-number) for number in range(len(bands))], list(map(len, bands)))
        order = hashes.argsort()
        self._hashes, self._shares = hashes[order], shares[order].astype(np.float32)
        self._spelled = _wordfreq_spelling(code)

    def shares(self, words: list[str]) -> list[float]:
        """Returns each word's share of running text, or 0 if the list lacks it."""
        hashes = np.fromiter((_hash(self._spelled(word)) for word in words), np.uint64, len(words))
        places = np.minimum(self._hashes.searchsorted(hashes), len(self._hashes) - 1)
        found: list[float] = np.where(self._hashes[places] == hashes, self._shares[places], 0).tolist()
        return found

    def share(self, word: str) -> float:
        wanted = np.uint64(_hash(self._spelled(word)))
        place = int(self._hashes.searchsorted(wanted))
        return float(self._shares[place]) if place < len(self._hashes) and self._hashes[place] == wanted else 0.0


def frequencies_of(language: str, size: str = "best") -> Frequencies | None:
    """Returns a language's frequencies, or None if wordfreq lacks the language.

    The `small` list ends at one in a million. The `best` one goes on for the larger languages, and is slower to load.
    """
    code = covering_code(language, require("wordfreq", "text").available_languages(size))
    return _loaded(code, size) if code else None


_loaded = cache(Frequencies)


def _hash(word: str) -> int:
    return xxh3_64_intdigest(word.encode(errors="replace"))


def _wordfreq_spelling(code: str) -> Callable[[str], str]:
    """Returns how wordfreq spells its keys: case-folded, with no vowel points, and Chinese in Simplified characters."""
    from langcodes import Language
    from wordfreq.language_info import get_language_info
    from wordfreq.preprocess import preprocess_text

    prepared = partial(preprocess_text, language=Language.get(code))
    if get_language_info(code)["lookup_transliteration"] != "zh-Hans":
        return prepared
    # wordfreq's own function for this imports a Chinese tokeniser, which is not installed with it.
    packed = files("wordfreq").joinpath("data", "_chinese_mapping.msgpack.gz").read_bytes()
    simplified = require("msgpack", "text").unpackb(gzip.decompress(packed), strict_map_key=False)
    return lambda word: prepared(word).translate(simplified)
