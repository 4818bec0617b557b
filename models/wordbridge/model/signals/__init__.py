"""What the reranker sees of each candidate. A group of signals is one function, and one line in this table."""

from collections.abc import Callable

from wordbridge.model.shortlist import Shortlist, Signals
from wordbridge.model.signals import affixes, families, frequency, likeness, maps, parts, rivals, seeds

MAIN_MAP = "main map"

GROUPS: dict[str, Callable[[Shortlist], Signals]] = {
    MAIN_MAP: maps.main_map,
    "guess": maps.grounds,
    "tuned maps": maps.tuned_maps,
    "other spaces": maps.other_spaces,
    "rivals": rivals.rivals,
    "frequency": frequency.frequency,
    "spelling": likeness.likeness,
    "endings": affixes.endings,
    "prefixes": affixes.prefixes,
    "families": families.families,
    "lemmas": families.lemmas,
    "parts": parts.parts,
    "kin": seeds.kin,
    "nearby seeds": seeds.nearby,
}
# All that a named method has.
PLAIN_GROUPS = [MAIN_MAP, "guess"]


def signals_of(shortlist: Shortlist, groups: list[str]) -> Signals:
    """Each is named `group: signal`."""
    return {f"{group}: {name}": values for group in groups for name, values in GROUPS[group](shortlist).items()}
