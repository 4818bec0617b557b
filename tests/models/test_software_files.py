"""The files that software is translated in, and those of translators' tools."""

import gzip
import io
import json
import lzma
import plistlib
import zipfile

import pytest

from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats.bilingual import BilingualFile
from wordbridge.formats.bilingual.finding import find_translations, translations_among
from wordbridge.formats.bilingual.inline import plain_texts
from wordbridge.formats.dictionaries.termbases import read_concepts
from wordbridge.formats.input_files import files_in
from wordbridge.formats.tables import TableFile


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def segments(*paths, target="de"):
    files = find_translations(paths, "en", target, "utf-8").all_files("the test")
    return [(one.id, one.line, one.source, one.target) for file in files for one in file]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def po(language, body='msgid "Door"\nmsgstr "Tür"\n'):
    return f'msgid ""\nmsgstr "Language: {language}\\n"\n\n{body}'


def xliff(language, pairs):
    units = (f'<trans-unit id="{a}"><source>{a}</source><target>{b}</target></trans-unit>' for a, b in pairs)
    return f'<xliff><file source-language="en" target-language="{language}">{"".join(units)}</file></xliff>'


def stringsdict(text):
    forms = {"NSStringFormatSpecTypeKey": "NSStringPluralRuleType", "other": text}
    return plistlib.dumps({"doors": {"NSStringLocalizedFormatKey": "%#@n@", "n": forms}})


PAIRS = [
    (
        "res/values/strings.xml",
        '<resources><string name="a">"Don\\\'t" <g id="x">%s</g></string><string name="b">@string/a</string>'
        '<string name="c" translatable="false">Owl</string></resources>',
        "res/values-de-rDE/strings.xml",
        '<resources>\n<string name="a">T\\u00fcr \\ud83d\\ude00</string></resources>',
        ("a", 2, "Don't %s", "Tür 😀"),
    ),
    (
        "Base.lproj/Main.strings",
        '/* "x" = "y"; */ a = "The \\"door\\"";',
        "de.lproj/Main.strings",
        '// Note\n"a" = "T\\U00fcr";'.encode("utf-16"),
        ("a", 2, 'The "door"', "Tür"),
    ),
    (
        "en.lproj/A.stringsdict",
        stringsdict("%d doors"),
        "de.lproj/A.stringsdict",
        stringsdict("%d Türen"),
        ("doors/n[other]", 5, "%d doors", "%d Türen"),
    ),
    (
        "app_en.arb",
        '{"@@locale": "en", "a": "Door", "@a": {"description": "A label"}}',
        "app_de.arb",
        '{\n"@@locale": "de",\n"a": "Tür"}',
        ("a", 3, "Door", "Tür"),
    ),
    (
        "_locales/en_US/messages.json",
        '{"a": {"message": "Door", "description": "A label"}}',
        "_locales/de/messages.json",
        '{"a": {\n"message": "Tür"}}',
        ("a", 2, "Door", "Tür"),
    ),
    (
        "ui.properties",
        "a = It''s a \\\n  door",
        "ui_de.properties",
        "# Note\r\na:Tür".encode("latin-1"),
        ("a", 2, "It's a door", "Tür"),
    ),
    (
        "Form.resx",
        '<root><data name="a"><value>Door</value></data><data name="&gt;&gt;a.Name"><value>a</value></data>'
        '<data name="s" type="System.Drawing.Size"><value>1, 2</value></data></root>',
        "Form.de-DE.resx",
        '<root>\n<data name="a"><value>Tür</value></data></root>',
        ("a", 2, "Door", "Tür"),
    ),
    (
        "shop.en.yml",
        "en:\n  a:\n    no: No\n  b: true",
        "shop.de.yml",
        "de:\n  a:\n    no: Nein",
        ("a.no", 3, "No", "Nein"),
    ),
    (
        "en-US/main.ftl",
        "a = { $n ->\n  *[other] { $n } doors\n}\n  .accesskey = D",
        "de/main.ftl",
        "a = { $n ->\n  *[other] { $n } Türen\n}",
        ("a[other]", 2, "{n} doors", "{n} Türen"),
    ),
    ("talk.en", "the door\n", "talk.de", "die Tür", ("1", 1, "the door", "die Tür")),
]


@pytest.mark.parametrize(("original", "source", "translation", "target", "expected"), PAIRS, ids=[p[0] for p in PAIRS])
def test_two_files_are_paired_when_named_in_a_folder_and_in_an_archive(
    tmp_path, original, source, translation, target, expected
):
    files = {original: source, translation: target}
    write(tmp_path, {**files, "package.json": '{"name": "shop"}', "src/app.ts": "let a = 1"})
    assert segments(tmp_path / original, tmp_path / translation) == [expected]
    assert segments(tmp_path) == [expected]
    (file,) = translations_among([files_in(zipped(files), "all.zip", "utf-8", 10**6)], "en", "de").files
    assert [(one.id, one.line, one.source, one.target) for one in file] == [expected]


