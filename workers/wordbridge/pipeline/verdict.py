"""Judges a run as good, doubtful or failed, with or without gold pairs."""

from typing import Literal

import torch
from torch import Tensor
from torch.nn.functional import normalize

from wordbridge.compute.search import top_k
from wordbridge.evaluation.metrics import wilson_interval
from wordbridge.maps.induction import criterion, match
from wordbridge.maps.problem import Map, Problem
from wordbridge.maps.procrustes import rotation
from wordbridge.maps.self_learning import settle
from wordbridge.maps.starts import START_WORDS
from wordbridge.progress import SILENT
from wordbridge.rerank.holdout import is_right
from wordbridge.rerank.spelling import Spelling
from wordbridge.scores import Report, Verdict

Status = Literal["good", "doubtful", "failed"]
Finding = tuple[Status, str]
_WORST_FIRST: tuple[Status, ...] = ("failed", "doubtful", "good")

MIN_TEST_WORDS = 20
GOOD_AT_1, USELESS_AT_10 = 30.0, 5.0
GOOD_LEAD = 0.05
GOOD_AGREEMENT, SOME_AGREEMENT = 0.7, 0.2
SOME_LOOKALIKES = 0.01
SEEDS_FOUND = 0.1


def judge(problem: Problem, result: Map, reports: list[Report]) -> Verdict:
    """`reports` are of the served ranking, on held-out pairs and on the test dictionary."""
    findings = [_from_gold(report, len(problem.z)) for report in reports if report.words >= MIN_TEST_WORDS]
    torch.manual_seed(problem.settings.seed)
    # Test words that were trained on flatter the map, so they cannot vouch for it.
    if not any(report.words - report.overlap >= MIN_TEST_WORDS for report in reports):
        problem.progress.update("checking the result", 0.0)
        findings.append(_from_structure(problem, result))
    if len(problem.seeds) and not any(report.name == "held-out" for report in reports):
        findings += _from_seeds(problem, result)
    status = min((status for status, _ in findings), key=_WORST_FIRST.index)
    return Verdict(status=status, reasons=[reason for _, reason in findings])


def _from_gold(report: Report, targets: int) -> Finding:
    figures = f"On {report.words:,} {report.name} words the first answer is right for {report.p_at_1:.0f}%"
    figures += f" and one of the first ten for {report.p_at_10:.0f}%"
    if report.p_at_1 >= GOOD_AT_1:
        return "good", f"{figures}."
    by_chance = wilson_interval(min(1.0, 10 / targets), report.words, z=3.0)[1]
    if report.p_at_10 <= max(USELESS_AT_10, by_chance):
        return "failed", f"{figures}, which is little better than chance: check the dictionary's rows and the vectors."
    return "doubtful", f"{figures}: treat the answers as suggestions. More pairs, or --encoder, may help."


def _from_seeds(problem: Problem, result: Map) -> list[Finding]:
    x, z = result.embed(problem.x[problem.seeds[:, 0]], problem.z)
    found = float(is_right(problem.seeds[:, 0], top_k(x, z, 10).ids, problem.seeds).any(1).float().mean())
    if found >= SEEDS_FOUND or len(problem.seeds) < 10:
        return []
    return [("failed", f"The map agrees with only {found:.0%} of the dictionary's pairs: check the dictionary's rows.")]


def _from_structure(problem: Problem, result: Map) -> Finding:
    """Self-learning makes any two spaces look somewhat alike, so the map is set beside a run from random pairs."""
    x, z = normalize(problem.x[:START_WORDS]), normalize(problem.z[:START_WORDS])
    ours = match(*result.embed(problem.x[:START_WORDS], problem.z[:START_WORDS]))
    random_pairs = torch.stack([torch.randint(len(side), (START_WORDS,), device=x.device) for side in (x, z)], 1)
    control = normalize(x @ settle(Problem(x, z, random_pairs, [], [], progress=SILENT), random_pairs))
    refitted = normalize(x @ rotation(x[ours.both()[:, 0]], z[ours.both()[:, 1]]))
    lead = criterion(refitted, z) - criterion(control, z)
    agreement = float((match(control, z).forward[:, 1] == ours.forward[:, 1]).float().mean())
    lookalikes = _lookalikes(problem, ours.forward)
    figures = (
        f"With no gold pairs to test on: the fit is {lead:+.2f} beside a run from random pairs, which agrees on "
        f"{agreement:.0%} of frequent words; {lookalikes:.1%} more answers than chance resemble their word."
    )
    if lead >= GOOD_LEAD or agreement >= GOOD_AGREEMENT:
        return "good", figures
    if lead >= GOOD_LEAD / 2 or agreement >= SOME_AGREEMENT or lookalikes >= SOME_LOOKALIKES:
        return "doubtful", f"{figures} The spaces may be aligned only in part: a dictionary would help."
    return "failed", f"{figures} Nothing shows that the spaces are aligned: give a dictionary, or check the vectors."


def _lookalikes(problem: Problem, pairs: Tensor) -> float:
    """Cognates are evidence that the map has not seen. Equal strings are not: it may have started from them."""
    pairs = pairs[~torch.isin(pairs[:, 0], problem.seeds[:, 0])]
    if len(pairs) < 10:
        return 0.0
    source, target = (
        Spelling(words[:START_WORDS], pairs.device) for words in (problem.source_words, problem.target_words)
    )
    shuffled = [pairs[problem.sample(len(pairs), len(pairs)), 1] for _ in range(10)]
    likeness = source.likeness(pairs[:, 0], target, torch.stack([pairs[:, 1], *shuffled], 1))[0]
    alike = ((likeness >= 0.7) & (likeness < 1)).float().mean(0)
    chance = float(alike[1:].mean())
    return max(0.0, float(alike[0]) - chance - 4 * (chance / len(pairs)) ** 0.5)
