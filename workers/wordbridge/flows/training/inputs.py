"""A run's languages, opened, and its dictionaries matched to them."""

from dataclasses import dataclass, replace

import torch

from wordbridge.evaluation.gold import MatchedPairs, match_pairs
from wordbridge.fitting.normalizing import Normalized
from wordbridge.flows.training.run import Dictionary, Run, check_run
from wordbridge.maps.problem import Problem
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

    @classmethod
    def open(cls, store: Store, run: Run, progress: Progress) -> "Inputs":
        check_run(run.source, run.target, run.settings, run.dictionary is not None)
        source, target = (Language(store.language(name)) for name in (run.source, run.target))

        def match(dictionary: Dictionary) -> MatchedPairs:
            name, count = dictionary.origin.name, len(set(dictionary.pairs))
            matched = match_pairs(name, dictionary.pairs, source.words, target.words)
            progress.note(f"{name}: {len(matched.rows):,} of {count:,} pairs have both words in the vocabularies.")
            return matched

        seeds = match(run.dictionary) if run.dictionary else MatchedPairs([])
        return cls(store, run, source, target, seeds, match(run.test) if run.test else None)

    def problem(self, device: torch.device, progress: Progress) -> tuple[Problem, tuple[Normalized, Normalized]]:
        settings, rows = self.run.settings, self.seeds.rows
        progress.update("normalising", 0.0)
        source = Normalized(self.source, settings.normalize, [row for row, _ in rows], device)
        target = Normalized(self.target, settings.normalize, [row for _, row in rows], device)
        pairs = torch.tensor(rows, dtype=torch.long, device=device).view(-1, 2)
        seeds = torch.stack([source.places(pairs[:, 0]), target.places(pairs[:, 1])], 1)
        x, z = source.working_vectors(), target.working_vectors()
        progress.update("normalising", 1.0)
        return Problem(x, z, seeds, source.words, target.words, settings, progress), (source, target)

    def with_settings(self, settings: Settings) -> "Inputs":
        return replace(self, run=replace(self.run, settings=settings))
