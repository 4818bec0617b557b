"""Text in a spreadsheet's cell."""

import re

_FORMULA = re.compile(r"'*\s*[=+\-@]")
# Each parts several translations, unless the other side has it too.
_BETWEEN = (r";", r"\|", r"\s/\s", r"(?<!\d)[,，、]|,(?!\d)")


def inert(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running the text as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def revived(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def alternatives(cell: str, other: str) -> list[str]:
    """The terms of a cell such as "voiture; auto". `other` is the cell that it translates."""
    terms = cell.split("\n")
    if not cell.isalpha():
        for mark in _BETWEEN:
            if not re.search(mark, other):
                terms = [part for term in terms for part in _parted(term, mark, other)]
    return [term for term in map(str.strip, terms) if term]


def _parted(term: str, mark: str, other: str) -> list[str]:
    """Not inside brackets, nor at the comma of what is plainly one sentence or one token."""
    parts = re.split(rf"(?:{mark})(?![^()]*\))", term)
    is_clause = "," in mark and len(other.split()) > 2
    return [term] if is_clause or not all(any(map(str.isalnum, part)) for part in parts[:-1]) else parts
