"""One direction between two languages: its providers, whose lists are merged, and the overrides on top of them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from wordbridge import limits
from wordbridge.analysis.codes import language_code
from wordbridge.analysis.shapes import is_word
from wordbridge.budget import charge
from wordbridge.errors import ConflictError, no_model
from wordbridge.translate.answers import Answer, Translation, set_missing_project
from wordbridge.translate.merge import merge
from wordbridge.translate.misspellings import Speller
from wordbridge.translate.overrides import Level, Overrides
from wordbridge.translate.providers import Guess, Provider
from wordbridge.translate.providers.memory import MemoryProvider
from wordbridge.translate.providers.model import ModelProvider
from wordbridge.translate.sides import JoinedSide

# How many translations a guess takes from a known word, where no model's table sets the number.
GUESSED_DEPTH = 20
# The version of a pair that has only a glossary.
GLOSSARY_ONLY = "glossary"


class Stack(NamedTuple):
    """Joins a project to its base. `projects` names the project of each memory, and then of each model."""

    project: str
    own: "PairDirection"
    projects: list[str]


@dataclass(eq=False)
class PairDirection:
    """One direction of a pair, with its providers and its overrides.

    `names` are the store's for the source and the target. A direction with no provider has only a glossary.

    `levels` are the training dictionary and the glossary, the lowest first. `via` names a space or a middle language.
    A direction that `is_public` serves callers with no key, and suggests none of the user's own terms to them.
    """

    names: tuple[str, str]
    version: str
    memories: Sequence[MemoryProvider] = ()
    models: Sequence[Provider] = ()
    levels: Sequence[Level] = ()
    via: str | None = None
    is_public: bool = False
    stack: Stack | None = None
    # What other modules make for this direction is kept here, so that it goes when the version does.
    kept: dict[str, object] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.languages = language_code(self.names[0]), language_code(self.names[1])
        # The last provider gives the direction its terms.
        self.providers: list[Provider] = [*self.models, *reversed(self.memories)]
        self._projects = (
            dict(zip([*self.memories, *self.models], self.stack.projects, strict=True)) if self.stack else {}
        )
        self.source, self.target = (
            JoinedSide([words for one in self.providers for words in one.word_lists[side]]) for side in (0, 1)
        )
        self.source_words, self.target_words = self.source.words, self.target.words
        self.overrides = Overrides(self.names, (self.source_words, self.target_words), self.levels, self.is_public)
        self.model = next((one for one in self.models if isinstance(one, ModelProvider)), None)
        self.memory = next((one for one in self.memories if one.has_segments), None)
        self.calibrated = any(one.calibrated for one in self.providers)
        self.can_guess = any(one.can_guess for one in self.providers)

    @cached_property
    def reverse(self) -> "PairDirection":
        return replace(
            self,
            names=self.names[::-1],
            memories=[one.turned() for one in self.memories],
            models=[one.turned() for one in self.models],
            levels=[level.turned() for level in self.levels],
            stack=self.stack and self.stack._replace(own=self.stack.own.reverse),
        )

    @property
    def own(self) -> "PairDirection":
        """The direction without the project's base."""
        return self.stack.own if self.stack else self

    def over(self, base: "PairDirection", project: str, base_project: str) -> "PairDirection":
        """Returns this direction joined with its base's. The project's own providers come before the base's."""
        directions = {project: self, base_project: base}
        levels = [level._replace(project=name) for name in reversed(directions) for level in directions[name].levels]
        projects = [name for name, direction in directions.items() for _ in direction.memories]
        projects += [name for name, direction in directions.items() for _ in direction.models]
        answering = [direction for direction in directions.values() if direction.providers]
        return PairDirection(
            self.names,
            "+".join(direction.version for direction in answering) or GLOSSARY_ONLY,
            [*self.memories, *base.memories],
            [*self.models, *base.models],
            sorted(levels, key=lambda level: level.is_glossary),
            answering[0].via if answering else None,
            stack=Stack(project, self, projects),
        )

    @property
    def tag(self) -> str:
        """Changes whenever a default answer may."""
        if len(self.providers) == 1:
            version = self.providers[0].tag
        else:
            version = "+".join(dict.fromkeys([one.tag for one in self.providers])) or self.version
        tag = f"{version}.{self.overrides.tag}".removesuffix(".")
        # A cache must not give a caller with no key the suggestions that it holds for another.
        return f"{tag}.public" if self.is_public else tag

    def required_model(self, wanted: str) -> ModelProvider:
        """Returns the pair's own model, or says how it gets one. `wanted` is what the model is needed for."""
        if self.model:
            return self.model
        if self.memories:
            raise no_model(*self.names, wanted)
        how = f"is answered through {self.via}; train it directly" if self.via else "has only a glossary; train it"
        raise ConflictError(f"this pair {how} to get {wanted}", code="not-trained-directly")

    def answer(self, words: Sequence[str], k: int, rule: str | None = None) -> list[Answer]:
        """Returns each word's answer, with approved translations first and rejected ones gone.

        A named rule shows the model alone.
        """
        ruled = [] if rule else self.overrides.ruled(words)
        if not ruled:
            return self.ranked(words, k, rule)
        deeper = {
            place: min(limits.K, k + override.extra_depth)
            for place, override in ruled
            if override.extra_depth and len(override.approved) < k
        }
        answers = self._ranked_to_depths(words, k, deeper) if deeper else self.ranked(words, k)
        for place, override in ruled:
            own = override.apply(answers[place], k, bool(self.memories))
            if model := self.model:
                for number, entry in enumerate(own):
                    entry.score, entry.cosine = model.measure(words[place], entry.word)
                    # The glossary's spelling is a decision, while public lists are all in lower case.
                    if number >= override.in_glossary and (display := model.display(words[place], entry.word)):
                        entry.display = display
        return answers

    def ranked(self, words: Sequence[str], k: int, rule: str | None = None) -> list[Answer]:
        """Returns what the providers say of each word, before any overrides."""
        charge("translations", len(words) * k)
        if rule and self.memories:
            return self._ask(self.required_model(f"the retrieval rule {rule}"), words, k, rule)
        if not self.providers:
            return [Answer(word, None, "unknown", []) for word in words]
        if rule or (len(self.models) == 1 and not self.memories):
            return self._ask(self.models[0], words, k, rule)
        remembered = [self._ask(one, words, k, None) for one in self.memories]
        learned = [self._ask(one, words, k, None) for one in self.models]
        are_text_models = [isinstance(one, ModelProvider) and one.is_text_model for one in self.models]
        for answer in chain.from_iterable(remembered):
            self._add_scores(answer.word, answer.translations)
        return [
            merge([own[place] for own in remembered], [own[place] for own in learned], k, are_text_models)
            for place in range(len(words))
        ]

    def rank(self, rows: Sequence[int], k: int, rule: str | None) -> list[list[Translation]]:
        """Returns what the providers say of rows of the source words."""
        return [one.translations for one in self.ranked(self.source_words.take(np.array(rows, np.int64)), k, rule)]

    def guess(self, words: Sequence[str], k: int) -> list[Guess | None]:
        """Returns a guess for each word, without what the user has rejected, or None if there is nothing to go on."""
        guesses: dict[str, Guess | None] = dict.fromkeys(words)

        def ask(guesser: Callable[[Sequence[str]], list[Guess | None]], only_words: bool = True) -> None:
            asked = [word for word, guess in guesses.items() if guess is None and (is_word(word) or not only_words)]
            if asked:
                guesses.update(zip(asked, guesser(asked), strict=True))

        if not self.providers:
            return list(map(self._speller.by_affixes, words))
        for memory in self.memories:
            ask(partial(self._ask_to_guess, memory), only_words=False)
        ask(lambda asked: list(map(self._speller.evident, asked)))
        for model in self.models:
            ask(partial(self._ask_to_guess, model))
        for word, guess in guesses.items():
            may_be_misspelled = guess.is_weak if guess else is_word(word)
            if may_be_misspelled:
                charge("guesses", int(guess is None))
                guesses[word] = self._speller.misspelled(word) or guess or self._speller.without_model(word)
        return [self._allowed(word, guess, k) if (guess := guesses[word]) else None for word in words]

    def lemma_of(self, translation: str) -> Hashable:
        """Returns something that is equal for the forms of one target word."""
        return self.providers[0].lemma_of(translation) if self.providers else translation

    def was_trained_on(self, word: str) -> bool:
        return any(one.was_trained_on(word) for one in self.providers)

    def is_in_segments(self, word: str) -> bool:
        return any(one.find(word) for one in self.memories)

    def add_segments(self, answers: list[Answer], examples: bool) -> None:
        """Adds in how many aligned segments each word and translation stands, and one such segment as the example."""
        if not self.memory:
            return
        for answer in answers:
            self.add_segments(answer.parts or [], examples)
            for memory in self.memories:
                if memory.add_segments(answer, examples):
                    break

    def _ranked_to_depths(self, words: Sequence[str], k: int, deeper: dict[int, int]) -> list[Answer]:
        """Does as `ranked` does. `deeper` has the depths of the words that need more than k, by their places."""
        by_depth, answers = defaultdict(list), dict[int, Answer]()
        for place in range(len(words)):
            by_depth[deeper.get(place, k)].append(place)
        for depth, places in by_depth.items():
            answers.update(zip(places, self.ranked([words[place] for place in places], depth), strict=True))
        return [answers[place] for place in range(len(words))]

    def _ask(self, provider: Provider, words: Sequence[str], k: int, rule: str | None) -> list[Answer]:
        answers = provider.answers(words, k, rule)
        if self.stack:
            for answer in answers:
                set_missing_project(answer.translations, self._projects[provider])
        return answers

    def _ask_to_guess(self, provider: Provider, words: Sequence[str]) -> list[Guess | None]:
        guesses = provider.guesses(words)
        if self.stack:
            for guess in filter(None, guesses):
                set_missing_project(guess.translations, self._projects[provider])
        return guesses

    def _add_scores(self, word: str, entries: list[Translation]) -> None:
        """Gives a memory's or the user's translations the score that the model has for them."""
        if self.model:
            for entry in entries:
                entry.score, entry.cosine = self.model.measure(word, entry.word)

    def _allowed(self, word: str, guess: Guess, k: int) -> Guess:
        """Returns a guess without the rejected translations.

        A word such as "l'école" gets its part's translations, so the part's rejections count too.
        """
        entries = self.overrides.allowed(word, guess.translations)
        if guess.basis == "parts":
            for part in guess.parts:
                entries = self.overrides.allowed(part, entries)
        return guess._replace(translations=entries[:k])

    @cached_property
    def _speller(self) -> Speller:
        depth = self.model.table_width if self.model else GUESSED_DEPTH
        return Speller(
            self.source_words,
            self.overrides,
            self.languages[0],
            lambda word: self.ranked([word], depth)[0].translations,
        )
