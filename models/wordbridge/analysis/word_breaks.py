"""Tells where words begin and end in the scripts without spaces, by ICU's dictionaries."""

from itertools import accumulate

import regex

# How many letters on each side ICU is shown.
_CONTEXT = 12
_HAN = regex.compile(r"\p{Han}+")
_SURROGATE = regex.compile(r"\p{Cs}")


def unspaced_words(text: str, code: str) -> list[str]:
    """Returns the pieces of the text, which together are the whole of it."""
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(_SURROGATE.sub("\ufffd", text), code))


def is_by_chance(text: str, start: int, end: int, code: str) -> bool:
    """Returns whether these letters are only a piece of other words, as `ログ` is in `プログラム`.

    Each Han character has a meaning, so a part of one word is not there by chance. A piece across two words is.
    """
    first = max(0, start - _CONTEXT)
    breaks = set(accumulate(map(len, unspaced_words(text[first : end + _CONTEXT], code)), initial=first))
    if start in breaks and end in breaks:
        return False
    if not _HAN.fullmatch(text, start, end):
        return end - start < 6
    if end - start == 1:
        return True
    return end - start == 2 and start + 1 in breaks
