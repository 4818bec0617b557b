"""What an import does to the decisions in a glossary, and what comes of editing an export."""

import csv
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from translate.storage.tbx import tbxfile

from support.running import cli, refusal
from support.worlds import write_pairs
from wordbridge.formats.cells import fingerprint, is_reformatted
from wordbridge.formats.tables import TableFile
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.glossary.exporting import exported
from wordbridge.glossary.following import GlossaryFollower
from wordbridge.glossary.importing import ImportOptions, import_file
from wordbridge.store.home import Store
from wordbridge.training import Reading, export_glossary, import_glossary

TESTS = Path(__file__).parent.parent
ENTRIES = [
    Edit("bank", "banc", "approved", "money", {"definition": "Holds money"}),
    Edit("bank", "rive", "approved"),
    Edit("agent", "007", "approved", "two\nlines"),
    Edit("sum", "=somme", "approved", "old"),
    Edit("true", "vrai", "approved"),
    Edit("cheap", "cher", "approved"),
    Edit("mail", "mél", "rejected"),
]


def held(glossary):
    return [(one.source, one.target, one.state, one.note) for one in glossary.entries()[1]]


def imported(glossary, text, **options):
    return import_file(
        glossary, TableFile("f", text if isinstance(text, bytes) else text.encode()), ImportOptions(**options)
    )


@pytest.fixture
def glossary(store, monkeypatch):
    """Its first change has the tag that the workbook in `files/` was exported with."""
    made = Glossary(store, "en", "fr")
    with monkeypatch.context() as patch:
        patch.setattr("secrets.token_hex", lambda size: "5e" * size)
        made.apply(ENTRIES)
    return made


def edit_workbook(path):
    """Corrects a translation, erases a note, deletes a row, and adds one."""
    book = openpyxl.load_workbook(path)
    sheet = book.active
    sheet["B2"], sheet["D5"] = "banque", None
    sheet.delete_rows(6)
    sheet.append(["wheel", "roue"])
    book.save(path)


@pytest.mark.parametrize("saved_by", ["openpyxl", "LibreOffice"])
def test_only_the_edits_of_an_export_take_effect(store, glossary, tmp_path, saved_by):
    path = TESTS / "files" / "edited-export.xlsx"  # The same edits, in a workbook that LibreOffice Calc 7.4 saved.
    if saved_by == "openpyxl":
        export_glossary("en", "fr", path := tmp_path / "out.xlsx", home=store.home)
        edit_workbook(path)
    glossary.apply([Edit("cheap", "cher", "rejected"), Edit("bank", "rive", "approved", "river")])
    before, follower = held(glossary), GlossaryFollower(glossary)
    follower.refresh()
    result = cli(store, "glossary", "import", "en", "fr", path)
    assert held(glossary) == [
        ("bank", "banque", "approved", "money"),
        ("bank", "rive", "approved", "river"),
        ("agent", "007", "approved", "two\nlines"),
        ("sum", "=somme", "approved", ""),
        ("true", "vrai", "approved", ""),
        ("cheap", "cher", "rejected", ""),
        ("mail", "mél", "rejected", ""),
        ("wheel", "roue", "approved", ""),
    ]
    follower.refresh()
    assert [one[1] for one in follower.latest().sides[0]["bank"]] == ["banque", "rive"]
    assert glossary.entries()[1][0].fields == {"definition": "Holds money"}
    assert "--remove-deleted removes them:\n  true → vrai" in result.stderr and "cheap → cher" in result.stderr
    assert "note empty (was “old”)" in result.stdout and "bank → banc: removed" in result.stdout
    glossary.undo()
    assert held(glossary) == before
    assert import_glossary("fr", "en", path, remove_deleted=True, home=store.home).change.removed == 2
    assert "true" not in [one[0] for one in held(glossary)] and glossary.verify() == 7


def test_in_another_glossary_every_row_counts(glossary, tmp_path):
    data = b"".join(exported(glossary, "xlsx"))
    other = Glossary(Store(tmp_path / "other"), "en", "fr")
    other.apply([Edit("cheap", "cher", "rejected")])
    assert not imported(other, data).is_edited_export and sorted(held(other)) == sorted(held(glossary))
    glossary.apply([Edit("bank", "banc", "removed")])
    assert imported(glossary, data).change.id is None and imported(glossary, data, every_row=True).change.added == 1


ACTIONS = st.lists(st.sampled_from(["leave", "flip", "correct", "copy", "delete", "note"]), min_size=4, max_size=4)


