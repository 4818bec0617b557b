"""A project's folder, or two of its files, as `extract`, `read`, `annotate` and `check` take them."""

import pytest

from wordbridge import training
from wordbridge.flows.bilingual_inputs import find_inputs, source_files
from wordbridge.progress import SILENT
from wordbridge.sources.documents import DocumentWalker, Given
from wordbridge.sources.documents.spooling import spool

PROJECT = {
    "values/strings.xml": '<resources><string name="a">Open the door</string></resources>',
    "values-de/strings.xml": '<resources><string name="a">Tür öffnen</string></resources>',
    "values-fr/strings.xml": '<resources><string name="a">Ouvrir la porte</string></resources>',
    "Main.kt": "fun main() {}",
    **{
        f"po/{language}.po": f'msgid ""\nmsgstr "Language: {language}\\n"\n\nmsgid "Key"\nmsgstr "{text}"\n'
        for language, text in (("de", "Schlüssel"), ("es", "Llave"), ("ru", "Ключ"))
    },
}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
    return folder


def test_a_project_gives_one_pair_and_passes_over_the_others(tmp_path):
    project = write(tmp_path / "app", PROJECT)
    documents = DocumentWalker("en", tmp_path, SILENT, spool, target="de")
    read = [
        [one.text for one in (*document.paragraphs, *document.translations)]
        for document in documents.read([Given(project, str(project))])
    ]
    assert read == [["Key", "Schlüssel"], ["Open the door", "Tür öffnen"]]
    assert documents.skipped == []
    strings = [one.source for file in source_files(project, "en", "de", "utf-8") for one in file]
    assert strings == ["Key", "Open the door"]


def test_read_takes_the_messages_of_one_language(tmp_path):
    project = write(tmp_path, {name: text for name, text in PROJECT.items() if name.startswith("values")})
    documents = DocumentWalker("fr", tmp_path, SILENT, spool)
    assert [(one.id, one.text) for one in documents.paragraphs([Given(project, "app")])] == [("a", "Ouvrir la porte")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("talk.vtt", "WEBVTT\n\n00:01.000\t-->\t00:02.000\nOpen the <ruby>door<rt>dor</rt></ruby>.\n"),
        ("guide.asc", "// A comment\nOpen the *door*.\n"),
    ],
)
def test_readings_and_markup_are_no_text(tmp_path, name, content):
    assert [one.text for one in training.read("en", write(tmp_path, {name: content}) / name)] == ["Open the door."]


def test_only_documents_are_aligned_and_an_unknown_kind_is_never_prose(tmp_path):
    prose = "A title\n\nA paragraph.\n"
    write(tmp_path, dict.fromkeys(["README.en", "README.de", "en.ini", "de.ini", "en/a.md", "de/a.md"], prose))
    assert find_inputs([tmp_path / "README.en", tmp_path / "README.de"], "en", "de") is None
    assert find_inputs([tmp_path / "en", tmp_path / "de"], "en", "de") is None
    found = find_inputs([tmp_path / "en.ini", tmp_path / "de.ini"], "en", "de")
    assert [one.error.code for one in found.unread] == ["unknown-kind"] * 2
