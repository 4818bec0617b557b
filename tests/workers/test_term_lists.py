"""Which terms a text gives, and how they are written."""

import random

import numpy as np
import pytest

from support.running import cli, cli_json, serving
from wordbridge import training
from wordbridge.flows.terms import terms_in_text
from wordbridge.store.corpus import FOLDER
from wordbridge.store.home import Store
from wordbridge.store.language import Language
from wordbridge.texts import termhood
from wordbridge.texts.corpus import Corpus

THINGS = [
    *("ejection fraction", "blood pressure", "left ventricle", "mitral valve", "beta blocker", "diuretic", "biomarker"),
    *("renal function", "cardiac output", "stroke volume", "echocardiogram", "coronary artery", "pacemaker", "stent"),
]
FRAMES = [
    "In {n} patients with heart failure, the {a} was measured after the {b}.",
    "The {a} is a sign of heart failure in {n} cases, and the physician shall record each {b}.",
    "Heart failure with preserved ejection fraction affects the {a}, as shown in Figure {n}.",
    "For heart failure, the physician shall compare the {a} with the {b} on day {n}.",
    "We found {n} {a}s in the trial of heart failure.",
    "On day {n} the nurse shall check the {a}, and its effect on the {b}.",
]
RARE = [
    "The brain natriuretic peptide (BNP) was high in these patients.",
    "A rise of BNP is a sign of cardiac amyloidosis.",
    "The Mitral Valves of the patients were sound.",
    "These are the palpitations of old age, the palpitations of youth, and all the palpitations.",
    "A dose of the stents' coating was given by the occupational health and safety at work committee.",
    "The nurse reports to the occupational health and safety at work committee.",
    "It was seen by the occupational health and safety at work committee.",
]


@pytest.fixture(scope="module")
def cardiology(tmp_path_factory):
    """The main term is in most sentences, as evenly as a function word."""
    rng, folder = random.Random(0), tmp_path_factory.mktemp("cardiology")
    pages = (rng.sample(THINGS, 4) for _ in range(25))
    lines = [
        rng.choice(FRAMES).format(n=rng.randrange(10**4), a=rng.choice(own), b=rng.choice(own))
        for own in pages
        for _ in range(24)
    ]
    (folder / "trial.txt").write_text(text := "\n".join(lines + RARE))
    store = Store(folder / "store")
    cli(store, "add", "en", "--text", folder / "trial.txt")
    return store, text, {one["term"]: one for one in cli_json(store, "terms", "en", "--top", 200)["terms"]}


def test_the_main_term_is_among_the_first_and_junk_is_not(cardiology):
    _, _, terms = cardiology
    assert "heart failure" in list(terms)[:10]
    assert set(THINGS) <= set(list(terms)[:30])
    assert not [term for term in terms if {"shall", "each", "its"} & {term.split()[0], term.split()[-1]}]
    assert not {"failure with preserved ejection fraction", "shown in Figure", "Figure"} & set(list(terms)[:25])


def test_a_term_is_listed_once_with_its_forms(cardiology):
    store, text, terms = cardiology
    valve, words = terms["mitral valve"], Language(store.language("en")).words
    assert valve["forms"] == ["mitral valves"] and "mitral valves" not in terms
    assert valve["count"] == text.lower().count("mitral valve")
    assert valve["documents"] == ["trial.txt"] * 3 and all(one in text.splitlines() for one in valve["examples"])
    assert "palpitations" in terms and "palpitation" not in terms
    assert all(words.has(form) and words.has(form.upper()) for one in terms.values() for form in one["forms"])


def test_rare_long_and_abbreviated_terms_are_listed(cardiology):
    _, _, terms = cardiology
    assert terms["cardiac amyloidosis"]["count"] == 1
    assert "occupational health and safety at work committee" in terms
    assert terms["BNP"]["stands_for"] == "brain natriuretic peptide"
    assert terms["brain natriuretic peptide"]["abbreviation"] == "BNP"


