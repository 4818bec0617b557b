import numpy as np
import pytest

from support.oracles import shared_space
from support.running import cli, cli_json, train
from wordbridge.evaluation.metrics import WordOutcome, report, wilson_interval
from wordbridge.translate import Translator
from wordbridge.translate.catalog import Catalog


def test_figures_on_a_case_worked_out_by_hand():
    others = [f"x{number}" for number in range(6)]
    result = report(
        "test",
        "nn",
        [
            WordOutcome("a", 10, ["A", "Z"], ["Z", "hub"], 0.95),
            WordOutcome("b", 3000, ["q"], ["hub", "q"], 0.95),
            WordOutcome("c", 3001, ["r"], ["hub", *others, "r"], 0.25),
            WordOutcome("d", 60_000, ["s"], ["hub"], 0.25),
        ],
        groups={10: "noun", 3000: "noun", 3001: "verb"},
    )
    assert (result.p_at_1, result.p_at_5, result.p_at_10) == (25, 50, 75)
    assert result.mrr == pytest.approx((1 + 1 / 2 + 1 / 8) / 4, abs=1e-4)
    assert (result.hubs[0].word, result.hubs[0].count, result.hubness) == ("hub", 4, 1.3)
    assert [(band.words, band.p_at_5) for band in result.bands] == [(1, 100), (2, 50), (1, 0)]
    assert [(group.name, group.p_at_1) for group in result.groups] == [("noun", 50), ("verb", 0)]
    assert {part.name: part.words for part in result.slices} == {
        "rarest third": 2,
        "spelled alike": 1,
        "spelled differently": 3,
    }
    assert [(error.word, error.rank) for error in result.errors] == [("b", 2), ("c", 8), ("d", None)]
    assert result.calibration.error == pytest.approx(0.35)
    assert (result.calibration.thresholds[-1].precision, result.calibration.thresholds[-1].coverage) == (50, 50)
    assert wilson_interval(0.5, 100) == [40.38, 59.62]


@pytest.mark.parametrize("rule", [None, "nn", "gc"])
def test_what_is_scored_is_what_is_served(world, rule):
    figures = cli_json(world.store, "evaluate", "en", "ru", world.test_file, *(["--retrieval", rule] if rule else []))
    answers = Translator.open("en", "ru", world.store.home).induce([source for source, _ in world.test], 5, rule)
    for k in (1, 5):
        hits = [
            target in [e.word for e in answer.translations[:k]]
            for answer, (_, target) in zip(answers, world.test, strict=True)
        ]
        assert figures[f"p_at_{k}"] == pytest.approx(100 * np.mean(hits), abs=0.01)


@pytest.mark.parametrize("pivots", [0, 500])
def test_the_papers_global_correction_equals_brute_force(world, pivots):
    direction = Catalog(world.store).direction("en", "ru")
    x, z = shared_space(direction)
    rows, gold = world.en.rows[400:700], world.ru.rows[400:700]
    cosines = x[np.concatenate([rows, np.setdiff1d(np.arange(800), rows)[:pivots]])] @ z.T
    order = (-cosines).argsort(0).argsort(0)
    expected = 100 * np.mean((order - cosines)[:300].argmin(1) == gold)
    figures = cli_json(
        world.store, "evaluate", "en", "ru", world.test_file, "--retrieval", "gc", "--paper-pivots", pivots
    )
    assert figures["p_at_1"] == pytest.approx(expected, abs=0.01)


def test_own_pairs_do_not_count_and_overlap_is_told(world, own_store, tmp_path):
    odd = [(world.en.word(meaning), world.ru.word(meaning + 50)) for meaning in range(500, 505)]
    # Apart from one another, since a run of them would be withheld.
    scattered = [
        row for place, pair in enumerate(odd) for row in (*world.seeds[place::5], pair, *world.test[place:50:5])
    ]
    train(own_store, "en", "ru", scattered, method="procrustes")
    (tmp_path / "odd.tsv").write_text("".join(f"{left}\t{right}\n" for left, right in odd))
    assert Translator.open("en", "ru", own_store.home).translate(odd[0][0]).translations[0].word == odd[0][1]
    assert cli_json(own_store, "evaluate", "en", "ru", tmp_path / "odd.tsv")["p_at_1"] == 0
    assert "5 of 5 test words overlap" in cli(own_store, "evaluate", "en", "ru", tmp_path / "odd.tsv").stderr
