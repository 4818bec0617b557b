"""One direction's ranker and calibrator."""

from collections.abc import Callable
from dataclasses import dataclass, field

import torch
from torch import Tensor

from wordbridge.rerank.confidence import MIN_WORDS, Calibrator
from wordbridge.rerank.holdout import Ranked, is_right
from wordbridge.rerank.ranker import Ranker, cross_validated, prior_scores
from wordbridge.rerank.signals import Lists
from wordbridge.rerank.views import rarity_of

TABLE_WIDTH = 20
# The signals that show whether any candidate is right at all.
_CUES = ("main map", "tuned maps", "reverse direction", "frequency", "spelling", "encoder")


@dataclass(frozen=True)
class Reranker:
    """Without gold pairs it is the fixed rule alone: networks taught by its own answers did worse."""

    score: Callable[[Lists], Tensor] = prior_scores
    calibrator: Calibrator | None = None
    held_out: dict[str, Ranked] = field(default_factory=dict)
    rarest: int = 0

    @classmethod
    def from_gold(cls, lists: Lists, seeds: Tensor) -> "Reranker":
        """`lists` must be out of fold."""
        right = is_right(lists.rows, lists.candidates, seeds)
        ranker = Ranker(lists, right)
        if len(lists.rows) < MIN_WORDS:
            return cls(ranker.scores)
        scores, rarest = cross_validated(lists, right), int(lists.rows.float().quantile(0.95))
        best, order, cues = _best(lists, scores, rarest)
        calibrator = Calibrator(best, cues, right.gather(1, order))
        # The rarer seeds are the ones most like the words that users ask for.
        rare = lists.rows >= lists.rows.median()
        scores, lists, best, cues = scores[rare], lists.only(rare), best[rare], cues[rare]

        def ranked_by(key: Tensor, confidence: Tensor | None = None) -> Ranked:
            return Ranked(lists.rows, lists.candidates.gather(1, key.argsort(1, descending=True)), confidence)

        cosines, csls = lists.signals["main map"][..., :2].unbind(2)
        held_out = {
            "default": ranked_by(scores, calibrator(best, cues)),
            "nn": ranked_by(cosines),
            "csls": ranked_by(csls),
        }
        return cls(ranker.scores, calibrator, held_out, rarest)

    def rank(self, lists: Lists) -> Ranked:
        best, order, cues = _best(lists, self.score(lists), self.rarest)
        confidence = self.calibrator(best, cues) if self.calibrator else None
        return Ranked(lists.rows, lists.candidates.gather(1, order), confidence)


def _best(lists: Lists, scores: Tensor, rarest: int) -> tuple[Tensor, Tensor, Tensor]:
    """A word's own frequency is a cue too, but is not extrapolated past `rarest`, where the seeds end."""
    best, order = scores.topk(min(TABLE_WIDTH, scores.shape[1]))
    rarity = rarity_of(lists.rows.clamp(max=rarest))[:, None, None].expand(*scores.shape, 1)
    cues = torch.cat([rarity, *(signals for name, signals in lists.signals.items() if name in _CUES)], 2)
    return best, order, cues.gather(1, order[..., None].expand(-1, -1, cues.shape[2]))
