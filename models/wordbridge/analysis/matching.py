"""The keys by which spellings of one word are matched, from strict to loose: `fold`, `spelling_key` and `skeleton`.

What they allow is true of a script, in whichever language.
"""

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


# Stress marks, vowel points, the dots of ё, Greek's accent, the nukta, and what cannot be seen.
_OPTIONAL_MARKS = regex.compile(
    r"(?<=\p{Cyrillic})(?<![гк])[\u0300\u0301]|(?<=е)\u0308|(?<=\p{Greek}\p{Mn}?)\u0301|(?<=i)\u0307|(?<=.)ー$"
    r"|[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670\u0640\p{Default_Ignorable_Code_Point}]"
    r"|(?<=ا)[\u0653-\u0655]|(?<![डढ])\u093c"
)
_SAME_LETTERS = str.maketrans(
    {"’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"', "œ": "oe", "\u0326": "\u0327", "ی": "ي", "ک": "ك", "ँ": "ं"}
)
# Each nasal of Devanagari, with the consonants before which it may be written as a dot.
_NASALS = {"ङ्": "कखगघ", "ञ्": "चछजझ", "ण्": "टठडढ", "न्": "तथदध", "म्": "पफबभ"}
_NASAL_LETTER = regex.compile("|".join(f"{nasal}(?=[{following}])" for nasal, following in _NASALS.items()))
_NASAL_DOT = regex.compile(f"ं(?=([{''.join(_NASALS.values())}]))")
_NASAL_BEFORE = {consonant: nasal for nasal, following in _NASALS.items() for consonant in following}
# Marks that keyboards put in either order: Vietnamese's tone on `oa`, `oe` and `uy`, and Thai's and Lao's in SARA AM.
_TONE = "[\u0300\u0301\u0303\u0309\u0323]"
_EITHER_ORDER = regex.compile(
    rf"(?|(?<=o)({_TONE})([ae])\b|(?<=u)({_TONE})(y)\b|([\u0e4d\u0ecd])([\u0e48-\u0e4b\u0ec8-\u0ecb]))"
)
_LEFT_TO_VOCABULARY = regex.compile(r"[\p{Cyrillic}\p{Greek}\p{Hebrew}ー\u064b-\u0652أإآ]")
# Farther than any other difference.
_RESPELLED = 1000
# Letters that are the same in `spelling_key`, but not in `skeleton`.
_SWAPS = (("œ", "oe"), ("ی", "ي"), ("ک", "ك"))


def composed(word: str) -> str:
    return unicodedata.normalize("NFC", word)


def fold(word: str) -> str:
    """Returns the word without case and stray spaces. Stored tables depend on this, so it must never change."""
    spaced = " ".join(composed(word).casefold().split())
    return word if spaced == word else composed(spaced)


def spelling_key(text: str) -> str:
    """Returns what the accepted spellings of a word have in common: `cœur` and `coeur`, or `xóa` and `xoá`."""
    if text.isascii():
        return text.lower()
    plain = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text).casefold().translate(_SAME_LETTERS))
    return composed(_EITHER_ORDER.sub(r"\2\1", _NASAL_LETTER.sub("ं", plain))) or text


def respellings(text: str) -> list[str]:
    """Returns the other spellings that have the same `spelling_key`, but which `skeleton` tells apart."""
    if text.isascii() and "oe" not in text.lower():
        return []
    text = text.lower()
    found = [text.replace(old, new) for swap in _SWAPS for old, new in (swap, swap[::-1])]
    found += [text.replace("ی", "ي").replace("ک", "ك"), text.replace("ي", "ی").replace("ك", "ک")]
    found += [_NASAL_LETTER.sub("ं", text), _NASAL_DOT.sub(lambda dot: _NASAL_BEFORE[dot[1]], text)]
    return [one for one in dict.fromkeys(found) if one != text]


def skeleton(text: str) -> str:
    """Returns the word without marks and separators. Stored tables depend on this too.

    Line ends stay, so that a whole vocabulary is one call.
    """
    if text.isascii() and text.isalnum():
        return text.lower()
    return _SEPARATORS.sub("", _MARKS.sub("", unicodedata.normalize("NFD", _plain(text)))).replace("ı", "i")


def letters(word: str) -> list[str]:
    """Returns the word's letters, each with its marks."""
    return [composed(letter) for letter in _LETTERS.findall(unicodedata.normalize("NFD", _joined(word)))]


def distance(typed: str, entry: str, may_drop: Callable[[str], bool], may_add: Callable[[str], bool]) -> int | None:
    """Returns how far a typed spelling is from an entry, or None if they are different words.

    `may_drop` and `may_add` say which marked letters may be written without their marks.
    """
    typed, entry = composed(typed.strip()), composed(entry)
    if _differ_in_case_only(typed, entry):
        return 0
    for level, loosen in enumerate(_LOOSENINGS, 1):
        if loosen(typed) == loosen(entry):
            return level
    asked, stored = letters(typed), letters(entry)
    differing = [(one, other) for one, other in zip(asked, stored, strict=False) if one != other]
    if len(asked) == len(stored) and all(
        (_bare(one) == other and may_drop(one)) or (_bare(other) == one and may_add(other)) for one, other in differing
    ):
        return len(_LOOSENINGS) + len(differing)
    return _RESPELLED if _is_respelling(typed, entry) else None


def differ_by_accents(one: str, other: str) -> bool:
    """Whether two words would be the same without their marks."""
    return list(map(_bare, letters(one))) == list(map(_bare, letters(other)))


def _is_respelling(one: str, other: str) -> bool:
    """Returns whether two spellings are accepted variants of one word.

    Marks that tell words apart in some vocabularies, as the dots of `ё` do, are left to the vocabulary.
    """
    return spelling_key(_joined(one)) == spelling_key(_joined(other)) and not _LEFT_TO_VOCABULARY.search(one + other)


def _differ_in_case_only(one: str, other: str) -> bool:
    """Returns whether two words differ only in letter case.

    They are compared letter by letter, because `I` is the capital of both `i` and `ı`, and `ß` is not `ss`.
    """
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