def test_a_translated_file_alone_finds_its_original_and_swapped_paths_are_refused(tmp_path):
    write(tmp_path, {"en.json": '{"a": "Door"}', "de.json": '{"a": "Tür"}', "fr.json": '{"a": "Porte"}'})
    assert segments(tmp_path / "de.json") == [("a", 1, "Door", "Tür")]
    for first, second in (("de", "en"), ("en", "fr")):
        with pytest.raises(InputError, match="its name says that it is in"):
            segments(tmp_path / f"{first}.json", tmp_path / f"{second}.json")


def test_a_java_package_named_de_is_not_german(tmp_path):
    files = {"messages.properties": "a=Door", "messages_de.properties": "a=Tür", "messages_fr.properties": "a=Porte"}
    write(tmp_path / "de" / "company", {**files, "es.po": po(""), "locales/fr.json": '{"a": "Porte"}'})
    assert segments(tmp_path) == [("a", 1, "Door", "Tür")]


def test_a_plural_form_that_the_original_lacks_translates_its_general_form(tmp_path):
    source, target = {"a_one": "A door", "a_other": "Doors", "b": "Key"}, {"a_few": "Двери"}
    write(tmp_path, {"en.json": json.dumps(source), "ru.json": json.dumps(target)})
    assert segments(tmp_path, target="ru") == [("a_few", 1, "Doors", "Двери"), ("b", 1, "Key", "")]


def test_a_folder_tells_what_is_unread_from_what_is_passed_over(tmp_path):
    files = {
        "po/de.po.xz": lzma.compress(po("de").encode()),
        "po/es.po.xz": lzma.compress(b"damaged"),
        "po/app.pot": po(""),
        "more/ru.po": po(""),
        "ui.csv": "en,de\nKey,Schlüssel\n",
        "prices.csv": "item,price\nthé,2\n".encode("latin-1"),
        "job.sdlppx": zipped({"de-DE/a.sdlxliff": xliff("de", [("Lock", "Schloss")])}),
        "locales/de.json": '{"a": "Tür"}',
        "old.sdltm": b"SQLite format 3\0",
        "cut.tmx.gz": gzip.compress(b"<tmx>" * 99)[:20],
        "node_modules/other/de.po": po("de"),
    }
    write(tmp_path, files)
    found = find_translations([tmp_path], "en", "de", "utf-8")
    assert [one.target for file in found.files for one in file] == ["Schloss", "Tür", "Schlüssel"]
    causes = ["cut off", "no file of en was found", "export it as TMX"]
    assert all(cause in str(one.error) for cause, one in zip(causes, found.unread, strict=True))
    assert found.other_languages == [str(tmp_path / "more/ru.po"), str(tmp_path / "po/es.po.xz")]
    assert found.other_kinds == [str(tmp_path / "po/app.pot"), str(tmp_path / "prices.csv")]


def test_an_upload_may_not_unpack_past_its_limit():
    with pytest.raises(TooLargeError):
        files_in(zipped({"de.po": "#" * 2000}), "a.zip", "utf-8", 1000)
    (file,) = files_in(zipped({"de.po.gz": gzip.compress(b"#" * 2000)}), "a.zip", "utf-8", 1000)
    with pytest.raises(TooLargeError):
        file.open()


def test_keys_in_place_of_source_texts_are_looked_up_or_refused(tmp_path):
    keys = ["door.open", "door.close", "door.lock"]
    write(tmp_path, {"app.de.xlf": xliff("de", zip(keys, ["Auf", "Zu", "Sperren"], strict=True))})
    with pytest.raises(InputError, match="holds keys"):
        segments(tmp_path)
    write(tmp_path, {"app.en.xlf": xliff("en", zip(keys, ["Open", "Close", "Lock"], strict=True))})
    assert [one[2:] for one in segments(tmp_path)] == [("Open", "Auf"), ("Close", "Zu"), ("Lock", "Sperren")]


def unit(text):
    return {"stringUnit": {"state": "translated", "value": text}}


