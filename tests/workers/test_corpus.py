"""The corpus that a language keeps: its segments and their places, appending, and text in other languages."""

import re
import shutil

import numpy as np
import pytest

from support.running import cli, cli_json, refusal, serving, train
from wordbridge import training
from wordbridge.errors import InputError
from wordbridge.flows import adding
from wordbridge.store.corpus import FOLDER, NO_SEGMENT
from wordbridge.store.home import Store
from wordbridge.store.language import Language
from wordbridge.translate import Translator

ENGLISH = "The amount of the invoice is due when the goods have arrived at the office of the customer."
FRENCH = [
    f"Le montant de la facture numéro {number} est dû quand les marchandises sont arrivées au bureau du client."
    for number in range(6)
]


def xliff(units):
    body = "".join(
        f'<trans-unit id="u{number}"><source>{source}</source><target state="{state}">{target}</target></trans-unit>'
        for number, (source, target, state) in enumerate(units, 1)
    )
    return f'<xliff version="1.2"><file source-language="en" target-language="fr"><body>{body}</body></file></xliff>'


def test_each_unit_of_a_short_memory_leads_to_its_segment(store, tmp_path):
    units = [(f"Invoice {number} is due.", text, "translated") for number, text in enumerate(FRENCH)]
    units += [
        ("Again.", FRENCH[1], "translated"),
        ("Left in English.", ENGLISH, "translated"),
        ("Not done.", "", "new"),
        ("Pay it. Then rest.", "Payez la facture. Reposez-vous ensuite.", "needs-review-translation"),
    ]
    (tmp_path / "memory.xlf").write_text(xliff(units), encoding="utf-8")
    assert (
        "Left out 1 paragraph in another language: 1 in English"
        in cli(store, "add", "fr", "--text", tmp_path / "memory.xlf").stderr
    )
    corpus = Language(store.language("fr")).corpus
    assert corpus.places["unit"].tolist() == [1, 2, 3, 4, 5, 6, 7, 8, 10]
    assert corpus.places["segment"].tolist() == [0, 1, 2, 3, 4, 5, 1, NO_SEGMENT, 6]
    assert corpus.places["is_fuzzy"].nonzero()[0].tolist() == [8] and corpus.unit_ids[8] == "u10"
    assert [corpus.text(segment) for segment in range(len(corpus))] == [*FRENCH, units[-1][1]]
    assert "".join(corpus.spellings[token] for token in corpus.tokens_of(6)).strip() == units[-1][1]
    assert corpus.documents[0].is_bilingual


def test_appending_keeps_the_ids_and_equals_adding_at_once(subject, store, tmp_path):
    paths = [tmp_path / f"{number}.txt" for number in range(3)]
    for number, path in enumerate(paths):
        path.write_text("\n".join(subject.paragraphs[number // 2][100 * number :][:130]), encoding="utf-8")
    for name, path in (("xa", paths[0]), ("xb", paths[2])):
        cli(store, "add", name, "--text", path)
    train(store, "xa", "xb", subject.words, force=True, method="procrustes")
    first = Language(store.language("xa")).corpus
    assert "--append" in refusal(store, "add", "xa", "--text", paths[1])
    assert "older than" not in cli(store, "pairs").stdout
    assert "Skipped 1 document" in cli(store, "add", "xa", "--text", paths[0], "--text", paths[1], "--append").stderr
    whole = Store(tmp_path / "whole")
    training.add("xa", text=paths[:2], home=whole.home)
    appended, at_once = (Language(one.language("xa")) for one in (store, whole))
    assert appended.words.first(10**6) == at_once.words.first(10**6)
    np.testing.assert_array_equal(appended.corpus.places, at_once.corpus.places)
    assert all(appended.corpus.text(segment) == first.text(segment) for segment in range(len(first)))

    corpus = appended.corpus
    for row in appended.terms.domain[:40].tolist():
        term = f" {appended.words[row].lower()} "
        texts = (f" {corpus.text(n).lower().rstrip('.')} " for n in range(len(corpus)))
        assert appended.terms.counts[row] == sum(len(re.findall(f"(?={term})", text)) for text in texts)
    assert [document.stop - document.start for document in corpus.documents] == [5 * 130] * 2

    assert "xa/xb is older than its language xa" in cli(store, "pairs").stdout
    assert Translator.open("xa", "xb", store.home).terms(3), "it is still the same client's"
    with serving(store) as server:
        assert server.get("/pairs").json()["pairs"][0]["older_than"] == ["xa"]
    assert "stays at version" in cli(store, "add", "xa", "--text", paths[1], "--append").stdout
    assert cli_json(store, "languages")["languages"][0]["documents"] == 2


def test_a_language_with_no_corpus_asks_for_its_documents(subject, store, tmp_path, monkeypatch):
    (path := tmp_path / "one.txt").write_text("\n".join(subject.paragraphs[0][:130]), encoding="utf-8")
    training.add("xb", np.eye(3), words=["one", "two", "three"], home=store.home)
    assert "not made from documents" in refusal(store, "add", "xb", "--text", path, "--append")
    seal = adding.seal
    with monkeypatch.context() as patch:
        patch.setattr(adding, "seal", lambda folder: (shutil.rmtree(folder / FOLDER), seal(folder)))
        cli(store, "add", "xa", "--text", path)
    assert (
        "earlier release" in (line := refusal(store, "add", "xa", "--text", path, "--append")) and "--replace" in line
    )


def test_a_text_in_another_language_is_refused_by_its_name(store, tmp_path):
    (path := tmp_path / "text.txt").write_text("\n\n".join([*FRENCH, ENGLISH]), encoding="utf-8")
    for code in ("ru", "en-law"):
        with pytest.raises(InputError, match="most of the text is in French"):
            training.terms(code, path)
    listed = " ".join(one.term for one in training.terms("fr", path))
    assert "facture" in listed and "invoice" not in listed
    # The library does not know Ligurian.
    assert "Left out" not in cli(store, "terms", "lij", "--text", path).stderr
