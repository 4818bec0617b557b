"""Writes a name in another language's script, by what CLDR's names of cities and countries show of that script."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache

import regex
from anyascii import anyascii
from rapidfuzz.distance import Indel

from wordbridge.analysis.locale_names import locale_names

# Two names that share fewer of their letters are translations, and show nothing of the script.
LEAST_LIKENESS = 0.7
# One Latin letter is written with at most this many letters, as `j` is with `дж`.
MOST_LETTERS = 3
# A letter's neighbours decide only where so many names agree.
LEAST_NAMES = 2
LEAST_PAIRS = 100
_LATIN = regex.compile(r"\p{Latin}")
# In these scripts one sign stands for several Latin letters, so signs cannot be chosen letter by letter.
_SYLLABLES = regex.compile(r"[\p{Han}\p{Hangul}\p{Katakana}]")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")

# The ways in which Latin letters spell one sound, in the order in which they are replaced.
_SOUNDS = (
    *(
        ("dzh", "j"),
        ("ph", "f"),
        ("th", "t"),
        ("kh", "k"),
        ("ch", "k"),
        ("ts", "k"),
        ("c", "k"),
        ("qu", "k"),
        ("y", "i"),
    ),
    *(("x", "ks"), ("z", "s"), ("w", "v"), ("'", ""), ("h", ""), ("j", "i")),
)
_DOUBLED = re.compile(r"(.)(?=\1)")

Cost = Callable[[str, str], float]


def in_script_of(name: str, language: str) -> str:
    """Returns the name as the language would write it. A name that is already in that script stays."""
    letters = _own_letters(language)
    if not letters or not letters.isdisjoint(name.lower()):
        return name
    is_latin = "a" in letters
    if is_latin and _LATIN.search(name):
        return name
    return _LETTERS.sub(lambda word: (_latin(word[0]) if is_latin else _written(word[0], language)).capitalize(), name)


def sounds_of(text: str) -> str:
    """Returns a rough spelling in Latin letters. Line ends stay, so that a whole dictionary is one call."""
    latin = text.translate({ord(letter): anyascii(letter) for letter in set(text) if not letter.isascii()}).lower()
    for spelling, sound in _SOUNDS:
        latin = latin.replace(spelling, sound)
    return _DOUBLED.sub("", latin)


def _latin(word: str) -> str:
    return anyascii(word).lower().replace("'", "").replace("`", "")


@lru_cache(maxsize=64)
def _own_letters(language: str) -> frozenset[str]:
    names = [name for (kind, _), name in locale_names(language).items() if kind == "territories"]
    counts = Counter(filter(str.isalpha, "".join(names).lower()))
    is_latin = 2 * sum(count for letter, count in counts.items() if _LATIN.match(letter)) > counts.total()
    return frozenset(letter for letter in counts if bool(_LATIN.match(letter)) == is_latin)


def _written(word: str, language: str) -> str:
    spellings, latin = _spellings(language), _latin(word)
    written = ""
    for place in range(len(latin)):
        choices = (spellings[context] for context in _contexts(latin, place) if context in spellings)
        written += next(choices, "")
    return written or word


def _contexts(word: str, place: int) -> list[tuple[str, str, str]]:
    """Returns a letter with what stands before and after it, the widest view first."""
    before, letter, after = f"^^{word}"[place : place + 2], word[place], f"{word}$$"[place + 1 : place + 3]
    widths = [(2, 2), (1, 2), (2, 1), (1, 1), (0, 1), (1, 0), (0, 0)]
    return [(before[2 - left :], letter, after[:right]) for left, right in widths]


@lru_cache(maxsize=16)
def _spellings(language: str) -> dict[tuple[str, str, str], str]:
    """Returns how the language most often writes each Latin letter, in each context."""
    pairs = list(_name_pairs(language))
    if len(pairs) < LEAST_PAIRS or _SYLLABLES.search(pairs[0][1]):
        return {}
    first = Counter(step for pair in pairs for step in zip(pair[0], _aligned(*pair, _by_sound), strict=False))
    counts = defaultdict[tuple[str, str, str], Counter[str]](Counter)
    for latin, own in pairs:
        steps = _aligned(latin, own, lambda letter, written: -math.log(first[letter, written] + 0.01))
        for place, written in enumerate(steps):
            # A name's first letter is seldom silent.
            if place == 0 and not written:
                continue
            for context in _contexts(latin, place):
                counts[context][written] += 1
    return {context: seen.most_common(1)[0][0] for context, seen in counts.items() if max(seen.values()) >= LEAST_NAMES}


def _name_pairs(language: str) -> Iterator[tuple[str, str]]:
    """Yields words of English names beside the same words in the language."""
    english = locale_names("en")
    for thing, name in locale_names(language).items():
        if thing[0] in ("cities", "territories") and not _LATIN.search(name):
            words = _LETTERS.findall(_latin(english.get(thing, ""))), _LETTERS.findall(name.lower())
            pairs = zip(*words, strict=False)
            yield from (
                pair for pair in pairs if Indel.normalized_similarity(pair[0], _latin(pair[1])) >= LEAST_LIKENESS
            )


def _by_sound(letter: str, written: str) -> float:
    sounds = _latin(written)
    return (letter not in sounds) + 0.3 * abs(len(written) - 1) + 0.1 * (not sounds.startswith(letter))


def _aligned(latin: str, own: str, cost: Cost) -> list[str]:
    """Returns what stands for each Latin letter in the cheapest alignment, or nothing if there is none."""
    best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
    for letter in latin:
        reached: dict[int, tuple[float, list[str]]] = {}
        for start, (so_far, steps) in best.items():
            for end in range(start, min(len(own), start + MOST_LETTERS) + 1):
                total = so_far + cost(letter, own[start:end])
                if end not in reached or total < reached[end][0]:
                    reached[end] = total, [*steps, own[start:end]]
        best = reached
    return best.get(len(own), (0.0, []))[1]
