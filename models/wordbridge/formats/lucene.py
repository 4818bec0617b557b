"""Writes a query in Lucene's syntax, which Solr, Elasticsearch, OpenSearch and Tantivy read."""

from collections.abc import Sequence

from wordbridge.analysis.tokens import is_unspaced

# Lucene refuses a query of more than 1,024 clauses.
MOST_CLAUSES = 1000
# An empty string is a syntax error. An empty phrase finds nothing.
NOTHING = '""'
_OPERATORS = frozenset({"AND", "OR", "NOT", "TO", "IN"})


def lucene_clause(word: str, weight: float) -> str:
    return f"{_escaped(word)}^{weight:g}"


def lucene_query(terms: Sequence[Sequence[str]]) -> str:
    """Returns each term's clauses in brackets. The engine's default operator joins such groups.

    Where there are too many clauses, each term keeps only its first ones.
    """
    kept = max(map(len, terms), default=0)
    while kept > 1 and sum(min(len(clauses), kept) for clauses in terms) > MOST_CLAUSES:
        kept -= 1
    groups = [f"({' OR '.join(clauses[:kept])})" for clauses in terms if clauses]
    return " ".join(groups[:MOST_CLAUSES]) or NOTHING


def _escaped(word: str) -> str:
    """Returns a word as Lucene's syntax needs it, in quotes unless it is plain.

    Between quotes, only a quote and a backslash mean anything.

    With no quotes, a word of a script without spaces would match any one of its letters.
    """
    if word.isalnum() and word not in _OPERATORS and not any(map(is_unspaced, word)):
        return word
    return '"' + " ".join(word.split()).replace("\\", "\\\\").replace('"', '\\"') + '"'
