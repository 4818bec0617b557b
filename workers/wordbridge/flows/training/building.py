"""Builds one unpublished version of a pair in a folder: find outliers, fit, tabulate, write, index."""

import shutil
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from wordbridge import limits
from wordbridge.compute.device import choose_device
from wordbridge.fitting.data import TrainingData
from wordbridge.fitting.pipeline import fit_pair
from wordbridge.fitting.profiles import Profile, choose_profile
from wordbridge.fitting.reranker.cross_validation import HeldOut
from wordbridge.fitting.seeds.outliers import Outliers, find_outliers
from wordbridge.fitting.seeds.weighted import Seeds
from wordbridge.fitting.table import tabulate, with_candidates
from wordbridge.flows.machine import Machine
from wordbridge.flows.training import writing
from wordbridge.flows.training.encoding import run_encoder
from wordbridge.flows.training.faiss_process import FaissProcess
from wordbridge.flows.training.inputs import Inputs
from wordbridge.flows.training.languages import language_features
from wordbridge.flows.training.withholding import misaligned_pairs, write_dictionary
from wordbridge.maps.problem import Map, MappingProblem
from wordbridge.model.evidence.encoder import ENCODER
from wordbridge.progress import Progress
from wordbridge.store import side
from wordbridge.store.manifests import SideManifest


@dataclass(frozen=True)
class Build:
    """What is left to judge and describe, once the large arrays are on disk."""

    profile: Profile
    problem: MappingProblem
    map: Map
    outliers: Outliers
    held_out: list[dict[str, HeldOut]]
    sides: list[SideManifest]
    calibrated: bool
    has_neighborhoods: bool
    withheld_pairs: int
    own_seeds: int  # How many of the first seeds are judged as the user's own.


def build(
    inputs: Inputs, machine: Machine, folder: Path, faiss: FaissProcess, progress: Progress, hold_out: bool = True
) -> Build:
    """Fits the pair and writes its files. Without `hold_out`, seeds are set aside only if a reranker needs them."""
    profile, data, outliers = training_data(inputs, machine, folder, progress)
    problem, pair = data.problem, fit_pair(profile, data, hold_out)
    languages = data.languages[0].normalized, data.languages[1].normalized
    del data
    if ENCODER not in pair.model.sides[0].spaces:
        shutil.rmtree(folder / side.ENCODER, ignore_errors=True)
    pair = replace(pair, model=with_candidates(pair.model, pair.embeddings, progress))
    tables = tabulate(pair.model, progress)
    has_neighborhoods = problem.settings.neighborhoods or pair.map.centers is not None
    writing.write_pair(folder, problem, languages, pair, tables, inputs.seeds.rows, has_neighborhoods)
    withheld = _withheld(inputs, outliers)
    write_dictionary(folder, inputs.run.dictionary, withheld)
    fitted, held_out, calibrated = pair.map, pair.held_out, tables[0].confidence is not None
    table_words = [len(table.ids) for table in tables]
    del pair, tables  # The whole mapped languages are the largest things in memory.
    sides = []
    for number, language in enumerate((inputs.source, inputs.target)):
        progress.update("building indexes", number / 2)
        is_large = len(language.words) > limits.EXACT_WORDS
        sides.append(
            SideManifest(
                language=language.name,
                language_version=language.version.id if language.is_in(inputs.store) else None,
                origin=language.manifest.origin.model_copy(update={"checksum": language.checksum}),
                words=len(language.words),
                table_words=table_words[number],
                has_terms=language.terms is not None,
                index="ivf-sq8" if is_large else "flat",
                recall=faiss.build_index(folder, number) if is_large else 1.0,
            )
        )
    counts = len(withheld), inputs.judged_seeds
    return Build(profile, problem, fitted, outliers, held_out, sides, calibrated, has_neighborhoods, *counts)


def _withheld(inputs: Inputs, outliers: Outliers) -> set[tuple[str, str]]:
    """Returns the dictionary's pairs that are not to be served, such as those of misaligned rows."""
    dictionary, seeds = inputs.run.dictionary, inputs.seeds
    if dictionary is None:
        return set()
    places = [seeds.places[pair] for pair in seeds.rows]
    return misaligned_pairs(dictionary.pairs, places, outliers.runs) | dictionary.withheld | inputs.stray_pairs


def training_data(
    inputs: Inputs, machine: Machine, folder: Path, progress: Progress
) -> tuple[Profile, TrainingData, Outliers]:
    """Returns all that fitting needs, and the seeds that look wrong. The encoder's copy goes into `folder`."""
    problem, normalized = inputs.problem(choose_device(machine.device, progress), progress)
    settings, seeds = problem.settings, problem.seeds
    are_texts = [one.terms is not None for one in (inputs.source, inputs.target)]
    profile = choose_profile(settings.method, are_texts, inputs.is_translated, inputs.has_stand_ins)
    torch.manual_seed(settings.seed)
    own = inputs.judged_seeds
    outliers = find_outliers(problem.with_seeds(seeds[:own]), profile.judges_single_rows).trusting(
        inputs.approved[:own]
    )
    outliers = replace(outliers, is_suspect=np.pad(outliers.is_suspect, (0, len(seeds) - own)))
    is_dropped = torch.from_numpy(outliers.is_suspect & profile.drops_outliers).to(seeds.device)
    progress.update("finding words' forms", 0.0)
    store, use_cache = inputs.store, not inputs.run.options.refit
    source, target = (
        language_features(store, language, vectors, settings, folder / name, use_cache)
        for language, vectors, name in zip(normalized, (problem.x, problem.z), side.SIDES, strict=True)
    )
    is_tuned, encoder = torch.zeros_like(is_dropped), None
    if settings.encoder:
        if settings.encoder_tuning == "full":
            # Encoding the vocabularies anew for every fold would cost too much, so the rarer half is kept for them.
            is_tuned = ~is_dropped & (seeds[:, 0] < seeds[:, 0].float().median())
        tuned_on = problem.with_seeds(seeds[is_tuned])
        encoder = partial(run_encoder, (source, target), tuned_on, store, machine, folder / side.ENCODER, use_cache)
    linked, named = (
        Seeds(seeds.new_tensor(list(pairs)).view(-1, 2), problem.x.new_tensor(list(pairs.values())))
        for pairs in (inputs.linked, inputs.named)
    )
    data = TrainingData(
        profile,
        problem,
        (source, target),
        inputs.seeds,
        is_trusted=~is_dropped,
        is_askable=~is_tuned & seeds.new_tensor(inputs.askable, dtype=torch.bool),
        run_encoder=encoder,
        linked=linked,
        named=named,
        is_borrowed=inputs.has_stand_ins,
        ease=inputs.ease,
        strays=inputs.strays,
    )
    return profile, data, outliers
