"""One language, prepared for fitting."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from wordbridge.analysis.letters import in_latin
from wordbridge.analysis.shapes import is_word
from wordbridge.fitting.language.families import group_forms, learned_lemmas
from wordbridge.fitting.language.letter_vectors import familiar_sequences, learn_letter_vectors
from wordbridge.fitting.language.normalization import Normalized
from wordbridge.model.arrays import Rows, unit
from wordbridge.model.lexicon import Lexicon
from wordbridge.model.word_features import add_bases, rarity_of, word_features

# Takes words and the code of their language, and returns their lemmas.
Lemmatize = Callable[[list[str], str], list[str]]


@dataclass(frozen=True)
class LanguageFeatures:
    normalized: Normalized
    vectors: Tensor  # A row for each of `normalized.words`: the lexicon's words, and then any rarer seeds.
    lexicon: Lexicon
    context_counts: sparse.csr_array | None = None  # For a language made from text: (terms, terms).

    @property
    def words(self) -> list[str]:
        """The lexicon's words."""
        return self.normalized.words[: len(self.lexicon)]

    def lexicon_without(self, rows: Rows) -> Lexicon:
        """Returns the lexicon with letter vectors that were learned without these words."""
        kept = np.setdiff1d(np.arange(len(self.lexicon)), rows)
        words = [self.normalized.words[row] for row in kept.tolist()]
        letter_vectors = learn_letter_vectors(words, self.vectors[torch.from_numpy(kept).to(self.vectors.device)])
        return replace(self.lexicon, letter_vectors=letter_vectors, familiar=familiar_sequences(words))


def learn_lexicon(normalized: Normalized, vectors: Tensor, lemmatizer: str | None, lemmatize: Lemmatize) -> Lexicon:
    """Returns what the words' spellings and vectors show. Without a lemmatiser, their forms are learned too."""
    vocabulary, words = normalized.language.words, normalized.words[: normalized.frequent]
    own = vectors[: len(words)].cpu().numpy()
    with ThreadPoolExecutor(1) as pool:  # Lemmas take one core, which leaves another for the rest.
        finding = pool.submit(lemmatize, words, lemmatizer) if lemmatizer else pool.submit(learned_lemmas, words, own)
        latin, familiar = in_latin(words), familiar_sequences(words)
        are_words = np.fromiter(map(is_word, vocabulary.first(len(vocabulary))), bool)
        letter_vectors = learn_letter_vectors(words, vectors[: len(words)])
    lemmas = finding.result()
    families, family = group_forms(words, lemmas, lemmatizer)
    features = word_features(words, lemmas, family, rarity_of(np.arange(len(words))))
    rows = {word.lower(): row for row, word in reversed(list(enumerate(words)))}
    add_bases(features, words, rows.get, lambda one, other: (unit(own[one]) * unit(own[other])).sum(1))
    return Lexicon(features, latin, are_words, families, letter_vectors, familiar)
