"""What the pipeline and the sources of evidence give each other: the training data, a fit, and a source."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple, Self

import torch
from torch import Tensor

from wordbridge.compute import csls
from wordbridge.compute.search import top_k_both
from wordbridge.compute.selection import Best
from wordbridge.compute.threads import run_in_threads
from wordbridge.evaluation.gold import MatchedPairs
from wordbridge.fitting import passes
from wordbridge.fitting.language.features import LanguageFeatures
from wordbridge.fitting.profile_settings import ProfileSettings
from wordbridge.fitting.seeds.weighted import Seeds
from wordbridge.fitting.tensors import Both
from wordbridge.maps.problem import Map, MappingProblem
from wordbridge.model.projection import Projection
from wordbridge.model.scoring import Calibrator
from wordbridge.model.side import Side, Tables
from wordbridge.model.spaces import MAIN, Embeddings
from wordbridge.model.unknown_words import Encode
from wordbridge.progress import SILENT, Progress

Maps = dict[str, Map]  # By the name of the space.


class Weights(NamedTuple):
    """The weights of the cosine in a source's space, for each use of that cosine."""

    words: float = 0.0  # In the blend that finds a word's candidates, and induces pairs.
    guesses: float = 0.0  # In the blend that finds a guess's candidates.
    claims: float = 0.0  # In a word's claim to a candidate, where it is added to the main space's CSLS.
    anchors: float = 0.0  # In the search for the anchors of the contexts.


@dataclass(frozen=True)
class InputSpace:
    """The vectors from which a shared space is made: (words, dimensions) for each language."""

    vectors: Both
    weights: Weights
    # They turn a new word's raw vector into one like `vectors`. None if only known words have a vector.
    projections: tuple[Projection, Projection] | None = None
    # For the whitening of the map that is fitted on the seeds. None if both languages are in one space already.
    shrinkage: float | None = None

    @cached_property
    def r_terms(self) -> Both:
        """The r-terms of a space that needs no map. They are the same in every fit."""
        return csls.r_terms(*self.vectors, exact=False)


class Encodings(NamedTuple):
    """The encoder's vectors of both lexicons, and the function that encodes new words."""

    vectors: Both
    encode: Encode


@dataclass(frozen=True)
class TrainingData:
    """All that fitting learns from.

    The flow fills in the first group of fields. Each source's `prepare` may then add to the second.
    """

    profile: ProfileSettings
    problem: MappingProblem  # Its seeds are all the pairs of the dictionary.
    languages: tuple[LanguageFeatures, LanguageFeatures]
    dictionary: MatchedPairs
    is_trusted: Tensor  # For each seed, whether maps may learn from it.
    is_askable: Tensor  # For each seed, whether it can be held out, since nothing has learned it yet.
    run_encoder: Callable[[], Encodings] | None = None
    linked: Seeds | None = None  # The words that aligned segments link, weighted by how exclusively.
    named: Seeds | None = None  # The words by which CLDR names one thing, weighted by how surely.
    is_borrowed: bool = False  # Whether the `linked` and `named` pairs are used in place of a user's dictionary.
    ease: float = 0.0  # How much more often borrowed pairs are answered right than other words, in log odds.
    strays: tuple[Sequence[int], Sequence[int]] = (), ()  # For each language, its rows that are words of the other.
    sources: tuple["Source", ...] = ()  # The profile's sources that apply to this pair.
    spaces: dict[str, InputSpace] = field(default_factory=dict)
    own_seeds: tuple[Seeds, ...] = ()  # Found without the dictionary. Every fit learns from them.
    first_pairs: Tensor | None = None  # These pairs only start the induction. The induced pairs then replace them.
    encode: Encode | None = None

    @property
    def device(self) -> torch.device:
        return self.problem.x.device

    @property
    def progress(self) -> Progress:
        return self.problem.progress

    @property
    def sizes(self) -> tuple[int, int]:
        """How many words each lexicon has."""
        return len(self.languages[0].lexicon), len(self.languages[1].lexicon)

    @property
    def trusted(self) -> Tensor:
        """The dictionary's pairs that maps may learn from."""
        return self.problem.seeds[self.is_trusted]

    def with_space(self, name: str, space: InputSpace) -> Self:
        return replace(self, spaces=self.spaces | {name: space})

    def with_seeds(self, seeds: Seeds) -> Self:
        """Returns the data with a source's own seeds, without the pairs that the user has rejected."""
        keys = seeds.pairs[:, 0] * 2**32 + seeds.pairs[:, 1]
        allowed = self.problem.without_rejected(seeds.pairs)
        is_allowed = torch.isin(keys, allowed[:, 0] * 2**32 + allowed[:, 1])
        return replace(self, own_seeds=(*self.own_seeds, seeds[is_allowed]))

    def seeds_with(self, given: Tensor) -> Seeds:
        """Returns these pairs of the dictionary, and the sources' own seeds for the words that these pairs lack."""
        return sum((own.without_words_of(given) for own in self.own_seeds), Seeds.of(given))


