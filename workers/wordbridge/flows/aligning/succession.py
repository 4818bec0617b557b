"""Sets a space that has been fitted anew beside the version that is served."""

from wordbridge.flows.training.succession import Results, compared, rival_on, uncompared
from wordbridge.scores import Succession, is_lower
from wordbridge.store.manifests import Member, SpaceManifest
from wordbridge.store.migrations.versions import read_held_out
from wordbridge.store.shelf import Shelf
from wordbridge.store.side import SPACE_HELD_OUT


def compare_with_served(shelf: Shelf, members: list[Member], results: Results) -> Succession | None:
    """Returns how the new version stands beside the served one, or None if it has no rival."""
    served = rival_on(shelf, SpaceManifest)
    if served is None:
        return None
    before = {member.language: member for member in SpaceManifest.of(served).members}
    succession = compared(served.id, "held-out", results, read_held_out(served.folder / SPACE_HELD_OUT))
    succession = succession or uncompared(served.id)
    # A member is judged on its words from and into all the others, so a newcomer changes the evidence.
    for member in members if len(members) == len(before) else ():
        old = before[member.language]
        if (member.p_at_1 is None) == (old.p_at_1 is None) and is_lower(member.verdict.status, old.verdict.status):
            succession.worse = True
            succession.summary += (
                f" The verdict on {member.language} is {member.verdict.status}, where it was {old.verdict.status}."
            )
    return succession
