"""Cuts paragraphs into sentences."""

from functools import cached_property, lru_cache

import regex

from wordbridge.analysis.locale_names import locale_of

_INNER_STOP = regex.compile(r"[\p{Sentence_Terminal}\p{Sentence_Break=ATerm}].")
# Initials, `e.g.`, and contractions that have no vowel, such as `Dr.` and `bzw.`.
_SHORTENED = regex.compile(r"(?:\p{L}{1,2}\.)*\p{Cased}\.|(?i:[b-df-hj-np-tv-xz])[b-df-hj-np-tv-xz]{1,3}\.")
_LONGEST_ABBREVIATION = 6


class SentenceCutter:
    def __init__(self, code: str) -> None:
        from icu4py import breakers

        self._code, self._icu = code, breakers
        self._is_listed = lru_cache(maxsize=2**16)(self._is_listed_abbreviation)

    def __call__(self, paragraph: str) -> list[str]:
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

    def _goes_on(self, piece: str, following: str) -> bool:
        """Returns whether a sentence continues after this piece, though ICU has cut it there."""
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
        locale = locale_of(self._code)
        return locale is not None and "d. " in locale.date_formats["long"].pattern
