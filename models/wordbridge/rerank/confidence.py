"""Turns the scores of a ranked list into the probability that each entry is right."""

import torch
from torch import Tensor

MIN_WORDS = 50
_PENALTY = 1.0


class Calibrator:
    """Two logistic regressions fitted on held-out words: one for the first answer, one for the others."""

    def __init__(self, scores: Tensor, cues: Tensor, right: Tensor) -> None:
        """`scores` are logits in falling order; `cues` are further signals of each entry."""
        features = _features(scores, cues)
        self._first = _Logistic(features[:, 0], right[:, 0])
        self._later = _Logistic(features[:, 1:].flatten(0, 1), right[:, 1:].flatten())

    def __call__(self, scores: Tensor, cues: Tensor) -> Tensor:
        features = _features(scores, cues)
        confidence = torch.cat([self._first(features[:, :1]), self._later(features[:, 1:])], 1)
        # Only the user's own pairs are certain.
        return confidence.cummin(1).values.clamp(max=0.9999)


def _features(scores: Tensor, cues: Tensor) -> Tensor:
    share = scores.softmax(1).clamp(1e-6, 1 - 1e-4)
    return torch.cat([share.logit()[..., None], share[..., None], cues], 2)


class _Logistic:
    def __init__(self, features: Tensor, right: Tensor) -> None:
        self._mean, self._spread = features.mean(0), features.std(0).clamp(min=0.01)
        design, labels = self._design(features).double(), right.double()
        weights = design.new_zeros(design.shape[1])
        ridge = _PENALTY * torch.eye(len(weights), device=weights.device)
        for _ in range(25):  # Newton's method
            p = (design @ weights).sigmoid()
            curvature = design.T @ (design * (p * (1 - p))[:, None]) + ridge
            weights -= torch.linalg.solve(curvature, design.T @ (p - labels) + _PENALTY * weights)
        self._weights = weights.float()

    def __call__(self, features: Tensor) -> Tensor:
        return (self._design(features) @ self._weights).sigmoid()

    def _design(self, features: Tensor) -> Tensor:
        return torch.nn.functional.pad((features - self._mean) / self._spread, (0, 1), value=1.0)
