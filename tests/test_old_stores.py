"""A store that a release wrote opens in every later one. Never regenerate `stores/`; migrate instead."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest

from support.running import cli, cli_json, refusal, train
from wordbridge.translate import Translator

STORES = Path(__file__).parent / "stores"


@pytest.fixture
def format_1(store):
    shutil.copytree(STORES / "format-1", store.home)
    return store


@pytest.mark.parametrize(("name", "count", "tolerance"), [("format-1", 30, 2e-6), ("format-2", 28, 3e-4)])
def test_each_format_gives_its_recorded_answers(store, name, count, tolerance):
    """Format 2 ranks some words when they are asked, so the last place of a confidence may differ."""
    shutil.copytree(STORES / name, store.home)
    recorded = [json.loads(line) for line in (STORES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]
    assert len(recorded) == count
    for case in recorded:
        translator = Translator.open(case["src"], case["tgt"], store.home)
        answer = translator.translate(case["word"], case["k"], case["rule"], guess=case.get("guess", False))
        assert answer.status == case.get("status", "ok")
        for entry, expected in zip(answer.translations, case["translations"], strict=True):
            assert {name: asdict(entry)[name] for name in expected} == pytest.approx(expected, abs=tolerance)


def test_format_2_is_whole_with_its_glossary_space_and_terms(store):
    shutil.copytree(STORES / "format-2", store.home)
    assert cli(store, "verify").stdout.count("is whole") == 7
    assert "as in the menus" in cli(store, "glossary", "export", "en", "ru").stdout
    assert "pivot table" in cli(store, "glossary", "undo", "en", "ru").stdout
    (term,) = cli_json(store, "terms", "xa", "--top", 1)["terms"]
    assert term["term"] in term["examples"][0]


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
