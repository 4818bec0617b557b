"""Many languages in one space, and the Python functions that make it."""

import shutil

import numpy as np
import pytest
import torch
from gensim.models import KeyedVectors

from support import worlds
from support.running import cli, cli_json, refusal, serving
from wordbridge.fitting.multilingual.maps import with_implied
from wordbridge.store.home import Store
from wordbridge.training import WordbridgeError, add, align, evaluate
from wordbridge.translate import Translator


@pytest.fixture(scope="module")
def aligned(world, tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("aligned") / "store")
    shutil.copytree(world.store.home, store.home)
    assert cli(store, "align", "all", "en", "ru", "el").stdout.count(": good") == 3
    return store


@pytest.fixture
def own_space(aligned, store):
    shutil.copytree(aligned.home, store.home)
    return store


def fourth_language(store, dimensions=20):
    language = worlds.tongue(
        worlds.meanings(800, 16, np.random.default_rng(0)), ("ႠႡႢႣႤႥႦ".lower(), "აეი"), 7, 0.2, dimensions
    )
    add("ka", language.vectors, words=language.words, home=store.home)
    return language


def test_any_two_members_translate_and_a_trained_pair_wins(world, aligned):
    gold, translator = worlds.pairs(world.ru, world.el, range(400, 700)), Translator.open("ru", "el", aligned.home)
    first = translator.translate(gold[0][0]).translations[0]
    assert (translator.via, first.origin, first.confidence) == ("all", "space", None)
    assert evaluate("ru", "el", gold, home=aligned.home).p_at_1 > 85
    assert Translator.open("en", "ru", aligned.home).via is None
    assert translator.translate("бабабо", guess=True, distinct=True).status == "guessed"


def test_exported_vectors_embeddings_and_neighbours_agree(world, aligned, tmp_path):
    cli(aligned, "export", "--space", "all", "-o", tmp_path)
    vectors = {name: KeyedVectors.load_word2vec_format(tmp_path / f"{name}.vec") for name in ("en", "ru", "el")}
    word, translator = world.ru.word(500), Translator.open("ru", "el", aligned.home)
    np.testing.assert_allclose(translator.embed([word])[0], vectors["ru"][word], atol=1e-5)
    cosines = [
        (float(own[key] @ translator.embed(word)), name, key)
        for name, own in vectors.items()
        for key in own.index_to_key
    ]
    expected = [one[1:] for one in sorted(cosines, reverse=True)[1:9]]
    assert [(one.lang, one.word) for one in translator.neighbors(word, 8, space="all")] == expected
    assert [one.word for one in translator.neighbors(word)] == [
        one["word"] for one in cli_json(aligned, "neighbors", "ru", word)["neighbors"]
    ]
    with serving(aligned) as server:
        found = server.get("/neighbors", params={"lang": "ru", "word": word, "space": "all", "k": 8}).json()[
            "neighbors"
        ]
        assert [(one["lang"], one["word"]) for one in found] == expected
    with pytest.raises(WordbridgeError, match="guess=True"):
        translator.embed(["unheard"])
    assert np.linalg.norm(translator.embed("unheard", guess=True)) == pytest.approx(1)


def test_a_language_joins_without_moving_the_others(world, own_space):
    def ru_el():
        translator = Translator.open("ru", "el", own_space.home)
        return translator.embed(world.ru.words).tolist(), translator.induce(world.ru.words[:50])

    ka, before = fourth_language(own_space), ru_el()
    joined = align(
        "all", ["ka"], {("ka", "ru"): [*worlds.pairs(ka, world.ru, range(300)), ("Own", "Своё")]}, home=own_space.home
    )
    assert joined.verdicts == dict.fromkeys(["en", "ru", "el", "ka"], "good") and ru_el() == before
    assert evaluate("el", "ka", worlds.pairs(world.el, ka, range(400, 700)), home=own_space.home).p_at_1 > 80
    assert align("all", ["ka", "en"], home=own_space.home).version == joined.version
    align("all", ["ka"], refit=True, if_better=False, home=own_space.home)
    assert ru_el()[0] != before[0]
    assert Translator.open("ru", "ka", own_space.home).translate("своё").translations[0].word == "Own"
    cli(own_space, "rollback", "all"), cli(own_space, "prune", "--keep", 1)
    assert ru_el() == before and "space all" in cli(own_space, "verify").stdout


def test_a_language_with_no_dictionary_is_tied_by_self_learning_and_one_that_fits_nothing_fails(world, own_space):
    ka = fourth_language(own_space, 16)
    assert align("all", ["ka"], home=own_space.home).verdicts["ka"] == "good"
    assert evaluate("ka", "ru", worlds.pairs(ka, world.ru, range(700)), home=own_space.home).p_at_1 > 75
    add("xx", np.random.default_rng(1).normal(size=(800, 16)), words=ka.words, home=own_space.home)
    with pytest.raises(WordbridgeError, match=r"nothing was published.*xx"):
        align("all", ["xx"], {("xx", "ru"): worlds.pairs(ka, world.ru, range(300))}, home=own_space.home)


def test_a_space_and_a_language_never_share_a_name(world, aligned, tmp_path):
    assert "may not share" in refusal(aligned, "align", "en", "ru", "el")
    assert "may not share" in refusal(aligned, "add", "all", world.en.write(tmp_path / "en.vec"))


def test_two_dictionaries_imply_a_third():
    links = {("a", "m"): torch.tensor([[1, 5], [2, 6], [3, 9]]), ("m", "z"): torch.tensor([[5, 7], [6, 8], [6, 4]])}
    assert with_implied(links)["a", "z"].tolist() == [[1, 7], [2, 4], [2, 8]]
