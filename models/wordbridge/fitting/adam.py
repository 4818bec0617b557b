"""Adam with a rate that falls to zero. `torch.optim` would load the compiler, which takes longer than these runs."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

MOMENTUM, SMOOTHING, EPSILON = 0.9, 0.999, 1e-8


def train_with_adam(
    parameters: Sequence[Tensor],
    gradients: Callable[[int], Sequence[Tensor | None]],
    steps: int,
    rate: float,
    decay: float = 0.0,
) -> None:
    """Trains the parameters in place. `gradients` is called with the number of the step."""
    means, squares = ([torch.zeros_like(one) for one in parameters] for _ in range(2))
    for step in range(steps):
        found, size = gradients(step), rate * (1 - step / steps)
        for parameter, gradient, mean, square in zip(parameters, found, means, squares, strict=True):
            if gradient is not None:
                mean.lerp_(gradient, 1 - MOMENTUM)
                square.lerp_(gradient.square(), 1 - SMOOTHING)
                spread = square.div(1 - SMOOTHING ** (step + 1)).sqrt_().add_(EPSILON)
                parameter.detach().mul_(1 - size * decay).addcdiv_(
                    mean, spread, value=-size / (1 - MOMENTUM ** (step + 1))
                )
