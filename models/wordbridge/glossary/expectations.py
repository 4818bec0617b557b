"""What a writer expects to find, so that no one's work is overwritten unseen."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import NamedTuple

from wordbridge.errors import ConflictError
from wordbridge.glossary.entries import EntryState, GlossaryEntry, TermPair, cleaned_terms

REPORTED_ENTRIES = 1000
# Gives who last changed each entry of some source terms, with the latest change last.
Authors = Callable[[list[str]], dict[TermPair, str | None]]


class Expected(NamedTuple):
    """The state of one entry, or None for no entry. Its note and fields are compared only if they are given.

    With no `target`, the entry is the record that `source` is not a term. `approved`, if it is given, lists all the
    approved translations of `source`.
    """

    source: str
    target: str = ""
    state: EntryState | None = None
    note: str | None = None
    fields: Mapping[str, str] | None = None
    approved: Sequence[str] | None = None

    def cleaned(self) -> "Expected":
        source, target = cleaned_terms(self.source, self.target)
        approved = self.approved and [cleaned_terms(source, one)[1] for one in self.approved]
        return self._replace(source=source, target=target, approved=approved)


class GlossaryChangedError(ConflictError):
    """The glossary is not as the writer last saw it."""

    code = "glossary-changed"


def check_expected(expected: Sequence[Expected], entries: Sequence[GlossaryEntry], last_authors: Authors) -> None:
    """Raises unless the entries are as expected. The error lists what is there now.

    `entries` are all the entries of the source terms.
    """
    held, approved = {(one.source, one.target): one for one in entries}, defaultdict[str, set[str]](set)
    for entry in entries:
        if entry.state == "approved":
            approved[entry.source].add(entry.target)
    for one in expected:
        has_rivals = one.approved is not None and set(one.approved) != approved[one.source]
        if has_rivals or not _fits(one, held.get((one.source, one.target))):
            found = _entries_named_by(expected, entries)[:REPORTED_ENTRIES]
            authors = last_authors([one.source, *(entry.source for entry in found)])
            author = next((name for (source, _), name in reversed(authors.items()) if source == one.source), None)
            by = f", since {author} has changed them" if author else ""
            raise GlossaryChangedError(
                f"the entries of {one.source[:40]!r} are not as expected{by}; nothing was changed",
                request="look at `found`, and send what you expect now",
                author=author,
                found=[asdict(entry) | {"author": authors.get((entry.source, entry.target))} for entry in found],
            )


def _fits(expected: Expected, entry: GlossaryEntry | None) -> bool:
    if entry is None:
        return expected.state is None
    return (
        expected.state == entry.state
        and expected.note in (None, entry.note)
        and expected.fields in (None, entry.fields)
    )


def _entries_named_by(expected: Sequence[Expected], entries: Sequence[GlossaryEntry]) -> list[GlossaryEntry]:
    named = {(one.source, one.target) for one in expected}
    listed = {one.source for one in expected if one.approved is not None}
    return [
        one
        for one in entries
        if (one.source, one.target) in named or (one.state == "approved" and one.source in listed)
    ]
