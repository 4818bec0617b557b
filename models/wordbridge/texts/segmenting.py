"""Cuts paragraphs into sentences, and those into tokens."""

import re
import unicodedata
from functools import cached_property, lru_cache

import regex

from wordbridge.analysis.literals import literal_spans
from wordbridge.extras import require
from wordbridge.texts.japanese import JapaneseWords

# Kept tokens and links are used again only if they have this number. Raise it when any text is cut otherwise.
TOKENIZER_VERSION = 1
# The scripts that Unicode marks as written without spaces between words.
UNSPACED = regex.compile(r"[\p{Line_Break=Complex_Context}\p{Han}\p{Hiragana}\p{Katakana}ー]+")
_CUT = "\0"
_RUN = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*"
# An apostrophe goes with a short piece beside it, which is then a word of its own: l'|école, user|'s.
_ELIDED = r"(?<!')\p{L}'(?= \p{L})|\p{L}{1,2}'(?=\p{L}{2})|(?<=\p{L})'\p{L}{1,2}\b"
_TOKEN = regex.compile(rf" ?(?:{_ELIDED}|{_RUN}(?:(?:[-_]|'(?=\p{{L}}{{3}})){_RUN})*|[^ \0])")
# Ligatures come from PDF files, and would make "file" two different words.
_CLEANED = (
    {"’": "'", "‐": "-", "‑": "-", "\u200b": " ", "\0": " "}
    | dict.fromkeys("\xad\ufeff\u2060", "")
    | {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
)
_UNCLEAN = re.compile(f"[{''.join(_CLEANED)}]")
_INNER_STOP = regex.compile(r"[\p{Sentence_Terminal}\p{Sentence_Break=ATerm}].")
# Initials, `e.g.`, and contractions that have no vowel, such as `Dr.` and `bzw.`.
_SHORTENED = regex.compile(r"(?:\p{L}{1,2}\.)*\p{Cased}\.|(?i:[b-df-hj-np-tv-xz])[b-df-hj-np-tv-xz]{1,3}\.")
_LONGEST_ABBREVIATION = 6


def cleaned(paragraph: str) -> str:
    text = _UNCLEAN.sub(lambda found: _CLEANED[found[0]], paragraph)
    return unicodedata.normalize("NFC", " ".join(text.split()))


class Segmenter:
    def __init__(self, code: str) -> None:
        self._code, self._icu = code, require("icu4py.breakers", "text")
        self.analyser = JapaneseWords() if code == "ja" else None
        self._is_listed = lru_cache(maxsize=2**16)(self._is_listed_abbreviation)

    def sentences(self, paragraph: str) -> list[str]:
        """Returns ICU's sentences, without its cuts after abbreviations and inside addresses."""
        if not _INNER_STOP.search(paragraph):
            return [paragraph.strip()] if paragraph else []
        sentences: list[list[str]] = []
        for piece in self._icu.SentenceBreaker(paragraph, self._code):
            if sentences and self._goes_on(sentences[-1][-1], piece):
                sentences[-1].append(piece)
            else:
                sentences.append([piece])
        return ["".join(pieces).strip() for pieces in sentences]

    def tokens(self, sentence: str) -> list[str]:
        """Returns words and marks. An address or a placeholder is one token.

        Each keeps the space before it, so that a phrase can be spelled as it was written.
        """
        text, tokens, done = " " + sentence, list[str](), 0
        for start, end in literal_spans(text):
            start -= text[start - 1] == " "
            tokens += [*self._plain_tokens(text[done:start]), text[start:end]]
            done = end
        return tokens + self._plain_tokens(text[done:])

    def _plain_tokens(self, text: str) -> list[str]:
        if not text.isascii():
            cut = UNSPACED.sub(lambda run: _CUT.join(["", *self._words(run[0]), ""]), text)
            text = cut.replace(" " + _CUT, " ")
        return _TOKEN.findall(text)

    def _words(self, unspaced: str) -> list[str]:
        return self.analyser(unspaced) if self.analyser else list(self._icu.WordBreaker(unspaced, self._code))

    def _goes_on(self, piece: str, following: str) -> bool:
        *before, last = piece.rsplit(maxsplit=2) or [""]
        if not piece.endswith(" ") and piece.endswith(("?", "!", ".")) and ("://" in last or "www." in last):
            return True
        last = last.lstrip("([\"'“„«")
        if not last.endswith(".") or len(last) > _LONGEST_ABBREVIATION:
            return False
        if last[:-1].isdigit():
            return len(last) <= 3 and self._has_dotted_ordinals
        if following[0].isdigit() and last.istitle() and len(last) < _LONGEST_ABBREVIATION:  # Fig. 3
            return True
        is_unit = bool(before) and before[-1][-1].isdigit() and last.islower()
        return not is_unit and (bool(_SHORTENED.fullmatch(last)) or self._is_listed(last))

    def _is_listed_abbreviation(self, word: str) -> bool:
        """Asks CLDR's list through ICU, a word at a time: a breaker that has the list is slow to make."""
        return len(list(self._icu.SentenceBreaker(f"Xx {word} Xx", f"{self._code}@ss=standard"))) == 1

    @cached_property
    def _has_dotted_ordinals(self) -> bool:
        """Whether the language writes `3. Mai`."""
        from babel import Locale, UnknownLocaleError

        try:
            return "d. " in Locale.parse(self._code).date_formats["long"].pattern
        except (UnknownLocaleError, ValueError):
            return False
