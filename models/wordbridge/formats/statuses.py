"""Reads the status that a termbase or a sheet gives a pair."""

import re
import unicodedata
from typing import Literal

State = Literal["approved", "rejected"]

_PLAIN: dict[str, State] = {
    **dict.fromkeys(
        ("approved", "accepted", "preferred", "admitted", "validated", "verified", "confirmed"), "approved"
    ),
    **dict.fromkeys(("rejected", "deprecated", "forbidden", "superseded", "obsolete", "banned"), "rejected"),
}
# These say so only under a header that names the column.
_SHORT: dict[str, State] = {
    **dict.fromkeys(("approve", "accept", "ok", "yes", "y", "true", "correct", "valid", "final", "1", "✓"), "approved"),
    **dict.fromkeys(("standardized", "legal", "regulated", "reviewed", "good"), "approved"),
    **dict.fromkeys(("reject", "no", "n", "false", "wrong", "incorrect", "invalid", "bad", "0", "✗"), "rejected"),
    **dict.fromkeys(("notapproved", "notrecommended", "donotuse"), "rejected"),
}
STATUS_LABELS = {"status", "state", "term status", "usage status", "approved", "approval", "review", "decision"}
NOTE_LABELS = {"note", "notes", "comment", "comments", "remark", "remarks"}


def state_of(status: str) -> State | None:
    """None for a status that decides nothing, such as "draft". TBX writes `preferredTerm-admn-sts`."""
    word = _word(status)
    return _PLAIN.get(word) or _SHORT.get(word)


def is_plain_status(cell: str) -> bool:
    return _word(cell) in _PLAIN


def _word(status: str) -> str:
    return re.sub(r"term(-admn-sts)?$|-admn-sts$|[\s_.-]", "", unicodedata.normalize("NFKC", status).strip().casefold())