@given(ACTIONS, st.sets(st.integers(0, 3)), st.permutations(range(4)))
def test_edits_meet_later_rejections_as_a_simple_model_says(actions, rejected_since, order):
    with tempfile.TemporaryDirectory() as home:
        glossary = Glossary(Store(home), "en", "fr")
        glossary.apply([Edit(f"s{n}", "t", "approved") for n in range(4)])
        header, *rows = csv.reader(b"".join(exported(glossary, "csv")).decode().splitlines())
        glossary.apply([Edit(f"s{n}", "t", "rejected") for n in rejected_since])
        expected, saved = {one[:2]: one[2:] for one in held(glossary)}, [header]
        for n in order:
            row, action, terms = rows[n], actions[n], (f"s{n}", "t")
            if action in ("leave", "copy"):
                saved.append(row)
            if action in ("correct", "copy"):
                saved.append([row[0], "u", *row[2:]])
                expected[row[0], "u"] = "approved", ""
            if action in ("correct", "delete") and n not in rejected_since:
                del expected[terms]
            if action == "flip":
                saved.append([*terms, "rejected", *row[3:]])
                expected[terms] = "rejected", ""
            if action == "note":
                saved.append([*row[:3], "why", *row[4:]])
                expected[terms] = expected[terms][0], "why"
        if len(saved) > 1:
            imported(glossary, "\n".join(map(",".join, saved)), remove_deleted=True)
            assert {one[:2]: one[2:] for one in held(glossary)} == expected and glossary.verify() == len(expected)


def test_only_an_explicit_status_overturns_a_decision(glossary):
    before = held(glossary)
    result = imported(glossary, "en,fr,note,definition\nmail,mél,,\nbank,banc,,\n")
    assert held(glossary) == before and result.change.id is None and "mail → mél" in result.notes[-1]
    assert imported(glossary, "en,fr,status\nmail,mél,approved\n").change.steps[0].before == "rejected"


def test_the_preview_is_whole_or_says_what_it_leaves_out(store, glossary, tmp_path):
    path = write_pairs(tmp_path / "new.tsv", [(f"term{n}", f"terme{n}") for n in range(30)])
    assert cli(store, "glossary", "import", "en", "fr", path, "--dry-run").stdout.count(": approved") == 30
    assert "and 10 more" in cli(store, "glossary", "import", "en", "fr", path).stdout


def test_a_rejected_term_is_never_taken_for_the_translation(glossary):
    glossary.apply([Edit("bank", "banc", "rejected", fields={"definition": ""}), Edit("dash", "—", "approved")])
    glossary.apply([Edit("…", "points", "approved"), Edit("dash", "tiret", "approved")])
    targets = {unit.source: unit.target for unit in tbxfile.parsestring(b"".join(exported(glossary, "tbx-2008"))).units}
    assert targets["bank"] == "rive" and not targets["mail"]
    synonyms = b"".join(exported(glossary, "solr")).decode().splitlines()
    assert synonyms[-2:] == ["dash => tiret", "# only punctuation: …"]


@pytest.mark.parametrize("form", ["xlsx", "csv", "tsv", "jsonl", "tbx"])
def test_the_models_rows_stay_unreviewed(own_store, tmp_path, form):
    path = tmp_path / f"induced.{form}"
    cli(own_store, "induce", "en", "ru", "--top", 20, "-k", 2, "-o", path)
    result = cli(own_store, "glossary", "import", "en", "ru", path)
    assert "Added 0" in result.stdout and "skipped 40 rows as suggestions" in result.stderr
    assert "--approve-all" in refusal(own_store, "train", "en", "ru", "--dictionary", path)
    assert "Added 40" in cli(own_store, "glossary", "import", "en", "ru", path, "--approve-all").stdout


def test_the_models_rows_count_once_marked_or_edited(own_store, tmp_path):
    cli(own_store, "induce", "en", "ru", "--top", 20, "-k", 2, "-o", path := tmp_path / "induced.xlsx")
    book = openpyxl.load_workbook(path)
    sheet = book.active
    sheet["F2"], sheet["F3"], sheet["B4"] = "ok", "no", "правка"
    sheet.append(["added", "новое"])
    book.save(path)
    assert import_glossary("en", "ru", path, home=own_store.home).unreviewed == 37
    assert [one[1:3] for one in held(Glossary(own_store, "en", "ru"))] == [
        (sheet["B2"].value, "approved"),
        (sheet["B3"].value, "rejected"),
        ("правка", "approved"),
        ("новое", "approved"),
    ]


