"""How each candidate is used: in what letter case, beside which words, and inside which others."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from wordbridge.model.arrays import Rows
from wordbridge.store.corpus import BREAK, END
from wordbridge.texts.candidates import NgramOccurrences, TermCandidates, is_set_apart
from wordbridge.texts.corpus import Chunk, Corpus
from wordbridge.texts.words import Flags, Values, WordStatistics


@dataclass(frozen=True)
class Usage:
    """For each candidate, counts of its occurrences."""

    apart: Values  # Occurrences that are a whole sentence, or are marked by a capital.
    inner: Values  # Occurrences in running text that do not begin a clause.
    titled: Values  # Inner occurrences whose first and last words both have a capital.
    first_titled: Values  # Inner occurrences whose first word has a capital, and whose last word has none.
    in_title_case: Values  # All occurrences whose first and last words both have a capital.
    before_number: Values  # As in `Article 5` and `subsection (2)`.
    # Each occurrence adds the count of the commonest candidate around it, as a share of this candidate's count.
    nested: Values
    container: Values  # The count of the commonest candidate that holds it.
    left: sparse.csr_array  # Candidates by the words before them.
    right: sparse.csr_array
    form_starts: Values  # For each form, how often it begins a sentence.

    @classmethod
    def of(cls, corpus: Corpus, words: WordStatistics, candidates: TermCandidates) -> "Usage":
        size, shape = len(candidates), (len(candidates), len(corpus.words))
        apart, inner, titled, first_titled, in_title_case, before_number, nested, container = np.zeros((8, size))
        left, right = (sparse.csr_array(shape, dtype=np.float32) for _ in range(2))
        form_starts = np.zeros(len(candidates.forms))
        is_number = np.array([one.lstrip()[:1].isdigit() for one in corpus.spellings])
        is_bracket = np.array([one.strip() == "(" for one in corpus.spellings])
        for chunk, found in candidates.forms.occurrences(corpus):
            places, forms = np.concatenate([one.places for one in found]), np.concatenate([one.forms for one in found])
            ends = places + candidates.forms.lengths[forms]
            owners = candidates.owners[forms]
            is_inner = (chunk.words[places - 1] != BREAK) & in_running_text(corpus, words, chunk)[0][places]
            is_apart = np.concatenate([is_set_apart(corpus, words, chunk, one.length, one.places) for one in found])
            first, last = corpus.is_capital[chunk.spellings[places]], corpus.is_capital[chunk.spellings[ends - 1]]
            around = _containers(candidates, found, len(chunk.words))
            for total, weights in (
                (apart, is_apart),
                (inner, is_inner),
                (titled, is_inner & first & last),
                (first_titled, is_inner & first & ~last),
                (in_title_case, first & last),
                (before_number, is_number[chunk.spellings[ends + is_bracket[chunk.spellings[ends]]]]),
                (nested, np.minimum(1, np.where(around > 1, around, 0) / candidates.counts[owners])),
            ):
                total += np.bincount(owners, weights, size)
            np.maximum.at(container, owners, around)
            form_starts += np.bincount(forms[chunk.spellings[places - 1] == END], minlength=len(form_starts))
            ones = np.ones(len(owners), np.float32)
            left += sparse.coo_array((ones, (owners, chunk.words[places - 1])), shape)
            right += sparse.coo_array((ones, (owners, chunk.words[ends])), shape)
        return cls(
            apart,
            inner,
            titled,
            first_titled,
            in_title_case,
            before_number,
            nested,
            container,
            left,
            right,
            form_starts,
        )


def in_running_text(corpus: Corpus, words: WordStatistics, chunk: Chunk) -> tuple[Flags, int, int]:
    """Returns whether each token's sentence has a content word in lower case, which a title has not.

    Also returns how many sentences of several content words are titles, and how many there are.
    """
    sentences = np.cumsum(chunk.spellings == END)
    is_content = (chunk.words != BREAK) & ~words.is_function[chunk.words]
    sizes, small = (
        np.bincount(sentences, one) for one in (is_content, is_content & ~corpus.is_capital[chunk.spellings])
    )
    return small[sentences] > 0, int(((sizes > 1) & (small == 0)).sum()), int((sizes > 1).sum())


def _containers(candidates: TermCandidates, found: list[NgramOccurrences], tokens: int) -> Values:
    """Returns for each occurrence the count of the commonest closed candidate that lies around it there."""
    counts: Rows = np.where(candidates.is_open, 0, candidates.counts)[candidates.owners]
    longer, around = np.zeros(tokens), []
    for one in reversed(found):
        longer = np.maximum(longer, np.roll(longer, 1))
        around.append(longer[one.places])
        longer[one.places] = np.maximum(around[-1], counts[one.forms])
    return np.concatenate(around[::-1])
