"""Fits `NO_DICTIONARY_RULE` of `fitting/profiles.py`, by which a pair that has no dictionary is ranked.

Each store has one pair that was trained with no dictionary. The rule is fitted on the 5k training lists, in both
directions. It is also scored with each pair left out of the fit.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from pprint import pprint

import numpy as np
import torch

from benchmarks.harness import print_header, print_row
from wordbridge.model.evidence import features_of
from wordbridge.model.scoring import stacked
from wordbridge.projects.records import open_project
from wordbridge.translate.catalog import Catalog

# The pull of the weights towards 0, and the least weight worth keeping, for a feature of spread 1.
DECAY, LEAST_WEIGHT = 0.004, 0.07
RAREST_WORDS = 3500


def examples(home, dictionaries):
    """Yields, for each direction: its name, the model's weights, the features, and which candidates are right."""
    catalog = Catalog(open_project(home, None))
    ((one, other),) = catalog.pairs()
    listed = next(
        path for name in (f"{one}-{other}", f"{other}-{one}") for path in dictionaries.glob(f"{name}.train.5k.tsv")
    )
    names = listed.name.split(".")[0].split("-")
    pairs = [line.split("\t") for line in listed.read_text(encoding="utf-8").splitlines()]
    for step in (1, -1):
        direction, gold = catalog.direction(*names[::step]), defaultdict(list)
        for source, target in (pair[::step] for pair in pairs):
            row, partner = direction.source_words.find(source), direction.target_words.find(target)
            if row is not None and partner is not None and not direction.was_trained_on(source):
                gold[row].append(partner)
        model, side = direction.model.files.live.model, direction.model.files.sides.index(direction.model.source)
        source, ranker, rows = model.sides[side], model.directions[side].words, np.array(sorted(gold)[-RAREST_WORDS:])
        found = source.candidates[rows].astype(np.int64)
        shortlist = ranker.shortlist(source.queries(rows), source, model.sides[1 - side], found)
        features = features_of(shortlist, ranker.sources)
        values = torch.from_numpy(stacked(features, list(features), shortlist.ids.shape)).mT
        is_right = torch.tensor(
            np.array([np.isin(ids, gold[row]) for ids, row in zip(shortlist.ids, rows, strict=True)])
        )
        yield (
            "-".join(names[::step]),
            {name: ranker.scorer.weights.get(name, 0.0) for name in features},
            values,
            is_right,
        )


def fitted(directions):
    """Returns the weights, after a second fit without the features that hardly count."""
    values, is_right = (torch.cat([one[place] for one in directions]) for place in (2, 3))
    values, is_right = values[is_right.any(1)], is_right[is_right.any(1)]
    values = values - values.mean(1, keepdim=True)
    spread = values.square().mean((0, 1)).sqrt().clamp(min=0.05)
    weights = torch.zeros(len(spread))
    is_kept = torch.ones(len(spread), dtype=torch.bool)
    for _ in range(2):
        scaled, free = values[..., is_kept] / spread[is_kept], weights[is_kept].requires_grad_()
        search = torch.optim.LBFGS([free], max_iter=40, line_search_fn="strong_wolfe")

        def loss(scaled=scaled, free=free):
            free.grad, scores = None, scaled @ free
            losses = scores.logsumexp(1) - scores.masked_fill(~is_right, -1e4).logsumexp(1)
            (total := losses.mean() + DECAY * free.square().sum()).backward()
            return total

        search.step(loss)
        weights = torch.zeros(len(spread)).masked_scatter(is_kept, free.detach())
        is_kept = weights.abs() >= LEAST_WEIGHT
    return weights / spread


def share_right(weights, values, is_right):
    return round(100 * is_right.gather(1, (values @ weights).argmax(1, keepdim=True)).float().mean().item(), 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dictionaries", type=Path)
    parser.add_argument("stores", nargs="+")
    arguments = parser.parse_args()
    pairs = [list(examples(home, arguments.dictionaries)) for home in arguments.stores]
    weights = fitted([direction for pair in pairs for direction in pair])
    print_header("direction", "the model's rule", "fitted without this pair", "fitted on all")
    for pair in pairs:
        others = fitted([direction for other in pairs if other is not pair for direction in other])
        for name, own, *lists in pair:
            print_row(name, *(share_right(one, *lists) for one in (torch.tensor(list(own.values())), others, weights)))
    rule, named = defaultdict(float), dict(zip(pairs[0][0][1], weights.tolist(), strict=True))
    for name, weight in named.items():
        # A feature and its distance from the best candidate's rank alike.
        plain = name.removesuffix(", behind the best")
        rule[plain if plain in named else name] += weight
    pprint({name: round(weight, 2) for name, weight in rule.items() if weight})


if __name__ == "__main__":
    main()
