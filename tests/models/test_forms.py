"""Inflected forms and tokens, in languages that no lemmatiser knows."""

import numpy as np
import pytest

from support import worlds
from support.running import cli, train
from support.worlds import TOKENS
from wordbridge.translate import Translator


@pytest.fixture(scope="module")
def backward(inflected):
    return Translator.open("xb", "xa", inflected.store.home)


def test_a_seeds_other_forms_are_not_kept_from_its_translation(inflected, backward):
    """xa lacks these words' own translations, so the right answer is a form that a seed has taken."""
    meanings = [meaning for meaning in inflected.missing.values() if meaning < 750]
    firsts = [answer.translations[0] for answer in backward.induce(map(inflected.xb.word, meanings))]
    right = [first.word[:8] == inflected.xa.word(m)[:8] for first, m in zip(firsts, meanings, strict=True)]
    assert np.mean(right) > 0.9 and np.median([first.confidence for first in firsts]) > 0.4


@pytest.mark.parametrize(("k", "rule"), [(5, None), (30, None), (5, "csls")])
def test_distinct_keeps_the_best_form_of_each_lemma(inflected, backward, k, rule):
    words, repeated, before = inflected.xb.words[300:340], 0, 0
    for whole, distinct in zip(
        backward.induce(words, 200, rule), backward.induce(words, k, rule, distinct=True), strict=True
    ):
        ranked, kept = ([entry.word for entry in answer.translations] for answer in (whole, distinct))
        assert len(kept) == k and kept[0] == ranked[0] and kept == [word for word in ranked if word in kept]
        before += k - len({word[:8] for word in ranked[:k]})
        repeated += k - len({word[:8] for word in kept})
    assert repeated < 0.2 * before  # The forms are found from the vectors, and so not without fault.


def test_tokens_are_offered_only_to_tokens_and_are_not_among_the_top(inflected, backward):
    words = inflected.xb.words[:3]
    for k in (10, 60):
        assert not {entry.word for one in backward.induce(words, k) for entry in one.translations} & set(TOKENS)
    assert {entry.word for one in backward.induce(words, 10, "nn") for entry in one.translations} & set(TOKENS)
    assert "," in [entry.word for entry in backward.translate(",").translations]
    listed = cli(inflected.store, "induce", "xb", "xa", "--top", 3, "-k", 1).stdout.splitlines()
    assert [line.split("\t")[0] for line in listed] == words


@pytest.mark.parametrize(("lemmas", "basis"), [("auto", "lemma"), ("learned", "letters")])
def test_a_lemmatiser_knows_irregular_forms(store, lemmas, basis):
    source, target = worlds.two_tongues(200)
    source.words[source.rows[150]] = "mouse"
    source.add(store, "en"), target.add(store, "xb")
    train(store, "en", "xb", worlds.pairs(source, target, range(100)), method="procrustes", lemmas=lemmas)
    answer = Translator.open("en", "xb", store.home).translate("mice", guess=True)
    assert answer.basis == basis and (answer.translations[0].word == target.word(150)) == (basis == "lemma")
