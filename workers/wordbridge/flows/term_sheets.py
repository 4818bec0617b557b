"""Gathers what the client's workbook says of each term."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from wordbridge.formats.exports import Entry
from wordbridge.formats.term_sheets import TermRow
from wordbridge.store.terms import Term
from wordbridge.translate.pair_direction import PairDirection
from wordbridge.translate.providers.memory import MemoryProvider
from wordbridge.translate.sides import JoinedSide

OTHER_CANDIDATES = 4


def term_rows(direction: PairDirection, entries: Iterable[Entry]) -> Iterator[TermRow]:
    """Yields a row for each term's first answer, or for each of the user's own translations of it."""
    notes = direction.overrides.notes()
    for source, group in groupby(entries, lambda entry: entry.source):
        found, term = list(group), _described(direction.source, source)
        chosen = [entry for entry in found if entry.origin == "dictionary"] or found[:1]
        others = _other_candidates(direction.target, chosen, found)
        for entry in chosen:
            translation = _described(direction.target, entry.target)
            row = TermRow(
                entry,
                others,
                notes.get((source, entry.target)),
                term.count if term else None,
                term.forms if term else [],
                term.abbreviation or term.stands_for if term else None,
                _document(term, entry.source_example),
                _document(translation, entry.target_example),
                kind=term.kind if term else "term",
            )
            yield _with_segments(direction.memory, row) if direction.memory else row


def _with_segments(memory: MemoryProvider, row: TermRow) -> TermRow:
    """Adds in how many segments the translation and each other candidate stand, and where the examples are from."""
    source = row.entry.source
    if (own := memory.support(source, row.entry.target)) is None:
        return row
    rivals = [(word, memory.support(source, word)) for word in row.other_candidates]
    counted = [f"{word} ({one.together})" if one and one.together else word for word, one in rivals]
    row = row._replace(segments=f"{own.together} of {own.total}", other_candidates=counted)
    return row._replace(source_document=own.documents[0], target_document=own.documents[1]) if own.documents else row


def _other_candidates(target: JoinedSide, chosen: list[Entry], found: list[Entry]) -> list[str]:
    """Returns the candidates that were not chosen, without other forms of a word that is shown already."""
    by_head: dict[int | str, str] = {}
    for entry in chosen + found:
        row = target.terms.words.find(entry.target) if target.terms else None
        head = entry.target if row is None or target.terms is None else int(target.terms.heads[row])
        by_head.setdefault(head, entry.target)
    shown = {entry.target for entry in chosen}
    return [word for word in by_head.values() if word not in shown][:OTHER_CANDIDATES]


def _described(side: JoinedSide, text: str) -> Term | None:
    row = side.terms.words.find(text) if text and side.terms else None
    return None if row is None or side.terms is None else side.terms.describe(row)


def _document(term: Term | None, example: str | None) -> str | None:
    return dict(zip(term.examples, term.documents, strict=False)).get(example or "") if term else None
