"""Scores what a store serves against a dictionary."""

from wordbridge.evaluation.evaluate import evaluate
from wordbridge.evaluation.gold import match_pairs
from wordbridge.flows.training.run import Dictionary
from wordbridge.scores import Report
from wordbridge.store.home import Store
from wordbridge.translate.catalog import Catalog


def score(
    store: Store,
    src: str,
    tgt: str,
    dictionary: Dictionary,
    rule: str | None,
    guess: bool,
    groups: list[tuple[str, str]] | None = None,
    paper_pivots: int | None = None,
) -> Report:
    """Returns the report of a served pair on a dictionary. `groups` puts test words into named groups."""
    direction = Catalog(store).direction_for_scoring(src, tgt)
    gold = match_pairs(dictionary.origin.name, dictionary.pairs, direction.source_words, direction.target_words, guess)
    by_row = {row: group for word, group in groups or () if (row := direction.source_words.find(word)) is not None}
    return evaluate(direction, gold, rule, groups=by_row, paper_pivots=paper_pivots, guess=guess).model_copy(
        update={"via": direction.via}
    )
