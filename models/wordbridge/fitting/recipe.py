"""How a set of seeds becomes maps: by a named method, or as `auto` chooses on held-out pairs."""

from dataclasses import dataclass, replace
from typing import Protocol

import torch
from torch import Tensor

from wordbridge.compute.search import listed_dots, top_k
from wordbridge.fitting.contexts import with_contexts
from wordbridge.fitting.holdout import can_hold_out, folds, is_right, rare_holdout, unseen_words
from wordbridge.fitting.inducing import Inducer, closed_forms
from wordbridge.fitting.material import Materials
from wordbridge.fitting.sides import Learned
from wordbridge.maps import problem as methods
from wordbridge.maps import self_learning
from wordbridge.maps.induction import INDUCTION_WORDS, beside_seeds, match
from wordbridge.maps.problem import Problem
from wordbridge.methods import AUTO
from wordbridge.model.spaces import CONTEXTS, ENCODER, MAIN
from wordbridge.spelling.letters import likeness

# Each fold's maps then see three quarters of the seeds, which is near enough to the final ones.
FOLDS = 4
MAX_ROUNDS = 4
# Below this many pairs the tuned maps overfit, unless induced pairs join the seeds.
SMALL_DICTIONARY = 2000
WIDENING_ROUNDS = 3
# The encoder knows a language if it puts this share of translations above a rival from the same list.
ENCODER_SHARE = 0.7
# Pairs that share more of their letters are no test of an encoder, since any one matches equal strings.
ALIKE_LETTERS = 0.6
_RANKED = 10


class Recipe(Protocol):
    @property
    def materials(self) -> Materials: ...

    def holdouts(self, seeds: Tensor) -> list[Tensor]:
        """Marks the pairs that each further fit leaves out."""

    def learn(self, seeds: Tensor, held: Tensor) -> Learned:
        """From `seeds`, with nothing of the `held` pairs."""


@dataclass(frozen=True)
class NamedRecipe:
    problem: Problem
    materials: Materials

    def holdouts(self, seeds: Tensor) -> list[Tensor]:
        return [rare_holdout(seeds)]

    def learn(self, seeds: Tensor, held: Tensor) -> Learned:
        return Learned({MAIN: methods.fit(self.problem.with_seeds(seeds))})


@dataclass(frozen=True)
class AutoRecipe:
    """Rounds of induced pairs refine the maps. A small dictionary is widened with them, beginning with `learned`."""

    materials: Materials
    inducer: Inducer
    rounds: int
    learned: Tensor
    widens: bool

    def holdouts(self, seeds: Tensor) -> list[Tensor]:
        return folds(seeds, FOLDS)

    def learn(self, seeds: Tensor, held: Tensor) -> Learned:
        induced = beside_seeds(seeds, self.learned)
        maps = closed_forms(self.materials, torch.cat([seeds, induced]))
        inducer = self.inducer.forgetting(held, maps) if len(held) and self.rounds else self.inducer
        for _ in range(self.rounds):
            induced = inducer.induce(seeds, maps)
            maps = closed_forms(self.materials, _weighted(seeds, induced))
        return Learned(maps, torch.cat([seeds, induced]) if self.widens else seeds)


def choose_recipe(problem: Problem, materials: Materials) -> Recipe:
    if problem.settings.method != AUTO:
        return NamedRecipe(problem, materials)
    progress, seeds = problem.progress, problem.seeds
    progress.update("choosing a recipe", 0.0)
    materials, learned = _useful_spaces(problem, (materials[0].with_letters(), materials[1].with_letters()))
    learned = problem.allowed(learned)
    inducer = Inducer.searched(materials, closed_forms(materials, torch.cat([seeds, learned])), problem)
    if len(seeds) >= SMALL_DICTIONARY and can_hold_out(seeds):
        rounds = _choose_rounds(inducer, seeds)
        progress.note(f"auto chose a reranker. Rounds of induced pairs, by what did best on held-out pairs: {rounds}.")
        return AutoRecipe(materials, inducer, rounds, learned, widens=False)
    if CONTEXTS in materials[0].sources:
        progress.note("auto chose to match the terms by their contexts, spellings and parts, and to rerank.")
    elif can_hold_out(seeds):
        progress.note("auto chose to widen the small dictionary with induced pairs, and to rerank.")
    else:
        progress.note("auto chose self-learning, then a refit on its most confident pairs, and a reranker.")
    recipe = AutoRecipe(materials, inducer, WIDENING_ROUNDS, learned, widens=True)
    # The first maps of so few pairs are too poor for their shortlists to last.
    return replace(recipe, inducer=Inducer.searched(materials, recipe.learn(seeds, seeds[:0]).maps, problem))


