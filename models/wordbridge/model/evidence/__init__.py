"""The sources of evidence, as ranking uses them. Each is a file here, named after it, that defines `EVIDENCE`."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from wordbridge.errors import DamagedError
from wordbridge.model.arrays import Rows
from wordbridge.model.shortlist import Features, Shortlist
from wordbridge.model.side import Queries, Side
from wordbridge.model.unknown_words import UnknownWords, WordAnalysis
from wordbridge.store.vocabulary import Vocabulary


class Evidence(NamedTuple):
    """What one source does while words are ranked. Training and serving call the same functions."""

    # Describes each candidate. The names are stored with the weights, so a released name keeps its meaning.
    features: Callable[[Shortlist], Features]
    # Is given what the search found, and returns more target rows: (queries, any number), padded with NO_ROW.
    propose: Callable[[Shortlist], Rows] | None = None
    # Adds to the queries what the source can say of words outside the lexicon.
    describe: Callable[[Queries, UnknownWords], Queries] | None = None
    # Whether the source is the strongest evidence for such a word. The guess's `basis` is then the source's name.
    is_basis: Callable[[WordAnalysis, Side, Vocabulary], bool] | None = None


@cache
def evidence_of(name: str) -> Evidence:
    """Returns the source that a model names."""
    if not name.isidentifier() or not find_spec(f"{__name__}.{name}"):
        raise DamagedError(f"the model uses evidence that this release lacks ({name[:40]}); upgrade wordbridge")
    evidence: Evidence = import_module(f"{__name__}.{name}").EVIDENCE
    return evidence


def features_of(shortlist: Shortlist, sources: Iterable[str]) -> Features:
    """Returns the sources' features, each named `source: feature`, in the order of those names."""
    features = {
        f"{source}: {name}": values
        for source in sources
        for name, values in evidence_of(source).features(shortlist).items()
    }
    return {name: features[name] for name in sorted(features)}


def source_of(feature: str) -> str:
    """Returns the name of the source that gives a feature."""
    return feature.partition(":")[0]
