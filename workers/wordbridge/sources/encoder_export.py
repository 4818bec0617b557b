"""Writes the encoder as an ONNX graph, so that a server can encode a word without torch."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from wordbridge.extras import require
from wordbridge.model.encoder import GRAPH, TOKENIZER, TOKENS, WEIGHTS
from wordbridge.progress import Progress
from wordbridge.sources import encoder
from wordbridge.store.files import move
from wordbridge.store.home import Store
from wordbridge.system import sync


class _Unpadded(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: Tensor) -> Tensor:
        """Returns the words' vectors from their tokens' vectors.

        The first module is called by hand, since it takes only the tokens' numbers.
        """
        transformer, *later = self.model
        mask = torch.ones_like(tokens[..., 0], dtype=torch.long)
        states = transformer.auto_model(inputs_embeds=tokens, attention_mask=mask)[0]
        features = {"token_embeddings": states, "attention_mask": mask}
        for module in later:
            features = module(features)
        return features["sentence_embedding"]


def cached_export(store: Store, source: encoder.EncoderIdentity, progress: Progress) -> Path:
    """Exports a model once; every version that uses it links to the same files."""
    kept = store.home / "encodings" / f"model-{source.digest}"
    if not kept.exists():
        with store.staging() as folder:
            export_encoder(encoder.load(source.name, torch.device("cpu"), progress), folder)
            for path in folder.iterdir():
                sync(path)
            with store.lock():
                kept.parent.mkdir(exist_ok=True)
                if not kept.exists():
                    move(folder, kept)
    return kept


def export_encoder(model: Any, folder: Path) -> None:
    """Writes the model's graph, weights, tokenizer and token vectors into `folder`. This destroys the model."""
    onnx = require("onnx", "encoder")
    folder.mkdir(exist_ok=True)
    tokenizer = model.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(encoder.MAX_TOKENS)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    transformer = model.to("cpu", torch.float32).eval()[0].auto_model
    # The tokens' table is most of an encoder's size. It stays out of the graph, and half precision is enough for it.
    table = transformer.get_input_embeddings().weight.detach()
    with (folder / TOKENS).open("wb") as file:
        np.lib.format.write_array_header_1_0(
            file, {"descr": "<f2", "fortran_order": False, "shape": tuple(table.shape)}
        )
        file.writelines(block.half().numpy().data for block in table.split(2**14))
    example = table[torch.tensor([tokenizer.encode("an example").ids] * 2)]
    transformer.set_input_embeddings(nn.Embedding(1, table.shape[1]))
    del table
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
    # A graph cannot hold over 2 GB, so the weights get a file of their own.
    onnx.save(onnx.load(folder / GRAPH), folder / GRAPH, save_as_external_data=True, location=WEIGHTS)
    for path in folder.iterdir():
        if path.name not in (GRAPH, TOKENIZER, TOKENS, WEIGHTS):
            path.unlink()
    (folder / WEIGHTS).chmod((folder / GRAPH).stat().st_mode)
