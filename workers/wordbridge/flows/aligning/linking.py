"""Decides which pairs link a space's languages."""

from dataclasses import dataclass, field

import torch
from scipy.cluster.hierarchy import DisjointSet

from wordbridge.evaluation.gold import Pair
from wordbridge.fitting.multilingual.maps import Ends, Links
from wordbridge.fitting.seeds.folds import can_hold_out
from wordbridge.fitting.seeds.mapping import SMALL_DICTIONARY, self_learned_pairs
from wordbridge.fitting.seeds.outliers import find_outliers
from wordbridge.flows.aligning.gathering import Gathered
from wordbridge.flows.aligning.participants import Participants
from wordbridge.flows.training import verdict
from wordbridge.flows.training.withholding import misaligned_pairs
from wordbridge.maps.induction import without_seed_words
from wordbridge.maps.self_learning import INDUCED_SEEDS
from wordbridge.scores import Finding


@dataclass
class Linking:
    """The pairs between each two languages, and what was found wrong with them."""

    given: Links = field(default_factory=dict)
    trusted: Links = field(default_factory=dict)  # The given pairs, without the rows that look wrong.
    learned: Links = field(default_factory=dict)  # From CLDR, or by self-learning.
    findings: dict[Ends, list[Finding]] = field(default_factory=dict)
    withheld_pairs: dict[Ends, set[Pair]] = field(default_factory=dict)


def link(participants: Participants, dictionaries: dict[Ends, Gathered]) -> Linking:
    """Returns the pairs that link the languages.

    CLDR's names are added to a small dictionary. A language that is still not linked to the rest gets pairs from
    self-learning.
    """
    linking, groups = Linking(), DisjointSet(participants.vectors)
    for name in participants.fixed:
        groups.merge(name, next(iter(participants.fixed)))
    for ends, gathered in dictionaries.items():
        strays = participants.stray_seeds(*ends, gathered.seeds.rows) - gathered.approved_seeds
        linking.withheld_pairs[ends] = {gathered.approved[gathered.seeds.places[pair]] for pair in strays}
        problem = participants.problem(*ends, [pair for pair in gathered.seeds.rows if pair not in strays])
        if len(problem.seeds):
            outliers = find_outliers(problem, by_row=False)
            linking.given[ends], linking.findings[ends] = problem.seeds, verdict.from_rows(outliers, problem)
            linking.trusted[ends] = problem.seeds[torch.from_numpy(~outliers.is_suspect).to(problem.seeds.device)]
            places = [gathered.seeds.places[row, other] for row, other in problem.seeds.tolist()]
            linking.withheld_pairs[ends] |= misaligned_pairs(gathered.approved, places, outliers.runs)
            if can_hold_out(problem.seeds):
                groups.merge(*ends)

    for ends, gathered in dictionaries.items():
        if len(gathered.seeds.rows) < SMALL_DICTIONARY and not participants.fixed.keys() >= set(ends):
            named = participants.problem(*ends, [pair for pair in gathered.named if pair not in gathered.seeds.wrong])
            if can_hold_out(named.seeds):
                linking.learned[ends] = without_seed_words(
                    participants.problem(*ends, gathered.seeds.rows).seeds, named.seeds
                )
                groups.merge(*ends)

    def pairs_of(name: str) -> int:
        return sum(len(pairs) for ends, pairs in linking.given.items() if name in ends)

    hub = max(participants.fixed or participants.vectors, key=pairs_of)
    for name in sorted(participants.moving, key=pairs_of, reverse=True):
        if not groups.connected(name, hub):
            partner = max(
                groups.subset(hub),
                key=lambda other: (len(linking.given.get(_ends(name, other), ())), other == hub, other),
            )
            ends = _ends(name, partner)
            participants.progress.note(
                f"{name} has too few pairs with the others, so self-learning ties it to {partner}."
            )
            problem = participants.problem(*ends, dictionaries[ends].seeds.rows)
            linking.learned[ends] = without_seed_words(problem.seeds, self_learned_pairs(problem))[:INDUCED_SEEDS]
            groups.merge(name, hub)
    return linking


def _ends(one: str, other: str) -> Ends:
    return min(one, other), max(one, other)
