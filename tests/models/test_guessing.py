import json
from collections import Counter

import numpy as np
import pytest
from gensim.models import FastText
from gensim.models.fasttext import save_facebook_model
from hypothesis import given
from hypothesis import strategies as st

from support import worlds
from support.running import cli, cli_json, refusal, serving, train
from wordbridge import limits
from wordbridge.store.language import Language
from wordbridge.translate import Translator
from wordbridge.translate.catalog import Catalog

PAIR = {"src": "xa", "tgt": "xb"}


@pytest.fixture(scope="module")
def forward(inflected):
    return Translator.open("xa", "xb", inflected.store.home)


def test_an_unknown_form_is_guessed_from_its_lemma_and_only_on_request(inflected, forward):
    assert {answer.status for answer in forward.induce(inflected.missing)} == {"unknown"}
    answers = forward.induce(inflected.missing, guess=True)
    assert {(one.status, one.matched, one.basis) for one in answers} == {("guessed", None, "lemma")}
    right = [one.translations[0].word[:8] == inflected.xb.word(inflected.missing[one.word])[:8] for one in answers]
    assert np.mean(right) > 0.85


def test_compounds_and_phrases_have_their_parts_answered(inflected, forward):
    words = [inflected.xa.word(meaning) for meaning in (0, 30)]
    for typed, basis in (("".join(words), "compound"), ("s".join(words), "compound"), (" ".join(words), "parts")):
        answer = forward.translate(typed, guess=True)
        assert answer.basis == basis and [part.word[:8] for part in answer.parts] == words
        assert answer.parts == forward.induce([part.word for part in answer.parts])
        assert bool(answer.translations) == (basis == "compound")


@pytest.mark.parametrize("word", ["PostgreSQL", "3.14", "x86_64", "Ngozi"])
def test_names_numbers_and_codes_stay_as_they_are(forward, word):
    answer = forward.translate(word, guess=True)
    assert (answer.basis, answer.translations[0].word) == ("itself", word)


def test_gibberish_is_never_confident(forward):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("qwxyjhfcaeQ7"), 9)) for _ in range(200)]
    assert max(answer.translations[0].confidence for answer in forward.induce(words, guess=True)) < 0.5


@given(st.text(st.sampled_from([*"bado s-'1é中\0", "\ud800", "\u0301"]), max_size=12), st.integers(1, 25))
def test_any_text_gets_an_answer_whatever_its_company(inflected, forward, word, k):
    (alone,), (*_, last) = (forward.induce(words, k, guess=True) for words in ([word], [*inflected.missing, word][-4:]))
    assert (alone.status, alone.basis, len(alone.translations)) == (last.status, last.basis, len(last.translations))
    confidences = [entry.confidence for entry in alone.translations]
    assert confidences == pytest.approx([entry.confidence for entry in last.translations], abs=2e-3)
    assert len(confidences) <= k and confidences == sorted(confidences, reverse=True)


def test_guesses_reach_the_command_line_exports_and_the_api(inflected, forward, tmp_path):
    word = next(iter(inflected.missing)).upper()
    expected = [entry.word for entry in forward.translate(word, 3, guess=True).translations]
    assert "--guess" in cli(inflected.store, "translate", "xa", "xb", word).stderr
    (tmp_path / "words.txt").write_text(f"{word}\n{inflected.xa.word(0)}\n")
    for command in (("translate", "xa", "xb", word), ("induce", "xa", "xb", "--words", tmp_path / "words.txt")):
        lines = cli(inflected.store, *command, "--guess", "-k", 3).stdout.splitlines()[:3]
        assert [line.split("\t")[:2] for line in lines] == [[word, target] for target in expected]
    gold = worlds.write_pairs(
        tmp_path / "gold.tsv", worlds.pairs(inflected.xa, inflected.xb, inflected.missing.values())
    )
    assert cli_json(inflected.store, "evaluate", "xa", "xb", gold, "--guess")["words"] == len(inflected.missing)
    with serving(inflected.store) as server:
        for hits in (0, 1):
            body = server.get("/translate", params=PAIR | {"word": word, "k": 3, "guess": True}).json()
            assert [entry["word"] for entry in body["translations"]] == expected
            assert server.metric('wordbridge_cache_total{result="hit"}') == hits
        asked = PAIR | {"words": [word], "k": 1, "guess": True}
        assert json.loads(server.post("/dictionary", json=asked | {"format": "jsonl"}).text)["source"] == word
        assert server.post("/induce", json=asked | {"words": [word] * (limits.BATCH_SEARCHES + 1)}).status_code == 413
        assert server.post("/induce", json=asked | {"retrieval": "nn"}).status_code == 409


def test_a_guess_goes_through_a_pivot(world):
    word = max(world.ru.words[:50], key=len) + "б"
    middle = Translator.open("ru", "en", world.store.home).translate(word, guess=True).translations
    onward = Translator.open("en", "el", world.store.home).induce([entry.word for entry in middle])
    totals = Counter()
    for step, answer in zip(middle, onward, strict=True):
        totals.update({entry.word: step.confidence * entry.confidence for entry in answer.translations})
    guessed = Translator.open("ru", "el", world.store.home).translate(word, 3, guess=True)
    assert (guessed.status, [entry.word for entry in guessed.translations]) == (
        "guessed",
        [one for one, _ in totals.most_common(3)],
    )


def test_a_fasttext_model_gives_gensims_vectors_for_any_word(store, tmp_path):
    rng = np.random.default_rng(0)
    words = [*worlds.spell(200, worlds.LATIN, rng), "café", "中文"]
    model = FastText([words] * 2, vector_size=12, min_count=1, bucket=5000, epochs=1, workers=1)
    save_facebook_model(model, str(tmp_path / "xa.bin"))
    cli(store, "add", "xa", tmp_path / "xa.bin")
    language = Language(store.language("xa"))
    known = language.words.first(300)
    np.testing.assert_allclose(language.raw_vectors(slice(None)), model.wv[known], atol=1e-4)

    # The other language knows words that this one has only letter sequences for.
    unknown = ["zürich", "naïveté", "qqqwww", "ξένος"]
    target = worlds.Tongue([f"{word}й" for word in known + unknown], 50 * model.wv[known + unknown], None)
    target.add(store, "xb")
    train(store, "xa", "xb", list(zip(known[:150], target.words, strict=False)), method="procrustes")
    subwords = Catalog(store).direction("xa", "xb").model.files.live.model.sides[0].lexicon.subwords
    np.testing.assert_allclose(subwords.vectors(unknown), model.wv[unknown], atol=1e-4)
    answers = Translator.open("xa", "xb", store.home).induce(unknown, 1, guess=True)
    assert [(one.basis, one.translations[0].word) for one in answers] == [("subwords", f"{w}й") for w in unknown]

    (tmp_path / "cut.bin").write_bytes((tmp_path / "xa.bin").read_bytes()[:100_000])
    assert "cut off" in refusal(store, "add", "xc", tmp_path / "cut.bin")
