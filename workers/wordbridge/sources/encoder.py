"""Embeds single words with a multilingual sentence encoder."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from wordbridge.compute.device import coarse_dtype
from wordbridge.errors import UnavailableError
from wordbridge.progress import Progress
from wordbridge.sources.extras import require
from wordbridge.store.files import save_array, sync
from wordbridge.store.home import Store
from wordbridge.store.language import Language

MAX_TOKENS = 16
CHUNK_WORDS = 8192


def encode(words: list[str], model: str, device: torch.device, progress: Progress) -> Iterator[NDArray[np.float32]]:
    progress.update("loading the encoder", 0.0)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    library = require("sentence_transformers", "encoder")
    require("transformers.utils.logging", "encoder").disable_progress_bar()
    try:
        encoder = library.SentenceTransformer(model, device=str(device)).to(coarse_dtype(device))
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise UnavailableError(f"cannot load the encoder {model} ({reason}); name its folder with --model") from error
    encoder.max_seq_length = MAX_TOKENS
    for start in progress.track(f"encoding {len(words):,} words", range(0, len(words), CHUNK_WORDS)):
        chunk = words[start : start + CHUNK_WORDS]
        # The library batches by characters; batching by tokens pads far less.
        order = np.argsort([len(ids) for ids in encoder.tokenizer(chunk)["input_ids"]], kind="stable")
        size = 256 if device.type == "cpu" else 4096
        batches = ([chunk[row] for row in order[first : first + size]] for first in range(0, len(order), size))
        vectors = torch.cat([encoder.encode(batch, batch_size=size, convert_to_tensor=True) for batch in batches])
        yield vectors.float().cpu().numpy()[np.argsort(order)]


def kept_encodings(
    store: Store, language: Language, words: list[str], model: str, device: torch.device, progress: Progress
) -> torch.Tensor:
    """Encodes these words of a language once; later runs read the result from the store."""
    if language.manifest.encoder == model and len(words) == len(language.words):
        return torch.tensor(language.unit_vectors, device=device)
    key = xxh3_64_hexdigest("\n".join([model, *words]).encode())
    path = store.encodings(language.version) / f"{key}.npy"
    if not path.exists():
        _save(store, path, np.concatenate([part.astype(np.float16) for part in encode(words, model, device, progress)]))
    return torch.from_numpy(np.load(path)).to(device).float()


def _save(store: Store, path: Path, vectors: NDArray[np.float16]) -> None:
    with store.staging() as folder:
        save_array(folder / path.name, vectors)
        sync(folder / path.name)
        path.parent.mkdir(parents=True, exist_ok=True)
        (folder / path.name).replace(path)
