"""A small network that scores each candidate, trained to put a right one first."""

import torch
from torch import Tensor, nn

HIDDEN = 32
STEPS = 500
BATCH = 64
RATE = 0.01
WEIGHT_DECAY = 0.1


class Ranker:
    def __init__(self, signals: Tensor, right: Tensor, rows: Tensor) -> None:
        """`signals` is words x candidates x signals, and `right` marks the gold candidates."""
        self._mean, self._spread = signals.mean((0, 1)), signals.std((0, 1)).clamp(min=0.01)
        self._network = nn.Sequential(nn.Linear(signals.shape[2], HIDDEN), nn.SiLU(), nn.Linear(HIDDEN, 1))
        self._network.to(signals.device)
        # Seed lists hold frequent words while users ask for rare ones, so rarer seeds are drawn more often.
        odds = right.any(1) * (rows + 200.0).clamp(max=rows.median() + 200).sqrt()
        if not odds.any():
            return
        signals = (signals - self._mean) / self._spread
        optimizer = torch.optim.AdamW(self._network.parameters(), RATE, weight_decay=WEIGHT_DECAY, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, STEPS)
        for batch in odds.multinomial(STEPS * BATCH, replacement=True).split(BATCH):
            scores = self._network(signals[batch])[..., 0]
            optimizer.zero_grad()
            (scores.logsumexp(1) - scores.masked_fill(~right[batch], -1e4).logsumexp(1)).mean().backward()
            optimizer.step()
            schedule.step()

    @torch.no_grad()
    def __call__(self, signals: Tensor) -> Tensor:
        scores: Tensor = self._network((signals - self._mean) / self._spread)[..., 0]
        return scores
