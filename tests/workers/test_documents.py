"""Every kind of document gives the same paragraphs."""

import gzip
import io
import lzma
import textwrap
import zipfile

import docx
import numpy as np
import openpyxl
import polib
import pytest
from fpdf import FPDF
from fpdf.enums import AccessPermission

from support import worlds
from support.running import cli
from wordbridge import training
from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats.tables import TableFile
from wordbridge.formats.word_lists import read_words
from wordbridge.progress import SILENT
from wordbridge.sources.documents import DocumentWalker, Given
from wordbridge.sources.documents.spooling import spool

PARAGRAPHS = [
    "Café tables",
    "A pivot table sums up the rows of a sheet, and shows each total beside its share of the whole, so that a "
    "reader can compare them at a glance without writing any formula at all, in the end.",
    "Line spacing is the distance between two lines of one paragraph, and it can be set for the whole of a style "
    "or for one paragraph alone, as the writer of the page may wish.",
]


def each(pattern):
    return "".join(pattern.format(text, n=number) for number, text in enumerate(PARAGRAPHS))


def word_file():
    document, stream = docx.Document(), io.BytesIO()
    document.add_heading(PARAGRAPHS[0])
    document.add_table(1, 1).cell(0, 0).text = PARAGRAPHS[1]
    document.add_paragraph(PARAGRAPHS[2][:7]).add_run(PARAGRAPHS[2][7:]).bold = True
    document.save(stream)
    return stream.getvalue()


def pdf_file(paragraphs, **protection):
    pdf = FPDF()
    if protection:
        pdf.set_encryption(owner_password="o", **protection)
    pdf.add_page()
    pdf.set_font("courier")
    pdf.rect(5, 5, 2, 2)
    for text in paragraphs:
        pdf.multi_cell(0, 6, text, align="L", new_x="LMARGIN")
    return bytes(pdf.output())


