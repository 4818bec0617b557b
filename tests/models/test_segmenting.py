"""Sentences, tokens and lemmas of running text."""

from functools import cache

import pytest

from wordbridge.analysis import lemmas
from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.flows.terms import keep_documents
from wordbridge.progress import SILENT
from wordbridge.sources.documents import Paragraph
from wordbridge.sources.documents.walking import ReadDocument


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("en", "Ask Dr. Lee or Prof. Roy, e.g. Monday.|See Fig. 3.|It is 5 mm.|Go to http://a.org/b?C=1 now.|Why?"),
        ("de", "Das ist z. B. Wasser bzw. Eis.|Am 3. Mai taut es.|Das war 1990.|Dann nicht."),
        ("fr", "Voir M. Dupont et le Dr. Roy.|Il vient."),
        ("ru", "Это т. е. Москва.|Да."),
        ("ja", "蓋を閉めます。|水を入れます。"),
    ],
)
def test_an_abbreviation_ends_no_sentence(code, text):
    assert analyzer_for(code).sentences(text.replace("|", "" if code == "ja" else " ")) == text.split("|")


def words_of(text, code, scratch):
    (scratch / "language").mkdir()
    document = ReadDocument("text", "", [Paragraph(text, "text")])
    return list(keep_documents(code, [document], scratch / "language", SILENT).words)


def test_addresses_and_placeholders_are_no_words(tmp_path):
    text = "Empty %sbasket%s %1$stop {name} at https://a.org/help/start, www.b.de or help@c.org."
    text += " 50%sure 見るhttp://d.jp/e見る"
    assert words_of(text, "en", tmp_path) == ["", "empty", "basket", "top", "at", "or", "sure", "見る"]


def test_capitals_are_lowered_as_the_language_does(tmp_path):
    assert words_of("Işık ışık İzin izin", "tr", tmp_path) == ["", "ışık", "izin"]
    assert lemmas.lemmas_of(["Işık", "IŞIKLAR", "İzinler"], "tr") == ["ışık", "ışık", "izin"]
    assert lemmas.lemmas_of(["ΕΞΟΔΟΣ"], "el") == ["έξοδος"]


def test_a_language_gets_the_lemmatizer_that_covers_it():
    assert all(map(lemmas.lemma_dictionary, ["no", "hr", "sr", "bs", "iw", "fil"]))
    assert not any(map(lemmas.lemma_dictionary, ["ja", "xa", "medical", "af"]))
    assert lemmas.lemmas_of(["bilene"], "no") == ["bil"]


def test_a_dictionary_is_loaded_once_however_many_languages_take_turns(monkeypatch):
    from simplemma.strategies.dictionaries import stream_dictionary_factory

    loaded = []
    monkeypatch.setattr(stream_dictionary_factory, "StreamMap", lambda code: loaded.append(code) or {"a": "b"})
    monkeypatch.setattr(lemmas, "_small_dictionaries", cache(lemmas._small_dictionaries.__wrapped__))
    monkeypatch.setattr(lemmas, "lemma_dictionary", lemmas.lemma_dictionary.__wrapped__)
    codes = ["en", "fr", "de", "es", "it", "pt", "nl", "sv", "da", "pl"]
    assert [lemmas.lemmas_of(["a"], code) for code in codes * 2] == [["b"]] * 20
    assert loaded == codes
