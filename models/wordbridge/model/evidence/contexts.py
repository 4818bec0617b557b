"""Whether two terms stand near words that translate each other. Only languages made from text have contexts."""

from functools import partial

from wordbridge.model.evidence import Evidence
from wordbridge.model.shortlist import space_features
from wordbridge.model.side import Queries
from wordbridge.model.unknown_words import UnknownWords

CONTEXTS = "contexts"


def describe(queries: Queries, unknown: UnknownWords) -> Queries:
    """Gives each word the contexts of its other forms, or else of its parts."""
    groups = [forms or parts for forms, parts in zip(unknown.other_forms, unknown.term_parts, strict=True)]
    return queries.with_embeddings(CONTEXTS, unknown.means(CONTEXTS, groups))


EVIDENCE = Evidence(partial(space_features, CONTEXTS), describe=describe)
