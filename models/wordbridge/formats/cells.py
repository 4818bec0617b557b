"""Text in a spreadsheet's cell."""

import math
import re
from contextlib import suppress
from typing import Literal

import regex
from xxhash import xxh3_64_hexdigest

from wordbridge.analysis.matching import composed

Commas = Literal["list", "text"]

_FORMULA = re.compile(r"'*\s*[=+\-@]")
# Each of these marks separates translations, unless the other side has the mark too.
_BETWEEN = (r"[;；]", r"\|", r"\s/\s")
_COMMA = r"(?<!\d)[,，、]|,(?!\d)"
_NUMBER = re.compile(r"(?i)[-+(]?[$€£]?\s*(\d[\d.,]*(?:e[-+]?\d+)?)\s*[%$€£)]?")
_DATE_OR_TIME = re.compile(r"\d+([-/.:]\d+){2}( \d+(:\d+)+)?( [AP]M)?|\d+[- ][^\W\d]{3,4}")
# About one word's letters, in the scripts that put no spaces between words.
_UNSPACED_WORD = regex.compile(
    r"\p{Han}{1,2}|\p{Hiragana}{1,3}|[\p{Katakana}ー]{1,8}|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]{1,6}"
)


def formula_escaped(text: str) -> str:
    """Returns the text with a leading apostrophe, if a spreadsheet would otherwise run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def formula_unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def is_reformatted(written: str, saved: str) -> bool:
    """Returns whether a spreadsheet may have saved a CSV's cell in this other way by itself, as `7` for `007`."""
    if written == saved:
        return False
    if written.casefold() in ("true", "false"):
        return saved == written.upper()
    if _DATE_OR_TIME.fullmatch(saved):
        # A date that has kept its layout has been edited.
        has_new_layout = re.sub(r"\d+", "0", written) != re.sub(r"\d+", "0", saved)
        old, new = ({int(number[-2:]) for number in re.findall(r"\d+", text)} for text in (written, saved))
        return has_new_layout and bool(old) and old <= new and word_count(written) <= 3
    has_same_sign = written.startswith(("-", "(")) == saved.startswith(("-", "("))
    # A spreadsheet keeps 15 digits.
    is_equal = any(math.isclose(one, other, rel_tol=1e-14) for one in _numbers(written) for other in _numbers(saved))
    return is_equal and has_same_sign and ("%" in written) == ("%" in saved)


def _numbers(text: str) -> list[float]:
    """Returns what a cell's number may be, with a decimal point and with a decimal comma."""
    numbers: list[float] = []
    if found := _NUMBER.fullmatch(text):
        for digits in (re.sub(r",(?=\d{3})", "", found[1]), re.sub(r"\.(?=\d{3})", "", found[1]).replace(",", ".")):
            with suppress(ValueError):
                numbers.append(float(digits))
    return numbers


def fingerprint(source: str, target: str) -> str:
    """Returns a mark of a row's two terms, which shows later whether they have been edited."""
    terms = "\n".join(composed(" ".join(term.split())) for term in (source, target))
    return f"wb-{xxh3_64_hexdigest(terms.encode(errors='replace'))[:12]}"


def word_count(text: str) -> int:
    """Returns how many words a text has, or about how many where they are not spaced."""
    if not text.isascii():
        text = _UNSPACED_WORD.sub(" x ", text)
    return sum(any(map(str.isalnum, word)) for word in text.split())


def alternatives(cell: str, other: str, commas: Commas | None = None) -> list[str] | None:
    """Returns the terms of a cell such as "voiture; auto", or None if its commas may be a list's or a term's.

    `other` is the cell that it translates.
    """
    if cell.isalpha():
        return [cell]
    terms = cell.split("\n")
    for mark in _BETWEEN:
        if not re.search(mark, other):
            terms = [part for term in terms for part in _split_at(term, mark)]
    terms = [term for term in map(str.strip, terms) if term]
    if commas == "text" or (commas is None and re.search(_COMMA, other)):
        return terms
    found = []
    for term in terms:
        parts = [part for part in map(str.strip, _split_at(term, _COMMA)) if part]
        if len(parts) < 2 or commas == "list" or _is_list(parts, other):
            found += parts
        elif len(terms) > 1:  # Another mark separates this cell's terms.
            found.append(term)
        else:
            return None
    return found


def _split_at(term: str, mark: str) -> list[str]:
    """Cuts a term at a mark, but not inside brackets, nor where the mark is itself the word."""
    parts = re.split(rf"(?:{mark})(?![^()]*\))", term)
    return parts if all(any(map(str.isalnum, part)) for part in parts[:-1]) else [term]


def _is_list(parts: list[str], other: str) -> bool:
    """Returns whether each part could translate the other side alone. An abbreviation may stand for them all."""
    if any(sum(map(str.isupper, text)) > 1 and text.isupper() for text in (other, *parts)):
        return False
    length = word_count(other)
    if length <= 2 and all(word_count(part) <= length for part in parts):
        return True
    words = [part.casefold().split() for part in parts]
    return all(len(one) > 1 for one in words) and any(len({one[end] for one in words}) == 1 for end in (0, -1))
