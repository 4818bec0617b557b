"""What the reranker sees of each candidate translation."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag, normalize

from wordbridge.compute.search import listed_dots, top_k
from wordbridge.compute.selection import Best
from wordbridge.rerank.endings import BACKGROUND_WORDS, ending_odds
from wordbridge.rerank.views import View, all_candidates, candidates

CANDIDATES = 48
NEARBY_SEEDS = 10


class Lists(NamedTuple):
    """Words, their candidates, and the signals of each candidate by the name of their group."""

    rows: Tensor
    candidates: Tensor
    signals: dict[str, Tensor]

    def stacked(self) -> Tensor:
        return torch.cat(list(self.signals.values()), 2)

    def only(self, words: Tensor) -> "Lists":
        return Lists(self.rows[words], self.candidates[words], {name: s[words] for name, s in self.signals.items()})

    @staticmethod
    def joined(parts: list["Lists"]) -> "Lists":
        return Lists(
            torch.cat([part.rows for part in parts]),
            torch.cat([part.candidates for part in parts]),
            {name: torch.cat([part.signals[name] for part in parts]) for name in parts[0].signals},
        )


class Signals:
    """For one direction under one set of seeds. `nearest` has each side's nearest words in the other."""

    def __init__(self, source: View, target: View, seeds: Tensor, nearest: tuple[Best, Best]) -> None:
        self._source, self._target, self._seeds = source, target, seeds
        self._r_source, self._r_target = (best.scores.mean(1) for best in nearest)
        self._rivals = nearest[1].ids
        self._rival_scores = 2 * nearest[1].scores - self._r_source[self._rivals] - self._r_target[:, None]
        self._taken = torch.zeros_like(self._r_target).index_fill(0, seeds[:, 1], 1.0)
        self._endings = ending_odds(source.lexicon.spelling, target.lexicon.spelling, seeds)
        self._seed_vectors = source.lexicon.vectors[seeds[:, 0]]
        self._seed_errors = target.main[seeds[:, 1]].float() - source.main[seeds[:, 0]].float()
        self._typicality = _typicality(target.lexicon.vectors, seeds[:, 1])

    def candidates(self, rows: Tensor) -> Tensor:
        return candidates(self._source, rows, self._target, (self._r_source, self._r_target), CANDIDATES)

    def all_candidates(self) -> tuple[Tensor, Tensor]:
        """For every word of this direction and of the reverse, from one pass."""
        forward, backward = all_candidates(self._source, self._target, (self._r_source, self._r_target), CANDIDATES)
        return forward.ids, backward.ids

    def describe(self, rows: Tensor, ids: Tensor) -> Lists:
        source, target = self._source, self._target
        words, targets = source.lexicon, target.lexicon
        cosines = listed_dots(source.main[rows], target.main, ids)
        csls = 2 * cosines - self._r_source[rows, None] - self._r_target[ids]
        rivals = self._rival_scores[ids].masked_fill(self._rivals[ids] == rows[:, None, None], -1)
        rarer, length = targets.rarity[ids] - words.rarity[rows, None], words.spelling.lengths[rows, None]
        place = torch.arange(ids.shape[1], device=ids.device).log1p()
        groups = {
            "main map": [cosines, csls, csls - csls.amax(1, keepdim=True), self._r_source[rows, None], place],
            "tuned maps": [listed_dots(x[rows], z, ids) for x, z in zip(source.tuned, target.tuned, strict=True)],
            "reverse direction": [csls - rivals.amax(2), (rivals > csls[..., None]).sum(2).log1p(), self._taken[ids]],
            # Relative only: seed lists hold frequent words, while users ask for rare ones.
            "frequency": [rarer, rarer.abs()],
            "spelling": [
                *words.spelling.likeness(rows, targets.spelling, ids),
                listed_dots(source.form[rows], target.form, ids),
                length,
                targets.spelling.lengths[ids] - length,
            ],
            "endings": [*(odds(rows, ids) for odds in self._endings), self._typicality[ids]],
            "word families": self._families(ids, csls),
            "nearby seeds": self._nearby_seeds(rows, ids),
        }
        if words.encodings is not None and targets.encodings is not None and targets.encoder_hubness is not None:
            encoded = listed_dots(words.encodings[rows], targets.encodings, ids)
            groups["encoder"] = [encoded, encoded - encoded.amax(1, keepdim=True), targets.encoder_hubness[ids]]
        signals = {name: torch.stack([part.expand(ids.shape) for part in group], 2) for name, group in groups.items()}
        return Lists(rows, ids, signals)

    def _families(self, ids: Tensor, csls: Tensor) -> list[Tensor]:
        """How strong the candidates that share its stem are together, and how many of them are more common."""
        weights = (12 * csls).softmax(1)
        is_commoner = ids[:, None] < ids[:, :, None]
        signals = []
        for stems in self._target.lexicon.spelling.stems.values():
            listed = stems[ids]
            related = listed[:, None] == listed[:, :, None]
            signals.append(((related.float() @ weights[..., None])[..., 0] + 1e-3).log())
            signals.append((related & is_commoner).sum(2, dtype=torch.uint8).float().log1p())
        return signals

    def _nearby_seeds(self, rows: Tensor, ids: Tensor) -> list[Tensor]:
        """Agreement with the translations of the nearest seeds, and with the way the map errs on them."""
        scores, near = top_k(self._source.lexicon.vectors[rows], self._seed_vectors, NEARBY_SEEDS, exact=False)
        # A seed word is no evidence for itself: the reranker never meets that case in training.
        scores = scores.masked_fill(self._seeds[near, 0] == rows[:, None], -1)
        weights, vectors = (10 * scores).softmax(1), self._target.lexicon.vectors
        translated = embedding_bag(self._seeds[near, 1], vectors, per_sample_weights=weights, mode="sum")
        error = embedding_bag(near, self._seed_errors, per_sample_weights=weights, mode="sum")
        return [
            listed_dots(normalize(translated), vectors, ids),
            listed_dots(error, self._target.main, ids),
            scores.amax(1, keepdim=True),
        ]


def _typicality(vectors: Tensor, listed: Tensor) -> Tensor:
    """How much a word resembles those that the dictionary lists, as a linear discriminant."""
    background = vectors[:BACKGROUND_WORDS]
    spread = background.T @ background / len(background)
    spread += 0.3 * spread.diagonal().mean() * torch.eye(len(spread), device=spread.device)
    scores: Tensor = vectors @ torch.linalg.solve(spread, vectors[listed].mean(0) - background.mean(0))
    return scores
