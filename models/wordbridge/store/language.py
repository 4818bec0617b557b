"""One stored language: its vocabulary, unit vectors and their original lengths."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wordbridge.store.corpus import CorpusFiles, required_corpus
from wordbridge.store.files import MatrixWriter, checksum, save_array
from wordbridge.store.home import Store
from wordbridge.store.manifests import LanguageManifest
from wordbridge.store.mapping import map_array
from wordbridge.store.shelf import CHECKSUMS, Version
from wordbridge.store.terms import TermIndex
from wordbridge.store.vocabulary import Vocabulary

VECTORS = "vectors.npy"
SUBWORDS = "subwords.npy"


class Language:
    def __init__(self, version: Version) -> None:
        version.verify()
        self.version = version
        self.name = version.folder.parent.name
        self.manifest = LanguageManifest.of(version)
        self.checksum = f"xxh3-128:{checksum(version.folder / CHECKSUMS)}"
        self.words = Vocabulary.read(version.folder)
        self.terms = TermIndex.find(version.folder, self.words)
        self.corpus = CorpusFiles.find(version.folder)
        self.unit_vectors = map_array(version.folder / VECTORS)
        self._lengths = map_array(version.folder / "lengths.npy")

    def is_in(self, store: Store) -> bool:
        """Returns False for a temporary language, which was made from a pair's texts for one run."""
        return self.version.folder.parent == store.language_shelf(self.name).folder

    def required_corpus(self) -> CorpusFiles:
        """Returns the corpus, or asks for the language's documents."""
        return required_corpus(self.corpus, self.name, self.terms is not None)

    def raw_vectors(self, rows: slice | NDArray[np.int64]) -> NDArray[np.float32]:
        # This separate mapping is closed on return, so reading a huge language leaves little in memory.
        unit_vectors = np.asarray(np.load(self.version.folder / VECTORS, mmap_mode="r"))
        vectors: NDArray[np.float32] = unit_vectors[rows] * self._lengths[rows, None]
        return vectors


def write_language(folder: Path, batches: Iterable[tuple[list[str], NDArray[np.float32]]]) -> tuple[int, int]:
    """Writes a language's words and vectors. Returns the number of words and of dimensions."""
    words: list[str] = []
    lengths = []
    with MatrixWriter(folder / VECTORS) as matrix:
        for batch, vectors in batches:
            words += batch
            lengths.append(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)))
            matrix.append(vectors / lengths[-1][:, None])
    save_array(folder / "lengths.npy", np.concatenate(lengths))
    Vocabulary.of(words).write(folder)
    return matrix.shape


def encodings_of(language: Version) -> Path:
    """Returns where the encoder's vectors for one version of a language are kept. They can always be made again."""
    return language.folder.parents[2] / "encodings" / language.id


def lexicons_of(language: Version) -> Path:
    """Returns where the lemmas and letter vectors of one version of a language are kept. They can be made again."""
    return language.folder.parents[2] / "lexicons" / language.id
