"""The kinds of entry in a list of terms."""

from typing import Literal, get_args

from wordbridge.errors import InputError

Kind = Literal["term", "name", "code"]
KindChoice = Literal["term", "name", "code", "all"]
# Versions store a kind as its index in this tuple.
KINDS: tuple[Kind, ...] = get_args(Kind)
TERM, NAME, CODE = range(len(KINDS))
KIND_HELP = "Which of the documents' entries to give: terms, names, code, or all."


def kind_numbers(choice: KindChoice) -> list[int]:
    """Returns the stored numbers of the kinds that a choice covers."""
    if choice not in get_args(KindChoice):
        raise InputError(f"kind is one of {', '.join(get_args(KindChoice))}, and not {str(choice)[:40]!r}")
    return [number for number, kind in enumerate(KINDS) if choice in (kind, "all")]
