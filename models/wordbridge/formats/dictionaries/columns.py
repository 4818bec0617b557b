"""Decides what a column beside the terms is for, and what its values say of a pair."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from anyascii import anyascii

from wordbridge.analysis.matching import fold
from wordbridge.errors import InputError
from wordbridge.formats.dictionaries.reading import Reading, Role
from wordbridge.formats.headers import DESCRIBING_WORDS, NOTE_WORDS, Label, role_by_header
from wordbridge.formats.statuses import Meaning, is_ticked, meaning, plain_meaning

# A column with so few values sorts its rows into kinds, which may be statuses.
FEW_VALUES = 4
SHOWN_VALUES = 30
# How words of status begin in several languages. They only raise suspicion, and decide nothing.
_SOUNDS_FORBIDDING = re.compile(
    r"\b(interdi|verbot|proh?ibi|vietat|zapre[st]|zakaz|jinzhi|jinyong|rejet|rechaz|abgelehnt|deconseill|obsolet|"
    r"veraltet|forbid|deprecat|do not use|ecarte\b|refuse\b|a eviter|descartad|scartat|otklon)"
)
_SOUNDS_APPROVING = re.compile(
    r"\b(approuv|aprobad|aprovad|approvat|valid[ae]|freigeg|genehmigt|utverzh|reviewed|verified|checked|accepted|"
    r"correct|ok\b|usage|uso\b|emploi|gebrauch|verwendung)"
)
_PERSONS = {"client", "customer", "kunde", "reviewer", "user"}
_NAMING = {"name", "nom", "du", "de", "code", "account"}
_MARK = re.compile(r"[^\W\d]+([ '’-][^\W\d]+)?")
# A header with one of these holds someone's opinion of a row, whatever else it says.
_SOUNDS_JUDGING = re.compile(
    r"\b(avis|opinion|feedback|verdict|decision|approv|approb|validation|statu[st]|urteil|meinung|freigabe|parere?|"
    r"mnenie|otzyv|reshenie)"
)
_GRAMMAR = re.compile(
    r"(n|v|[mfn]{1,2}|n\.? ?[mf]|v[it]|pl|sg|masc\w*|fem\w*|neut\w*|(proper )?noun|nom|verb[eo]?|adj\w*|adv\w*|prep\w*|"
    r"pron\w*|conj\w*|det\w*|interj\w*|num\w*|subst\w*|sustantivo|phrase|idiom|other|der|die|das)\.?"
)


@dataclass(eq=False)
class Column:
    """A column of a table, or a kind of element of a termbase, which has no `number`.

    `statuses` gives the meaning of each value in a column that decides, or null where it is not known.
    """

    number: int | None
    name: str
    role: Role = "field"
    examples: list[str] = field(default_factory=list)
    statuses: dict[str, Meaning | None] = field(default_factory=dict)

    @property
    def title(self) -> str:
        if self.number is None:
            return repr(self.name[:40])
        return f"column {self.number}" + (f" ({self.name[:40]})" if self.name else "")


# Stands for a status that a file gives by other means than a column's value.
REJECTING = Column(None, "", "forbidden", statuses={"rejected": "rejected"})


class CellPair(NamedTuple):
    """Two cells that translate each other, and what else the file has for them, by column."""

    line: int
    source: str
    target: str
    cells: tuple[tuple[Column, str], ...] = ()
    is_literal: bool = False  # Each cell is one term, whatever marks it holds.
    is_suggested: bool = False  # The row is as the model wrote it.
    is_edited: bool = False  # The row is the user's own, among the model's rows.
    id: str = ""
    about_source: Container[int] = ()  # The places of those `cells` that describe the source term alone.


def named_role(column: Column, reading: Reading, *aliases: str) -> Role | None:
    """Returns the role that the user gave a column."""
    names = {fold(name) for name in (column.name, str(column.number or ""), *aliases) if name}
    return next((role for name, role in reading.columns.items() if fold(name) in names), None)


def check_named_columns(name: str, columns: list[Column], reading: Reading, *aliases: str) -> None:
    known = {fold(text) for text in aliases} | {fold(text) for one in columns for text in (one.name, str(one.number))}
    for given in reading.columns:
        if fold(given) not in known:
            has = ", ".join(one.title for one in columns[:12]) or "none"
            raise InputError(f"{name}: it has no column {given[:40]!r} (it has: {has})", code="no-such-column")


def assign_role(
    column: Column, label: Label, values: Counter[str], rows: int, reading: Reading, role: Role | None
) -> None:
    """Gives a column its role, and its values their meanings. `role` is the user's choice, if there is one.

    `values` counts the filled cells of `rows` rows.
    """
    meanings = {fold(value): one for value, one in reading.statuses.items()}
    # The glossary's own setting, whose "no" rejects nothing.
    if role is None and fold(column.name) == "check" and not any(fold(one) in meanings for one in values):
        role = "field"
    column.role = role or role_by_header(label) or "field"
    is_suspect = role is None and column.role in ("field", "note") and _looks_like_status(label, values, rows, meanings)
    if is_suspect:
        column.role = "status"
    if column.role not in ("status", "forbidden", "flags"):
        return
    for value in values:
        if fold(value) in meanings:
            column.statuses[value] = meanings[fold(value)]
        elif column.role == "status":
            column.statuses[value] = plain_meaning(value) if is_suspect else meaning(value)
        elif column.role == "flags":
            flags = map(str.strip, re.split("[;,|]", value))
            if any((meanings.get(fold(flag)) or plain_meaning(flag)) == "rejected" for flag in flags):
                column.statuses[value] = "rejected"
        elif is_ticked(value):
            column.statuses[value] = "rejected"
        elif is_ticked(value) is None and role is None:
            column.statuses[value] = None


def check_understood(name: str, columns: list[Column]) -> None:
    """Refuses a file with a status whose meaning is not known."""
    for column in columns:
        if unknown := [value for value, known in column.statuses.items() if known is None]:
            shown = ", ".join(repr(value[:30]) for value in unknown[:5]) + (", …" if len(unknown) > 5 else "")
            key = column.name[:40] or column.number
            advice = (
                f"say what each means, as in --status '{unknown[0][:30]}=rejected' (or approved, admitted, skipped)"
            )
            if column.role == "forbidden":
                advice = f"if they are translations to reject, add --column '{key}=forbidden'"
            raise InputError(
                f"{name}: {column.title} looks like a status, and has values that are not understood ({shown})",
                code="unknown-status",
                command=f"{advice}, or keep the column as text with --column '{key}=field'",
                request="say what each value means, or what the column is for",
                column=column.name or str(column.number),
                values=unknown[:SHOWN_VALUES],
            )


def is_grammar(values: Counter[str]) -> bool:
    """Returns whether most cells are parts of speech or genders."""
    return 2 * sum(count for value, count in values.items() if _GRAMMAR.fullmatch(value.casefold())) > values.total()


def _looks_like_status(label: Label, values: Counter[str], rows: int, meanings: dict[str, Meaning]) -> bool:
    """Returns whether a column seems to hold statuses. The values decide, since no list of headers is complete."""
    if not values or len(values) > SHOWN_VALUES:
        return False
    known = [value for value in values if fold(value) in meanings or plain_meaning(value)]
    if 2 * sum(values[value] for value in known) > values.total():
        return True
    if label.has(NOTE_WORDS) or any(len(value.split()) > 4 for value in values):
        return False
    texts = [anyascii(text).lower() for text in (" ".join(label.words), *values)]
    is_few = len(values) <= 2 * FEW_VALUES
    if is_few and (
        any(plain_meaning(one) == "rejected" for one in known) or any(map(_SOUNDS_FORBIDDING.search, texts))
    ):
        return True
    is_number = all(re.fullmatch(r"[\d\s.,:/%+-]*\d[\d\s.,:/%+-]*", value) for value in values)
    about = set(label.words) & DESCRIBING_WORDS
    # `Client` holds names, but `Avis client` holds what the client says.
    is_by_person = about <= _PERSONS and not set(label.words) <= _PERSONS | _NAMING
    if (about and not is_by_person) or label.words == ("preferred",):
        return False
    if _SOUNDS_JUDGING.search(texts[0]) and not is_number:
        return True
    if is_few and (known or any(map(_SOUNDS_APPROVING.search, texts))):
        return True
    is_constant = len(values) == 1 and values.total() == rows
    # A few rows may be marked as the exceptions, each in other words.
    is_sparse = values.total() == 1 < rows or (len(values) <= FEW_VALUES and 3 * values.total() <= rows)
    is_mark = bool(label.words) and is_sparse and all(_MARK.fullmatch(value) for value in values)
    repeats = len(values) <= FEW_VALUES and len(values) < values.total()
    return (repeats or is_mark) and not (is_constant or is_number or is_grammar(values))
