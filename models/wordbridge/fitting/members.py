"""The sides of a space's members, and the one ranker that serves all their directions."""

from dataclasses import replace

import torch
from torch import Tensor

from wordbridge.compute import csls
from wordbridge.fitting.examples import Examiner, Examples
from wordbridge.fitting.inducing import RARITY_WEIGHT
from wordbridge.fitting.material import as_array
from wordbridge.fitting.passes import affordable
from wordbridge.fitting.questions import Answers, Questions
from wordbridge.fitting.rankers import FAMILY_SHARE, plain_rankers
from wordbridge.fitting.sides import family_means
from wordbridge.model.arrays import Rows
from wordbridge.model.candidates import Blend
from wordbridge.model.lexicon import Lexicon
from wordbridge.model.pair_model import Direction, Ranker
from wordbridge.model.projection import Projection
from wordbridge.model.scoring import Scorer
from wordbridge.model.side import Side
from wordbridge.model.signals import MAIN_MAP
from wordbridge.model.spaces import FAMILY, MAIN, Space

# The signals that need no dictionary between the two languages.
GROUPS = [MAIN_MAP, "other spaces", "frequency", "spelling", "families", "lemmas"]
# Until there are held-out pairs to learn from. Rounded from the rule of pairs.
RULE = {
    "main map: csls": 6.0,
    "other spaces: family, plain": 6.5,
    "frequency: rarer": -0.7,
    "frequency: difference": -0.4,
    "spelling: shared letters": 1.5,
    "spelling: shared beginning": 1.4,
    "families: is a lemma": 0.5,
}
# A member's r-terms are taken against so many words of the others in all, but no fewer of each.
OTHER_WORDS, WORDS_OF_EACH = 100_000, 20_000


def others_of(images: dict[str, Tensor], name: str) -> list[Tensor]:
    count = min(max(WORDS_OF_EACH, OTHER_WORDS // (len(images) - 1)), affordable(images[name]))
    return [own[:count] for other, own in images.items() if other != name]


def member_side(lexicon: Lexicon, projection: Projection | None, images: Tensor, others: list[Tensor]) -> Side:
    """One r-term serves every direction, so that a member's files need not change when another joins."""
    hubness = as_array(torch.stack([csls.r_term(images, other, exact=False) for other in others]).mean(0))
    appeal = -hubness[: len(lexicon)] / 2 - RARITY_WEIGHT * lexicon.traits["rarity"]
    spaces = {MAIN: Space(as_array(images), projection), FAMILY: Space(as_array(family_means(images, lexicon)))}
    return Side(lexicon, spaces, hubness, appeal - appeal.mean())


def untrained_rankers() -> Direction:
    return replace(
        plain_rankers(),
        words=Ranker(Blend({MAIN: 1.0}, FAMILY_SHARE), GROUPS, Scorer(RULE)),
        rare=plain_rankers().words,
    )


def examples_of(source: Side, target: Side, pairs: Tensor, rows: Rows, ranker: Ranker) -> Examples:
    none = rows[:0]
    return Examiner(source, target, Answers(pairs.cpu().numpy(), [], {}, {}), pairs.device).words(
        Questions(rows, none, none, none, none, [], [], []), ranker
    )
