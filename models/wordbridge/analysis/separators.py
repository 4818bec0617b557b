"""Writes a number with another language's separators: English `1,500.5` is French `1 500,5`."""

import re
from functools import lru_cache

from wordbridge.analysis.locale_names import locale_of

_DIGITS_AND_SEPARATORS = re.compile(r"\d[\d.,'’ \xa0\u202f]*\d")
_SPACES = " \xa0\u202f"


def with_separators_of(number: str, source: str, target: str) -> str:
    """Returns a number with the target language's separators.

    A date, a version, or anything else that is no number of the source language stays as it is.
    """
    own, other = _separators(source), _separators(target)
    if own is None or other is None:
        return number
    group, decimal = _SPACES if own[0] in _SPACES else own[0], own[1]
    valid = re.compile(rf"(?:[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}}|\d+)(?:[{decimal}]\d+)?")
    table = str.maketrans(dict.fromkeys(group, other[0]) | {decimal: other[1]})
    return _DIGITS_AND_SEPARATORS.sub(
        lambda one: one[0].translate(table) if valid.fullmatch(one[0]) else one[0], number
    )


@lru_cache(maxsize=64)
def _separators(language: str) -> tuple[str, str] | None:
    """Returns the separator of thousands, and that of decimals."""
    if (locale := locale_of(language)) is None:
        return None
    symbols = locale.number_symbols["latn"]
    return symbols["group"], symbols["decimal"]
