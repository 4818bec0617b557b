"""One language, prepared for fitting: all that does not depend on the dictionary."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from wordbridge.fitting.families import group_forms
from wordbridge.fitting.letter_vectors import familiar_sequences, learn_letter_vectors
from wordbridge.fitting.normalizing import Normalized
from wordbridge.model.arrays import Floats, Rows, unit
from wordbridge.model.guessing import Encode
from wordbridge.model.lexicon import Lexicon, Subwords
from wordbridge.model.projection import Layer, Projection
from wordbridge.model.spaces import ENCODER, LETTERS, MAIN
from wordbridge.model.traits import add_bases, rarity_of, traits_of
from wordbridge.settings import Settings
from wordbridge.spelling.codes import language_code
from wordbridge.spelling.lemmas import has_lemmatizer
from wordbridge.spelling.letters import gram_vectors, in_latin
from wordbridge.spelling.tokens import is_word
from wordbridge.store.language import SUBWORDS
from wordbridge.store.mapping import map_array
from wordbridge.store.terms import PARTS

# Single words use about this many of an encoder's dimensions; the rest would only slow every pass.
ENCODER_DIMENSIONS = 384
_AXES_WORDS = 20_000


@dataclass(frozen=True)
class Source:
    """The vectors from which a space is made, and how a further word's own come to be like them."""

    vectors: Tensor
    projection: Projection | None = None  # None where only a term of the text has a place.

    def followed_by(self, layers: list[Layer]) -> Projection | None:
        return self.projection and replace(self.projection, layers=self.projection.layers + layers)


@dataclass(frozen=True)
class Material:
    normalized: Normalized
    lexicon: Lexicon
    sources: dict[str, Source] = field(default_factory=dict)  # By the name of the space.
    encode: Encode | None = None

    @property
    def words(self) -> list[str]:
        return self.normalized.words[: len(self.lexicon)]

    def with_letters(self) -> "Material":
        grams = torch.from_numpy(gram_vectors(self.lexicon.latin)).to(self.sources[MAIN].vectors.device)
        return replace(self, sources=self.sources | {LETTERS: _centered(grams)})

    def without_encoder(self) -> "Material":
        return replace(self, sources={name: one for name, one in self.sources.items() if name != ENCODER}, encode=None)

    def without(self, rows: Rows) -> Lexicon:
        """The lexicon as it would be had its letters never seen these words."""
        kept = np.setdiff1d(np.arange(len(self.lexicon)), rows)
        words = [self.normalized.words[row] for row in kept.tolist()]
        vectors = self.sources[MAIN].vectors
        letter_vectors = learn_letter_vectors(words, vectors[torch.from_numpy(kept).to(vectors.device)])
        return replace(self.lexicon, letter_vectors=letter_vectors, familiar=familiar_sequences(words))


Materials = tuple[Material, Material]


def prepare(normalized: Normalized, vectors: Tensor, settings: Settings) -> Material:
    language, words = normalized.language, normalized.words[: normalized.frequent]
    code, own = language_code(language.name), vectors[: len(words)].cpu().numpy()
    lemmatizer = code if settings.lemmas == "auto" and has_lemmatizer(code) else None
    with ThreadPoolExecutor(1) as pool:  # Lemmas take one core in Python, which leaves another to torch.
        learning = pool.submit(learn_letter_vectors, words, vectors[: len(words)])
        families, lemmas, family = group_forms(words, own, lemmatizer)
        traits = traits_of(words, lemmas, family, rarity_of(np.arange(len(words))))
        rows = {word.lower(): row for row, word in reversed(list(enumerate(words)))}
        add_bases(traits, words, rows.get, lambda one, other: (unit(own[one]) * unit(own[other])).sum(1))
    sizes = language.manifest.subwords
    subwords = Subwords(map_array(language.version.folder / SUBWORDS), *sizes) if sizes else None
    letter_vectors = learning.result()
    is_real = np.fromiter(map(is_word, language.words.first(len(language.words))), bool)
    parts = map_array(language.version.folder / PARTS) if language.terms else None
    familiar = familiar_sequences(words)
    lexicon = Lexicon(traits, in_latin(words), is_real, families, letter_vectors, familiar, subwords, parts)
    steps = [None if mean is None else as_array(mean) for mean in normalized.steps]
    return Material(normalized, lexicon, {MAIN: Source(vectors, Projection(steps, []))})


def with_encodings(materials: Materials, encodings: tuple[Tensor, Tensor], encode: Encode) -> Materials:
    """Each language is centred by itself, and both are laid on the axes that their frequent words use most."""
    centred = [_centered(vectors) for vectors in encodings]
    frequent = torch.cat([source.vectors[:_AXES_WORDS] for source in centred])
    axes = torch.linalg.eigh(frequent.T @ frequent)[1].flip(1)[:, :ENCODER_DIMENSIONS].contiguous()
    layers = [Layer("Linear", {"weight": as_array(axes)})]
    reduced = [Source(normalize(one.vectors @ axes), one.followed_by(layers)) for one in centred]
    source, target = with_space(materials, ENCODER, reduced)
    return replace(source, encode=encode), replace(target, encode=encode)


def with_space(materials: Materials, name: str, sources: list[Source]) -> Materials:
    source, target = (
        replace(one, sources=one.sources | {name: new}) for one, new in zip(materials, sources, strict=True)
    )
    return source, target


def as_array(tensor: Tensor) -> Floats:
    return tensor.detach().cpu().numpy()


def _centered(vectors: Tensor) -> Source:
    """Unit, centre, unit, in place."""
    mean = normalize(vectors, out=vectors).mean(0)
    return Source(normalize(vectors.sub_(mean), out=vectors), Projection([None, as_array(mean), None], []))
