"""What the dictionary says of the word's other forms, and of its neighbours."""

import numpy as np

from wordbridge.model.arrays import NO_ROW, highest, picked, softmax, unit
from wordbridge.model.candidates import KIN_SEEDS
from wordbridge.model.shortlist import Shortlist, Signals
from wordbridge.model.spaces import MAIN

NEARBY_SEEDS = 10
# Weights the nearest seed about three times one that is 0.1 further off.
NEARBY_SHARPNESS = 10.0


def kin(shortlist: Shortlist) -> Signals:
    """A target that a seed has taken is evidence against it only if that seed is another word altogether."""
    habits, queries, listed = shortlist.habits, shortlist.queries, shortlist.listed
    translations = habits.kin_translations(queries.traits, queries.rows, KIN_SEEDS).T[..., None]
    families = np.where(translations == NO_ROW, NO_ROW, shortlist.target.lexicon.family[translations])
    signals: Signals = {
        "has a form in the dictionary": (translations != NO_ROW).any(0),
        "translates another form": (translations == shortlist.ids).any(0),
        "its lemma translates another form": (families == listed["family"]).any(0),
    }
    for name, owners in (("it", habits.owners[shortlist.ids]), ("its lemma", habits.family_owners[listed["family"]])):
        rows = habits.seeds[owners, 0]
        is_taken = (owners != NO_ROW) & (rows != queries.rows[:, None])
        stems = shortlist.source.lexicon.traits["first 4"][rows]
        signals |= {
            f"a stranger took {name}": is_taken & (habits.seed_families[owners] != shortlist.asked["family"]),
            f"closeness of what took {name}": is_taken * picked(shortlist.seed_cosines, owners),
            f"its stem took {name}": is_taken & (stems == shortlist.asked["first 4"]),
        }
    return signals


def nearby(shortlist: Shortlist) -> Signals:
    """Agreement with the translations of the nearest seeds, and with the way the map errs on them."""
    habits, near = shortlist.habits, highest(shortlist.seed_cosines, NEARBY_SEEDS)
    cosines = picked(shortlist.seed_cosines, near)
    weights = softmax(NEARBY_SHARPNESS * cosines)[:, None]
    error = (weights @ habits.seed_errors[near])[:, 0]
    translated = unit((weights @ habits.seed_images[near])[:, 0] + error)
    agreement, correction = shortlist.dots(MAIN, translated, error)
    return {"agreement": agreement, "correction": correction, "nearest": cosines[:, :1]}
