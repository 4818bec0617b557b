"""From two folders of documents to a bilingual glossary."""

from collections import Counter

import numpy as np
import openpyxl
import pytest

from support.running import cli, cli_json, refusal, serving
from wordbridge.flows.terms import keep_documents
from wordbridge.progress import SILENT
from wordbridge.sources.documents.walking import Paragraph, ReadDocument
from wordbridge.store.home import Store
from wordbridge.store.language import Language
from wordbridge.texts import corpus
from wordbridge.texts.contexts import DISTANCE_POWER, WINDOW, count_contexts
from wordbridge.texts.examples import example_segments
from wordbridge.texts.segmenting import Segmenter
from wordbridge.texts.termhood import Analysis
from wordbridge.texts.terms import Terms
from wordbridge.translate import Translator


@pytest.fixture(scope="module")
def trained(subject, tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("terms") / "store")
    for folder in subject.folders:
        cli(store, "add", folder.name, "--text", folder)
    cli(store, "train", "xa", "xb", "--dictionary", subject.glossary)
    return store


def test_the_subjects_terms_come_first_in_their_usual_spelling(subject, trained):
    terms = {one["term"]: one for one in cli_json(trained, "terms", "xa", "--top", 5000)["terms"]}
    assert {"PostgreSQL", *(phrase for phrase, _ in subject.phrases)} <= terms.keys()
    assert not {edge for term in terms for edge in (term.split()[0], term.split()[-1])} & set(subject.function_words[0])
    text, term = " ".join(subject.paragraphs[0]), subject.phrases[0][0]
    assert terms[term]["count"] == text.count(f" {term} ") + text.count(f" {term}.")
    assert len(terms[term]["examples"]) == 3 and all(term in one and one in text for one in terms[term]["examples"])


@pytest.mark.parametrize("kind", ["words", "phrases", "compounds"])
def test_words_and_phrases_translate_into_each_other_across_scripts(subject, trained, kind):
    gold = subject.words[1::2] if kind == "words" else getattr(subject, kind)
    for names, pairs in ((("xa", "xb"), gold), (("xb", "xa"), [pair[::-1] for pair in gold])):
        answers = Translator.open(*names, trained.home).induce([source for source, _ in pairs], 1, guess=True)
        assert (
            np.mean([one.translations[0].word == target for one, (_, target) in zip(answers, pairs, strict=True)]) > 0.5
        )


def test_examples_reach_the_workbook_the_api_and_the_command_line(subject, trained, tmp_path):
    cli(trained, "induce", "xa", "xb", "--terms", "--top", 50, "-k", 1, "-o", tmp_path / "terms.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "terms.xlsx").active.values
    assert header[-2:] == ("source_example", "target_example")
    assert [row[0] for row in rows] == [one["term"] for one in cli_json(trained, "terms", "xa", "--top", 50)["terms"]]
    assert all(row[0].lower() in row[-2].lower() and row[1].lower() in row[-1].lower() for row in rows)
    assert cli(trained, "translate", "xa", "xb", rows[0][0], "--examples", "-k", 1).stdout.strip().split("\t")[
        -2:
    ] == list(rows[0][-2:])
    with serving(trained) as server:
        body = {"src": "xa", "tgt": "xb", "terms": True, "top": 50, "k": 1, "examples": True}
        results = server.post("/induce", json=body).json()["results"]
        assert [(one["example"], one["translations"][0]["example"]) for one in results] == [row[-2:] for row in rows]
        assert server.get("/terms?lang=xa&offset=3&limit=1").json()["terms"][0]["term"] == rows[3][0]


def test_an_unseen_phrase_is_guessed_from_its_parts(subject, trained):
    source, target = subject.phrases[1]
    answer = Translator.open("xa", "xb", trained.home).translate(" ".join(source.split()[::-1]), guess=True)
    assert answer.status == "guessed" and target in [entry.word for entry in answer.translations]


def test_boilerplate_counts_once(subject, trained, store):
    cli(store, "add", "xa", "--text", subject.folders[0], "--text", subject.folders[0] / "one.txt")
    np.testing.assert_array_equal(*(Language(one.language("xa")).terms.counts for one in (store, trained)))


def test_what_cannot_work_says_what_will(subject, world, store, tmp_path):
    (tmp_path / "short.txt").write_text("\n".join(subject.paragraphs[0][:20]))
    assert "At least 5,000" in cli(store, "add", "xa", "--text", tmp_path / "short.txt", code=1).stderr
    for path in (tmp_path / "short.txt", subject.folders[0]):
        assert "--text" in refusal(store, "add", "xa", path)
    assert "--text" in refusal(world.store, "terms", "en") and "--text" in refusal(
        world.store, "induce", "en", "ru", "--terms"
    )


def test_counts_equal_brute_force_whatever_the_size_of_a_chunk(subject, tmp_path, monkeypatch):
    paragraphs = subject.paragraphs[0][:60]
    sentences = [one.strip(".").lower().split() for text in paragraphs for one in text.split(". ")]
    counts = Counter(
        " ".join(one[at : at + n]) for one in sentences for n in range(1, 9) for at in range(len(one) - n + 1)
    )
    found = []
    for size in (300, 10**6):
        monkeypatch.setattr(corpus, "CHUNK_TOKENS", size)
        (folder := tmp_path / str(size) / "language").mkdir(parents=True)
        document = ReadDocument("text", "", (Paragraph(text, "text") for text in paragraphs))
        analysis = Analysis.of(keep_documents("xa", [document], folder, SILENT))
        terms = Terms.of(analysis, analysis.termhood(), 10**5)
        spelled = [term.lower() for term in terms.spellings]
        assert terms.counts.tolist() == [counts[term] for term in spelled]
        found.append(
            (
                {one for one in spelled if counts[one] >= 3},
                example_segments(terms)[spelled.index(subject.words[0][0])].tolist(),
            )
        )
    assert found[0] == found[1]
    words, term = [word for one in sentences for word in one], next(one for one in spelled[20:] if " " not in one)
    expected = Counter()
    for at in (at for at, word in enumerate(words) if word == term):
        for other in range(max(0, at - WINDOW), min(len(words), at + WINDOW + 1)):
            if words[other] != term:
                expected[words[other]] += abs(other - at) ** DISTANCE_POWER
    contexts = count_contexts(terms).toarray()[spelled.index(term)]
    np.testing.assert_allclose(contexts, [expected[one] for one in spelled], rtol=1e-4)


@pytest.mark.parametrize(
    ("code", "sentence", "word"),
    [
        ("zh", "我们在北京学习中文。", "北京"),
        ("ja", "東京で日本語を勉強します。", "東京"),
        ("th", "ฉันชอบกินข้าว", "ข้าว"),
        ("fr", "l'école", "école"),
    ],
)
def test_words_are_found_without_spaces(code, sentence, word):
    tokens = Segmenter(code).tokens(sentence)
    assert word in tokens and "".join(tokens).strip() == sentence
