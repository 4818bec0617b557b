"""Gathers every dictionary that there is between a space's languages."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from wordbridge.evaluation.gold import MatchedPairs, Pair, locate_pairs, locate_seeds
from wordbridge.fitting.multilingual.maps import Ends
from wordbridge.flows.aligning.membership import GivenDictionary
from wordbridge.flows.aligning.texts import PairTexts
from wordbridge.flows.training.user_seeds import match_dictionary
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.kept_dictionaries import WITHHELD, KeptDictionary, write_records
from wordbridge.glossary.precedence import Statement
from wordbridge.progress import Progress
from wordbridge.sources.cldr import cldr_pairs
from wordbridge.store.home import Store
from wordbridge.store.manifests import PairManifest, SpaceManifest
from wordbridge.store.pins import replaced_languages
from wordbridge.store.shelf import Version
from wordbridge.store.side import DICTIONARIES
from wordbridge.store.vocabulary import Vocabulary

States = dict[Pair, str]


@dataclass(frozen=True)
class Gathered:
    """All the pairs that link two languages.

    `own` are the pairs that the space was given. Only those are stored with the space, and served as answers.
    """

    own: States
    approved: list[Pair]  # From every source, in the order that `seeds.places` counts in.
    seeds: MatchedPairs
    approved_seeds: set[tuple[int, int]]  # The seeds that the glossary approves.
    named: list[tuple[int, int]]  # CLDR's pairs.


def gather(
    store: Store,
    words: dict[str, Vocabulary],
    given: list[GivenDictionary],
    earlier: Version | None,
    moving: Collection[str],
    progress: Progress,
    texts: PairTexts | None = None,
) -> dict[Ends, Gathered]:
    """Returns the pairs of each two languages. The `given` pairs are merged into those of the `earlier` version."""
    for source, target, dictionary in given:
        match_dictionary(dictionary, words[source], words[target], progress)
    replaced = set(replaced_languages(earlier, SpaceManifest.of(earlier).pins) if earlier else ()) & set(moving)
    found = {}
    for one, other in combinations(sorted(words), 2):
        own = KeptDictionary.at(_path(earlier.folder, one, other)).states() if earlier else {}
        if own and replaced & {one, other}:
            progress.note(f"{one} or {other} has been replaced, so their earlier dictionary is not carried on.")
            own = {}
        own |= _of_the_given(given, one, other)
        _, entries = Glossary(store, one, other).entries()
        glossary = {(entry.source, entry.target): entry.state for entry in entries}
        linked = dict.fromkeys(texts.word_pairs(one, other, moving) if texts else (), "approved")
        levels: list[States] = [linked, _of_the_trained_pair(store, one, other), own, dict(glossary)]
        statements = [Statement(*pair, states[pair], level) for level, states in enumerate(levels) for pair in states]
        approved = list({(said.term, said.translation): None for said in statements if said.state == "approved"})
        seeds = locate_seeds(approved, statements, words[one], words[other])
        if seeds.rows:
            progress.note(f"{one} and {other} are linked by {len(seeds.rows):,} pairs.")
        approved_seeds = locate_pairs(
            [pair for pair in glossary if glossary[pair] == "approved"], words[one], words[other]
        )
        named = cldr_pairs((one, other), (words[one], words[other])) if {one, other} & set(moving) else {}
        found[one, other] = Gathered(own, approved, seeds, set(approved_seeds.rows), list(named))
    return found


def keep_dictionaries(
    folder: Path, gathered: dict[Ends, Gathered], withheld_pairs: dict[Ends, set[Pair]], progress: Progress
) -> None:
    """Writes the space's own dictionaries, and marks their `withheld_pairs` so that they are not served."""
    (folder / DICTIONARIES).mkdir()
    for (one, other), found in gathered.items():
        withheld = {pair: WITHHELD for pair in withheld_pairs.get((one, other), ()) if pair in found.own}
        if withheld:
            progress.note(
                f"{len(withheld):,} pairs of {one} and {other}, which seem to be wrong or misaligned, are not "
                "served. Judge them in Review, where they come first."
            )
        if found.own:
            write_records(_path(folder, one, other), (found.own | withheld).items())


def _path(folder: Path, one: str, other: str) -> Path:
    return folder / DICTIONARIES / f"{one}+{other}.json"


def _of_the_given(given: list[GivenDictionary], one: str, other: str) -> States:
    states = States()
    for source, target, dictionary in given:
        if {source, target} == {one, other}:
            listed = dict.fromkeys(dictionary.pairs, "approved") | dict.fromkeys(dictionary.rejected, "rejected")
            states |= listed if source == one else _turned(listed)
    return states


def _of_the_trained_pair(store: Store, one: str, other: str) -> States:
    version = store.pair_shelf(one, other).current()
    if version is None:
        return {}
    version.verify()
    manifest = PairManifest.of(version)
    if replaced_languages(version, manifest.pins):
        return {}
    states = KeptDictionary.of_pair(version.folder).states()
    return states if manifest.source.language == one else _turned(states)


def _turned(states: States) -> States:
    return {(second, first): state for (first, second), state in states.items()}