def _useful_spaces(problem: Problem, materials: Materials) -> tuple[Materials, Tensor]:
    """Also the pairs that were learned on the way. The encoder is judged on pairs that were found without it."""
    progress, seeds = problem.progress, problem.seeds
    plain = materials[0].without_encoder(), materials[1].without_encoder()
    are_texts = all(material.lexicon.parts is not None for material in materials)
    if are_texts:
        plain, learned = with_contexts(plain, seeds, progress)
    else:
        learned = seeds[:0] if can_hold_out(seeds) else learned_pairs(problem)
    if ENCODER not in materials[0].sources:
        return plain, learned
    if not _encoder_knows(materials, torch.cat([seeds, learned])):
        progress.note("auto leaves the encoder out: it does not know these languages well enough.")
        return plain, learned
    progress.note("auto uses the encoder.")
    return with_contexts(materials, seeds, progress) if are_texts else (materials, learned)


def learned_pairs(problem: Problem) -> Tensor:
    x, z = self_learning.fit(problem).embed(problem.x[:INDUCTION_WORDS], problem.z[:INDUCTION_WORDS])
    return match(x, z).mutual()


def _weighted(seeds: Tensor, induced: Tensor) -> Tensor:
    """A seed counts double."""
    return torch.cat([seeds, seeds, induced])


def _choose_rounds(inducer: Inducer, seeds: Tensor) -> int:
    """Adds rounds of induced pairs for as long as they raise the main map's mean reciprocal rank."""
    materials, held = inducer.materials, rare_holdout(seeds)
    rows, kept, best = unseen_words(seeds, held), seeds[~held], -1.0
    maps = closed_forms(materials, kept)
    inducer = inducer.forgetting(seeds[held], maps)
    x, z = (material.sources[MAIN].vectors for material in materials)
    for rounds in range(MAX_ROUNDS + 1):
        asked, frequent = maps[MAIN].embed(x[rows], z[: 2 * INDUCTION_WORDS])
        right = is_right(rows, top_k(asked, frequent, _RANKED, exact=False).ids, seeds)
        score = float((right / torch.arange(1, right.shape[1] + 1, device=right.device)).amax(1).mean())
        if score <= best:
            return rounds - 1
        best, maps = score, closed_forms(materials, _weighted(kept, inducer.induce(kept, maps)))
    return MAX_ROUNDS


def _encoder_knows(materials: Materials, pairs: Tensor) -> bool:
    source, target = materials
    pairs = pairs[(pairs[:, 0] < len(source.lexicon)) & (pairs[:, 1] < len(target.lexicon))]
    rows = pairs.cpu().numpy()
    shared, _ = likeness(source.lexicon.latin[rows[:, 0]], target.lexicon.latin[rows[:, 1:]])
    pairs = pairs[torch.from_numpy(shared[:, 0] < ALIKE_LETTERS).to(pairs.device)]
    rivals = torch.stack([pairs[:, 1], pairs[torch.randperm(len(pairs), device=pairs.device), 1]], 1)
    cosines = listed_dots(source.sources[ENCODER].vectors[pairs[:, 0]], target.sources[ENCODER].vectors, rivals)
    return len(pairs) > 0 and float((cosines[:, 0] > cosines[:, 1]).float().mean()) >= ENCODER_SHARE
