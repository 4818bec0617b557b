"""Turns capitals into lower case, where Unicode's rules depend on the language or lose something."""

import re
import unicodedata

from wordbridge.analysis.languages import grammar_of

_GREEK_CAPITALS = re.compile("[Α-ΩΪΫ]{2,40}")
_GREEK_VOWEL = re.compile("[αεηιουωϊϋ]")


def lowered(text: str, code: str) -> str:
    """Returns the text in lower case, as this language writes it."""
    return (text.replace("I", "ı").replace("İ", "i") if grammar_of(code).has_dotless_i else text).lower()


def small_spellings(word: str, code: str) -> list[str]:
    """Returns the spellings that a word with capitals may stand for, where `str.lower` misses them.

    Greek capitals drop the accent, which may have been on any vowel.
    """
    if word.islower():
        return []
    small = lowered(word, code)
    if _GREEK_CAPITALS.fullmatch(word):
        ends = [found.end() for found in _GREEK_VOWEL.finditer(small)]
        return [small, *(unicodedata.normalize("NFC", f"{small[:end]}\u0301{small[end:]}") for end in ends)]
    return [small] if small != word.lower() else []
