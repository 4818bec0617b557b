"""Admitted terms, TBX-Basic, and one file for several target languages."""

import csv
import json

import openpyxl
import pytest

from support.running import cli, refusal, serving
from support.tbx_basic import TBX, concepts_in, validated
from wordbridge.formats.tables import TableFile
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.glossary.exporting import exported
from wordbridge.glossary.importing import ImportOptions, import_file
from wordbridge.store.home import Store
from wordbridge.training import export_glossary, import_glossaries
from wordbridge.translate import Translator

TERMBASE = """<martif type="TBX" xml:lang="en"><text><body><termEntry id="1">
<descrip type="subjectField">Energy</descrip><descrip type="reliability">8</descrip>
<xref type="externalCrossReference" target="https://example.org/a?b=1&amp;c=2">The standard</xref>
<xref type="xGraphic" target="pictures/rotor.png">A rotor</xref>
<langSet xml:lang="en"><descrip type="definition">Makes power from wind</descrip>
<tig><term>wind turbine</term><termNote type="partOfSpeech">noun</termNote></tig></langSet>
<langSet xml:lang="ru">
<tig><term>ветряк</term><termNote type="administrativeStatus">admittedTerm-admn-sts</termNote>
<termNote type="partOfSpeech">сущ.</termNote><descrip type="definition">Разговорное</descrip></tig>
<tig><term>мельница</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
<tig><term>ветрогенератор</term><termNote type="administrativeStatus">preferredTerm-admn-sts</termNote>
<termNote type="grammaticalGender">masculine</termNote><descrip type="context">Ветрогенератор работает.</descrip></tig>
</langSet></termEntry></body></text></martif>"""
ENTRIES = {
    "de": [
        Edit("acount", "Account", "rejected"),
        Edit("acount", "Konto", "approved", "money", {"definition": "Holds money"}),
        Edit("OK", "OK", "approved"),
        *(Edit("bill", word, "approved") for word in ("Rechnung", "Faktura", "Nota", "Beleg")),
    ],
    "es": [Edit("acount", "cuenta", "approved"), Edit("OK", "Vale", "approved"), Edit("sum", "=suma", "approved")],
    "ru": [Edit("acount", "счёт", "approved")],
}


def imported(glossary, text):
    content = text if isinstance(text, bytes) else text.encode()
    return import_file(glossary, TableFile("file", content), ImportOptions())


def file_of(glossary, form):
    return b"".join(exported(glossary, form))


def held(store, target):
    entries = Glossary(store, "en", target).entries()[1]
    return sorted((one.source, one.target, one.state, one.note, sorted(one.fields.items())) for one in entries)


@pytest.fixture
def client(store):
    for target, edits in ENTRIES.items():
        Glossary(store, "en", target).apply(edits)
    return store


def test_an_admitted_term_passes_the_check_and_never_leads(own_store):
    glossary = Glossary(own_store, "en", "ru")
    imported(glossary, TERMBASE)

    def answers():
        translator = Translator.open("en", "ru", own_store.home)
        (finding,) = translator.check([("A wind turbine.", "Ветряк."), ("A wind turbine.", "Турбина.")])
        assert finding.expected == [one.word for one in translator.translate("wind turbine").translations[:2]]
        assert file_of(glossary, "pairs").decode() == f"wind turbine\t{finding.expected[0]}\n"
        return finding.expected

    assert answers() == ["ветрогенератор", "ветряк"]
    imported(glossary, "en,ru,status\nwind turbine,ветряк,preferred\n")
    assert answers() == ["ветряк", "ветрогенератор"]
    cli(own_store, "glossary", "approve", "en", "ru", "wind turbine", "ветряк", "--admitted")
    assert answers() == ["ветрогенератор", "ветряк"]
    glossary.undo()
    assert answers() == ["ветряк", "ветрогенератор"]


