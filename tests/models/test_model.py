"""The stored model, and the parts that rerank and calibrate."""

from contextvars import copy_context
from dataclasses import dataclass, replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from support import worlds
from support.running import train
from wordbridge import budget
from wordbridge.compute.device import coarse_dtype
from wordbridge.errors import DamagedError
from wordbridge.fitting.reranker.calibration import calibrate
from wordbridge.fitting.reranker.examples import ExampleKind, Examples
from wordbridge.fitting.reranker.network import train_scorer
from wordbridge.model.arrays import highest, sigmoid, softmax
from wordbridge.model.evidence.affixes import MAY_BE_OPPOSITE
from wordbridge.model.scoring import Scorer
from wordbridge.store.bundle import Bundle, stored, write_bundle
from wordbridge.translate import Translator
from wordbridge.translate.catalog import Catalog

CPU = torch.device("cpu")


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("target", ["ru", "el"])
def test_the_table_is_what_the_model_says_in_any_company(world, target, side):
    pair = Catalog(world.store).direction("en", target).model.files
    table = pair.sides[side].table
    np.testing.assert_array_equal(pair.live.rank_rows(side, range(len(table))[::-1]), table[::-1])
    for rows in ([5], [700], [3, 9, 400], [799] * 2):
        np.testing.assert_array_equal(pair.live.rank_rows(side, rows), table[rows])


@pytest.mark.parametrize("target", ["ru", "el"])
def test_the_stored_candidates_are_the_blends_best_but_for_the_rounding_of_the_coarse_type(world, target):
    model = Catalog(world.store).direction("en", target).model.files.live.model
    blend, rounding = model.directions[0].words.blend, 2e-2 if coarse_dtype(CPU) == torch.bfloat16 else 1e-5
    for source, other in (model.sides, model.sides[::-1]):
        rows = np.flatnonzero(source.is_word)
        asked, listed = (blend.vectors(side.queries(np.arange(800)).embeddings) for side in (source, other))
        scores = sum(weight * asked[name][rows] @ listed[name].T for name, weight in blend.weights.items()) + other.bias
        stored = np.take_along_axis(scores, source.candidates[rows].astype(int), 1)
        best = -np.sort(-scores[:, other.is_word])[:, : blend.count]
        np.testing.assert_allclose(-np.sort(-stored), best, atol=rounding)


def test_a_word_past_the_table_gets_the_same_answer_and_is_charged_as_a_ranking(world, own_store, monkeypatch):
    monkeypatch.setattr("wordbridge.fitting.table.TABLE_WORDS", 100)
    monkeypatch.setattr("wordbridge.fitting.table.PLAIN_TABLE_FACTOR", 1)
    whole, words = Translator.open("en", "el", world.store.home), world.en.words[::-1]
    train(own_store, "en", "el", worlds.pairs(world.en, world.el, range(400)), method="vecmap", pivots=300)
    direction = Catalog(own_store).direction("en", "el")
    assert len(direction.model.source.table) == 100 and not Translator(direction).translate_at_once(words[20], 5)
    assert Translator(direction).induce(words, 12) == whole.induce(words, 12)
    assert Translator(direction).translate(words[20]) == whole.translate(words[20])

    def within(rankings):
        budget.CURRENT.set(budget.Budget(budget.Work(translations=10**6, searches=0, guesses=0, rankings=rankings)))
        return Translator(direction).induce(words[20:70], 5)

    assert len(copy_context().run(within, 50)) == 50
    with pytest.raises(budget.OverBudgetError):
        copy_context().run(within, 49)


def test_weights_find_their_features_by_name(world):
    model = Catalog(world.store).direction("en", "ru").model.files.live.model
    ranker = model.directions[0].words
    shortlist = ranker.shortlist(model.sides[0].queries(np.arange(50)), *model.sides)
    turned = replace(ranker, sources=ranker.sources[::-1])
    np.testing.assert_array_equal(turned.rank(shortlist, 10).confidence, ranker.rank(shortlist, 10).confidence)


