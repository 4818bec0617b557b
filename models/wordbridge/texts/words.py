"""How a text uses each of its words: which are function words, which behave as nouns, and which are forms of one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wordbridge.analysis.shapes import is_word
from wordbridge.analysis.tokens import is_contraction
from wordbridge.model.arrays import Rows, distinct
from wordbridge.store.corpus import BREAK, END
from wordbridge.texts.corpus import Corpus
from wordbridge.texts.inflections import lemmas_and_roots

Values = NDArray[np.float64]
Flags = NDArray[np.bool_]

# About a page. A subject's own words gather on a few pages, while function words are on all.
PAGE_TOKENS = 600
# A function word is frequent, and very even; or fairly even, and hardly ever the last of a clause.
FUNCTION_SHARE, VERY_EVEN, FAIRLY_EVEN, SELDOM_LAST = 8e-4, 0.85, 0.72, 0.04
# Shares of the general language: a rarer word is hardly ever a function word, and a more frequent word always is.
GENERAL_RARE, GENERAL_FREQUENT = 2e-4, 3e-3
# From this share of the general language, a word is a function word if it hardly ever ends a clause or a sentence.
GENERAL_COMMON, NEVER_LAST = 4e-4, 0.015
# A word hardly ever ends a sentence if it does so at most this share of the expected times. At least this many must be
# expected.
NEVER_FINAL, MIN_EXPECTED_FINALS = 0.15, 3
# An evenly spread word that neither ends sentences nor follows determiners is a function word, even if it is rare in
# the general language: `shall` in law.
GENERAL_AUXILIARY, SELDOM_DETERMINED = 2e-5, 0.08
# An evenly spread word still belongs to the subject if it is this many times more frequent here than in general.
KEY_RATIO = 6.0
# A word also belongs to the subject if this share of its uses stand before one content word, as `heart` does before
# `failure`.
BOUND_SHARE = 0.4
# A word also belongs to the subject if this share of its uses follow a determiner.
NOUN_SHARE = 0.35
# With no figures for the language: function words are the most frequent, and make up at most this share of any text.
FUNCTION_MASS = 0.5
# The share of a word that wordfreq's list lacks, and that of a hyphenated word beside its rarest piece.
UNLISTED_SHARE, HYPHENATED = 5e-9, 0.2
MIN_COVERED = 0.1
# A word's figures are smoothed with this many uses of the average word that has the same last letters.
PRIOR_USES, ENDING_LETTERS = 3.0, 3
# A noun often ends a clause. A verb seldom does, and stands before its object's determiner.
NOUN_LAST, VERB_LAST, VERB_BEFORE_DETERMINER = 0.15, 0.12, 0.08


@dataclass(frozen=True)
class WordStatistics:
    """How a text uses each of its words.

    Each array is indexed by the corpus's numbers for its words. Shares are of the word's own uses.
    """

    counts: Rows
    general: Values  # The word's share of the general language.
    is_function: Flags
    is_contraction: Flags
    is_name: Flags  # Nearly always has a capital, as all nouns do in some languages.
    evenness: Values  # The pages that have the word, as a share of those that would have it by chance.
    after_determiner: Values
    before_determiner: Values
    last: Values  # The share that ends a clause.
    following: sparse.csr_array  # Words by the words after them: how often.
    lemmas: list[str]
    roots: list[str]  # Coarser than lemmas: a participle has its verb's.

    @classmethod
    def of(cls, corpus: Corpus, uses_frequencies: bool = True) -> "WordStatistics":
        following, evenness, is_name, finals = _count(corpus)
        counts, uses = corpus.counts, np.maximum(1, corpus.counts)
        ends = following[:, [BREAK]].toarray()[:, 0]
        general = _general_shares(corpus) if uses_frequencies else None
        is_function = _function_words(corpus, following, evenness, ends / uses, finals, general)
        is_content = ~is_function & (counts > 0)
        determiner = _determiners(corpus, following, is_function)
        after, before, last = (
            _smoothed(corpus, times, is_content) for times in (determiner @ following, following @ determiner, ends)
        )
        if general is None:
            general = _guessed_shares(corpus, evenness)
        is_verb = (last < VERB_LAST) & (before > VERB_BEFORE_DETERMINER)
        lemmas = lemmas_and_roots(corpus, is_function, last >= NOUN_LAST, is_verb)
        flags = is_function, np.array(list(map(is_contraction, corpus.words))), is_name
        return cls(counts, general, *flags, evenness, after, before, last, following, *lemmas)

    def lemma_rows(self) -> Rows:
        """Returns for each word the most frequent word that has its lemma."""
        order = np.argsort(-self.counts, kind="stable").tolist()
        rows = {self.lemmas[row]: row for row in reversed(order)}
        return np.array([rows[lemma] for lemma in self.lemmas])


def pages_by_chance(counts: Rows, tokens: int) -> Values:
    """Returns how many pages would hold something that is scattered so many times."""
    pages = max(1.0, tokens / PAGE_TOKENS)
    return pages * -np.expm1(-np.maximum(1, counts) / pages)


def _general_shares(corpus: Corpus) -> Values | None:
    """Returns the words' shares of the general language, unless they are known only for another of its scripts."""
    if (frequencies := corpus.analyzer.frequencies) is None:
        return None
    shares = np.array(frequencies.shares([word.strip("'") for word in corpus.words]))
    if corpus.counts[shares > 0].sum() < MIN_COVERED * corpus.counts.sum():
        return None
    # wordfreq cuts words at their hyphens, so it lists only the pieces.
    for row, word in enumerate(corpus.words):
        if "-" in word:
            shares[row] = HYPHENATED * min(map(frequencies.share, word.split("-")))
    return np.maximum(UNLISTED_SHARE, shares)