def test_the_mark_is_of_one_language_and_any_status_can_mean_it(own_store, tmp_path):
    rows = "en,Statut,ru,Statut\nauto,Toléré,машина,ok\ncar,ok,тачка,Toléré\ncar,ok,машина,ok\n"
    (tmp_path / "g.csv").write_text(rows, encoding="utf-8")
    cli(own_store, "glossary", "import", "en", "ru", tmp_path / "g.csv", "--status", "Toléré=admitted")
    for pair, word, first in ((("en", "ru"), "car", "машина"), (("ru", "en"), "машина", "car")):
        assert Translator.open(*pair, own_store.home).translate(word).translations[0].word == first


def test_a_termbase_goes_out_as_one_valid_concept_and_comes_back_whole(store, tmp_path):
    glossary, copy = Glossary(store, "en", "ru"), Store(tmp_path / "copy")
    imported(glossary, TERMBASE)
    glossary.apply([Edit("wind turbine", "вертушка", "rejected", "a toy", {"check": "no"})])
    content = file_of(glossary, "tbx")
    statuses = {"ветрогенератор": "preferred", "ветряк": "admitted", "мельница": "deprecated", "вертушка": "deprecated"}
    assert concepts_in(content) == [[("en", "wind turbine", ""), *(("ru", *one) for one in statuses.items())]]
    root = validated(content)
    assert root.findtext(f".//{TBX}langSec/{TBX}descrip[@type='definition']") == "Makes power from wind"
    link = root.find(f".//{TBX}conceptEntry/{TBX}xref")
    assert (link.text, link.get("target")) == ("The standard", "https://example.org/a?b=1&c=2")
    assert b"pictures/rotor.png" in content
    assert imported(glossary, content).change.id is None
    imported(Glossary(copy, "en", "ru"), content)
    assert held(copy, "ru") == held(store, "ru")


def test_two_definitions_are_two_concepts(store):
    glossary, senses = Glossary(store, "en", "fr"), {"banque": "Holds money", "rive": "Of a river"}
    glossary.apply(Edit("bank", word, "approved", None, {"Definition": sense}) for word, sense in senses.items())
    glossary.apply([Edit("bank", "bord", "rejected", None, {"Definition": "Of a river"})])
    assert [[term for _, term, _ in one] for one in concepts_in(file_of(glossary, "tbx"))] == [
        ["bank", "banque"],
        ["bank", "rive", "bord"],
    ]


@pytest.mark.parametrize("form", ["xlsx", "csv", "tbx", "tbx-2008"])
def test_several_targets_go_into_one_file_and_come_back(client, tmp_path, form):
    path, copy = tmp_path / "termbase", Store(tmp_path / "copy")
    export_glossary("en", "de,es,ru", path, format=form, home=client.home)
    assert not any(one.change.id for one in import_glossaries("en", "de,es,ru", path, home=client.home).values())
    cli(copy, "glossary", "import", "en", "de,es,ru", path)
    assert all(held(copy, target) == held(client, target) for target in ENTRIES)
    if form == "tbx":
        assert [term for _, term, _ in concepts_in(path.read_bytes())[0]] == [
            "acount",
            "Konto",
            "Account",
            "cuenta",
            "счёт",
        ]


def test_a_source_term_is_corrected_or_dropped_once(client, tmp_path):
    cli(client, "glossary", "export", "en", "de,es,ru", "-o", path := tmp_path / "termbase.xlsx")
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.iter_rows()
    column = {cell.value: place for place, cell in enumerate(header)}
    assert [row[0].value for row in rows] == ["acount", "OK", "bill", "bill", "sum"]
    assert [rows[0][column[name]].value for name in ("de", "de 2", "es", "ru")] == [
        "Konto",
        "Account",
        "cuenta",
        "счёт",
    ]
    rows[0][0].value, rows[1][column["de: state"]].value, rows[4][column["ru"]].value = "account", "not a term", "сумма"
    book.save(path)
    cli(client, "glossary", "import", "en", "de,es,ru", path)
    assert [one[:3] for one in held(client, "de")[:2]] == [
        ("account", "Account", "rejected"),
        ("account", "Konto", "approved"),
    ]
    assert [one[:2] for one in held(client, "es")] == [("account", "cuenta"), ("sum", "=suma")]
    assert [one[:2] for one in held(client, "ru")] == [("account", "счёт"), ("sum", "сумма")]
    assert all(cli(client, "glossary", "ignore", "en", target).stdout == "OK\n" for target in ENTRIES)


