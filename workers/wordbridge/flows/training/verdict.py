"""Judges a run as good, doubtful or failed, with or without gold pairs."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from wordbridge.analysis.letters import in_latin, likeness
from wordbridge.evaluation.metrics import UNSEEN, wilson_interval
from wordbridge.fitting.seeds.folds import can_hold_out
from wordbridge.fitting.seeds.outliers import FITS, Outliers, misfits_of
from wordbridge.flows.training.building import Build
from wordbridge.flows.training.inputs import Inputs
from wordbridge.maps.first_pairs import CORE_WORDS
from wordbridge.maps.induction import criterion, match
from wordbridge.maps.problem import Map, MappingProblem
from wordbridge.maps.procrustes import rotation
from wordbridge.maps.self_learning import refine_until_stable
from wordbridge.progress import SILENT
from wordbridge.scores import ESTIMATED, Accuracy, Finding, Report
from wordbridge.store.language import Language

# On fewer words, even a P@1 of 0 could be bad luck.
MIN_TEST_WORDS = 20
GOOD_AT_1, USELESS_AT_10 = 30.0, 5.0
# Without gold pairs: the lead over a control run, the agreement with it, and the share of cognates beyond chance.
GOOD_LEAD = 0.05
GOOD_AGREEMENT, SOME_AGREEMENT = 0.7, 0.2
SOME_COGNATES = 0.01
# Good dictionaries have a few percent of rows that look wrong, and no runs of them.
DOUBTFUL_WRONG_SHARE, DOUBTFUL_RUN_SHARE = 0.15, 0.05
# The share of frequent words that share their vector with an earlier one.
DOUBTFUL_DUPLICATES, FAILED_DUPLICATES = 0.5, 0.9
# One run of self-learning may end near a few wrong pairs by chance.
AGREEMENT_RUNS = 3
DUPLICATE_COSINE = 0.9999
DUPLICATE_WORDS = 2000


def findings(build: Build, reports: list[list[Report]], glossary_may_miss: bool = False) -> list[Finding]:
    """Returns the reasons for a build's verdict.

    `reports` has each direction's scores of the served ranking, on held-out pairs and on the test dictionary.
    """
    problem = build.problem
    found = from_reports(reports, len(problem.z), len(problem.x))
    torch.manual_seed(problem.settings.seed)
    if not found:
        problem.progress.update("checking the result", 0.0)
        found.append(from_structure(problem, build.map))
    if glossary_may_miss and not can_hold_out(problem.seeds[: build.own_seeds]):
        return found  # The vectors of a text are too poor to judge so few pairs.
    return found + from_rows(build.outliers, problem.with_seeds(problem.seeds[: build.own_seeds]))


def beside_segments(inputs: Inputs, held_out: list[list[Report]], test: list[list[Report]]) -> list[Finding]:
    """Returns what gold pairs add to the segments' own verdict. Held-out pairs test only the model, not the memory."""
    assert inputs.segments is not None
    sizes = len(inputs.target.words), len(inputs.source.words)
    found = from_reports([reports[:1] for reports in test], *sizes)
    if inputs.segments.cover_the_text:
        return found
    opening = (
        f"The segments hold {inputs.segments.summary.share:.0%} of the text, and other terms are matched by their use."
    )
    of_model = from_reports([held_out[0][:1]], *sizes) or [("doubtful", "Nothing shows how well.")]
    return [*found, *(("good" if status == "good" else "doubtful", f"{opening} {why}") for status, why in of_model)]


def from_reports(reports: list[list[Report]], *targets: int) -> list[Finding]:
    """Returns a finding for each report with enough words.

    `targets` are the sizes of each direction's target vocabulary.
    """
    return [
        from_gold(figures, report.name, number, targets[number])
        for number, direction in enumerate(reports)
        for report in direction
        if (figures := _unseen_accuracy(report)) and figures.words >= MIN_TEST_WORDS
    ]


def from_vectors(language: Language) -> list[Finding]:
    """Returns a finding if many words share a vector.

    Every map fits vectors that are all alike, and any two runs on them agree.
    """
    vectors = language.unit_vectors[:DUPLICATE_WORDS]
    duplicates = np.tril(vectors @ vectors.T > DUPLICATE_COSINE, -1).any(1).sum() / (len(vectors) - 1)
    reason = f"{duplicates:.0%} of the frequent {language.name} words have another word's vector: check the vectors."
    return (
        [("failed" if duplicates >= FAILED_DUPLICATES else "doubtful", reason)]
        if duplicates >= DOUBTFUL_DUPLICATES
        else []
    )


def _unseen_accuracy(report: Report) -> Accuracy | None:
    """Returns the figures of the words that were not trained on. The other words' figures would be too high."""
    return next((part for part in report.slices if part.name == UNSEEN), None) if report.overlap else report


