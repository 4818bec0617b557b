"""Tells terms from fragments, and the subject's own terms from common words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordbridge.model.arrays import NO_ROW, Floats, Rows, picked
from wordbridge.texts.corpus import Chunk, Corpus
from wordbridge.texts.sequences import Sequences
from wordbridge.texts.usage import Usage, after_function_words, function_words

# A phrase is part of a longer one if that has this share of its occurrences.
NESTED_SHARE = 0.9
# "Save as" is a term, though it ends in a function word, if so many of its occurrences stand alone, and end a clause.
ALONE_SHARE, ENDING_SHARE = 0.05, 0.1
# A phrase is rarer than a word of the same importance.
PHRASE_WEIGHT = 2.5
# A phrase with several function words is more likely a piece of a clause.
CLAUSE_WEIGHT = 0.3
# Keeps an order among terms where nothing gathers, as in a text whose lines are shuffled.
EVEN_WEIGHT = 0.05


@dataclass(frozen=True)
class Terms:
    """Most frequent first."""

    sequences: Sequences
    numbers: Rows  # Among the sequences.
    is_function: NDArray[np.bool_]
    termhood: Floats  # Zero for what is no term of the subject.

    @classmethod
    def of(cls, corpus: Corpus, most: int, general: Mapping[str, float]) -> "Terms":
        sequences = Sequences.of(corpus, most)
        usage, counts, lengths = Usage.of(corpus, sequences), sequences.counts, sequences.lengths
        is_function = function_words(corpus, sequences, usage, general)
        first, last = sequences.words[:, 0], picked(sequences.words, lengths[:, None] - 1)[:, 0]
        is_open = is_function[first] | is_function[last]
        nested = sequences.commonest_extensions(~is_open)
        is_whole = ~is_open & (nested < NESTED_SHARE * counts)
        can_end = ~is_function[last] | (usage.last >= ENDING_SHARE * counts)
        is_kept = (lengths == 1) | is_whole | ((usage.alone >= ALONE_SHARE * counts) & can_end)
        # Words before phrases of the same count, so that a kept phrase's words are kept too.
        numbers = np.flatnonzero(is_kept)[np.argsort(-counts[is_kept], kind="stable")][:most]
        expected = np.array([general.get(corpus.words[word], 0.0) for word in first.tolist()]) * corpus.counts.sum()
        own_share = np.where(lengths == 1, counts / (counts + 2 * expected), PHRASE_WEIGHT)
        termhood = (counts - nested) * (1 + EVEN_WEIGHT - usage.evenness) * own_share * ~is_open
        # Names of things follow function words and end clauses. Verbs, and phrases that are cut short, seldom do.
        for times in (after_function_words(corpus, sequences, is_function), usage.last):
            termhood *= np.sqrt((times + 0.5) / (counts + 1))
        termhood *= CLAUSE_WEIGHT ** np.maximum(
            0, (is_function[sequences.words] & (sequences.words != NO_ROW)).sum(1) - 1
        )
        termhood[(lengths == 1) & np.array([_is_letter(corpus.words[word]) for word in first.tolist()])] = 0
        return cls(sequences, numbers, ((lengths == 1) & is_open)[numbers], termhood[numbers].astype(np.float32))

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def counts(self) -> Rows:
        return self.sequences.counts[self.numbers]

    def word_rows(self) -> Rows:
        """For each word of the corpus its row, or NO_ROW. That is also what NO_ROW itself gives."""
        rows, single = np.full(self.sequences.vocabulary + 1, NO_ROW), self.sequences.lengths[self.numbers] == 1
        rows[self.sequences.words[self.numbers[single], 0]] = np.flatnonzero(single)
        return rows

    def occurrences(self, chunk: Chunk) -> Iterator[tuple[int, Rows, Rows]]:
        """For each length: where terms begin, and their rows."""
        rows = np.full(len(self.sequences.counts) + 1, NO_ROW)
        rows[self.numbers] = np.arange(len(self))
        for length, numbers in enumerate(self.sequences.located(chunk.words), 1):
            places = np.flatnonzero(rows[numbers] != NO_ROW)
            yield length, places, rows[numbers[places]]


def _is_letter(word: str) -> bool:
    """Of an alphabet: one character of a script without case may well be a word."""
    return len(word) == 1 and word != word.upper()
