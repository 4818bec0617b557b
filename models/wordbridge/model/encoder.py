"""Runs a version's own copy of the multilingual encoder, without torch."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from wordbridge.extras import require
from wordbridge.model.arrays import Floats
from wordbridge.store.mapping import map_array
from wordbridge.system import map_file

GRAPH, WEIGHTS, TOKENIZER, TOKENS = "encoder.onnx", "weights.bin", "tokenizer.json", "tokens.npy"
BATCH_WORDS = 64


class OnnxEncoder:
    """Encodes words with ONNX Runtime. The model is loaded when the first word is encoded.

    The files are opened at once, since their version may be pruned before the first word.
    """

    def __init__(self, folder: Path) -> None:
        self._graph, self._weights, self._tokenizer = (map_file(folder / name) for name in (GRAPH, WEIGHTS, TOKENIZER))
        self._tokens = map_array(folder / TOKENS)

    def __call__(self, words: Sequence[str]) -> Floats:
        (tokenizer, session), table = self._loaded, self._tokens
        readable = [word.encode(errors="replace").decode() for word in words]
        tokens = [encoding.ids for encoding in tokenizer.encode_batch(readable)]
        lengths = np.array([len(ids) for ids in tokens])
        vectors: dict[int, Floats] = {}
        # Words of one length go together, so that nothing is padded.
        for length in np.unique(lengths):
            places = np.flatnonzero(lengths == length).tolist()
            for first in range(0, len(places), BATCH_WORDS):
                batch = places[first : first + BATCH_WORDS]
                (encoded,) = session.run(None, {"tokens": table[[tokens[place] for place in batch]].astype(np.float32)})
                vectors.update(zip(batch, encoded, strict=True))
        return np.stack([vectors[place] for place in range(len(words))])

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        runtime = require("onnxruntime", "encoder")
        options = runtime.SessionOptions()
        # Threads that spin while they wait would take the processor from the searches.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        weights = np.frombuffer(self._weights, np.uint8)
        options.add_external_initializers_from_files_in_memory([WEIGHTS], [weights], [len(weights)])
        session = runtime.InferenceSession(self._graph[:], options, providers=["CPUExecutionProvider"])
        return require("tokenizers", "encoder").Tokenizer.from_buffer(self._tokenizer[:]), session
