"""The sides of a space's members, and the one ranker that serves all their directions."""

from dataclasses import replace

import torch
from torch import Tensor

from wordbridge.compute import csls
from wordbridge.fitting.evidence.forms import family_means
from wordbridge.fitting.passes import affordable_words
from wordbridge.fitting.profiles import NAMED_METHOD, SPACE
from wordbridge.fitting.reranker.examples import ExampleBuilder, Examples
from wordbridge.fitting.reranker.queries import FoldQueries, Gold
from wordbridge.fitting.reranker.rankers import fixed_rankers
from wordbridge.fitting.tensors import as_array
from wordbridge.model.arrays import Rows
from wordbridge.model.lexicon import Lexicon
from wordbridge.model.pair_model import DirectionRankers, Ranker
from wordbridge.model.projection import Projection
from wordbridge.model.side import Side
from wordbridge.model.spaces import FORMS, MAIN, Embeddings

# A member's r-terms are taken against `OTHER_WORDS` words of the other members in all, but at least `WORDS_OF_EACH` of
# each.
OTHER_WORDS, WORDS_OF_EACH = 100_000, 20_000


def others_of(embeddings: dict[str, Tensor], name: str) -> list[Tensor]:
    """Returns the frequent words of each other member, against which a member's r-terms are taken."""
    count = min(max(WORDS_OF_EACH, OTHER_WORDS // (len(embeddings) - 1)), affordable_words(embeddings[name]))
    return [own[:count] for other, own in embeddings.items() if other != name]


def member_side(lexicon: Lexicon, projection: Projection | None, embeddings: Tensor, others: list[Tensor]) -> Side:
    """Returns a member's side. One r-term serves every direction, so its files need not change when another joins."""
    hubness = as_array(torch.stack([csls.r_term(embeddings, other, exact=False) for other in others]).mean(0))
    bias = -hubness[: len(lexicon)] / 2 - SPACE.rarity_weight * lexicon.features["rarity"]
    spaces = {
        MAIN: Embeddings(as_array(embeddings), projection),
        FORMS: Embeddings(as_array(family_means(embeddings, lexicon))).compact(),
    }
    return Side(lexicon, spaces, hubness, bias - bias.mean())


def space_rankers() -> DirectionRankers:
    """Returns a space's rankers before any example. Guesses, and words past the lexicons, are ranked by CSLS."""
    plain = fixed_rankers(NAMED_METHOD, NAMED_METHOD.sources)
    return replace(plain, words=fixed_rankers(SPACE, SPACE.sources).words, rare=plain.words)


def examples_of(source: Side, target: Side, pairs: Tensor, rows: Rows, ranker: Ranker) -> Examples:
    """Returns the examples of these source rows, whose right answers are among the pairs."""
    builder, none = ExampleBuilder(source, target, Gold(pairs.cpu().numpy(), [], {}, {}), pairs.device), rows[:0]
    return builder.words(FoldQueries(rows, none, none, none, none, [], [], []), ranker)
