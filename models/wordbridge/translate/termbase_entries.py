"""The entries of a project's glossary and of its base's, in the order that a termbase wants them."""

from collections.abc import Collection, Mapping
from itertools import chain, count, islice
from operator import attrgetter

from wordbridge.analysis.matching import fold, skeleton
from wordbridge.glossary.pair_index import FIRST_KEY, STATE, PairIndex
from wordbridge.terminology.termbase import STYLE_SAMPLE, TermbaseEntry


class TermbaseEntries:
    """One direction of one state of the glossaries. A *key* is a term's skeleton, by which the indexes list it."""

    def __init__(
        self, indexes: Mapping[str, PairIndex], side: int, numbers: list[dict[str, int]] | None = None
    ) -> None:
        """`indexes` are by project: the project's own, and then its base's. `numbers` has the place of their keys."""
        self.indexes, self._side, self._projects = indexes, side, list(indexes)
        self._numbers = numbers or [dict(zip(index.sides[side], count())) for index in indexes.values()]

    def followed_by(self, indexes: Mapping[str, PairIndex]) -> "tuple[TermbaseEntries, set[str]] | None":
        """Returns the entries of later indexes and the keys that have changed, or None if those are not known."""
        keys = set()
        for numbers, (project, index) in zip(self._numbers, indexes.items(), strict=True):
            if (records := index.records_since(self.indexes[project])) is None:
                return None
            for record in records:
                keys.add(key := record[FIRST_KEY + self._side])
                numbers.setdefault(key, len(numbers))  # A key never moves, so all the states share the numbers.
        return TermbaseEntries(indexes, self._side, self._numbers), keys

    def entries(self, keys: Collection[str] | None = None) -> list[TermbaseEntry]:
        """Returns the entries of these keys, or all: the project's before the base's, and the admitted ones last."""
        entries = self._of_glossary(0, keys)
        if len(self.indexes) > 1:
            entries += _inherited(self._of_glossary(1, keys), entries)
        return sorted(entries, key=attrgetter("is_admitted"))

    def first_terms(self) -> list[str]:
        """Returns enough of the first terms to show the glossaries' style."""
        sides = (index.sides[self._side] for index in self.indexes.values())
        keys = set(chain.from_iterable(islice(side, 2 * STYLE_SAMPLE) for side in sides))
        return list(dict.fromkeys(entry.term for entry in self.entries(keys)))

    def place(self, term: str) -> tuple[int, ...]:
        """Returns something by which the terms sort as they first stand in `entries`."""
        key = skeleton(term)
        position, first = next(one for one in enumerate(self.entries([key])) if one[1].term == term)
        glossary = self._projects.index(first.project) if first.project else 0
        return first.is_admitted, glossary, self._numbers[glossary][key], position

    def _of_glossary(self, glossary: int, keys: Collection[str] | None) -> list[TermbaseEntry]:
        side, index = self._side, self.indexes[self._projects[glossary]]
        buckets, settings = index.sides[side], index.check_settings
        project = self._projects[glossary] if len(self._projects) > 1 else None
        in_order = buckets if keys is None else sorted(buckets.keys() & keys, key=self._numbers[glossary].__getitem__)
        return [
            TermbaseEntry(
                one[side],
                one[1 - side],
                one[STATE],
                settings.get((one[0], one[1])),
                project,
                index.has_admitted_translation(one, side),
            )
            for key in in_order
            for one in buckets[key]
        ]


def _inherited(base: list[TermbaseEntry], own: list[TermbaseEntry]) -> list[TermbaseEntry]:
    """Returns the base's entries that the project has not judged, under the project's spelling of their term."""
    judged = {(fold(one.term), fold(one.translation)) for one in own}
    spellings = {fold(one.term): one.term for one in own if not one.term.isupper()}
    inherited = []
    for entry in base:
        folded = fold(entry.term)
        if folded in spellings and not entry.term.isupper():
            entry = entry._replace(term=spellings[folded])
        if (folded, fold(entry.translation)) not in judged:
            inherited.append(entry)
    return inherited
