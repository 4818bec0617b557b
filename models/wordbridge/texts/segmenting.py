"""Cuts paragraphs into sentences, and those into tokens."""

import unicodedata

import regex

from wordbridge.extras import require

# The scripts that Unicode marks as written without spaces between words.
UNSPACED = regex.compile(r"[\p{Line_Break=Complex_Context}\p{Han}\p{Hiragana}\p{Katakana}ー]+")
_CUT = "\0"
_RUN = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*"
# An apostrophe goes with a short piece beside it, which is then a word of its own: l'|école, user|'s.
_ELIDED = r"\p{L}{1,2}'(?=\p{L}{2})|(?<=\p{L})'\p{L}{1,2}\b"
_TOKEN = regex.compile(rf" ?(?:{_ELIDED}|{_RUN}(?:(?:[-_]|'(?=\p{{L}}{{3}})){_RUN})*|[^ \0])")
_CLEANED = str.maketrans(
    {"’": "'", "‐": "-", "‑": "-", "\u200b": " ", "\0": " "} | dict.fromkeys("\xad\ufeff\u2060", "")
)


def cleaned(paragraph: str) -> str:
    # Ligatures come from PDF files, and would make "file" two different words.
    text = regex.sub("[ﬀ-ﬆ]", lambda found: unicodedata.normalize("NFKC", found[0]), paragraph)
    return unicodedata.normalize("NFC", " ".join(text.translate(_CLEANED).split()))


class Segmenter:
    def __init__(self, code: str) -> None:
        self._code, self._icu = code, require("icu4py.breakers", "text")

    def sentences(self, paragraph: str) -> list[str]:
        return [sentence.strip() for sentence in self._icu.SentenceBreaker(paragraph, self._code)]

    def tokens(self, sentence: str) -> list[str]:
        """Each keeps the space before it, so that a phrase can be spelled as it was written."""
        cut = UNSPACED.sub(lambda run: _CUT.join(["", *self._icu.WordBreaker(run[0], self._code), ""]), sentence)
        return _TOKEN.findall(" " + cut.replace(" " + _CUT, " ").lstrip(_CUT))
