"""Writes a query in Lucene's syntax, which Solr, Elasticsearch, OpenSearch and Tantivy read."""

from collections.abc import Iterable

_OPERATORS = frozenset({"AND", "OR", "NOT", "TO", "IN"})


def lucene_group(alternatives: Iterable[tuple[str, float]]) -> str:
    """Returns one term's weighted alternatives in brackets. The engine's default operator joins such groups."""
    group = " OR ".join([f"{_escaped(word)}^{weight:g}" for word, weight in alternatives])
    return group and f"({group})"


def _escaped(word: str) -> str:
    """Between quotes, only a quote and a backslash mean anything."""
    if word.isalnum() and word not in _OPERATORS:
        return word
    return '"' + " ".join(word.split()).replace("\\", "\\\\").replace('"', '\\"') + '"'
