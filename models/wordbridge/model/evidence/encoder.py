"""How near the candidate is in the multilingual encoder's space."""

from functools import partial

from wordbridge.model.evidence import Evidence
from wordbridge.model.shortlist import space_features
from wordbridge.model.side import Queries, Side
from wordbridge.model.unknown_words import UnknownWords, WordAnalysis
from wordbridge.store.vocabulary import Vocabulary

ENCODER = "encoder"


def describe(queries: Queries, unknown: UnknownWords) -> Queries:
    assert unknown.encode is not None
    return queries.with_embeddings(ENCODER, unknown.project(ENCODER, unknown.encode(unknown.words)))


def is_basis(analysis: WordAnalysis, side: Side, vocabulary: Vocabulary) -> bool:
    """Returns whether the only other evidence for the word is its letters."""
    return analysis.basis == "letters"


EVIDENCE = Evidence(partial(space_features, ENCODER), describe=describe, is_basis=is_basis)
