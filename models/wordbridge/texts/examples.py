"""Chooses the segments that show each term best."""

import numpy as np

from wordbridge.model.arrays import NO_ROW, Rows
from wordbridge.store.corpus import BREAK
from wordbridge.store.terms import EXAMPLES_PER_TERM
from wordbridge.texts.terms import CorpusTerms

# A sentence of about this many tokens shows a term's use, and is quickly read. A far longer one is a table or a list.
EXAMPLE_TOKENS, MAX_EXAMPLE_TOKENS = 18, 400
# What counts against a sentence, beside its length: another form of the term, and not being whole.
OTHER_FORM, NO_STOP, NO_CAPITAL = 1.0, 1.0, 0.7


def example_segments(terms: CorpusTerms) -> Rows:
    """Returns for each row its segments, best first, padded with NO_ROW."""
    corpus = terms.analysis.corpus
    is_small = np.array([one.lstrip()[:1].islower() for one in corpus.spellings])
    rows, segments, faults = np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0)
    for chunk, uses in terms.uses():
        bounds = corpus.files.token_offsets[chunk.segments.start : chunk.segments.stop + 1] - chunk.start
        sizes = np.diff(bounds)
        # Formulas and tables are mostly punctuation and numbers.
        breaks = np.diff((chunk.words == BREAK).cumsum()[bounds - 1]) / sizes
        own_faults = np.abs(np.log(sizes / EXAMPLE_TOKENS)) + 3 * breaks
        own_faults += NO_STOP * ~corpus.is_stop[chunk.spellings[bounds[1:] - 2]]
        own_faults += NO_CAPITAL * (is_small[chunk.spellings[bounds[:-1]]] | (chunk.words[bounds[:-1]] == BREAK))
        owners = np.repeat(np.arange(len(sizes)), sizes)[uses.places - 1]
        # A row's own form comes first among the uses, so a segment is judged by that form.
        firsts = np.unique(uses.rows * len(sizes) + owners, return_index=True)[1]
        firsts = firsts[sizes[owners[firsts]] <= MAX_EXAMPLE_TOKENS]
        rows = np.concatenate([rows, uses.rows[firsts]])
        segments = np.concatenate([segments, chunk.segments.start + owners[firsts]])
        faults = np.concatenate([faults, own_faults[owners[firsts]] + OTHER_FORM * ~uses.is_own[firsts]])
        order = np.lexsort((faults, rows))
        best = order[_ranks(rows[order]) < EXAMPLES_PER_TERM]
        rows, segments, faults = rows[best], segments[best], faults[best]
    chosen = np.full((len(terms), EXAMPLES_PER_TERM), NO_ROW)
    chosen[rows, _ranks(rows)] = segments
    return chosen


def _ranks(rows: Rows) -> Rows:
    """Returns each of these sorted rows' place among its equals."""
    return np.arange(len(rows)) - np.searchsorted(rows, rows)