def _count(corpus: Corpus) -> tuple[sparse.csr_array, Values, Flags, Values]:
    """Returns the counts of neighbours, each word's evenness, whether it is a name, and how many sentences it ends."""
    size = len(corpus.words)
    following = sparse.csr_array((size, size), dtype=np.float32)
    pages, capitals, inside, finals = np.zeros((4, size))
    for chunk in corpus:
        words = chunk.words
        following += sparse.coo_array((np.ones(len(words) - 1, np.float32), (words[:-1], words[1:])), (size, size))
        page = (chunk.start + np.arange(len(words))) // PAGE_TOKENS
        pages += np.bincount(distinct(page * size + words) % size, minlength=size)
        places = np.flatnonzero(words[:-1] != BREAK) + 1
        inside += np.bincount(words[places], minlength=size)
        capitals += np.bincount(words[places], corpus.is_capital[chunk.spellings[places]], size)
        is_final = corpus.is_stop[chunk.spellings[1:-1]] & (chunk.spellings[2:] == END)
        finals += np.bincount(words[:-2][is_final], minlength=size)
    evenness = np.minimum(1, pages / pages_by_chance(corpus.counts, len(corpus.files.tokens)))
    return following, evenness, capitals > 0.9 * inside, finals


def _function_words(
    corpus: Corpus, following: sparse.csr_array, evenness: Values, last: Values, finals: Values, general: Values | None
) -> Flags:
    """Returns which words are function words. `last` is a share of each word's uses, and `finals` a count."""
    counts, total = corpus.counts, max(1, corpus.counts.sum())
    is_frequent = counts >= max(5, FUNCTION_SHARE * total)
    is_even = is_frequent & ((evenness >= VERY_EVEN) | ((evenness >= FAIRLY_EVEN) & (last < SELDOM_LAST)))
    if general is None:
        order = np.argsort(-counts, kind="stable")
        is_even[order[counts[order].cumsum() > FUNCTION_MASS * total]] = False
        is_certain, is_likely = np.zeros(len(counts), bool), is_even
    else:
        is_certain = general >= GENERAL_FREQUENT
        is_likely = is_even & (general >= GENERAL_RARE) & (counts < KEY_RATIO * general * total)
    determined = _determiners(corpus, following, is_certain | is_likely) @ following / np.maximum(1, counts)
    is_likely &= determined < NOUN_SHARE
    if general is not None:
        by_chance = counts * finals[1:].sum() / total
        is_never_final = (by_chance >= MIN_EXPECTED_FINALS) & (finals <= NEVER_FINAL * by_chance)
        is_certain |= (general >= GENERAL_COMMON) & ((last <= NEVER_LAST) | is_never_final) & (determined < NOUN_SHARE)
        is_auxiliary = is_frequent & (evenness >= FAIRLY_EVEN) & is_never_final & (determined < SELDOM_DETERMINED)
        is_likely |= is_auxiliary & (general >= GENERAL_AUXILIARY)
    partners = following.multiply(~(is_certain | is_likely) & (counts > 0)).tocsr().max(axis=1).toarray().ravel()
    is_function = is_certain | (is_likely & (partners < np.maximum(5, BOUND_SHARE * counts)))
    if cutter := corpus.cutter:
        is_analysed = np.array([not word.isascii() for word in corpus.words])
        is_grammar = np.array([not cutter.is_nominal(word) for word in corpus.words])
        is_function = is_function & (is_certain | ~is_analysed) | is_grammar
    is_function |= np.array([not is_word(word) or is_contraction(word) for word in corpus.words])  # l', 's, don't
    is_function[BREAK] = False
    return is_function


def _determiners(corpus: Corpus, following: sparse.csr_array, is_function: Flags) -> Values:
    """Returns how much each word is a determiner: near 1 for a function word that only content words follow."""
    before_content = following @ (~is_function & (corpus.counts > 0)) / np.maximum(1, corpus.counts)
    return np.where(is_function, before_content**4, 0)


def _smoothed(corpus: Corpus, times: Values, is_content: Flags) -> Values:
    """Returns each word's share of such uses. A rare word has that of the words with its ending."""
    endings = np.unique([word[-ENDING_LETTERS:] for word in corpus.words], return_inverse=True)[1]
    # Without this limit, one frequent word would decide the figure of its whole ending.
    weights = np.minimum(corpus.counts, PRIOR_USES) * is_content
    shares = times / np.maximum(1, corpus.counts)
    mean = (weights @ shares) / max(1, weights.sum())
    by_ending = (np.bincount(endings, weights * shares) + PRIOR_USES * mean) / (
        np.bincount(endings, weights) + PRIOR_USES
    )
    smoothed = (times + PRIOR_USES * by_ending[endings]) / (corpus.counts + PRIOR_USES)
    smoothed[BREAK] = 0
    return smoothed


def _guessed_shares(corpus: Corpus, evenness: Values) -> Values:
    """Estimates the words' shares of the general language from the text alone.

    A word is taken to be rarer if it is long, or if it gathers on a few pages.
    """
    lengths = np.array([len(word) for word in corpus.words])
    usual = np.average(lengths, weights=corpus.counts + 1e-9)
    by_use = np.maximum(1, corpus.counts) / max(1, corpus.counts.sum()) * evenness**4
    return np.sqrt(by_use * 1e-4 * 0.1 ** np.minimum(3, 2 * np.maximum(0, lengths / max(1, usual) - 0.8))).clip(1e-8)
