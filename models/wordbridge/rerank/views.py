"""The shared spaces that `auto` fits to a set of seeds, and the blend of them that proposes candidates."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import torch
from torch import Tensor

from wordbridge.compute.csls import r_term, r_terms
from wordbridge.compute.device import coarse_dtype
from wordbridge.compute.search import top_k, top_k_both
from wordbridge.compute.selection import Best
from wordbridge.maps import contrastive, max_margin
from wordbridge.maps.induction import INDUCTION_WORDS, Matches, beside_seeds, match, numbered
from wordbridge.maps.problem import Linear, Map, Problem, project
from wordbridge.maps.vecmap import two_sided
from wordbridge.progress import SILENT
from wordbridge.rerank.spelling import Spelling, centered

INDUCED_SHARE = 0.7
MAIN_SHRINKAGE, FORM_SHRINKAGE = 0.1, 1.0
CONTRASTIVE_STEPS = 100
ENCODER_REFERENCE_WORDS = 5000
# Weights in the blend, beside 1 for the cosine under the main map.
FORM_WEIGHT, ENCODER_WEIGHT, RARITY_WEIGHT = 0.25, 0.3, 0.015


def rarity_of(rows: Tensor) -> Tensor:
    return (rows + 200.0).log()


@dataclass(frozen=True)
class Lexicon:
    """What is known of one language's words, whatever the seeds."""

    vectors: Tensor
    spelling: Spelling
    rarity: Tensor
    encodings: Tensor | None = None
    encoder_hubness: Tensor | None = None

    @classmethod
    def of(cls, words: list[str], vectors: Tensor) -> "Lexicon":
        return cls(vectors, Spelling(words, vectors.device), rarity_of(torch.arange(len(words), device=vectors.device)))


Lexicons = tuple[Lexicon, Lexicon]


def with_encodings(lexicons: Lexicons, encodings: tuple[Tensor, Tensor]) -> Lexicons:
    x, z = (centered(side).to(coarse_dtype(side.device)) for side in encodings)
    source, target = (
        replace(lexicon, encodings=own, encoder_hubness=r_term(own, other[:ENCODER_REFERENCE_WORDS], exact=False))
        for lexicon, own, other in zip(lexicons, (x, z), (z, x), strict=True)
    )
    return source, target


class Maps(NamedTuple):
    """`form` maps letters, and so learns transliterations and endings. `tuned` are second opinions."""

    main: Map
    form: Map
    tuned: tuple[Map, ...] = ()


@dataclass(frozen=True)
class View:
    """Words of one language in each shared space."""

    lexicon: Lexicon
    main: Tensor
    form: Tensor
    tuned: list[Tensor]

    def blended(self, r: Tensor, first: bool, rows: slice | Tensor = slice(None)) -> Tensor:
        """The inner product of a `first` side and a second is the blended cosine plus both words' appeal."""
        appeal = self.appeal(r)[rows]
        last = [appeal, torch.ones_like(appeal)][:: 1 if first else -1]
        parts = [(1.0, self.main), (FORM_WEIGHT, self.form)]
        if self.lexicon.encodings is not None:
            parts.append((ENCODER_WEIGHT, self.lexicon.encodings[: len(r)]))
        columns = [weight * part[rows] if first else part[rows] for weight, part in parts]
        return torch.column_stack([column.to(self.main.dtype) for column in (*columns, *last)])

    def appeal(self, r: Tensor) -> Tensor:
        """What a word adds to its blended cosine as a candidate: less if it is a hub, or rare."""
        penalty = r / 2 + RARITY_WEIGHT * self.lexicon.rarity[: len(r)]
        if self.lexicon.encoder_hubness is not None:
            penalty += ENCODER_WEIGHT * self.lexicon.encoder_hubness[: len(r)] / 3
        return penalty.mean() - penalty


def views(lexicons: Lexicons, maps: Maps, words: int | None = None) -> tuple[View, View]:
    source, target = (
        View(
            lexicon,
            project(getattr(maps.main, side), lexicon.vectors[:words], coarse=True),
            project(getattr(maps.form, side), lexicon.spelling.grams[:words], coarse=True),
            [project(getattr(tuned, side), lexicon.vectors[:words], coarse=True) for tuned in maps.tuned],
        )
        for lexicon, side in zip(lexicons, ("source", "target"), strict=True)
    )
    return source, target


def refinements(lexicons: Lexicons, seeds: Tensor) -> Iterator[Maps]:
    """The maps of the seeds alone, then after each further round of adding induced pairs."""
    pairs = seeds
    while True:
        main = _closed_form([lexicon.vectors for lexicon in lexicons], pairs, MAIN_SHRINKAGE)
        yield Maps(main, _closed_form([lexicon.spelling.grams for lexicon in lexicons], pairs, FORM_SHRINKAGE))
        x, z = (lexicon.vectors[:INDUCTION_WORDS] for lexicon in lexicons)
        induced = beside_seeds(seeds, match(*main.embed(x, z, coarse=True)).mutual())
        pairs = torch.cat([seeds, seeds, induced[: int(INDUCED_SHARE * len(induced))]])


def with_tuned(maps: Maps, problem: Problem) -> Maps:
    problem = replace(problem, progress=SILENT)
    backward = max_margin.fit(replace(problem, x=problem.z, z=problem.x, seeds=problem.seeds.flip(1)))
    contrasted = contrastive.tune(problem, maps.main, CONTRASTIVE_STEPS)
    return maps._replace(tuned=(max_margin.fit(problem), Map(backward.target, backward.source), contrasted))


def mutual_pairs(source: View, target: View) -> Tensor:
    """Words that are each other's best candidate under the blend, surest first."""
    forward, backward = all_candidates(source, target, r_terms(source.main, target.main, exact=False), 1)
    pairs = numbered(forward.ids[:, 0]), numbered(backward.ids[:, 0]).flip(1)
    return Matches(*pairs, forward.scores[:, 0], backward.scores[:, 0]).mutual()


def all_candidates(source: View, target: View, r: tuple[Tensor, Tensor], count: int) -> tuple[Best, Best]:
    return top_k_both(source.blended(r[0], True), target.blended(r[1], False), count, exact=False)


def candidates(source: View, rows: Tensor, target: View, r: tuple[Tensor, Tensor], count: int) -> Tensor:
    return top_k(source.blended(r[0], True, rows), target.blended(r[1], False), count, exact=False).ids


def _closed_form(vectors: list[Tensor], pairs: Tensor, shrinkage: float) -> Map:
    source, target = two_sided(vectors[0][pairs[:, 0]], vectors[1][pairs[:, 1]], shrinkage)
    return Map(Linear(source), Linear(target))
