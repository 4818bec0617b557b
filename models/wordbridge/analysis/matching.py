"""The ways in which a typed word may differ from an entry and still be that word, closest first."""

import unicodedata
from collections.abc import Callable

import regex

# Joiners, soft hyphens and their like, and the tatweel, which only stretches a letter.
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\u0640]")
_APOSTROPHES = regex.compile("[’‘ʼ´`]")
_SEPARATORS = regex.compile(r"(?:[^\S\n]|[_'\p{Dash_Punctuation}])+")
# An apostrophe is never dropped: "we'll" is not "well".
_JOINTS = regex.compile(r"(?<=[\p{L}\p{M}])[\s_\p{Dash_Punctuation}]+(?=\p{L})")
_MARKS = regex.compile(r"\p{Mn}")
_LETTERS = regex.compile(r"(?s).\p{Mn}*")


def composed(word: str) -> str:
    return unicodedata.normalize("NFC", word)


def fold(word: str) -> str:
    """Without case and stray spaces. Stored tables depend on this, so it is part of the store's format."""
    spaced = " ".join(composed(word).casefold().split())
    return word if spaced == word else composed(spaced)


def skeleton(text: str) -> str:
    """What all spellings that can match have in common. Line ends stay, so that a whole vocabulary is one call."""
    if text.isascii() and text.isalnum():
        return text.lower()
    return _SEPARATORS.sub("", _MARKS.sub("", unicodedata.normalize("NFD", _plain(text)))).replace("ı", "i")


def letters(word: str) -> list[str]:
    """Each letter with its marks."""
    return [composed(letter) for letter in _LETTERS.findall(unicodedata.normalize("NFD", _joined(word)))]


def distance(typed: str, entry: str, may_drop: Callable[[str], bool], may_add: Callable[[str], bool]) -> int | None:
    """None if they are different words. The two callables say which marked letters may be written bare."""
    typed, entry = composed(typed.strip()), composed(entry)
    if _differ_in_case_only(typed, entry):
        return 0
    for level, loosen in enumerate(_LOOSENINGS, 1):
        if loosen(typed) == loosen(entry):
            return level
    asked, stored = letters(typed), letters(entry)
    if len(asked) != len(stored):
        return None
    differing = [(one, other) for one, other in zip(asked, stored, strict=True) if one != other]
    if all(
        (_bare(one) == other and may_drop(one)) or (_bare(other) == one and may_add(other)) for one, other in differing
    ):
        return len(_LOOSENINGS) + len(differing)
    return None


def differ_by_accents(one: str, other: str) -> bool:
    """Whether two words would be the same without their marks."""
    return list(map(_bare, letters(one))) == list(map(_bare, letters(other)))


def _differ_in_case_only(one: str, other: str) -> bool:
    """Letter by letter, because `I` is the capital of both `i` and `ı`, and `ß` is not `ss`."""
    return len(one) == len(other) and all(
        b in (a, a.upper(), a.lower()[0]) or a in (b.upper(), b.lower()[0]) for a, b in zip(one, other, strict=True)
    )


def _plain(text: str) -> str:
    folded = unicodedata.normalize("NFKC", _APOSTROPHES.sub("'", text)).casefold().replace("i\u0307", "i")
    return composed(_INVISIBLE.sub("", folded))


def _spaced(word: str) -> str:
    return _SEPARATORS.sub(" ", _plain(word))


def _joined(word: str) -> str:
    return _JOINTS.sub("", _plain(word))


def _bare(letter: str) -> str:
    return composed(_MARKS.sub("", unicodedata.normalize("NFD", letter)))


_LOOSENINGS = (fold, _plain, _spaced, _joined)
