"""The multilingual encoder's space, in which both languages lie from the start."""

from dataclasses import dataclass, replace
from typing import Self

import torch
from torch.nn.functional import normalize

from wordbridge.analysis.letters import likeness
from wordbridge.compute.search import listed_dots
from wordbridge.fitting.data import InputSpace, Source, TrainingData
from wordbridge.fitting.language.normalization import centered
from wordbridge.fitting.seeds.mapping import with_first_pairs
from wordbridge.fitting.seeds.weighted import Seeds
from wordbridge.fitting.tensors import Both, followed_by
from wordbridge.maps.problem import Linear
from wordbridge.model.evidence.encoder import ENCODER

# Single words use about this many of an encoder's dimensions; the rest would only slow every pass.
DIMENSIONS = 384
# The encoder knows a language if it puts this share of translations above a rival from the same list.
KNOWN_SHARE, MIN_PAIRS = 0.7, 8
# Pairs that share more of their letters are no test of an encoder, since every encoder matches equal strings.
ALIKE_LETTERS = 0.6
_AXES_WORDS = 20_000


@dataclass(frozen=True)
class Encoder(Source):
    """Adds the encoder's space, if the encoder knows the two languages.

    The encoder is judged on the pairs that were found without it, so it comes after the sources that find pairs.
    """

    name: str = ENCODER

    def prepare(self, data: TrainingData) -> tuple[TrainingData, Self] | None:
        if data.run_encoder is None:
            return None
        vectors, encode = data.run_encoder()
        space, data, given = self._reduced(vectors), with_first_pairs(data), data.seeds_with(data.trusted)
        assert data.first_pairs is not None
        # Poor vectors give wrong first pairs, which must not outvote a small dictionary.
        if not (
            _knows_the_languages(data, space, given)
            or _knows_the_languages(data, space, given + Seeds.of(data.first_pairs))
        ):
            data.progress.note("auto leaves the encoder out: it does not know these languages well enough.")
            return None
        data.progress.note("auto uses the encoder.")
        stale = [source for source in data.sources if source.reads_spaces]
        spaces = {name: one for name, one in data.spaces.items() if name not in [source.name for source in stale]}
        data = replace(data, spaces=spaces | {self.name: space}, encode=encode)
        for source in stale:
            if prepared := source.prepare(data):
                data, _ = prepared
        return data, self

    def _reduced(self, vectors: Both) -> InputSpace:
        """Centres each language by itself, and projects both onto the axes that their frequent words use most."""
        (x, source), (z, target) = map(centered, vectors)
        frequent = torch.cat([x[:_AXES_WORDS], z[:_AXES_WORDS]])
        axes = torch.linalg.eigh(frequent.T @ frequent)[1].flip(1)[:, :DIMENSIONS].contiguous()
        projections = followed_by(source, Linear(axes)), followed_by(target, Linear(axes))
        return InputSpace((normalize(x @ axes), normalize(z @ axes)), self.weights, projections)


def _knows_the_languages(data: TrainingData, space: InputSpace, seeds: Seeds) -> bool:
    """Returns whether the encoder tells the translations of differently spelled pairs from other pairs' words."""
    pairs, (source, target) = seeds.within(*data.sizes).pairs, data.languages
    rows = pairs.cpu().numpy()
    shared, _ = likeness(source.lexicon.latin[rows[:, 0]], target.lexicon.latin[rows[:, 1:]])
    pairs = pairs[torch.from_numpy(shared[:, 0] < ALIKE_LETTERS).to(pairs.device)]
    if len(pairs) < MIN_PAIRS:
        return False
    # Each pair's own word, and then its rivals. The order is random, since a list may be sorted by subject.
    pairs = pairs[torch.randperm(len(pairs), generator=torch.Generator().manual_seed(0)).to(pairs.device)]
    words = torch.stack([pairs[:, 1].roll(step) for step in range(MIN_PAIRS)], 1)
    cosines = listed_dots(space.vectors[0][pairs[:, 0]], space.vectors[1], words)
    return float((cosines[:, :1] > cosines[:, 1:]).float().mean()) >= KNOWN_SHARE
