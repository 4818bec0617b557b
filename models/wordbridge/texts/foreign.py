"""Tells the paragraphs that are clearly in another language, with CLD2."""

from collections import Counter
from functools import cache

import regex

from wordbridge.analysis.codes import covering_code, is_same_language, language_code
from wordbridge.errors import InputError
from wordbridge.extras import require

# CLD2 takes a heading of a few words for many a language, so a paragraph is foreign by itself only from this length.
CLEAR_BYTES = 60
CLEAR_PERCENT = 85
# CLD2 refuses control characters and noncharacters.
_KANA_OR_HANGUL = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Hangul}]")
_WITH_HAN = ("Hans", "Hant", "Jpan", "Kore")
_REFUSED = regex.compile(r"[\p{Cc}\p{Noncharacter_Code_Point}]")


class ForeignText:
    """Judges one language's paragraphs in their order, and counts. A language that CLD2 lacks loses nothing."""

    def __init__(self, language: str) -> None:
        self._language, self._cld2 = language, require("pycld2", "text")
        names = set(self._cld2.DETECTED_LANGUAGES)
        self._names = {code: name.replace("_", " ").title() for name, code in self._cld2.LANGUAGES if name in names}
        self._code = covering_code(language, [code for code in self._names if "-" not in code])
        self._is_own = {"un": True}
        self._is_written_in_han = self._code is not None and _script_of(self._code) in ("Hans", "Hant")
        self._run: str | None = None
        self._bytes = Counter[str]()
        self.left_out = Counter[str]()

    def begin_document(self) -> None:
        self._run = None

    def is_foreign(self, paragraph: str) -> bool:
        """Returns whether to leave it out. A short one is foreign only as it follows a long one of its language."""
        if self._code is None:
            return False
        code, percent, size = self._detect(paragraph)
        self._bytes[code] += size * percent // 100
        self._bytes["un"] += size - size * percent // 100
        if percent < CLEAR_PERCENT:
            return False
        if code == self._code:
            self._run = None
        elif code != "un" and size >= CLEAR_BYTES:
            self._run = code
        if code != self._run:
            return False
        self.left_out[self._names.get(code, code)] += 1
        return True

    def check(self) -> None:
        """Refuses a text that is mostly in another language."""
        for code, size in self._bytes.most_common(1):
            if code not in ("un", self._code) and size > max(CLEAR_BYTES, self._bytes.total() / 2):
                name = self._names.get(code, code)
                raise InputError(
                    f"most of the text is in {name} ({code}), and not in {self._language}: "
                    f"{size / self._bytes.total():.0%} of it. Give it under that language's code",
                    code="wrong-language",
                    language=self._language,
                    found=code,
                )

    def note(self) -> str | None:
        if not (total := self.left_out.total()):
            return None
        names = ", ".join(f"{count:,} in {name}" for name, count in self.left_out.most_common(3))
        return f"Left out {total:,} paragraph{'s' * (total > 1)} in another language: {names}."

    def _detect(self, paragraph: str) -> tuple[str, int, int]:
        """Returns the paragraph's main language or `un`, the percentage in it, and its bytes of letters."""
        assert self._code is not None
        text = paragraph if paragraph.isprintable() else _REFUSED.sub(" ", paragraph)
        # The hint settles it between close languages, such as Danish and Norwegian.
        is_reliable, size, ((_, code, percent, _), *_) = self._cld2.detect(
            text, isPlainText=True, hintLanguage=self._code
        )
        if not is_reliable or code == "un":
            return "un", 0, size
        # CLD2 takes much Traditional Chinese for Japanese, which is never written without kana for long.
        if self._is_written_in_han and _script_of(code) in _WITH_HAN and not _KANA_OR_HANGUL.search(text):
            return self._code, percent, size
        if code not in self._is_own:
            self._is_own[code] = _are_akin(code, self._code)
        return self._code if self._is_own[code] else language_code(code), percent, size


def _are_akin(one: str, other: str) -> bool:
    """Whether two codes are of one language or macrolanguage, as `hr` and `bs` are. CLD2 confuses those."""
    from langcodes.data_dicts import MACROLANGUAGES

    return is_same_language(one, other) or MACROLANGUAGES.get(one, one) == MACROLANGUAGES.get(other, other)


@cache
def _script_of(code: str) -> str | None:
    from langcodes import Language

    return Language.get(language_code(code)).maximize().script
