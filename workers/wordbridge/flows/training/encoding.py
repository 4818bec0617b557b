"""Gives a run the encoder: its vectors for both vocabularies, and a copy that a server can run."""

from pathlib import Path

import torch
from torch import Tensor

from wordbridge.errors import UnavailableError
from wordbridge.fitting.material import Materials, with_encodings
from wordbridge.flows.machine import LARGE_ENCODER, SMALL_ENCODER, Machine
from wordbridge.maps.problem import Problem
from wordbridge.model.encoder import Encoder
from wordbridge.sources import encoder, encoder_tuning
from wordbridge.sources.encoder_export import export_encoder, kept_export
from wordbridge.store.files import link_folder
from wordbridge.store.home import Store


def with_encoder(
    materials: Materials, problem: Problem, tuned_on: Tensor, store: Store, machine: Machine, folder: Path
) -> Materials:
    """Writes the server's copy into `folder`. The encoder itself is trained on the `tuned_on` pairs, if any."""
    try:
        return _with_model(materials, problem, tuned_on, store, machine.model or LARGE_ENCODER, folder)
    except UnavailableError:
        if machine.model:
            raise
    materials = _with_model(materials, problem, tuned_on, store, SMALL_ENCODER, folder)
    problem.progress.note(f"{LARGE_ENCODER} cannot be loaded here, so the weaker {SMALL_ENCODER} took its place.")
    return materials


def _with_model(
    materials: Materials, problem: Problem, tuned_on: Tensor, store: Store, name: str, folder: Path
) -> Materials:
    device, progress = problem.x.device, problem.progress
    if len(tuned_on):
        model = encoder.load(name, device, progress)
        encoder_tuning.tune(model, problem.with_seeds(tuned_on))
        source, target = (torch.from_numpy(encoder.encode(one.words, model, progress)).to(device) for one in materials)
        export_encoder(model, folder)
    else:
        kept = encoder.Source.named(name, progress)
        link_folder(kept_export(store, kept, progress), folder)
        source, target = (
            encoder.kept_encodings(store, one.normalized.language, one.words, kept, device, progress)
            for one in materials
        )
    return with_encodings(materials, (source, target), Encoder(folder))
