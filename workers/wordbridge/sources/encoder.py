"""Embeds single words with a multilingual sentence encoder."""

import gc
import os
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from xxhash import xxh3_64, xxh3_64_hexdigest

from wordbridge.compute.device import coarse_dtype, with_shrinking_blocks
from wordbridge.errors import UnavailableError
from wordbridge.extras import require
from wordbridge.progress import Progress
from wordbridge.store.files import move, save_array
from wordbridge.store.home import Store
from wordbridge.store.language import Language, encodings_of
from wordbridge.system import sync

MAX_TOKENS = 16
CHUNK_WORDS = 8192
# About what the layers need for the longest word.
BYTES_PER_WORD = 2**20


def load(name: str, device: torch.device, progress: Progress) -> Any:
    """Loads a sentence encoder by its name or its folder."""
    progress.update("loading the encoder", 0.0)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    library = require("sentence_transformers", "encoder")
    require("transformers.utils.logging", "encoder").disable_progress_bar()
    gc.collect()  # A model refers to itself, so a model that was loaded earlier still holds its gigabytes.
    try:
        model = library.SentenceTransformer(name, device=str(device))
    except (OSError, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise UnavailableError(
            f"cannot load the encoder {name} ({reason})", code="no-encoder", command="name its folder with --model"
        ) from error
    model.max_seq_length = MAX_TOKENS
    return model


def digest_of(model: Any) -> str:
    """Returns a hash of all that decides a model's vectors. The name is not enough: a model can be tuned in place."""
    digest = xxh3_64()
    for name, weights in model.state_dict().items():
        digest.update(name.encode())
        digest.update(weights.cpu().contiguous().view(-1).view(torch.uint8).numpy().data)
    digest.update(model.tokenizer.backend_tokenizer.to_str().encode())
    digest.update(repr(model).encode())  # Its modules, and how they pool.
    return digest.hexdigest()


class EncoderIdentity(NamedTuple):
    """An encoder's name, and the hash of its content."""

    name: str
    digest: str

    @classmethod
    def named(cls, name: str, progress: Progress) -> "EncoderIdentity":
        return cls(name, digest_of(load(name, torch.device("cpu"), progress)))


def encode(words: list[str], model: Any, progress: Progress) -> NDArray[np.float32]:
    """Returns the words' vectors: (words, dimensions)."""
    model.to(coarse_dtype(model.device))
    parts = []
    for first in progress.track(f"encoding {len(words):,} words", range(0, len(words), CHUNK_WORDS)):
        parts.append(
            with_shrinking_blocks(model.device, partial(_encode_chunk, words[first : first + CHUNK_WORDS], model))
        )
    return np.concatenate(parts)


def _encode_chunk(words: list[str], model: Any, room: int) -> NDArray[np.float32]:
    size = max(1, room // BYTES_PER_WORD)
    # The library batches by characters; batching by tokens pads far less.
    order = np.argsort(
        [len(ids) for ids in model.tokenizer(words, truncation=True, max_length=MAX_TOKENS)["input_ids"]], kind="stable"
    )
    batches = ([words[row] for row in order[place : place + size]] for place in range(0, len(order), size))
    vectors = torch.cat([model.encode(batch, batch_size=size, convert_to_tensor=True) for batch in batches])
    return vectors.float().cpu().numpy()[np.argsort(order)]


def cached_encodings(
    store: Store,
    language: Language,
    words: list[str],
    source: EncoderIdentity,
    device: torch.device,
    progress: Progress,
    use_cache: bool = True,
) -> torch.Tensor:
    """Encodes these words of a language once; later runs read the result from the store."""
    if language.manifest.encoder_digest == source.digest and len(words) == len(language.words):
        return torch.tensor(language.unit_vectors, device=device)
    key = xxh3_64_hexdigest("\n".join([source.digest, *words]).encode())
    path = encodings_of(language.version) / f"{key}.npy"
    if not (use_cache and path.exists()):
        _save(store, path, encode(words, load(source.name, device, progress), progress).astype(np.float16))
    return torch.from_numpy(np.load(path)).to(device).float()


def _save(store: Store, path: Path, vectors: NDArray[np.float16]) -> None:
    with store.staging() as folder:
        save_array(folder / path.name, vectors)
        sync(folder / path.name)
        path.parent.mkdir(parents=True, exist_ok=True)
        move(folder / path.name, path)
