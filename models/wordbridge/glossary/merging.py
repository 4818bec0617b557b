"""Decides what a file's rows do to a glossary: each cell is merged with its entry, as exported and as it is now."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from wordbridge.formats.dictionaries import ListedPair
from wordbridge.formats.statuses import ADMITTED_PREFIX, State
from wordbridge.glossary.database import Lookup
from wordbridge.glossary.earlier_imports import Cells, EarlierImports, cells_of
from wordbridge.glossary.entries import Edit, GlossaryEntry, TermPair

_CONTRADICTED = "pairs that are both approved and rejected count as rejected"
_STILL_REJECTED = "pairs that the glossary rejects stay so, since the file does not mark them as approved"
_CHANGED_SINCE = "pairs that were changed or removed after the export stay as the glossary has them"


@dataclass(frozen=True)
class Origins:
    """What is known of where a file's rows come from.

    If the file is an export, `exported` has all that export's entries by id. `corrections` has the terms that any of
    those have been corrected to since. `listed` has the entries that a sheet of the model's rows may have shown, by id.
    """

    exported: Mapping[str, GlossaryEntry] = field(default_factory=dict)
    corrections: Mapping[TermPair, TermPair] = field(default_factory=dict)
    listed: Mapping[str, GlossaryEntry] = field(default_factory=dict)
    earlier: EarlierImports | None = None


class Conflict(NamedTuple):
    """A cell to which the file and the glossary have each given another value since the export."""

    terms: TermPair
    cell: str
    in_file: str
    in_glossary: str


class Merge:
    """Merges one file's rows with a glossary.

    `not_terms` are the rows that are marked as not a term. With `prefer_file`, the file wins each conflict.

    Once `edits` has run, `held_back` has the pairs that did not do what their rows say, by the reason; `deleted` the
    entries that stay though their rows are gone; and `left_alone` counts the rows that gave no edit.
    """

    def __init__(
        self,
        rows: list[ListedPair],
        unusable_ids: set[str],
        origins: Origins,
        not_terms: Sequence[ListedPair] = (),
        remove_deleted: bool = False,
        prefer_file: bool = False,
    ) -> None:
        self._rows, self._origins, self._not_terms = rows, origins, not_terms
        self._remove_deleted, self._prefer_file = remove_deleted, prefer_file
        self._before = {_terms(entry): entry for entry in origins.exported.values()}
        # A row that has been given another entry's terms no longer stands for its own entry.
        self._ids = unusable_ids | {row.id for row in (*rows, *not_terms) if _terms(row) not in self._before}
        self._present = {_terms(row) for row in (*rows, *not_terms)}
        # The entries that a row has corrected. A second row that would correct one is a copy.
        self._corrected: set[TermPair] = set()
        self.held_back: dict[str, list[TermPair]] = defaultdict(list)
        self.conflicts: list[Conflict] = []
        self.deleted: list[GlossaryEntry] = []
        self.left_alone = 0

    def edits(self, lookup: Lookup) -> Iterator[Edit]:
        rows = self._one_row_each()
        for row in rows.values():
            origin = self._origin(row)
            edit = self._of_new_row(row, lookup) if origin is None else self._of_old_row(row, origin, lookup)
            if edit is None:
                self.left_alone += 1
            else:
                yield edit
        for row in self._not_terms:
            origin = self._origin(row)
            current = self._current(origin, lookup) if origin else lookup(_terms(row))
            if current and current.state == "approved" and _terms(current) not in rows:
                yield Edit(current.source, current.target, "removed")
        for own_id, entry in self._origins.exported.items():
            if own_id in self._ids or _terms(entry) in self._present or (current := lookup(_terms(entry))) is None:
                continue
            if cells_of(current) != cells_of(entry):
                self.held_back[_CHANGED_SINCE].append(_terms(entry))
            elif self._remove_deleted:
                yield Edit(entry.source, entry.target, "removed")
            else:
                self.deleted.append(current)

    def _one_row_each(self) -> dict[TermPair, ListedPair]:
        """Joins the rows that have the same terms.

        A later row only fills the cells that the earlier ones leave empty.
        """
        joined: dict[TermPair, ListedPair] = {}
        for row in self._rows:
            # A note can be edited in an exported row whose status decides nothing.
            if row.state is None and _terms(row) not in self._before:
                continue
            first = joined.setdefault(_terms(row), row)
            if first is not row:
                states = {first.state, row.state} - {None}
                if len(states) > 1:
                    self.held_back[_CONTRADICTED].append(_terms(row))
                joined[_terms(row)] = first._replace(
                    state="rejected" if "rejected" in states else first.state or row.state,
                    is_marked=first.is_marked or row.is_marked,
                    note=first.note or row.note,
                    fields={**row.fields, **{name: value for name, value in first.fields.items() if value}},
                )
        return joined

    def _origin(self, row: ListedPair) -> GlossaryEntry | None:
        """Returns the exported entry that a row stands for. A copied row stands for none."""
        if _terms(row) in self._before:
            return self._before[_terms(row)]
        origin = self._origins.exported.get(row.id)
        if origin is None or _terms(origin) in self._present or _terms(origin) in self._corrected:
            return None
        correction = self._origins.corrections.get(_terms(origin))
        if correction != _terms(row) and correction in self._present:
            return None
        # To write the right translation over a rejected one does not take the rejection back.
        if (origin.state, row.state) == ("rejected", "approved"):
            return None
        self._corrected.add(_terms(origin))
        return origin

    def _current(self, origin: GlossaryEntry, lookup: Lookup) -> GlossaryEntry | None:
        correction = self._origins.corrections.get(_terms(origin))
        return lookup(_terms(origin)) or (correction and lookup(correction))

    def _of_old_row(self, row: ListedPair, origin: GlossaryEntry, lookup: Lookup) -> Edit | None:
        """Returns the edit of an exported row: just the cells that have been changed."""
        before, current = cells_of(origin), self._current(origin, lookup)
        edited = {name: value for name, value in cells_of(row).items() if value != before.get(name, "")}
        if not row.is_marked:
            edited.pop("state", None)
        is_corrected = _terms(row) != _terms(origin)
        is_judged_since = current is None or current.state not in (origin.state, edited.get("state"))
        if is_corrected and is_judged_since:
            # That decision was about the old terms, so it stays, and the row becomes a new pair.
            if lookup(_terms(row)) is None:
                self.held_back[_CHANGED_SINCE].append(_terms(origin))
            return self._of_new_row(row, lookup)
        if "state" not in edited and (is_judged_since or (not edited and _terms(origin) in self._origins.corrections)):
            self.held_back[_CHANGED_SINCE].append(_terms(origin))
        if current is None:
            if row.state and "state" in edited:
                return Edit(row.source, row.target, row.state, row.note, row.fields)
            return None
        taken = {name: value for name, value in edited.items() if self._takes(name, value, before, current)}
        edit = _edit_of(current, taken) if taken else None
        # A correction may lead to a pair that has an entry of its own, and does not overturn that one's state.
        met = lookup((edit.source, edit.target)) if edit and edit.replaces else None
        if met and met.state != current.state and "state" not in edited:
            self.held_back[_STILL_REJECTED if met.state == "rejected" else _CHANGED_SINCE].append(_terms(met))
            return None
        return edit

    def _takes(self, name: str, value: str, before: Cells, current: GlossaryEntry) -> bool:
        """Returns whether an edited cell takes effect, and records a conflict."""
        held, earlier = cells_of(current).get(name, ""), self._origins.earlier
        if held == value or (earlier and earlier.is_repeated(_terms(current), name, value)):
            return False
        if held == before.get(name, "") or (earlier and earlier.is_corrected(_terms(current), name, held, value)):
            return True
        self.conflicts.append(Conflict(_terms(current), name, value, held))
        return self._prefer_file

    def _of_new_row(self, row: ListedPair, lookup: Lookup) -> Edit | None:
        """Returns the edit of a row that stands for no exported entry. An empty cell erases nothing."""
        state: State = row.state or "approved"
        origin, current = self._origins.exported.get(row.id), lookup(_terms(row))
        # A status that came with the exported row says nothing of the terms that are in it now.
        is_marked = row.is_marked and (origin is None or origin.state != state)
        if current is not None and current.state != state and not is_marked:
            self.held_back[_STILL_REJECTED if state == "approved" else _CHANGED_SINCE].append(_terms(row))
            return None
        fields = {name: value for name, value in row.fields.items() if value}
        if is_marked and current:  # The row's status also says whether the term is still only admitted.
            fields = {name: "" for name in current.fields if name.startswith(ADMITTED_PREFIX)} | fields
        replaced = None if current else self._replaced(row, state, lookup)
        return Edit(row.source, row.target, state, row.note or None, fields, replaced)

    def _replaced(self, row: ListedPair, state: State, lookup: Lookup) -> TermPair | None:
        """Returns the entry that a new pair corrects: one that its row has shown, or that the file gave before."""
        shown, earlier = self._origins.listed.get(row.id), self._origins.earlier
        candidates = list(earlier.corrected_by(row)) if earlier else []
        # A sheet may have been sorted without its ids, so one of the terms must have stayed.
        if shown and (shown.source == row.source or shown.target == row.target):
            candidates.insert(0, _terms(shown))
        for terms in candidates:
            if terms not in self._present and terms not in self._corrected:
                entry = lookup(terms)
                if entry and entry.state == state:
                    self._corrected.add(terms)
                    return terms
        return None


def _edit_of(current: GlossaryEntry, cells: Cells) -> Edit:
    """Returns the edit that gives an entry these cells, and keeps its other cells."""
    fields = dict(cells)
    terms = fields.pop("source", current.source), fields.pop("target", current.target)
    state, note = cast(State, fields.pop("state", current.state)), fields.pop("note", None)
    return Edit(*terms, state, note, fields, None if terms == _terms(current) else _terms(current))


def _terms(one: ListedPair | GlossaryEntry) -> TermPair:
    return one.source, one.target
