"""All that a pair is fitted from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

import torch
from torch import Tensor

from wordbridge.compute import csls
from wordbridge.evaluation.gold import MatchedPairs
from wordbridge.fitting.language.features import LanguageFeatures
from wordbridge.fitting.seeds.weighted import Seeds
from wordbridge.fitting.tensors import Both
from wordbridge.maps.problem import MappingProblem
from wordbridge.model.projection import Projection
from wordbridge.model.unknown_words import Encode
from wordbridge.progress import Progress

if TYPE_CHECKING:
    from wordbridge.fitting.evidence import Source
    from wordbridge.fitting.profiles import Profile


class Weights(NamedTuple):
    """What the cosine in a source's space counts for."""

    words: float = 0.0  # In the blend that finds a word's candidates, and induces pairs.
    guesses: float = 0.0  # In the blend that finds a guess's.
    claims: float = 0.0  # In a word's claim to a candidate, beside the main space's CSLS.
    anchors: float = 0.0  # Beside the contexts, while their anchors are sought.


@dataclass(frozen=True)
class InputSpace:
    """The vectors from which a shared space is made: (words, dimensions) for each language."""

    vectors: Both
    weights: Weights
    # How a further word's raw vector comes to be like them. None where only known words have a place.
    projections: tuple[Projection, Projection] | None = None
    # For the whitening of the map that the seeds teach. None if both languages are in one space already.
    shrinkage: float | None = None

    @cached_property
    def r_terms(self) -> Both:
        """For a space that needs no map, and so is the same in every fit."""
        return csls.r_terms(*self.vectors, exact=False)


class Encodings(NamedTuple):
    """The encoder's vectors of both lexicons, and the function that encodes further words."""

    vectors: Both
    encode: Encode


@dataclass(frozen=True)
class TrainingData:
    """The flow fills in the first group of fields. Each source's `prepare` may then add to the second."""

    profile: "Profile"
    problem: MappingProblem  # Its seeds are all of the dictionary's.
    languages: tuple[LanguageFeatures, LanguageFeatures]
    dictionary: MatchedPairs
    is_trusted: Tensor  # For each seed, whether maps may learn from it.
    is_askable: Tensor  # For each seed, whether it can be held out, since nothing has learned it yet.
    run_encoder: Callable[[], Encodings] | None = None
    linked: Seeds | None = None  # The words that aligned segments link, weighted by how exclusively.
    named: Seeds | None = None  # The words by which CLDR names one thing, weighted by how surely.
    is_borrowed: bool = False  # Whether such pairs stand in for a dictionary of the user's.
    ease: float = 0.0  # By so much in log odds, they are likelier to be answered right than other words.
    strays: tuple[Sequence[int], Sequence[int]] = (), ()  # For each language, its rows that are words of the other.
    sources: tuple["Source", ...] = ()  # Those of the profile that have something to say about this pair.
    spaces: dict[str, InputSpace] = field(default_factory=dict)
    own_seeds: tuple[Seeds, ...] = ()  # Found without the dictionary. Every fit learns from them.
    first_pairs: Tensor | None = None  # They only start the induction, whose own pairs then take their place.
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
        """Returns the data with a source's own seeds, but for the pairs that the user has rejected."""
        keys = seeds.pairs[:, 0] * 2**32 + seeds.pairs[:, 1]
        allowed = self.problem.allowed(seeds.pairs)
        is_allowed = torch.isin(keys, allowed[:, 0] * 2**32 + allowed[:, 1])
        return replace(self, own_seeds=(*self.own_seeds, seeds[is_allowed]))

    def seeds_with(self, given: Tensor) -> Seeds:
        """Returns these pairs of the dictionary, and the sources' own seeds for the words that they lack."""
        return sum((own.beside(given) for own in self.own_seeds), Seeds.of(given))
