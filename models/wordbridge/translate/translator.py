"""Looks words up in one version of one pair."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, overload

import numpy as np
from numpy.typing import NDArray

from wordbridge import limits
from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.matching import composed
from wordbridge.budget import charge
from wordbridge.errors import ConflictError, InputError, TooLargeError
from wordbridge.memory.report import Inconsistency
from wordbridge.progress import SILENT
from wordbridge.projects.records import open_project
from wordbridge.retrieval.rules import check_rule
from wordbridge.store.terms import required
from wordbridge.term_kinds import KindChoice
from wordbridge.terminology.findings import Annotation, Findings
from wordbridge.translate.answers import Answer, Expansion, Translation, set_missing_project
from wordbridge.translate.catalog import Catalog
from wordbridge.translate.concordance import DEFAULT_LINES, Concordance, concordance
from wordbridge.translate.consistency import inconsistencies
from wordbridge.translate.examples import add_examples
from wordbridge.translate.expanding import expander
from wordbridge.translate.headwords import Headwords
from wordbridge.translate.judged import first_unjudged
from wordbridge.translate.known_names import is_doubtful_name, without_unrelated, write_in_target_script
from wordbridge.translate.misspellings import MISSPELLINGS
from wordbridge.translate.names import SURE_OF_NAME, may_be_name
from wordbridge.translate.neighbors import Neighbor, Neighbors, neighbors
from wordbridge.translate.pair_direction import PairDirection
from wordbridge.translate.running_words import (
    bare_spelling,
    contraction_parts,
    join_contraction,
    keep_acronym,
    keep_capitals,
    localize_number,
)
from wordbridge.translate.suggestions import suggest
from wordbridge.translate.termbase_follower import TermbaseFollower
from wordbridge.translate.text_words import TextWord

BACK_TRANSLATIONS = 3
# The widths of the two kinds of table, then the most that each depth of search gives.
DISTINCT_DEPTHS = (10, 20, 50, limits.K)
# No guess is certain, even if the word that it is taken for has an approved translation.
SUREST_GUESS = 0.95


class Translator:
    """Safe to share between threads. It keeps the version that it opened, but follows the glossary."""

    def __init__(
        self,
        direction: PairDirection,
        neighbors: Callable[[str, int, str | None], Neighbors] | None = None,
        termbase: TermbaseFollower | None = None,
    ) -> None:
        self._direction, self._neighbors, self._termbase = direction, neighbors, termbase

    @classmethod
    def open(
        cls, src: str, tgt: str, home: str | os.PathLike[str] | None = None, *, project: str | None = None
    ) -> "Translator":
        """Opens a pair. By default, the store's folder and the project are those that the command line uses."""
        catalog = Catalog(open_project(home, project))
        return cls(
            catalog.direction(src, tgt), partial(neighbors, catalog, src, partner=tgt), catalog.termbase(src, tgt)
        )

    @property
    def version(self) -> str:
        return self._direction.version

    @property
    def via(self) -> str | None:
        """The space, or the language in the middle, when the pair is not trained directly."""
        return self._direction.via

    def translate(
        self,
        word: str,
        k: int = 10,
        retrieval: str | None = None,
        *,
        min_confidence: float | None = None,
        mutual: bool = False,
        back_translations: bool = False,
        guess: bool = False,
        distinct: bool = False,
        examples: bool = False,
    ) -> Answer:
        """The best k translations. A word outside the vocabulary also gets spelling suggestions."""
        (answer,) = self.induce(
            (word,),
            k,
            retrieval,
            min_confidence=min_confidence,
            mutual=mutual,
            back_translations=back_translations,
            guess=guess,
            distinct=distinct,
            examples=examples,
        )
        if answer.matched is None:
            answer.suggestions = suggest(word, self._direction)
        return answer

    def translate_at_once(self, word: str, k: int) -> Answer | None:
        """Returns the default answer if it only has to be read from a table, and otherwise None.

        A server calls this in its event loop.
        """
        direction = self._direction
        if direction.model is None or len(direction.providers) > 1 or not direction.overrides.is_quick(word):
            return None
        override = direction.overrides.of(word)
        extra_depth = override.extra_depth if override else 0
        if (confidence := direction.model.tabled_confidence(word, k + extra_depth)) is None:
            return None
        if _is_plain(word):
            return direction.answer((word,), k)[0]
        if word.lower() == word:  # A contraction, or a number with separators.
            parts = contraction_parts(direction, word.strip())
            is_tabled = all(self.translate_at_once(part, k) for part in parts)
            return self._answers([word], k, None, False, False)[0] if is_tabled else None
        if not (word.istitle() and word.isalpha() and confidence >= SURE_OF_NAME) or extra_depth:
            return None
        # Only the dictionaries know what is a name, and they take a while to load.
        if not all(analyzer_for(language).is_loaded for language in direction.languages):
            return None
        return self._answers([word], k, None, False, False)[0]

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
        examples: bool = False,
        headwords: bool = False,
    ) -> list[Answer]:
        """One answer per word, in order.

        With `guess`, a word outside the vocabulary is answered too. `distinct` keeps the best form of each lemma.
        `min_confidence` and `mutual` remove translations from the best k: those less likely than
        that, and those whose own first answer is not the word. The user's own pairs pass all three.
        `examples` adds a sentence for the word and each translation, where a language was made from documents.
        `headwords` gives one answer for each lemma, in dictionary form, and none for a function word or a name.
        """
        self._check(words, k, retrieval, min_confidence, guess)
        bare = typed = list(words)
        if typed and max(map(len, typed)) > limits.WORD_LENGTH:
            raise TooLargeError(f"a word may have at most {limits.WORD_LENGTH} characters")
        if not (retrieval or all(map(str.isalnum, typed))):
            bare = [word if word.isalnum() else bare_spelling(self._direction, word, guess) for word in typed]
        if headwords:
            look_up = partial(self._answers, retrieval=retrieval, guess=guess, distinct=False)
            answers = Headwords(self._direction).answers(bare, k, look_up)
        else:
            answers = self._answers(bare, k, retrieval, guess, distinct)
        if min_confidence:
            for answer in answers:
                answer.translations = [one for one in answer.translations if (one.confidence or 0) >= min_confidence]
        if mutual or back_translations:
            self._apply_back_translations(answers, retrieval, mutual, back_translations)
        if examples:
            add_examples(self._direction, answers)
        if retrieval is None and self._direction.memory:
            self._direction.add_segments(answers, examples)
        if bare != typed and not headwords:
            for answer, word in zip(answers, typed, strict=True):
                answer.word = word
        return answers

    def expand(self, query: str) -> Expansion:
        """Returns a search query's terms with weighted alternatives in the target language, and a Lucene query."""
        assert self._termbase is not None
        return expander(self._direction, self._termbase, Translator(self._direction).induce).expand(query)

    def concordance(
        self, word: str, translation: str | None = None, *, offset: int = 0, limit: int = DEFAULT_LINES
    ) -> Concordance:
        """Returns the aligned segments that have a term, or have it opposite `translation`, with both marked."""
        return concordance(self._direction, word, translation, offset, limit)

    def consistency(self, *, examples: int = limits.VARIANT_EXAMPLES) -> list[Inconsistency]:
        """Returns the terms and then the segments that the memory translates in several ways, the worst first."""
        return inconsistencies(self._direction, examples)

    @overload
    def annotate(self, text: str, *, every_word: Literal[False] = False) -> list[Annotation]: ...

    @overload
    def annotate(self, text: str, *, every_word: Literal[True], k: int = ...) -> list[TextWord]: ...

    def annotate(
        self, text: str, *, every_word: bool = False, k: int = limits.EVERY_WORD_K
    ) -> list[Annotation] | list[TextWord]:
        """Returns the uses of the glossary's terms in a text, in any inflection. The longest term wins.

        With `every_word`, it returns each word or longest known phrase, with its lemma and its best k translations.
        """
        assert self._termbase is not None
        if not every_word:
            return self._termbase.latest().annotate(text)
        from wordbridge.translate.every_word import every_word as words_of

        look_up = partial(self.induce, k=k, guess=self._direction.can_guess)
        return words_of(self._direction, self._termbase.latest(), text, k, look_up)

    def check(self, segments: Iterable[Sequence[str]] | os.PathLike[str] | str, encoding: str = "utf-8") -> Findings:
        """Returns the findings of pairs of a source and a target, or of the translated file or folder at this path.

        It raises if the glossary is empty, or if the file has no translation to check.
        """
        from wordbridge.formats.input_files import files_at
        from wordbridge.translate.segments import of_files, of_pairs

        assert self._termbase is not None
        if isinstance(segments, str | os.PathLike):
            name = str(Path(segments))
            pairs = of_files(files_at(Path(name), name, encoding), name, *self._termbase.languages, SILENT)
            return self._termbase.new_check().as_list(pairs, is_whole=True)
        return self._termbase.new_check().as_list(of_pairs(segments), is_whole=False)

    def check_texts(self, source: str, target: str) -> Findings:
        """Returns the findings of a text and its translation, whose sentences it aligns."""
        from wordbridge.translate.segments import of_texts, sentences_of_text

        assert self._termbase is not None
        original, translation = map(sentences_of_text, (source, target), self._termbase.languages)
        return self._termbase.new_check().as_list(of_texts(original, translation, SILENT), is_whole=True)

    def neighbors(self, word: str, k: int = 10, *, space: str | None = None) -> list[Neighbor]:
        """The nearest source words; with `space`, those of all its members. An unknown word has none."""
        self._check((), k, None, None, False)
        assert self._neighbors is not None
        return self._neighbors(word, k, space).found

    def embed(self, words: str | Iterable[str], *, guess: bool = False) -> NDArray[np.float32]:
        """Unit vectors of source words in the shared space: a row for each, or one vector for one string.

        The translator of the other direction gives those of the target words. An unknown word raises, unless `guess`.
        """
        asked = [words] if isinstance(words, str) else list(words)
        vectors = self._direction.required_model("a shared space").embed(asked, guess)
        return vectors[0] if isinstance(words, str) else vectors

    def terms(
        self, top: int | None = None, *, unreviewed: bool = False, only_new: bool = False, kind: KindChoice = "term"
    ) -> list[str]:
        """Returns the source documents' terms, the likeliest first, less those that the glossary ignores.

        `unreviewed` also leaves out those that have an approved or a rejected translation. `only_new` gives those
        that the pair's latest documents brought. `kind` asks for the names, the code or all in their place.
        """
        direction = self._direction.own
        direction.source.check_documents()
        terms = required(direction.source.terms, "the source language")
        rows = terms.listed(direction.overrides.ignored, only_new, kind)
        return first_unjudged(direction, terms.words, rows, top) if unreviewed else terms.words.take(rows[:top])

    def _answers(self, words: list[str], k: int, retrieval: str | None, guess: bool, distinct: bool) -> list[Answer]:
        direction = self._direction
        answers = self._distinct(words, k, retrieval) if distinct else direction.answer(words, k, retrieval)
        if guess:
            self._guess(list(filter(self._needs_a_guess, answers)), k, distinct)
        if retrieval is None:
            for answer in answers:
                if not _is_plain(answer.word):
                    self._adjust_special_word(answer, k, guess, distinct)
        if stack := self._direction.stack:
            for answer in answers:  # A name that stays as it is has come from no provider.
                set_missing_project(answer.translations, stack.project)
        return answers

    def _needs_a_guess(self, answer: Answer) -> bool:
        """Returns whether a word has no answer of its own.

        A term of a memory may stand in no segment, and be unknown to the model too.
        """
        if answer.matched is None:
            return True
        model = self._direction.model
        return not answer.translations and model is not None and not model.source_words.has(answer.word)

    def _adjust_special_word(self, answer: Answer, k: int, guess: bool, distinct: bool) -> None:
        """Corrects the answer of a contraction, a number, an acronym or a name."""
        direction = self._direction
        join_contraction(direction, answer, lambda words: self._answers(words, k, None, guess, distinct))
        localize_number(direction, answer)
        if not may_be_name(answer.word.strip()):
            return
        keep_acronym(direction, answer)
        if is_doubtful_name(direction, answer) and not direction.is_in_segments(answer.word):
            entries = without_unrelated(direction, answer)
            answer.translations = (self._one_per_lemma(entries) if distinct else entries)[:k]
        write_in_target_script(direction, answer)
        keep_capitals(direction, answer)

    def _guess(self, answers: list[Answer], k: int, distinct: bool) -> None:
        if not answers:
            return
        guesses = self._direction.guess(
            [composed(answer.word.strip()) for answer in answers], limits.K if distinct else k
        )
        # A part that has parts itself would never end, so only those shorter than their whole are looked into.
        parts = {
            part: None
            for answer, guess in zip(answers, guesses, strict=True)
            if guess
            for part in guess.parts
            if len(part) < len(answer.word) or guess.basis in MISSPELLINGS
        }
        answered = dict(zip(parts, self._answers(list(parts), k, None, True, distinct), strict=True))
        for answer, guess in zip(answers, guesses, strict=True):
            if guess:
                answer.status, answer.basis = "guessed", guess.basis
                answer.parts = [answered[part] for part in guess.parts if part in answered]
                entries = self._one_per_lemma(guess.translations)[:k] if distinct else guess.translations
                if guess.basis in MISSPELLINGS:
                    entries = self._direction.overrides.allowed(answer.word, _as_a_guess(answer.parts))
                charge("translations", sum(len(part.translations) for part in answer.parts))
                # Copies, since equal words share a guess, and filters must not change one through the other.
                answer.translations = [entry.changed(origin="guess") for entry in entries]

    def _distinct(self, words: list[str], k: int, retrieval: str | None) -> list[Answer]:
        """Returns one translation for each lemma. It searches deeper only for the words that have too few."""
        found: dict[int, Answer] = {}
        short = list(range(len(words)))
        for depth in (depth for depth in DISTINCT_DEPTHS if depth >= k):
            answers = dict(
                zip(short, self._direction.answer([words[place] for place in short], depth, retrieval), strict=True)
            )
            short = []
            for place, answer in answers.items():
                may_have_more = len(answer.translations) == depth
                answer.translations = self._one_per_lemma(answer.translations)[:k]
                if may_have_more and len(answer.translations) < k:
                    short.append(place)
            found |= answers
        return list(found.values())

    def _one_per_lemma(self, entries: list[Translation]) -> list[Translation]:
        lemmas = [self._direction.lemma_of(entry.word) for entry in entries]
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
        if retrieval and self._direction.memories:
            self._direction.required_model(f"the retrieval rule {retrieval}")
        if guess and retrieval is not None:
            raise ConflictError("only the default ranking guesses; leave out the retrieval rule")
        if not min_confidence:
            return
        if not 0 <= min_confidence <= 1:
            raise InputError("the minimum confidence must be from 0 to 1")
        if retrieval is not None:
            raise ConflictError("only the default ranking has confidences; leave out the retrieval rule")
        if not self._direction.calibrated:
            raise ConflictError(
                "this pair has no confidences, which need direct training with a few hundred dictionary pairs; "
                "filter by mutual agreement instead",
                code="no-confidences",
            )

    def _apply_back_translations(
        self, answers: list[Answer], retrieval: str | None, mutual: bool, listed: bool
    ) -> None:
        words = list({entry.word: None for one in answers for entry in one.translations})
        # A translation from the segments need not be in the vocabulary.
        if self._direction.memory and retrieval is None:
            returning = Translator(self._direction.reverse).induce(words, BACK_TRANSLATIONS, guess=True)
        else:
            returning = self._direction.reverse.answer(words, BACK_TRANSLATIONS, retrieval)
        back = {one.word: one.translations for one in returning}
        for answer in answers:
            if mutual:
                answer.translations = [
                    entry
                    for entry in answer.translations
                    if entry.origin == "dictionary"
                    or any(first.word in (answer.matched or answer.word, answer.term) for first in back[entry.word][:1])
                ]
            if listed:
                for entry in answer.translations:
                    entry.back_translations = [returned.word for returned in back[entry.word]]


def _is_plain(word: str) -> bool:
    """Returns whether it can be no name, no contraction and no number with separators."""
    if word.lower() != word:
        return False
    if word.isalnum() or not any(map(str.isalnum, word)):
        return True
    return word[0].isalpha() and "'" not in word and "’" not in word


def _as_a_guess(variants: list[Answer]) -> list[Translation]:
    """Returns the first variant's translations, with their confidences divided by the number of variants."""
    return [
        one.changed(confidence=one.confidence and round(min(one.confidence, SUREST_GUESS) / len(variants), 4))
        for one in variants[0].translations
    ]
