"""Tells words from the other things that vocabularies and texts hold."""

from typing import Literal

import regex

Shape = Literal["number", "code", "name"]

_NOT_A_WORD = regex.compile(
    r"""(?sx) [^\p{L}\p{N}]*          # punctuation and symbols
    | </?\w+> | \[[A-Z]+\]            # a tokeniser's own marks
    | ['’\p{Dash_Punctuation}]\p{L}{1,2} | \p{L}{1,2}['’] | \p{L}['’]\p{L}   # pieces cut off at an apostrophe or hyphen
    """
)
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_CODE = regex.compile(r"\p{N}|.\p{Lu}|\w[._/@:+#]\S")


def is_letters(token: str) -> bool:
    """Returns whether a token has only letters. Unlike `str.isalpha`, it counts vowel signs and other marks."""
    return token.isalpha() or bool(_LETTERS.fullmatch(token))


def is_word(token: str) -> bool:
    return token.isalnum() or not _NOT_A_WORD.fullmatch(token)


def shape_of(word: str) -> Shape | None:
    """Returns whether a word is a number, a code or a name. Such words often stay the same in another language."""
    if not any(map(str.isalpha, word)):
        return "number" if any(map(str.isdigit, word)) else None
    if any(map(_CODE.search, regex.split(r"[\s'’-]", word))):
        return "code"
    return "name" if word[0].isupper() else None