def from_gold(accuracy: Accuracy, kind: str, number: int, targets: int) -> Finding:
    """Returns the finding of one direction's accuracy on gold pairs."""
    figures = f"{'In the reverse direction, on' if number else 'On'} {accuracy.words:,} {kind} words"
    if accuracy.name == UNSEEN:
        figures += " that were not trained on"
    figures += " the first answer is right"
    figures += f" for {accuracy.p_at_1:.0f}% and one of the first ten for {accuracy.p_at_10:.0f}%"
    if kind == ESTIMATED:
        figures = (
            f"{'In the reverse direction, by' if number else 'By'} an estimate from {accuracy.words:,} borrowed words,"
        )
        figures += f" the first answer is right for about {accuracy.p_at_1:.0f}%"
    if accuracy.p_at_1 >= GOOD_AT_1:
        return "good", f"{figures}."
    by_chance = wilson_interval(min(1.0, 10 / targets), accuracy.words, z=3.0)[1]
    if accuracy.p_at_10 <= max(USELESS_AT_10, by_chance):
        return "failed", f"{figures}, which is little better than chance: check the dictionary's rows and the vectors."
    return "doubtful", f"{figures}: treat the answers as suggestions. More pairs, or the encoder, may help."


def from_rows(outliers: Outliers, problem: MappingProblem) -> list[Finding]:
    """Returns a finding if the dictionary's rows look wrong.

    The dictionary's pairs are served as certain, so they are judged too, however good the model is.
    """
    seeds = len(problem.seeds)
    if outliers.beats_chance is False and not _self_learning_agrees(problem):
        return [("failed", "The dictionary's pairs fit the vectors no better than shuffled ones: check its rows.")]
    if outliers.wrong_share >= DOUBTFUL_WRONG_SHARE or sum(map(len, outliers.runs)) >= DOUBTFUL_RUN_SHARE * seeds > 0:
        reason = f"About {outliers.wrong_share:.0%} of the dictionary's pairs look wrong."
        if outliers.runs:
            reason += " They come in runs, as when the two columns are misaligned."
        return [("doubtful", reason)]
    return []


def _self_learning_agrees(problem: MappingProblem) -> bool:
    """Returns whether self-learning ends at the seeds.

    A few pairs cannot confirm one another. Self-learning can confirm them, since it drops the pairs that it starts
    from.
    """
    x, z = problem.seed_vectors()
    runs = []
    for _ in range(AGREEMENT_RUNS):
        runs.append(misfits_of(normalize(x @ refine_until_stable(problem, problem.seeds)), normalize(z), problem.seeds))
        if np.median(np.median(runs, 0)) >= FITS + 1 / len(x):
            return False
    return True


def from_structure(problem: MappingProblem, result: Map) -> Finding:
    """Returns a finding that needs no gold pairs.

    Self-learning makes any two spaces look somewhat alike, so the map is compared with a run from random pairs.
    """
    x, z = normalize(problem.x[:CORE_WORDS]), normalize(problem.z[:CORE_WORDS])
    ours = match(*result.embed(problem.x[:CORE_WORDS], problem.z[:CORE_WORDS]))
    random_pairs = torch.stack([torch.randint(len(side), (CORE_WORDS,), device=x.device) for side in (x, z)], 1)
    control = normalize(
        x @ refine_until_stable(MappingProblem(x, z, random_pairs, [], [], progress=SILENT), random_pairs)
    )
    refitted = normalize(x @ rotation(x[ours.both()[:, 0]], z[ours.both()[:, 1]]))
    lead = criterion(refitted, z) - criterion(control, z)
    agreement = float((match(control, z).forward[:, 1] == ours.forward[:, 1]).float().mean())
    cognates = _cognate_share(problem, ours.forward)
    figures = (
        f"With no gold pairs to test on: the fit is {lead:+.2f} beside a run from random pairs, which agrees on "
        f"{agreement:.0%} of frequent words; {cognates:.1%} more answers than chance resemble their word."
    )
    if lead >= GOOD_LEAD or agreement >= GOOD_AGREEMENT:
        return "good", figures
    if lead >= GOOD_LEAD / 2 or agreement >= SOME_AGREEMENT or cognates >= SOME_COGNATES:
        return "doubtful", f"{figures} The spaces may be aligned only in part: a dictionary would help."
    return "failed", f"{figures} Nothing shows that the spaces are aligned: give a dictionary, or check the vectors."


def _cognate_share(problem: MappingProblem, pairs: Tensor) -> float:
    """Returns how many more of the pairs are spelled alike than chance explains, as a share.

    Cognates are evidence that the map has not seen. Equal strings do not count, since the map may have started from
    them.
    """
    pairs = pairs[~torch.isin(pairs[:, 0], problem.seeds[:, 0])]
    if len(pairs) < 10:
        return 0.0
    source, target = (in_latin(words[:CORE_WORDS]) for words in (problem.source_words, problem.target_words))
    shuffled = [pairs[problem.sample(len(pairs), len(pairs)), 1] for _ in range(10)]
    others = torch.stack([pairs[:, 1], *shuffled], 1).cpu().numpy()
    shared, _ = likeness(source[pairs[:, 0].cpu().numpy()], target[others])
    alike = ((shared >= 0.7) & (shared < 1)).mean(0)
    chance = float(alike[1:].mean())
    return max(0.0, float(alike[0]) - chance - 4 * (chance / len(pairs)) ** 0.5)
