"""The stored model, and the parts that rerank and calibrate."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from wordbridge.compute.device import coarse_dtype
from wordbridge.errors import DamagedError
from wordbridge.fitting.reranker.calibration import calibrate
from wordbridge.fitting.reranker.examples import Examples, Kind
from wordbridge.fitting.reranker.network import train_scorer
from wordbridge.model.arrays import highest, sigmoid, softmax
from wordbridge.model.evidence import features_of
from wordbridge.model.evidence.affixes import MAY_BE_OPPOSITE
from wordbridge.model.scoring import Scorer
from wordbridge.store.bundle import Bundle, stored, write_bundle
from wordbridge.translate.catalog import Catalog

CPU = torch.device("cpu")


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("target", ["ru", "el"])
def test_the_table_is_what_the_model_says_live(world, target, side):
    pair = Catalog(world.store).route("en", target).pair
    table = pair.sides[side].table
    live = np.array(pair.live.rank_rows(side, range(len(table))))
    assert (live[:, 0, 0] == table[:, 0, 0]).mean() >= 0.99
    if coarse_dtype(CPU) == torch.float32:
        same = (live[..., 0] == table[..., 0]).all(1)
        assert same.mean() > 0.98  # Two near-equal scores may swap.
        np.testing.assert_allclose(live[same, :, 1:], table[same, :, 1:], atol=3000)


def test_weights_find_their_features_by_name(world):
    model = Catalog(world.store).route("en", "ru").pair.live.model
    ranker = model.directions[0].words
    shortlist = ranker.shortlist(model.sides[0].queries(np.arange(50)), *model.sides)
    turned = replace(ranker, sources=ranker.sources[::-1])
    np.testing.assert_array_equal(turned.rank(shortlist, 10).confidence, ranker.rank(shortlist, 10).confidence)


def test_features_equal_their_definitions(inflected):
    model = Catalog(inflected.store).route("xa", "xb").pair.live.model
    (source, target), ranker, rows = model.sides, model.directions[0].words, np.arange(400, 440)
    shortlist = ranker.shortlist(source.queries(rows), source, target)
    features, ids = features_of(shortlist, ranker.sources), shortlist.ids
    assert all(len(set(listed)) == len(listed) for listed in ids.tolist())
    cosines = source.spaces["vectors"].vectors @ target.spaces["vectors"].vectors.T
    csls = 2 * cosines - np.sort(cosines, 1)[:, -10:].mean(1, keepdims=True) - np.sort(cosines, 0)[-10:].mean(0)
    np.testing.assert_allclose(features["vectors: csls"], csls[rows[:, None], ids], atol=1e-4)
    for row, candidate, lead in zip(rows, ids[:, 0], features["rivals: lead"][:, 0], strict=True):
        rivals = np.argsort(-cosines[:, candidate])[:10]
        strangers = rivals[source.lexicon.family[rivals] != source.lexicon.family[row]]
        assert lead == pytest.approx(csls[row, candidate] - csls[strangers, candidate].max(), abs=1e-4)


def made_examples(features, right, kind=Kind.SEED):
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
