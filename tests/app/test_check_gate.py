"""`check` as a gate: it never passes what it did not read, and an old project can pass it."""

import io
import json
import subprocess
import sys

import openpyxl
import pytest

from support.running import cli, serving
from wordbridge.errors import InputError
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.translate import Translator

PAIR = {"src": "en", "tgt": "fr"}
TERMS = "en,fr,status\noutbreak,épidémie,approved\noutbreak,flambée,rejected\nschool,école,approved\n"
MISSING, FORBIDDEN = ("The school", "Le lycée"), ("An outbreak, 100%", "Une flambée, 100%")
JOINED = (
    "The outbreak is over. Schools will reopen on Monday.",
    "La flambée étant terminée, les écoles rouvriront lundi.",
)


def catalog(*pairs):
    return 'msgid ""\nmsgstr "Language: fr\\n"\n' + "".join(f'\nmsgid "{a}"\nmsgstr "{b}"\n' for a, b in pairs)


@pytest.fixture
def check(store, tmp_path, monkeypatch):
    """Writes files into the working folder, and checks against the termbase there."""
    (folder := tmp_path / "repository").mkdir()
    monkeypatch.chdir(folder)
    (folder / "terms.csv").write_text(TERMS, encoding="utf-8")

    def run(files, *arguments, code):
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
        return cli(store, "check", "en", "fr", *arguments, "--glossary", "terms.csv", code=code)

    return run


@pytest.fixture
def translator(store, tmp_path):
    (tmp_path / "own.csv").write_text(TERMS, encoding="utf-8")
    cli(store, "glossary", "import", "en", "fr", tmp_path / "own.csv")
    return Translator.open("en", "fr", store.home)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"fr.txt": JOINED[1], "en.txt": JOINED[0]}, "swapped"),
        ({"fr.txt": "Écoles", "en.txt": "Schools"}, "swapped"),
        ({"en.txt": JOINED[0], "fr.txt": JOINED[0]}, "a copy of its original"),
        ({"fr.po": catalog(("The school", ""))}, "no segment is translated"),
        ({"one.xyz": "<a>The school</a>", "two.xyz": "<a>L'école</a>"}, "one.xyz"),
    ],
)
def test_what_was_not_checked_does_not_pass(check, files, cause):
    result = check(files, *files, "--fail-on", "forbidden", code=1)
    assert cause in result.stderr and "0 findings" not in result.output


def test_a_damaged_file_fails_the_run_and_the_others_are_reported(check, tmp_path):
    files = {"fr.po": catalog(FORBIDDEN), "a.tmx": '<tmx><body><tu><tuv xml:lang="en"/><tuv xml:lang="fr"><seg>'}
    result = check(files, ".", code=1)
    assert "flambée is used" in result.stdout and "a.tmx" in result.stderr
    assert "Checked 1 file, 1 segment and 1 use of terms." in result.stderr
    check({}, ".", "--write-baseline", "known", code=1)
    assert not (tmp_path / "repository" / "known").exists()


def test_a_baseline_keeps_a_moved_string_and_not_a_changed_one(check, store, tmp_path):
    baseline = tmp_path / "known.jsonl"
    other_pair = '{"pair":"en/de","term":"a","problem":"missing","source":"a","target":"b","found":""}\n'
    baseline.write_text(other_pair, encoding="utf-8")
    check({"fr.po": catalog(MISSING, FORBIDDEN)}, "fr.po", "--write-baseline", baseline, code=0)
    recorded = baseline.read_text(encoding="utf-8")
    assert recorded.startswith(other_pair) and recorded.count("\n") == 3
    moved = {"moved.po": catalog(("New", "Neuf"), FORBIDDEN, MISSING)}
    assert "2 in the baseline" in check(moved, "moved.po", "--baseline", baseline, code=0).stdout
    check({}, "moved.po", "--write-baseline", baseline, code=0)
    assert baseline.read_text(encoding="utf-8") == recorded
    changed = {"fr.po": catalog((MISSING[0], "Le collège"), FORBIDDEN)}
    result = check(changed, "fr.po", "--baseline", baseline, "--format", "jsonl", code=3)
    assert json.loads(result.stdout)["target"] == "Le collège"
    assert "no line of a baseline" in check({}, "fr.po", "--write-baseline", "terms.csv", code=1).stderr
    assert "no such baseline" in check({}, "fr.po", "--baseline", "mistyped", code=1).stderr
    assert not store.glossaries()


def test_missing_terms_may_only_warn_and_github_gets_the_line(check):
    flags = "--fail-on", "forbidden", "--format", "github"
    assert check({"fr.po": catalog(MISSING)}, "fr.po", *flags, code=0).stdout.startswith("::warning file=fr.po,line=4,")
    assert check({"a,b.po": catalog(MISSING, FORBIDDEN)}, "a,b.po", *flags, code=3).stdout.splitlines()[1] == (
        "::error file=a%2Cb.po,line=7,title=forbidden term%3A outbreak::forbidden: outbreak: flambée is used; "
        "expected épidémie%0AAn outbreak, 100%25%0AUne flambée, 100%25"
    )


