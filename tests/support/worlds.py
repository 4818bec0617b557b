"""Generated languages with a planted map, so that every right answer is known."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordbridge.flows.adding import Addition

TOKENS = ["</s>", "’s", ","]
LATIN = "bdgklmnprstvz", "aeiou"
CYRILLIC = "бдгклмнпрствз", "аеиоу"
GREEK = "βδγκλμνπρστφζ", "αειου"


def spell(count, letters, rng):
    words = {}
    while len(words) < count:
        words["".join(rng.choice(list(part)) for _ in range(rng.integers(2, 5)) for part in letters)] = None
    return list(words)


def meanings(count, dimensions, rng):
    """Clustered and uneven, like real embeddings: a round cloud has no shape to align."""
    centres = rng.normal(size=(count // 25 + 1, dimensions))
    sizes = 1 / np.arange(2, len(centres) + 2)
    points = centres[rng.choice(len(centres), count, p=sizes / sizes.sum())] + 0.7 * rng.normal(
        size=(count, dimensions)
    )
    return points * np.linspace(1.5, 0.6, dimensions)


@dataclass
class Tongue:
    """`rows[m]` is the row of meaning m."""

    words: list[str]
    vectors: np.ndarray
    rows: np.ndarray

    def word(self, meaning):
        return self.words[self.rows[meaning]]

    def write(self, path: Path) -> Path:
        lines = [
            f"{word} {' '.join(f'{value:.5f}' for value in row)}"
            for word, row in zip(self.words, self.vectors, strict=True)
        ]
        path.write_text("\n".join([f"{len(self.words)} {self.vectors.shape[1]}", *lines, ""]), encoding="utf-8")
        return path

    def add(self, store, name, replace=False):
        store.home.mkdir(parents=True, exist_ok=True)
        path = self.write(store.home.parent / f"{store.home.name}-{name}.vec")
        return Addition(store, name, len(self.words), replace).from_file(path)


def tongue(points, letters, seed, noise=0.1, dimensions=None):
    rng = np.random.default_rng(seed)
    count, size = points.shape
    rotation = np.linalg.qr(rng.normal(size=(dimensions or size,) * 2))[0][:size]
    order = np.argsort(np.arange(count) + rng.normal(size=count) * count / 10)
    vectors = (points + noise * rng.normal(size=points.shape))[order] @ rotation
    return Tongue(spell(count, letters, rng), vectors.astype(np.float32), np.argsort(order))


def two_tongues(count=600, dimensions=16, noise=0.1, seed=0, target_dimensions=None):
    points = meanings(count, dimensions, np.random.default_rng(seed))
    return tongue(points, LATIN, seed + 1, noise), tongue(points, CYRILLIC, seed + 2, noise, target_dimensions)


def pairs(source, target, chosen):
    return [(source.word(meaning), target.word(meaning)) for meaning in chosen]


def write_pairs(path, rows):
    path.write_text("".join(f"{left}\t{right}\n" for left, right in rows), encoding="utf-8")
    return path


ENDINGS = ["", "s", "ta"], ["", "ы", "ла"]


def inflected_tongues(lemmas=400, dimensions=24, noise=0.3):
    """Meaning m is lemma m // 3 in form m % 3. All words of one form share a direction, as real plurals do."""
    rng = np.random.default_rng(5)
    points = np.repeat(meanings(lemmas, dimensions, rng), 3, 0)
    points += np.tile(0.4 * rng.normal(size=(3, dimensions)), (lemmas, 1))
    tongues = []
    for seed, (letters, endings) in enumerate(zip((LATIN, CYRILLIC), ENDINGS, strict=True)):
        # Lemmas are more frequent than their other forms.
        order = np.argsort(np.arange(3 * lemmas) * np.tile([1, 1.5, 2], lemmas) + np.tile([0, 200, 400], lemmas))
        plain = tongue(points, letters, seed, noise)
        stems = [word for word in spell(4 * lemmas, letters, rng) if len(word) == 8][:lemmas]
        words = [stems[meaning // 3] + endings[meaning % 3] for meaning in order]
        tongues.append(Tongue(words, plain.vectors[plain.rows[order]], np.argsort(order)))
    return tongues
