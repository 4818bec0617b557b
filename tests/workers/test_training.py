import json
import random
import shutil

import numpy as np
import pytest

from support import worlds
from support.running import cli, cli_json, refusal, train
from wordbridge import limits
from wordbridge.evaluation.evaluate import evaluate
from wordbridge.evaluation.gold import match_pairs
from wordbridge.store.manifests import PairManifest
from wordbridge.store.shelf import CHECKSUMS, MANIFEST
from wordbridge.translate import Translator
from wordbridge.translate.catalog import Catalog


def score(store, src, tgt, gold, rule=None):
    direction = Catalog(store).direction(src, tgt)
    return evaluate(direction, match_pairs("gold", gold, direction.source_words, direction.target_words), rule)


def test_a_run_is_scored_judged_and_published(world, own_store):
    result = cli(
        own_store,
        "train",
        "ru",
        "en",
        "--method",
        "vecmap",
        "--dictionary",
        worlds.write_pairs(own_store.home / "d", [pair[::-1] for pair in world.seeds]),
    )
    manifest = PairManifest.of(own_store.pair("en", "ru"))
    assert own_store.pair("en", "ru").id.startswith("v2-") and manifest.source.language == "ru"
    assert [(report.retrieval, report.words) for report in manifest.held_out] == [
        ("default", 80),
        ("nn", 80),
        ("csls", 80),
    ]
    assert manifest.seed_pairs == 400 and manifest.dictionary.checksum.startswith("sha256:")
    assert "Verdict: good" in result.stdout
    assert all(stage in result.stderr for stage in ("fitting", "r-terms", "answer tables", "indexes", "publishing"))


def test_the_same_seed_gives_the_same_files(world, own_store):
    again = train(own_store, "en", "ru", world.seeds, world.test, neighborhoods=True, neighborhood_count=40)
    first, second = (
        json.loads((version.folder / CHECKSUMS).read_text()) for version in (world.store.pair("en", "ru"), again)
    )
    assert first | {MANIFEST: ""} == second | {MANIFEST: ""}


def test_with_few_seeds_none_is_held_out_and_nothing_claims_a_confidence(world, own_store):
    manifest = PairManifest.of(train(own_store, "en", "ru", world.seeds[:30], world.test))
    assert (manifest.held_out, manifest.calibrated) == ([], False) and manifest.test[0].p_at_1 > 60
    assert Translator.open("en", "ru", own_store.home).translate(world.test[0][0]).translations[0].confidence is None


@pytest.mark.parametrize("normalize", ["none", "iterative", "unit,centre"])
def test_normalisations(world, own_store, normalize):
    assert (
        PairManifest.of(train(own_store, "en", "ru", world.seeds, method="procrustes", normalize=normalize))
        .held_out[0]
        .p_at_1
        > 60
    )


def test_auto_learns_spelling_and_several_translations_in_both_directions(store, full_training):
    """The vectors are noisy, and most translations are transliterations: only the reranker can see that."""
    source, target = worlds.two_tongues(1500, noise=0.55)
    letters = str.maketrans("".join(worlds.LATIN), "".join(worlds.CYRILLIC))
    for meaning in range(1500):
        target.words[target.rows[meaning]] = (
            source.word(meaning) if meaning % 3 else f"{target.word(meaning)}й"
        ).translate(letters)
    source.add(store, "en"), target.add(store, "ru")
    extra = [(source.word(meaning), target.word(meaning + 1)) for meaning in range(0, 700, 10)]
    train(store, "en", "ru", worlds.pairs(source, target, range(700)) + extra)
    for names, sides in ((("en", "ru"), (source, target)), (("ru", "en"), (target, source))):
        gold = worlds.pairs(*sides, range(750, 1500))
        reranked = score(store, *names, gold)
        assert reranked.p_at_1 > score(store, *names, gold, "csls").p_at_1 + 20
        assert reranked.calibration.error < 0.08


@pytest.mark.parametrize("method", ["auto", "procrustes"])
@pytest.mark.parametrize("seeds", [400, 60])
def test_a_shuffled_dictionary_fails_and_is_not_published(world, own_store, tmp_path, method, seeds):
    sources, targets = zip(*world.seeds[:seeds], strict=True)
    path = worlds.write_pairs(tmp_path / "d.tsv", zip(sources, random.Random(0).sample(targets, seeds), strict=True))
    result = cli(own_store, "train", "en", "ru", "--dictionary", path, "--method", method, code=1)
    assert "failed" in result.stderr.splitlines()[-1]
    assert own_store.pair("en", "ru").id == world.store.pair("en", "ru").id
    assert not list(own_store.home.glob("staging/*"))


def test_unrelated_vectors_fail_unless_forced_and_related_ones_pass(own_store):
    worlds.two_tongues(800, seed=7)[1].add(own_store, "xx")
    command = "train", "en", "xx", "--method", "self-learning"
    assert "failed" in cli(own_store, *command, code=1).stderr
    assert "Verdict: failed" in cli(own_store, *command, "--force").stdout
    assert "Verdict: good" in cli(own_store, "train", "ru", "el").stdout


