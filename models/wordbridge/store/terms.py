"""What a language that was made from text knows besides its vectors. `docs/formats.md` describes each file."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordbridge.errors import ConflictError
from wordbridge.store.files import link_file, save_array
from wordbridge.store.mapping import map_array

EXAMPLES_PER_TERM = 3
COUNTS, DOMAIN = "counts.npy", "domain_terms.npy"
EXAMPLES, SENTENCES, SENTENCE_OFFSETS = "examples.npy", "sentences.npy", "sentence_offsets.npy"
# Only training reads these two.
PARTS, CONTEXTS = "parts.npy", "contexts.npz"


class TermFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.counts, self.domain = map_array(folder / COUNTS), map_array(folder / DOMAIN)
        self._examples, self._text, self._offsets = (
            map_array(folder / n) for n in (EXAMPLES, SENTENCES, SENTENCE_OFFSETS)
        )

    @classmethod
    def find(cls, folder: Path) -> "TermFiles | None":
        return cls(folder) if (folder / COUNTS).exists() else None

    @staticmethod
    def write(folder: Path, counts: NDArray[np.int64], domain: NDArray[np.int64], examples: list[list[str]]) -> None:
        numbers: dict[str, int] = {}
        listed = np.full((len(examples), EXAMPLES_PER_TERM), -1, np.int32)
        for row, sentences in zip(listed, examples, strict=True):
            row[: len(sentences)] = [numbers.setdefault(sentence, len(numbers)) for sentence in sentences]
        encoded = [sentence.encode() for sentence in numbers]
        text, offsets = np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)])
        for name, array in (
            (COUNTS, counts),
            (DOMAIN, domain),
            (EXAMPLES, listed),
            (SENTENCES, text),
            (SENTENCE_OFFSETS, offsets),
        ):
            save_array(folder / name, array)

    def link_into(self, folder: Path) -> None:
        for name in (COUNTS, DOMAIN, EXAMPLES, SENTENCES, SENTENCE_OFFSETS):
            link_file(self._folder / name, folder / name)

    def examples(self, row: int) -> list[str]:
        """The best first."""
        bounds = (self._offsets[number : number + 2] for number in self._examples[row].tolist() if number >= 0)
        return [self._text[first:last].tobytes().decode() for first, last in bounds]


def required(terms: TermFiles | None, title: str) -> TermFiles:
    if terms is None:
        raise ConflictError(
            f"{title} was made from vectors, and so has no terms",
            code="no-terms",
            command="add it from documents, with --text",
            request="add it from documents, as `texts`",
        )
    return terms
