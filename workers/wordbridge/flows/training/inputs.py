"""A run's languages, opened, and its dictionaries matched to them."""

from dataclasses import dataclass, replace

import torch

from wordbridge.evaluation.gold import MatchedPairs
from wordbridge.fitting.language.normalization import Normalized
from wordbridge.flows.training.run import Run, check_run
from wordbridge.flows.training.teaching import checked, lessons
from wordbridge.glossary.database import Glossary
from wordbridge.maps.problem import MappingProblem
from wordbridge.progress import Progress
from wordbridge.settings import Settings
from wordbridge.store.home import Store
from wordbridge.store.language import Language


@dataclass(frozen=True)
class Inputs:
    store: Store
    run: Run
    source: Language
    target: Language
    seeds: MatchedPairs
    test: MatchedPairs | None
    vouched: frozenset[tuple[int, int]] = frozenset()

    @classmethod
    def open(cls, store: Store, run: Run, progress: Progress) -> "Inputs":
        check_run(run.source, run.target, run.settings, has_dictionary=True)
        source, target = (Language(store.language(name)) for name in (run.source, run.target))
        glossary = Glossary(store, run.source, run.target).entries()[1] if run.with_glossary else []
        taught = lessons(run.dictionary, glossary, source.words, target.words, progress)
        check_run(run.source, run.target, run.settings, bool(taught.seeds.rows))
        test = checked(run.test, source.words, target.words, progress) if run.test else None
        return cls(store, run, source, target, taught.seeds, test, taught.approved)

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
