"""How a language's words are written, in forms that can be compared with another's."""

import numpy as np
import torch
from anyascii import anyascii
from rapidfuzz.distance import Indel, Prefix
from rapidfuzz.process import cpdist
from torch import Tensor
from torch.nn.functional import normalize

GRAM_DIMENSIONS = 256
ENDING_LENGTHS = (1, 2, 3)
STEM_LENGTHS = (4, 6)
MAX_LETTERS = 40


class Spelling:
    def __init__(self, words: list[str], device: torch.device) -> None:
        lower = [word.lower() for word in words]
        latin = [(word if word.isascii() else anyascii(word).lower())[:MAX_LETTERS] or "?" for word in lower]
        self._latin = np.array(latin, dtype=object)
        self.lengths = torch.tensor([len(word) for word in latin], device=device).log()
        self.grams = _gram_vectors(latin, device)
        self.endings = {n: _numbered([word[-n:] for word in lower], device) for n in ENDING_LENGTHS}
        self.stems = {n: _numbered([word[:n] for word in lower], device) for n in STEM_LENGTHS}

    def likeness(self, rows: Tensor, other: "Spelling", candidates: Tensor) -> list[Tensor]:
        """Shared letters, shared beginning and equality, after transliteration."""
        left = np.repeat(self._latin[rows.cpu().numpy()], candidates.shape[1]).tolist()
        right = other._latin[candidates.flatten().cpu().numpy()].tolist()
        letters, beginning = (
            torch.from_numpy(cpdist(left, right, scorer=measure.normalized_similarity, workers=-1))
            .view(candidates.shape)
            .to(rows.device)
            for measure in (Indel, Prefix)
        )
        return [letters, beginning, (letters == 1).float()]


def _numbered(parts: list[str], device: torch.device) -> Tensor:
    numbers: dict[str, int] = {}
    return torch.tensor([numbers.setdefault(part, len(numbers)) for part in parts], device=device)


def _gram_vectors(latin: list[str], device: torch.device) -> Tensor:
    """Signed hashes of each word's letter pairs and triples, its two ends included."""
    text = torch.frombuffer(bytearray("".join(f"<{word}>" for word in latin), "ascii"), dtype=torch.uint8)
    letters = text.to(device).long()
    owners = torch.repeat_interleave(torch.tensor([len(word) + 2 for word in latin], device=device))
    vectors = torch.zeros(len(latin) * GRAM_DIMENSIONS, device=device)
    codes = letters
    for n in (2, 3):
        codes = codes[:-1] * 128 + letters[n - 1 :]
        inside = owners[: len(codes)] == owners[n - 1 :]
        hashes = codes[inside] * 2654435761 % 2**32
        hashes = (hashes ^ (hashes >> 15)) * 1597334677 % 2**32 >> 16
        places = owners[: len(codes)][inside] * GRAM_DIMENSIONS + (hashes >> 1) % GRAM_DIMENSIONS
        vectors.index_add_(0, places, (hashes % 2) * 2.0 - 1)
    return centered(vectors.view(len(latin), -1))


def centered(vectors: Tensor) -> Tensor:
    """Unit, centre, unit, in place."""
    normalize(vectors, out=vectors)
    return normalize(vectors.sub_(vectors.mean(0)), out=vectors)
