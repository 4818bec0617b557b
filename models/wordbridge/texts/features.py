"""The weak signs by which a candidate is told to be a term. None rests on a list of one language's words."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import regex
from anyascii import anyascii
from scipy import sparse

from wordbridge.model.arrays import NO_ROW, Rows, picked
from wordbridge.store.corpus import BREAK
from wordbridge.term_kinds import TERM
from wordbridge.texts.candidates import TermCandidates
from wordbridge.texts.corpus import Corpus
from wordbridge.texts.usage import Usage
from wordbridge.texts.words import UNLISTED_SHARE, Flags, Values, WordStatistics

Feature = tuple[str, Values | Flags]

_CASED_SCRIPTS = [regex.compile(rf"\p{{{script}}}") for script in ("Latin", "Greek", "Cyrillic")]
SHORT_LETTERS = 5
_CODE = regex.compile(r"[\p{N}_]")


class TermFeatures:
    """The features of a text's candidates, each measured on the candidate's commonest form.

    Iterating gives each feature's name, and its value for every candidate.
    """

    def __init__(
        self,
        words: WordStatistics,
        candidates: TermCandidates,
        usage: Usage,
        abbreviations: dict[int, int],
        kinds: Rows,
        corpus: Corpus,
    ) -> None:
        self._words, self._candidates, self._usage, self._abbreviations = words, candidates, usage, abbreviations
        self._is_term, self._corpus = kinds == TERM, corpus
        self._counts = candidates.counts.astype(float)
        self._members = candidates.forms.words[candidates.commonest]
        self._lengths = (self._members != NO_ROW).sum(1)
        self._first, self._last = self._members[:, 0], picked(self._members, self._lengths[:, None] - 1)[:, 0]
        self._is_phrase = self._lengths > 1
        self._is_link = (self._members != NO_ROW) & words.is_function[self._members]
        self._has_meaning = (self._members != NO_ROW) & ~self._is_link
        self._is_content = ~words.is_function & (words.counts > 0)
        # The figures of all a word's forms together.
        self._lemma = words.lemma_rows()
        self._uses, self._general = self._by_lemma(words.counts), self._by_lemma(words.general)
        self._keyness = np.log((self._uses + 0.1) / (self._general * words.counts.sum() + 0.1))

    def __iter__(self) -> Iterator[Feature]:
        for group in (self._shape, self._rarity, self._neighbours, self._nesting, self._word_habits, self._links):
            yield from group()

    def _shape(self) -> Iterator[Feature]:
        corpus, lemmas = self._corpus, self._words.lemmas
        yield "word", ~self._is_phrase
        yield "two words", self._lengths == 2
        yield "length", np.log(self._lengths)
        yield "name or code", ~self._is_term
        # A term with capitals may be a name after all. Where every noun has a capital, capitals are no evidence.
        has_capital = np.array([one != one.lower() for one in corpus.inner_spellings]) & (not corpus.has_capital_nouns)
        yield "term with a capital", self._is_term * self._most(has_capital)
        # Lengths are counted in Latin letters, so that they suit any script.
        letters = np.array([len(anyascii(lemma)) for lemma in lemmas])
        yield "letters", self._mean(np.log1p(letters))
        yield "has a very short word", self._most(letters <= 2)
        yield "has a symbol", self._most(_are_symbols(lemmas))
        yield "has a short word that no dictionary lists", self._most(_are_short_and_unlisted(corpus))
        is_defined = np.zeros(len(self._counts), bool)
        is_defined[[*self._abbreviations, *self._abbreviations.values()]] = True
        yield "abbreviated", is_defined

    def _rarity(self) -> Iterator[Feature]:
        rarity = -np.log10(self._general)
        yield "count", np.log(self._counts)
        yield "phrase met once", self._is_phrase & (self._counts == 1)
        yield "rarity of the commonest word", self._least(rarity)
        yield "rarity of the rarest word", self._most(rarity.clip(3.5, 5.5))
        yield "only unlisted words", self._least(self._words.general <= UNLISTED_SHARE)
        yield "least keyness", self._least(self._keyness.clip(0, 3.5))
        yield "evenness", self._most(self._words.evenness)

    def _neighbours(self) -> Iterator[Feature]:
        """Yields the features of the words beside a candidate.

        The name of a thing follows function words, ends clauses, and has many different neighbours.
        """
        words, left, right = self._words, self._usage.left, self._usage.right
        is_break = np.arange(len(words.counts)) == BREAK
        yield "ends clauses", np.log1p(right @ is_break)
        yield "begins clauses", np.log(self._beside(left, is_break) + 0.02)
        yield "follows function words", np.log1p(left @ words.is_function)
        yield "variety on the left", np.log(np.diff(left.indptr) / self._counts)
        yield "variety on the right", np.log(np.diff(right.indptr) / self._counts)
        yield "before a verb or preposition", self._beside(right, words.before_determiner)
        # For each word, how specific to the subject are the words that usually follow it.
        keyness = self._keyness.clip(0, 5) * self._is_content
        leads_to = (words.following @ keyness + 5) / (words.following @ self._is_content + 3)
        yield "left neighbours lead to key words", self._beside(left, leads_to)
        yield "right neighbours lead to key words", self._beside(right, leads_to)

    def _nesting(self) -> Iterator[Feature]:
        usage, counts = self._usage, self._counts
        yield "free uses of a phrase", self._is_phrase * np.log1p(counts - usage.nested)
        yield (
            "inside one longer phrase",
            self._is_phrase * (usage.container > 1) * (usage.container / counts).clip(0, 1) ** 4,
        )
        yield "cohesion", self._is_phrase * (np.log(counts) - self._least(np.log1p(self._uses)))

    def _word_habits(self) -> Iterator[Feature]:
        """Yields how the candidate's own words behave elsewhere. That helps even for a candidate that occurs once."""
        words, following, is_content = self._words, self._words.following, self._is_content
        yield "first word follows determiners", np.log(words.after_determiner[self._first] + 0.01)
        yield "first word modifies", self._is_phrase * ((following @ is_content + 1) / (words.counts + 3))[self._first]
        yield "last word ends clauses", np.log(words.last[self._last] + 0.01)
        yield "has a word that takes objects", self._most(words.before_determiner)
        after_nouns = ((words.after_determiner * is_content) @ following + 0.8) / (is_content @ following + 3)
        yield "least like a noun", self._least((following @ after_nouns + 0.5) / (words.counts + 2))
        numbered = np.where(self._is_phrase, 0, self._usage.before_number / (self._counts + 1))
        yield (
            "has a word that numbers follow",
            self._most(self._by_lemma(np.bincount(self._first, numbered, len(is_content)))),
        )
        is_edge = ~is_content
        is_free = self._beside(self._usage.left, is_edge) * self._beside(self._usage.right, is_edge)
        weights = is_free * (self._is_phrase & (self._counts > 1) & ~self._candidates.is_open)
        ends = self._by_lemma(np.bincount(self._last, weights, len(is_content)))
        yield "last word ends other phrases", self._is_phrase * ((ends + 0.05) / (self._uses + 5))[self._last]

    def _links(self) -> Iterator[Feature]:
        """Yields the features of a candidate's inner function words.

        A term's inner function words are the few that join nouns, such as `of`.
        """
        words, members, is_link = self._words, self._members, self._is_link
        joins = ((self._is_content * words.after_determiner) @ words.following + 0.2) / (words.counts + 1)
        yield "function words join nouns", np.where(is_link, joins[members], 1).min(1) * is_link.any(1)
        rarity = np.log(words.counts.sum() / np.maximum(1, words.counts))
        yield "rarest function word", np.where(is_link, rarity[members], 0).max(1)

    def _by_lemma(self, values: np.ndarray) -> Values:
        return np.bincount(self._lemma, values, len(values))[self._lemma].astype(float)

    def _beside(self, neighbours: sparse.csr_array, values: np.ndarray) -> Values:
        """Returns the mean over each candidate's neighbours, and over one more that is the average neighbour."""
        sums = neighbours @ values.astype(float)
        return (sums + sums.sum() / self._counts.sum()) / (self._counts + 1)

    def _mean(self, values: np.ndarray) -> Values:
        """Returns the mean of the values over each candidate's content words."""
        return (values[self._members] * self._has_meaning).sum(1) / np.maximum(1, self._has_meaning.sum(1))

    def _least(self, values: np.ndarray) -> Values:
        """Returns the least of the values over each candidate's content words."""
        return np.where(self._has_meaning, values[self._members], values.max()).min(1).astype(float)

    def _most(self, values: np.ndarray) -> Values:
        """Returns the greatest of the values over each candidate's content words."""
        return np.where(self._has_meaning, values[self._members], values.min()).max(1).astype(float)


def _are_short_and_unlisted(corpus: Corpus) -> Flags:
    """Returns which words are short and not in the dictionary.

    Such a word is mostly a formula's variable, or a word that was cut short.
    """
    if (dictionary := corpus.analyzer.dictionary) is None:
        return np.zeros(len(corpus.words), bool)
    return np.array(
        [len(word) <= SHORT_LETTERS and not all(map(dictionary.has, word.split("-"))) for word in corpus.words]
    )


def _are_symbols(words: list[str]) -> Flags:
    """Returns which words have a digit, or letters of an alphabet that is not the text's own, as formulas do."""
    scripts = [frozenset(n for n, script in enumerate(_CASED_SCRIPTS) if script.search(word)) for word in words]
    ((own, _),) = Counter(scripts).most_common(1)
    return np.array([not used <= own or bool(_CODE.search(word)) for word, used in zip(words, scripts, strict=True)])
