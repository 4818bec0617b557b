"""Scores the ranking that is served, without the user's own pairs in front of it."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from wordbridge.analysis.matching import fold
from wordbridge.errors import InputError
from wordbridge.evaluation.gold import MatchedPairs
from wordbridge.evaluation.metrics import DEPTH, WordOutcome, report
from wordbridge.retrieval.rules import TERMS, check_rule
from wordbridge.scores import Report
from wordbridge.translate.pair_direction import PairDirection
from wordbridge.translate.providers.model import ModelProvider

_BLOCK_COSINES = 2**23


def evaluate(
    direction: PairDirection,
    gold: MatchedPairs,
    rule: str | None = None,
    *,
    groups: Mapping[int, str] | None = None,
    paper_pivots: int | None = None,
    guess: bool = False,
) -> Report:
    """Returns the direction's scores on the gold pairs.

    With `paper_pivots`, gc ranks each word among the test words and that many more, as the paper does.
    """
    check_rule(rule)
    if guess and rule is not None:
        raise InputError("only the default ranking guesses; leave out the retrieval rule")
    targets = gold.by_source()
    rows = list(targets)
    confidences: list[float | None] = [None] * len(rows)
    if paper_pivots is None:
        ranked = direction.rank(rows, DEPTH, rule)
        answers = [[entry.word for entry in entries] for entries in ranked]
        confidences = [entries[0].confidence if entries else None for entries in ranked]
    elif rule == "gc" and direction.model and len(direction.providers) == 1:
        answers = _corrected_among_test_words(direction.model, rows, paper_pivots)
    else:
        raise InputError("--paper-pivots goes with --retrieval gc, on a directly trained pair")
    outcomes = [
        WordOutcome(
            direction.source_words[row],
            row,
            [direction.target_words[target] for target in targets[row]],
            words,
            confidence,
            direction.was_trained_on(direction.source_words[row]),
        )
        for row, words, confidence in zip(rows, answers, confidences, strict=True)
    ]
    retrieval = (rule or "default") if paper_pivots is None else f"gc, test + {paper_pivots} pivots"
    if not guess:
        return report("test", retrieval, outcomes, gold.coverage, groups)
    outcomes += _guessed(direction, gold)
    asked = len({fold(source) for source, _ in gold.written})
    return report("test", retrieval, outcomes, min(100.0, 100 * len(outcomes) / asked), groups)


def unseen_results(direction: PairDirection, pairs: list[tuple[str, str]]) -> dict[str, bool]:
    """Returns, for each word that the direction knows and was not trained on, whether its first answer is right."""
    gold: dict[int, set[int]] = defaultdict(set)
    for source, target in pairs:
        row, wanted = direction.source_words.find(source), direction.target_words.find(target)
        if row is not None and wanted is not None and not direction.was_trained_on(source):
            gold[row].add(wanted)
    ranked = zip(gold.items(), direction.rank(list(gold), 1, None), strict=True)
    return {
        direction.source_words[row]: any(direction.target_words.find(first.word) in right for first in entries)
        for (row, right), entries in ranked
    }


def _guessed(direction: PairDirection, gold: MatchedPairs) -> list[WordOutcome]:
    """Returns the outcomes of the test words that the source vocabulary lacks.

    A word counts only if its translation is in the target vocabulary, or is the word itself.
    """
    targets: dict[str, list[str]] = defaultdict(list)
    for (word, translation), (row, wanted) in gold.partial:
        if row is None and (wanted is not None or word == translation):
            targets[word] += [translation] if wanted is None else [translation, direction.target_words[wanted]]
    outcomes = []
    for (word, right), guess in zip(targets.items(), direction.guess(list(targets), DEPTH), strict=True):
        entries = guess.translations if guess else []
        confidence = entries[0].confidence if entries else None
        answers, right = [entry.word for entry in entries], list(dict.fromkeys(right))
        outcomes.append(WordOutcome(word, len(direction.source_words), right, answers, confidence, guessed=True))
    return outcomes


def _corrected_among_test_words(model: ModelProvider, rows: list[int], pivots: int) -> list[list[str]]:
    """Returns each row's answers by the rule gc, with the test words and `pivots` other words as the pivots."""
    others = np.setdiff1d(np.arange(len(model.source_words)), rows)
    extra = others[np.linspace(0, len(others), min(pivots, len(others)), endpoint=False).astype(int)]
    queries = model.source.space[np.concatenate([rows, extra])][:, :-TERMS]
    best_scores, best_ids = np.empty((len(rows), 0), np.float64), np.empty((len(rows), 0), np.int64)
    step = max(1, _BLOCK_COSINES // len(queries))
    for first in range(0, len(model.target_words), step):
        cosines = model.target.space[first : first + step, :-TERMS] @ queries.T
        ranks = np.empty(cosines.shape, np.int32)
        np.put_along_axis(ranks, np.argsort(-cosines, axis=1), np.arange(len(queries)), axis=1)
        scores = np.hstack([best_scores, (cosines - ranks)[:, : len(rows)].T])
        ids = np.hstack([best_ids, np.broadcast_to(first + np.arange(len(cosines)), (len(rows), len(cosines)))])
        kept = np.argpartition(-scores, min(DEPTH, scores.shape[1]) - 1, axis=1)[:, :DEPTH]
        best_scores, best_ids = np.take_along_axis(scores, kept, 1), np.take_along_axis(ids, kept, 1)
    ordered = np.take_along_axis(best_ids, np.argsort(-best_scores, axis=1), 1)
    return [[model.target_words[target] for target in found] for found in ordered.tolist()]
