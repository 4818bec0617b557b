"""Gathers every dictionary that there is between a space's languages."""

from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from wordbridge.evaluation.gold import MatchedPairs, locate_pairs
from wordbridge.flows.aligning.membership import Given
from wordbridge.flows.training.teaching import checked
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.kept_dictionaries import dictionary_records, read_records, write_records
from wordbridge.glossary.pair_index import Record
from wordbridge.progress import Progress
from wordbridge.store.home import Store
from wordbridge.store.manifests import PairManifest
from wordbridge.store.side import DICTIONARIES
from wordbridge.store.vocabulary import Vocabulary

States = dict[tuple[str, str], str]


def gather(
    store: Store,
    words: dict[str, Vocabulary],
    given: list[Given],
    earlier: Path | None,
    folder: Path,
    progress: Progress,
) -> dict[tuple[str, str], MatchedPairs]:
    """Those that were given are kept in `folder`. They take the place of the `earlier` version's for the same pair."""
    for source, target, dictionary in given:
        checked(dictionary, words[source], words[target], progress)
    (folder / DICTIONARIES).mkdir()
    found = {}
    for one, other in combinations(sorted(words), 2):
        name, own = f"{DICTIONARIES}/{one}+{other}.json", States()
        for source, target, dictionary in given:
            if {source, target} == {one, other}:
                for state, pairs in (("approved", dictionary.pairs), ("rejected", dictionary.rejected)):
                    own |= {pair if source == one else (pair[1], pair[0]): state for pair in pairs}
        if own := own or _states(read_records(earlier / name) if earlier else []):
            write_records(
                folder / name, *([pair for pair in own if own[pair] == state] for state in ("approved", "rejected"))
            )
        glossary = {(entry.source, entry.target): entry.state for entry in Glossary(store, one, other).entries()[1]}
        states = _of_the_trained_pair(store, one, other) | own | glossary
        matched, wrong = (
            locate_pairs([pair for pair in states if states[pair] == state], words[one], words[other])
            for state in ("approved", "rejected")
        )
        if rows := [pair for pair in matched.rows if pair not in wrong.places]:
            progress.note(f"{one} and {other} are linked by {len(rows):,} pairs.")
            found[one, other] = MatchedPairs(rows, matched.coverage)
    return found


def _of_the_trained_pair(store: Store, one: str, other: str) -> States:
    version = store.pair_shelf(one, other).current()
    if version is None:
        return {}
    version.verify()
    states = _states(dictionary_records(version.folder))
    return (
        states
        if PairManifest.of(version).source.language == one
        else {(b, a): state for (a, b), state in states.items()}
    )


def _states(records: Iterable[Record]) -> States:
    return {(one[0], one[1]): one[4] for one in records}
