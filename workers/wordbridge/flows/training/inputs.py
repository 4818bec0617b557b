"""A run's languages, opened, and its dictionaries matched to them."""

from dataclasses import dataclass, field, replace

import torch

from wordbridge import limits
from wordbridge.errors import InputError
from wordbridge.evaluation.gold import FEW_USABLE, MatchedPairs, locate_pairs
from wordbridge.fitting.language.normalization import Normalized
from wordbridge.fitting.seeds.folds import MIN_WORDS
from wordbridge.flows.training.run import Run, check_run
from wordbridge.flows.training.segments import SURE, Segments, shared_segments
from wordbridge.flows.training.strangers import admit_stranger
from wordbridge.flows.training.teaching import checked, lessons
from wordbridge.glossary.database import Glossary
from wordbridge.maps.problem import MappingProblem
from wordbridge.progress import Progress
from wordbridge.settings import Settings
from wordbridge.store.home import Store
from wordbridge.store.language import Language

LEAST_LINKED = 10


@dataclass(frozen=True)
class Inputs:
    store: Store
    run: Run
    source: Language
    target: Language
    seeds: MatchedPairs
    test: MatchedPairs | None
    vouched: frozenset[tuple[int, int]] = frozenset()
    segments: Segments | None = None
    # The rows that the segments link, and how surely. `borrowed` of them are among the `seeds` instead.
    linked: dict[tuple[int, int], float] = field(default_factory=dict)
    borrowed: int = 0

    @classmethod
    def open(cls, store: Store, run: Run, progress: Progress) -> "Inputs":
        check_run(run.source, run.target, run.settings, has_dictionary=True)
        source, target = (Language(store.language(name)) for name in (run.source, run.target))
        glossary = Glossary(store, run.source, run.target).entries()[1] if run.with_glossary else []
        try:
            taught = lessons(run.dictionary, glossary, source.words, target.words, progress)
        except InputError as error:
            if error.code != FEW_USABLE or not (run.dictionary and run.dictionary_may_miss):
                raise
            admit_stranger(run.dictionary, (source, target), progress)
            taught = lessons(replace(run.dictionary, is_carried=True), glossary, source.words, target.words, progress)
        check_run(run.source, run.target, run.settings, bool(taught.seeds.rows))
        test = checked(run.test, source.words, target.words, progress) if run.test else None
        return cls(store, run, source, target, taught.seeds, test, taught.approved)

    def with_segments(self, progress: Progress) -> "Inputs":
        """Returns the inputs with the aligned segments, if the two languages have any.

        Where much of the text is not translated, the model answers many terms. If the user's pairs are too few to
        train and calibrate its reranker, the segments' sure pairs then join them.
        """
        segments = shared_segments(self.store, self.run, (self.source, self.target), progress)
        if segments is None or segments.bitext is None:
            return replace(self, segments=segments)
        sure = {(source, target): share for source, target, share in segments.bitext.word_pairs()}
        sure |= {(term, one.text): one.confidence for term, one in segments.terms.items() if one.confidence >= SURE}
        shares, located = list(sure.values()), locate_pairs(list(sure), self.source.words, self.target.words)
        linked = {pair: shares[place] for pair, place in located.places.items()}
        taken = {source for source, _ in self.seeds.rows}
        if segments.hold_the_text or len(taken) >= MIN_WORDS:
            return replace(self, segments=segments, linked=linked)
        added = [pair for pair in linked if pair[0] not in taken and pair not in self.seeds.wrong]
        # They stand after the dictionary's rows, as the glossary's do.
        places = self.seeds.places | dict.fromkeys(added, limits.TABLE_ROWS)
        seeds = replace(self.seeds, rows=self.seeds.rows + added, places=places)
        return replace(self, segments=segments, seeds=seeds, borrowed=len(added))

    @property
    def is_translated(self) -> bool:
        """Whether aligned segments hold nearly all of both texts, and link enough words to fit maps on."""
        return bool(self.segments and self.segments.hold_the_text and len(self.linked) >= LEAST_LINKED)

    @property
    def approved(self) -> list[bool]:
        """For each seed, whether the glossary vouches for it."""
        return [pair in self.vouched for pair in self.seeds.rows]

    def problem(self, device: torch.device, progress: Progress) -> tuple[MappingProblem, tuple[Normalized, Normalized]]:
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
        return MappingProblem(x, z, seeds, source.words, target.words, settings, progress, wrong.view(-1, 2)), (
            source,
            target,
        )

    def with_settings(self, settings: Settings) -> "Inputs":
        return replace(self, run=replace(self.run, settings=settings))
