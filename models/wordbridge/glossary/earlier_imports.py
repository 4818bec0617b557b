"""Recognises what an earlier import of the same file wrote, so that the file can correct it.

Nothing names a file for certain: it may be renamed, and two people's copies of an export have one name. So a new value
corrects an earlier one if two of three signs agree: the file has the same name, it still has most of what that import
wrote, and the two values are spelled nearly alike.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from rapidfuzz.distance import OSA

from wordbridge.analysis.matching import skeleton
from wordbridge.formats.dictionaries import ListedPair
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import GlossaryEntry, Step, TermPair

# One letter in four may differ.
NEARLY_ALIKE = 0.75
Cells = dict[str, str]


class _Written(NamedTuple):
    """The `cells` that an import gave one entry, and the signs that it was of the same file."""

    cells: Cells
    has_same_name: bool
    is_mostly_kept: bool
    is_only_edit: bool

    def is_corrected(self, old: str, new: str, has_id: bool) -> bool:
        # An import of one edit has no others to compare, and only a row's id makes up for that.
        is_kept = self.is_mostly_kept or (has_id and self.is_only_edit)
        is_typo = OSA.normalized_similarity(skeleton(old), skeleton(new)) >= NEARLY_ALIKE or OSA.distance(old, new) == 1
        return self.has_same_name + is_kept + is_typo >= 2


class EarlierImports:
    """The imports after the change `since`, compared with the file that has these `rows`.

    `action` is the name that the file's own import has in the history.
    """

    def __init__(self, glossary: Glossary, action: str, rows: list[ListedPair], since: int) -> None:
        self._written: dict[TermPair, list[_Written]] = defaultdict(list)
        self._gone: tuple[dict[str, list[TermPair]], ...] = defaultdict(list), defaultdict(list)
        in_file = {(row.source, row.target): row for row in rows}
        for change in glossary.imports(since, action, most_steps=2 * len(rows) + 1):
            steps = {(step.source, step.target): step for step in change.steps if step.after and step.target}
            written = {terms: _written_cells(step) for terms, step in steps.items()}
            kept = sum(terms in in_file and _agree(cells, cells_of(in_file[terms])) for terms, cells in written.items())
            signs = change.action == action, kept > 0 and 2 * kept >= len(written) - 1, len(written) == 1
            for terms, cells in written.items():
                self._written[terms].append(_Written(cells, *signs))
                if terms not in in_file and steps[terms].before is None:
                    for side, term in enumerate(terms):
                        self._gone[side][term].append(terms)

    def is_repeated(self, terms: TermPair, name: str, value: str) -> bool:
        """Returns whether this file has given the entry's cell this value before."""
        return any(
            one.cells.get(name) == value and one.is_corrected(value, value, True)
            for one in self._written.get(terms, ())
        )

    def is_corrected(self, terms: TermPair, name: str, old: str, new: str) -> bool:
        """Returns whether the `old` value of an entry's cell came from this file, which now has a `new` one."""
        return any(
            one.cells.get(name) == old and one.is_corrected(old, new, True) for one in self._written.get(terms, ())
        )

    def corrected_by(self, row: ListedPair) -> list[TermPair]:
        """Returns the pairs that the file added and has no more, and that the row may correct. The nearest is first."""
        new = row.source, row.target
        found = [
            (OSA.distance(old[1 - side], new[1 - side]), old)
            for side in (0, 1)
            for old in self._gone[side].get(new[side], ())
            for one in self._written[old]
            if one.is_corrected(old[1 - side], new[1 - side], False)
        ]
        return [old for _, old in sorted(found)]


def cells_of(one: ListedPair | GlossaryEntry) -> Cells:
    """Returns a row's or an entry's values by column. A field never has the name of one of the first four."""
    cells = {"source": one.source, "target": one.target, "state": one.state, "note": one.note, **one.fields}
    return {name: value for name, value in cells.items() if value is not None}


def _written_cells(step: Step) -> Cells:
    cells = {one.name: one.after for one in step.differences}
    if step.before is None:
        cells |= {"source": step.source, "target": step.target}
    if step.after and step.after != step.before:
        cells["state"] = step.after
    return cells


def _agree(written: Cells, row: Mapping[str, str]) -> bool:
    """Returns whether a row still has the cells that an import wrote.

    A corrected entry has taken over a note and fields that its row may lack, so only its terms are compared.
    """
    return "source" in written or all(row.get(name) == value for name, value in written.items())
