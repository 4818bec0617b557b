"""What stands near each term, and the vectors that follow from it."""

import numpy as np
from scipy import sparse

from wordbridge.model.arrays import NO_ROW, Floats
from wordbridge.store.corpus import BREAK
from wordbridge.texts.terms import CorpusTerms

# Two languages order their words differently, so a wide window matches better than a narrow one.
WINDOW, DISTANCE_POWER = 10, -0.5
CONTEXT_WORDS = 4000
DIMENSIONS, CONTEXTS_PER_DIMENSION = 200, 6
# This power keeps rare contexts from getting too high a PMI (Levy et al., 2015).
SMOOTHING = 0.75


def count_contexts(terms: CorpusTerms) -> sparse.csr_array:
    """Counts the words near each term, as a matrix of terms by terms.

    Only the columns of the most frequent single words are filled, in dictionary form.
    """
    rows = terms.word_rows()
    rows[rows > np.unique(rows[rows != NO_ROW])[:CONTEXT_WORDS][-1]] = NO_ROW
    total = sparse.csr_array((len(terms), len(terms)), dtype=np.float32)
    for chunk, uses in terms.uses():
        is_word = chunk.words != BREAK
        contexts = np.pad(rows[chunk.words[is_word]], WINDOW, constant_values=NO_ROW).astype(np.int32)
        firsts, distances = is_word.cumsum()[uses.places, None] - 1 + WINDOW, np.arange(1, WINDOW + 1)
        near = contexts[np.hstack([firsts - distances, firsts + uses.lengths[:, None] - 1 + distances])]
        # A word's own repetitions are left out: they help only where its translation is known already.
        kept, sides = np.nonzero((near != NO_ROW) & (near != terms.heads[uses.rows, None]))
        weights = np.tile(distances**DISTANCE_POWER, 2).astype(np.float32)[sides]
        owners = uses.rows[kept].astype(np.int32)
        total += sparse.coo_array((weights, (owners, near[kept, sides])), total.shape).tocsr()
    return total


def positive_pmi(counts: sparse.csr_array) -> sparse.csr_array:
    columns = counts.sum(0) ** SMOOTHING
    expected = np.repeat(counts.sum(1), np.diff(counts.indptr)) * (columns / columns.sum())[counts.indices]
    values = np.log(counts.data / expected).clip(min=0).astype(np.float32)
    return sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)


def vectors_of(counts: sparse.csr_array) -> Floats:
    """Returns a vector for each term, from a truncated SVD of the positive PMI of its contexts."""
    from sklearn.utils.extmath import randomized_svd  # This takes a second to import, and training does not need it.

    used = np.unique(counts.indices)
    size = max(2, min(DIMENSIONS, len(used) // CONTEXTS_PER_DIMENSION))
    axes, strengths, _ = randomized_svd(positive_pmi(counts)[:, used], size, n_iter=3, random_state=0)
    # A term with no informative context still needs a direction.
    return (axes * np.sqrt(strengths) + np.random.default_rng(0).normal(0, 1e-6, axes.shape)).astype(np.float32)
