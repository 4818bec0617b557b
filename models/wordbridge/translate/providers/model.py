"""Translations from a model: that of a trained pair, or that of two members of a space."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from wordbridge import limits
from wordbridge.analysis.matching import composed
from wordbridge.analysis.parts import written_parts
from wordbridge.analysis.shapes import shape_of
from wordbridge.analysis.usual_case import Case, displayed
from wordbridge.budget import charge
from wordbridge.errors import NotFoundError
from wordbridge.retrieval import ranking, rules
from wordbridge.retrieval.ranking import Hits, Search, depth_for
from wordbridge.store.side import NO_CONFIDENCE, UNIT
from wordbridge.translate import names
from wordbridge.translate.answers import Answer, Origin, Translation
from wordbridge.translate.model_files import ModelFiles
from wordbridge.translate.numbers import has_digits, with_its_own_digits
from wordbridge.translate.providers import Guess
from wordbridge.translate.sides import word_list_of

# From here on, reading the table a column at a time is quicker than a row at a time.
BULK_WORDS = 8
REMEMBERED_PAIRS = 2**17
# By the usual case of the source word, and then by that of its translation: whether that is shown with capitals.
_HAS_CAPITALS = [[displayed("word", case, of_source) is not None for case in Case] for of_source in Case]


class ModelProvider:
    def __init__(self, files: ModelFiles, side: int, languages: tuple[str, str], origin: Origin = "model") -> None:
        """`side` is the number of the model's side that is the source. `languages` are the two codes."""
        self.files, self._side, self._languages, self._origin = files, side, languages, origin
        self.tag, self.can_guess = files.version.id, files.has_model
        self.source, self.target = files.sides[side], files.sides[1 - side]
        self.word_lists = [word_list_of(self.source)], [word_list_of(self.target)]
        self.is_text_model = bool(self.source.terms and self.target.terms)
        self.index = files.indexes[1 - side]
        self.source_words, self.target_words = self.source.words, self.target.words
        self.calibrated = bool((self.source.table[:1, 0, 3] != NO_CONFIDENCE).any())
        self._table_rows, self.table_width = self.source.table.shape[:2]
        self._table_is_whole = self.table_width == len(self.target_words)
        self.measure = lru_cache(REMEMBERED_PAIRS)(self._measure)
        self.display = lru_cache(REMEMBERED_PAIRS)(self._display)

    def turned(self) -> "ModelProvider":
        return ModelProvider(self.files, 1 - self._side, self._languages[::-1], self._origin)

    def tabled_confidence(self, word: str, k: int) -> float | None:
        """Returns the first answer's confidence, or 0 if it has none. None unless the table has the whole answer."""
        row = self.source_words.find(word)
        if row is None or row >= self._table_rows or self._needs_search(row, k):
            return None
        if has_digits(word) and not self.files.is_open:  # The model says how often a number stays as it is.
            return None
        return max(0, self.source.table.item(row, 0, 3)) / UNIT

    def was_trained_on(self, word: str) -> bool:
        row = self.source_words.find(word)
        return row is not None and self.source.is_seed(row)

    def answers(self, words: Sequence[str], k: int, rule: str | None) -> list[Answer]:
        rows = list(map(self.source_words.find, words))
        known = [row for row in rows if row is not None]
        matched = self.source_words.listed(known)
        ranked = zip(matched, self._rank(known, matched, k, rule), strict=True)
        answers = []
        for word, row in zip(words, rows, strict=True):
            if row is None:
                answers.append(Answer(word, None, "unknown", []))
            else:
                spelling, entries = next(ranked)
                answers.append(Answer(word, spelling, "ok", entries))
        return answers

    def rank(self, rows: Sequence[int], k: int, rule: str | None) -> list[list[Translation]]:
        """Returns the translations of rows of the vocabulary."""
        return self._rank(rows, self.source_words.listed(rows), k, rule)

    def _rank(self, rows: Sequence[int], words: list[str], k: int, rule: str | None) -> list[list[Translation]]:
        if rule or not any(map(has_digits, words)):
            return self._ranked(rows, k, rule)
        with_digits = [row for row, word in zip(rows, words, strict=True) if has_digits(word)]
        # All of the model's entries, so that what is left of them does not depend on k.
        whole, apart = iter(self._ranked(with_digits, max(k, self.table_width), None)), set(with_digits)
        others = iter(self._ranked([row for row in rows if row not in apart], k, None))
        return [
            with_its_own_digits(self._itself(word), next(whole))[:k] if row in apart else next(others)
            for row, word in zip(rows, words, strict=True)
        ]

    def _ranked(self, rows: Sequence[int], k: int, rule: str | None) -> list[list[Translation]]:
        """Returns each row's entries. Without a rule: the model's answers, then what a search adds."""
        if not rows:
            return []
        if rule is None and not self._needs_search(max(rows), k):
            return self._model_entries(rows, k)
        searched = list({row: None for row in rows if rule or self._needs_search(row, k)})
        found = dict(zip(searched, self._search(searched, rule, k), strict=True)) if searched else {}
        listed = self._model_entries(rows, k) if rule is None else [[] for _ in rows]
        return [
            _joined(entries, self._as_translations(found[row][:k].tolist(), row), k) if row in found else entries
            for row, entries in zip(rows, listed, strict=True)
        ]

    def guesses(self, words: Sequence[str]) -> list[Guess | None]:
        charge("guesses", len(words))
        charge("translations", sum(map(len, words)))  # Taking a word apart costs about one for each letter.
        guesses = {word: self._without_ranking(word) for word in words}
        ranked = [word for word, guess in guesses.items() if guess is None]
        if ranked:
            search = Search(self._key("guess"), partial(self.files.live.rank_guesses, self._side))
            for word, hits in zip(ranked, self.files.searcher(search, ranked), strict=True):
                is_weak = self.files.live.analyze(self._side, word).basis != "lemma"
                guesses[word] = self._ranked_guess(word, self._as_translations(hits.tolist()))._replace(is_weak=is_weak)
        return list(map(guesses.get, words))

    def embed(self, words: list[str], guess: bool) -> NDArray[np.float32]:
        rows = list(map(self.source_words.find, words))
        vectors = self.source.space[[row or 0 for row in rows], : -rules.TERMS]
        if unknown := [place for place, row in enumerate(rows) if row is None]:
            if not guess:
                raise NotFoundError(
                    f"{words[unknown[0]][:40]!r} is not in the vocabulary; guess=True gives it a vector"
                )
            asked = [composed(words[place].strip()[: limits.WORD_LENGTH]) for place in unknown]
            vectors[unknown] = self.files.live.guessed_vectors(self._side, asked)
        return vectors

    def _measure(self, word: str, translation: str) -> tuple[float | None, float | None]:
        """Returns the CSLS score and the cosine of two words, if the vocabularies have them."""
        row, other = self.source_words.find(word), self.target_words.find(translation)
        if row is None or other is None:
            return None, None
        score, cosine = rules.scores("csls", self.source.space[row], self.target.space[other : other + 1], None)
        return round(score[0] * UNIT) / UNIT, round(cosine[0] * UNIT) / UNIT

    def _display(self, word: str, translation: str) -> str | None:
        """Returns a translation that is not the model's own in its usual letter case, if that is another."""
        cases = (
            self.target.case_of(self.target_words.find(translation)),
            self.source.case_of(self.source_words.find(word)),
        )
        return displayed(translation, *cases) if translation.islower() else None

    def lemma_of(self, translation: str) -> Hashable:
        families, row = self.files.live.model.sides[1 - self._side].lexicon.family, self.target_words.find(translation)
        return int(families[row]) if row is not None and row < len(families) else translation

    def _without_ranking(self, word: str) -> Guess | None:
        """Numbers stay as they are, and no single word translates a phrase."""
        if shape_of(word) == "number":
            return Guess("itself", [self._itself(word)], [])
        if len(word.split()) > 1 and not self.files.live.has_phrases(1 - self._side):
            return Guess("parts", [], written_parts(word, self.source_words.find))
        return None

    def _as_name(self, word: str, basis: str, entries: list[Translation]) -> Guess | None:
        """Leaves a name as it is but for its transliterations, and so too an unlisted word with no sure guess."""
        source, target = self._languages
        if names.is_name(word, None, source):
            # By letters alone, the model is as sure of `moderne` for `Moderna` as of any real translation.
            sure = math.inf if basis == "letters" else names.SURE_OF_NAME
        elif basis == "letters" and word.islower() and names.is_unlisted(word, source):
            if not entries or (entries[0].confidence or 0) >= names.SURE_OF_WORD:
                return None
            sure = names.SURE_OF_WORD
        else:
            return None
        entries = names.related(self._itself(word), entries, target, sure)
        if entries[0].word.casefold() != word.casefold():
            return Guess(basis, entries, [])
        return Guess("itself", [replace(entries[0], word=word), *entries[1:]], [])

    def _ranked_guess(self, word: str, entries: list[Translation]) -> Guess:
        analysis = self.files.live.analyze(self._side, word)
        basis, parts = analysis.basis, analysis.parts
        if has_digits(word):
            entries = with_its_own_digits(self._itself(word), entries)
            return Guess("itself", entries, []) if entries[0].word == word else Guess(basis, entries, parts)
        if guess := self._as_name(word, basis, entries):
            return guess
        guess = Guess(basis, entries, parts)
        return self._with_itself(word, guess) if shape_of(word) else guess

    def _with_itself(self, word: str, guess: Guess) -> Guess:
        """Puts a word that only looks like a name or a code among its translations, by how often such words stay."""
        itself = self._itself(word)
        twin = next((entry for entry in guess.translations if entry.word.casefold() == word.casefold()), None)
        if twin and itself.confidence is not None:
            itself.confidence = max(itself.confidence, twin.confidence or 0)
        entries = [entry for entry in guess.translations if entry is not twin]
        place = sum((entry.confidence or 0) > (itself.confidence or 0) for entry in entries)
        if itself.confidence is None:
            place = int(shape_of(word) == "name" and guess.basis in ("lemma", "compound"))
        entries.insert(place, itself)
        return guess._replace(translations=entries) if place else Guess("itself", entries, [])

    def _itself(self, word: str) -> Translation:
        kept = None
        if self.files.has_model and (direction := self.files.live.model.directions[self._side]).guesses.calibration:
            kept = round(direction.kept[shape_of(word) or "name"], 4)
        return Translation(word, None, None, kept, self._origin)

    def _needs_search(self, row: int, k: int) -> bool:
        is_short = k > self.table_width and not self._table_is_whole
        return is_short or (row >= self._table_rows and not self.files.has_model)

    def _model_entries(self, rows: Sequence[int], k: int) -> list[list[Translation]]:
        """Returns the model's answers: from the table, or else ranked now."""
        table = self.source.table
        if max(rows) < self._table_rows:
            if len(rows) < BULK_WORDS:
                return [self._as_translations(table[row, :k].tolist(), row) for row in rows]
            return self._as_translations_in_bulk(table[rows, :k], rows)
        ranked = self._ranked_now([row for row in dict.fromkeys(rows) if row >= self._table_rows])
        hits = [table[row, :k] if row < self._table_rows else ranked[row][:k] for row in rows]
        if len(rows) < BULK_WORDS or len(set(map(len, hits))) > 1 or not len(hits[0]):
            return [self._as_translations(own.tolist(), row) for own, row in zip(hits, rows, strict=True)]
        return self._as_translations_in_bulk(np.stack(hits), rows)

    def _ranked_now(self, rows: list[int]) -> dict[int, Hits]:
        """Returns the answers of words that the table lacks. Those with stored candidates cost no search."""
        if not self.files.has_model:
            return dict.fromkeys(rows, self.source.table[0, :0])
        live, hits = self.files.live, dict[int, Hits]()
        stored = live.stored_words(self._side)
        for work, own in (
            ("rankings", [row for row in rows if row < stored]),
            ("searches", [row for row in rows if row >= stored]),
        ):
            if own:
                search = Search(self._key(f"model:{work}"), partial(live.rank_rows, self._side), work)
                hits.update(zip(own, self.files.searcher(search, own), strict=True))
        return hits

    def _as_translations_in_bulk(self, hits: Hits, rows: Sequence[int]) -> list[list[Translation]]:
        """Does as `_as_translations` does, for (words, answers, 4) and a column at a time."""
        width, hits = hits.shape[1], hits.reshape(-1, 4)
        scores, cosines, confidences = (hits[:, 1:].T / UNIT).tolist()
        for place in np.flatnonzero(hits[:, 3] == NO_CONFIDENCE).tolist():
            confidences[place] = None
        words = self.target_words.take(hits[:, 0])
        entries = list(map(Translation, words, scores, cosines, confidences, repeat(self._origin)))
        cases, source_cases = self._target_cases.take(hits[:, 0], mode="clip"), list(map(self.source.case_of, rows))
        for place in np.flatnonzero(np.array(_HAS_CAPITALS)[np.repeat(source_cases, width), cases]).tolist():
            entries[place].display = displayed(words[place], cases.item(place), source_cases[place // width])
        return [entries[first : first + width] for first in range(0, len(entries), width)]

    def _search(self, rows: list[int], rule: str | None, k: int) -> list[Hits]:
        """Returns each row's hits by a rule. The default answer goes on by CSLS, but offers a word only words."""
        is_word_at, depth = self.target.is_word, depth_for(k if rule else 2 * k)
        run = partial(ranking.translations, self.source, self.target, self.index, rule or "csls", depth)
        found = self.files.searcher(Search(self._key(f"{rule or 'csls'}:{depth}"), run), rows)
        if rule:
            return found
        asked = self.source.is_word[rows]
        return [hits[is_word_at[hits[:, 0]]] if word else hits for word, hits in zip(asked, found, strict=True)]

    def _key(self, kind: str) -> str:
        return f"{self.tag}:{self.source.folder.name}:{self.target.folder.name}:{kind}"

    def _as_translations(self, hits: list[list[int]], asked: int | None = None) -> list[Translation]:
        """Turns hits into translations. `asked` is the row of the word that they translate, if it has one."""
        words, origin = self.target_words.listed([hit[0] for hit in hits]), self._origin
        entries = [
            Translation(word, score / UNIT, cosine / UNIT, confidence / UNIT if confidence >= 0 else None, origin)
            for word, (_, score, cosine, confidence) in zip(words, hits, strict=False)
        ]
        if cases := self.target.cases:
            of_source = self.source.case_of(asked)
            has_capitals, count = _HAS_CAPITALS[of_source], len(cases)
            for entry, (row, _, _, _) in zip(entries, hits, strict=False):
                if row < count and has_capitals[cases[row]]:
                    entry.display = displayed(entry.word, cases[row], of_source)
        return entries

    @cached_property
    def _target_cases(self) -> NDArray[np.uint8]:
        """For each target row, and then once for all the rows that have no known case."""
        return np.frombuffer(self.target.cases + bytes([Case.SMALL]), np.uint8)


def _joined(first: list[Translation], more: list[Translation], k: int) -> list[Translation]:
    listed = {entry.word for entry in first}
    return (first + [entry for entry in more if entry.word not in listed])[:k]
