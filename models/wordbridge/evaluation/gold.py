"""Matches a dictionary's words to two vocabularies."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from wordbridge.errors import InputError
from wordbridge.store.vocabulary import Vocabulary, fold

MIN_USABLE_SHARE = 0.1


@dataclass(frozen=True)
class MatchedPairs:
    """Distinct (source row, target row) pairs in the file's order, and the share of source words with one."""

    rows: list[tuple[int, int]]
    coverage: float = 100.0

    def by_source(self) -> dict[int, list[int]]:
        targets = defaultdict(list)
        for source, target in self.rows:
            targets[source].append(target)
        return dict(targets)


def match_pairs(name: str, pairs: list[tuple[str, str]], source: Vocabulary, target: Vocabulary) -> MatchedPairs:
    """Refuses a dictionary whose columns are swapped, or that is for other languages."""
    found = {pair: (source.find(pair[0]), target.find(pair[1])) for pair in pairs}
    usable = {pair: (left, right) for pair, (left, right) in found.items() if left is not None and right is not None}
    swapped = sum(source.find(right) is not None and target.find(left) is not None for left, right in found)
    counts = (
        f"{name}: only {len(usable):,} of {len(found):,} pairs ({len(usable) / len(found):.1%} coverage) are usable"
    )
    if swapped > 1.5 * len(usable) and swapped >= MIN_USABLE_SHARE * len(found):
        raise InputError(f"{counts}, but {swapped:,} would be with the columns swapped; swap them, or the languages")
    if len(usable) < MIN_USABLE_SHARE * len(found) or _only_shared_spellings(usable, found):
        raise InputError(f"{counts}; check that it is for these two languages, or add more of their words")
    covered = len({fold(left) for left, _ in usable}) / len({fold(left) for left, _ in found})
    return MatchedPairs(list(dict.fromkeys(usable.values())), 100 * covered)


def _only_shared_spellings(usable: Collection[tuple[str, str]], found: Collection[tuple[str, str]]) -> bool:
    """Names and loan words occur in any language, so they alone do not show that a dictionary fits."""
    differing = [pair for pair in found if fold(pair[0]) != fold(pair[1])]
    return len(differing) > len(found) / 2 and sum(pair in usable for pair in differing) < len(differing) / 20
