"""Cuts running text into tokens, and keeps their places.

An address, a path or a placeholder is one token, so no word inside it is found. A script without spaces has a token
for each letter, so a term is found wherever it stands. Spaces, and hyphens and apostrophes between letters, are gaps.
"""

from itertools import accumulate

import regex

from wordbridge.analysis.literals import LITERAL

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Line_Break=Complex_Context}"
_LETTER = rf"[[\p{{L}}\p{{Nd}}]--[{_UNSPACED}\p{{Hangul}}ʼ]]"
_RUN = rf"{_LETTER}(?:{_LETTER}|[\p{{M}}\xad\u200c\u200d\u2060])*+"
_PIECE = r"[A-Za-z0-9_.\-]"
_INLINE_TAG = r"</?(?:[abiu]|em|strong|span|font|mark|su[bp]|g|\d+)(?:\s[^<>]{0,500})?>"

_PATTERN = regex.compile(
    rf"""(?xV1)
      (?:{_INLINE_TAG} | &nbsp; | [\-‐‑–'’ʼ´](?<=[\p{{L}}\p{{M}}\p{{Nd}}].)(?=[\p{{L}}\p{{Nd}}]))(*SKIP)(*FAIL)
    | (?!\s)(
      [A-Za-z]++(?=[\ ,]|\.\s)                                               # most words, quickly
    | [,;)]
    | {LITERAL.pattern}
    # Paths, markup and code.
    | [A-Z]:\\\S+ | (?<![\w/])(?:~|\.\.?)?/{_PIECE}++(?:/{_PIECE}*+)+
    | (?:[a-z0-9_\-]{{1,63}}+/){{1,8}}[a-z0-9_\-]{{1,63}}+\.[a-z]{{2,5}}\b
    | </?[A-Za-z][\w:\-]*+(?:\s[^<>=]{{1,100}}+=[^<>]{{0,500}}+|\s?/)?> | &[a-z]{{2,8}}; | \\[nrt] | %%
    | (?<![^\s(\[])(?:--|[@:])[A-Za-z][A-Za-z0-9_\-]*+ | `[^`\n]{{1,200}}+`
    # Words, with the signs that make them other words: .NET, Node.js, Q&A, max_size, C++.
    | (?:(?<![^\s(\["'“«])\.(?=[A-Za-z]))?{_RUN}
      (?:(?:[_&]|\.(?!\p{{Lu}}\p{{Ll}})|(?<=\p{{Cyrillic}})['’ʼ]|(?<=n)['’](?=t\b)){_RUN})*+
      (?:(?<=\p{{L}})(?:\+\+|[+\#])(?![A-Za-z0-9]))?
    | \p{{Hangul}}++
    | \p{{Katakana}}\p{{M}}*+ー(?!\p{{Katakana}})                            # a final long vowel is optional
    | [^\s\p{{Cf}}][\p{{M}}ﾞﾟ]*+
    )"""
)
_UNSPACED_LETTER = regex.compile(rf"[{_UNSPACED}]")
_WORD = regex.compile(r"\.?[\p{L}\p{N}]")
_BLANK_LINE = regex.compile(r"\n[^\S\n]*\n|[\f\t\u2029]")
HYPHENS = frozenset("-‐‑")


class Tokens:
    """`gaps[n]` is what stands before the token `n`, and the last gap is what follows the last token."""

    def __init__(self, text: str) -> None:
        pieces = _PATTERN.split(text)
        places = list(accumulate(map(len, pieces)))
        self.text = text
        self.words: list[str] = pieces[1::2]
        self.gaps: list[str] = pieces[::2]
        self.starts, self.ends = places[:-1:2], places[1::2]

    def __len__(self) -> int:
        return len(self.words)

    def begins_paragraph(self, place: int) -> bool:
        """Returns whether a blank line or a tab stands before this token. No phrase reaches across either."""
        gap = self.gaps[place]
        return gap != " " and bool(_BLANK_LINE.search(gap))


def is_word(token: str) -> bool:
    return token.isalnum() or bool(_WORD.match(token))


def is_unspaced(token: str) -> bool:
    """Returns whether the token is of a script that is written without spaces between words."""
    return not token.isascii() and bool(_UNSPACED_LETTER.match(token))
