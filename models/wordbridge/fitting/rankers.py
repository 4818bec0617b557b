"""The rankers as they are before any example, and as examples make them."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import torch

from wordbridge.compute.device import on_the_processor_if_need_be
from wordbridge.fitting.calibrating import FIXED_CALIBRATION, MIN_WORDS, calibrate, ranked
from wordbridge.fitting.examples import Examples, Kind
from wordbridge.fitting.inducing import blend_of
from wordbridge.fitting.networks import train_scorer
from wordbridge.model.arrays import Floats, Rows, picked
from wordbridge.model.candidates import Blend
from wordbridge.model.pair_model import Direction, Ranker
from wordbridge.model.scoring import Scorer
from wordbridge.model.shortlist import CSLS_SHARPNESS
from wordbridge.model.side import Side
from wordbridge.model.signals import GROUPS, PLAIN_GROUPS
from wordbridge.model.spaces import CONTEXTS, ENCODER, LETTERS, MAIN, PARTS
from wordbridge.spelling.tokens import Shape, shape_of

# The fixed rules, rounded from linear fits to held-out pairs of the benchmark's training lists.
WORD_RULE = {
    "tuned maps: main, contrast": 4.5,
    "other spaces: family, contrast": 8.5,
    "other spaces: family, plain": -4.0,
    "other spaces: encoder, contrast": 5.0,
    "other spaces: encoder, plain": 4.0,
    "rivals: lead over other forms": 1.5,
    "rivals: shortfall with the other spaces": 2.0,
    "frequency: rarer": -0.85,
    "frequency: difference": -0.45,
    "spelling: shared letters": 1.2,
    "spelling: shared beginning": 1.0,
    "endings: inflection with inflection": 0.4,
    "endings: last 2 with last 2": 0.1,
    "endings: typical inflection": 0.5,
    "prefixes: first 2 with first 2": 0.15,
    "families: is a lemma": 0.7,
    "families: family, together": 0.2,
    "nearby seeds: agreement": -4.0,
    "nearby seeds: correction": 6.0,
}
GUESS_RULE = {
    "tuned maps: main, contrast": 10.0,
    "spelling: shared letters": 1.5,
    "spelling: shared beginning": 2.0,
    "other spaces: letters, plain": 8.0,
    "other spaces: encoder, contrast": 15.0,
}
# For languages made from text, from the benchmark's glossaries.
TERM_RULE = {
    "tuned maps: main, contrast": 3.0,
    "other spaces: contexts, plain": 7.0,
    "other spaces: contexts, hubness": -3.5,
    "other spaces: parts, plain": 7.0,
    "other spaces: parts, hubness": -3.5,
    "other spaces: letters, plain": 3.0,
    "rivals: lead with the other spaces": 1.0,
    "frequency: difference": -0.5,
    "other spaces: encoder, contrast": 10.0,
}
TERM_GUESS_RULE = {
    "other spaces: parts, plain": 8.0,
    "other spaces: parts, hubness": -4.0,
    "other spaces: contexts, plain": 4.0,
    "tuned maps: main, contrast": 3.0,
    "other spaces: letters, plain": 4.0,
    "other spaces: encoder, contrast": 15.0,
}
PLAIN_CANDIDATES = 10
FAMILY_SHARE = 0.5
# A guessed vector is rough, so spelling and the encoder count for more.
GUESS_BLEND = {MAIN: 1.0, LETTERS: 1.0, ENCODER: 2.0, PARTS: 2.0}
# Guesses look no further, which keeps one within twice the time of a search. Seeds are hardly ever rarer.
GUESS_WORDS = 80_000
# Where the dictionary has no word of a shape. A code may be gibberish, so it is never confident.
KEPT: dict[Shape, float] = {"number": 0.95, "code": 0.45, "name": 0.25}
KEPT_PSEUDO_COUNT = 10


class HeldOut(NamedTuple):
    """Seed words, and what they were answered by maps, networks and regressions that had not seen them."""

    rows: Rows
    ids: Rows
    confidence: Floats | None = None


def plain_rankers() -> Direction:
    rule = Scorer({"main map: csls": CSLS_SHARPNESS})
    words, guesses = (
        Ranker(Blend({MAIN: 1.0}, count=PLAIN_CANDIDATES, words=n), PLAIN_GROUPS, rule) for n in (None, GUESS_WORDS)
    )
    return Direction(words, guesses, KEPT)


def untrained(side: Side) -> Direction:
    if side.habits is None:
        return plain_rankers()

    def ranker(weights: dict[str, float], rule: dict[str, float], family_share: float, words: int | None) -> Ranker:
        blend = Blend({name: weights[name] for name in weights if name in side.spaces}, family_share, words=words)
        rule = {name: weight for name, weight in rule.items() if ENCODER in side.spaces or ENCODER not in name}
        return Ranker(blend, list(GROUPS), Scorer(rule))

    of_words, of_guesses = (TERM_RULE, TERM_GUESS_RULE) if CONTEXTS in side.spaces else (WORD_RULE, GUESS_RULE)
    words = ranker(blend_of(side.spaces), of_words, FAMILY_SHARE, None)
    return Direction(words, ranker(GUESS_BLEND, of_guesses, 0, GUESS_WORDS), KEPT)


def without_examples(direction: Direction, side: Side) -> Direction:
    """Too few seeds leave the answers unrated, unless the fixed calibration fits."""
    direction = direction.uncalibrated()
    if ENCODER not in side.spaces or CONTEXTS in side.spaces or direction.rare:
        return direction
    return replace(direction, words=replace(direction.words, calibration=FIXED_CALIBRATION))


def trained(
    ranker: Ranker, examples: Examples, width: int, device: torch.device, trust: float = 1.0
) -> tuple[Ranker, HeldOut]:
    if ranker.groups == PLAIN_GROUPS or len(examples) < MIN_WORDS:
        scorer, scores = ranker.scorer, ranker.scorer(examples.by_name(), examples.ids.shape)
    else:
        scorer, scores = on_the_processor_if_need_be(
            device, partial(train_scorer, examples, ranker.scorer, trust=trust)
        )
    is_seed = examples.kinds == Kind.SEED
    calibration, confidence = calibrate(examples, scores, width)
    answers = picked(examples.ids, ranked(scores))[is_seed]
    held_out = HeldOut(examples.rows[is_seed], answers, None if confidence is None else confidence[is_seed])
    return replace(ranker, scorer=scorer, calibration=calibration), held_out


def kept_shares(written: list[tuple[str, str]]) -> dict[Shape, float]:
    """How often the dictionary leaves a number, a code or a name as it is."""
    shapes = [(shape_of(source), source.casefold() == target.casefold()) for source, target in written]
    return {
        shape: (sum(kept for one, kept in shapes if one == shape) + KEPT_PSEUDO_COUNT * prior)
        / (sum(one == shape for one, _ in shapes) + KEPT_PSEUDO_COUNT)
        for shape, prior in KEPT.items()
    }