def test_unusable_requests_are_refused_before_training(world, own_store, tmp_path):
    def refused(rows, *flags):
        return refusal(
            own_store, "train", "en", "ru", "--dictionary", worlds.write_pairs(tmp_path / "d.tsv", rows), *flags
        )

    assert "0.0% coverage" in (swapped := refused([pair[::-1] for pair in world.seeds])) and "swapped" in swapped
    assert "these two languages" in refused(worlds.pairs(world.en, world.el, range(100)))
    assert "--margin" in refused(world.seeds, "--margin", "nan")
    assert "--normalize" in refused(world.seeds, "--normalize", "square")
    assert "needs a dictionary" in refusal(own_store, "train", "en", "ru", "--method", "cca", "--no-dictionary")
    assert "wordbridge add de" in refusal(own_store, "train", "en", "de")
    assert "the same" in refusal(own_store, "train", "en", "en")


@pytest.mark.parametrize("method", ["auto", "norma", "self-learning"])
def test_a_tiny_vocabulary(store, method):
    source, target = worlds.two_tongues(8, target_dimensions=20)
    source.add(store, "en"), target.add(store, "ru")
    train(store, "en", "ru", worlds.pairs(source, target, range(4)), method=method, force=True)
    assert len(Translator.open("en", "ru", store.home).translate(source.word(6), 50).translations) == 8


@pytest.mark.parametrize("method", ["vecmap", "auto"])
def test_a_large_vocabulary_gets_a_compressed_index_and_a_partial_table(world, own_store, monkeypatch, method):
    monkeypatch.setattr(limits, "EXACT_WORDS", 500)
    seeds = worlds.pairs(world.en, world.ru, [*range(460), *range(460, 780, 2)])
    manifest = PairManifest.of(train(own_store, "en", "ru", seeds, method=method, neighborhoods=True))
    for side in (manifest.source, manifest.target):
        assert (
            side.index == "ivf-sq8"
            and side.recall >= 0.98
            and side.table_words == (500 if method == "auto" else 500**2 // 800)
        )
    assert Translator.open("en", "ru", own_store.home).translate(world.en.words[-30]).translations[1].confidence < 1
    assert score(own_store, "en", "ru", worlds.pairs(world.en, world.ru, range(601, 780, 2))).p_at_1 > 65
    assert cli_json(own_store, "neighborhoods", "en", "ru", world.en.words[-1])["neighborhoods"]


def test_a_pair_outlives_the_replacement_of_its_language(world, own_store):
    before = cli(own_store, "induce", "en", "ru").stdout
    worlds.two_tongues(50)[0].add(own_store, "en", replace=True)
    cli(own_store, "prune", "--keep", 1)
    assert len(own_store.language_shelf("en").versions()) == 2
    shutil.rmtree(own_store.home / "languages")
    assert cli(own_store, "induce", "en", "ru").stdout == before


def test_compare_prints_the_table_and_publishes_nothing(world, own_store, tmp_path):
    files = "compare", "en", "ru", "--dictionary", world.seeds_file, "--test", world.test_file
    flags = "--methods", "procrustes,alternating", "--normalize", "none", "--normalize", "unit", "--paper-pivots", 100
    rows = json.loads(cli(own_store, *files, *flags, "--format", "json", "--plot", tmp_path / "p.png").stdout)
    assert len({(row["method"], row["normalize"], row["retrieval"]) for row in rows}) == 2 * 2 * 5
    assert all(50 < row["p_at_1"] <= row["p_at_10"] for row in rows)
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    table = cli(
        own_store, *files, "--methods", "vecmap", "--rules", "nn", "--rare", "--seeds", 50, "--format", "markdown"
    ).stdout
    assert [cell.strip() for cell in table.splitlines()[2].split("|")[1:5]] == [
        "vecmap",
        "unit,center,unit",
        "50",
        "nn",
    ]
    flags = "--methods", "procrustes,max-margin", "--local", 3, "--format", "json"
    rows = json.loads(cli(own_store, *files, *flags).stdout)
    local, again = ([row for row in rows if row["method"] == method] for method in ("procrustes", "max-margin"))
    assert [row["neighborhood"] for row in local] == [row["neighborhood"] for row in again]
    assert sum(row["test_words"] for row in local) == 300 and np.mean([row["global_p_at_1"] for row in local]) > 60
    assert len(own_store.pair_shelf("en", "ru").versions()) == 1


def test_compare_tells_a_win_from_a_tie(world, own_store):
    files = "compare", "en", "ru", "--dictionary", world.seeds_file, "--test", world.test_file, "--format", "json"
    flags = "--methods", "procrustes,cca", "--rules", "csls,isf", "--seeds", 60, "--repeats", 3
    best, second, *_, worst = sorted(json.loads(cli(own_store, *files, *flags).stdout), key=lambda row: -row["p_at_1"])
    assert best["p_value"] is None and second["p_value"] > 0.05 > worst["p_value"]
    assert worst["spread"] > 0 and worst["interval"][0] < worst["p_at_1"] < worst["interval"][1]
