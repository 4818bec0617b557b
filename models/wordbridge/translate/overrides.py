"""The overrides of one direction: the glossary and, under it, the training dictionary."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from wordbridge import limits
from wordbridge.analysis.acronyms import is_acronym_of_word
from wordbridge.analysis.analyzer import Analyzer, analyzer_for
from wordbridge.analysis.marked_keys import bare_key
from wordbridge.analysis.matching import composed, differ_by_accents, distance, fold, respellings, skeleton
from wordbridge.glossary.following import GlossaryFollower
from wordbridge.glossary.kept_dictionaries import KeptDictionary
from wordbridge.glossary.pair_index import STATE, PairIndex
from wordbridge.glossary.precedence import Statement, standing_approvals
from wordbridge.store.vocabulary import WordIndex
from wordbridge.translate.answers import Answer, Translation
from wordbridge.translate.merge import is_sure

REMEMBERED_WORDS = 2**17
# A word with more entries than this takes too long to compute in a server's event loop.
QUICK_ENTRIES = 50
# About so many other forms of a rejected translation may stand in a list.
REJECTED_FORMS = 3
_is_fresh = attrgetter("is_fresh")


class RejectedInflections(NamedTuple):
    """Translations that are rejected in all their forms. `lemmas` has each, folded, with the level that rejects it."""

    lemmas: Mapping[str, int]
    analyzer: Analyzer

    def level_of(self, translation: str) -> int:
        """Returns the highest level that rejects this form, or -1."""
        forms = _folded_forms(self.analyzer, translation)
        if self.lemmas.keys().isdisjoint(forms):
            return -1
        return max(self.lemmas.get(form, -1) for form in forms)


@lru_cache(REMEMBERED_WORDS)
def _folded_forms(analyzer: Analyzer, translation: str) -> tuple[str, ...]:
    """Each lookup of a word with a rejection asks this of all its translations."""
    return tuple(map(fold, (translation, *analyzer.dictionary_forms(translation))))


class Override(NamedTuple):
    """The user's entries for one word."""

    term: str  # In the user's spelling.
    approved: list[str]
    in_glossary: int  # How many of the first `approved` are the glossary's, and not the training dictionary's.
    hidden: frozenset[str]  # The model's words that are rejected, or that an approved spelling stands for.
    rejected: frozenset[str]  # Folded, in the user's spelling and in the vocabulary's.
    projects: Mapping[str, str]  # In a project that has a base, that of each approved translation.
    inflections: RejectedInflections | None = None
    is_abbreviation: bool = False  # The model knows only the ordinary word that it spells.

    def apply(self, answer: Answer, k: int, with_memory: bool) -> list[Translation]:
        """Puts the approved translations first, and takes the rejected ones out. Returns the approved ones.

        Where a memory is sure, its translations stand between the glossary's and the training dictionary's.
        """
        own = [Translation(word, None, None, 1.0, "dictionary") for word in self.approved[:k]]
        if self.projects:
            for entry in own:
                entry.project = self.projects[entry.word]
        entries = own + self.rest_of(answer.translations)
        if with_memory and (sure := [fold(one.word) for one in answer.translations[:k] if is_sure(one)]):
            rest = sorted(entries[self.in_glossary :], key=lambda entry: fold(entry.word) not in sure)
            entries[self.in_glossary :] = rest
        answer.translations = entries[:k]
        if own and answer.matched is None:
            answer.matched, answer.status = self.term, "ok"
        elif own and answer.matched != self.term:
            answer.term = self.term
        return own

    def allows(self, translation: str) -> bool:
        return bool(self.rest_of([Translation(translation, None, None, None, "model")]))

    def rest_of(self, translations: list[Translation]) -> list[Translation]:
        """Returns the model's translations that the user has neither rejected nor given already."""
        if self.is_abbreviation:
            translations = [one for one in translations if one.origin == "memory"]
        kept = [one for one in translations if one.word not in self.hidden]
        return [one for one in kept if not self.rejects(one.word)] if self.rejected or self.inflections else kept

    def rejects(self, translation: str) -> bool:
        if fold(translation) in self.rejected:
            return True
        is_covered = self.inflections is not None and self.inflections.level_of(translation) >= 0
        return is_covered and translation not in self.approved

    @property
    def extra_depth(self) -> int:
        """How much further down the model's list must be read, to fill the places of what is taken out."""
        return len(self.rejected) + (REJECTED_FORMS * len(self.inflections.lemmas) if self.inflections else 0)


class Level(NamedTuple):
    """A glossary or a training dictionary. `side` says which of its two terms is the source."""

    pairs: GlossaryFollower | KeptDictionary
    side: int
    project: str | None = None

    @property
    def is_glossary(self) -> bool:
        return isinstance(self.pairs, GlossaryFollower)

    def turned(self) -> "Level":
        return self._replace(side=1 - self.side)


