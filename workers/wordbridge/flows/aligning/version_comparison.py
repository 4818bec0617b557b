"""Compares a space that has been fitted again with the version that is served."""

from wordbridge.flows.training.version_comparison import Results, comparable_version, compare_results, no_comparison
from wordbridge.scores import Succession, is_lower
from wordbridge.store.manifests import Member, SpaceManifest
from wordbridge.store.migrations.versions import read_held_out
from wordbridge.store.shelf import Shelf
from wordbridge.store.side import SPACE_HELD_OUT


def compare_with_served(shelf: Shelf, members: list[Member], results: Results) -> Succession | None:
    """Returns how the new version compares with the served one, or None if there is none to compare with."""
    served = comparable_version(shelf, SpaceManifest)
    if served is None:
        return None
    before = {member.language: member for member in SpaceManifest.of(served).members}
    comparison = compare_results(served.id, "held-out", results, read_held_out(served.folder / SPACE_HELD_OUT))
    comparison = comparison or no_comparison(served.id)
    # A member is judged on its words from and into all the others, so a new member changes the evidence.
    if len(members) != len(before):
        return comparison
    for member in members:
        old = before[member.language]
        if (member.p_at_1 is None) == (old.p_at_1 is None) and is_lower(member.verdict.status, old.verdict.status):
            comparison.worse = True
            comparison.summary += (
                f" The verdict on {member.language} is {member.verdict.status}, where it was {old.verdict.status}."
            )
    return comparison
