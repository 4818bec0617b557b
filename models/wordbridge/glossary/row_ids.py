"""The ids by which an exported row says which entry it was, and in which revision of which glossary."""

import re
from collections.abc import Iterable

from wordbridge.errors import InputError
from wordbridge.glossary.database import Glossary, Revision
from wordbridge.glossary.entries import GlossaryEntry

# The change, the entry's rank by its terms, and the change's tag. No spreadsheet takes this for a number or a date.
_ROW_ID = re.compile(r"wb-(\d{1,15})-\d+-([0-9a-f]{8})")


def row_ids(glossary: Glossary, revision: Revision, entries: list[GlossaryEntry]) -> list[str]:
    """Returns an id for each of a revision's entries, the same from either direction and in any order."""
    way = 1 if glossary.source < glossary.target else -1
    terms = [(one.source, one.target)[::way] for one in entries]
    ranks = {pair: rank for rank, pair in enumerate(sorted(terms), 1)}
    return [f"wb-{revision.change}-{ranks[pair]}-{revision.tag}" for pair in terms]


def export_revision(glossary: Glossary, name: str, ids: Iterable[str]) -> Revision | None:
    """Returns the revision whose export has these ids. None if it is not this glossary's."""
    named = {Revision(int(found[1]), found[2]) for one in ids if (found := _ROW_ID.fullmatch(one))}
    own = [revision for revision in sorted(named)[-10:] if glossary.has_revision(revision)]
    if len(own) > 1:
        raise InputError(
            f"{name}: it has rows of {len(own)} different exports, so the edits cannot be told; import each by itself",
            code="mixed-exports",
        )
    return own[0] if own else None


def exported_entries(glossary: Glossary, revision: Revision) -> dict[str, GlossaryEntry]:
    """Returns the entries of a revision's export by id, as they then were."""
    entries = glossary.entries_at(revision)
    return dict(zip(row_ids(glossary, revision, entries), entries, strict=True))