class Overrides:
    def __init__(
        self,
        names: tuple[str, str],
        words: tuple[WordIndex, WordIndex],
        levels: Sequence[Level],
        is_public: bool = False,
    ) -> None:
        """`levels` has the lowest first. If it `is_public`, it overrides words, but never lists or suggests a term."""
        self._names, (self._sources, self._targets) = names, words
        self._levels = [(level.pairs.latest, level.side) for level in levels]
        self._listed_levels = [] if is_public else self._levels
        self._projects, self._is_public = [level.project for level in levels], is_public
        self._dictionaries = [(pairs, side) for pairs, side, _ in levels if isinstance(pairs, KeptDictionary)]
        self._glossaries = [(pairs, side) for pairs, side, _ in levels if isinstance(pairs, GlossaryFollower)]
        self._followers = [glossary for glossary, _ in self._glossaries]
        self._glossary: GlossaryFollower | None
        self._glossary, self._side = self._glossaries[-1] if self._glossaries else (None, 0)
        self._remembered: tuple[str, dict[str, Override | None]] = "", {}

    @property
    def tag(self) -> str:
        """Changes with the glossaries."""
        if len(self._followers) == 1:
            return self._followers[0].latest().tag
        return "-".join([glossary.latest().tag for glossary in self._followers])

    @property
    def ignored(self) -> frozenset[str]:
        """The source language's words that the user has marked as not terms."""
        return self._glossary.latest().ignored[self._side] if self._glossary else frozenset()

    def notes(self) -> dict[tuple[str, str], str]:
        """Returns the glossary's approved pairs, each with its note."""
        return self._glossary.notes(self._side) if self._glossary else {}

    def withheld(self) -> dict[str, list[str]]:
        """Returns, by source term, the translations of the training dictionary that wait for review."""
        translations: dict[str, list[str]] = {}
        for dictionary, side in self._dictionaries:
            for pair in dictionary.withheld:
                translations.setdefault(pair[side], []).append(pair[1 - side])
        return translations

    @property
    def is_fresh(self) -> bool:
        """Whether no glossary has to be read first."""
        return all(map(_is_fresh, self._followers))

    def is_quick(self, word: str) -> bool:
        """Returns whether `of` will answer at once."""
        if not self.is_fresh:
            return False
        if word in (known := self._known()):
            return True
        if self._may_have_rejections and not all(analyzer.is_loaded for analyzer in self._analyzers):
            return False
        entries = sum(len(index.sides[side].get(key, ())) for index, side, key in self._buckets(word))
        if not entries and not self._may_have_rejections:
            known[word] = None
        return entries <= QUICK_ENTRIES

    def is_own_term(self, word: str) -> bool:
        """Returns whether the word has an approved translation, and may be offered in place of another word."""
        return not self._is_public and bool((own := self.of(word)) and own.approved)

    def accent_variants(self, word: str) -> list[str]:
        """Returns the user's own terms that differ from the word only by their accents."""
        if self._is_public:
            return []
        terms = {one[side]: None for index, side, key in self._buckets(word) for one in index.sides[side].get(key, ())}
        return [term for term in terms if differ_by_accents(word, term) and (own := self.of(term)) and own.approved]

    def of(self, word: str) -> Override | None:
        """Returns the user's entries for the word, or None."""
        known = self._known()
        return known[word] if word in known else known.setdefault(word, self._compute_override(word))

    def _known(self) -> dict[str, Override | None]:
        """Returns the overrides that have been computed since the glossary last changed."""
        tag, remembered = self.tag, self._remembered
        if remembered[0] != tag or len(remembered[1]) > REMEMBERED_WORDS:
            remembered = self._remembered = tag, {}
        return remembered[1]

    def ruled(self, words: Sequence[str]) -> list[tuple[int, Override]]:
        """Returns the place and the override of each word that has one."""
        known = self._known()
        return [
            (place, override)
            for place, word in enumerate(words)
            if (override := known[word] if word in known else self.of(word))
        ]

    def allowed(self, word: str, translations: list[Translation]) -> list[Translation]:
        """Returns a guess's translations, without the rejected ones."""
        override = self.of(word)
        return [one for one in translations if not override.rejects(one.word)] if override else translations

    def terms_outside(self) -> Iterator[str]:
        """Yields the terms with an approved translation that the vocabulary lacks, or has only as another word."""
        terms = {
            one[side]: None
            for index, side in self._listed_levels
            for bucket in index().sides[side].values()
            for one in bucket
        }
        for term in terms:
            is_known = self._sources.has(term)
            override = self.of(term) if term.isupper() or not is_known else None
            if override and override.approved and (override.is_abbreviation or not is_known):
                yield term

    def keys(self) -> list[str]:
        """Returns the skeletons of the user's terms, which can be searched without computing overrides."""
        return list(chain.from_iterable(index().sides[side] for index, side in self._listed_levels))

    def outside_at(self, key: str) -> list[str]:
        """Returns those of `terms_outside` that have this skeleton."""
        terms = {one[side]: None for index, side in self._levels for one in index().sides[side].get(key, ())}
        return [term for term in terms if not self._sources.has(term) and (own := self.of(term)) and own.approved]

    def _buckets(self, word: str) -> list[tuple[PairIndex, int, str]]:
        """Returns where the word's entries may be: each level's index and side, with each of the word's keys."""
        keys = _keys(word)
        return [(latest(), side, key) for latest, side in self._levels for key in keys]

    @property
    def _may_have_rejections(self) -> bool:
        return any(glossary.latest().has_had_rejections for glossary in self._followers)

    @cached_property
    def _analyzers(self) -> list[Analyzer]:
        return list(map(analyzer_for, self._names))

    def _compute_override(self, word: str) -> Override | None:
        said, is_abbreviation = self._statements_about(word)
        inflections = self._rejected_inflections(word, said) if self._may_have_rejections else None
        if not said and not inflections:
            return None
        return self._override(composed(word.strip()), said, inflections)._replace(is_abbreviation=is_abbreviation)

    def _rejected_inflections(self, word: str, said: list[Statement]) -> RejectedInflections | None:
        """Rejecting a term's dictionary form covers the inflections of both sides. Rejecting another form does not."""
        source, target = self._analyzers
        lemmas = source.dictionary_forms(word)
        statements = [one for lemma in lemmas for one in self._statements_about(lemma)[0]] if lemmas else said
        standing = {fold(one.translation) for one in standing_approvals(statements, lambda one: fold(one.translation))}
        rejections = (one for one in statements if one.state == "rejected" and fold(one.translation) not in standing)
        levels = {fold(one.translation): one.level for one in sorted(rejections, key=lambda one: one.level)}
        return RejectedInflections(levels, target) if levels else None

    def _statements_about(self, word: str) -> tuple[list[Statement], bool]:
        """Returns the entries of the word itself, and whether it was typed as an abbreviation."""
        keys = _keys(word)
        said = [
            Statement(one[side], one[1 - side], one[STATE], level, index().has_admitted_translation(one, side))
            for level, (index, side) in enumerate(self._levels)
            for key in keys
            for one in index().sides[side].get(key, ())
        ]
        if not said:
            return [], False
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
        return said, is_abbreviation and bool(said)

    def _by_capitals(self, said: list[Statement], typed: str, entry: str) -> tuple[list[Statement], bool]:
        """Keeps `WHO` apart from the vocabulary's `who`. Returns what counts, and whether an abbreviation was typed."""

        def is_abbreviation(one: Statement) -> bool:
            index, side = self._levels[one.level]
            return is_acronym_of_word(one.term, entry) and not index().in_capitals[side]

        # With only rejections, nothing shows that the capitals are a term of their own.
        if not any(one.state == "approved" and is_abbreviation(one) for one in said):
            return said, False
        return [one for one in said if is_abbreviation(one) == typed.isupper()], typed.isupper()

    def _override(self, typed: str, said: list[Statement], inflections: RejectedInflections | None) -> Override:
        rows = {one.translation: self._targets.find(one.translation) for one in said}
        entries = {word: word if found is None else self._targets[found] for word, found in rows.items()}
        approved = standing_approvals(said, lambda one: fold(entries[one.translation]))
        if inflections:
            approved = [one for one in approved if one.level >= inflections.level_of(one.translation)]
        # An admitted term follows the preferred ones of every glossary, but still leads the training dictionary.
        approved.sort(
            key=lambda one: (one.level < len(self._dictionaries), one.is_admitted, -one.level, one.term != typed)
        )
        rejected = {
            fold(spelling)
            for one in said
            if one.state == "rejected"
            for spelling in (one.translation, entries[one.translation])
        }
        if inflections:
            rejected |= inflections.lemmas.keys() - {fold(one.translation) for one in approved}
        return Override(
            approved[0].term if approved else typed,
            list({one.translation: None for one in approved})[: limits.K],
            len({one.translation for one in approved if one.level >= len(self._dictionaries)}),
            frozenset([*entries, *entries.values()]),
            frozenset(rejected),
            {one.translation: project for one in reversed(approved) if (project := self._projects[one.level])},
            inflections,
        )


def _keys(word: str) -> set[str]:
    spellings = [word, *respellings(word)]
    return set(map(skeleton, spellings if word.isalnum() else [*spellings, bare_key(word) or word]))
