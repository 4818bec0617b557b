"""Sets seed words aside."""

import torch
from torch import Tensor

MIN_WORDS = 100
MAX_HELD_WORDS = 1000


def can_hold_out(seeds: Tensor) -> bool:
    """Returns whether the seeds have enough words for a score on held-out words to be useful."""
    return len(seeds[:, 0].unique()) >= MIN_WORDS


def rare_holdout(seeds: Tensor) -> Tensor:
    """Marks the pairs of a fifth of the words, drawn from the rarer half: users mostly ask for such words."""
    words = seeds[:, 0].unique()
    rarer = words[len(words) // 2 :]
    chosen = rarer[torch.randperm(len(rarer), device=seeds.device)[: min(len(words) // 5, MAX_HELD_WORDS)]]
    return torch.isin(seeds[:, 0], chosen)


def folds(seeds: Tensor, count: int) -> list[Tensor]:
    """Marks the pairs of each fold. A word's translations stay together."""
    words, places = seeds[:, 0].unique(return_inverse=True)
    fold = torch.randperm(len(words), device=seeds.device)[places] % count
    return [fold == number for number in range(count)]


def unseen_words(seeds: Tensor, held: Tensor) -> Tensor:
    """Returns the first column's words that occur only in held-out pairs."""
    words = seeds[held, 0].unique()
    unseen: Tensor = words[~torch.isin(words, seeds[~held, 0])]
    return unseen


def is_right(rows: Tensor, ids: Tensor, seeds: Tensor) -> Tensor:
    """Returns whether each of a row's answers makes a seed with it, in the shape of `ids`."""
    return torch.isin(rows[:, None] * 2**32 + ids, seeds[:, 0] * 2**32 + seeds[:, 1])


def oriented(pairs: Tensor, side: int) -> Tensor:
    """Returns the pairs with this side's words in the first column."""
    return pairs.flip(1) if side else pairs