@dataclass
class Fit:
    """The two sides of a model, under one set of maps: the final model's, or a fold's."""

    data: TrainingData
    maps: Maps
    seeds: Seeds  # Within the lexicons. In a fold, the held-out pairs are left out.
    embeddings: dict[str, Both]  # The sides' vectors, as tensors.
    # Set in a fold, which copies from the final fit what is costly and hardly depends on any one pair.
    final: "Fit | None" = None
    sides: list[Side] = field(default_factory=list)

    def change(self, side: int, **fields: Any) -> None:
        """Replaces fields of one side."""
        self.sides[side] = replace(self.sides[side], **fields)

    def set_space(self, side: int, name: str, embeddings: Embeddings) -> None:
        self.change(side, spaces=self.sides[side].spaces | {name: embeddings})

    def set_tables(self, side: int, source: str, tables: Tables) -> None:
        """Keeps a source's arrays with one side. Ranking finds them in `Side.tables[source]`."""
        self.change(side, tables=self.sides[side].tables | {source: tables})

    def compact(self) -> None:
        """Keeps every space but the main one at a byte a value, as the model will, and frees their tensors."""
        spaces = [(side, name) for name in self.sides[0].spaces if name != MAIN for side in (0, 1)]
        tasks = [self.sides[side].spaces[name].compact for side, name in spaces]
        for (side, name), compact in zip(spaces, run_in_threads(tasks, SILENT, "compacting"), strict=True):
            self.set_space(side, name, compact)
        self.embeddings = {MAIN: self.embeddings[MAIN]}

    def of_lexicons(self, space: str) -> Both:
        """Returns a space's embeddings, without the words of a very large vocabulary that lie past its lexicon."""
        (x, z), (sources, targets) = self.embeddings[space], self.data.sizes
        return x[:sources], z[:targets]

    @cached_property
    def nearest(self) -> tuple[Best, Best]:
        """Each word's nearest words of the other lexicon, in the main space."""
        report = partial(self.data.progress.update, "CSLS r-terms")
        return top_k_both(*self.of_lexicons(MAIN), csls.NEIGHBORS, report=report)

    @cached_property
    def r_terms(self) -> Both:
        """The r-terms of CSLS in the main space, for every word that has been embedded."""
        if self.final:
            x, z = (self.data.problem.x.new_tensor(side.hubness[: len(side.lexicon)]) for side in self.final.sides)
            return x, z
        if passes.is_large(*self.embeddings[MAIN]):
            return passes.bounded_r_terms(*self.embeddings[MAIN], self.data.progress)
        return self.nearest[0].scores.mean(1), self.nearest[1].scores.mean(1)


@dataclass(frozen=True)
class Source:
    """A source of evidence about a pair, with its weights in a profile. This base class has nothing to fit."""

    name: str
    weights: Weights = field(default_factory=Weights)  # For a source that adds a space.
    # The weights of features, by their full names, in the fixed rules that rank before any example has been seen.
    word_rule: dict[str, float] = field(default_factory=dict)
    guess_rule: dict[str, float] = field(default_factory=dict)
    # Gives confidences where no pairs can be held out. Only for a source that makes the fixed rule alike for every
    # pair.
    calibration: Calibrator | None = None

    # Whether `prepare` builds on the other sources' spaces, and so must run again if one is added late.
    reads_spaces: ClassVar[bool] = False

    def prepare(self, data: TrainingData) -> tuple[TrainingData, Self] | None:
        """Does the source's work that is the same for all folds. It runs once, in the profile's order.

        Returns None if the source does not apply to this pair. Otherwise returns the data with any space or seeds that
        the source adds, and the source with whatever `fit` will need.
        """
        return data, self

    def fit(self, fit: Fit) -> None:
        """Adds to `fit.sides` what ranking will need. It runs for the final model, and for each fold.

        It may learn from `fit.seeds`, but not from the dictionary in `fit.data`, which has the fold's answers.
        """
