"""Words as they stand in a text, and dictionaries of headwords: on the command line, in the API and on the page."""

import json
import time

import numpy as np
import pytest
from playwright.sync_api import expect

from support import worlds
from support.browsing import PAIR, assert_accessible, visit
from support.memories import Memory, within, written
from support.running import cli, serving, train
from wordbridge import limits, training
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.store.home import Store
from wordbridge.translate import Translator

EN_FR = {"src": "en", "tgt": "fr"}
WORDS = {
    "the": "le",
    "is": "est",
    "was": "était",
    "houses": "maisons",
    "house": "maison",
    "children": "enfants",
    "child": "enfant",
    "between": "entre",
    "john": "jean",
    "summer": "été",
    "horse": "chevaux",
    "horses": "cheval",
    "ice cream": "glace",
    "didn't": "pas",
    "mice": "souris",
}
TEXT = "😷 The children didn't buy ice cream.\nWe'll wear masks, %s."


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A pair whose most frequent words are real ones."""
    store = Store(tmp_path_factory.mktemp("words") / "store")
    points = worlds.meanings(200, 16, np.random.default_rng(0))
    tongues = [worlds.tongue(points, worlds.LATIN, seed, noise=0.05) for seed in (0, 1)]
    sides = []
    for name, tongue, real in zip(("en", "fr"), tongues, (WORDS, WORDS.values()), strict=True):
        words = [*real, *(f"{name}x{tongue.word(meaning)}" for meaning in range(len(WORDS), 200))]
        worlds.Tongue(words, tongue.vectors[[tongue.rows[meaning] for meaning in range(200)]], None).add(store, name)
        sides.append(words)
    train(store, "en", "fr", list(zip(*sides, strict=True)), method="procrustes")
    Glossary(store, "en", "fr").apply([Edit("mask", "masque", "approved"), Edit("trouser", "pantalons", "approved")])
    return store


@pytest.fixture(scope="module")
def api(home):
    with serving(home) as server:
        yield server


def test_every_word_has_its_place_its_lemma_and_its_translations(home, api, tmp_path):
    words = api.post("/annotate", json=EN_FR | {"text": TEXT, "every_word": True, "k": 1}).json()["words"]
    found = {TEXT[one["start"] : one["end"]]: one for one in words}
    assert list(found) == ["The", "children", "didn't", "buy", "ice cream", "We'll", "wear", "masks"]
    for text, lemma, translation in (("children", "child", "enfants"), ("masks", "mask", "masque")):
        (entry,) = found[text]["translations"]
        assert (found[text]["lemma"], entry["word"], entry["confidence"]) == (lemma, translation, 1)
    assert "words" not in api.post("/annotate", json=EN_FR | {"text": TEXT}).json()

    in_python = Translator.open("en", "fr", home.home).annotate(TEXT, every_word=True)
    assert [(one.start, one.lemma) for one in in_python] == [(one["start"], one["lemma"]) for one in words]
    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    rows = cli(home, "annotate", "en", "fr", tmp_path / "a.txt", "--every-word", "-k", "1").stdout.splitlines()
    assert rows[-1] == "2\t48\t53\tmasks\tmask\tmasque (1.00)" and len(rows) == len(words)


def test_a_text_past_the_limits_is_refused(api):
    asked = EN_FR | {"text": "a" * (limits.EVERY_WORD_LETTERS + 1)}
    assert api.post("/annotate", json=asked).status_code == 200
    assert "at most 100,000 characters" in api.post("/annotate", json=asked | {"every_word": True}).text
    assert "times k" in api.post("/annotate", json=EN_FR | {"text": "a " * 999, "every_word": True, "k": 999}).text


def test_a_bilingual_file_gets_a_line_for_each_string(home, tmp_path):
    unit = '<trans-unit id="{}"><source>{}</source></trans-unit>'
    units = unit.format("menu.buy", "%d houses") + unit.format("dots", "...")
    (tmp_path / "a.xlf").write_text(
        f'<xliff version="1.2"><file source-language="en"><body>{units}</body></file></xliff>', encoding="utf-8"
    )
    command = "annotate", "en", "fr", tmp_path / "a.xlf", "--every-word", "-k", "1"
    first, second = map(json.loads, cli(home, *command, "--format", "jsonl").stdout.splitlines())
    assert (first["id"], first["text"], second["id"], second["words"]) == ("menu.buy", "%d houses", "dots", [])
    assert [(one["start"], one["lemma"]) for one in first["words"]] == [(3, "house")]
    assert cli(home, *command).stdout.splitlines()[0] == "menu.buy\t%d houses\thouses = maisons (1.00)"


def test_a_catalog_whose_source_is_the_c_locale_is_english(home, tmp_path):
    catalog = 'msgid ""\nmsgstr "Language: ru\\nX-Source-Language: C\\n"\n\nmsgid "house"\nmsgstr "дом"\n'
    (tmp_path / "ru.po").write_text(catalog, encoding="utf-8")
    assert "house = maison" in cli(home, "annotate", "en", "fr", tmp_path / "ru.po", "--every-word").stdout


def test_suggestions_for_new_terms_have_confidences(home, tmp_path):
    text = "The houses have a roof. A roof covers the houses. We sell ice cream. The ice cream melts. Ice creams melt."
    for term in (found := training.new_terms("en", "fr", text + " Two horse boxes.", home=home.home)):
        (answer,) = Translator.open("en", "fr", home.home).induce([term.term], 3, guess=True)
        assert len(term.confidences) == len(term.suggestions)
        assert term.confidences == [entry.confidence for entry in answer.translations][: len(term.suggestions)]
    assert found
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    cli(home, "annotate", "en", "fr", tmp_path / "a.txt", "--new-terms", tmp_path / "new.tsv")
    assert "suggestions\tconfidences" in (tmp_path / "new.tsv").read_text(encoding="utf-8")


def test_headwords_are_lemmas_without_function_words_or_names(home, api):
    expected = [("house", "maison"), ("child", "enfant"), ("summer", "été"), ("horse", "cheval")]
    rows = cli(home, "induce", "en", "fr", "--headwords", "--top", "4", "-k", "1").stdout
    assert [tuple(row.split("\t")[:2]) for row in rows.splitlines()] == expected
    asked = EN_FR | {"top": 4, "k": 1, "headwords": True}
    answers = api.post("/induce", json=asked).json()["results"]
    assert [(one["word"], one["translations"][0]["word"]) for one in answers] == expected
    job = api.post("/jobs/induce", json=asked).json()
    while api.get(f"/jobs/{job['id']}").json()["state"] in ("queued", "running"):
        time.sleep(0.1)
    assert api.get(f"/jobs/{job['id']}/result").text == rows


def test_headwords_of_a_list_keep_the_glossarys_spelling_and_a_lemma_that_the_vocabulary_lacks(home):
    words = ["were", "Houses", "house", "Paris", "Kuala Lumpur", "12", "trouser", "mice"]
    answers = Translator.open("en", "fr", home.home).induce(words, 1, headwords=True)
    found = [(one.word, one.translations[0].word) for one in answers]
    assert found == [("house", "maison"), ("trouser", "pantalons"), ("mouse", "souris")]


def test_a_copied_word_is_explored_as_the_bare_one(world, server):
    word = world.seeds[0][0]
    for path in ("/neighbors?lang=en", f"/neighborhoods{PAIR}", f"/projection{PAIR}"):
        bare = server.get(f"{path}&word={word}").json()
        for copied in (f"{word}.", f"<b>{word}</b>"):
            assert server.get(f"{path}&word={copied}").json() == bare | {"word": copied}


def test_a_copied_word_has_the_bare_ones_concordance(store, tmp_path):
    memory = Memory(80, 15)
    pairs = memory.pairs(200) + within(memory, "widget", "штука", 9)
    cli(store, "extract", "xa", "xb", written(tmp_path / "a.tmx", pairs))
    translator = Translator.open("xa", "xb", store.home)
    bare = translator.concordance("widget")
    assert bare.segments == 9
    for copied in ("widget.", "<b>widget</b>"):
        assert vars(translator.concordance(copied)) == vars(bare) | {"word": copied}


def test_the_page_translates_a_sentence_and_makes_headwords(page, api):
    view = visit(page, api, "?src=en&tgt=fr&word=The children wear masks.")
    expect(view.get_by_role("row").last).to_contain_text("masksmaskmasque")
    assert_accessible(page)
    view = visit(page, api, "?src=en&tgt=fr&view=dictionary")
    page.get_by_label("Your words").fill("was\nhouses\nhouse")
    page.get_by_label("Only headwords").check()
    page.get_by_role("button", name="Translate", exact=True).click()
    expect(view.locator(".preview tbody tr")).to_contain_text(["housemaison"])
    expect(view.locator(".preview tbody tr")).to_have_count(1)


def test_the_page_shows_a_translation_in_its_usual_letter_case(page, api):
    def with_display(route):
        answer = route.fetch().json()
        answer["translations"][0]["display"] = "Jean"
        route.fulfill(json=answer)

    page.route("**/translate?*", with_display)
    first = visit(page, api, "?src=en&tgt=fr&word=john").locator("a.target").first
    expect(first).to_have_text("Jean")
    assert "word=jean" in first.get_attribute("href")


def test_look_up_invites_to_type_where_there_is_only_a_termbase(page, store, tmp_path):
    (tmp_path / "terms.csv").write_text("en,fr\nmask,masque\n", encoding="utf-8")
    cli(store, "glossary", "import", "en", "fr", tmp_path / "terms.csv")
    with serving(store) as server:
        expect(visit(page, server, "?src=en&tgt=fr")).to_have_text("Type a word to translate it.")
        expect(visit(page, server, "?src=en&tgt=fr&word=mask")).to_contain_text("masque")
