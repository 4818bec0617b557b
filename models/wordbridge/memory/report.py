"""What a consistency report is made of."""

from dataclasses import dataclass
from typing import Literal

InconsistencyKind = Literal["term", "segment"]


@dataclass
class VariantExample:
    """One pair of segments. `unit` counts from 1 in a bilingual file."""

    source: str
    target: str
    document: str
    unit: int | None


@dataclass
class Variant:
    """One of several translations. `segments` is how many have it, and `examples` are the first of them."""

    target: str
    segments: int
    examples: list[VariantExample]


@dataclass
class Inconsistency:
    """A term, or a whole segment, that is translated in several ways. The most frequent variant is first."""

    kind: InconsistencyKind
    source: str
    variants: list[Variant]
