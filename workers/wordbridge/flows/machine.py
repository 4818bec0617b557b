"""Settings that belong to whoever runs the work, not to whoever asks for it."""

from typing import NamedTuple

# The small one embeds whole vocabularies quickly; the large one is by far the better translator.
SMALL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LARGE_ENCODER = "sentence-transformers/LaBSE"


class Machine(NamedTuple):
    """The device to work on, and the encoder to use.

    Without a `model`, each flow takes the encoder that suits it.
    """

    device: str = "auto"
    model: str = ""
