"""A store that a release wrote opens in every later one. Never regenerate `stores/`; migrate instead."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from support.memories import Memory, files_with, written
from support.running import cli, cli_json, refusal, serving, train
from wordbridge import training
from wordbridge.alignment import weights
from wordbridge.errors import DamagedError
from wordbridge.store.manifests import PairManifest
from wordbridge.translate import Translator

STORES = Path(__file__).parent / "stores"


@pytest.fixture
def format_1(store):
    shutil.copytree(STORES / "format-1", store.home)
    return store


@pytest.fixture
def full(store):
    """A pair from documents, one with an encoder, a space, finished jobs, and a glossary with history."""
    shutil.copytree(STORES / "format-2-full", store.home)
    return store


def as_named_today(entry, answer, is_in_a_space):
    """The same entry, after the changes that the changelog lists."""
    if answer.status == "guessed":
        entry = entry | {"origin": "guess"}
    elif is_in_a_space and entry["origin"] == "pivot":
        entry = entry | {"origin": "space"}
    return entry | {"score": None} if entry["score"] == 0 else entry


@pytest.mark.parametrize(
    ("name", "count", "tolerance"),
    [
        ("format-1", 30, 2e-6),
        ("format-2", 28, 3e-4),
        ("format-2-full", 21, 3e-4),
        ("format-3", 15, 3e-4),
        ("format-3-shared", 10, 3e-4),
    ],
)
def test_each_format_gives_its_recorded_answers(store, name, count, tolerance):
    """Format 2 ranks some words when they are asked, so the last place of a confidence may differ."""
    shutil.copytree(STORES / name, store.home)
    recorded = [json.loads(line) for line in (STORES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]
    assert len(recorded) == count
    for case in recorded:
        translator = Translator.open(case["src"], case["tgt"], store.home)
        answer = translator.translate(case["word"], case["k"], case["rule"], guess=case.get("guess", False))
        assert answer.status == case.get("status", "ok")
        first, recorded_first = (answer.translations or [None])[0], (case["translations"] or [None])[0]
        # As the changelog says, a typo is now corrected, and an unlisted word with no likely guess stays as it is.
        if answer.basis == "typo":
            assert first.word == recorded_first["word"]
            continue
        if answer.basis == "itself" and recorded_first["word"] != case["word"]:
            assert first.word == case["word"] and (recorded_first["confidence"] or 0) < 0.3
            continue
        for entry, expected in zip(answer.translations, case["translations"], strict=True):
            expected = as_named_today(expected, answer, translator.via in store.spaces())
            assert {name: asdict(entry)[name] for name in expected} == pytest.approx(expected, abs=tolerance)


def test_format_2_is_whole_with_its_glossary_space_and_terms(store):
    shutil.copytree(STORES / "format-2", store.home)
    assert cli(store, "verify").stdout.count("is whole") == 7
    assert "as in the menus" in cli(store, "glossary", "export", "en", "ru").stdout
    assert "pivot table" in cli(store, "glossary", "undo", "en", "ru").stdout
    (term,) = cli_json(store, "terms", "xa", "--top", 1)["terms"]
    assert term["term"] in term["examples"][0]


def test_format_2_can_ignore_a_term(full):
    before = cli(full, "glossary", "export", "xa", "xb").stdout
    first, second = (one["term"] for one in cli_json(full, "terms", "xa", "--top", 2)["terms"])
    cli(full, "glossary", "ignore", "xa", "xb", first)
    assert cli_json(full, "terms", "xa", "--top", 1)["terms"][0]["term"] == second
    assert cli(full, "glossary", "export", "xa", "xb").stdout == before
    cli(full, "verify")


def test_format_2_keeps_its_jobs_and_its_glossarys_history(full):
    assert cli(full, "verify").stdout.count("is whole") == 8
    history = cli_json(full, "glossary", "history", "xa", "xb")["changes"]
    assert [(one["id"], one["undone"]) for one in history] == [(number, number == 3) for number in range(6, 0, -1)]
    assert "Undid change 6" in cli(full, "glossary", "undo", "xa", "xb").stdout
    with serving(full) as server:
        jobs = server.get("/jobs").json()["jobs"][::-1]
        assert [job["kind"] for job in jobs] == ["add", "add", "train"] * 2 + ["align", "induce", "add"]
        assert [server.get(f"/jobs/{job['id']}/result").status_code for job in jobs] == [200] * 8 + [409]


def test_an_encoder_is_still_there_after_its_version_has_been_pruned(full):
    expected = Translator.open("ya", "yb", full.home).translate("balamo", guess=True)
    translator = Translator.open("ya", "yb", full.home)
    shutil.rmtree(full.pair("ya", "yb").folder)
    assert translator.translate("balamo", guess=True) == expected and expected.basis == "encoder"


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_the_dictionary_of_an_earlier_format_is_carried_on_and_its_version_can_be_gone_back_to(store, name):
    shutil.copytree(STORES / name, store.home)

    def own_pairs():
        lines = cli(store, "induce", "en", "ru", "--format", "jsonl").stdout.splitlines()
        return {(one["source"], one["target"]) for one in map(json.loads, lines) if one["origin"] == "dictionary"}

    before, first = own_pairs(), store.pair("en", "ru").id
    cli(store, "train", "ru", "en", "--method", "procrustes", "--force")
    assert own_pairs() == before and len(before) > 20
    assert first in cli(store, "rollback", "en", "ru").stdout


def test_format_1_obeys_the_glossary(format_1):
    word, first, _ = cli(format_1, "induce", "en", "ru", "--top", 1, "-k", 1).stdout.split()
    cli(format_1, "glossary", "reject", "en", "ru", word, first)
    assert first not in cli(format_1, "translate", "en", "ru", word).stdout.split()


def test_format_1_is_whole_and_can_be_trained_on(format_1):
    assert cli(format_1, "verify").stdout.count("is whole") == 5
    assert [pair["method"] for pair in cli_json(format_1, "pairs")["pairs"]] == ["vecmap", "auto"]
    assert len(cli_json(format_1, "neighborhoods", "en", "ru")["neighborhoods"]) == 6
    pairs = [tuple(line.split("\t")[:2]) for line in cli(format_1, "induce", "en", "el", "-k", 1).stdout.splitlines()]
    assert train(format_1, "en", "el", pairs, method="procrustes").id.startswith("v2-")


def test_what_format_1_cannot_do_says_train_again(format_1):
    word = cli(format_1, "induce", "en", "ru", "--top", 1).stdout.split()[0]
    assert cli(format_1, "translate", "en", "ru", word, "--guess").stdout
    for asked in (("unknowable", "--guess"), (word, "--distinct")):
        assert "train again" in refusal(format_1, "translate", "en", "ru", *asked)


@pytest.mark.parametrize("key", ["glossary_pairs", "table_words", "overlap"])
def test_a_manifest_with_a_renamed_key_is_refused(store, key):
    shutil.copytree(STORES / "format-3", store.home)
    version = store.pair_shelf(*store.pairs()[0]).versions()[-1]
    text = (version.folder / "manifest.json").read_text()
    assert PairManifest.of(version) and f'"{key}":' in text
    (version.folder / "manifest.json").write_text(text.replace(f'"{key}":', f'"{key}_now": 1, "{key}":'))
    with pytest.raises(DamagedError):
        PairManifest.of(version)


@pytest.fixture
def shared(store):
    """`extract xa xb acme.tmx`, and then `extract xa xc zenith.tmx`, which left both files in the language xa."""
    shutil.copytree(STORES / "format-3-shared", store.home)
    return store


def names_of(store, *pair):
    return [one.name for one in training.documents(*pair, home=store.home)]


def test_format_3_keeps_the_weights_that_its_release_had(shared, monkeypatch):
    expected = Translator.open("xa", "xc", shared.home).translate("patient")
    monkeypatch.setitem(weights.CONFIDENCE, "constant", -9.0)
    assert Translator.open("xa", "xc", shared.home).translate("patient") == expected


@pytest.mark.parametrize("run", ["extract", "train"])
def test_a_shared_languages_other_documents_leave_with_the_next_run(shared, tmp_path, run):
    assert names_of(shared, "xa", "xc") == ["acme.tmx", "zenith.tmx"]
    more = [written(tmp_path / "more.tmx", Memory(24, 4, seed=2).pairs(30), "xa", "xc")] if run == "extract" else []
    said = cli(shared, run, "xa", "xc", *more, "--force").stderr
    assert "left out acme.tmx, which belonged to another pair" in said
    assert names_of(shared, "xa", "xc") == ["zenith.tmx", *map(str, more)]
    translator = Translator.open("xa", "xc", shared.home)
    assert translator.translate("turbine").status == "unknown"
    assert translator.translate("patient").translations[0].word == "пациент"
    assert not files_with(shared.pair("xa", "xc").folder, "turbine")
    # The first pair does not take in what its language has got since.
    cli(shared, "train", "xa", "xb", "--force")
    assert names_of(shared, "xa", "xb") == ["acme.tmx"]


def test_format_3_hands_its_dictionary_on_to_a_memory_alone(shared, tmp_path):
    cli(shared, "extract", "xb", "xa", written(tmp_path / "more.tmx", Memory(24, 4, seed=1).pairs(150)))
    found = Translator.open("xa", "xb", shared.home).translate("turbine").translations
    assert [(one.word, one.origin) for one in found] == [("турбина", "memory"), ("колесо", "dictionary")]


def test_a_removal_reaches_the_languages_that_format_3_made(shared):
    first = training.remove_documents("xa", "xb", "acme.tmx", home=shared.home)
    assert (first.other_pairs, first.languages) == (["xa/xc"], ["xa"]) and "xb" not in shared.languages()
    training.remove_documents("xa", "xc", "acme.tmx", home=shared.home)
    assert not files_with(shared.home, "turbine.") and names_of(shared, "xa", "xc") == ["zenith.tmx"]
    cli(shared, "verify")
