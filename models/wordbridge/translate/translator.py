"""Looks words up in one version of one pair."""

import os
from collections.abc import Iterable

from wordbridge import limits
from wordbridge.errors import ConflictError, InputError, TooLargeError
from wordbridge.retrieval.rules import check_rule
from wordbridge.store.home import Store
from wordbridge.translate.answers import Answer, Translation
from wordbridge.translate.catalog import Catalog
from wordbridge.translate.routes import Route
from wordbridge.translate.suggestions import suggest

BACK_TRANSLATIONS = 3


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
        self, word: str, k: int = 10, retrieval: str | None = None, *, back_translations: bool = False
    ) -> Answer:
        """The best k translations. An unknown word gets none, but spelling suggestions."""
        (answer,) = self.induce((word,), k, retrieval, back_translations=back_translations)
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
    ) -> list[Answer]:
        """One answer per word, in order.

        `min_confidence` and `mutual` remove translations from the best k: those less likely than
        that, and those whose own first answer is not the word. The user's own pairs pass both.
        """
        self._check(words, k, retrieval, min_confidence)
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
        for answer, translations in zip(known, self._route.rank(rows, k, retrieval), strict=True):
            if min_confidence:
                translations = [entry for entry in translations if (entry.confidence or 0) >= min_confidence]
            answer.translations = translations
        if mutual or back_translations:
            self._look_back(known, retrieval, mutual, back_translations)
        return answers

    def _check(self, words: Iterable[str], k: int, retrieval: str | None, min_confidence: float | None) -> None:
        if isinstance(words, str):
            raise InputError("induce takes a list of words; use translate for one")
        if not 1 <= k <= limits.K:
            raise InputError(f"k must be from 1 to {limits.K}")
        check_rule(retrieval)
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
        rows = [row for row in found.values() if row is not None]
        back: dict[str, list[Translation]] = dict(
            zip(found, reverse.rank(rows, BACK_TRANSLATIONS, retrieval), strict=True)
        )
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
