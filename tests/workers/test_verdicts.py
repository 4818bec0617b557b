import random

import numpy as np
import pytest

from support import worlds
from support.running import cli, train
from wordbridge.errors import FailedRunError
from wordbridge.store.manifests import PairManifest
from wordbridge.translate import Translator, review
from wordbridge.translate.catalog import Catalog


def shuffled(pairs, seed=0):
    """No word keeps its translation."""
    pairs = random.Random(seed).sample(pairs, len(pairs))
    return [(pairs[place - 1][0], target) for place, (_, target) in enumerate(pairs)]


def test_words_that_were_trained_on_are_no_evidence(store):
    """With more dimensions than pairs, a map fits any dictionary."""
    source, target = worlds.two_tongues(400, dimensions=100)
    source.add(store, "xa"), target.add(store, "xb")
    wrong, true = shuffled(worlds.pairs(source, target, range(80))), worlds.pairs(source, target, range(80, 100))
    manifest = PairManifest.of(train(store, "xa", "xb", wrong, wrong + true, method="procrustes", force=True))
    assert manifest.test[0].p_at_1 > 60 and manifest.verdict.status == "failed"


@pytest.mark.parametrize(("method", "draws"), [("procrustes", 20), ("auto", 5)])
def test_small_wrong_dictionaries_always_fail(world, own_store, method, draws):
    for draw in range(draws):
        wrong = shuffled(random.Random(draw).sample(world.seeds, (15, 30, 60, 90, 120)[draw % 5]), draw)
        with pytest.raises(FailedRunError):
            train(own_store, "en", "ru", wrong, method=method, seed=draw)


@pytest.mark.parametrize("method", ["vecmap", "auto"])
def test_a_misaligned_sheet_is_doubtful_and_its_lines_are_named(world, own_store, tmp_path, method):
    rows = random.Random(0).sample(world.seeds, 400)
    rows[200:] = [(source, rows[place - 1][1]) for place, (source, _) in enumerate(rows[200:], 200)]
    path = worlds.write_pairs(tmp_path / "d.tsv", [("en", "ru"), *rows])
    flags = "--dictionary", path, "--method", method, "--test", world.test_file, "--no-if-better"
    result = cli(own_store, "train", "en", "ru", *flags)
    manifest = PairManifest.of(own_store.pair("en", "ru"))
    assert "Verdict: doubtful" in result.stdout and "misaligned" in result.stdout
    run = manifest.suspects[0]
    assert abs(run.first_line - 202) <= 3 and run.last_line >= 398 and f"lines {run.first_line} to" in result.stderr
    assert manifest.held_out[0].p_at_1 < 60  # They still count in the scores,
    answers = Translator.open("en", "ru", own_store.home).induce([source for source, _ in rows], 1)
    is_certain = [answer.translations[0].origin == "dictionary" for answer in answers]
    assert all(is_certain[:190]) and not any(is_certain[200:])
    direction = Catalog(own_store).direction("ru", "en")
    first = review.answers_to_judge(direction, review.waiting(direction, None, 1)[:1], 5)[0]
    assert (first.withheld[0], first.word) in rows[190:]
    if method == "auto":  # but they are not learned from.
        assert manifest.test[0].p_at_1 > PairManifest.of(world.store.pair("en", "ru")).test[0].p_at_1 - 6


def test_single_wrong_rows_are_named(store):
    source, target = worlds.two_tongues(dimensions=32)
    source.add(store, "xa"), target.add(store, "xb")
    rows = worlds.pairs(source, target, range(300))
    for place in (20, 140, 260):
        opposite = (source.vectors[source.rows[300:]] @ source.vectors[source.rows[place]]).argmin()
        rows[place] = rows[place][0], target.word(300 + opposite)
    manifest = PairManifest.of(train(store, "xa", "xb", rows, method="vecmap"))
    assert [one.first_line for one in manifest.suspects] == [21, 141, 261] and manifest.verdict.status == "good"


def test_vectors_that_are_all_the_same_fail(store):
    tongues = worlds.two_tongues(300)
    for name, tongue in zip(("xa", "xb"), tongues, strict=True):
        tongue.vectors[:] = tongue.vectors[0]
        tongue.add(store, name)
    for seeds in (None, worlds.pairs(*tongues, range(150))):
        with pytest.raises(FailedRunError, match="another word's vector"):
            train(store, "xa", "xb", seeds)


def test_the_reverse_direction_is_judged_too(store):
    """Every target word is right for its source word, but the source has near twins that the gold lacks."""
    source, target = worlds.two_tongues(300, noise=0.02)
    twins = np.repeat(source.vectors, 9, 0) + 0.1 * np.random.default_rng(0).normal(size=(2700, 16))
    source.vectors = np.vstack([source.vectors + 0.3 * np.random.default_rng(1).normal(size=(300, 16)), twins])
    source.words = source.words + [f"twin{number}" for number in range(2700)]
    source.add(store, "xa"), target.add(store, "xb")
    manifest = PairManifest.of(
        train(store, "xa", "xb", worlds.pairs(source, target, range(300)), method="procrustes", force=True)
    )
    assert manifest.held_out[0].p_at_1 > 70 and manifest.held_out_reverse[0].p_at_1 < 30
    assert manifest.verdict.status != "good" and "reverse direction" in manifest.verdict.reasons[1]
