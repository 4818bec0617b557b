"""The passes over whole vocabularies that the retrieval rules need: r-terms, and the terms against the pivots."""

from functools import partial

import torch
from torch import Tensor

from wordbridge import limits
from wordbridge.compute import csls
from wordbridge.compute.device import with_shrinking_blocks
from wordbridge.compute.selection import ALIGNMENT, best_of_rows
from wordbridge.progress import Progress
from wordbridge.retrieval.rules import RANKED_PIVOTS, SOFTMAX_BETA


def affordable_words(words: Tensor) -> int:
    """Returns how many words can be compared with all of `words` for the cost of the largest exact pass."""
    return max(1, limits.EXACT_WORDS**2 // len(words))


def is_large(x: Tensor, z: Tensor) -> bool:
    return max(len(x), len(z)) > limits.EXACT_WORDS


def bounded_r_terms(x: Tensor, z: Tensor, progress: Progress) -> tuple[Tensor, Tensor]:
    """Returns the r-terms of very large vocabularies, each against only the other side's most frequent words."""
    report = partial(progress.update, "CSLS r-terms")
    return (
        csls.r_term(x, z[: affordable_words(x)], report=lambda done: report(done / 2)),
        csls.r_term(z, x[: affordable_words(z)], report=lambda done: report((1 + done) / 2)),
    )


def pivot_terms(words: Tensor, others: Tensor, count: int, progress: Progress) -> tuple[Tensor, Tensor]:
    """Returns each word's inverted-softmax denominator, and its highest cosines, against evenly spaced pivots."""
    count = min(count, len(others))
    pivots = others[torch.arange(count, device=others.device) * len(others) // count]
    pivots = torch.nn.functional.pad(pivots, (0, 0, 0, -count % ALIGNMENT))

    def compute(room: int) -> tuple[Tensor, Tensor]:
        step = max(1, (min(room, 2**23) if words.is_cpu else room) // (4 * len(pivots)))
        terms, highest = words.new_empty(len(words)), words.new_empty(len(words), min(RANKED_PIVOTS, count))
        buffer = words.new_empty(min(step, len(words)), len(pivots))
        for first in progress.track("pivot terms", range(0, len(words), step)):
            rows = slice(first, first + step)
            cosines = torch.mm(words[rows], pivots.T, out=buffer[: len(words[rows])])
            cosines[:, count:] = -torch.inf
            highest[rows] = best_of_rows(cosines, highest.shape[1]).scores
            terms[rows] = cosines.mul_(SOFTMAX_BETA).exp_().sum(1).log()  # exp(10) is well inside float32.
        return terms, highest

    return with_shrinking_blocks(words.device, compute)