CATALOG = {
    "sourceLanguage": "en",
    "strings": {
        "%d doors": {
            "localizations": {
                "de": {"variations": {"plural": {"other": unit("%d Türen")}}},
                "ru": {"variations": {"plural": {"few": unit("%d двери")}}},
            }
        }
    },
}
TRADOS = (
    '<xliff><file source-language="en" target-language="de"><trans-unit id="u"><seg-source>'
    '<mrk mtype="seg" mid="1_x0020_a">Door</mrk></seg-source><target><mrk mtype="seg" mid="1_x0020_a">'
    '<mrk mtype="x-sdl-feedback-deleted">Tor</mrk>Tür</mrk></target>'
    '<seg-defs><seg id="1 a" conf="RejectedTranslation"/></seg-defs></trans-unit></file></xliff>'
)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (json.dumps(CATALOG, indent=1), (12, "%d doors", "%d Türen", "translated")),
        (
            '<TS language="de_DE"><context><name>A</name>\n<message numerus="yes"><source>%n door(s)</source>'
            '<translation type="unfinished"><numerusform>%n Tür</numerusform></translation></message>'
            '<message><source>Old</source><translation type="vanished">Alt</translation></message></context></TS>',
            (2, "{n} door(s)", "{n} Tür", "fuzzy"),
        ),
        (
            "%20260105~090000\t%User\n20260105~090100\tA\t0\tEN-GB\t&tA;Door\tDE-DE\tT&'FC;r\n"
            "x0260105~090100\tA\t0\tEN-GB\tOld\tDE-DE\tAlt\n",
            (2, "Door", "Tür", "translated"),
        ),
        (TRADOS, (1, "Door", "Tür", "rejected")),
        (
            po("de", '#,fuzzy\n#= c-format\n#msgid "old"\nmsgid"Door \\\\101"\nmsgstr "T\\303\\274r \\x41"\n'),
            (4, "Door \\101", "Tür A", "fuzzy"),
        ),
        (po("de", 'msgid "Door"\nmsgid_plural "Doors"\nmsgstr[0] "Türen"'), (4, "Doors", "Türen", "translated")),
    ],
    ids=["xcstrings", "qt", "wordfast", "trados", "gettext", "lone-plural"],
)
def test_a_bilingual_file_is_known_by_its_content(content, expected):
    file = BilingualFile.of_bytes(content.encode(), "upload", "en", "de")
    assert [(one.line, one.source, one.target, one.state) for one in file] == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{n, plural, one {Door} other {{who} has # doors}} here", "Door … {who} has # doors … here"),
        ("{g, select, a {{n, plural, one {Door} other {Doors}}} other {Key}}", "Door … Doors … … Key …"),
        ("%#@doors@ $t(a:b) { $c } { -d-e } %<f>s @:g.h {{ i }}", "{doors} {a_b} {c} {d_e} {f} {g.h} {{ i }}"),
    ],
)
def test_the_syntax_of_a_message_is_no_text(text, expected):
    assert plain_texts([text]) == [expected]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '{"a": }', "not readable JSON"),
        ("a.json", "[" * 9999, "not readable JSON"),
        ("a.yml", "a: [b", "not readable YAML"),
        ("a.strings", '"a" = "b";\n"c" = "d"', "line 2"),
        ("a.stringsdict", "<plist><dict>", "not a readable property list"),
        ("a.ftl", "a = b\nc = {", "line 2"),
        ("a.properties", "a=\\u12", "line 1"),
        ("a.xcstrings", "[]", "not a readable string catalog"),
        ("a.glo", "9 1\t7 1\n&Print\t&Drucken\n", "Passolo"),
    ],
    ids=lambda value: value[:14],
)
def test_a_file_that_cannot_be_read_is_refused_by_its_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        BilingualFile.of_bytes(content.encode(), name, "en")


def test_each_term_of_multiterm_keeps_its_own_status():
    content = (
        '<mtf><conceptGrp><concept>1</concept><languageGrp><language type="German" lang="DE"/>'
        '<termGrp><term>Tor</term><descripGrp><descrip type="Status">forbidden</descrip></descripGrp></termGrp>'
        "<termGrp><term>Tür</term></termGrp></languageGrp></conceptGrp></mtf>"
    )
    (concept,) = read_concepts(TableFile("terms.xml", content.encode()))
    assert concept.data == [] and list(concept.terms) == ["DE"]
    assert [(term.text, term.data) for term in concept.terms["DE"]] == [("Tor", [("Status", "forbidden")]), ("Tür", [])]


def test_a_memory_that_was_cut_off_before_its_second_language_is_unread(tmp_path):
    write(tmp_path, {"cut.tmx": '<tmx><body><tu><tuv xml:lang="en"><seg>Door</seg></tuv><tu'})
    found = find_translations([tmp_path], "en", "de", "utf-8")
    assert ([one.name for one in found.unread], found.other_languages) == ([str(tmp_path / "cut.tmx")], [])


def test_fluent_takes_any_line_ending(tmp_path):
    write(tmp_path, {"en/app.ftl": b"a = Door\rb = Key\r", "de/app.ftl": b"a = Tor\r\nb = Taste\r\n"})
    assert segments(tmp_path) == [("a", 1, "Door", "Tor"), ("b", 2, "Key", "Taste")]
