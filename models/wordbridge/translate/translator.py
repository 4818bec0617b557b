"""Looks words up in one version of one pair."""

import os
from collections.abc import Iterable
from copy import copy

from wordbridge import limits
from wordbridge.errors import ConflictError, InputError, TooLargeError
from wordbridge.retrieval.rules import check_rule
from wordbridge.spelling.matching import composed
from wordbridge.store.home import Store
from wordbridge.translate.answers import Answer, Translation
from wordbridge.translate.catalog import Catalog
from wordbridge.translate.routes import Route
from wordbridge.translate.suggestions import suggest

BACK_TRANSLATIONS = 3
# The widths of the two kinds of table, then the most that each depth of search gives.
DISTINCT_DEPTHS = (10, 20, 50, limits.K)


class Translator:
    """Safe to share between threads. It keeps the version that it opened; open again for a newer one."""

    def __init__(self, route: Route) -> None:
        self._route = route

    @classmethod
    def open(cls, src: str, tgt: str, home: str | os.PathLike[str] | None = None) -> "Translator":
        """`home` is the store's folder; by default, the one that the command line uses."""
        return cls(Catalog(Store(home)).route(src, tgt))

    @property
    def version(self) -> str:
        return self._route.version

    @property
    def via(self) -> str | None:
        """The language in the middle, when the pair is answered through two others."""
        return self._route.via

    def translate(
        self,
        word: str,
        k: int = 10,
        retrieval: str | None = None,
        *,
        back_translations: bool = False,
        guess: bool = False,
        distinct: bool = False,
    ) -> Answer:
        """The best k translations. A word outside the vocabulary also gets spelling suggestions."""
        (answer,) = self.induce(
            (word,), k, retrieval, back_translations=back_translations, guess=guess, distinct=distinct
        )
        if answer.matched is None:
            answer.suggestions = suggest(word, self._route.source_words)
        return answer

    def induce(
        self,
        words: Iterable[str],
        k: int = 10,
        retrieval: str | None = None,
        *,
        min_confidence: float | None = None,
        mutual: bool = False,
        back_translations: bool = False,
        guess: bool = False,
        distinct: bool = False,
    ) -> list[Answer]:
        """One answer per word, in order.

        With `guess`, a word outside the vocabulary is answered too. `distinct` keeps the best form of each lemma.
        `min_confidence` and `mutual` remove translations from the best k: those less likely than
        that, and those whose own first answer is not the word. The user's own pairs pass all three.
        """
        self._check(words, k, retrieval, min_confidence, guess)
        answers = self._answers(words, k, retrieval, guess, distinct)
        if min_confidence:
            for answer in answers:
                answer.translations = [one for one in answer.translations if (one.confidence or 0) >= min_confidence]
        if mutual or back_translations:
            self._look_back(answers, retrieval, mutual, back_translations)
        return answers

    def _answers(
        self, words: Iterable[str], k: int, retrieval: str | None, guess: bool, distinct: bool
    ) -> list[Answer]:
        vocabulary = self._route.source_words
        answers, known, rows = [], [], []
        for word in words:
            if len(word) > limits.WORD_LENGTH:
                raise TooLargeError(f"a word may have at most {limits.WORD_LENGTH} characters")
            row = vocabulary.find(word)
            if row is None:
                answers.append(Answer(word, None, "unknown", []))
            else:
                answers.append(Answer(word, vocabulary[row], "ok", []))
                known.append(answers[-1])
                rows.append(row)
        ranked = self._distinct(rows, k, retrieval) if distinct else self._route.rank(rows, k, retrieval)
        for answer, translations in zip(known, ranked, strict=True):
            answer.translations = translations
        if guess and len(known) < len(answers):
            self._guess([answer for answer in answers if answer.matched is None], k, distinct)
        return answers

    def _guess(self, answers: list[Answer], k: int, distinct: bool) -> None:
        guesses = self._route.guess([composed(answer.word.strip()) for answer in answers], limits.K if distinct else k)
        # A part that has parts itself would never end, so only those shorter than their whole are looked into.
        parts = {
            part: None
            for answer, guess in zip(answers, guesses, strict=True)
            for part in (guess.parts if guess else ())
            if len(part) < len(answer.word)
        }
        answered = dict(zip(parts, self._answers(parts, k, None, True, distinct), strict=True))
        for answer, guess in zip(answers, guesses, strict=True):
            if guess:
                entries = self._one_per_lemma(guess.translations)[:k] if distinct else guess.translations
                # Equal words share a guess, and filters must not change one through the other.
                answer.status, answer.basis, answer.translations = "guessed", guess.basis, list(map(copy, entries))
                answer.parts = [answered[part] for part in guess.parts if part in answered]

    def _distinct(self, rows: list[int], k: int, retrieval: str | None) -> list[list[Translation]]:
        """Looks further down only for the words that have too few lemmas so far."""
        found: dict[int, list[Translation]] = {}
        short = list(dict.fromkeys(rows))
        for depth in (depth for depth in DISTINCT_DEPTHS if depth >= k):
            ranked = dict(zip(short, self._route.rank(short, depth, retrieval), strict=True))
            found |= {row: self._one_per_lemma(entries)[:k] for row, entries in ranked.items()}
            short = [row for row in short if len(found[row]) < k and len(ranked[row]) == depth]
        return [list(found[row]) for row in rows]

    def _one_per_lemma(self, entries: list[Translation]) -> list[Translation]:
        lemmas = [self._route.lemma_of(entry.word) for entry in entries]
        firsts = {lemma: place for place, lemma in reversed(list(enumerate(lemmas)))}
        return [
            entry
            for place, (entry, lemma) in enumerate(zip(entries, lemmas, strict=True))
            if firsts[lemma] == place or entry.origin == "dictionary"
        ]

    def _check(
        self, words: Iterable[str], k: int, retrieval: str | None, min_confidence: float | None, guess: bool
    ) -> None:
        if isinstance(words, str):
            raise InputError("induce takes a list of words; use translate for one")
        if not 1 <= k <= limits.K:
            raise InputError(f"k must be from 1 to {limits.K}")
        check_rule(retrieval)
        if guess and retrieval is not None:
            raise ConflictError("only the default ranking guesses; leave out the retrieval rule")
        if not min_confidence:
            return
        if not 0 <= min_confidence <= 1:
            raise InputError("the minimum confidence must be from 0 to 1")
        if retrieval is not None:
            raise ConflictError("only the default ranking has confidences; leave out the retrieval rule")
        if not self._route.calibrated:
            raise ConflictError(
                "this pair has no confidences, which need direct training with a few hundred dictionary pairs; "
                "filter by mutual agreement instead"
            )

    def _look_back(self, answers: list[Answer], retrieval: str | None, mutual: bool, listed: bool) -> None:
        reverse = self._route.reverse
        found = {entry.word: reverse.source_words.find(entry.word) for one in answers for entry in one.translations}
        rows = {word: row for word, row in found.items() if row is not None}
        back: dict[str, list[Translation]] = {word: [] for word in found}
        back.update(zip(rows, reverse.rank(list(rows.values()), BACK_TRANSLATIONS, retrieval), strict=True))
        for answer in answers:
            if mutual:
                answer.translations = [
                    entry
                    for entry in answer.translations
                    if entry.origin == "dictionary"
                    or [first.word for first in back[entry.word][:1]] == [answer.matched]
                ]
            if listed:
                for entry in answer.translations:
                    entry.back_translations = [returned.word for returned in back[entry.word]]
