"""Cuts running text into tokens. An address, a path or a placeholder is one token, so no word inside it is found.

`Tokens` has the smallest pieces at which a term can begin or end. `spaced_words` joins those into whole words.
"""

import re
import unicodedata
from collections.abc import Callable
from itertools import accumulate

import regex

from wordbridge.analysis.literals import LITERAL

# Kept tokens and links are used again only if they have this number. Raise it when any text is cut otherwise.
TOKENIZER_VERSION = 2
# The scripts that are written without spaces between words.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰ\p{Line_Break=Complex_Context}"

_LETTER = rf"[[\p{{L}}\p{{Nd}}]--[{UNSPACED}\p{{Hangul}}ʼ]]"
_RUN = rf"{_LETTER}(?:{_LETTER}|[\p{{M}}\xad\u200c\u200d\u2060])*+"
_IN_PATH = r"[A-Za-z0-9_.\-]"
_INLINE_TAG = r"</?(?:[abiu]|em|strong|span|font|mark|su[bp]|g|\d+)(?:\s[^<>]{0,500})?>"
# Most words and marks are found at once, before anything longer is tried.
_PLAIN = r"[A-Za-zÀ-ÖØ-öø-ɏЀ-ѿ]++(?=[\ ,]|\.\s) | [,;)]"
_CODE = rf"""{LITERAL.pattern}
    | [A-Z]:\\\S+ | (?<![\w/])(?:~|\.\.?)?/{_IN_PATH}++(?:/{_IN_PATH}*+)+
    | (?:[a-z0-9_\-]{{1,63}}+/){{1,8}}[a-z0-9_\-]{{1,63}}+\.[a-z]{{2,5}}\b
    | </?[A-Za-z][\w:\-]*+(?:\s[^<>=]{{1,100}}+=[^<>]{{0,500}}+|\s?/)?> | &[a-z]{{2,8}}; | \\[nrt] | %%
    | (?<![^\s(\[])(?:--|[@:])[A-Za-z][A-Za-z0-9_\-]*+ | `[^`\n]{{1,200}}+`
"""
# A word, with the signs that make it another word: .NET, Node.js, Q&A, max_size, C++, didn't.
_WORD = rf"""(?:(?<![^\s(\["'“«])\.(?=[A-Za-z]))?{_RUN}
      (?:(?:[_&]|\.(?=[a-z\d]|\p{{Lu}}(?!\p{{Ll}})|\p{{Ll}})|(?<=\p{{Cyrillic}})['’ʼ]|(?<=[nN])['’ʼ´](?=[tT]\b)){_RUN})*+
      (?:(?<=\p{{L}})(?:\+\+|[+\#])(?![A-Za-z0-9]))?
    | \p{{Hangul}}++
"""
# One letter of a script without spaces, or one mark. Katakana's final long vowel is optional, and SARA AM has two
# spellings, so each stays with the letter before it.
_SIGN = r"""\p{Katakana}\p{M}*+ー(?!\p{Katakana})
    | [^\s\p{Cf}][\p{M}ﾞﾟ]*+(?:[ำຳ]|(?<=[\u0e4d\u0ecd]\p{M}?)[าາ])?
"""
_GAP = rf"{_INLINE_TAG} | &nbsp; | [\-‐‑–'’ʼ´](?<=[\p{{L}}\p{{M}}\p{{Nd}}].)(?=[\p{{L}}\p{{Nd}}])"
_PATTERN = regex.compile(rf"(?xV1) (?:{_GAP})(*SKIP)(*FAIL) | (?!\s)({_PLAIN} | {_CODE} | {_WORD} | {_SIGN})")

# An apostrophe goes with a short piece beside it, which is then a word of its own: l'|école, user|'s.
_ELIDED = r"(?<!')\p{L}'(?=\ \p{L}) | \p{L}{1,2}'(?=\p{L}{2}) | (?<=\p{L})'\p{L}{1,2}\b"
_JOINT = r"(?: - | '(?=\p{L}{3}) | (?<=\p{Hangul})(?=[A-Za-z\d]) | (?=\p{Hangul}) )"
_SPACED_WORD = regex.compile(
    rf"""(?xV1) \ ?(?: {_PLAIN} | {_CODE} | {_INLINE_TAG} | {_ELIDED} | (?:{_WORD})(?:{_JOINT}(?:{_WORD}))*
    | [{UNSPACED}][{UNSPACED}\p{{M}}]* | [^\ ] )"""
)
_IS_CODE = regex.compile(rf"(?xV1) {_CODE} | {_INLINE_TAG}")
_CONTRACTION = re.compile("(?i).+n't")
# Ligatures come from PDF files, and would make "file" two different words.
_CLEANED = (
    {"’": "'", "‐": "-", "‑": "-", "\u200b": " ", "\0": " ", "\u0e4d\u0e32": "\u0e33", "\u0ecd\u0eb2": "\u0eb3"}
    | dict.fromkeys("\xad\ufeff\u2060", "")
    | {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
)
_UNCLEAN = re.compile("|".join(_CLEANED))
_UNSPACED_LETTER = regex.compile(rf"[{UNSPACED}]")
_WORD_START = regex.compile(r"\.?[\p{L}\p{N}]")
_BLANK_LINE = regex.compile(r"\n[^\S\n]*\n|[\f\t\u2029]")
HYPHENS = frozenset("-‐‑")


class Tokens:
    """A text's tokens, with their places and the gaps between them.

    `gaps[n]` is what stands before the token `n`, and the last gap is what follows the last token.

    Spaces, and hyphens and apostrophes between letters, are gaps. A script without spaces has a token for each letter,
    so a term is found wherever it stands.
    """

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


def cleaned(paragraph: str) -> str:
    """Returns the paragraph in NFC, with single spaces, and with one spelling of its apostrophes and hyphens."""
    text = _UNCLEAN.sub(lambda found: _CLEANED[found[0]], paragraph)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def spaced_words(sentence: str, cut_unspaced: Callable[[str], list[str]]) -> list[str]:
    """Returns the words and marks of a cleaned sentence, with hyphenated words whole.

    Each keeps the space before it, so that a phrase can be spelled as it was written.
    """
    tokens: list[str] = _SPACED_WORD.findall(" " + sentence)
    if sentence.isascii() or not _UNSPACED_LETTER.search(sentence):
        return tokens
    words = []
    for token in tokens:
        if is_unspaced(run := token.lstrip()):
            first, *rest = cut_unspaced(run)
            words += [token.removesuffix(run) + first, *rest]
        else:
            words.append(token)
    return words


def is_code(token: str) -> bool:
    """Returns whether the token is an address, a path, markup or a placeholder, and so is in no language."""
    return not token.isalpha() and bool(_IS_CODE.fullmatch(token))


def is_contraction(word: str) -> bool:
    return "'" in word and bool(_CONTRACTION.fullmatch(word))


def is_word_or_number(token: str) -> bool:
    return token.isalnum() or bool(_WORD_START.match(token))


def is_unspaced(token: str) -> bool:
    """Returns whether the token is of a script that is written without spaces between words."""
    return not token.isascii() and bool(_UNSPACED_LETTER.match(token))
