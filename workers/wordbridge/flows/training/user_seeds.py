"""Joins a pair's training dictionary and its glossary into the seeds that training learns from."""

from dataclasses import dataclass

from wordbridge.evaluation.gold import MatchedPairs, locate_seeds, match_pairs
from wordbridge.flows.training.run import Dictionary
from wordbridge.glossary.entries import GlossaryEntry
from wordbridge.glossary.precedence import Statement
from wordbridge.progress import Progress
from wordbridge.store.vocabulary import Vocabulary


@dataclass(frozen=True)
class UserSeeds:
    """The seeds from the user's own pairs. `approved` are those that the glossary approves."""

    seeds: MatchedPairs
    approved: frozenset[tuple[int, int]] = frozenset()


def match_dictionary(
    dictionary: Dictionary, source: Vocabulary, target: Vocabulary, progress: Progress
) -> MatchedPairs:
    """Returns a dictionary's pairs, matched to the vocabularies. Refuses a dictionary that does not fit them."""
    name, count = dictionary.origin.name, len(set(dictionary.pairs))
    matched = match_pairs(name, dictionary.pairs, source, target)
    progress.note(f"{name}: {count - len(matched.partial):,} of {count:,} pairs have both words in the vocabularies.")
    return matched


def user_seeds(
    dictionary: Dictionary | None,
    glossary: list[GlossaryEntry],
    source: Vocabulary,
    target: Vocabulary,
    progress: Progress,
) -> UserSeeds:
    """Returns the seeds of the dictionary and the glossary. Where the two disagree, the glossary decides."""
    if dictionary and not dictionary.is_carried:
        match_dictionary(dictionary, source, target, progress)
    approved, rejected = (
        [(one.source, one.target) for one in glossary if one.state == state] for state in ("approved", "rejected")
    )
    if glossary:
        progress.note(f"The glossary gives {len(approved):,} approved and {len(rejected):,} rejected pairs.")
    listed, refused = (dictionary.pairs, dictionary.rejected) if dictionary else ([], [])
    of_glossary = [Statement(one.source, one.target, one.state, 1) for one in glossary]
    statements = [Statement(*pair, "approved", 0) for pair in listed]
    statements += [Statement(*pair, "rejected", 0) for pair in refused]
    seeds = locate_seeds([*listed, *approved], statements + of_glossary, source, target)
    if seeds.partial:
        named = "; ".join(" → ".join(pair) for pair, _ in seeds.partial[:5])
        progress.note(
            f"{len(seeds.partial):,} of your pairs have a word outside the vocabularies. They are answered all the "
            f"same, but the maps cannot learn from them: {named}{'; …' if len(seeds.partial) > 5 else ''}"
        )
    return UserSeeds(seeds, frozenset(locate_seeds(approved, of_glossary, source, target).rows))