def test_the_vocabularies_show_other_languages(world, own_store, tmp_path):
    def command(pairs, *flags):
        return own_store, "glossary", "import", "en", "ru", write_pairs(tmp_path / "list.tsv", pairs), *flags

    swapped = [pair[::-1] for pair in world.test[:9]]
    assert "columns are swapped" in refusal(*command(swapped))
    assert "Greek script" in refusal(*command(zip(world.en.words[:9], world.el.words, strict=False)))
    assert "Added 9" in cli(*command(swapped, "--column", "1=target", "--column", "2=source")).stdout
    assert "Added 9" in cli(*command([(f"unheard {'z' * n}", f"неслыханно {'я' * n}") for n in range(1, 10)])).stdout


def test_training_reads_as_an_import_does(world, own_store, tmp_path):
    rows = [f"{n},{one},{other},{'Validé' if n else 'Interdit'}" for n, (one, other) in enumerate(world.seeds)]
    (path := tmp_path / "d.csv").write_text("\n".join(["No,Terme anglais,Terme russe,Statut", *rows]))
    command = own_store, "train", "en", "ru", "--method", "procrustes", "--dictionary", path
    assert "--status 'Interdit=rejected'" in refusal(*command)
    assert "399 of 399" in cli(*command, "--status", "Interdit=rejected", "--status", "Validé=approved").stderr
    reading = Reading(statuses={"Interdit": "rejected", "Validé": "skipped"})
    assert import_glossary("en", "ru", path, reading=reading, home=own_store.home).change.added == 1


@pytest.mark.parametrize(
    "recorded", sorted(TESTS.glob("stores/format-2*/glossaries")), ids=lambda path: path.parent.name
)
def test_a_glossary_of_an_earlier_release_is_read_as_it_is_and_upgraded_by_a_write(store, recorded):
    shutil.copytree(recorded, store.home / "glossaries")
    for pair in store.glossaries():
        glossary = Glossary(store, *pair)
        with closing(sqlite3.connect(glossary.path)) as db:
            rows = db.execute("SELECT first, second, state, note FROM entries ORDER BY rowid").fetchall()
            (changes,) = db.execute("SELECT count(*) FROM changes").fetchone()
        history, data = glossary.history(0, 1000), b"".join(exported(glossary, "csv"))
        assert held(glossary) == rows and glossary.verify() == len(rows) and len(history) == changes
        assert glossary.path.read_bytes() == (recorded / glossary.path.name).read_bytes()
        result = imported(glossary, data + b"new,neuf,,,,\r\n")
        assert result.is_edited_export and (result.change.added, result.change.unchanged) == (1, len(rows))
        glossary.apply([Edit("new", "neuf", "approved", fields={"gender": "m"})])
        assert glossary.history(2, 1000) == history and glossary.verify() == len(rows) + 1
        for _ in range(3):
            glossary.undo()
        assert held(glossary) != rows and glossary.verify() == len(held(glossary))


def as_csv(glossary):
    return b"".join(exported(glossary, "csv")).decode()


def by_terms(glossary):
    return {(one.source, one.target): one for one in glossary.entries()[1]}


@pytest.mark.parametrize("form", ["xlsx", "csv"])
def test_cells_merge_one_by_one_after_libreoffice_has_saved_the_file(store, glossary, form):
    """LibreOffice Calc 7.4 saved both files. In its CSV, `007` has become `7`, and `true` has become `TRUE`.

    The edits are: `banc` to `banque`, a note for `rive`, the note of `sum`, and `not a term` for `cheap`.
    """
    glossary.apply(
        [
            Edit("bank", "banc", "approved", "from the page", {"definition": "Lends money"}),
            Edit("bank", "berge", "approved", replaces=("bank", "rive")),
            Edit("sum", "=somme", "approved", "theirs"),
        ]
    )
    command = store, "glossary", "import", "en", "fr", TESTS / "files" / f"edited-cells.{form}"
    result = cli(*command)
    assert held(glossary) == [
        ("bank", "banque", "approved", "from the page"),
        ("bank", "berge", "approved", "of a river"),
        ("agent", "007", "approved", "two\nlines"),
        ("sum", "=somme", "approved", "theirs"),
        ("true", "vrai", "approved", ""),
        ("mail", "mél", "rejected", ""),
    ]
    assert by_terms(glossary)["bank", "banque"].fields == {"definition": "Lends money"}
    assert [one.source for one in glossary.entries(state="ignored")[1]] == ["cheap"]
    assert "note of sum → =somme. The file has “mine”, and since the export the glossary has “theirs”" in result.stderr
    assert "Added 0, changed 1 " in cli(*command, "--prefer-file").stdout
    assert by_terms(glossary)["sum", "=somme"].note == "mine"


