"""Decides what a file's rows do to a glossary, given what it holds now and what it held when it was exported."""

from collections import defaultdict
from collections.abc import Iterator

from wordbridge.formats.dictionaries import Listed
from wordbridge.formats.statuses import ADMITTED_PREFIX, State
from wordbridge.glossary.database import Lookup
from wordbridge.glossary.entries import Edit, GlossaryEntry, TermPair

_CONTRADICTED = "pairs that are both approved and rejected count as rejected"
_STILL_REJECTED = "pairs that the glossary rejects stay so, since the file does not mark them as approved"
_CHANGED_SINCE = "pairs that were changed or removed after the export stay as the glossary has them"


class Merge:
    """`exported` has the entries of the export that the rows come from, by id. For any other file it is empty.

    Once `edits` has run, `held_back` has the pairs that did not do what their rows say, by the reason; `deleted` the
    entries that stay though their rows are gone; and `left_alone` counts the rows that gave no edit.
    """

    def __init__(
        self, rows: list[Listed], unusable_ids: set[str], exported: dict[str, GlossaryEntry], remove_deleted: bool
    ) -> None:
        self._rows, self._exported, self._remove_deleted = rows, exported, remove_deleted
        self._before = {_terms(entry): entry for entry in exported.values()}
        # A row that has been given another entry's terms no longer stands for its own.
        self._ids = unusable_ids | {row.id for row in rows if _terms(row) not in self._before}
        self._present = {_terms(row) for row in rows}
        self.held_back: dict[str, list[TermPair]] = defaultdict(list)
        self.deleted: list[GlossaryEntry] = []
        self.left_alone = 0

    def edits(self, lookup: Lookup) -> Iterator[Edit]:
        for terms, row in self._one_row_each().items():
            before = self._before.get(terms)
            edit = self._of_new_row(row, lookup) if before is None else self._of_old_row(row, before, lookup(terms))
            if edit is None:
                self.left_alone += 1
            else:
                yield edit
        for own_id, entry in self._exported.items():
            if own_id in self._ids or _terms(entry) in self._present or (current := lookup(_terms(entry))) is None:
                continue
            if current.state != entry.state:
                self.held_back[_CHANGED_SINCE].append(_terms(entry))
            elif self._remove_deleted:
                yield Edit(entry.source, entry.target, "removed")
            else:
                self.deleted.append(current)

    def _one_row_each(self) -> dict[TermPair, Listed]:
        """Joins the rows that have the same terms. Each gives what those before it leave empty."""
        joined: dict[TermPair, Listed] = {}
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

    def _of_old_row(self, row: Listed, before: GlossaryEntry, current: GlossaryEntry | None) -> Edit | None:
        """Returns the edit of a row that was exported with these terms: just the cells that have been changed."""
        state = row.state if row.is_marked and row.state != before.state else None
        note = row.note if row.note != before.note else None
        fields = {name: value for name, value in row.fields.items() if value != before.fields.get(name, "")}
        if state is None and (current is None or current.state != before.state):
            self.held_back[_CHANGED_SINCE].append(_terms(row))
        if current is None:
            return state and Edit(row.source, row.target, state, row.note, row.fields)
        if state is None and note is None and not fields:
            return None
        return Edit(row.source, row.target, state or current.state, note, fields)

    def _of_new_row(self, row: Listed, lookup: Lookup) -> Edit | None:
        """Returns the edit of a row that is new, or whose terms have been corrected. An empty cell erases nothing."""
        state: State = row.state or "approved"
        origin, current = self._exported.get(row.id), lookup(_terms(row))
        # A status that came with the exported row says nothing of the terms that are in it now.
        is_marked = row.is_marked and (origin is None or origin.state != state)
        if current is not None and current.state != state and not is_marked:
            self.held_back[_STILL_REJECTED if state == "approved" else _CHANGED_SINCE].append(_terms(row))
            return None
        replaced = self._replaced(origin, state, lookup)
        if replaced and current is None:
            return Edit(row.source, row.target, state, row.note, row.fields, replaced)
        fields = {name: value for name, value in row.fields.items() if value}
        if is_marked and current:  # The row's status also says whether the term is still only admitted.
            fields = {name: "" for name in current.fields if name.startswith(ADMITTED_PREFIX)} | fields
        return Edit(row.source, row.target, state, row.note or None, fields, replaced)

    def _replaced(self, origin: GlossaryEntry | None, state: State, lookup: Lookup) -> TermPair | None:
        """Returns the terms of the entry that a row corrects. A copied row corrects nothing."""
        if origin is None or _terms(origin) in self._present:
            return None
        current = lookup(_terms(origin))
        if current is None or current.state != origin.state:
            self.held_back[_CHANGED_SINCE].append(_terms(origin))
            return None
        # To write the right translation over a rejected one does not take the rejection back.
        return None if (origin.state, state) == ("rejected", "approved") else _terms(origin)


def _terms(one: Listed | GlossaryEntry) -> TermPair:
    return one.source, one.target
