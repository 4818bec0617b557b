"""Gives a run the encoder: its vectors for both vocabularies, and a copy that a server can run."""

import gc
from pathlib import Path

import torch

from wordbridge.errors import UnavailableError
from wordbridge.fitting.data import Encodings
from wordbridge.fitting.language.features import LanguageFeatures
from wordbridge.flows.machine import LARGE_ENCODER, SMALL_ENCODER, Machine
from wordbridge.maps.problem import MappingProblem
from wordbridge.model.encoder import OnnxEncoder
from wordbridge.sources import encoder, encoder_tuning
from wordbridge.sources.encoder_export import cached_export, export_encoder
from wordbridge.store.files import link_folder
from wordbridge.store.home import Store


def run_encoder(
    languages: tuple[LanguageFeatures, LanguageFeatures],
    problem: MappingProblem,
    store: Store,
    machine: Machine,
    folder: Path,
    use_cache: bool,
) -> Encodings:
    """Encodes both lexicons, and writes the server's copy into `folder`.

    The encoder itself is first trained on the problem's seeds, if there are any.
    """
    try:
        return _with_model(languages, problem, store, machine.model or LARGE_ENCODER, folder, use_cache)
    except UnavailableError:
        if machine.model:
            raise
    encodings = _with_model(languages, problem, store, SMALL_ENCODER, folder, use_cache)
    problem.progress.note(f"{LARGE_ENCODER} cannot be loaded here, so the weaker {SMALL_ENCODER} took its place.")
    return encodings


def _with_model(
    languages: tuple[LanguageFeatures, LanguageFeatures],
    problem: MappingProblem,
    store: Store,
    name: str,
    folder: Path,
    use_cache: bool,
) -> Encodings:
    device, progress = problem.x.device, problem.progress
    if len(problem.seeds):
        model = encoder.load(name, device, progress)
        encoder_tuning.tune(model, problem)
        source, target = (torch.from_numpy(encoder.encode(one.words, model, progress)).to(device) for one in languages)
        export_encoder(model, folder)
    else:
        kept = encoder.EncoderIdentity.named(name, progress)
        link_folder(cached_export(store, kept, progress), folder)
        source, target = (
            encoder.cached_encodings(store, one.normalized.language, one.words, kept, device, progress, use_cache)
            for one in languages
        )
    gc.collect()  # The last model that was loaded would otherwise stay for the whole fit.
    return Encodings((source, target), OnnxEncoder(folder))