def made_examples(features, right, kind=ExampleKind.SEED):
    count, width = right.shape
    ids, names = np.tile(np.arange(width), (count, 1)), [f"s{number}" for number in range(features.shape[2])]
    plain = np.arange(count), np.full(count, kind), np.ones(count, np.float32), np.zeros(count, bool)
    return Examples(names, *plain, ids, ids.astype(np.int32), right, right, features.astype(np.float32))


def test_the_network_learns_what_no_linear_rule_can_and_when_nothing_is_right(full_training):
    torch.manual_seed(0)
    features = np.random.default_rng(0).normal(size=(1500, 8, 3))
    merit = features[..., 0] * features[..., 1]
    right = (merit == merit.max(1, keepdims=True)) & (features[:, :1, 2] < 1)
    features[..., 2] = features[:, :1, 2]
    examples = made_examples(features, right)
    scorer, unseen = train_scorer(examples, Scorer({"s0": 1.0}), CPU)
    for scores in (unseen, scorer(examples.by_name(), right.shape)):
        assert (scores.argmax(1) == merit.argmax(1))[right.any(1)].mean() > 0.8
        assert ((scores.max(1) > 0) == right.any(1)).mean() > 0.85


def test_confidences_are_calibrated_and_are_checked_on_words_that_they_were_not_fitted_on(monkeypatch):
    rng = np.random.default_rng(0)
    scores = 3 * rng.normal(size=(4000, 6)).astype(np.float32)
    chances = softmax(np.pad(scores / 2, ((0, 0), (0, 1))))
    right = (chances.cumsum(1) < rng.random((4000, 1))).sum(1, keepdims=True) == np.arange(6)
    _, checked = calibrate(made_examples(scores[..., None], right), scores, 6)
    assert np.abs(checked - chances[:, :6].max(1)).mean() < 0.06

    # With more cues than words, a regression can learn its own words by heart.
    monkeypatch.setattr("wordbridge.fitting.reranker.calibration.STRENGTH", 100.0)
    right = np.column_stack([rng.random(100) < 0.5, np.zeros(100, bool)])
    scores = np.tile(np.float32([1, 0]), (100, 1))
    _, checked = calibrate(made_examples(rng.normal(size=(100, 2, 150)), right), scores, 2)
    assert ((checked > sigmoid(np.float32(0))) == right[:, 0]).mean() < 0.7


def test_an_answer_that_may_be_the_opposite_is_only_as_sure_as_such_answers_were_right():
    scores, doubted = np.tile(np.float32([9, 0]), (2000, 1)), np.arange(2000) < 12
    examples = made_examples(np.repeat(doubted, 2).reshape(-1, 2, 1), np.column_stack([~doubted, doubted]))
    _, checked = calibrate(replace(examples, names=[MAY_BE_OPPOSITE]), scores, 2)
    assert checked[doubted].max() < 0.15 and checked[~doubted].min() > 0.9


@given(st.integers(1, 3000), st.integers(1, 20))
def test_the_highest_are_those_of_a_full_sort(width, count):
    scores = np.random.default_rng(width).normal(size=(3, width))
    np.testing.assert_array_equal(highest(scores, count), np.argsort(-scores)[:, :count])


def test_a_stored_key_that_is_unknown_is_refused_and_a_renamed_field_keeps_its_key(tmp_path):
    @stored("weight", "bias")
    @dataclass
    class Before:
        weight: float
        bias: float | None = None

    @stored("weight", offset="bias")
    @dataclass
    class Renamed:
        weight: float
        offset: float | None = None

    @stored("weight", "offset")
    @dataclass
    class Rekeyed(Renamed):
        pass

    write_bundle(tmp_path / "model.json", Before(1, 2), {})
    assert Bundle(tmp_path / "model.json").read(Renamed, {}) == Renamed(1, 2)
    with pytest.raises(DamagedError, match="bias"):
        Bundle(tmp_path / "model.json").read(Rekeyed, {})
    with pytest.raises(TypeError, match="offset"):
        stored("weight", "bias")(Renamed)
