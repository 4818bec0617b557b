"""Counts in the seeds which word features go together."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordbridge.fitting.data import Fit, Source
from wordbridge.fitting.seeds.folds import oriented
from wordbridge.model.arrays import NO_ROW, Floats, Rows, in_smallest_type, place_among
from wordbridge.model.evidence.affixes import ENDINGS, PREFIXES, association_name
from wordbridge.model.lexicon import Lexicon
from wordbridge.model.seed_statistics import UNLISTED_ODDS, Association, Odds, SeedStatistics
from wordbridge.model.spaces import MAIN
from wordbridge.model.word_features import WordFeatures

# What the seeds are compared with: the words that users are likely to meet.
BACKGROUND_WORDS = 50_000
# Every query is compared with every seed, so a huge dictionary is thinned.
MAX_SEEDS = 10_000
# Pseudo-counts, which keep a value that is seen once or twice from looking certain.
ODDS_SMOOTHING, ASSOCIATION_SMOOTHING = 2.0, 10.0
MIN_SEEDS_OF_A_KIND = 2
DISCRIMINANT_SHRINKAGE = 0.3
# A dictionary avoids inflections if over this share of inflected words are of kinds that it does not list. The share is
# far lower for English, and higher for French.
# Induced pairs alone can raise the share above the first figure, so the language with the fewer forms must reach the
# second.
AVOIDED_SHARE, AVOIDED_SHARE_OF_FEWER = 0.15, 0.5
LISTED_FEATURES = ("inflection", "last 2", "last 3")
# How much a candidate loses by being an inflection that the dictionary avoids, per unit of log odds.
TYPICALITY_WEIGHT = 0.03


@dataclass(frozen=True)
class SeedCounts(Source):
    """Counts each seed once, whatever its weight. The source `affixes` reads the same statistics."""

    name: str = "seeds"

    def fit(self, fit: Fit) -> None:
        for side in (0, 1):
            own, other, pairs = fit.sides[side], fit.sides[1 - side], oriented(fit.seeds.pairs, side).cpu().numpy()
            statistics = count_seeds(own.lexicon, other.lexicon, other.spaces[MAIN].vectors, pairs)
            fit.change(side, seed_statistics=statistics)
            fit.change(1 - side, bias=other.bias + TYPICALITY_WEIGHT * np.minimum(statistics.listed["inflection"], 0))


def count_seeds(source: Lexicon, target: Lexicon, z: Floats, seeds: Rows) -> SeedStatistics:
    """Returns one direction's statistics. `z` are the target words in the main space."""
    seeds = seeds if len(seeds) else np.zeros((1, 2), np.int64)
    left, right = source.features[seeds[:, 0]], target.features[seeds[:, 1]]
    # Many associations share a target feature, and finding every target word's kind is what takes the time.
    kinds = {
        other: _shared_values(right[other], target.features[other])
        for other in {other for _, other in ENDINGS + PREFIXES}
    }
    associations = {
        association_name(one, other): _association(one, left[one], kinds[other], seeds[:, 1])
        for one, other in ENDINGS + PREFIXES
    }
    listed = {feature: odds_of(right, target, feature).of(target.features[feature]) for feature in LISTED_FEATURES}
    listed["vector"] = _typicality(z[: len(target)], seeds[:, 1])
    inflections = odds_of(left, source, "inflection")
    forms = source.features["inflection"][:BACKGROUND_WORDS]
    has_fewer = np.mean(forms != 0) < np.mean(target.features["inflection"][:BACKGROUND_WORDS] != 0)
    share = AVOIDED_SHARE_OF_FEWER if has_fewer else AVOIDED_SHARE
    avoids = (inflections.of(forms[forms != 0]) < UNLISTED_ODDS).sum() > share * np.count_nonzero(forms)
    seeds = seeds[:: -(-len(seeds) // MAX_SEEDS)]
    seeds = seeds[source.family[seeds[:, 0]].argsort(kind="stable")]
    owners, family_owners = (np.full(count, NO_ROW, np.int32) for count in (len(target), len(target.families.heads)))
    owners[seeds[:, 1]] = family_owners[target.family[seeds[:, 1]]] = np.arange(len(seeds))
    return SeedStatistics(
        seeds,
        source.family[seeds[:, 0]],
        owners,
        family_owners,
        inflections,
        listed,
        associations,
        bool(avoids),
    )


def odds_of(listed: WordFeatures, lexicon: Lexicon, feature: str) -> Odds:
    """Returns how much more often the dictionary lists each value of a word feature than the vocabulary has it."""
    keys, counts = np.unique(lexicon.features[feature][:BACKGROUND_WORDS], return_counts=True)
    expected = np.append(counts, 0) * len(listed) / counts.sum()
    found = np.bincount(place_among(keys, listed[feature]), minlength=len(expected))
    odds = np.log((found + ODDS_SMOOTHING) / (expected + ODDS_SMOOTHING), dtype=np.float32)
    odds[-1] = 0
    return Odds(keys, odds)


class SharedValues(NamedTuple):
    """The values of a word feature that several seeds have, and each word's place among them."""

    keys: WordFeatures
    places: Rows


def _shared_values(listed: WordFeatures, words: WordFeatures) -> SharedValues:
    keys, counts = np.unique(listed, return_counts=True)
    keys = keys[counts >= MIN_SEEDS_OF_A_KIND]
    return SharedValues(keys, in_smallest_type(place_among(keys, words)))


def _association(source_feature: str, left: WordFeatures, targets: SharedValues, translations: Rows) -> Association:
    sources = _shared_values(left, left)
    together = np.zeros((len(sources.keys) + 1, len(targets.keys) + 1), np.float32)
    np.add.at(together, (sources.places, targets.places[translations]), 1)
    shares = (together.sum(0) + 1) / len(left)
    table = np.log((together / shares + ASSOCIATION_SMOOTHING) / (together.sum(1)[:, None] + ASSOCIATION_SMOOTHING))
    return Association(source_feature, sources.keys, targets.places, table)


def _typicality(vectors: Floats, listed: Rows) -> Floats:
    """Returns how much each word resembles those that the dictionary lists, as a linear discriminant."""
    background = vectors[:BACKGROUND_WORDS]
    spread = background.T @ background / len(background)
    spread += DISCRIMINANT_SHRINKAGE * spread.diagonal().mean() * np.eye(len(spread), dtype=np.float32)
    return vectors @ np.linalg.solve(spread, vectors[listed].mean(0) - background.mean(0))
