"""Trains again quickly after a few changes to the glossary.

The served version's maps, reranker and calibration stay. What is learned straight from the seeds is learned anew: the
tuned maps and the dictionary's habits. Every word is then ranked again.
"""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from wordbridge import limits
from wordbridge.compute.device import choose_device
from wordbridge.errors import DamagedError
from wordbridge.fitting.recipe import SMALL_DICTIONARY
from wordbridge.fitting.sides import reseeded
from wordbridge.fitting.tabulating import tabulate
from wordbridge.flows.machine import Machine
from wordbridge.flows.training import writing
from wordbridge.flows.training.inputs import Inputs
from wordbridge.methods import AUTO
from wordbridge.model.storing import as_hits, read_model, write_model
from wordbridge.progress import Progress
from wordbridge.retrieval.rules import TERMS
from wordbridge.store import side
from wordbridge.store.bundle import Bundle
from wordbridge.store.files import link_file, save_array
from wordbridge.store.manifests import PairManifest
from wordbridge.store.mapping import map_array
from wordbridge.store.shelf import CHECKSUMS, MANIFEST, Version

# Since the last whole run. Past this share of its seeds, the main map has enough to gain from being fitted again.
MAX_CHANGED_SHARE = 0.15
_REWRITTEN = (MANIFEST, CHECKSUMS, side.MODEL, "model.bin", side.TABLE, side.OWN_PAIRS)


@dataclass(frozen=True)
class Base:
    version: Version
    manifest: PairManifest


def base_for(inputs: Inputs) -> Base | None:
    """The served version, if this run differs from it only in a little of the glossary."""
    run = inputs.run
    try:
        served = inputs.store.pair_shelf(run.source, run.target).current()
        if served is None or run.refit or run.settings.method != AUTO or not (served.folder / side.FITTED).exists():
            return None
        manifest = PairManifest.of(served)
        is_same = (
            manifest.settings == run.settings.model_dump()
            and [(one.language, one.language_version) for one in (manifest.source, manifest.target)]
            == [(one.name, one.version.id) for one in (inputs.source, inputs.target)]
            and manifest.dictionary_digest == (run.dictionary and run.dictionary.digest)
            and manifest.glossary_tag != inputs.glossary_tag
            and all(one.pairs == 1 for one in manifest.suspects)  # Only a whole run judges slipped rows anew.
        )
        if (
            not is_same
            or run.settings.encoder_tuning == "full"
            or max(manifest.source.words, manifest.target.words) > limits.EXACT_WORDS
        ):
            return None
        served.verify()
    except DamagedError:
        return None
    fitted = set(map(tuple, map_array(served.folder / side.FITTED)[:, :2].tolist()))
    is_little = len(fitted ^ set(inputs.seeds.rows)) <= MAX_CHANGED_SHARE * len(fitted)
    return Base(served, manifest) if is_little and len(fitted) >= SMALL_DICTIONARY else None


def update(inputs: Inputs, base: Base, machine: Machine, folder: Path, progress: Progress) -> None:
    progress.note(
        f"Only the glossary has changed, so the maps, the reranker and the held-out scores of {base.version.id} are "
        "kept."
    )
    progress.advise("--refit learns everything anew.")
    served, device = base.version.folder, choose_device(machine.device)
    shutil.copytree(
        served,
        folder,
        ignore=shutil.ignore_patterns(*_REWRITTEN),
        copy_function=lambda one, other: link_file(Path(one), Path(other)),
        dirs_exist_ok=True,
    )
    files = [side.SideFiles(served / name) for name in side.SIDES]
    model = read_model(Bundle(served / side.MODEL), files)
    suspects = {(row, other) for row, other, is_trusted in map_array(served / side.FITTED).tolist() if not is_trusted}
    trusted = [pair for pair in inputs.seeds.rows if pair not in suspects or pair in inputs.vouched]
    progress.update("tuning", 0.0)
    torch.manual_seed(inputs.run.settings.seed)
    model = replace(model, sides=reseeded(model.sides, torch.tensor(trusted, device=device)))
    pairs = np.array(inputs.seeds.rows)
    for number, table in enumerate(tabulate(model, device, progress)):
        own, r_terms = folder / side.SIDES[number], files[1 - number].space[:, -TERMS]
        save_array(own / side.TABLE, as_hits(table, r_terms))
        writing.write_own_pairs(own, pairs[:, ::-1] if number else pairs)
    write_model(folder, model)
