"""Matches a dictionary's words to two vocabularies."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from wordbridge.analysis.acronyms import is_acronym_of_word, is_in_capitals
from wordbridge.analysis.matching import fold
from wordbridge.analysis.parts import Finder
from wordbridge.errors import InputError
from wordbridge.glossary.precedence import Statement, standing_approvals
from wordbridge.store.vocabulary import WordIndex

# A dictionary fits if at least this share of its pairs, or this number of pairs, is usable.
MIN_USABLE_SHARE, MIN_USABLE_PAIRS = 0.1, 200
FEW_USABLE = "few-usable-pairs"

Pair = tuple[str, str]


@dataclass(frozen=True)
class MatchedPairs:
    """Distinct (source row, target row) pairs in the file's order, and the share of source words with one."""

    rows: list[tuple[int, int]]
    coverage: float = 100.0
    # The pairs with a word that its vocabulary lacks, and their rows or None.
    partial: list[tuple[Pair, tuple[int | None, int | None]]] = field(default_factory=list)
    written: list[Pair] = field(default_factory=list)  # Every distinct pair, as it was spelled.
    places: dict[tuple[int, int], int] = field(default_factory=dict)  # Where each of `rows` first stands in the list.
    wrong: list[tuple[int, int]] = field(default_factory=list)  # The rows of rejected pairs.

    def reversed(self) -> "MatchedPairs":
        """Returns the same pairs from the target to the source, with that direction's coverage."""
        targets = {fold(right) for _, right in self.written}
        lacking = targets - {fold(right) for _, right in set(self.written) - {words for words, _ in self.partial}}
        return MatchedPairs(
            [(right, left) for left, right in self.rows],
            100 * (1 - len(lacking) / len(targets)) if targets else 100.0,
            [(words[::-1], rows[::-1]) for words, rows in self.partial],
            [words[::-1] for words in self.written],
        )

    def by_source(self) -> dict[int, list[int]]:
        targets = defaultdict(list)
        for source, target in self.rows:
            targets[source].append(target)
        return dict(targets)


def match_pairs(
    name: str, pairs: list[Pair], source: WordIndex, target: WordIndex, guess: bool = False
) -> MatchedPairs:
    """Matches a dictionary to the vocabularies. Refuses one that has swapped columns, or is for other languages.

    With `guess`, the vocabulary need not have the dictionary's source words.
    """
    matched, found = locate_pairs(pairs, source, target), dict.fromkeys(pairs)
    if not found:
        raise InputError(f"{name}: it has no approved pair")
    reachable = found.keys() - {pair for pair, (_, right) in matched.partial if right is None or not guess}
    swapped = sum(source.find(right) is not None and target.find(left) is not None for left, right in found)
    share, enough = len(reachable) / len(found), min(MIN_USABLE_SHARE * len(found), MIN_USABLE_PAIRS)
    counts = f"{name}: only {len(reachable):,} of {len(found):,} pairs ({share:.1%} coverage) are usable"
    if swapped > 1.5 * len(reachable) and swapped >= enough:
        raise InputError(f"{counts}, but {swapped:,} would be with the columns swapped; swap them, or the languages")
    if len(reachable) < enough or _only_shared_spellings(reachable, found):
        advice = "check that it is for these two languages, or add more of their words"
        raise InputError(f"{counts}; {advice}", code=FEW_USABLE)
    return matched


def locate_pairs(pairs: list[Pair], source: WordIndex, target: WordIndex) -> MatchedPairs:
    """Matches pairs to the vocabularies, with no check that the pairs fit."""
    return _located(pairs, source.find, target.find)


def locate_seeds(
    pairs: list[Pair], statements: Sequence[Statement], source: WordIndex, target: WordIndex
) -> MatchedPairs:
    """Locates the pairs to learn from: those of the list whose approval stands, and the rejected ones as `wrong`.

    The statements include the list's own. `places` count in the whole list.
    """
    spellings = [(one.term, one.translation) for one in statements]
    find_source, find_target = _seed_finder(source, spellings, 0), _seed_finder(target, spellings, 1)

    def pair_of(statement: Statement) -> tuple[int | str, str]:
        row, other = find_source(statement.term), find_target(statement.translation)
        translation = statement.translation if other is None else target[other]
        return fold(statement.term) if row is None else row, fold(translation)

    approved = [(one.term, one.translation) for one in standing_approvals(statements, pair_of)]
    rejected = [(one.term, one.translation) for one in statements if one.state == "rejected"]
    listed, standing, wrong = (_located(own, find_source, find_target) for own in (pairs, approved, rejected))
    return replace(
        listed,
        rows=[pair for pair in listed.rows if pair in standing.places],
        partial=standing.partial,
        wrong=sorted(wrong.places.keys() - standing.places.keys()),
    )


def _seed_finder(vocabulary: WordIndex, pairs: list[Pair], side: int) -> Finder:
    """Returns a function that finds the row of a term. The term `WHO` does not find the word `who`."""

    def find(term: str) -> int | None:
        row = vocabulary.find(term)
        return None if row is None or is_acronym_of_word(term, vocabulary[row]) else row

    return cache(vocabulary.find if is_in_capitals(pair[side] for pair in pairs) else find)


def _located(pairs: list[Pair], find_source: Finder, find_target: Finder) -> MatchedPairs:
    found = {pair: (find_source(pair[0]), find_target(pair[1])) for pair in pairs}
    usable = {pair: (left, right) for pair, (left, right) in found.items() if left is not None and right is not None}
    covered = len({fold(left) for left, _ in usable}) / max(1, len({fold(left) for left, _ in found}))
    places: dict[tuple[int, int], int] = {}
    for place, pair in enumerate(pairs):
        if pair in usable:
            places.setdefault(usable[pair], place)
    partial = [(pair, rows) for pair, rows in found.items() if pair not in usable]
    return MatchedPairs(list(places), 100 * covered, partial, list(found), places)


def _only_shared_spellings(usable: Collection[tuple[str, str]], found: Collection[tuple[str, str]]) -> bool:
    """Returns whether nearly all the usable pairs have the same spelling on both sides.

    Names and loan words occur in any language, so they alone do not show that a dictionary fits.
    """
    differing = [pair for pair in found if fold(pair[0]) != fold(pair[1])]
    return len(differing) > len(found) / 2 and sum(pair in usable for pair in differing) < min(
        len(differing) / 20, MIN_USABLE_PAIRS
    )
