"""Builds one unpublished version of a pair in a folder: fit, write, index."""

from dataclasses import dataclass, replace
from pathlib import Path

import torch

from wordbridge.compute.device import choose_device
from wordbridge.evaluation.gold import MatchedPairs, match_pairs
from wordbridge.maps import AUTO, neighborhoods
from wordbridge.maps.problem import Map, Problem
from wordbridge.pipeline import fitting, writing
from wordbridge.pipeline.faiss_process import FaissProcess
from wordbridge.pipeline.fitting import Fitted
from wordbridge.pipeline.inputs import Dictionary, Machine, Run, check_run
from wordbridge.pipeline.preparing import EXACT_WORDS, Normalized
from wordbridge.progress import Progress
from wordbridge.settings import Settings
from wordbridge.sources.encoder import kept_encodings
from wordbridge.store.home import Store
from wordbridge.store.language import Language
from wordbridge.store.manifests import PairManifest, SideManifest
from wordbridge.store.shelf import Version
from wordbridge.store.side import SIDES


@dataclass(frozen=True)
class Inputs:
    """A run's languages, opened, and its dictionaries matched to them."""

    store: Store
    run: Run
    source: Language
    target: Language
    seeds: MatchedPairs
    test: MatchedPairs | None

    @classmethod
    def open(cls, store: Store, run: Run, progress: Progress) -> "Inputs":
        check_run(run.source, run.target, run.settings, run.dictionary is not None)
        source, target = (Language(store.language(name)) for name in (run.source, run.target))

        def match(dictionary: Dictionary) -> MatchedPairs:
            name, count = dictionary.origin.name, len(set(dictionary.pairs))
            matched = match_pairs(name, dictionary.pairs, source.words, target.words)
            progress.note(f"{name}: {len(matched.rows):,} of {count:,} pairs have both words in the vocabularies.")
            return matched

        seeds = match(run.dictionary) if run.dictionary else MatchedPairs([])
        return cls(store, run, source, target, seeds, match(run.test) if run.test else None)

    def problem(self, device: torch.device, progress: Progress) -> tuple[Problem, tuple[Normalized, Normalized]]:
        settings, rows = self.run.settings, self.seeds.rows
        progress.update("normalising", 0.0)
        source = Normalized(self.source, settings.normalize, [row for row, _ in rows], device)
        target = Normalized(self.target, settings.normalize, [row for _, row in rows], device)
        pairs = torch.tensor(rows, dtype=torch.long, device=device).view(-1, 2)
        seeds = torch.stack([source.places(pairs[:, 0]), target.places(pairs[:, 1])], 1)
        x, z = source.working_vectors(), target.working_vectors()
        progress.update("normalising", 1.0)
        return Problem(x, z, seeds, source.words, target.words, settings, progress), (source, target)

    def with_settings(self, settings: Settings) -> "Inputs":
        return replace(self, run=replace(self.run, settings=settings))


def encodings_for(inputs: Inputs, problem: Problem, machine: Machine) -> tuple[torch.Tensor, torch.Tensor] | None:
    if not problem.settings.encoder:
        return None
    source, target = (
        kept_encodings(inputs.store, language, words, machine.model, problem.x.device, problem.progress)
        for language, words in ((inputs.source, problem.source_words), (inputs.target, problem.target_words))
    )
    return source, target


@dataclass(frozen=True)
class Built:
    manifest: PairManifest
    problem: Problem
    map: Map


def build(
    inputs: Inputs, machine: Machine, folder: Path, faiss: FaissProcess, progress: Progress, hold_out: bool = True
) -> Built:
    run = inputs.run
    problem, languages = inputs.problem(choose_device(machine.device), progress)
    if run.settings.method == AUTO:
        fitted = fitting.fit_auto(problem, languages, encodings_for(inputs, problem, machine))
    else:
        fitted = fitting.fit_named(problem, languages, hold_out)
    calibrated = all(table.confidence is not None for table in fitted.tables)
    has_neighborhoods = run.settings.neighborhoods or fitted.map.centers is not None
    _write_sides(problem, fitted, folder, calibrated, has_neighborhoods)

    source, target = (
        SideManifest(
            language=language.name,
            language_version=language.version.id,
            origin=language.manifest.origin.model_copy(update={"checksum": language.checksum}),
            words=len(language.words),
            table_words=len(table.rows),
            index="flat" if len(language.words) <= EXACT_WORDS else "ivf-sq8",
        )
        for language, table in zip((inputs.source, inputs.target), fitted.tables, strict=True)
    )
    PairManifest(
        made_by=run.made_by,
        source=source,
        target=target,
        settings=run.settings.model_dump(),
        dictionary=run.dictionary.origin if run.dictionary else None,
        seed_pairs=len(problem.seeds),
        calibrated=calibrated,
        neighborhoods=has_neighborhoods,
        held_out=fitting.held_out_reports(problem, fitted.held_out, inputs.seeds.coverage),
    ).write_into(folder)
    result = fitted.map
    del fitted  # The whole mapped languages are the largest things in memory, and are on disk by now.
    progress.update("building indexes", 0.0)
    faiss.build_indexes(folder)
    progress.update("building indexes", 1.0)
    return Built(PairManifest.of(Version("the new pair", folder)), problem, result)


def _write_sides(problem: Problem, fitted: Fitted, folder: Path, calibrated: bool, has_neighborhoods: bool) -> None:
    settings, progress = problem.settings, problem.progress
    pairs = torch.stack([side.normalized.rows[problem.seeds[:, n]] for n, side in enumerate(fitted.sides)], 1)
    for start, (name, table, vectors) in enumerate(zip(SIDES, fitted.tables, (problem.x, problem.z), strict=True)):
        own, other = fitted.sides[start], fitted.sides[1 - start]
        (folder / name).mkdir()
        writing.write_space(folder / name, own, other, settings.pivots, progress)
        progress.update("writing", start / 2)
        confidence = table.confidence if calibrated else None
        writing.write_answers(folder / name, own, other, table.ids, confidence, pairs.flip(1) if start else pairs)
        if has_neighborhoods:
            centers = None if start else fitted.map.centers
            if centers is None:
                centers = neighborhoods.discover(vectors, settings.neighborhood_count, settings.orthogonality, progress)
            writing.write_neighborhoods(folder / name, own.normalized, vectors, centers)
