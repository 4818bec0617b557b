"""Where one language's words stand in the spaces that it shares with the other."""

from dataclasses import dataclass, field

from wordbridge.model.projection import Projection
from wordbridge.store.bundle import Array

MAIN = "main"  # The served map.
FAMILY = "family"  # The mean of a lemma's forms in the main space, with one row for each family.
LETTERS = "letters"  # A map of letter sequences, which learns transliterations and endings.
ENCODER = "encoder"
CONTEXTS = (
    "contexts"  # For languages made from text: how often a term stands near each word whose translation is known.
)
PARTS = "parts"  # For those too: the mean of a term's words.
# No map is learned of these: both languages are in them from the start.
SHARED = (ENCODER, CONTEXTS, PARTS)
# How much each space's cosine adds to a word's claim to a candidate: twice its weight in the blend, as in CSLS.
SUPPORT = {LETTERS: 0.5, ENCODER: 1.2, CONTEXTS: 3.0, PARTS: 3.0}


@dataclass(frozen=True)
class Tuning:
    """A second opinion: a further linear map of a space. `lengths` are those of the rows under it."""

    matrix: Array
    lengths: Array


@dataclass(frozen=True)
class Space:
    images: Array  # Of unit length.
    projection: Projection | None = None
    tunings: dict[str, Tuning] = field(default_factory=dict)
    hubness: Array | None = None


@dataclass(frozen=True)
class Rivals:
    """For each word, a column of the nearest words of the other language, and of their CSLS with it."""

    rows: Array
    scores: Array
    hubness: Array  # Its mean cosine with them: the r-term of CSLS.
    support: Array  # What the other spaces add to each score.
