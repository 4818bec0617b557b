"""One direction of a pair that has aligned segments. They answer whatever they have, and the model the rest."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from wordbridge.budget import charge
from wordbridge.glossary.following import GlossaryFollower
from wordbridge.spelling.matching import fold, skeleton
from wordbridge.translate.answers import Answer, Translation
from wordbridge.translate.direct import Direct
from wordbridge.translate.pair import Pair
from wordbridge.translate.routes import Guess

if TYPE_CHECKING:
    from wordbridge.alignment.phrases import Opposite, Phrase, Rendering

BASIS = "segments"
REMEMBERED_PHRASES = 2**14
# Fewer segments than this may mislead, so the model's answers of at least this confidence stand among theirs.
FEW_SEGMENTS, JOINING_CONFIDENCE = 3, 0.05


class Found(NamedTuple):
    phrase: "Phrase"
    renderings: "list[Rendering]"


class Support(NamedTuple):
    """`documents` name the two sides of the example, if there is one."""

    together: int
    total: int
    documents: list[str]


class Aligned(Direct):
    def __init__(self, pair: Pair, side: int, glossary: tuple[GlossaryFollower, int] | None = None) -> None:
        super().__init__(pair, side, glossary)
        self._rates = self.calibrated  # Whether the model does.
        self.calibrated = self.has_segments = True
        self.side = side
        self.find = lru_cache(REMEMBERED_PHRASES)(self._find)

    @cached_property
    def reverse(self) -> "Aligned":
        return Aligned(self.pair, 1 - self.side, self._glossary and (self._glossary[0], 1 - self._glossary[1]))

    def is_instant(self, word: str, k: int) -> bool:
        return False

    def rank(self, rows: Sequence[int], k: int, rule: str | None) -> list[list[Translation]]:
        if rule:
            return super().rank(rows, k, rule)
        return self._ranked_words(rows, [self.find(self.source_words[row]) for row in rows], k)

    def model_answer(self, words: Sequence[str], k: int, rule: str | None) -> list[Answer]:
        """The segments are asked for the very form that was typed, so that a plural gets a plural."""
        if rule:
            return super().model_answer(words, k, rule)
        charge("translations", len(words) * k)
        answers, rows = [], []
        for word in words:
            row = self.source_words.find(word)
            answers.append(
                Answer(word, None, "unknown", []) if row is None else Answer(word, self.source_words[row], "ok", [])
            )
            rows += [] if row is None else [row]
        known = [answer for answer in answers if answer.matched]
        for answer, entries in zip(known, self._ranked_words(rows, list(map(self.found_for, known)), k), strict=True):
            answer.translations = entries
            if skeleton(answer.word) != skeleton(answer.matched or "") and self.find(answer.word):
                answer.term = answer.word.strip()  # A rare form, which the vocabulary has only under its lemma.
        return answers

    def guess(self, words: Sequence[str], k: int, with_overrides: bool = False) -> list[Guess | None]:
        found = [self.find(word) for word in words]
        own = [Guess(BASIS, self._entries(one, None), []) if one else None for one in found]
        rest = iter(super().guess([word for word, one in zip(words, found, strict=True) if not one], k, with_overrides))
        return [guess or next(rest) for guess in self._finished(words, own, k, with_overrides)]

    def is_in_segments(self, word: str) -> bool:
        return self.find(word) is not None

    def add_segments(self, answers: list[Answer], examples: bool) -> None:
        for answer in answers:
            self.add_segments(answer.parts or [], examples)
            if not (answer.matched or answer.basis == BASIS) or not (found := self.found_for(answer)):
                continue
            answer.segments = found.phrase.count()
            for place, entry in enumerate(answer.translations):
                opposite = self.opposite(found, entry.word)
                entry.segments = found.phrase.count(opposite)
                if examples and entry.segments:
                    entry.source_example, entry.example = self._example(found.phrase, opposite)
                    answer.example = answer.example if place else entry.source_example

    def support(self, word: str, translation: str) -> Support | None:
        """Returns what a pair of terms rests on, or None if no segment has the word."""
        if (found := self.find(word)) is None:
            return None
        phrase, opposite, provenance = found.phrase, self.opposite(found, translation), self.pair.bitext.provenance
        numbers = provenance.documents[phrase.example(opposite)].tolist() if len(opposite.starts) else []
        names = [PurePosixPath(provenance.names[number]).name for number in numbers]
        return Support(phrase.count(opposite), phrase.count(), names[::-1] if self.side else names)

    def found_for(self, answer: Answer) -> Found | None:
        return self.find(answer.word) or (self.find(answer.matched) if answer.matched else None)

    def opposite(self, found: Found, translation: str) -> "Opposite":
        """Returns where a translation stands, whether it is the segments' own or anybody else's."""
        for rendering in found.renderings:
            if rendering.text == translation:
                return rendering.opposite
        charge("translations", len(translation))
        return found.phrase.opposite_of(translation, self.pair.bitext.lemmatizer(1 - self.side))

    def _find(self, word: str) -> Found | None:
        charge("searches", 1)
        phrase = self.pair.bitext.phrase(self.side, word)
        renderings = list(phrase.renderings()) if phrase else []
        return Found(phrase, renderings) if phrase and renderings else None

    def _ranked_words(self, rows: Sequence[int], found: list[Found | None], k: int) -> list[list[Translation]]:
        is_asked = [not one or (self._rates and one.phrase.count() < FEW_SEGMENTS) for one in found]
        asked = [row for row, wanted in zip(rows, is_asked, strict=True) if wanted]
        models = iter(super().rank(asked, k, None) if asked else ())
        ranked = []
        for row, one, wanted in zip(rows, found, is_asked, strict=True):
            entries = next(models) if wanted else []
            ranked.append(_joined(self._entries(one, row), entries)[:k] if one else entries)
        return ranked

    def _entries(self, found: Found, row: int | None) -> list[Translation]:
        entries: dict[str, Translation] = {}
        for rendering in found.renderings:
            other = self.target_words.find(rendering.text)
            score, cosine = (None, None) if row is None or other is None else self._measure(row, other)
            entries.setdefault(
                fold(rendering.text), Translation(rendering.text, score, cosine, rendering.confidence, "model")
            )
        return list(entries.values())

    def _example(self, phrase: "Phrase", opposite: "Opposite") -> tuple[str, str]:
        segment = phrase.example(opposite)
        return phrase.source.text.marked(segment, [])[0], phrase.target.text.marked(segment, [])[0]


def _joined(own: list[Translation], model: list[Translation]) -> list[Translation]:
    """Returns both lists as one, by confidence. A word that both have counts at the higher."""
    joining = [entry for entry in model if (entry.confidence or 0) >= JOINING_CONFIDENCE]
    entries: dict[str, Translation] = {}
    for entry in sorted(own + joining, key=lambda entry: -(entry.confidence or 0)):
        entries.setdefault(fold(entry.word), entry)
    return list(entries.values())


def route_of(pair: Pair, side: int, glossary: tuple[GlossaryFollower, int] | None = None) -> Direct:
    """Returns one direction of a trained pair."""
    return Aligned(pair, side, glossary) if pair.bitext_bundle else Direct(pair, side, glossary)
