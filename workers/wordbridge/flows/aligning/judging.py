"""Fits a space without some of its pairs, to train its ranker and to judge each language."""

from collections import defaultdict
from dataclasses import replace

import torch
from torch import Tensor

from wordbridge.evaluation.metrics import WordOutcome, accuracy
from wordbridge.fitting.multilingual.maps import Links, fit_together
from wordbridge.fitting.multilingual.members import examples_of
from wordbridge.fitting.reranker.calibration import MIN_WORDS, ranked
from wordbridge.fitting.reranker.examples import Examples
from wordbridge.fitting.reranker.network import train_scorer
from wordbridge.fitting.seeds.folds import can_hold_out, oriented, rare_holdout, unseen_words
from wordbridge.flows.aligning.linking import Linking
from wordbridge.flows.aligning.participants import Participants
from wordbridge.flows.training import verdict
from wordbridge.maps.problem import Linear, Map
from wordbridge.model.arrays import picked
from wordbridge.model.pair_model import Ranker
from wordbridge.scores import Verdict, verdict_of

# For each language, the outcomes of the directions from it and into it. An outcome's word begins with the two languages
# of its direction.
OutcomesByLanguage = dict[str, list[WordOutcome]]


def fit_matrices(participants: Participants, linking: Linking, kept: Links) -> dict[str, Tensor]:
    """Returns each language's matrix, fitted on the `kept` pairs and on those that were self-learned."""
    links = linking.learned | {
        ends: torch.cat([pairs, linking.learned.get(ends, pairs[:0])]) for ends, pairs in kept.items()
    }
    return fit_together(participants.vectors, links, participants.fixed, participants.dimensions, participants.progress)


def cross_validate(
    participants: Participants, linking: Linking, ranker: Ranker, may_train_ranker: bool
) -> tuple[Ranker, OutcomesByLanguage]:
    """Returns the ranker, and how it answers pairs that the maps were fitted without.

    A ranker that is serving already is left as it is, so that its members' answers do not change.
    """
    asked = {
        ends: pairs
        for ends, pairs in linking.given.items()
        if can_hold_out(pairs) and not participants.fixed.keys() >= set(ends)
    }
    if not asked:
        return ranker, {}
    masks = {ends: rare_holdout(pairs) for ends, pairs in asked.items()}
    kept = {
        ends: pairs[~torch.isin(pairs[:, 0], asked[ends][masks[ends], 0])] if ends in asked else pairs
        for ends, pairs in linking.trusted.items()
    }
    sides, _ = participants.placed(fit_matrices(participants, linking, kept))
    participants.progress.update("scoring on held-out pairs", 0.0)
    parts, asked_words = [], []
    for ends, pairs in asked.items():
        for side in (0, 1):
            turned = oriented(pairs, side)
            if len(rows := unseen_words(turned, masks[ends]).cpu().numpy()):
                parts.append(examples_of(sides[ends[side]], sides[ends[1 - side]], turned, rows, ranker))
                words = participants.words[ends[side]]
                asked_words += [(ends, f"{ends[side]} {ends[1 - side]} {words[row]}") for row in rows.tolist()]
    examples = Examples.joined(parts)
    if may_train_ranker and len(examples) >= MIN_WORDS:
        scorer, scores = train_scorer(examples, ranker.scorer, next(iter(asked.values())).device)
    else:
        scorer, scores = ranker.scorer, ranker.scorer(examples.by_name(), examples.ids.shape)
    outcomes: OutcomesByLanguage = defaultdict(list)
    for (ends, word), rights in zip(asked_words, picked(examples.is_right, ranked(scores)).tolist(), strict=True):
        answers = ["right" if is_right else "wrong" for is_right in rights]  # Only the ranks matter here.
        for name in ends:
            outcomes[name].append(WordOutcome(word, 0, ["right"], answers))
    return replace(ranker, scorer=scorer), outcomes


def judge_language(
    name: str, participants: Participants, linking: Linking, outcomes: OutcomesByLanguage, matrices: dict[str, Tensor]
) -> tuple[Verdict, float | None]:
    """Returns a language's verdict, and its P@1 if it had pairs to hold out."""
    found = verdict.from_vectors(participants.moving[name].normalized.language)
    found += [
        (status, f"{'/'.join(ends)}: {reason}")
        for ends in linking.findings
        if name in ends
        for status, reason in linking.findings[ends]
    ]
    figures = accuracy("held-out", outcomes[name]) if len(outcomes.get(name, ())) >= verdict.MIN_TEST_WORDS else None
    if figures:
        found.insert(0, verdict.from_gold(figures, "held-out", 0, min(map(len, participants.vectors.values()))))
    else:
        one, other = next(ends for ends in [*linking.learned, *linking.given] if name in ends)
        participants.progress.update("checking the result", 0.0)
        found.insert(
            0,
            verdict.from_structure(
                participants.problem(one, other, []), Map(Linear(matrices[one]), Linear(matrices[other]))
            ),
        )
    return verdict_of(found), figures.p_at_1 if figures else None