def test_two_corrections_of_one_translation_are_a_conflict(glossary):
    text = as_csv(glossary)
    imported(glossary, text.replace(",banc,", ",banque,").replace(",old,", ",first,"))
    second = text.replace(",banc,", ",établissement,").replace(",cher,", ",bon marché,")
    result = imported(glossary, second)
    assert result.conflicts == 1 and "“établissement”" in result.notes[-1]
    assert [one[1] for one in held(glossary)] == ["banque", "rive", "007", "=somme", "vrai", "bon marché", "mél"]
    assert by_terms(glossary)["sum", "=somme"].note == "first"


def test_an_export_that_was_imported_can_be_corrected_and_imported_again(glossary):
    text = as_csv(glossary)
    for target, note, added in [("bnaque", "nwe", "rooue"), ("banque", "new", "roue"), ("banque", "other", "roue")]:
        edited = text.replace(",banc,", f",{target},").replace(",old,", f",{note},") + f"wheel,{added}\r\n"
        assert imported(glossary, edited).conflicts == 0
        assert [one[1] for one in held(glossary)] == [target, "rive", "007", "=somme", "vrai", "cher", "mél", added]
        assert by_terms(glossary)["sum", "=somme"].note == note
    glossary.apply([Edit("sum", "=somme", "approved", "from the page")])
    again = imported(glossary, edited)
    assert again.change.id is None and again.conflicts == 0


@pytest.mark.parametrize(
    ("name", "others", "target", "is_corrected"),
    [
        ("first.csv", "", "roue", True),
        ("renamed.csv", "brake,frein\nbell,cloche", "roue", True),
        ("first.csv", "brake,frein\nbell,cloche", "volant", True),
        ("first.csv", "", "volant", False),
        ("renamed.csv", "brake,frein\nbell,cloche", "volant", False),
        ("renamed.csv", "", "roue", False),
    ],
)
def test_a_file_without_ids_corrects_only_its_own_rows(glossary, name, others, target, is_corrected):
    import_file(glossary, TableFile("first.csv", b"en,fr\nwheel,rooue\nbrake,frein\nbell,cloche"), ImportOptions())
    glossary.apply([Edit("wheel", "rooue", "approved", "round")])
    import_file(glossary, TableFile(name, f"en,fr\nwheel,{target}\n{others}".encode()), ImportOptions())
    wheels = [(one[1], one[3]) for one in held(glossary) if one[0] == "wheel"]
    assert wheels == ([(target, "round")] if is_corrected else [("rooue", "round"), (target, "")])


def test_a_sheet_of_terms_corrects_what_was_approved_earlier(glossary):
    rows = [f"bank,banque,approved earlier,{fingerprint('bank', 'banc')}", "cheap,cher,not a term,wb-0"]
    imported(glossary, "\n".join(["source,target,status,wordbridge_id", *rows]))
    assert [one[1] for one in held(glossary)] == ["banque", "rive", "007", "=somme", "vrai", "mél"]


def test_a_deleted_row_does_not_remove_what_was_added_since(glossary):
    header, _, *rows = as_csv(glossary).splitlines(keepends=True)
    glossary.apply([Edit("bank", "banc", "approved", "from the page")])
    assert imported(glossary, "".join([header, *rows]), remove_deleted=True).change.id is None


@pytest.mark.parametrize(
    ("written", "saved", "is_edit"),
    [
        *[(*one, False) for one in [("1.50", "1.5"), ("1/2", "01/02/26"), ("1e5", "1.00E+05"), ("50%", "50.00%")]],
        *[(*one, False) for one in [("12:30", "12:30:00 PM"), ("1,000", "1000"), ("(5)", "-5"), ("May 5", "05/05/26")]],
        *[(*one, True) for one in [("007", "8"), ("5", "-5"), ("1.5", "15"), ("2024-01-05", "2024-05-01"), ("a", "A")]],
    ],
)
def test_what_a_spreadsheet_reformats_is_no_edit(written, saved, is_edit):
    assert is_reformatted(written, saved) != is_edit


def test_a_write_is_made_once_for_its_key(glossary):
    first = glossary.apply([Edit("wheel", "roue", "approved")], idempotency_key="k")
    assert imported(glossary, as_csv(glossary)).is_edited_export
    glossary.apply([Edit("wheel", "roue", "removed")])
    assert glossary.apply([Edit("wheel", "roue", "approved")], idempotency_key="k").id == first.id
    assert ("wheel", "roue") not in by_terms(glossary) and glossary.apply([], idempotency_key="other").id is None
