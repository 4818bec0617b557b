"""What every kind of bilingual file is read into, before the two languages are chosen."""

from typing import Literal, NamedTuple

SegmentState = Literal["translated", "untranslated", "fuzzy", "rejected"]
# The label of a side whose language the file does not name.
UNNAMED = ""


class UnitSide(NamedTuple):
    """A unit's text in one language.

    An original's state is always `translated`. `line` is set where the sides of a unit lie far apart.
    """

    text: str
    state: SegmentState = "translated"
    line: int = 0


class Unit(NamedTuple):
    """One text of a bilingual file, in all its languages.

    `sides` is keyed by the file's labels for the languages.

    `key` finds the same unit in another language's file. The languages `not_in` have no use for this plural form.
    """

    id: str
    line: int
    sides: dict[str, UnitSide]
    note: str = ""
    key: str = ""
    not_in: frozenset[str] = frozenset()


def two_sides(
    source_label: str, source: str, target_label: str, target: str, state: SegmentState
) -> dict[str, UnitSide]:
    """Returns the sides of an original and its translation. What an untranslated unit holds is only a copy."""
    is_translated = state != "untranslated" and bool(target.strip())
    sides = {source_label: UnitSide(source)}
    if is_translated:
        sides[target_label] = UnitSide(target, state)
    return {target_label: UnitSide("", "untranslated")} | sides
