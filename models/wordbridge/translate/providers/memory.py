"""Translations from a pair's memory: what stands opposite a phrase in its aligned segments."""

from collections.abc import Hashable, Sequence
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from wordbridge.analysis.matching import fold, skeleton
from wordbridge.budget import charge
from wordbridge.memory.memory import FoundPhrase, Memory
from wordbridge.translate.answers import Answer, Translation
from wordbridge.translate.providers import Guess
from wordbridge.translate.sides import WordList

if TYPE_CHECKING:
    from wordbridge.alignment.bitext import Bitext
    from wordbridge.alignment.phrases import Opposite

BASIS = "segments"
REMEMBERED_TRANSLATIONS = 20


class Support(NamedTuple):
    """How many segments have a pair of terms. `documents` name the two sides of the example, if there is one."""

    together: int
    total: int
    documents: list[str]


class MemoryProvider:
    can_guess = True

    def __init__(self, memory: Memory, source: str, target: str, version: str) -> None:
        self._memory, self._source, self._target, self.tag = memory, source, target, version
        self.calibrated = self.has_segments = memory.has_segments
        self._terms, self._target_terms = memory.terms(source), memory.terms(target)
        source_list, target_list = (WordList(terms.words, terms) for terms in (self._terms, self._target_terms))
        self.word_lists = [source_list], [target_list]

    @property
    def bitext(self) -> "Bitext":
        return self._memory.bitext(self._source)

    def turned(self) -> "MemoryProvider":
        return MemoryProvider(self._memory, self._target, self._source, self.tag)

    def find(self, word: str) -> FoundPhrase | None:
        return self._memory.find(self._source, word)

    def answers(self, words: Sequence[str], k: int, rule: str | None) -> list[Answer]:
        """Returns an answer for each word.

        A phrase outside the vocabulary gets its translations too, in case another provider knows it.
        """
        answers = []
        for word in words:
            row = self._terms.words.find(word)
            matched = None if row is None else self._terms.words[row]
            answer = Answer(word, matched, "ok" if matched else "unknown", [])
            if found := self._found_for(answer):
                answer.translations, answer.segments = self._translations(found)[:k], found.phrase.count()
            if matched and skeleton(word) != skeleton(matched) and self.find(word):
                answer.term = word.strip()  # A rare form, which the vocabulary has only under its lemma.
            answers.append(answer)
        return answers

    def guesses(self, words: Sequence[str]) -> list[Guess | None]:
        return [found and Guess(BASIS, self._translations(found), []) for found in map(self.find, words)]

    def lemma_of(self, translation: str) -> Hashable:
        row = self._target_terms.words.find(translation)
        return translation if row is None else int(self._target_terms.heads[row])

    def was_trained_on(self, word: str) -> bool:
        return False

    def add_segments(self, answer: Answer, examples: bool) -> bool:
        """Adds in how many segments the word and each translation stand, and one as the example. False if in none."""
        if not (answer.matched or answer.basis == BASIS) or not (found := self._found_for(answer)):
            return False
        phrase, answer.segments = found.phrase, found.phrase.count()
        for place, entry in enumerate(answer.translations):
            opposite = self.opposite(found, entry.word)
            entry.segments = phrase.count(opposite)
            if examples and entry.segments:
                segment = phrase.example(opposite)
                entry.source_example, entry.example = (side.text.marked(segment, [])[0] for side in self.bitext.sides)
                if place == 0:
                    answer.example = entry.source_example
        return True

    def support(self, word: str, translation: str) -> Support | None:
        """Returns the counts of a pair of terms, or None if no segment has the word."""
        if (found := self.find(word)) is None:
            return None
        phrase, opposite, provenance = found.phrase, self.opposite(found, translation), self.bitext.provenance
        numbers = provenance.documents[phrase.example(opposite)].tolist() if len(opposite.starts) else []
        names = [PurePosixPath(provenance.names[number]).name for number in numbers]
        return Support(phrase.count(opposite), phrase.count(), names)

    def opposite(self, found: FoundPhrase, translation: str) -> "Opposite":
        """Returns where a translation stands, whether it is the segments' own or anybody else's."""
        for rendering in found.renderings:
            if rendering.text == translation:
                return rendering.opposite
        charge("translations", len(translation))
        if (opposite := found.other_places.get(translation)) is None:
            opposite = found.phrase.opposite_of(translation, self.bitext.lemmatizer(1))
            if len(found.other_places) < REMEMBERED_TRANSLATIONS:
                found.other_places[translation] = opposite
        return opposite

    def _found_for(self, answer: Answer) -> FoundPhrase | None:
        """Finds an answer's word in the segments.

        The segments are asked for the very form that was typed, so that a plural gets a plural.
        """
        return self.find(answer.word) or (self.find(answer.matched) if answer.matched else None)

    def _translations(self, found: FoundPhrase) -> list[Translation]:
        entries: dict[str, Translation] = {}
        for text, confidence, _, _ in found.renderings:
            entries.setdefault(fold(text), Translation(text, None, None, confidence, self._memory.origin))
        return list(entries.values())
