"""Trains the whole encoder on the seeds: stage C2 of Li et al. (2022). It is slow without a GPU."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from wordbridge.compute.device import mixed_precision
from wordbridge.compute.search import top_k
from wordbridge.maps import vecmap
from wordbridge.maps.contrastive import NEGATIVE_WORDS
from wordbridge.maps.problem import MappingProblem
from wordbridge.sources.encoder import MAX_TOKENS

# The paper's settings.
EPOCHS, BATCH, NEGATIVES = 5, 100, 28
RATE, WEIGHT_DECAY, SHARPNESS = 2e-5, 0.01, 10.0


def tune(model: Any, problem: MappingProblem) -> None:
    """Trains the model in place.

    Each pair is contrasted with the words that lie nearest to its two words under the closed-form map.
    """
    pairs, device, words = problem.seeds, problem.x.device, (problem.source_words, problem.target_words)
    images = vecmap.fit(problem).embed(problem.x, problem.z)
    wrong = [
        top_k(images[1 - side][pairs[:, 1 - side]], images[side][:NEGATIVE_WORDS], NEGATIVES, exact=False).ids
        for side in (0, 1)
    ]

    def encoded(side: int, rows: Tensor) -> Tensor:
        distinct, places = rows.unique(return_inverse=True)
        listed = [words[side][row] for row in distinct.tolist()]
        tokens = model.tokenizer(listed, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
        with mixed_precision(device):
            return normalize(model(dict(tokens.to(device)))["sentence_embedding"].float())[places]

    model.float().train()
    optimizer = torch.optim.AdamW(model.parameters(), RATE, weight_decay=WEIGHT_DECAY)
    batches = [batch for _ in range(EPOCHS) for batch in problem.sample(len(pairs), len(pairs)).split(BATCH)]
    for batch in problem.progress.track("tuning the encoder", batches):
        rows = [torch.column_stack([pairs[batch, side], wrong[side][batch]]) for side in (0, 1)]
        x, z = (encoded(side, rows[side]) for side in (0, 1))
        scores = torch.cat([(x[:, :1] * z).sum(2), (z[:, :1] * x[:, 1:]).sum(2)], 1)
        is_right = torch.cat([rows[1] == rows[1][:, :1], (rows[0] == rows[0][:, :1])[:, 1:]], 1)
        is_right[:, 0] = False
        optimizer.zero_grad()
        cross_entropy((SHARPNESS * scores).masked_fill(is_right, -torch.inf), torch.zeros_like(batch)).backward()
        optimizer.step()
    model.eval()
