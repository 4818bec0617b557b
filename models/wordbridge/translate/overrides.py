"""The overrides of one direction: the glossary and, under it, the training dictionary."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from wordbridge import limits
from wordbridge.budget import charge
from wordbridge.glossary.following import GlossaryFollower
from wordbridge.glossary.pair_index import PairIndex
from wordbridge.glossary.precedence import Statement, standing_approvals
from wordbridge.spelling.capitals import only_spells
from wordbridge.spelling.marked_keys import bare_key
from wordbridge.spelling.matching import composed, differ_by_accents, distance, fold, skeleton
from wordbridge.store.vocabulary import Vocabulary
from wordbridge.translate.answers import Answer, Translation

REMEMBERED_WORDS = 2**17
# A word with more entries than this takes too long to rule on in a server's event loop.
QUICK_ENTRIES = 50

# A score and a cosine, for rows of the two vocabularies.
Measure = Callable[[int, int], tuple[float | None, float | None]]
ModelAnswers = Callable[[Sequence[str], int], list[Answer]]


class Override(NamedTuple):
    """All that the user has said of one word."""

    term: str  # In the user's spelling.
    approved: list[tuple[str, float | None, float | None]]
    hidden: frozenset[str]  # The model's words that are rejected, or that an approved spelling stands for.
    rejected: frozenset[str]  # Folded, in the user's spelling and in the vocabulary's.
    is_abbreviation: bool = False  # The model knows only the ordinary word that it spells.

    def allows(self, translation: str) -> bool:
        return bool(self.rest_of([Translation(translation, None, None, None, "model")]))

    def rest_of(self, translations: list[Translation]) -> list[Translation]:
        """Returns the model's translations that the user has neither rejected nor given already."""
        hidden, rejected = self.hidden, self.rejected
        kept = [] if self.is_abbreviation else [one for one in translations if one.word not in hidden]
        return [one for one in kept if fold(one.word) not in rejected] if rejected else kept

    @property
    def further(self) -> int:
        """How much further down the model's list must be read, to fill the places of what is taken out."""
        return len(self.rejected)


class Level(NamedTuple):
    """`side` says which of the index's two terms is the source."""

    latest: Callable[[], PairIndex]
    side: int


