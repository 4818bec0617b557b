"""From two folders of documents to a bilingual glossary."""

import shutil
from collections import Counter

import numpy as np
import openpyxl
import pytest

from support.running import cli, cli_json, refusal, serving
from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.flows.terms import keep_documents
from wordbridge.glossary.database import Glossary
from wordbridge.progress import SILENT
from wordbridge.sources.documents.walking import Paragraph, ReadDocument
from wordbridge.store.home import Store
from wordbridge.store.language import Language
from wordbridge.texts import corpus
from wordbridge.texts.contexts import DISTANCE_POWER, WINDOW, count_contexts
from wordbridge.texts.examples import example_segments
from wordbridge.texts.termhood import TextAnalysis
from wordbridge.texts.terms import CorpusTerms
from wordbridge.translate import Translator


@pytest.fixture(scope="module")
def trained(subject, tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("terms") / "store")
    for folder in subject.folders:
        cli(store, "add", folder.name, "--text", folder)
    cli(store, "train", "xa", "xb", "--dictionary", subject.glossary)
    return store


def test_the_subjects_terms_come_first_in_their_usual_spelling(subject, trained):
    terms = {one["term"]: one for one in cli_json(trained, "terms", "xa", "--top", 5000, "--kind", "all")["terms"]}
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


def sheet_rows(path):
    header, *rows = openpyxl.load_workbook(path).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_examples_reach_the_workbook_the_api_and_the_command_line(subject, trained, tmp_path):
    cli(trained, "induce", "xa", "xb", "--terms", "--top", 50, "-o", tmp_path / "terms.xlsx")
    book = openpyxl.load_workbook(tmp_path / "terms.xlsx")
    assert book.sheetnames == ["xa-xb", "names and code"] and book["names and code"]["A2"].value == "PostgreSQL"
    rows, terms = sheet_rows(tmp_path / "terms.xlsx"), cli_json(trained, "terms", "xa", "--top", 50)["terms"]
    assert [(row["source"], row["count"]) for row in rows] == [(one["term"], one["count"]) for one in terms]
    for row in rows:
        for side, folder in zip(("source", "target"), subject.folders, strict=True):
            assert row[side].lower() in row[f"{side}_example"].lower()
            assert row[f"{side}_example"] in (folder / row[f"{side}_document"]).read_text(encoding="utf-8")
    examples = [(row["source_example"], row["target_example"]) for row in rows]
    lines = cli(trained, "translate", "xa", "xb", rows[0]["source"], "--examples", "-k", 5).stdout.splitlines()
    assert tuple(lines[0].split("\t")[-2:]) == examples[0]
    assert all(one in line for one, line in zip(rows[0]["other_candidates"].split("; "), lines[1:], strict=True))
    with serving(trained) as server:
        body = {"src": "xa", "tgt": "xb", "terms": True, "top": 50, "k": 1, "examples": True}
        results = server.post("/induce", json=body).json()["results"]
        assert [(one["example"], one["translations"][0]["example"]) for one in results] == examples
        assert server.get("/terms?lang=xa&offset=3&limit=1").json()["terms"][0]["term"] == rows[3]["source"]


@pytest.fixture
def own(trained, tmp_path):
    """A copy of the trained store, whose glossary a test may change."""
    return Store(shutil.copytree(trained.home, tmp_path / "own"))


def listed(store, *flags):
    lines = cli(store, "induce", "xa", "xb", "--terms", "--top", 30, "-k", 1, *flags).stdout.splitlines()
    return [line.split("\t")[0] for line in lines]


