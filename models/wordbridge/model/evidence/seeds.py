"""What the dictionary says of the word's other forms, and of its neighbours."""

import numpy as np

from wordbridge.model.arrays import NO_ROW, Rows, highest, picked, softmax, unit
from wordbridge.model.evidence import Evidence
from wordbridge.model.shortlist import Features, Shortlist
from wordbridge.model.spaces import MAIN

# Translations of a word's other forms, how many forms of each, and the best candidates whose lemmas are proposed.
FORM_TRANSLATIONS, FORMS_OF_EACH, LEMMAS_OF_BEST = 3, 2, 8
NEARBY_SEEDS = 10
HAS_LISTED_FORM = "seeds: has a form in the dictionary"
LEMMA_TRANSLATES_A_FORM = "seeds: its lemma translates another form"
# Weights the nearest seed about three times one that is 0.1 farther away.
NEARBY_SHARPNESS = 10.0


def propose(shortlist: Shortlist) -> Rows:
    """Returns the translations of each word's other forms, and the lemmas, which a dictionary tends to list."""
    queries, lexicon = shortlist.queries, shortlist.target.lexicon
    given = shortlist.seed_statistics.form_translations(queries.features, queries.rows, FORM_TRANSLATIONS)
    forms = lexicon.families.firsts(np.where(given == NO_ROW, NO_ROW, lexicon.family[given]), FORMS_OF_EACH)
    lemmas = lexicon.families.heads[lexicon.family[shortlist.ids[:, :LEMMAS_OF_BEST]]]
    return np.hstack([given, forms.reshape(len(given), -1), lemmas])


def features(shortlist: Shortlist) -> Features:
    return _other_forms(shortlist) | _nearby(shortlist)


def _other_forms(shortlist: Shortlist) -> Features:
    """Returns features of the seeds that have the candidate as their translation.

    Such a seed counts against the candidate only if the seed is not a form of the query.
    """
    statistics, queries, listed = shortlist.seed_statistics, shortlist.queries, shortlist.candidate_features
    translations = statistics.form_translations(queries.features, queries.rows, FORM_TRANSLATIONS).T[..., None]
    families = np.where(translations == NO_ROW, NO_ROW, shortlist.target.lexicon.family[translations])
    found: Features = {
        "has a form in the dictionary": (translations != NO_ROW).any(0),
        "translates another form": (translations == shortlist.ids).any(0),
        "its lemma translates another form": (families == listed["family"]).any(0),
    }
    for name, owners in (
        ("it", statistics.owners[shortlist.ids]),
        ("its lemma", statistics.family_owners[listed["family"]]),
    ):
        rows = statistics.seeds[owners, 0]
        is_taken = (owners != NO_ROW) & (rows != queries.rows[:, None])
        stems = shortlist.source.lexicon.features["first 4"][rows]
        found |= {
            f"a stranger took {name}": is_taken
            & (statistics.seed_families[owners] != shortlist.query_features["family"]),
            f"closeness of what took {name}": is_taken * picked(shortlist.seed_cosines, owners),
            f"its stem took {name}": is_taken & (stems == shortlist.query_features["first 4"]),
        }
    return found


def _nearby(shortlist: Shortlist) -> Features:
    """Returns the agreement with the translations of the nearest seeds, and with the way the map errs on them."""
    statistics, near = shortlist.seed_statistics, highest(shortlist.seed_cosines, NEARBY_SEEDS)
    cosines = picked(shortlist.seed_cosines, near)
    weights = softmax(NEARBY_SHARPNESS * cosines)[:, None]
    seeds = statistics.seeds[near]
    own = (weights @ shortlist.source.embed(MAIN, seeds[..., 0]))[:, 0]
    translated = (weights @ shortlist.target.embed(MAIN, seeds[..., 1]))[:, 0]
    agreement, correction = shortlist.dots(MAIN, unit(translated), translated - own)
    return {"nearby, agreement": agreement, "nearby, correction": correction, "nearby, nearest": cosines[:, :1]}


EVIDENCE = Evidence(features, propose)
