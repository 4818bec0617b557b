"""The one rule by which the glossary overrules the training dictionary, for serving, training and aligning alike."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple


class Statement(NamedTuple):
    """What the glossary, or a dictionary, says of one pair."""

    term: str
    translation: str
    state: str  # Approved, rejected, or withheld, which is neither.
    level: int  # The glossary has the highest level.
    is_admitted: bool = False  # The translation is approved, but is not a preferred one.


def standing_approvals(statements: Sequence[Statement], pair_of: Callable[[Statement], Hashable]) -> list[Statement]:
    """Returns the approvals that nothing overrules, in their order. `pair_of` is equal for one pair's spellings.

    For each pair, only the highest level that has the pair counts. Within a level, an approval holds even if another
    spelling of it is rejected: that is how a user says which spelling is the right one.
    """
    pairs, highest = list(map(pair_of, statements)), dict[Hashable, int]()
    for pair, statement in zip(pairs, statements, strict=True):
        highest[pair] = max(statement.level, highest.get(pair, 0))
    return [
        statement
        for pair, statement in zip(pairs, statements, strict=True)
        if statement.state == "approved" and statement.level == highest[pair]
    ]
