"""Maps of many languages into one space, refined together so that no language is tied to only one other.

The maps begin as generalised Procrustes (Kementchedjhieva et al., 2018). They are then trained on the pairs of every
two languages (after Alaux et al., 2019): those given, those that two dictionaries imply, and those that are induced.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import combinations, permutations

import torch
from torch import Tensor
from torch.nn.functional import normalize

from wordbridge.fitting.adam import train_with_adam
from wordbridge.fitting.evidence.tuning import Contrasted
from wordbridge.fitting.seeds.induction import INDUCED_SHARE
from wordbridge.fitting.seeds.weighted import Seeds
from wordbridge.maps.induction import INDUCTION_WORDS, match, without_seed_words
from wordbridge.maps.procrustes import rotation
from wordbridge.progress import Progress

PROCRUSTES_ROUNDS = 10
# On held-out pairs, more steps or larger ones overfit. Induced pairs are best counted as much as given ones.
ROUNDS, STEPS, RATE = 2, 15, 2e-3
# With many languages, a step takes only some of the dictionaries, and there are more steps.
LINKS_PER_STEP = 6
# A word with more translations than this would imply mostly wrong pairs.
MAX_SENSES = 5

Ends = tuple[str, str]  # Two languages, in the order of their names.
Links = dict[Ends, Tensor]  # Rows of pairs.


def fit_together(
    vectors: dict[str, Tensor], links: Links, fixed: Collection[str], dimensions: int, progress: Progress
) -> dict[str, Tensor]:
    """Returns a matrix for each language. The `fixed` ones are in the space already, and get the identity."""
    given = with_implied(links)
    matrices = _rotations(vectors, given, fixed, dimensions)
    for number in range(ROUNDS):
        frequent = {name: normalize(own[:INDUCTION_WORDS] @ matrices[name]) for name, own in vectors.items()}
        tasks = []
        for one, other in combinations(sorted(vectors), 2):
            progress.update("refining the maps together", number / ROUNDS)
            if one not in fixed or other not in fixed:
                known = given.get((one, other), torch.empty(0, 2, dtype=torch.long, device=frequent[one].device))
                induced = without_seed_words(known, match(frequent[one], frequent[other]).mutual())
                for pairs in (known, induced[: int(INDUCED_SHARE * len(induced))]):
                    if len(pairs):
                        sides, maps = (vectors[one], vectors[other]), (matrices[one], matrices[other])
                        tasks.append((one, other, Contrasted.of(sides, Seeds.of(pairs), STEPS, maps)))
        _train(matrices, fixed, tasks)
    return matrices


def with_implied(links: Links) -> Links:
    """Returns the links with the pairs that they imply: two words that translate the same word of a third language."""
    onward: dict[Ends, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for (one, other), pairs in links.items():
        for left, right in pairs.tolist():
            onward[one, other][left].append(right)
            onward[other, one][right].append(left)
    implied: dict[Ends, set[tuple[int, int]]] = defaultdict(set)
    for (middle, one), (same, other) in permutations(onward, 2):
        if middle == same and one < other:
            for row in onward[middle, one].keys() & onward[middle, other].keys():
                lefts, rights = onward[middle, one][row], onward[middle, other][row]
                if max(len(lefts), len(rights)) <= MAX_SENSES:
                    implied[one, other] |= {(left, right) for left in lefts for right in rights}
    like = next(iter(links.values()))
    found = {ends: like.new_tensor(sorted(pairs)) for ends, pairs in implied.items() if pairs}
    return (
        found
        | links
        | {
            ends: torch.cat([links[ends], without_seed_words(links[ends], found[ends])])
            for ends in found
            if ends in links
        }
    )


def _rotations(vectors: dict[str, Tensor], links: Links, fixed: Collection[str], dimensions: int) -> dict[str, Tensor]:
    """Returns the first maps. Each language in turn is rotated onto all its partners that have a map."""
    first = min(vectors, key=lambda name: (vectors[name].shape[1], name))
    matrices = {name: torch.eye(dimensions, device=vectors[name].device) for name in fixed or [first]}
    for _ in range(max(PROCRUSTES_ROUNDS, len(vectors))):
        for name in (name for name in vectors if name not in fixed):
            own, partners = [], []
            for ends, pairs in links.items():
                if name not in ends:
                    continue
                side = ends.index(name)
                other = ends[1 - side]
                if other in matrices:
                    own.append(vectors[name][pairs[:, side]])
                    partners.append(vectors[other][pairs[:, 1 - side]] @ matrices[other])
            if own:
                matrices[name] = rotation(torch.cat(own), torch.cat(partners))
    return matrices


def _train(matrices: dict[str, Tensor], fixed: Collection[str], tasks: list[tuple[str, str, Contrasted]]) -> None:
    """Trains the matrices that are not fixed, in place."""
    moving = [matrix.requires_grad_() for name, matrix in matrices.items() if name not in fixed]

    def gradients(_: int) -> Sequence[Tensor | None]:
        drawn = (tasks[place] for place in torch.randperm(len(tasks))[:LINKS_PER_STEP].tolist())
        losses = [task.loss((matrices[one], matrices[other])) for one, other, task in drawn]
        return torch.autograd.grad(torch.stack(losses).sum(), moving, allow_unused=True)

    train_with_adam(moving, gradients, STEPS * max(1, len(moving) // 3), RATE)
    for matrix in moving:
        matrix.requires_grad_(False)
