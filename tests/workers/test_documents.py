"""Every kind of document gives the same paragraphs."""

import gzip
import io
import lzma
import textwrap
import zipfile

import docx
import numpy as np
import pytest
from fpdf import FPDF

from support import worlds
from wordbridge.errors import TooLargeError
from wordbridge.progress import SILENT
from wordbridge.sources.documents import Documents, Given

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


def pdf_file(paragraphs):
    pdf = FPDF()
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
    "a.txt.xz": lzma.compress(each("{}\n").encode()),
    "a.zip": zipped(**{"inner/a.docx": word_file(), "__MACOSX/._a.docx": "x"}),
}


def read(tmp_path, files, **options):
    (tmp_path / "in").mkdir()
    for name, data in files.items():
        (tmp_path / "in" / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    documents = Documents("en", tmp_path, SILENT, **options)
    return [
        text.strip() for text in documents.paragraphs([Given(tmp_path / "in", "in")]) if text.strip()
    ], documents.skipped


@pytest.mark.parametrize("name", FILES)
def test_every_kind_gives_the_same_paragraphs(tmp_path, name):
    assert read(tmp_path, {name: FILES[name]}) == (PARAGRAPHS, [])


def test_what_cannot_be_read_is_named_and_skipped_whole(tmp_path):
    bad = {
        "cut.docx": (word_file()[:900], "damaged"),
        "cut.txt.gz": (gzip.compress(b"lost words\n" * 9000)[:-20], "cut off"),
        "german.tmx": ('<tmx><body><tu><tuv xml:lang="de"><seg>x</seg></tuv></tu></body></tmx>', "has de, but not en"),
        "latin.txt": (b"lost words\n" * 9000 + b"caf\xe9", "--encoding"),
        "photo.png": (b"\x89PNG", ".png files are not read"),
        "scan.pdf": (pdf_file([]), "OCR"),
    }
    paragraphs, skipped = read(
        tmp_path, {"good.txt": FILES["lines.txt"], **{name: data for name, (data, _) in bad.items()}}
    )
    assert paragraphs == PARAGRAPHS
    for message, (name, (_, cause)) in zip(skipped, bad.items(), strict=True):
        assert name in message and cause in message


def test_an_archive_that_unpacks_too_far_is_refused(tmp_path):
    with pytest.raises(TooLargeError):
        read(tmp_path, {"a.zip": zipped(**{"a.txt": bytes(10**7)})}, max_bytes=10**6)


def test_lines_that_only_happen_to_be_of_a_length_stay_apart(tmp_path):
    rng = np.random.default_rng(0)
    lines = [" ".join(worlds.spell(12, worlds.LATIN, rng)) for _ in range(100)]
    assert read(tmp_path, {"a.txt": "\n".join(lines)})[0] == lines