def test_a_file_that_fails_for_one_target_changes_none(store, tmp_path):
    (path := tmp_path / "g.csv").write_text("English,German,Spanish\ncat,Katze,gato\n")
    assert "ru" in refusal(store, "glossary", "import", "en", "de,es,ru", path)
    assert "several languages" in refusal(store, "glossary", "import", "en", "de,es", path, "--column", "2=target")
    (unnamed := tmp_path / "pairs.tsv").write_text("cat\tKatze\ndog\tHund\n")
    assert "nothing shows which column" in refusal(store, "glossary", "import", "en", "de,es", unnamed)
    assert not held(store, "de")
    cli(store, "glossary", "import", "en", "de,es", path)
    assert held(store, "es") == [("cat", "gato", "approved", "", [])]
    assert next(csv.reader(cli(store, "glossary", "export", "en", "de,es").stdout.splitlines()))[1] == "de"
    for form in ("tsv", "jsonl", "muse", "solr", "pairs"):
        assert "holds one pair" in refusal(store, "glossary", "export", "en", "de,es", "--format", form)


def test_check_takes_each_languages_files(client, tmp_path):
    (folder := tmp_path / "po").mkdir()
    for language, text in {"de": "Ein Account", "es": "Una cuenta", "ru": "Один аккаунт"}.items():
        header = f'msgid ""\nmsgstr "Language: {language}\\n"\n\n'
        (folder / f"{language}.po").write_text(f'{header}msgid "An acount"\nmsgstr "{text}"\n', encoding="utf-8")
    cli(client, "glossary", "export", "en", "de,es,ru", "-o", termbase := tmp_path / "termbase.tbx")
    command = "check", "en", "de,es,ru"
    for given in ([folder], sorted(folder.iterdir(), reverse=True), [folder, "--glossary", termbase]):
        result = cli(client, *command, *given, "--format", "jsonl", code=3)
        findings = map(json.loads, result.stdout.splitlines())
        assert [(one["language"], one["problem"]) for one in findings] == [("de", "forbidden"), ("ru", "missing")]
        assert "Passed over" not in result.stderr
    cli(client, *command, folder, "-o", tmp_path / "report.xlsx", code=3)
    sheets = openpyxl.load_workbook(tmp_path / "report.xlsx").worksheets
    assert [[row[0] for row in sheet.values][1:] for sheet in sheets] == [["de", "ru"], ["de", "es", "ru"]]
    cli(client, *command, folder, "--write-baseline", tmp_path / "known")
    assert "== es ==" in cli(client, *command, folder, "--baseline", tmp_path / "known").stdout
    (folder / "es.po").unlink()
    assert "Error: es: nothing was checked" in cli(client, *command, folder, code=1).stderr


def test_check_takes_an_original_and_a_translation_for_each_target(client, tmp_path):
    texts = {"original": "Open the acount.", "first": "Öffnen Sie das Konto.", "second": "Abra la factura."}
    for name, text in texts.items():
        (tmp_path / f"{name}.md").write_text(text, encoding="utf-8")
    result = cli(client, "check", "en", "de,es", *(tmp_path / f"{name}.md" for name in texts), code=3)
    assert "expected cuenta" in result.stdout and "expected Konto" not in result.stdout


def test_the_api_takes_several_targets(client):
    key = {"authorization": "Bearer a key of some length"}
    with serving(client, "--write-key", "a key of some length") as server:
        table = server.get("/glossary/export?src=en&tgt=de,es&format=csv", headers=key)
        assert "en-de-es-glossary.csv" in table.headers["content-disposition"]
        assert server.get("/glossary/export?src=en&tgt=de,es&format=solr", headers=key).status_code == 422
        address, edited = "/glossaries/import?src=en&tgt=de,es", table.content.replace(b"acount", b"account")
        assert server.post(address, content=edited).status_code == 401
        results = server.post(address, content=edited, headers=key).json()["targets"]
    assert {target: one["change"]["added"] for target, one in results.items()} == {"de": 2, "es": 1}
