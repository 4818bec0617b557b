"""A run's languages, opened, and its dictionaries matched to them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import torch

from wordbridge import limits
from wordbridge.evaluation.gold import MatchedPairs, Pair, locate_pairs
from wordbridge.fitting.language.normalization import Normalized
from wordbridge.fitting.seeds.folds import MIN_WORDS
from wordbridge.fitting.seeds.strays import FrequentWords, stray_rows, stray_seeds
from wordbridge.flows.memories.judging import SURE, JudgedSegments, sure_word_pairs
from wordbridge.flows.training.material import gather_material
from wordbridge.flows.training.run import Run, check_run
from wordbridge.flows.training.user_seeds import match_dictionary, user_seeds
from wordbridge.glossary.database import Glossary
from wordbridge.maps.problem import MappingProblem
from wordbridge.memory.memory import Memory
from wordbridge.methods import AUTO
from wordbridge.progress import Progress
from wordbridge.settings import Settings
from wordbridge.sources.cldr import cldr_pairs
from wordbridge.store.home import Store
from wordbridge.store.language import Language

LEAST_LINKED = 10
# How much more often borrowed pairs are answered right than the benchmark's training pairs, in log odds.
# CLDR's everyday things are easy, but its many places are hard to tell apart.
MEMORY_EASE, CLDR_EASE = 1.0, -0.4


@dataclass(frozen=True)
class Inputs:
    """All that a training run has read: its languages, its seeds and its test pairs."""

    store: Store
    run: Run
    source: Language
    target: Language
    seeds: MatchedPairs
    test: MatchedPairs | None
    approved_seeds: frozenset[tuple[int, int]] = frozenset()
    segments: JudgedSegments | None = None  # Only for a model of their own texts.
    # The pairs that the segments link, each with its weight.
    linked: dict[tuple[int, int], float] = field(default_factory=dict)
    named: dict[tuple[int, int], float] = field(default_factory=dict)  # The pairs from CLDR, each with its weight.
    borrowed: int = 0  # How many of the last `seeds` are `linked` or `named` pairs, and not the user's.
    has_learned_from_memory: bool = False
    strays: tuple[Sequence[int], Sequence[int]] = (), ()
    stray_pairs: frozenset[Pair] = frozenset()  # The dictionary's rows such as `la la`.

    @classmethod
    def of(
        cls, store: Store, run: Run, languages: tuple[Language, Language], glossary: Glossary | None, progress: Progress
    ) -> "Inputs":
        """Matches the run's dictionaries and the glossary to the two vocabularies."""
        source, target = languages
        entries = glossary.entries()[1] if glossary else []
        own = user_seeds(run.dictionary, entries, source.words, target.words, progress)
        check_run(run.source, run.target, run.settings, bool(own.seeds.rows))
        test = match_dictionary(run.test, source.words, target.words, progress) if run.test else None
        return cls(store, run, source, target, own.seeds, test, own.approved)

    def without_strays(self) -> "Inputs":
        """Returns the inputs with each language's strays. The method auto does not learn from a row like `la la`."""
        if self.source.terms or self.target.terms:
            return self  # The vectors of a small text are too poor to tell.
        source, target = (
            FrequentWords(one.name, one.words.first(limits.EXACT_WORDS), one.unit_vectors)
            for one in (self.source, self.target)
        )
        rows = stray_seeds(self.seeds.rows, source, target) - self.approved_seeds
        listed = self.run.dictionary.pairs if self.run.dictionary else []
        places = {self.seeds.places[pair] for pair in rows}
        inputs = replace(self, stray_pairs=frozenset(pair for place, pair in enumerate(listed) if place in places))
        if self.run.settings.method != AUTO:
            return inputs
        seeds = replace(self.seeds, rows=[pair for pair in self.seeds.rows if pair not in rows])
        return replace(inputs, seeds=seeds, strays=(stray_rows(source, target), stray_rows(target, source)))

    def with_found_pairs(self, memory: Memory | None, segments: JudgedSegments | None, progress: Progress) -> "Inputs":
        """Returns the inputs with the pairs of the memory and of CLDR, which only the method auto learns from.

        Where the model will answer many words, and the user's pairs are too few to calibrate it, those pairs join
        the user's. They are never served as the user's own.
        """
        inputs = replace(self, segments=segments if self.are_texts else None)
        if self.run.settings.method != AUTO:
            return inputs
        linked, named = self._linked(memory, segments, progress), self._named(progress)
        inputs = replace(inputs, named=named, has_learned_from_memory=bool(linked))
        taken = {source for source, _ in self.seeds.rows}
        if (self.are_texts and segments and segments.cover_the_text) or len(taken) >= MIN_WORDS:
            return replace(inputs, linked=linked)
        added = [pair for pair in linked | named if pair[0] not in taken and pair not in self.seeds.wrong]
        if not linked and len(added) < MIN_WORDS:
            return inputs
        # The added pairs stand after the dictionary's rows, as the glossary's do.
        places = self.seeds.places | dict.fromkeys(added, limits.TABLE_ROWS)
        seeds = replace(self.seeds, rows=self.seeds.rows + added, places=places)
        return replace(inputs, seeds=seeds, borrowed=len(added))

    def _linked(
        self, memory: Memory | None, segments: JudgedSegments | None, progress: Progress
    ) -> dict[tuple[int, int], float]:
        if memory is None or segments is None or segments.bitext is None:
            return {}
        if self.are_texts:
            sure = {(source, target): share for source, target, share in segments.bitext.word_pairs()}
            sure |= {(term, one.text): one.confidence for term, one in segments.terms.items() if one.confidence >= SURE}
        else:
            progress.update("finding the memory's pairs", 0.0)
            sure = sure_word_pairs(memory, self.run.source)
        shares, located = list(sure.values()), locate_pairs(list(sure), self.source.words, self.target.words)
        linked = {pair: shares[place] for pair, place in located.places.items() if max(pair) < limits.EXACT_WORDS}
        if not self.are_texts:
            progress.note(f"The memory gives {len(linked):,} pairs of words to learn from.")
        return linked

    def _named(self, progress: Progress) -> dict[tuple[int, int], float]:
        """Returns CLDR's pairs, but none for texts.

        A text on one subject has few of CLDR's words, and often in other senses.
        """
        if self.are_texts:
            return {}
        found = cldr_pairs((self.source.name, self.target.name), (self.source.words, self.target.words))
        named = {pair: sure for pair, sure in found.items() if max(pair) < limits.EXACT_WORDS}
        if named := {pair: sure for pair, sure in named.items() if pair not in self.seeds.wrong}:
            progress.note(f"Unicode's CLDR gives {len(named):,} pairs of words to learn from.")
        return named

    @property
    def has_stand_ins(self) -> bool:
        """Whether borrowed pairs stand in for a dictionary of general vectors."""
        return bool(self.borrowed) and not self.are_texts

    @property
    def judged_seeds(self) -> int:
        """How many of the first seeds may be reported as wrong. A user cannot mend CLDR."""
        return len(self.seeds.rows) - (self.borrowed if self.has_stand_ins else 0)

    @property
    def askable(self) -> list[bool]:
        """For each seed, whether the model may be tested on it. A memory's pairs are left out, if there are others."""
        is_own = [place < self.judged_seeds for place in range(len(self.seeds.rows))]
        asks_all = len(self.named) < MIN_WORDS
        return [own or asks_all or pair in self.named for own, pair in zip(is_own, self.seeds.rows, strict=True)]

    @property
    def ease(self) -> float:
        """How much easier the borrowed pairs are than other words, in log odds."""
        if not self.has_stand_ins:
            return 0.0
        eases = [CLDR_EASE if pair in self.named else MEMORY_EASE for pair in self.seeds.rows[self.judged_seeds :]]
        return sum(eases) / len(eases)

    @property
    def are_texts(self) -> bool:
        """Whether both languages were made from documents."""
        return self.source.terms is not None and self.target.terms is not None

    @property
    def is_translated(self) -> bool:
        """Whether aligned segments hold nearly all of both texts, and link enough words to fit maps on."""
        return bool(self.segments and self.segments.cover_the_text and len(self.linked) >= LEAST_LINKED)

    @property
    def approved(self) -> list[bool]:
        """For each seed, whether the glossary approves it."""
        return [pair in self.approved_seeds for pair in self.seeds.rows]

    def problem(self, device: torch.device, progress: Progress) -> tuple[MappingProblem, tuple[Normalized, Normalized]]:
        """Returns the mapping problem of the seeds, and the two normalised languages."""
        settings, rows = self.run.settings, self.seeds.rows
        progress.update("normalising", 0.0)
        source = Normalized(self.source, settings.normalize, [row for row, _ in rows], device)
        target = Normalized(self.target, settings.normalize, [row for _, row in rows], device)
        pairs = torch.tensor(rows, dtype=torch.long, device=device).view(-1, 2)
        seeds = torch.stack([source.places(pairs[:, 0]), target.places(pairs[:, 1])], 1)
        x, z = source.working_vectors(), target.working_vectors()
        progress.update("normalising", 1.0)
        wrong = pairs.new_tensor(
            [pair for pair in self.seeds.wrong if pair[0] < source.frequent and pair[1] < target.frequent]
        )
        problem = MappingProblem(x, z, seeds, source.words, target.words, settings, progress, wrong.view(-1, 2))
        return problem, (source, target)

    def with_settings(self, settings: Settings) -> "Inputs":
        return replace(self, run=replace(self.run, settings=settings))


@contextmanager
def inputs_to_compare(store: Store, run: Run, progress: Progress) -> Iterator[Inputs]:
    """Gives a run's inputs without the glossary or the memory's pairs, so that the dictionary alone is learned from."""
    check_run(run.source, run.target, run.settings, has_dictionary=True)
    if {run.source, run.target} <= set(store.languages()):
        source, target = (Language(store.language(name)) for name in (run.source, run.target))
        yield Inputs.of(store, run, (source, target), None, progress)
        return
    with store.staging() as folder:
        yield Inputs.of(store, run, gather_material(store, run, folder, progress).languages, None, progress)
