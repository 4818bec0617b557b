"""Trains small networks to learn what a linear rule misses."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from wordbridge.compute.device import mixed_precision
from wordbridge.compute.threads import own_generator
from wordbridge.fitting.adam import train_with_adam
from wordbridge.fitting.reranker.examples import ExampleKind, Examples
from wordbridge.fitting.tensors import as_array
from wordbridge.model.arrays import Floats
from wordbridge.model.scoring import Network, Scorer

# Each network leaves out its own share of the words, which it then scores. The mean of the networks is served.
NETWORKS = 5
HIDDEN = 32
STEPS = 400
BATCH = 96
# The networks soon overfit a few examples, so this is the most passes over the examples.
PASSES = 12
# A step sees each list's likeliest candidates, and a few of the rest, which stand for all the rest.
LIKELIEST, OTHERS = 12, 4
RATE = 0.01
# With fewer examples than these the decay is stronger, which keeps the networks nearer to the fixed rule.
WEIGHT_DECAY, AMPLE_EXAMPLES = 0.8, 6000
# Forms are many and alike, so each counts for less than a seed. They count for even less where the dictionary lists
# inflections itself: at the full weight, held-out English seeds lose a point.
FORM_WEIGHT, LISTED_FORM_WEIGHT = 0.7, 0.02
# "None of these" has the score 0. At the start of training, a list has these log odds of holding the answer.
ANSWERABLE_ODDS = 2.5
_OUT_OF_REACH = 30.0


def weights_of(examples: Examples) -> NDArray[np.float64]:
    """Returns how much each example counts."""
    forms = np.where(examples.is_unlisted_form, FORM_WEIGHT, LISTED_FORM_WEIGHT)
    return np.where(examples.kinds == ExampleKind.FORM, forms, 1.0)


def _sampled(width: int, generator: torch.Generator) -> tuple[Tensor, Tensor]:
    """Returns places in a sorted list, and the log of how many candidates each stands for."""
    device = generator.device
    if width <= LIKELIEST + OTHERS:
        return torch.arange(width, device=device), torch.zeros(width, device=device)
    others = LIKELIEST + torch.randperm(width - LIKELIEST, generator=generator, device=device)[:OTHERS]
    places = torch.cat([torch.arange(LIKELIEST, device=device), others])
    return places, (places >= LIKELIEST) * math.log((width - LIKELIEST) / OTHERS)


def train_scorer(examples: Examples, rule: Scorer, device: torch.device, trust: float = 1.0) -> tuple[Scorer, Floats]:
    """Returns the scorer, and each example's scores from a network that was not trained on it.

    Only the share `trust` of what the networks add to the rule is kept.
    """
    prior = np.array([rule.weights.get(name, 0.0) for name in examples.names], np.float32)
    is_form = examples.kinds == ExampleKind.FORM
    wanted = np.where(is_form[:, None], examples.is_right_lemma, examples.is_right)
    # A form's example shows the lemma alone. If all of that lemma's forms were right, the networks would learn that any
    # form is right.
    ruled = examples.features @ prior
    is_spare = is_form[:, None] & wanted & (ruled < np.where(wanted, ruled, -np.inf).max(1, keepdims=True))
    wanted &= ~is_spare
    # Seed lists hold frequent words while users ask for rare ones, so rarer seeds are drawn more often.
    odds = np.exp(np.minimum(examples.rarity, np.median(examples.rarity[~is_form])) / 2)
    odds *= weights_of(examples)
    if not wanted.any():
        return rule, ruled
    wanted = np.column_stack([wanted, ~examples.is_right_lemma.any(1) | (examples.kinds == ExampleKind.REJECTED)])
    odds *= wanted.any(1)
    features, right, chances = (torch.from_numpy(part).to(device) for part in (examples.features, wanted, odds))
    base = features.new_tensor(ruled)
    level = base.logsumexp(1).mean() - ANSWERABLE_ODDS
    base -= level
    mean = features.mean((0, 1))
    features = features - mean
    spread = torch.stack([part.square().sum((0, 1)) for part in features.split(256)]).sum(0)
    spread = (spread / base.numel()).sqrt().clamp(min=0.01)  # `std` takes several times as long.
    features /= spread
    generator, bound = own_generator(device), len(prior) ** -0.5
    weight, bias = (
        nn.Parameter(features.new_empty(NETWORKS * HIDDEN, *shape).uniform_(-bound, bound, generator=generator))
        for shape in ([len(prior)], [])
    )
    output, linear = (nn.Parameter(features.new_zeros(NETWORKS, size)) for size in (HIDDEN, len(prior)))
    left_out = torch.arange(len(features), device=device)[:, None] % NETWORKS == torch.arange(NETWORKS, device=device)

    def scores_of(values: Tensor, rule: Tensor) -> Tensor:
        """Returns the corrected scores: (examples, networks, candidates)."""
        with mixed_precision(device):
            corrections = (
                nn.functional.linear(values, weight, bias).relu_() @ torch.block_diag(*output).T + values @ linear.T
            )
        return rule[:, None] + corrections.mT.float().contiguous()

    parameters = [weight, bias, output, linear]
    steps = min(STEPS, max(STEPS // 4, PASSES * len(features) // BATCH))
    drawn = chances.multinomial(steps * BATCH, replacement=True, generator=generator).split(BATCH)
    training_base = base - _OUT_OF_REACH * base.new_tensor(is_spare)
    order = (training_base + 1e3 * right[:, :-1]).argsort(1, descending=True)

    def gradients(step: int) -> Sequence[Tensor]:
        batch = drawn[step]
        places, boosts = _sampled(base.shape[1], generator)
        listed = batch[:, None], order[batch][:, places]
        scores = nn.functional.pad(scores_of(features[listed], training_base[listed] + boosts), (0, 1))
        is_right = torch.column_stack([right[listed], right[batch, -1]])
        losses = scores.logsumexp(2) - scores.masked_fill(~is_right[:, None], -1e4).logsumexp(2)
        return torch.autograd.grad((losses * ~left_out[batch]).mean(), parameters)

    train_with_adam(parameters, gradients, steps, RATE, WEIGHT_DECAY * max(1.0, AMPLE_EXAMPLES / len(features)) ** 0.5)
    with torch.no_grad():
        output.mul_(trust)
        linear.mul_(trust)
        batches = torch.arange(len(features), device=device).split(1024)
        unseen = torch.cat([scores_of(features[batch], base[batch])[left_out[batch]] for batch in batches])
        # The scaling is folded into the weights, and the constant that it leaves into a unit that is always on.
        slopes, first = linear.mean(0) / spread, weight / spread
        network = Network(
            as_array(nn.functional.pad(first.T, (0, 1))),
            as_array(nn.functional.pad(bias - first @ mean, (0, 1), value=1.0)),
            as_array(torch.cat([output.flatten() / NETWORKS, -(slopes @ mean + level)[None]])),
        )
    weights = dict(zip(examples.names, (prior + as_array(slopes)).tolist(), strict=True))
    return Scorer(weights, network), as_array(unseen)
