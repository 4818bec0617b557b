"""Fits a method, gives each word its answers, and finds how good those are on held-out pairs."""

from dataclasses import dataclass, field

import torch
from torch import Tensor

from wordbridge.compute.search import rescored_top_k
from wordbridge.evaluation.metrics import DEPTH, Outcome, report
from wordbridge.maps import AUTO
from wordbridge.maps import problem as methods
from wordbridge.maps.problem import Map, Problem
from wordbridge.pipeline import terms
from wordbridge.pipeline.preparing import EXACT_WORDS, Normalized
from wordbridge.pipeline.writing import Mapped
from wordbridge.rerank import auto, confidence
from wordbridge.rerank.confidence import Calibrator
from wordbridge.rerank.holdout import Ranked, can_hold_out, is_right, rare_holdout, unseen_words
from wordbridge.scores import Report

# Makes a list's CSLS scores about as peaked as its chances of being right.
CSLS_SHARPNESS = 15.0


@dataclass(frozen=True)
class Fitted:
    """Pairs are (source, target); the tables' ids are rows of the whole languages."""

    map: Map
    sides: tuple[Mapped, Mapped]
    tables: list[Ranked]
    held_out: dict[str, Ranked] = field(default_factory=dict)


def fit_auto(
    problem: Problem, languages: tuple[Normalized, Normalized], encodings: tuple[Tensor, Tensor] | None
) -> Fitted:
    result = auto.fit(problem, encodings, EXACT_WORDS)
    tables = [
        table._replace(ids=other.rows[table.ids]) for table, other in zip(result.tables, languages[::-1], strict=True)
    ]
    return Fitted(result.main, _mapped(problem, result.main, languages, result.r_terms), tables, result.held_out)


def fit_named(problem: Problem, languages: tuple[Normalized, Normalized], hold_out: bool) -> Fitted:
    assert problem.settings.method != AUTO
    problem.progress.update("fitting", 0.0)
    result = methods.fit(problem)
    problem.progress.update("fitting", 1.0)
    source, target = sides = _mapped(problem, result, languages)
    bests = terms.answer_tables(source.images, target.images, source.r, target.r, problem.progress)
    tables = [Ranked(torch.arange(len(best.ids)), best.ids) for best in bests]
    if not (hold_out and can_hold_out(problem.seeds)):
        return Fitted(result, sides, tables)

    problem.progress.update("scoring on held-out pairs", 0.0)
    held = rare_holdout(problem.seeds)
    images = methods.fit(problem.with_seeds(problem.seeds[~held])).embed(problem.x, problem.z)
    # The r-terms are those of the final map, which saves a whole pass and hardly differs.
    r = [side.r[side.normalized.rows] for side in sides]
    held_out: dict[str, Ranked] = {}
    for start, seeds in enumerate((problem.seeds, problem.seeds.flip(1))):
        rows = unseen_words(seeds, held)
        if not len(rows):
            continue
        x, z, r_z = images[start][rows], images[1 - start], r[1 - start]
        # 2 cos - r(z), as one inner product.
        keys = torch.column_stack([z, (r_z.mean() - r_z) / 2])
        halves, ids = rescored_top_k(torch.nn.functional.pad(x, (0, 1), value=1.0), keys, DEPTH)
        scores = 2 * halves - r_z.mean() - r[start][rows, None]
        rated = None
        if len(rows) >= confidence.MIN_WORDS:
            scores, right = scores[:, : terms.TABLE_WIDTH], is_right(rows, ids[:, : terms.TABLE_WIDTH], seeds)
            calibrator = Calibrator(*_cues(scores), right)
            rated = calibrator(*_cues(scores))
            tables[start] = tables[start]._replace(confidence=calibrator(*_cues(bests[start].scores)))
        if start == 0:
            held_out = {"default": Ranked(rows, ids, rated), "nn": Ranked(rows, rescored_top_k(x, z, DEPTH).ids)}
            held_out["csls"] = Ranked(rows, ids)
    problem.progress.update("scoring on held-out pairs", 1.0)
    return Fitted(result, sides, tables, held_out)


def held_out_reports(problem: Problem, held_out: dict[str, Ranked], coverage: float) -> list[Report]:
    gold: dict[int, list[str]] = {}
    for source, target in problem.seeds.tolist():
        gold.setdefault(source, []).append(problem.target_words[target])
    reports = []
    for rule, (rows, ids, rated) in held_out.items():
        firsts = [None] * len(rows) if rated is None else rated[:, 0].tolist()
        outcomes = [
            Outcome(problem.source_words[row], row, gold[row], [problem.target_words[id_] for id_ in listed], first)
            for row, listed, first in zip(rows.tolist(), ids.tolist(), firsts, strict=True)
        ]
        reports.append(report("held-out", rule, outcomes, coverage))
    return reports


def _cues(scores: Tensor) -> tuple[Tensor, Tensor]:
    return CSLS_SHARPNESS * scores, scores[..., None]


def _mapped(
    problem: Problem, result: Map, languages: tuple[Normalized, Normalized], r: list[Tensor] | None = None
) -> tuple[Mapped, Mapped]:
    """`r` are the r-terms of the problem's words, if they are known already."""
    source, target = languages
    if len(problem.x) == len(source.language.words) and len(problem.z) == len(target.language.words):
        x, z = result.embed(problem.x, problem.z)
    else:
        x, z = source.images(result.source), target.images(result.target)
        r = None
    r_x, r_z = r or terms.r_terms(x, z, problem.progress)
    return Mapped(source, result.source, x, r_x), Mapped(target, result.target, z, r_z)
