"""Collects the sequences of words that may be terms. A candidate is one such sequence in all its forms."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from wordbridge.model.arrays import NO_ROW, Rows
from wordbridge.store.corpus import BREAK, END
from wordbridge.texts.corpus import Chunk, Corpus
from wordbridge.texts.ngrams import MAX_WORDS, Hasher, KeyIndex, Keys, Tally
from wordbridge.texts.words import Flags, WordStatistics

# This bounds the memory of ranking. Only a text of millions of words has more candidates, and then those that occur
# once are dropped.
MAX_CANDIDATES = 500_000
# A sequence that occurs once is a candidate only up to this length, and between function words or punctuation.
LONE_WORDS = 5
_OPEN_SALT = np.uint64(0x5851F42D4C957F2D)


@dataclass(frozen=True)
class NgramForms:
    """Distinct sequences of words, whatever their letter case. `words` has a row for each, padded with NO_ROW."""

    hasher: Hasher
    keys: Keys
    counts: Rows
    words: Rows

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def lengths(self) -> Rows:
        return (self.words != NO_ROW).sum(1)

    def taken(self, numbers: Rows) -> "NgramForms":
        return NgramForms(self.hasher, self.keys[numbers], self.counts[numbers], self.words[numbers])

    def occurrences(self, chunks: Iterable[Chunk]) -> Iterator[tuple[Chunk, list["NgramOccurrences"]]]:
        """Yields each chunk with the occurrences of each length in it, shortest first."""
        index = KeyIndex(self.keys)
        for chunk in chunks:
            found = [(length, places, *index.find(keys)) for length, places, keys in self.hasher.ngrams(chunk.words)]
            yield chunk, [NgramOccurrences(length, places[hits], numbers) for length, places, hits, numbers in found]


@dataclass(frozen=True)
class NgramOccurrences:
    """Where forms of one length begin in a chunk, in rising order, and the forms' numbers."""

    length: int
    places: Rows
    forms: Rows


@dataclass(frozen=True)
class TermCandidates:
    """The sequences of words that may be terms, each with all its forms.

    Forms are one candidate if their lemmas have the same letters: `wind farms`, `wind-farm` and `windfarm`.

    A candidate is *open* if it begins or ends with a function word, or has a contraction. An open candidate is
    collected only if the text sets it apart somewhere, as with `Save as`. It may be looked up, but is never listed as a
    term.
    """

    forms: NgramForms
    owners: Rows  # For each form, its candidate.
    counts: Rows
    commonest: Rows  # For each candidate, its most frequent form.
    is_open: Flags

    @classmethod
    def of(cls, corpus: Corpus, words: WordStatistics) -> "TermCandidates":
        # A phrase is told apart by its other words, so phrases can be grouped by the coarser roots.
        by_lemma, by_root = (Hasher([one.replace("-", "") for one in own]) for own in (words.lemmas, words.roots))
        by_word = Hasher([f"{word} " for word in corpus.words])
        index, tally = KeyIndex(_worth_counting(corpus, words, by_lemma, by_root)), Tally()
        for chunk in corpus:
            keys, values = [], []
            for (length, places, lemma_keys, _), (_, _, word_keys) in zip(
                _keyed(chunk, words, by_lemma, by_root), by_word.ngrams(chunk.words), strict=True
            ):
                hits, owners = index.find(lemma_keys)
                keys.append(word_keys[hits])
                values.append(((chunk.start + places[hits]) * MAX_WORDS + length - 1) * MAX_CANDIDATES + owners)
            tally.add(np.concatenate(keys), np.concatenate(values))
        spans, owners = np.divmod(tally.values, MAX_CANDIDATES)
        starts, lasts = np.divmod(spans, MAX_WORDS)
        steps = np.arange(MAX_WORDS)
        members = corpus.word_of[corpus.files.tokens[starts[:, None] + np.minimum(steps, lasts[:, None])]]
        forms = NgramForms(by_word, tally.keys, tally.counts, np.where(steps <= lasts[:, None], members, NO_ROW))
        owners = np.unique(owners, return_inverse=True)[1]
        order = np.lexsort((starts, -forms.counts, owners))
        commonest = order[np.flatnonzero(np.diff(owners[order], prepend=-1))]
        is_open = words.is_function[members[commonest, 0]] | words.is_function[members[commonest, -1]]
        is_open |= words.is_contraction[members[commonest]].any(1)
        return cls(forms, owners, np.bincount(owners, forms.counts).astype(np.int64), commonest, is_open)

    def __len__(self) -> int:
        return len(self.counts)


def is_set_apart(corpus: Corpus, words: WordStatistics, chunk: Chunk, length: int, places: Rows) -> Flags:
    """Returns whether each occurrence is a whole sentence, as a heading is, or is marked as a name by a capital."""
    is_whole = (chunk.spellings[places - 1] == END) & (chunk.spellings[places + length] == END)
    is_marked = corpus.is_capital[chunk.spellings[places]] & ~words.is_name[chunk.words[places]]
    return is_whole | (is_marked & (chunk.words[places - 1] != BREAK))


def _keyed(
    chunk: Chunk, words: WordStatistics, by_lemma: Hasher, by_root: Hasher
) -> Iterator[tuple[int, Rows, Keys, Flags]]:
    """Yields each length with its sequences' places, their keys, and whether each sequence is open.

    Open sequences have keys of their own, so that `a side` is no form of `aside`.
    """
    is_function, contractions = words.is_function[chunk.words], words.is_contraction[chunk.words].cumsum()
    for length, places, keys in chain(
        islice(by_lemma.ngrams(chunk.words), 1), islice(by_root.ngrams(chunk.words), 1, None)
    ):
        lasts = places + length - 1
        is_open = is_function[places] | is_function[lasts] | (contractions[lasts] > contractions[places])
        yield length, places, np.where(is_open, keys ^ _OPEN_SALT, keys), is_open


def _worth_counting(corpus: Corpus, words: WordStatistics, by_lemma: Hasher, by_root: Hasher) -> Keys:
    """Returns the keys of the sequences that have two votes. An occurrence gives one vote, or two if it stands out."""
    tally, is_bracket = Tally(), np.array([one.strip() in ("(", "（") for one in corpus.spellings])
    for chunk in corpus:
        is_edge, votes = words.is_function[chunk.words] | (chunk.words == BREAK), []
        for length, places, keys, is_open in _keyed(chunk, words, by_lemma, by_root):
            if length == 1:
                votes += [keys, keys]
                continue
            # What a bracket follows may be defined there.
            votes += [keys[~is_open], keys[~is_open & is_bracket[chunk.spellings[places + length]]]]
            if length <= LONE_WORDS:
                is_delimited = is_edge[places - 1] & is_edge[places + length]
                is_apart = is_set_apart(corpus, words, chunk, length, places)
                votes += [keys[is_delimited & ~is_open], np.repeat(keys[is_apart & is_open], 2)]
        tally.add(np.concatenate(votes))
    tally.keep(MAX_CANDIDATES, 2)
    return tally.keys
