"""Finds a term's translation in a translated segment, also as a part of a compound or split by other words."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from wordbridge.analysis.forms import Distance, Word, WordForms
from wordbridge.analysis.tokens import HYPHENS, Tokens, is_unspaced, is_word_or_number
from wordbridge.analysis.word_breaks import is_by_chance
from wordbridge.terminology.compounds import core, is_head_of, part_in, root
from wordbridge.terminology.headwords import spellings
from wordbridge.terminology.matcher import is_abbreviation

# How much may be put inside a phrase: words, or letters of a script without spaces.
INSERTED_WORDS, INSERTED_LETTERS = 2, 4
# Inside a phrase, so short a word is an article or a preposition, which merges with others: "de", "du", "d'".
_SMALL_LETTERS = 3
_CLAUSE_WORDS = 30
_CLAUSE_ENDS = frozenset(".!?;:…。！？；：؟।")
_COMMAS = frozenset(",，、،")

Span = tuple[int, int]


class Use(NamedTuple):
    """One place where a translation is used. `spans` has a start and an end for each of its words."""

    spans: tuple[Span, ...]
    distance: int

    def lies_in(self, other: "Use") -> bool:
        return all(any(low <= start and end <= high for low, high in other.spans) for start, end in self.spans)


class _Place(NamedTuple):
    span: Span
    distance: int


class TranslatedText:
    """A translated segment in which translations are searched.

    An approved translation is looked for leniently and a rejected one strictly, so that doubt gives no finding.
    """

    def __init__(self, text: str, language: WordForms) -> None:
        self._language, self._grammar, self._tokens = language, language.grammar, Tokens(text)
        self._places: dict[tuple[Word, bool], dict[int, _Place]] = {}
        self._words: list[Word] = []

    def _index_words(self) -> None:
        """Looks up every word, which is most of a check's work."""
        self._words = list(map(self._language.word, self._tokens.words))
        self._by_key: dict[str, list[int]] = defaultdict(list)
        for place, word in enumerate(self._words):
            for key in word.keys:
                self._by_key[key].append(place)
        self._letters = "\n".join(word.folded for word in self._words)
        self._letter_starts = list(accumulate((len(word.folded) + 1 for word in self._words), initial=0))

    def has_simple_use(self, translation: str) -> bool:
        """Returns whether the text has the translation as it is listed, or inflected at its end. `uses` finds more."""
        if not translation.replace(" ", "").isalpha() or is_unspaced(translation):
            return False
        words = self._tokens.words
        if " " in translation:
            return translation in self._tokens.text and f" {translation} " in f" {' '.join(words)} "
        if translation in words:
            return True
        if translation.isupper():
            return False
        listed, opening = self._language.word(translation), translation[:-1].lower()
        return any(
            self._language.distance(self._language.word(word), listed) in (Distance.SAME, Distance.FORM)
            for word in words
            if word.lower().startswith(opening)
        )

    def uses(self, translation: str, is_lenient: bool) -> list[Use]:
        if not self._words:
            self._index_words()
        found: list[Use] = []
        for number, tokens in enumerate(spellings(translation, self._grammar)):
            words, respelled = list(map(self._language.word, tokens)), int(number > 0)
            uses = self._of_word(words[0], is_lenient) if len(words) == 1 else self._of_phrase(words, is_lenient)
            found += [Use(use.spans, use.distance + respelled) for use in uses]
        return found

    def _of_word(self, word: Word, is_lenient: bool) -> Iterator[Use]:
        is_short = not is_lenient or len(word.folded) <= _SMALL_LETTERS
        needs_capitals = is_short and is_abbreviation(word, self._language.has_dictionary)
        for place, (span, distance) in self._places_of(word, is_lenient).items():
            if distance == Distance.BASE or (needs_capitals and not self._words[place].written[:2].isupper()):
                continue
            if distance == Distance.SIBLING and not is_lenient:
                continue  # Rejecting an inflected form covers only that form.
            if not self._is_by_chance(place, place, is_lenient):
                yield Use((span,), distance)
        yield from self._written_apart(word, is_lenient)
        if is_lenient and self._grammar.has_separable_verbs and word.written.islower():
            yield from self._of_separable_verb(word)

    def _of_phrase(self, words: list[Word], is_lenient: bool) -> Iterator[Use]:
        places = [self._places_of(word, is_lenient) for word in words]
        dead_ends: set[tuple[int, int, int]] = set()
        for first, place in places[0].items():
            yield from self._continued(words, places, [(first, place)], 0, is_lenient, dead_ends)
        if self._grammar.is_compounding or self._grammar.has_optional_spaces:
            joined = self._language.word("".join(word.written for word in words))
            for span, distance in self._places_of(joined, is_lenient).values():
                yield Use((span,), distance + Distance.SPELLING)

    def _continued(
        self,
        words: list[Word],
        places: list[dict[int, _Place]],
        so_far: list[tuple[int, _Place]],
        inserted: int,
        is_lenient: bool,
        dead_ends: set[tuple[int, int, int]],
    ) -> Iterator[Use]:
        """Yields the first way in which the text goes on with the rest of the phrase.

        Without `dead_ends`, a text that repeats a word would be tried in exponentially many ways.
        """
        number, last = len(so_far), so_far[-1][0]
        if (number, last, inserted) in dead_ends:
            return
        if number == len(words):
            if not self._is_by_chance(so_far[0][0], last, is_lenient):
                spans = tuple(place.span for _, place in so_far)
                yield Use(spans, inserted + sum(place.distance for _, place in so_far))
            return
        for following, more in self._following(last, words, number, inserted):
            place = places[number].get(following)
            if place is None and is_lenient and number < len(words) - 1:
                place = self._merged(following, words[number])
            if place is not None:
                for use in self._continued(words, places, [*so_far, (following, place)], more, is_lenient, dead_ends):
                    yield use
                    return
        dead_ends.add((number, last, inserted))

    def _following(self, last: int, words: list[Word], number: int, inserted: int) -> Iterator[tuple[int, int]]:
        """Yields each token that may be the phrase's next word, with how much is then inserted in all."""
        tokens, allowed = self._tokens, INSERTED_WORDS
        if is_unspaced(words[number].folded) and is_unspaced(words[number - 1].folded):
            is_between_words = 2 <= number <= len(words) - 2 and not inserted
            allowed = INSERTED_LETTERS if is_between_words else inserted
        for place in range(last + 1, min(len(tokens), last + 12)):
            if inserted > allowed or tokens.begins_paragraph(place):
                return
            yield place, inserted
            token = tokens.words[place]
            if token in _CLAUSE_ENDS or token in _COMMAS:
                return
            # "COVID-19" and "l'eau" are one word each.
            if is_word_or_number(token) and (is_unspaced(token) or tokens.gaps[place + 1].strip() == ""):
                inserted += 1

    def _merged(self, place: int, listed: Word) -> _Place | None:
        """Matches a short function word that has merged with another, as "de" has in "du"."""
        used = self._words[place].folded
        if max(len(used), len(listed.folded)) <= _SMALL_LETTERS and used[0] == listed.folded[0] and used.isalpha():
            return _Place(self._span(place), Distance.STEM)
        return None

    def _written_apart(self, word: Word, is_lenient: bool) -> Iterator[Use]:
        """Yields "Datenbank-Server" for "Datenbankserver"."""
        tokens = self._tokens
        for cut in range(1, len(word.folded) - 1):
            for place in self._by_key.get(word.folded[:cut], ()):
                gap = tokens.gaps[place + 1]
                if place + 1 < len(tokens) and (gap in HYPHENS or self._grammar.has_optional_spaces):
                    joined = self._language.word("".join(tokens.words[place : place + 2]))
                    if (distance := self._language.distance(joined, word, is_lenient)) is not None:
                        yield Use(((tokens.starts[place], tokens.ends[place + 1]),), distance + Distance.SPELLING)

    def _of_separable_verb(self, word: Word) -> Iterator[Use]:
        for cut in range(2, len(word.folded) - 3):
            for place in self._by_key.get(word.folded[:cut], ()):
                if self._words[place].written != word.folded[:cut]:
                    continue
                verbs = self._places_of(self._language.word(word.folded[cut:]), True)
                for other in range(place - 1, max(-1, place - _CLAUSE_WORDS), -1):
                    if self._tokens.words[other] in _CLAUSE_ENDS:
                        break
                    if other in verbs and verbs[other].distance < Distance.PART:
                        yield Use((verbs[other].span, self._span(place)), Distance.STEM)

    def _places_of(self, listed: Word, is_lenient: bool) -> dict[int, _Place]:
        """Returns the tokens that are a form of this word, or a compound with it."""
        if (listed, is_lenient) not in self._places:
            found = {}
            for place in sorted({place for key in listed.keys for place in self._by_key.get(key, ())}):
                if (distance := self._language.distance(self._words[place], listed, is_lenient)) is not None:
                    found[place] = _Place(self._span(place), distance)
            # A compound has a word's lemma: "Zellen" is in "Zellinhalte".
            bases = [listed, *map(self._language.word, listed.lemmas)] if is_lenient else [listed]
            for base in dict.fromkeys(bases):
                for place in self._tokens_containing(base):
                    if place not in found and (part := part_in(self._language, self._words[place], base, is_lenient)):
                        start, end = self._span(place)
                        found[place] = _Place((start + part[0], min(end, start + part[1])), Distance.PART)
            if is_lenient and self._grammar.is_compounding:
                found = self._as_changed_head(listed) | found
            self._places[listed, is_lenient] = found
        return self._places[listed, is_lenient]

    def _as_changed_head(self, listed: Word) -> dict[int, _Place]:
        """Returns the compounds whose last part is the word with another stem, as "verkko" is in "lähiverkossa"."""
        return {
            place: _Place(self._span(place), Distance.PART)
            for place, word in enumerate(self._words)
            for lemma in (*word.lemmas, *word.loose_lemmas)
            if is_head_of(self._language, listed, lemma)
        }

    def _tokens_containing(self, listed: Word) -> Iterator[int]:
        """Yields the tokens that have the word's letters in them."""
        letters = root(listed) if self._grammar.is_prefixing else core(listed)
        at = self._letters.find(letters) if len(letters) > 1 else -1
        while at >= 0:
            place = bisect_right(self._letter_starts, at) - 1
            yield place
            at = self._letters.find(letters, self._letter_starts[place + 1])

    def _is_by_chance(self, first: int, last: int, is_lenient: bool) -> bool:
        tokens = self._tokens
        if not (is_unspaced(tokens.words[first]) and is_unspaced(tokens.words[last])):
            return False
        if is_lenient and (last - first > 2 or "一" <= tokens.words[first] <= "鿿"):
            return False
        return is_by_chance(tokens.text, tokens.starts[first], tokens.ends[last], self._language.code)

    def _span(self, place: int) -> Span:
        return self._tokens.starts[place], self._tokens.ends[place]