def zipped(**members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return stream.getvalue()


def word_package(body, **parts):
    def part(content):
        return f'<w:document xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main">{content}</w:document>'

    return zipped(**{f"word/{name}.xml": part(content) for name, content in {"document": body, **parts}.items()})


def run(text, properties=""):
    return f"<w:r>\n<w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def slides():
    """The show's order is not that of the parts' names."""

    def links(*targets):
        links = (f'<Relationship Id="r{n}" Type="a/{kind}" Target="{path}"/>' for n, (kind, path) in enumerate(targets))
        return f"<Relationships>{''.join(links)}</Relationships>"

    first, notes, last = (f"<sld><p><r><t>{text}</t></r><fld><t>7</t></fld></p></sld>" for text in PARAGRAPHS)
    parts = {
        "ppt/presentation.xml": '<show xmlns:r="r"><sldId id="1" r:id="r1"/><sldId id="2" r:id="r0"/></show>',
        "ppt/_rels/presentation.xml.rels": links(("slide", "slides/1.xml"), ("slide", "/ppt/slides/2.xml")),
        "ppt/slides/_rels/2.xml.rels": links(("notesSlide", "../notes.xml"), ("slideLayout", "../layout.xml")),
    }
    return zipped(**parts, **{"ppt/slides/2.xml": first, "ppt/notes.xml": notes, "ppt/slides/1.xml": last})


def workbook(rows):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


PO = 'msgid ""\nmsgstr "Language: {}\\nContent-Type: text/plain; charset=UTF-8\\n"\n\n'
FILES = {
    "lines.txt": each("{}\r\n"),
    "wrapped.txt": "\n\n".join(textwrap.fill(text, 60) for text in PARAGRAPHS),
    "README": each("{}\n\n"),
    "a.md": f"# {PARAGRAPHS[0]}\n\n```\ncode\n```\n\n"
    f"- {PARAGRAPHS[1].replace('pivot', '[*pivot*](a.html)')}\n\n> {PARAGRAPHS[2]}",
    "a.html": "<style>p {}</style><script>x</script>" + each("<div>{}</div>").replace("pivot", "<b>pi</b>vot"),
    "latin.HTM": ("<meta charset=windows-1252>" + each("<p>{}")).encode("cp1252"),
    "a.docx": word_file(),
    "a.pdf": pdf_file(PARAGRAPHS),
    "source.po": PO.format("fr") + each('msgid "{}"\nmsgstr "autre"\n\n'),
    "target.po": PO.format("en_GB").replace("Content", "X-Source-Language: de\\nContent")
    + each('msgid "x{n}"\nmsgstr "{}"\n\n'),
    "one.xlf": '<xliff><file source-language="fr" target-language="en-US"><body>'
    + each("<trans-unit><source>x</source><target><bpt>&lt;b></bpt>{}</target></trans-unit>")
    + "</body></file></xliff>",
    "two.xliff": '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="fr"><file><unit>'
    + each("<segment><source><pc>{}</pc></source><target>x</target></segment>")
    + "</unit></file></xliff>",
    "a.tmx.gz": gzip.compress(
        (
            "<tmx><body>"
            + each('<tu><tuv xml:lang="fr"><seg>x</seg></tuv><tuv xml:lang="EN"><seg>{}</seg></tuv></tu>')
            + "</body></tmx>"
        ).encode()
    ),
    "unicode.txt": each("{}\r\n").encode("utf-16"),
    "unicode.md": each("{}\r\n\r\n").encode("utf-16"),
    "unicode.html": each("<p>{}").encode("utf-16"),
    "a.xhtml": '<?xml version="1.0"?><html><head><title/><script src="a.js"/></head><body>' + each("<p>{}</p>"),
    "a.rst": each("{}\n\n.. code-block:: c\n   :linenos:\n\n   code\n\n").replace("pivot", ":term:`pivot <p>`"),
    "a.adoc": ":toc: left\n\n" + each("[[a{n}]]\n{}\n\n[source]\n----\ncode\n----\n").replace("pivot", "*pivot*"),
    "no-editing.pdf": pdf_file(PARAGRAPHS, permissions=AccessPermission.COPY),
    "a.pptx": slides(),
    "a.odt": zipped(
        mimetype="application/vnd.oasis.opendocument.text",
        **{
            "content.xml": "<text><tracked-changes><p>gone</p></tracked-changes>"
            f"<h>Café<s/><span>tables</span><annotation><p>why?</p></annotation></h><p>{PARAGRAPHS[1]}"
            f"<note><note-citation>1</note-citation><note-body><p>{PARAGRAPHS[2]}</p></note-body></note></p></text>"
        },
    ),
    "cells.xlsx": workbook([[1, *PARAGRAPHS[:2]], [2.5, None, PARAGRAPHS[2]]]),
    "columns.xlsx": workbook([["French", "English"], *(["autre", text] for text in PARAGRAPHS)]),
    "columns.csv": "de;en\n" + each("anders;{}\n"),
    "a.srt": each("{n}\r\n00:00:01,000 --> 00:00:02,000\r\n<i>{}</i>\r\n\r\n")
    .replace("pivot ", "pivot\r\n")
    .replace("sheet, ", "sheet,\r\n\r\n9\r\n00:00:03,000 --> 00:00:04,000\r\n{\\an8}"),
    "a.mo": polib.pofile(PO.format("fr") + each('msgid "{}"\nmsgstr "autre"\n\n')).to_binary(),
    "a.txt.xz": lzma.compress(each("{}\n").encode()),
    "a.zip": zipped(**{"inner/a.docx": word_file(), "__MACOSX/._a.docx": "x"}),
}


def saved(tmp_path, files):
    (tmp_path / "in").mkdir()
    for name, data in files.items():
        (tmp_path / "in" / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return tmp_path / "in"


def read(tmp_path, files, language="en", **options):
    """Reads in this process, which saves starting another. The cap has tests of its own."""
    documents = DocumentWalker(language, tmp_path, SILENT, spool, **options)
    return [one.text for one in documents.paragraphs([Given(saved(tmp_path, files), "in")])], documents.warnings


@pytest.mark.parametrize("name", FILES)
def test_every_kind_gives_the_same_paragraphs(tmp_path, name):
    # An MO file keeps its messages sorted.
    assert read(tmp_path, {name: FILES[name]}) == (sorted(PARAGRAPHS) if name == "a.mo" else PARAGRAPHS, [])


def test_what_cannot_be_read_is_named_and_skipped_whole(tmp_path):
    bad = {
        "cut.docx": (word_file()[:900], "damaged"),
        "cut.txt.gz": (gzip.compress(b"lost words\n" * 9000)[:-20], "cut off"),
        "german.tmx": ('<tmx><body><tu><tuv xml:lang="de"><seg>x</seg></tuv></tu></body></tmx>', "has de, but not en"),
        "latin.txt": (b"lost words\n" * 9000 + b"caf\xe9", "name its encoding"),
        "locked.docx": (b"\xd0\xcf\x11\xe0", "password"),
        "locked.pdf": (pdf_file(PARAGRAPHS, user_password="u"), "password"),
        "nothing.html": ("<p><img src=a.png>", "no text"),
        "scan.pdf": (pdf_file([]), "OCR"),
        "photo.png": (b"\x89PNG", ".png files are not read"),
    }
    good = {f"good{number}.txt": FILES["lines.txt"] for number in range(len(bad))}
    paragraphs, skipped = read(tmp_path, good | {name: data for name, (data, _) in bad.items()})
    assert paragraphs == PARAGRAPHS * len(good)
    for message, (name, (_, cause)) in zip(skipped, bad.items(), strict=True):
        assert name in message and cause in message


def test_an_archive_that_unpacks_too_far_is_refused(tmp_path):
    with pytest.raises(TooLargeError):
        read(tmp_path, {"a.zip": zipped(**{"a.txt": bytes(10**7)})}, max_bytes=10**6)


def test_lines_that_only_happen_to_be_of_a_length_stay_apart(tmp_path):
    rng = np.random.default_rng(0)
    lines = [" ".join(worlds.spell(12, worlds.LATIN, rng)) for _ in range(100)]
    assert read(tmp_path, {"a.txt": "\n".join(lines)})[0] == lines


MARKED_UP = {
    "label.html": ("<meta charset=iso-8859-1><p>l’œuvre".encode("cp1252"), ["l’œuvre"]),
    "raised.html": (
        "<p>The hub<a href=#n><sup>a</sup></a> and rim<sup>2,3</sup> take 2 m<sup>2</sup>."
        "<p><ruby>車<rp>(<rt>しゃ<rp>)</ruby>\n輪",
        ["The hub and rim take 2 m2.", "車輪"],
    ),
    "site.md": (
        '+++\ndraft = true\n+++\n# Oil {#oil}\n\n{{< tip a="b" >}}Warm {{ site.name }}.{{< /tip >}}\n\n!!! note\n'
        '    Drain it[^a].\n\n=== "Winter"\n\n    Thin it.\n\n    ```\n    code\n    ```\n\n[^a]: Slowly.\n',
        ["Oil", "Warm ….", "Drain it.", "Winter", "Thin it.", "Slowly."],
    ),
    "bare.md": (
        "Use <template> here.\n\n<script> runs code.\n\n<style>p {}</style>\n\n```\n</template>\n```\nThe end.",
        ["Use <template> here.", "<script> runs code.", "The end."],
    ),
    "rule.md": ("---\nThe first part.\n\n---\nThe second.", ["The first part.", "The second."]),
    "sphinx.rst": (
        ".. toctree::\n\n   intro\n\n.. seealso:: The pump has a manual.\n\n.. py:class:: Pump(size)\n   :final:\n\n"
        "   Lifts *water* [1]_.\n\n.. include:: missing.rst\n\n.. a comment\n\nRun::\n\n   code\n",
        ["The pump has a manual.", "Lifts water .", "Run:"],
    ),
    "guide.adoc": (
        "= Pumps\n// a comment\n\nNOTE: See link:a.html[the list]footnote:[It is long.].\n\n code\n\n"
        "image::a.png[]\n\n* one\n* two\n\n|===\n|Size |Flow\n|===\n",
        ["Pumps", "See the list.", "It is long.", "one", "two", "Size", "Flow"],
    ),
    "changes.docx": (
        word_package(
            f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('Fit the ')}<w:moveFrom>{run('old ')}</w:moveFrom></w:p>"
            f"<w:p><w:hyperlink><w:ins>{run('washer')}</w:ins></w:hyperlink>{run('secret', '<w:vanish/>')}"
            + run("3", '<w:vertAlign w:val="superscript"/>')
            + f"<w:r><w:Choice><w:p>{run('A box')}</w:p></w:Choice><w:Fallback><w:p>{run('A box')}</w:p></w:Fallback>"
            f"</w:r></w:p><w:p><w:r><w:ruby><w:rt>{run('くるま')}</w:rt><w:rubyBase>{run('車')}</w:rubyBase></w:ruby>"
            "</w:r></w:p>",
            footnotes=f"<w:p>{run('A note')}</w:p>",
            header1=f"<w:p>{run('A running head')}</w:p>",
        ),
        ["Fit the washer", "A box", "車", "A note"],
    ),
    "program.po": (
        PO.format("fr") + 'msgid "%(user)s put {count} in the %sbasket%s, 50% off"\nmsgstr ""\n\n'
        'msgid "{n, plural, one {a pear} other {pears}}"\nmsgstr ""\n',
        ["… put … in the …basket…, 50% off", "a pear … pears …"],
    ),
}


@pytest.mark.parametrize("name", MARKED_UP)
def test_only_what_a_reader_sees_is_text(tmp_path, name):
    content, paragraphs = MARKED_UP[name]
    assert read(tmp_path, {name: content}) == (paragraphs, [])


def test_what_the_ends_of_lines_columns_and_pages_cut_is_joined(tmp_path):
    pages = [
        ["A high-speed lathe needs a firm floor and an even", "temperature, or it suffers from misalign-"],
        ["ment. The bed of such a high-", "speed lathe is checked with a spirit"],
        ["level, and the well-worn parts of its tail-", "stock are changed before the winter."],
    ]
    pdf = FPDF()
    pdf.set_font("times", size=10)
    for number, lines in enumerate(pages, 5):
        pdf.add_page()
        pdf.text(20, 10, f"Chapter {'ABC'[number - 5]} {number}")
        pdf.text(20, 280, "The turner's handbook")
        for place, line in enumerate(lines):
            pdf.text(20, 30 + 4 * place, line)
    right = " ".join(line for lines in pages for line in lines).replace("high- ", "high-").replace("- ", "")
    assert read(tmp_path, {"a.pdf": bytes(pdf.output())}) == ([right], [])


def test_an_accent_joins_only_the_letter_that_it_is_printed_over(tmp_path):
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("courier")
    for column, text in [(0, "l´eau du caf´"), (12, "e gla"), (17, "c"), (17, "¸"), (18, "a `ici'")]:
        pdf.text(20 + column * pdf.get_string_width("x"), 20, text)
    assert read(tmp_path, {"a.pdf": bytes(pdf.output())}, "fr")[0] == ["l´eau du café glaça `ici'"]


def test_a_word_list_may_be_typed_in_word_or_be_a_memory():
    def words(data):
        return read_words(TableFile("list", data), "en", lambda word: True)

    document, stream = docx.Document(), io.BytesIO()
    for word in ("valve", "", "drain plug"):
        document.add_paragraph(word)
    document.save(stream)
    assert words(stream.getvalue()) == ["valve", "drain plug"]
    assert words(b"<!-- a note -->\n" + gzip.decompress(FILES["a.tmx.gz"])) == PARAGRAPHS
    for name, cause in (("a.docx", "with a table"), ("a.odt", "of sentences"), ("a.pdf", "a PDF")):
        with pytest.raises(InputError, match=cause):
            words(FILES[name])


def test_reading_fails_when_most_documents_are_unread(tmp_path, store):
    folder = saved(tmp_path, {"a.txt": "One line.", **{f"{number}.png": "x" for number in range(5)}, "b.doc": "x"})
    assert cli(store, "read", "en", folder).stdout == "One line.\n"
    (folder / "c.txt").write_bytes(b"caf\xe9")
    for command in (["read", "en"], ["add", "en", "--text"]):
        errors = cli(store, *command, folder, code=1).stderr
        assert "2 of 3 documents could not be read" in errors and "c.txt" in errors
    assert store.languages() == []


def test_a_paragraph_has_its_document_and_its_unit(tmp_path):
    units = '<trans-unit id="a"><source>x</source></trans-unit><trans-unit id="b"><source>y</source><target>z</target>'
    memory = f'<xliff><file source-language="fr" target-language="en">{units}</trans-unit></file></xliff>'
    folder = saved(tmp_path, {"a.txt": "A\tline", "b.xlf": memory})
    assert [paragraph[:4] for paragraph in training.read("en", folder)] == [
        ("A line", str(folder / "a.txt"), None, None),
        ("z", str(folder / "b.xlf"), 2, "b"),
    ]
    with pytest.raises(InputError, match="No such file"):
        list(training.read("en", folder / "missing"))


@pytest.mark.parametrize(
    ("page", "flags", "cause"),
    [
        ("<div>" * 400_000, ["--document-seconds", 2], "over 2 s"),
        ("<b>x</b>" * 4_000_000, ["--document-megabytes", 200], "over 200 MB"),
    ],
    ids=["time", "memory"],
)
@pytest.mark.usefixtures("fresh_processes")
def test_a_document_that_passes_the_cap_is_skipped_and_the_next_is_read(tmp_path, store, page, flags, cause):
    folder = saved(tmp_path, {"a.html": page, "b.html": "<p>Read.", "c.txt": "Streamed."})
    result = cli(store, "read", "en", folder, *flags)
    assert "Streamed." in result.stdout and "b.html" not in result.stderr and "Read." in result.stdout
    assert f"a.html: reading it takes {cause}" in result.stderr
