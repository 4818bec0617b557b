"""Builds one unpublished version of a pair in a folder: screen, fit, tabulate, write, index."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from wordbridge import limits
from wordbridge.compute.device import choose_device
from wordbridge.fitting.examining import SeedRoles
from wordbridge.fitting.fit import fit_model
from wordbridge.fitting.material import Materials, prepare
from wordbridge.fitting.normalizing import Normalized
from wordbridge.fitting.rankers import HeldOut
from wordbridge.fitting.screening import Screening, screen
from wordbridge.fitting.tabulating import tabulate
from wordbridge.flows.machine import Machine
from wordbridge.flows.training import writing
from wordbridge.flows.training.encoding import with_encoder
from wordbridge.flows.training.faiss_process import FaissProcess
from wordbridge.flows.training.inputs import Inputs
from wordbridge.flows.training.withholding import slipped_pairs, write_dictionary
from wordbridge.maps.problem import Map, Problem
from wordbridge.methods import AUTO
from wordbridge.model.spaces import ENCODER
from wordbridge.progress import Progress
from wordbridge.store import side
from wordbridge.store.files import save_array
from wordbridge.store.manifests import SideManifest


@dataclass(frozen=True)
class Build:
    """What is left to judge and describe, once the large arrays are on disk."""

    problem: Problem
    map: Map
    screening: Screening
    held_out: list[dict[str, HeldOut]]
    sides: list[SideManifest]
    calibrated: bool
    has_neighborhoods: bool
    withheld_pairs: int


def build(
    inputs: Inputs, machine: Machine, folder: Path, faiss: FaissProcess, progress: Progress, hold_out: bool = True
) -> Build:
    problem, languages = inputs.problem(choose_device(machine.device), progress)
    torch.manual_seed(problem.settings.seed)
    screening = screen(problem, by_row=not (inputs.source.terms or inputs.target.terms)).trusting(inputs.approved)
    materials, roles = materials_for(inputs, problem, languages, screening, machine, folder)
    training = fit_model(problem, materials, inputs.seeds, roles, hold_out)
    del materials
    if ENCODER not in training.model.sides[0].spaces:
        shutil.rmtree(folder / side.ENCODER, ignore_errors=True)
    tables = tabulate(training.model, problem.x.device, progress, training.images)
    has_neighborhoods = problem.settings.neighborhoods or training.map.centers is not None
    writing.write_pair(folder, problem, languages, training, tables, inputs.seeds.rows, has_neighborhoods)
    if inputs.seeds.rows:
        save_array(folder / side.FITTED, np.column_stack([inputs.seeds.rows, ~screening.is_suspect]).astype(np.int32))
    withheld = _withheld(inputs, screening)
    write_dictionary(folder, inputs.run.dictionary, withheld)
    fitted, held_out, calibrated = training.map, training.held_out, tables[0].confidence is not None
    table_words = [len(table.ids) for table in tables]
    del training, tables  # The whole mapped languages are the largest things in memory.
    sides = []
    for number, language in enumerate((inputs.source, inputs.target)):
        progress.update("building indexes", number / 2)
        is_large = len(language.words) > limits.EXACT_WORDS
        sides.append(
            SideManifest(
                language=language.name,
                language_version=language.version.id,
                origin=language.manifest.origin.model_copy(update={"checksum": language.checksum}),
                words=len(language.words),
                table_words=table_words[number],
                has_terms=language.terms is not None,
                index="ivf-sq8" if is_large else "flat",
                recall=faiss.build_index(folder, number) if is_large else 1.0,
            )
        )
    return Build(problem, fitted, screening, held_out, sides, calibrated, has_neighborhoods, len(withheld))


def _withheld(inputs: Inputs, screening: Screening) -> set[tuple[str, str]]:
    dictionary, seeds = inputs.run.dictionary, inputs.seeds
    if dictionary is None:
        return set()
    places = [seeds.places[pair] for pair in seeds.rows]
    return slipped_pairs(dictionary.pairs, places, screening.runs) | dictionary.withheld


def materials_for(
    inputs: Inputs,
    problem: Problem,
    languages: tuple[Normalized, Normalized],
    screening: Screening,
    machine: Machine,
    folder: Path,
) -> tuple[Materials, SeedRoles]:
    settings, seeds = problem.settings, problem.seeds
    problem.progress.update("finding words' forms", 0.0)
    materials = prepare(languages[0], problem.x, settings), prepare(languages[1], problem.z, settings)
    # A named method is the paper's, on the dictionary as it was given.
    trusted = torch.from_numpy(~screening.is_suspect | (settings.method != AUTO)).to(seeds.device)
    # Encoding the vocabularies anew for every fold would cost too much, so the rarer half is kept for the folds.
    tunes = trusted & (seeds[:, 0] < seeds[:, 0].float().median()) & (settings.encoder_tuning == "full")
    if settings.encoder:
        materials = with_encoder(materials, problem, seeds[tunes], inputs.store, machine, folder / side.ENCODER)
    return materials, SeedRoles(trusted, ~(tunes & settings.encoder))
