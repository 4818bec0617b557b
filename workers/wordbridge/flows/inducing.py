"""Streams the translations of a word list, or of a whole vocabulary, in constant memory."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from wordbridge import limits
from wordbridge.analysis.matching import fold
from wordbridge.budget import has_only_read
from wordbridge.flows.selection import Selection
from wordbridge.flows.term_sheets import term_rows
from wordbridge.formats.exports import FORMATS, UNANSWERED, Entry
from wordbridge.formats.term_sheets import term_sheet
from wordbridge.formats.writers import Output
from wordbridge.model.arrays import Rows
from wordbridge.progress import SILENT, Progress
from wordbridge.term_kinds import KINDS, KindChoice
from wordbridge.translate import Answer, Translator
from wordbridge.translate.examples import can_give_examples
from wordbridge.translate.headwords import Headwords
from wordbridge.translate.judged import Unjudged, first_unjudged
from wordbridge.translate.pair_direction import PairDirection

CHUNK_TRANSLATIONS, TABLE_TRANSLATIONS, CHUNK_HEADWORDS = 20_000, 500, 500
# A workbook's second sheet lists names: this share of the number of terms that were asked for. It lists as many entries
# of code.
NAME_SHARE, FEWEST_NAMES = 0.2, 20
# The programs that read these formats take every entry for a right translation.
_TAKEN_AS_RIGHT = ("solr", "tbx", "tbx-2008")


@dataclass(frozen=True)
class WordsToTranslate:
    """The words of one export: `rows` of the vocabulary, and then the `listed` words.

    Rows are turned into words a chunk at a time, so a whole vocabulary is never in memory.
    """

    direction: PairDirection
    rows: Sequence[int] | Rows
    listed: list[str]
    # For a workbook's second sheet, where the words are the documents' terms.
    names_and_code: Sequence[str] = ()

    @classmethod
    def chosen(
        cls,
        direction: PairDirection,
        words: list[str] | None,
        top: int | None,
        terms: bool,
        unreviewed: bool = False,
        only_new: bool = False,
        headwords: bool = False,
        kind: KindChoice = "term",
    ) -> "WordsToTranslate":
        """Returns the words that the options choose. By default, the whole vocabulary and the user's terms that it
        lacks.

        `unreviewed` leaves out the words that the user has judged, and `top` then counts the others. A sheet of terms
        or of words to review covers only the project, and not its base. `headwords` keeps one word of each lemma, and
        `top` then counts the lemmas. Another `kind` than terms is asked of the documents, as `terms` are.
        """
        terms = terms or kind != "term"
        if headwords:
            every = cls.chosen(direction, words, limits.WORDS if top else None, terms, only_new=only_new, kind=kind)
            return every._one_per_lemma(top, unreviewed)
        if words is not None:
            return cls(direction, (), (Unjudged(direction.own)(words) if unreviewed else words)[:top])
        if terms or only_new or unreviewed:
            direction = direction.own
        if terms or only_new:
            found = Translator(direction).terms(top, unreviewed=unreviewed, only_new=only_new, kind=kind)
            if kind != "term":
                return cls(direction, (), found)
            most = max(FEWEST_NAMES, int(NAME_SHARE * top)) if top else None
            names, code = (
                Translator(direction).terms(most, unreviewed=unreviewed, only_new=only_new, kind=one)
                for one in KINDS[1:]
            )
            return cls(direction, (), found, names + code)
        direction.source.check_documents()
        if unreviewed:
            return cls(
                direction, (), first_unjudged(direction, direction.source_words, direction.source.frequent_rows(), top)
            )
        if top:
            return cls(direction, direction.source.frequent_rows(top), [])
        return cls(
            direction, direction.source.frequent_rows(only_words=False), list(direction.overrides.terms_outside())
        )

    def _one_per_lemma(self, top: int | None, unreviewed: bool) -> "WordsToTranslate":
        direction = self.direction.own if unreviewed else self.direction
        headwords, found = Headwords(direction), dict[str, str]()
        # In a vocabulary of vectors, a word that no dictionary lists is nearly always a name or noise.
        only_listed = len(self.rows) > 0 and not direction.source.terms
        own_terms = set(self.listed)
        for chunk in self.chunks(CHUNK_HEADWORDS):
            forms = headwords.of(chunk)
            lemmas = Unjudged(direction)(list(forms)) if unreviewed else list(forms)
            for lemma in lemmas:
                if not only_listed or forms[lemma] in own_terms or headwords.is_listed(lemma):
                    found.setdefault(fold(lemma), forms[lemma])
            if top and len(found) >= top:
                break
        return WordsToTranslate(direction, (), list(found.values())[:top])

    def __len__(self) -> int:
        return len(self.rows) + len(self.listed)

    def chunks(self, size: int) -> Iterator[list[str]]:
        for first in range(0, len(self.rows), size):
            words = self.direction.source_words.take(np.asarray(self.rows[first : first + size]))
            yield [word for word in words if len(word) <= limits.WORD_LENGTH]
        for first in range(0, len(self.listed), size):
            yield self.listed[first : first + size]


def induce_answers(
    words: WordsToTranslate,
    selection: Selection,
    progress: Progress = SILENT,
    size: int = CHUNK_TRANSLATIONS,
    **more: bool,
) -> Iterator[list[Answer]]:
    """Returns the answers in chunks of about `size` translations. Raises at once if the selection cannot be met."""
    options: dict[str, Any] = selection.options() | more
    translator, step = Translator(words.direction), max(1, size // selection.depth)
    translator.induce([], **options)

    def chunks() -> Iterator[list[Answer]]:
        for number, chunk in enumerate(words.chunks(step)):
            progress.update("inducing", min(1.0, number * step / len(words)))
            # Searches are quicker for many words at once. Reading a table is quicker for a few, whose answers
            # stay in the processor's cache until they are written.
            part = max(1, TABLE_TRANSLATIONS // selection.depth) if number and has_only_read() else step
            for first in range(0, len(chunk), part):
                yield translator.induce(chunk[first : first + part], **options)
        progress.update("inducing", 1.0)

    return chunks()


@dataclass(frozen=True)
class Export:
    """Writes the translations of many words in one format."""

    source: str
    target: str
    format: str
    unanswered: bool = False
    scratch: Path | None = None
    may_add_examples: bool = True

    def pieces(
        self, words: WordsToTranslate, selection: Selection, progress: Progress = SILENT, size: int = CHUNK_TRANSLATIONS
    ) -> Iterator[bytes]:
        """Returns the bytes of the file, in pieces.

        A workbook is for reading, so it shows the examples that there are, and gives a document's term one row.
        """
        has_examples = self.may_add_examples and can_give_examples(words.direction)
        examples, entries = self._shows_examples(words, selection), self.entries(words, selection, progress, size)
        output = Output(self.source, self.target, examples, self.scratch)
        if self.format == "xlsx" and has_examples and words.direction.source.terms:
            others = WordsToTranslate(words.direction, (), list(words.names_and_code))
            entries = chain(entries, self.entries(others, selection, size=size))
            return term_sheet(term_rows(words.direction, entries), output, words.direction.memory is not None)
        return FORMATS[self.format].write(entries, output)

    def entries(
        self, words: WordsToTranslate, selection: Selection, progress: Progress = SILENT, size: int = CHUNK_TRANSLATIONS
    ) -> Iterator[Entry]:
        answers = induce_answers(words, selection, progress, size, examples=self._shows_examples(words, selection))
        return self._entries(answers, len(words), selection, progress)

    def _shows_examples(self, words: WordsToTranslate, selection: Selection) -> bool:
        is_for_reading = self.format == "xlsx" and self.may_add_examples
        return selection.examples or (is_for_reading and can_give_examples(words.direction))

    def _entries(
        self, chunks: Iterator[list[Answer]], count: int, selection: Selection, progress: Progress
    ) -> Iterator[Entry]:
        unknown, filtered, guessed = [], 0, 0
        takes_the_best = selection.k is None and self.format in _TAKEN_AS_RIGHT
        for answer in (answer for chunk in chunks for answer in chunk):
            source = answer.term or answer.matched or answer.word
            if takes_the_best:
                own = [one for one in answer.translations if one.origin == "dictionary"]
                answer.translations = own or answer.translations[:1]
            if answer.status == "guessed" and answer.translations and not answer.segments:
                guessed += 1
            for one in answer.translations:
                example = one.source_example or answer.example
                yield Entry(source, one.word, one.score, one.confidence, one.origin, example, one.example)
            if not answer.translations:
                if answer.matched is None and answer.basis in (None, "parts"):
                    unknown.append(answer.word)
                else:
                    filtered += 1
                if self.unanswered:
                    yield Entry(source, "", None, None, UNANSWERED, answer.example)
        if guessed:
            progress.note(f"{guessed:,} of {count:,} words are not in the vocabulary, and their answers are guesses.")
        if unknown:
            progress.note(f"{len(unknown):,} of {count:,} words are not in the vocabulary: {', '.join(unknown[:5])}")
            if not selection.guess:
                progress.advise("--guess answers such words too.")
        if (unknown or filtered) and not self.unanswered:
            progress.note(f"{len(unknown) + filtered:,} of {count:,} words got no answer.")
            progress.advise("`induce --unanswered` lists them in the file.")
