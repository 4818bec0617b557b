"""`annotate` and `check` on the command line, in the API and in Python."""

import gzip
import io
import json
from pathlib import Path

import docx
import openpyxl
import pytest

from support.running import cli, refusal, serving
from wordbridge import limits
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.store.home import Store
from wordbridge.translate import Translator

PAIR = {"src": "en", "tgt": "fr"}
ENTRIES = [
    Edit("mask", "masque", "approved"),
    Edit("mask", "visière", "rejected"),
    Edit("side effect", "effet secondaire", "approved"),
]
CATALOG = """msgid ""
msgstr "Language: fr\\n"

msgid "Wear a _mask"
msgstr "Portez un _masque"

msgid "No masks"
msgstr ""

#, fuzzy
msgid "=Two masks"
msgstr "=Deux visières"

msgid "Side effects"
msgstr "Effets"
"""
SOURCE = "Masks help a great deal in 2020. The 12 side effects are few.\nNothing else is known about it."
TARGET = "Les masques aident beaucoup en 2020. Les 12 suites sont rares.\nOn ne sait rien de plus à ce sujet."


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A store with a glossary, and nothing else."""
    store = Store(tmp_path_factory.mktemp("glossary") / "store")
    Glossary(store, "en", "fr").apply(ENTRIES)
    return store


@pytest.fixture(scope="module")
def api(home):
    with serving(home) as server:
        yield server


@pytest.fixture
def catalog(tmp_path):
    (tmp_path / "fr.po").write_text(CATALOG, encoding="utf-8")
    return tmp_path / "fr.po"


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_check_reports_a_file_in_every_format_and_guards_a_repository(home, catalog, tmp_path):
    forbidden, missing = lines(cli(home, "check", "en", "fr", catalog, "--format", "jsonl", code=3))
    assert forbidden == {
        "segment": 3,
        "id": "10",
        "problem": "forbidden",
        "term": "mask",
        "expected": ["masque"],
        "found": "visière",
        "source": "=Two masks",
        "target": "=Deux visières",
        "start": 5,
        "end": 10,
        "found_start": 6,
        "found_end": 14,
        "line": 10,
    }
    assert (missing["segment"], missing["problem"], missing["term"]) == (4, "missing", "side effect")
    text = cli(home, "check", "en", "fr", catalog, code=3).stdout
    assert "2 findings in 3 segments; 1 untranslated." in text
    assert [line.split() for line in text.splitlines()[-2:]] == [
        ["1", "2", "50%", "mask"],
        ["0", "1", "0%", "side", "effect"],
    ]
    cli(home, "check", "en", "fr", catalog, "-o", tmp_path / "report.xlsx", code=3)
    findings, terms = openpyxl.load_workbook(tmp_path / "report.xlsx")
    assert (findings["G2"].value, findings["G2"].data_type) == ("=Two masks", "s")
    assert list(terms.values)[1:] == [("mask", 2, 1, 0.5), ("side effect", 1, 0, 0)]

    (tmp_path / "de.po").write_text(CATALOG.replace("Language: fr", "Language: de"), encoding="utf-8")
    (tmp_path / "more.po").write_text(CATALOG.partition("#, fuzzy")[0], encoding="utf-8")
    for paths in ([tmp_path], [catalog, tmp_path / "more.po"]):
        found = lines(cli(home, "check", "en", "fr", *paths, "--format", "jsonl", code=3))
        assert [one["file"] for one in found] == [str(catalog)] * 2
    assert cli(home, "check", "en", "fr", tmp_path / "more.po", "--format", "jsonl").stdout == ""
    assert "but not fr" in refusal(home, "check", "en", "fr", tmp_path / "de.po")
    assert "no pair en/de" in refusal(home, "check", "en", "de", tmp_path / "de.po")


def test_check_aligns_a_text_with_its_translation(home, tmp_path):
    (tmp_path / "en.txt").write_text(SOURCE, encoding="utf-8")
    (tmp_path / "fr.txt").write_text(TARGET, encoding="utf-16")
    (found,) = lines(
        cli(home, "check", "en", "fr", tmp_path / "en.txt", tmp_path / "fr.txt", "--format", "jsonl", code=3)
    )
    assert (found["segment"], found["term"], found["target"]) == (2, "side effect", "Les 12 suites sont rares.")


def test_annotate_gives_places_in_the_text_itself(home, tmp_path):
    text = "😷  Masks\r\n\r\nhave side\r\neffects."
    (tmp_path / "a.txt").write_bytes(text.encode())
    found = lines(cli(home, "annotate", "en", "fr", tmp_path / "a.txt", "--format", "jsonl"))
    assert [(one["line"], text[one["start"] : one["end"]]) for one in found] == [(1, "Masks"), (3, "side\r\neffects")]
    first = cli(home, "annotate", "en", "fr", tmp_path / "a.txt").stdout.splitlines()[0]
    assert first == "1\t3\t8\tMasks\tmask\tmasque\tvisière"


def test_the_api_answers_small_and_large_requests_alike(api):
    mask = {"start": 2, "end": 7, "term": "mask", "approved": ["masque"], "rejected": ["visière"]}
    assert api.post("/annotate", json=PAIR | {"text": "😷 Masks"}).json() == {"terms": [mask]}
    large = api.post("/annotate", json=PAIR | {"text": "😷 Masks.\n" * 5000}).json()["terms"]
    assert (len(large), large[0], large[-1]["end"]) == (5000, mask, 44_998)
    segments = [{"source": "A mask", "target": ""}, {"source": "A &mask", "target": "Une &visière", "id": "u7"}]
    for times in (1, 1000):
        checked = api.post("/check", json=PAIR | {"segments": segments * times}).json()
        assert (checked["checked"], checked["untranslated"], len(checked["findings"])) == (times,) * 3
        assert [checked["findings"][0][key] for key in ("segment", "id", "problem")] == [2, "u7", "forbidden"]
    (found,) = api.post("/check/texts", json=PAIR | {"source": SOURCE, "target": TARGET}).json()["findings"]
    assert found["source"][found["start"] : found["end"]] == "side effects"
    for content in (CATALOG.encode(), gzip.compress(CATALOG.encode())):
        assert len(api.post("/check/file", params=PAIR, content=content).json()["findings"]) == 2


def test_the_api_reads_a_document_and_refuses_what_it_cannot_do(api):
    document, content = docx.Document(), io.BytesIO()
    document.add_paragraph("Wear a mask.")
    document.save(content)
    assert api.post("/read?lang=en&name=a.docx", content=content.getvalue()).json()["text"] == "Wear a mask."
    assert api.post("/read?lang=en&name=a.docx", content=b"no document").status_code == 422
    assert api.post("/annotate", json={"src": "en", "tgt": "de", "text": "a"}).status_code == 404
    too_long = [{"source": "a" * (limits.SEGMENT_LETTERS + 1), "target": "b"}]
    assert api.post("/check", json=PAIR | {"segments": too_long}).status_code in (413, 422)
    halved = '{"src": "en", "tgt": "fr", "segments": [{"source": "mask \\ud800", "target": "a"}]}'
    assert api.post("/check", content=halved, headers={"content-type": "application/json"}).status_code == 422


def test_a_change_of_the_glossary_counts_at_once(api):
    def found():
        return [
            one["term"] for one in api.post("/annotate", json=PAIR | {"text": "gloves " * 2000}).json()["terms"][:1]
        ]

    assert found() == []
    api.post("/glossary", json=PAIR | {"entries": [{"source": "glove", "target": "gant"}]})
    assert found() == ["glove"]


def test_a_termbase_alone_is_imported_looked_up_and_exported(store, tmp_path):
    termbase = tmp_path / "terms.csv"
    rows = [
        "en,fr,status",
        "mask,visière,rejected",
        "mask,masque,approved",
        "mask,loup,approved",
        '"5"" nail",clou,approved',
    ]
    termbase.write_text("\n".join(rows), encoding="utf-8")
    assert "no known language code" in refusal(store, "glossary", "import", "en", "qq", termbase)
    assert "no language" in refusal(store, "glossary", "approve", "en", "fr", "a", "b")
    assert "Opened a new glossary" in cli(store, "glossary", "import", "en", "fr", termbase).stderr
    assert "new glossary" not in cli(store, "glossary", "import", "en", "fr", termbase).stderr
    assert "only a glossary" in cli(store, "pairs").stdout
    assert cli(store, "translate", "fr", "en", "Masque", "--guess", "--examples").stdout.split("\t")[:2] == [
        "masque",
        "mask",
    ]
    assert cli(store, "induce", "en", "fr", "-k", 1).stdout == 'mask\tmasque\t\n5" nail\tclou\t\n'
    assert "train it to get" in cli(store, "export", "en", "fr", "-o", tmp_path / "out", code=1).stderr
    exported = cli(store, "glossary", "export", "en", "fr", "--format", "pairs").stdout_bytes
    assert exported == b'mask\tmasque\n5" nail\tclou\n'

    translator = Translator.open("en", "fr", store.home)
    assert translator.translate("hat", guess=True, distinct=True, back_translations=True).status == "unknown"
    assert [one.approved for one in translator.annotate("Masks")] == [["masque", "loup"]]
    assert [one.found for one in translator.check([("a mask", "une visière"), ("a mask", "un loup")])] == ["visière"]
    assert [one.problem for one in translator.check_texts("Wear a mask.", "Portez un voile.")] == ["missing"]
    assert translator.expand("masks hat").lucene == "(masque^1 OR loup^1 OR masks^0.75) (hat^1)"


def test_the_api_serves_a_glossary_alone(api):
    assert api.get("/pairs").json()["glossaries"] == [PAIR]
    assert api.get("/translate", params=PAIR | {"word": "mask"}).json()["translations"][0]["word"] == "masque"
    assert api.get("/glossary/export", params=PAIR | {"format": "pairs"}).text.startswith("mask\tmasque\n")
    (term,) = api.get("/expand", params=PAIR | {"query": "😷 side effects"}).json()["terms"]
    assert (term["start"], term["end"], term["alternatives"][0]) == (2, 14, {"word": "effet secondaire", "weight": 1})
    for path in ("/review", "/completions?prefix=a", "/neighborhoods", "/projection?word=mask"):
        assert api.get(f"{path}{'&' if '?' in path else '?'}src=en&tgt=fr").status_code in (200, 404, 409), path


def test_new_terms_are_those_that_the_glossary_lacks_and_review_takes_them(home, api, tmp_path):
    text = "The ventilator has side effects. Masks and a ventilator help.\n"
    text += "Intubation needs a ventilator. Intubation has a side effect."
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    Glossary(home, "en", "fr").apply([Edit("intubations", "", "ignored")])
    cli(home, "annotate", "en", "fr", tmp_path / "a.txt", "--new-terms", tmp_path / "new.tsv")
    listed = api.post("/word-lists", params=PAIR, content=(tmp_path / "new.tsv").read_bytes()).json()["words"]
    assert "ventilator" in listed and not {"side effect", "mask", "masks", "intubation"} & set(map(str.lower, listed))
    found = api.post("/annotate", json=PAIR | {"text": text, "new_terms": 100}).json()["new_terms"]
    assert [one["term"] for one in found] == listed
    assert {"term": "ventilator", "count": 3, "suggestions": [], "confidences": []} in found


def test_the_guides_search_engine_runs(api, capsys):
    guide = (Path(__file__).parents[2] / "docs" / "guide.md").read_text(encoding="utf-8")
    block = guide.partition("## Searching across languages")[2].partition("```python")[2].partition("```")[0]
    api.post("/glossary", json=PAIR | {"entries": [{"source": "vaccine", "target": "vaccin"}]})
    exec(block.replace("http://127.0.0.1:8000", str(api.base_url).rstrip("/")), {})
    assert capsys.readouterr().out == "Le vaccin a peu d'effets secondaires.\n"
