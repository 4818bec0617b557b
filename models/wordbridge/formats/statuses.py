"""Reads the status that a termbase or a sheet gives a pair."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Literal

State = Literal["approved", "rejected"]
# An `admitted` term is approved, but never goes before a preferred term.
# `ignored` says that the source is not a term, whatever its translation.
Meaning = Literal["approved", "admitted", "rejected", "skipped", "ignored"]
# What a reviewer may choose in a workbook, and the status shown for a pair that the glossary has. An import ignores
# that status.
CHOICES, APPROVED_EARLIER = ("approved", "rejected", "not a term"), "approved earlier"
ADMITTED_PREFIX = "admitted ("

_APPROVED = {
    *("approved", "accepted", "preferred", "validated", "verified", "confirmed", "allowed"),
    *("recommended", "finalized", "consolidatedelement"),
}
_REJECTED = {
    *("rejected", "deprecated", "forbidden", "superseded", "obsolete", "banned", "prohibited", "blacklisted"),
    *("notapproved", "notrecommended", "donotuse", "nonterm"),
}
_UNDECIDED = {
    *("draft", "proposed", "pending", "candidate", "provisional", "suggested", "unreviewed", "notreviewed"),
    *("unapproved", "unverified", "inreview", "underreview", "needsreview", "toreview", "unprocessed"),
    *("provisionallyprocessed", "starterelement", "workingelement", "importedelement", "archiveelement"),
}
_PLAIN: dict[str, Meaning] = {
    **dict.fromkeys(_APPROVED, "approved"),
    **dict.fromkeys(_REJECTED, "rejected"),
    **dict.fromkeys(_UNDECIDED, "skipped"),
    **dict.fromkeys(("admitted", "tolerated"), "admitted"),
    "notaterm": "ignored",
}
_YES, _NO = {"yes", "y", "true", "1", "✓", "✔"}, {"no", "n", "false", "0", "✗", "✘"}
# These words are statuses only in a column that is known to hold statuses.
_SHORT: dict[str, Meaning] = {
    **dict.fromkeys((*_YES, "approve", "accept", "ok", "correct", "valid", "final"), "approved"),
    **dict.fromkeys(("standardized", "legal", "regulated", "reviewed", "good"), "approved"),
    **dict.fromkeys((*_NO, "reject", "wrong", "incorrect", "invalid", "bad", "avoid"), "rejected"),
    **dict.fromkeys(("new", "review", "fuzzy", "maybe", "unsure", "todo", "tbd", "skip", "skipped", "?"), "skipped"),
    **dict.fromkeys(("ignore", "ignored", "stopword"), "ignored"),
}


def admitted_field(language: str) -> str:
    """Returns the name of the field that marks an entry's term in this language as admitted.

    The mark is a field, so files, history and undo all carry it.
    """
    return f"{ADMITTED_PREFIX}{language})"


def is_admitted(fields: Mapping[str, str] | None, language: str) -> bool:
    return bool(fields and (mark := fields.get(admitted_field(language))) and is_ticked(mark))


def plain_meaning(status: str) -> Meaning | None:
    """Returns the meaning of a word that is a status wherever it stands. TBX writes `preferredTerm-admn-sts`."""
    word = _word(status)
    # A reason may follow, as in `rejected-inaccurate`.
    if word not in _PLAIN and _word(re.split(r"\s*[-:;,(_–]", status)[0]) in _REJECTED:
        return "rejected"
    return _PLAIN.get(word)


def meaning(status: str) -> Meaning | None:
    """Returns what a cell of a column of statuses means, or None if that is not known."""
    return plain_meaning(status) or _SHORT.get(_word(status))


def is_ticked(cell: str) -> bool | None:
    """Returns whether a cell under a header such as "forbidden" says yes, or None if it is neither yes nor no."""
    word = _word(cell)
    if word in _YES or word in _REJECTED or word == "x":
        return True
    return False if word in _NO or not word else None


def _word(status: str) -> str:
    text = unicodedata.normalize("NFKC", status[:80]).strip().casefold()
    word = re.sub(r"-admn-sts$|[\s_.-]", "", text)
    return word if word in ("nonterm", "notaterm") else word.removesuffix("term")
