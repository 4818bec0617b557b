"""A space's languages, ready to be fitted: those that move, and those that keep their place."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from wordbridge.fitting.language.features import LanguageFeatures
from wordbridge.fitting.language.normalization import Normalized
from wordbridge.fitting.multilingual.members import member_side, others_of
from wordbridge.fitting.seeds.strays import STRAY_PENALTY, FrequentWords, stray_rows, stray_seeds
from wordbridge.fitting.tensors import followed_by
from wordbridge.flows.training.languages import language_features
from wordbridge.maps.problem import Linear, MappingProblem
from wordbridge.model.side import Side
from wordbridge.model.spaces import MAIN
from wordbridge.model.storing import read_member
from wordbridge.progress import Progress
from wordbridge.settings import Settings
from wordbridge.store.bundle import Bundle
from wordbridge.store.home import Store
from wordbridge.store.language import Language
from wordbridge.store.side import MODEL, SideFiles


@dataclass(frozen=True)
class Participants:
    """The languages of a space: the `moving` ones get a new map, and the `fixed` ones keep theirs.

    `vectors` are of the frequent words: normalised for a language that moves, and in the space for a fixed one.
    """

    moving: dict[str, LanguageFeatures]
    fixed: dict[str, Side]
    vectors: dict[str, Tensor]
    words: dict[str, list[str]]
    progress: Progress

    @classmethod
    def open(
        cls,
        store: Store,
        moving: dict[str, Language],
        fixed: dict[str, SideFiles],
        folder: Path,
        device: torch.device,
        progress: Progress,
    ) -> "Participants":
        """Prepares the moving languages for fitting, and reads the sides of the fixed ones."""
        settings, prepared = Settings(), {}
        for name in progress.track("finding words' forms", list(moving)):
            normalized = Normalized(moving[name], settings.normalize, [], device)
            prepared[name] = language_features(store, normalized, normalized.working_vectors(), settings, folder / name)
        sides = {name: read_member(Bundle(files.folder / MODEL), files) for name, files in fixed.items()}
        vectors = {
            name: torch.tensor(side.spaces[MAIN].vectors[: len(side.lexicon)], device=device)
            for name, side in sides.items()
        }
        vectors |= {name: language.vectors for name, language in prepared.items()}
        words = {name: fixed[name].words.first(len(side.lexicon)) for name, side in sides.items()}
        return cls(
            prepared, sides, vectors, words | {name: language.words for name, language in prepared.items()}, progress
        )

    @property
    def dimensions(self) -> int:
        return min(self.vectors[name].shape[1] for name in self.fixed or self.moving)

    def problem(self, one: str, other: str, rows: list[tuple[int, int]]) -> MappingProblem:
        x, z = self.vectors[one], self.vectors[other]
        inside = [pair for pair in rows if pair[0] < len(x) and pair[1] < len(z)]
        seeds = torch.tensor(inside, dtype=torch.long, device=x.device).view(-1, 2)
        return MappingProblem(x, z, seeds, self.words[one], self.words[other], progress=self.progress)

    def stray_seeds(self, one: str, other: str, rows: list[tuple[int, int]]) -> set[tuple[int, int]]:
        return stray_seeds(rows, self._words(one), self._words(other))

    def _strays(self, name: str, other: str) -> list[int]:
        """Returns the rows of `name` that are words of `other`. The vectors of a text are too poor to find any."""
        return [] if self.moving[name].normalized.language.terms else stray_rows(self._words(name), self._words(other))

    def _words(self, name: str) -> FrequentWords:
        return FrequentWords(name, self.words[name], self.vectors[name].cpu().numpy())

    def placed(self, matrices: dict[str, Tensor]) -> tuple[dict[str, Side], dict[str, Tensor]]:
        """Returns every member's side, and its embeddings, under these maps."""
        maps = {name: Linear(matrices[name]) for name in self.moving}
        embeddings = self.vectors | {
            name: language.normalized.embed(maps[name]) for name, language in self.moving.items()
        }
        sides = dict(self.fixed)
        for name in self.progress.track("CSLS r-terms", list(self.moving)):
            language = self.moving[name]
            projection = followed_by(language.normalized.projection, maps[name])
            sides[name] = member_side(language.lexicon, projection, embeddings[name], others_of(embeddings, name))
            for other in self.vectors.keys() - {name}:
                sides[name].bias[self._strays(name, other)] -= STRAY_PENALTY
        return sides, embeddings
