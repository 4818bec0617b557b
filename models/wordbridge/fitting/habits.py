"""Counts in the seeds which traits go together."""

import numpy as np

from wordbridge.model.arrays import NO_ROW, Floats, Rows, place_among
from wordbridge.model.habits import UNLISTED_ODDS, Association, Habits, Odds
from wordbridge.model.lexicon import Lexicon
from wordbridge.model.signals.affixes import ENDINGS, PREFIXES, association_name
from wordbridge.model.traits import Traits

# What the seeds are compared with: the words that users are likely to meet.
BACKGROUND_WORDS = 50_000
# Every query is compared with every seed, so a huge dictionary is thinned.
MAX_SEEDS = 10_000
# Pseudo-counts, which keep a value that is seen once or twice from looking certain.
ODDS_SMOOTHING, ASSOCIATION_SMOOTHING = 2.0, 10.0
MIN_SEEDS_OF_A_KIND = 2
DISCRIMINANT_SHRINKAGE = 0.3
# The share of inflected words that are of unlisted kinds. It is far under this for English, and over it for French.
AVOIDED_SHARE = 0.15
LISTED_TRAITS = ("inflection", "last 2", "last 3")


def learn_habits(source: Lexicon, target: Lexicon, x: Floats, z: Floats, seeds: Rows) -> Habits:
    """`x` and `z` are the images in the main space."""
    seeds = seeds[(seeds[:, 0] < len(source)) & (seeds[:, 1] < len(target))]
    seeds = seeds if len(seeds) else np.zeros((1, 2), np.int64)
    left, right = source.traits[seeds[:, 0]], target.traits[seeds[:, 1]]
    associations = {
        association_name(one, other): _association(one, left[one], right[other], target.traits[other])
        for one, other in ENDINGS + PREFIXES
    }
    listed = {trait: odds_of(right, target, trait).of(target.traits[trait]) for trait in LISTED_TRAITS}
    listed["vector"] = _typicality(z[: len(target)], seeds[:, 1])
    inflections = odds_of(left, source, "inflection")
    forms = source.traits["inflection"][:BACKGROUND_WORDS]
    avoids = (inflections.of(forms[forms != 0]) < UNLISTED_ODDS).sum() > AVOIDED_SHARE * np.count_nonzero(forms)
    seeds = seeds[:: -(-len(seeds) // MAX_SEEDS)]
    seeds = seeds[source.family[seeds[:, 0]].argsort(kind="stable")]
    owners, family_owners = (np.full(count, NO_ROW, np.int32) for count in (len(target), len(target.families.heads)))
    owners[seeds[:, 1]] = family_owners[target.family[seeds[:, 1]]] = np.arange(len(seeds))
    images, families = x[seeds[:, 0]], source.family[seeds[:, 0]]
    return Habits(
        seeds,
        families,
        images,
        z[seeds[:, 1]] - images,
        owners,
        family_owners,
        inflections,
        listed,
        associations,
        bool(avoids),
    )


def odds_of(listed: Traits, lexicon: Lexicon, trait: str) -> Odds:
    keys, counts = np.unique(lexicon.traits[trait][:BACKGROUND_WORDS], return_counts=True)
    expected = np.append(counts, 0) * len(listed) / counts.sum()
    found = np.bincount(place_among(keys, listed[trait]), minlength=len(expected))
    odds = np.log((found + ODDS_SMOOTHING) / (expected + ODDS_SMOOTHING), dtype=np.float32)
    odds[-1] = 0
    return Odds(keys, odds)


def _association(source_trait: str, left: Traits, right: Traits, targets: Traits) -> Association:
    kinds = []
    for values in (left, right):
        keys, counts = np.unique(values, return_counts=True)
        kinds.append(keys[counts >= MIN_SEEDS_OF_A_KIND])
    together = np.zeros([len(keys) + 1 for keys in kinds], np.float32)
    np.add.at(together, (place_among(kinds[0], left), place_among(kinds[1], right)), 1)
    shares = (together.sum(0) + 1) / len(left)
    table = np.log((together / shares + ASSOCIATION_SMOOTHING) / (together.sum(1)[:, None] + ASSOCIATION_SMOOTHING))
    return Association(source_trait, kinds[0], place_among(kinds[1], targets).astype(np.int32), table)


def _typicality(vectors: Floats, listed: Rows) -> Floats:
    """How much a word resembles those that the dictionary lists, as a linear discriminant."""
    background = vectors[:BACKGROUND_WORDS]
    spread = background.T @ background / len(background)
    spread += DISCRIMINANT_SHRINKAGE * spread.diagonal().mean() * np.eye(len(spread), dtype=np.float32)
    return vectors @ np.linalg.solve(spread, vectors[listed].mean(0) - background.mean(0))