def test_the_cap_is_told_and_spares_the_likely_terms(cardiology, store):
    path = cardiology[0].home.parent / "trial.txt"
    assert "up to 60 words and phrases" in cli(store, "add", "en", "--text", path, "--max-words", 60).stderr
    assert set(THINGS) <= {one["term"] for one in cli_json(store, "terms", "en")["terms"]}


def test_the_encoder_lifts_what_is_like_the_best_terms(cardiology, monkeypatch):
    monkeypatch.setattr(termhood, "EXEMPLARS", 10)
    corpus = Corpus(cardiology[0].language("en").folder / FOLDER, "en")
    analysis, asked = termhood.TextAnalysis.of(corpus), []

    def encode(texts):
        asked.extend(texts)
        return np.array([[1, 0] if n < 10 or text == "nurse" else [0, 1] for n, text in enumerate(texts)], np.float32)

    plain = analysis.termhood()
    best = np.argsort(-plain, kind="stable")[:200]
    lifted = analysis.termhood(encode)
    gains = dict(zip(asked, lifted[best] - plain[best], strict=False))
    assert gains["nurse"] > 0 > gains["physician"]


def test_a_text_of_any_length_needs_no_store(cardiology, store, tmp_path):
    (path := tmp_path / "short.txt").write_text("The trustee shall send a notice to the secured creditors.")
    listed = [line.split("\t")[0] for line in cli(store, "terms", "en", "--text", path).stdout.splitlines()]
    assert {"trustee", "secured creditors"} <= set(listed[:4]) and not store.home.exists()
    assert [one.term for one in training.terms("en", path)] == listed
    assert [one.term for one in terms_in_text("en", cardiology[1], 10)] == list(cardiology[2])[:10]
    with serving(cardiology[0]) as server:
        found = server.post("/terms", json={"lang": "en", "text": path.read_text()}).json()["terms"]
        assert [one["term"] for one in found] == listed
    for text in ("", "12 + 3", "the", "Of the."):
        assert terms_in_text("en", text, 10) == []


@pytest.mark.parametrize(
    ("code", "text", "term", "forms"),
    [
        (
            "de",
            "Die Folgen des nuklearen Winters. Nuklearer Winter, so heißt es. Wir leben im nuklearen Winter.",
            "nuklearer Winter",
            {"nuklearen Winters", "nuklearen Winter"},
        ),
        (
            "en",
            "It is a wind farm. We built two wind-farms. They saw the windfarm. It is near the wind farm.",
            "wind farm",
            {"wind-farms", "windfarm"},
        ),
        (
            "fr",
            "Voici les types de données. Le type de données est fixe. Un type de donnée, ou un type de données.",
            "type de données",
            {"types de données", "type de donnée"},
        ),
        (
            "en",
            "We ask the WHO, who knows. It is the WHO who said so. Those who trust the WHO are many.",
            "WHO",
            set(),
        ),
    ],
)
def test_the_dictionary_form_is_one_that_the_text_has(code, text, term, forms):
    assert {one.term: set(one.forms) for one in terms_in_text(code, text, 50, kind="all")}[term] == forms


def test_an_adjective_still_agrees_with_its_noun():
    lines = [
        f"Ouvrez la page suivante du livre {n}. Il lit les pages suivantes, et la note suivante {n}." for n in range(30)
    ]
    text = "\n".join([*lines, "Il coupe la page suivant le trait."])
    assert "page suivant" in {one.term: one.forms for one in terms_in_text("fr", text, 50)}["page suivante"]


def test_japanese_terms_are_nouns():
    text = "勘定科目を選択してください。減価償却費は計上できません。"
    text += "固定資産の勘定科目は削除されません。減価償却費を入力してください。"
    terms = [one.term for one in terms_in_text("ja", text, 100)]
    assert {"勘定科目", "減価償却費"} <= set(terms[:3])
    assert not [term for term in terms if term.endswith(("ください", "せん", "は", "を", "て"))]
