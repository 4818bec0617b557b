import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import worlds
from support.oracles import rule_scores, shared_space
from wordbridge.retrieval.rules import RULES
from wordbridge.translate import Translator, WordbridgeError
from wordbridge.translate.catalog import Catalog


@pytest.fixture(scope="module")
def opened(world):
    catalog = Catalog(world.store)
    return lambda src, tgt: Translator(catalog.direction(src, tgt))


def words_of(answer):
    return [entry.word for entry in answer.translations]


@pytest.mark.parametrize("names", [("en", "el"), ("el", "en")])
@pytest.mark.parametrize(("rule", "k"), [*((rule, 30) for rule in RULES), (None, 10), (None, 150)])
def test_table_and_index_equal_brute_force(world, names, rule, k):
    direction = Catalog(world.store).direction(*names)
    x, z = shared_space(direction)
    scores = rule_scores(rule or "csls", x, z, pivots=300)
    if rule is None:
        scores[np.ix_(direction.model.source.is_word, ~direction.model.target.is_word)] = -9
    for row, entries in enumerate(direction.rank(range(len(x)), k, rule)):
        ids = [direction.target_words.find(entry.word) for entry in entries]
        assert len(set(ids)) == k
        np.testing.assert_allclose([entry.score for entry in entries], np.sort(scores[row])[::-1][:k], atol=1e-4)
        np.testing.assert_allclose([entry.score for entry in entries], scores[row, ids], atol=1e-4)
        np.testing.assert_allclose([entry.cosine for entry in entries], z[ids] @ x[row], atol=1e-5)


@pytest.mark.parametrize("names", [("en", "ru"), ("el", "en"), ("ru", "el")])
@given(st.integers(0, 799), st.integers(1, 130), st.sampled_from([None, *RULES]))
def test_an_answer_is_a_prefix_of_longer_ones_and_ignores_its_company(world, opened, names, row, k, rule):
    translator, words = opened(*names), getattr(world, names[0]).words
    short = translator.translate(words[row], k, rule).translations
    (*_, longer) = translator.induce([*words[:7], words[row]], 1000, rule)
    assert short == longer.translations[:k]
    assert len(set(words_of(longer))) == len(longer.translations) > 0


def test_own_pairs_come_first_and_are_marked(world, opened):
    for source, target in world.seeds:
        first, *rest = opened("en", "ru").translate(source).translations
        assert (first.word, first.origin, first.confidence) == (target, "dictionary", 1.0)
        assert {entry.origin for entry in rest} == {"model"}
        assert opened("ru", "en").translate(target).translations[0].origin == "dictionary"
    assert opened("en", "ru").translate(source, retrieval="csls").translations[0].origin == "model"


def test_an_unknown_word_is_an_answer_with_suggestions(world, opened):
    word = max(world.en.words[:100], key=len)
    answer = opened("en", "ru").translate(word[:-2] + word[-1] + word[-2])
    assert (answer.status, answer.matched, answer.translations) == ("unknown", None, [])
    assert answer.suggestions[0] == word
    assert opened("en", "ru").translate(f" {word.upper()} ").matched == word


def test_filters_and_back_translations(world, opened):
    forward, backward = opened("en", "ru"), opened("ru", "en")
    words = [source for source, _ in world.test]
    kept = zip(forward.induce(words, min_confidence=0.6), forward.induce(words, mutual=True), strict=True)
    for plain, (confident, mutual) in zip(forward.induce(words, back_translations=True), kept, strict=True):
        back = {entry.word: words_of(backward.translate(entry.word, 3)) for entry in plain.translations}
        assert {entry.word: entry.back_translations for entry in plain.translations} == back
        assert words_of(confident) == [entry.word for entry in plain.translations if entry.confidence >= 0.6]
        assert words_of(mutual) == [word for word in back if back[word][0] == plain.word]


def test_a_missing_pair_is_answered_through_a_pivot(world, opened):
    translator, gold = opened("ru", "el"), worlds.pairs(world.ru, world.el, range(400, 700))
    answers = translator.induce([source for source, _ in gold], 1)
    assert translator.via == "en" and {answer.translations[0].origin for answer in answers} == {"pivot"}
    assert np.mean([words_of(answer) == [target] for answer, (_, target) in zip(answers, gold, strict=True)]) > 0.6


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda opened: opened("en", "de"), "el/en, en/ru"),
        (lambda opened: opened("../en", "ru"), "not a language name"),
        (lambda opened: opened("en", "ru").translate("a", 0), "k must be"),
        (lambda opened: opened("en", "ru").translate("a" * 300), "at most 256"),
        (lambda opened: opened("en", "ru").translate("a", retrieval="best"), "nn, csls"),
        (lambda opened: opened("en", "ru").induce("cat"), "list of words"),
        (lambda opened: opened("ru", "el").induce([], min_confidence=0.5), "no confidences"),
    ],
)
def test_errors_say_what_to_do(opened, call, message):
    with pytest.raises(WordbridgeError, match=message):
        call(opened)


def test_serving_loads_no_torch(world):
    script = f"""
import sys, wordbridge.api.application, wordbridge.cli.main
from wordbridge.translate import Translator
assert Translator.open("en", "ru", {str(world.store.home)!r}).translate("café", 50).translations
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
