"""Expanding a search query, and what a lookup does with names and typos."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support import worlds
from support.running import cli
from wordbridge import limits
from wordbridge.errors import TooLargeError
from wordbridge.formats.lucene import lucene_clause, lucene_query
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.glossary.exporting import exported
from wordbridge.store.home import Store
from wordbridge.translate import Translator
from wordbridge.translate.live import LiveModel

JARS = Path("/usr/share/java")
# Real words in the place of generated ones. The last English ones have no French, and lie beside another word.
ENGLISH = ["the", "who", "vaccine", "side", "effects", "hospital", "modern", "hungary", "company", "beijing"]
FRENCH = ["le", "qui", "vaccin", "côté", "effets", "hôpital", "moderne", "hongrie", "firme", "pékin"]
NAMES = {"pfizer": "company", "wuhan": "beijing", "covid-19": "vaccine"}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("search"), np.random.default_rng(0)
    store, points = Store(folder / "store"), worlds.meanings(500, 16, rng)
    noise = 0.05 * points.std()
    english, french = (
        [*own, *(f"{mark}{row}x".translate(str.maketrans("0123456789", "bdfgklmnpr")) for row in range(490))]
        for own, mark in ((ENGLISH, "zu"), (FRENCH, "wo"))
    )
    beside = points[[ENGLISH.index(word) for word in NAMES.values()]] + 14 * noise * rng.normal(size=(3, 16))
    for name, words, vectors in (("en", [*english, *NAMES], np.vstack([points, beside])), ("fr", french, points)):
        noisy = (vectors + noise * rng.normal(size=vectors.shape)).astype(np.float32)
        cli(store, "add", name, worlds.Tongue(words, noisy, None).write(folder / name))
    (folder / "seeds.tsv").write_text(
        "".join(f"{a}\t{b}\n" for a, b in zip(english[10:110], french[10:110], strict=True))
    )
    cli(store, "train", "en", "fr", "--dictionary", folder / "seeds.tsv", "--method", "procrustes", "--force")
    edits = [Edit("side effects", "effets secondaires (méd.)", "approved"), Edit("hospital", "hôpital", "rejected")]
    Glossary(store, "en", "fr").apply(edits)
    return store


@pytest.fixture(scope="module")
def translator(home):
    return Translator.open("en", "fr", home.home)


def firsts(translator, query):
    terms = translator.expand(query).terms
    assert all(query[one.start : one.end] == one.term for one in terms)
    return [(one.term, one.alternatives[0].word) for one in terms]


def test_the_longest_known_phrase_wins_and_stop_words_go(translator):
    assert firsts(translator, "the vaccine's side effect, effects") == [
        ("vaccine", "vaccin"),
        ("side effect", "effets secondaires"),
        ("effects", "effets"),
    ]
    assert firsts(translator, "the who") == [("the", "le"), ("who", "qui")]
    assert firsts(translator, "who is the WHO")[-1] == ("WHO", "WHO")
    assert firsts(translator, " ?! ") == []
    with pytest.raises(TooLargeError):
        translator.expand("a" * (limits.QUERY_LETTERS + 1))


def test_the_unknown_words_of_a_query_are_guessed_together(world, monkeypatch):
    words, batches = worlds.spell(20, ("fhjqwxc", "aeiouy"), np.random.default_rng(0)), []
    alone, together = (Translator.open("en", "ru", world.store.home) for _ in range(2))
    expected = [alone.expand(word).terms[0].alternatives for word in words]
    rank_guesses = LiveModel.rank_guesses

    def noted(model, side, asked):
        batches.append(len(asked))
        return rank_guesses(model, side, asked)

    monkeypatch.setattr(LiveModel, "rank_guesses", noted)
    assert [one.alternatives for one in together.expand(" ".join(words)).terms] == expected
    assert batches[0] > 15 and len(batches) <= 2  # The second is for the words' parts.


def test_alternatives_have_cognates_and_the_word_itself_but_nothing_rejected(translator):
    hospital, rare = (
        [(one.word, one.weight) for one in term.alternatives]
        for term in translator.expand("hospital asymptomatic").terms
    )
    assert "hôpital" not in dict(hospital) and dict(hospital)["hospital"] == 0.75
    assert dict(rare)["asymptomatique"] > 0.75
    assert [weight for _, weight in rare] == sorted(dict(rare).values(), reverse=True)


@pytest.mark.parametrize("name", ["Pfizer", "Wuhan", "COVID-19", "Moderna", "remdesivir"])
def test_a_name_stays_as_it_is(translator, name):
    for k in (1, 10):
        assert [one.word.lower() for one in translator.translate(name, k, guess=True).translations] == [name.lower()]
    (term,) = translator.expand(name.lower() if name != "Moderna" else name).terms
    assert [one.word.lower() for one in term.alternatives] == [name.lower()]


def test_a_name_with_a_translation_and_a_word_with_a_capital_keep_theirs(translator):
    assert translator.translate("Hungary").translations[0].word == "hongrie"
    assert translator.translate("Company").translations == translator.translate("company").translations


@pytest.mark.parametrize("typo", ["vacine", "vaccinee", "vaccune", "vacicne", "Vacicne"])
def test_a_typo_is_answered_as_the_word_that_was_meant(translator, typo):
    answer = translator.translate(typo, guess=True)
    assert (answer.status, answer.basis, answer.parts[0].word) == ("guessed", "typo", "vaccine")
    assert firsts(translator, typo) == [(typo, answer.translations[0].word)] == [(typo, "vaccin")]


def test_a_rare_word_is_no_typo_and_a_typo_gets_nothing_rejected(translator):
    assert translator.translate("modem", guess=True).basis != "typo"
    assert translator.translate("tide", guess=True).basis != "typo"
    assert "hôpital" not in [one.word for one in translator.translate("hosptial", guess=True).translations]


def test_lucene_gets_no_syntax_from_the_words():
    words = ["a", "OR", 'say "a" \\', "a:b (c)*", "C++"]
    assert lucene_query([[lucene_clause(word, 0.5) for word in words]]) == (
        r'(a^0.5 OR "OR"^0.5 OR "say \"a\" \\"^0.5 OR "a:b (c)*"^0.5 OR "C++"^0.5)'
    )


def test_the_command_prints_a_line_for_each_query(home, translator, tmp_path):
    (tmp_path / "queries").write_bytes("\ufeffvaccine\r\n\r\nside effects".encode())
    printed = cli(home, "expand", "en", "fr", "--queries", tmp_path / "queries").stdout.splitlines()
    expected = [translator.expand(query).lucene for query in ("vaccine", "", "side effects")]
    assert [json.loads(line)["lucene"] for line in printed] == expected


@pytest.mark.parametrize("word", ["Pfizer", " Pfizer", "COVID-19", "covid-19", "Hungary", "Hungary ", "company"])
def test_what_a_server_answers_at_once_is_the_translators_answer(translator, word):
    direction, expected = translator._direction, translator.translate(word)
    assert direction.tag and expected.matched
    assert translator.translate_at_once(word, 10) in (None, expected)
    assert translator.translate_at_once(word, 10) or not word.islower()


def by_lucene(folder, documents, queries, synonyms):
    """Returns what Lucene's own parsers make of each query, and of a file of synonyms."""
    jars = [jar for part in ("core", "queryparser", "analyzers-common") for jar in JARS.glob(f"lucene-{part}-8*.jar")]
    if not jars:
        pytest.skip("Lucene is Debian's liblucene8-java, which `make test` installs where there is apt")
    files = {"documents": "\n".join(documents), "queries": "\n".join(queries), "synonyms": synonyms}
    for name, text in files.items():
        (folder / name).write_text(f"{text}\n", encoding="utf-8")
    program = Path(__file__).parent.parent / "support" / "Lucene.java"
    command = ["java", "-XX:TieredStopAtLevel=1", "-cp", os.pathsep.join(map(str, jars)), program, *files]
    run = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    assert run.returncode == 0, run.stderr
    lines = run.stdout.splitlines()
    return list(map(json.loads, lines[: len(queries)])), lines[len(queries) :]


def test_lucene_itself_reads_queries_and_synonyms(translator, store, tmp_path):
    glossary = Glossary(store, "en", "fr")
    pairs = [
        ("spring (coil)", "ressort (méc.)"),
        ("spring (season)", "printemps"),
        ("a, b => c", "#1"),
        ("401(k)", "…"),
    ]
    glossary.apply(Edit(*pair, "approved") for pair in pairs)
    documents = ["保护人权", "人们的权利", "les effets secondaires", "un vaccin"]
    texts = ["人权", "side effects", "", "?!", 'vaccine AND "(', "side " * 200]
    queries = [translator.expand(text).lucene for text in texts]
    queries.append(lucene_query([[lucene_clause(f"w{term}x{n}", 1) for n in range(12)] for term in range(300)]))
    results, mappings = by_lucene(tmp_path, documents, queries, b"".join(exported(glossary, "solr")).decode())
    assert [one["found"] for one in results] == [[0], [2], [], [], [3], [], []]
    assert max(one["clauses"] for one in results) < 1024 and "(w299x0^1 OR w299x1^1 OR w299x2^1)" in queries[-1]
    assert mappings == ["spring => ressort", "spring => printemps", "a b c => 1"]