def test_what_is_not_a_term_leaves_every_list_but_can_be_looked_up(own, tmp_path):
    first, second, third, *_ = listed(own, "--unreviewed")
    before = cli(own, "translate", "xa", "xb", first).stdout
    with serving(own) as server:

        def lists():
            review = server.get("/review?src=xa&tgt=xb").json()["words"]
            terms = server.get("/terms?lang=xa").json()["terms"], cli_json(own, "terms", "xa")["terms"]
            return [listed(own), [one["word"] for one in review], *([one["term"] for one in own] for own in terms)]

        assert all(first in one for one in lists())
        body = {"src": "xa", "tgt": "xb", "entries": [{"source": first.upper(), "state": "ignored"}]}
        assert server.post("/glossary", json=body).json()["steps"][0]["after"] == "ignored"
        assert not any(first in one for one in lists())
        assert cli(own, "translate", "xa", "xb", first).stdout == before
        totals = [
            server.get(f"/glossary?{query}").json()["total"]
            for query in ("src=xa&tgt=xb", "src=xa&tgt=xb&state=ignored", "src=xb&tgt=xa&state=ignored")
        ]
        assert totals == [0, 1, 0] and first not in cli(own, "glossary", "export", "xa", "xb").stdout.lower()
        server.post("/glossary/undo", json={"src": "xb", "tgt": "xa"})
        assert all(first in one for one in lists())
    (tmp_path / "stop.txt").write_text(f"{second}\n{third}\n")
    cli(own, "glossary", "import", "xa", "xb", tmp_path / "stop.txt", "--stop-list")
    cli(own, "glossary", "ignore", "xa", "xb", first)
    cli(own, "glossary", "ignore", "xa", "xb", third, "--remove")
    assert cli(own, "glossary", "ignore", "xa", "xb").stdout.splitlines() == [second, first]
    assert listed(own, "--unreviewed")[0] == third
    assert f"{first}: ignored" in cli(own, "glossary", "history", "xa", "xb").stdout
    cli(own, "verify")


def test_the_marked_workbook_comes_back(own, tmp_path):
    path = tmp_path / "terms.xlsx"
    cli(own, "induce", "xa", "xb", "--terms", "--unreviewed", "--top", 8, "-o", path)
    book, rows = openpyxl.load_workbook(path), sheet_rows(path)
    edits = [
        {"status": "approved", "note": "as in the contract"},
        {"status": "rejected"},
        {"status": "Not a term"},
        {"status": "not a term", "target": None},
        {"target": "исправлено"},
    ]
    for number, cells in enumerate(edits, 2):
        for name, value in cells.items():
            book.active.cell(number, list(rows[0]).index(name) + 1).value = value
    book.save(path)
    cli(own, "glossary", "import", "xa", "xb", path)
    pairs = [(row["source"], row["target"]) for row in rows]
    assert [(one.source, one.target, one.state) for one in Glossary(own, "xa", "xb").entries()[1]] == [
        (*pairs[0], "approved"),
        (*pairs[1], "rejected"),
        (pairs[4][0], "исправлено", "approved"),
    ]
    assert listed(own, "--unreviewed")[:3] == [source for source, _ in pairs[5:]]
    cli(own, "induce", "xa", "xb", "--terms", "--top", 30, "-o", path)
    again = {row["source"]: (row["status"], row["note"]) for row in sheet_rows(path)}
    assert again[pairs[0][0]] == ("approved earlier", "as in the contract") and pairs[2][0] not in again
    cli(own, "glossary", "reject", "xa", "xb", *pairs[0])
    assert "Added 0, changed 0" in cli(own, "glossary", "import", "xa", "xb", path).stdout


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
        analysis = TextAnalysis.of(keep_documents("xa", [document], folder, SILENT))
        terms = CorpusTerms.of(analysis, analysis.termhood(), 10**5)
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
        ("ja", "東京で日本語を勉強します。", "勉強"),
        ("th", "ฉันชอบกินข้าว", "ข้าว"),
        ("fr", "l'école", "école"),
    ],
)
def test_words_are_found_without_spaces(code, sentence, word):
    tokens = analyzer_for(code).words(sentence, analyzer_for(code).new_word_cutter())
    assert word in tokens and "".join(tokens).strip() == sentence
