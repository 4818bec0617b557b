"""One language's embeddings in the spaces that it shares with the other. A space has the name of its source."""

from dataclasses import dataclass

from wordbridge.model.projection import Projection
from wordbridge.store.bundle import Array, stored

MAIN = "vectors"  # The served map of the languages' own vectors. Every model has it.
FORMS = "forms"  # The mean of a lemma's forms in the main space. It has a row for each family, not for each word.


@stored("matrix", "lengths")
@dataclass(frozen=True)
class Tuning:
    """A further linear map of a space, trained on the seeds. `lengths` are those of the rows under it."""

    matrix: Array
    lengths: Array


@stored("vectors", "projection", "tuning", "hubness")
@dataclass(frozen=True)
class Embeddings:
    """One language's words in one shared space."""

    vectors: Array  # Of unit length.
    projection: Projection | None = None  # Carries a further word there. None where only known words have a place.
    tuning: Tuning | None = None
    hubness: Array | None = None  # Each word's r-term, in a space that no seed moves.


@stored("rows", "scores", "support", "weights")
@dataclass(frozen=True)
class Rivals:
    """For each word, a column of the nearest words of the other language. The arrays are (rivals, words)."""

    rows: Array
    scores: Array  # Their CSLS with it.
    support: Array  # What the other spaces add to each score.
    weights: dict[str, float]  # What each of those spaces counts for.
