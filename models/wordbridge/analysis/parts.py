"""Takes phrases and compounds apart."""

import math
from collections.abc import Callable

import regex
from anyascii import anyascii

# Shorter strings are words of a large vocabulary by chance. Counted in Latin letters, so that it suits any script.
MIN_PART_LETTERS = 4
# The most letters between two parts, such as the s of "Arbeitszeit".
MAX_LINK_LETTERS = 2
MAX_PARTS = 3
# Past this length a string is no compound, and trying every cut would be slow.
MAX_COMPOUND_LETTERS = 48
# The cost of a linking letter, in units of log rank. The parts must be more frequent to make up for it.
LINK_COST = 1.5

_PIECES = regex.compile(r"[^\s_/'’\p{Dash_Punctuation}]+['’]?")

Finder = Callable[[str], int | None]


def written_parts(text: str, find: Finder) -> list[str]:
    """Splits a text at spaces, hyphens and apostrophes.

    An apostrophe goes with the side on which the vocabulary has it.
    """
    parts: list[str] = []
    for chunk in text.split():
        if find(chunk) is not None:
            parts.append(chunk)
            continue
        carried = ""
        for piece in _PIECES.findall(chunk):
            if carried and find(carried + piece) is not None:
                piece = carried + piece
            carried = piece[-1] if piece[-1] in "'’" and find(piece) is None else ""
            parts.append(piece.removesuffix(carried))
    return parts


def compound_parts(word: str, find: Finder) -> list[str]:
    """Returns the most frequent known words that make up the word, or none."""
    if len(word) > MAX_COMPOUND_LETTERS:
        return []

    def cost(part: str) -> float:
        is_long = len(part) >= MIN_PART_LETTERS or (len(part) > 1 and len(anyascii(part)) >= 2 * len(part))
        row = find(part) if is_long and len(part) < len(word) else None
        return math.inf if row is None else math.log(row + 1000)

    # For each place in the word, the cheapest parts that lead up to it.
    reached: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
    for first in range(len(word)):
        so_far, parts = reached.get(first, (math.inf, []))
        if so_far == math.inf or len(parts) == MAX_PARTS:
            continue
        for last in range(first + 2, len(word) + 1):
            if (price := cost(word[first:last])) == math.inf:
                continue
            for link in range(1 + max(0, min(MAX_LINK_LETTERS, len(word) - last - 1))):
                total = so_far + price + LINK_COST * link
                if total < reached.get(last + link, (math.inf, []))[0]:
                    reached[last + link] = total, [*parts, word[first:last]]
    return reached.get(len(word), (math.inf, []))[1]