def test_check_never_imports_torch(check):
    check({"fr.po": catalog(MISSING)}, "fr.po", code=3)
    script = "import atexit, sys; from wordbridge.cli.main import main; "
    script += "atexit.register(lambda: print('torch' in sys.modules)); main()"
    command = [sys.executable, "-c", script, "check", "en", "fr", "fr.po", "--glossary", "terms.csv"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout.split()[-1]) == (3, "False")


def test_an_entry_is_not_checked_or_only_in_its_own_case(check, store, tmp_path):
    rows = "en,fr,check\nbook,livre,no\nbook club,cercle,no\nclub,club,\nSave,Enregistrer,case\nGitHub,GitHub,case\n"
    pairs = [("book a room", "réserver"), ("a book club", "un groupe"), ("to save time", "pour gagner du temps")]
    pairs += [("Save it", "Garder"), ("On GitHub", "Sur Github"), ("Open GitHub", "Ouvrir GitHub")]
    result = check({"terms.csv": rows, "fr.po": catalog(*pairs)}, "fr.po", "--format", "jsonl", code=3)
    assert [json.loads(line)["segment"] for line in result.stdout.splitlines()] == [4, 5]

    def found():
        return [one.segment for one in Translator.open("en", "fr", store.home).check(pairs)]

    cli(store, "glossary", "import", "en", "fr", "terms.csv")
    assert found() == [4, 5]
    cli(store, "glossary", "export", "en", "fr", "-o", tmp_path / "out.tbx")
    exported = cli(store, "check", "en", "fr", "fr.po", "--glossary", tmp_path / "out.tbx", "--format", "jsonl", code=3)
    assert exported.stdout == result.stdout
    cli(store, "glossary", "approve", "en", "fr", "book", "livre", "--check", "yes")
    cli(store, "glossary", "approve", "en", "fr", "Save", "Enregistrer", "--check", "no")
    assert found() == [1, 5]


@pytest.mark.parametrize(
    ("source", "target", "found", "unmatched"),
    [
        (*JOINED, ["flambée"], []),
        (JOINED[0].replace(". ", ".\n"), JOINED[1], ["flambée"], []),
        ("With the outbreak over, schools reopen.", "L'épidémie est terminée. Les écoles rouvrent lundi.", [], []),
        ("We know that the\noutbreak is over.", "Nous savons que l'épidémie\nest terminée.", [], []),
        (
            "In 2020 the outbreak reached Lyon.\nAll the schools of the town were closed for a long time.",
            "En 2020, l'épidémie a atteint Lyon.",
            [],
            [("source", 2)],
        ),
        (
            "In 2020 the outbreak reached Lyon.",
            "En 2020, l'épidémie a atteint Lyon.\nTraduit par les services de la ville, tous droits réservés.",
            [],
            [("target", 2)],
        ),
    ],
)
def test_short_texts_may_join_split_wrap_and_omit(translator, source, target, found, unmatched):
    findings = translator.check_texts(source, target)
    assert [one.found for one in findings] == found and findings.uses
    assert [(one.side, one.paragraph) for one in findings.unmatched] == unmatched


def test_python_refuses_what_it_cannot_check(translator, store):
    with pytest.raises(InputError, match="swapped"):
        translator.check_texts(*reversed(JOINED))
    Glossary(store, "en", "fr").undo()
    with pytest.raises(InputError, match="is empty"):
        Translator.open("en", "fr", store.home).check([MISSING])


def test_the_api_dismisses_for_the_command_line_and_writes_a_report(translator, store, tmp_path):
    (tmp_path / "fr.po").write_text(text := catalog(FORBIDDEN), encoding="utf-8")
    with serving(store) as api:
        checked = api.post("/check/file", params=PAIR, content=text.encode()).json()
        sent = PAIR | {"findings": checked["findings"]}
        book = api.post("/check/report", json=sent | {"terms": checked["terms"]}).content
        assert openpyxl.load_workbook(io.BytesIO(book))["findings"]["F2"].value == "flambée"
        assert [api.post("/check/dismissals", json=sent).json()["changed"] for _ in range(2)] == [1, 0]
        again = api.post("/check/file", params=PAIR, content=text.encode()).json()
        assert (again["findings"], again["dismissed"]) == ([], checked["findings"])
        assert "1 dismissed" in cli(store, "check", "en", "fr", tmp_path / "fr.po").stdout
        assert translator.check([FORBIDDEN]) == [] and len(translator.check([(FORBIDDEN[0], "La flambée")])) == 1
        api.post("/check/dismissals", json=sent | {"dismissed": False})
        cli(store, "check", "en", "fr", tmp_path / "fr.po", code=3)

        untranslated = catalog(("The school", "")).encode()
        assert api.post("/check/file", params=PAIR, content=untranslated).json()["code"] == "nothing-checked"
        Glossary(store, "en", "de").apply([Edit("the", "", "ignored")])
        body = {"src": "en", "tgt": "de", "segments": [{"source": "a", "target": "b"}]}
        assert api.post("/check", json=body).json()["code"] == "empty-glossary"
