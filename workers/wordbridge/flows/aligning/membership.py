"""What an alignment is asked to do, and which languages its space will have."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from wordbridge import limits
from wordbridge.errors import ConflictError, InputError
from wordbridge.flows.training.run import Dictionary
from wordbridge.store.home import Store
from wordbridge.store.manifests import SpaceManifest

GivenDictionary = tuple[str, str, Dictionary]


@dataclass(frozen=True)
class Alignment:
    name: str
    languages: list[str]
    dictionaries: list[GivenDictionary] = field(default_factory=list)
    refit: bool = False
    force: bool = False
    made_by: str | None = None
    if_better: bool = True


def members_after(store: Store, name: str, languages: Sequence[str], linked: Sequence[tuple[str, str]]) -> list[str]:
    """Returns the languages that the space will have: its present members, then the new ones.

    `linked` are the languages of the dictionaries that were given.
    """
    if store.language_shelf(name).versions() or name in store.known_languages():
        raise ConflictError(
            f"the store has a language {name}, and a space may not share its name; the space's name comes first"
        )
    served = store.space_shelf(name).current()
    present = [one.language for one in SpaceManifest.of(served).members] if served else []
    members = list(dict.fromkeys([*present, *languages]))
    for language in members:
        store.check_language_is_known(language)
    if not 2 <= len(members) <= limits.SPACE_MEMBERS:
        raise InputError(f"a space has from 2 to {limits.SPACE_MEMBERS} languages; name them after it")
    for one, other in linked:
        if one == other or not {one, other} <= set(members):
            raise InputError(f"a dictionary of {one} and {other} is not between two of {', '.join(members)}")
    return members
