"""Answers that would be confidently wrong if the model, or a loose match, had the last word."""

import json

import numpy as np
import pytest

from support import worlds
from support.running import cli, eventually, train
from wordbridge.analysis.surroundings import barer_spellings
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.store.home import Store
from wordbridge.translate import Translation, Translator
from wordbridge.translate.catalog import Catalog
from wordbridge.translate.numbers import with_its_own_digits

# The model pairs each of these with the one that stands beside it.
PLANTED = [("2020", "2018"), ("256", "cent"), ("mp3", "ps3"), ("2.5", "25"), ("1st", "1er"), ("who", "qui")]
PLANTED += [("hôpital", "hospital"), ("windows 10", "windows 11")]


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    store, points = (
        Store(tmp_path_factory.mktemp("planted") / "store"),
        worlds.meanings(500, 16, np.random.default_rng(0)),
    )
    xa, xb, xc = (
        worlds.tongue(points, letters, seed)
        for seed, letters in enumerate([worlds.LATIN, worlds.CYRILLIC, worlds.GREEK])
    )
    for meaning, (source, target) in enumerate([*PLANTED, ("santé", "oms")], 450):
        xa.words[xa.rows[meaning]], xb.words[xb.rows[meaning]] = source, target
    for name, language in (("xa", xa), ("xb", xb), ("xc", xc)):
        language.add(store, name)
    train(store, "xa", "xb", [*worlds.pairs(xa, xb, range(400)), ("WHO", "OMS")], method="vecmap")
    train(store, "xb", "xc", worlds.pairs(xb, xc, range(400)), method="vecmap")
    return store


def words(store, word, tgt="xb", **options):
    return [one.word for one in Translator.open("xa", tgt, store.home).translate(word, **options).translations]


@pytest.mark.parametrize("tgt", ["xb", "xc"])
def test_a_number_or_a_code_is_never_given_as_another(planted, tgt):
    for number in ("2020", "256", "2.5"):
        assert words(planted, number, tgt, k=100) == [number]
    code = words(planted, "mp3", tgt, k=30)
    assert code[0] == "mp3" and "ps3" not in code and words(planted, "mp3", tgt, k=3) == code[:3]
    assert words(planted, "mp4", tgt, guess=True)[0] == "mp4" and "windows 11" not in words(planted, "windows 10", tgt)


def test_an_unlikely_ending_leaves_a_number_as_it_is():
    itself = Translation("10km", None, None, 0.9, "model")
    for confidence, expected in ((0.02, "10km"), (0.6, "10км")):
        assert with_its_own_digits(itself, [Translation("10км", 0.1, 0.5, confidence, "model")])[0].word == expected


def test_an_ending_is_still_translated_and_a_rule_shows_the_model_alone(planted):
    assert words(planted, "1st")[0] == "1er" and words(planted, "2020", retrieval="csls")[0] == "2018"


def test_an_entry_in_capitals_is_neither_served_nor_learned_for_the_ordinary_word(planted):
    assert [words(planted, word)[0] for word in ("who", "Who", "WHO")] == ["qui", "qui", "OMS"]
    assert words(planted, "WHO") == ["OMS"]
    direction = Catalog(planted).direction("xa", "xb")
    assert not direction.was_trained_on("who")


def test_a_glossary_that_is_all_in_capitals_still_answers(world, own_store):
    long_words = [word for word, _ in world.test if len(word) == 8][:5]
    Glossary(own_store, "en", "el").apply(Edit(word.upper(), "ΟΡΟΣ", "approved") for word in long_words)
    assert Translator.open("en", "el", own_store.home).translate(long_words[0]).translations[0].word == "ΟΡΟΣ"


@pytest.mark.parametrize("typed", ["{}.", '"{}"', "<b>{}</b>", "« {} »,", "({})", "**{}**", "&quot;{}&quot;", "¿{}?"])
def test_a_word_is_tried_without_what_surrounds_it(world, typed):
    translator, word = Translator.open("en", "ru", world.store.home), world.seeds[0][0]
    answer = translator.translate(typed.format(word), guess=True)
    assert (answer.word, answer.status, answer.matched) == (typed.format(word), "ok", word)
    assert answer.translations == translator.translate(word).translations


@pytest.mark.parametrize("word", ["C++", "C#", ".NET", "word(s)", "50%", "l'eau"])
def test_marks_that_belong_to_a_word_stay(word):
    assert barer_spellings(word) == []


@pytest.mark.parametrize("typed", ["hopital", "Hòpital"])
def test_a_word_is_tried_with_other_accents(planted, typed):
    answer = Translator.open("xa", "xb", planted.home).translate(typed, guess=True)
    assert (answer.basis, answer.parts[0].word, answer.translations[0].word) == ("accents", "hôpital", "hospital")


def test_a_guess_says_so_and_is_never_certain(own_store, tmp_path):
    cli(own_store, "glossary", "approve", "en", "ru", "crème brûlée", "крем")
    (tmp_path / "words.txt").write_text("zzqxv\ncreme brulee\ncafé\n", encoding="utf-8")
    result = cli(
        own_store, "induce", "en", "ru", "--words", tmp_path / "words.txt", "--guess", "-k", 1, "--format", "jsonl"
    )
    rows = list(map(json.loads, result.stdout.splitlines()))
    assert [row["origin"] for row in rows] == ["guess", "guess", "model"] and "2 of 3 words" in result.stderr
    assert rows[1]["target"] == "крем" and rows[1]["confidence"] < 1 and rows[1]["score"] is None


def test_synonyms_are_the_own_pairs_or_else_the_first_answer(world, own_store, server, tmp_path):
    (own, _), (other, _) = world.seeds[0], world.test[0]
    cli(own_store, "glossary", "approve", "en", "ru", own, "второе")
    (tmp_path / "words.txt").write_text(f"{own}\n{other}\n")
    command = "induce", "en", "ru", "--words", tmp_path / "words.txt", "--format"
    assert [line.count(",") for line in cli(own_store, *command, "solr").stdout.splitlines()] == [1, 0]
    assert [line.count(",") for line in cli(own_store, *command, "solr", "-k", 10).stdout.splitlines()] == [9, 9]
    assert cli(own_store, *command, "tbx").stdout.count("<term>") == 5
    assert "," not in server.post("/dictionary", json={"src": "en", "tgt": "ru", "top": 50, "format": "solr"}).text


def test_a_number_is_answered_at_once_when_the_model_is_open(planted):
    direction = Catalog(planted).direction("xa", "xb")
    assert not Translator(direction).translate_at_once("2020", 10)
    expected = Translator(direction).translate("2020")
    assert eventually(lambda: direction.tag is not None and Translator(direction).translate_at_once("2020", 10), 5)
    assert direction.answer(["2020"], 10) == [expected] and not Translator(direction).translate_at_once("MP3", 10)
