"""Scores each candidate: a fixed linear rule, and small networks that learn what it misses."""

import torch
from torch import Tensor, nn

from wordbridge.rerank.signals import Lists

# Weights on the first signals of each group, rounded from linear fits to held-out training pairs.
# CSLS counts against a candidate only beside the tuned maps, which contain most of it.
PRIOR = {
    "main map": (0.0, -7.0),
    "tuned maps": (7.5, 7.5, 7.5),
    "reverse direction": (4.5,),
    "frequency": (-1.1, -0.5),
    "spelling": (1.0, 1.5, 0.0, 1.0),
    "encoder": (5.0,),
}
NETWORKS = 3
HIDDEN = 32
STEPS = 400
BATCH = 64
RATE = 0.01
WEIGHT_DECAY = 1.5
CHECK_FOLDS = 3


def prior_scores(lists: Lists) -> Tensor:
    parts = [
        signals[..., : len(PRIOR[name])] @ signals.new_tensor(PRIOR[name])
        for name, signals in lists.signals.items()
        if name in PRIOR
    ]
    return torch.stack(parts).sum(0)


class Ranker(nn.Module):
    """Trained to put a right candidate first. `right` marks the gold ones."""

    def __init__(self, lists: Lists, right: Tensor) -> None:
        super().__init__()
        signals, prior = lists.stacked(), prior_scores(lists)
        self._mean, self._spread = signals.mean((0, 1)), signals.std((0, 1)).clamp(min=0.01)
        # The networks share one matrix, but each has a loss of its own; their mean is steadier than any one.
        self.hidden = nn.Linear(signals.shape[2], NETWORKS * HIDDEN)
        self.output = nn.Parameter(torch.zeros(NETWORKS, HIDDEN))
        self.to(signals.device)
        # Seed lists hold frequent words while users ask for rare ones, so rarer seeds are drawn more often.
        odds = right.any(1) * (lists.rows + 200.0).clamp(max=lists.rows.median() + 200).sqrt()
        if not odds.any():
            return
        optimizer = torch.optim.AdamW(self.parameters(), RATE, weight_decay=WEIGHT_DECAY, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, STEPS)
        for batch in odds.multinomial(STEPS * BATCH, replacement=True).split(BATCH):
            corrections = self._units(signals[batch]) @ torch.block_diag(*self.output).T
            scores = prior[batch, :, None] + corrections
            optimizer.zero_grad()
            (scores.logsumexp(1) - scores.masked_fill(~right[batch, :, None], -1e4).logsumexp(1)).mean().backward()
            optimizer.step()
            schedule.step()

    @torch.no_grad()
    def scores(self, lists: Lists) -> Tensor:
        return prior_scores(lists) + self._units(lists.stacked()) @ self.output.flatten() / NETWORKS

    def _units(self, signals: Tensor) -> Tensor:
        return nn.functional.silu(self.hidden((signals - self._mean) / self._spread))


def cross_validated(lists: Lists, right: Tensor) -> Tensor:
    """Each word's scores from a ranker that was not trained on it."""
    scores = torch.empty(right.shape, device=right.device)
    for fold in range(CHECK_FOLDS):
        held = torch.arange(len(right), device=right.device) % CHECK_FOLDS == fold
        scores[held] = Ranker(lists.only(~held), right[~held]).scores(lists.only(held))
    return scores
