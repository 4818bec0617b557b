"""Writes the encoder as an ONNX graph, so that a server can encode a word without torch."""

import warnings
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from xxhash import xxh3_64_hexdigest

from wordbridge.extras import require
from wordbridge.model.encoder import GRAPH, TOKENIZER
from wordbridge.progress import Progress
from wordbridge.sources import encoder
from wordbridge.store.files import sync
from wordbridge.store.home import Store


class _Halved(nn.Module):
    """The tokens' table is most of an encoder's size, and loses nothing that matters in half precision."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.weight = nn.Parameter(table.half(), requires_grad=False)

    def forward(self, tokens: Tensor) -> Tensor:
        return nn.functional.embedding(tokens, self.weight).float()


class _Unpadded(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: Tensor) -> Tensor:
        return self.model({"input_ids": tokens, "attention_mask": torch.ones_like(tokens)})["sentence_embedding"]


def kept_export(store: Store, name: str, progress: Progress) -> Path:
    """Exports a model once; every version that uses it links to the same files."""
    kept = store.home / "encodings" / f"model-{xxh3_64_hexdigest(name.encode())}"
    if not kept.exists():
        with store.staging() as folder:
            export_encoder(encoder.load(name, torch.device("cpu"), progress), folder)
            for path in folder.iterdir():
                sync(path)
            with store.lock():
                kept.parent.mkdir(exist_ok=True)
                if not kept.exists():
                    folder.rename(kept)
    return kept


def export_encoder(model: Any, folder: Path) -> None:
    """The model is of no use afterwards."""
    onnx = require("onnx", "encoder")
    folder.mkdir(exist_ok=True)
    tokenizer = model.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(encoder.MAX_TOKENS)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    transformer = model.to("cpu", torch.float32).eval()[0].auto_model
    transformer.set_input_embeddings(_Halved(transformer.get_input_embeddings().weight.detach()))
    example = torch.tensor([tokenizer.encode("an example").ids] * 2)
    with warnings.catch_warnings(action="ignore"):  # Tracing warns of every branch on a shape.
        torch.onnx.export(
            _Unpadded(model).eval(),
            (example,),
            folder / GRAPH,
            input_names=["tokens"],
            output_names=["vectors"],
            dynamic_axes={"tokens": {0: "words", 1: "length"}, "vectors": {0: "words"}},
            dynamo=False,
        )
    model.to("meta")  # Frees its weights, of which the next step holds two more copies.
    # Weights in a file of their own are memory-mapped, and so shared between a server's processes.
    onnx.save(onnx.load(folder / GRAPH), folder / GRAPH, save_as_external_data=True, location="weights.bin")
    for path in folder.iterdir():
        if path.name not in (GRAPH, TOKENIZER, "weights.bin"):
            path.unlink()
    (folder / "weights.bin").chmod((folder / GRAPH).stat().st_mode)
