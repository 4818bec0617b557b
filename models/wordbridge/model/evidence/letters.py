"""How near the candidate is under a map of letter sequences, which learns transliterations and endings."""

from functools import partial

from wordbridge.analysis.letters import gram_vectors
from wordbridge.model.evidence import Evidence
from wordbridge.model.shortlist import space_features
from wordbridge.model.side import Queries
from wordbridge.model.unknown_words import UnknownWords

LETTERS = "letters"


def describe(queries: Queries, unknown: UnknownWords) -> Queries:
    return queries.with_embeddings(LETTERS, unknown.project(LETTERS, gram_vectors(queries.latin)))


EVIDENCE = Evidence(partial(space_features, LETTERS), describe=describe)
