"""Joins a pair's training dictionary and its glossary into what is learned from."""

from dataclasses import dataclass, replace

from wordbridge.evaluation.gold import MatchedPairs, Pair, locate_seeds, match_pairs
from wordbridge.flows.training.run import Dictionary
from wordbridge.glossary.entries import GlossaryEntry
from wordbridge.progress import Progress
from wordbridge.store.vocabulary import Vocabulary


@dataclass(frozen=True)
class Lessons:
    """`approved` are the seeds that the glossary vouches for."""

    seeds: MatchedPairs
    approved: frozenset[tuple[int, int]] = frozenset()


def checked(dictionary: Dictionary, source: Vocabulary, target: Vocabulary, progress: Progress) -> MatchedPairs:
    name, count = dictionary.origin.name, len(set(dictionary.pairs))
    matched = match_pairs(name, dictionary.pairs, source, target)
    progress.note(f"{name}: {count - len(matched.partial):,} of {count:,} pairs have both words in the vocabularies.")
    return matched


def lessons(
    dictionary: Dictionary | None,
    glossary: list[GlossaryEntry],
    source: Vocabulary,
    target: Vocabulary,
    progress: Progress,
) -> Lessons:
    if dictionary and not dictionary.is_carried:
        checked(dictionary, source, target, progress)
    approved, rejected = (
        [(one.source, one.target) for one in glossary if one.state == state] for state in ("approved", "rejected")
    )
    if glossary:
        progress.note(f"The glossary gives {len(approved):,} approved and {len(rejected):,} rejected pairs.")
    seeds = locate_seeds([*(dictionary.pairs if dictionary else ()), *approved], source, target)
    vouched = frozenset(locate_seeds(approved, source, target).rows)
    refused: list[Pair] = rejected + (dictionary.rejected if dictionary else [])
    wrong = set(locate_seeds(refused, source, target).rows) - vouched
    if seeds.partial:
        named = "; ".join(" → ".join(pair) for pair, _ in seeds.partial[:5])
        progress.note(
            f"{len(seeds.partial):,} of your pairs have a word outside the vocabularies. They are answered all the "
            f"same, but the maps cannot learn from them: {named}{'; …' * (len(seeds.partial) > 5)}"
        )
    gone = set(refused)
    rows, partial = (
        [pair for pair in seeds.rows if pair not in wrong],
        [one for one in seeds.partial if one[0] not in gone],
    )
    return Lessons(replace(seeds, rows=rows, partial=partial, wrong=sorted(wrong)), vouched)
