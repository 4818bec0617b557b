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


def test_format_1_gives_its_recorded_answers(format_1):
    recorded = [json.loads(line) for line in (STORES / "format-1.jsonl").read_text(encoding="utf-8").splitlines()]
    assert len(recorded) == 30
    for case in recorded:
        answer = Translator.open(case["src"], case["tgt"], format_1.home).translate(
            case["word"], case["k"], case["rule"]
        )
        for entry, expected in zip(answer.translations, case["translations"], strict=True):
            assert {name: asdict(entry)[name] for name in expected} == pytest.approx(expected, abs=2e-6)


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