class Overrides:
    def __init__(
        self,
        words: tuple[Vocabulary, Vocabulary],
        glossary: tuple[GlossaryFollower, int] | None,
        dictionary: Level | None = None,
        measure: Measure = lambda row, other: (None, None),
    ) -> None:
        self._sources, self._targets = words
        self._glossary, self._measure = glossary and glossary[0], measure
        self._side = glossary[1] if glossary else 0
        self._levels = [level for level in (dictionary, glossary and Level(glossary[0].latest, glossary[1])) if level]
        self._remembered: tuple[str, dict[str, Override | None]] = "", {}

    @property
    def tag(self) -> str:
        """Changes with the glossary."""
        return self._glossary.latest().tag if self._glossary else ""

    @property
    def ignored(self) -> frozenset[str]:
        """The source language's words that the user has marked as not terms."""
        return self._glossary.latest().ignored[self._side] if self._glossary else frozenset()

    def notes(self) -> dict[tuple[str, str], str]:
        """Returns the glossary's approved pairs, each with its note."""
        return self._glossary.notes(self._side) if self._glossary else {}

    def is_quick(self, word: str) -> bool:
        """Returns whether `of` will answer at once."""
        if self._glossary and not self._glossary.is_fresh:
            return False
        if word in (known := self._known()):
            return True
        entries = sum(len(index.sides[side].get(key, ())) for index, side, key in self._buckets(word))
        if not entries:
            known[word] = None
        return entries <= QUICK_ENTRIES

    def accent_variants(self, word: str) -> list[str]:
        """Returns the user's own terms that differ from the word only by their accents."""
        terms = {one[side]: None for index, side, key in self._buckets(word) for one in index.sides[side].get(key, ())}
        return [term for term in terms if differ_by_accents(word, term) and (own := self.of(term)) and own.approved]

    def of(self, word: str) -> Override | None:
        """Returns all that the user has said of the word, or None."""
        known = self._known()
        return known[word] if word in known else known.setdefault(word, self._rule_on(word))

    def _known(self) -> dict[str, Override | None]:
        """Returns the rulings that have been made since the glossary last changed."""
        tag, remembered = self.tag, self._remembered
        if remembered[0] != tag or len(remembered[1]) > REMEMBERED_WORDS:
            remembered = self._remembered = tag, {}
        return remembered[1]

    def over(self, model: ModelAnswers, words: Sequence[str], k: int) -> list[Answer]:
        """Returns the model's answers, with approved translations first and rejected ones gone."""
        answers, deeper = model(words, k), defaultdict(list)
        known = self._known()
        overrides = (known[word] if word in known else self.of(word) for word in words)
        ruled = [(place, override) for place, override in enumerate(overrides) if override]
        for place, override in ruled:
            if override.further and len(override.approved) < k:
                deeper[min(limits.K, k + override.further)].append(place)
        for depth, places in deeper.items():
            charge("translations", depth * len(places))
            for place, answer in zip(places, model([words[place] for place in places], depth), strict=True):
                answers[place] = answer
        for place, override in ruled:
            answer = answers[place]
            own = [Translation(word, score, cosine, 1.0, "dictionary") for word, score, cosine in override.approved[:k]]
            answer.translations = (own + override.rest_of(answer.translations))[:k]
            if own and answer.matched is None:
                answer.matched, answer.status = override.term, "ok"
            elif own and answer.matched != override.term:
                answer.term = override.term
        return answers

    def allowed(self, word: str, translations: list[Translation]) -> list[Translation]:
        """Returns a guess's translations, without the rejected ones."""
        override = self.of(word)
        return [one for one in translations if fold(one.word) not in override.rejected] if override else translations

    def terms_outside(self) -> Iterator[str]:
        """Yields the terms with an approved translation that the vocabulary lacks, or has only as another word."""
        terms = {
            one[side]: None for index, side in self._levels for bucket in index().sides[side].values() for one in bucket
        }
        for term in terms:
            is_known = self._sources.has(term)
            override = self.of(term) if term.isupper() or not is_known else None
            if override and override.approved and (override.is_abbreviation or not is_known):
                yield term

    def keys(self) -> list[str]:
        """Returns the skeletons of the user's terms, which can be searched without ruling on each."""
        return list(chain.from_iterable(index().sides[side] for index, side in self._levels))

    def outside_at(self, key: str) -> list[str]:
        """Returns those of `terms_outside` that have this skeleton."""
        terms = {one[side]: None for index, side in self._levels for one in index().sides[side].get(key, ())}
        return [term for term in terms if not self._sources.has(term) and (own := self.of(term)) and own.approved]

    def _buckets(self, word: str) -> list[tuple[PairIndex, int, str]]:
        """Returns where the word's entries may be: each level's index and side, with each of the word's keys."""
        keys = _keys(word)
        return [(latest(), side, key) for latest, side in self._levels for key in keys]

    def _rule_on(self, word: str) -> Override | None:
        keys = _keys(word)
        said = [
            Statement(one[side], one[1 - side], one[4], level)
            for level, (index, side) in enumerate(self._levels)
            for key in keys
            for one in index().sides[side].get(key, ())
        ]
        if not said:
            return None
        row, typed = self._sources.find(word), composed(word.strip())
        terms, is_abbreviation = {one.term for one in said}, False
        if row is None:
            far = {term: distance(word, term, lambda _: False, lambda _: False) for term in terms}
            nearest = min((one for one in far.values() if one is not None), default=0)
            said = [one for one in said if far[one.term] == nearest]
        else:
            terms = {term for term in terms if term == typed or self._sources.find(term) == row}
            said, is_abbreviation = self._by_capitals(
                [one for one in said if one.term in terms], typed, self._sources[row]
            )
        # What a level says of the very spelling that was typed overrules what it says of the others.
        exact = {(one.level, one.translation) for one in said if one.term == typed}
        said = [one for one in said if one.term == typed or (one.level, one.translation) not in exact]
        return self._override(row, typed, said)._replace(is_abbreviation=is_abbreviation) if said else None

    def _by_capitals(self, said: list[Statement], typed: str, entry: str) -> tuple[list[Statement], bool]:
        """Keeps `WHO` apart from the vocabulary's `who`. Returns what counts, and whether an abbreviation was typed."""

        def is_abbreviation(one: Statement) -> bool:
            index, side = self._levels[one.level]
            return only_spells(one.term, entry) and not index().in_capitals[side]

        # With only rejections, nothing shows that the capitals are a term of their own.
        if not any(one.state == "approved" and is_abbreviation(one) for one in said):
            return said, False
        return [one for one in said if is_abbreviation(one) == typed.isupper()], typed.isupper()

    def _override(self, row: int | None, typed: str, said: list[Statement]) -> Override:
        rows = {one.translation: self._targets.find(one.translation) for one in said}
        entries = {word: word if found is None else self._targets[found] for word, found in rows.items()}
        approved = standing_approvals(said, lambda one: fold(entries[one.translation]))
        approved.sort(key=lambda one: (-one.level, one.term != typed))
        rejected = [one.translation for one in said if one.state == "rejected"]
        return Override(
            approved[0].term if approved else typed,
            [
                (word, *((None, None) if row is None or (at := rows[word]) is None else self._measure(row, at)))
                for word in list({one.translation: None for one in approved})[: limits.K]
            ],
            frozenset(entries.values()),
            frozenset(fold(spelling) for word in rejected for spelling in (word, entries[word])),
        )


def _keys(word: str) -> set[str]:
    return {skeleton(word)} if word.isalnum() else {skeleton(word), skeleton(bare_key(word) or word)}
