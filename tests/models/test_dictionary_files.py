import csv
import io
import lzma
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordbridge import limits
from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats.dictionaries import read_listing
from wordbridge.formats.tables import TableFile
from wordbridge.formats.word_lists import read_words
from wordbridge.progress import Noting

PAIRS = [("cat", "chat"), ("source", "source"), ("summer", "été"), ("true", "vrai"), ("1990", "1990"), ("dog", "chien")]
WORDS = [left for left, _ in PAIRS]


def joined(pattern, rows=PAIRS):
    return "".join(pattern.format(*row, n=number) for number, row in enumerate(rows))


def workbook(*sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def file(data, encoding="utf-8"):
    return TableFile("d.txt", data if isinstance(data, bytes) else data.encode(), encoding)


def pairs(data, encoding="utf-8"):
    return [
        (one.source, one.target) for one in read_listing(file(data, encoding), "en", "fr-legal").with_state("approved")
    ]


@pytest.mark.parametrize("mark", ["\t", ",", ";", " "])
@pytest.mark.parametrize(
    "form",
    [
        joined("{}|{}\n"),
        "\ufeff" + joined("{}|{}\r\n"),
        joined("{}|{}\r"),
        joined('"{}"|"{}"\n'),
        joined(" {} | {} \n"),
        joined("{}|{}\n\n|\n"),
        joined("{}|{}|0.{n}|noun\n"),
        joined("{}|{}||\n"),
        joined("|{}|{}\n"),
        "My own word list\n\n" + joined("{}|{}\n"),
        "Glossary|\n|\nEnglish|French\n" + joined("{}|{}\n"),
        *(
            f"{header}\n" + joined("{}|{}\n")
            for header in ("source|target", "EN|FR", "anglais|français", "Word|Translation")
        ),
        "id|fr|en\n" + joined("{n}|{1}|{0}\n"),
    ],
)
def test_every_form_gives_the_clean_pairs(form, mark):
    assert pairs(form.replace("|", mark)) == PAIRS


def test_spreadsheet_forms():
    assert pairs("sep=;\n" + joined("{};{};0,5\n")) == PAIRS
    assert pairs(joined('{},{},"a note\nof two lines"\n')) == PAIRS
    typed = [[{"true": True, "1990": 1990}.get(word, word) for word in pair] for pair in PAIRS]
    assert pairs(workbook([["Glossary"], [], ["English", "French"], *typed])) == PAIRS


@pytest.mark.parametrize("form", ["{}\t{}\n", '"{}","{}"\n', "{};{}\n", '"{}" "{}"\n'])
def test_phrases(form):
    rows = [("ice cream", "glace"), ("potato", "pomme de terre"), *PAIRS]
    assert pairs(joined(form, rows)) == rows


@pytest.mark.parametrize("mark", ["\t", " "])
def test_punctuation_is_a_word(mark):
    rows = [*PAIRS[:2], ('"', '"'), (",", ","), *PAIRS[2:], ('"', "«"), (";", ";")]
    assert pairs(joined("{}" + mark + "{}\n", rows)) == rows


@given(
    st.lists(st.tuples(*[st.text('abé,; "', min_size=1).map(lambda word: f"q{word}q")] * 2), min_size=1),
    st.sampled_from(",;\t"),
)
def test_what_a_csv_writer_saves_is_read_back(rows, mark):
    stream = io.StringIO()
    csv.writer(stream, delimiter=mark, quoting=csv.QUOTE_ALL).writerows([("en", "fr", "origin"), *rows])
    assert pairs(stream.getvalue()) == rows


def test_half_a_pair_is_reported():
    data = joined("{},{}\n") + "bird,\n"
    assert pairs(data) == PAIRS and "at line 7" in read_listing(file(data), "en", "fr").notes[0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (joined("{} {}\n") + "ice cream glace\n", "line 7: cannot tell where"),
        (joined("{},{}\n") + '"open,ouvert\n', "line 7: a quote is not closed"),
        (joined("{}\n"), "line 1: no word pairs"),
        ("", "no word pairs"),
        (joined("{}\t{}\n").encode("cp1252"), "line 3: .*--encoding"),
        (joined("{}\t{}\n").encode("utf-16-le"), "line .: .*--encoding"),
        (workbook(PAIRS, PAIRS), "2 sheets"),
        (workbook(PAIRS)[:900], "not a readable .xlsx"),
        (b"\xd0\xcf\x11\xe0....", "save it as plain .xlsx"),
        ("x" * 300 + "\ty\n", "line 1: a word is over"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_what_is_ambiguous_or_broken_is_named(data, message):
    with pytest.raises(InputError, match=f"d.txt.*{message}"):
        pairs(data)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_named_encoding(encoding):
    assert pairs(joined("{}\t{}\r\n").encode(encoding), encoding) == PAIRS


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "TABLE_FILE_BYTES", 10**5)
    stream = io.BytesIO(workbook(PAIRS))
    with zipfile.ZipFile(stream, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(10**6))
    with pytest.raises(TooLargeError):
        pairs(stream.getvalue())


@pytest.mark.parametrize(
    "form",
    [
        joined("{}\n"),
        "\ufeff" + joined(' "{}" \r\n\r\n'),
        joined("{}\t{}\n"),
        "word,count\n" + joined("{},{n}\n"),
        "English\n" + joined("{}\n"),
        "Words to look up\n\n" + joined("{};\n"),
        joined("{n}\t{}\n"),
        joined("{n}. {}\n"),
        "```\n" + joined("{n}.0,{}\n") + "```\n",
        joined("- {}\n"),
        joined("{} = {}\n"),
        "id;en\n" + joined("{n};{}\n"),
        workbook([["My list"], ["word"], *([word] for word in WORDS)]),
    ],
    ids=range(13),
)
def test_word_lists(form):
    assert read_words(file(form), "en", WORDS.__contains__) == WORDS


def test_a_word_list_keeps_phrases_but_will_not_guess_at_columns():
    assert read_words(file("ice cream\ncat\n"), "en", WORDS.__contains__) == ["ice cream", "cat"]
    for data in (joined("{} {}\n"), "cat,dog,bird\n"):
        with pytest.raises(InputError, match="line 1"):
            read_words(file(data), "en", WORDS.__contains__)


def test_a_word_list_loses_no_word_without_a_note():
    words = [f"word{letter}{other}" for letter in "abcde" for other in "abcde"]
    running = ",\n".join(", ".join(words[first : first + 10]) for first in range(0, 25, 10))
    assert read_words(file(running), "en", words.__contains__) == words
    progress, table = Noting(), "".join(f"{word},noun,noun,{word}\n" for word in words)
    assert read_words(file(table), "en", [*words, "noun"].__contains__, progress) == words
    assert "not the 75 cells beside it" in progress.notes[0]


TBX = '<martif type="TBX"><text><body>{}</body></text></martif>'
CONCEPT = '<termEntry><langSet xml:lang="fr-CA"><tig><term>{1}</term></tig></langSet>'
CONCEPT += '<langSet xml:lang="EN"><ntig><termGrp><term>{0}</term></termGrp></ntig></langSet></termEntry>'
TMX = '<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx><body>{}</body></tmx>'
UNIT = '<tu><tuv xml:lang="en-US"><seg><ph>&lt;b&gt;</ph>{}</seg></tuv><tuv xml:lang="fr-FR"><seg>{}</seg></tuv></tu>'
KINDS = {
    **{
        f"typed {mark}": joined(f"{{}}{mark}{{}}\n")
        for mark in (" - ", " – ", "—", " = ", "=", ": ", " -> ", " → ", " | ")
    },
    "a column of marks": joined("{}\t-\t{}\n"),
    "numbered": joined("{n}. {} {}\n"),
    "numbered and marked": joined("{n}) {} - {}\n"),
    "bullets": joined("• {}\t{}\n"),
    "Markdown": "| English | French |\n|---|---|\n" + joined("| {} | {} |\n"),
    "locales, target first": "fr_FR,en-US\n" + joined("{1},{0}\n"),
    "from and to": "to,from\n" + joined("{1},{0}\n"),
    "Anki": "#separator:Semicolon\n#html:true\n#guid column:1\n#deck column:2\n"
    + joined("x{n};French;<b>{}</b>;{}[sound:a.mp3]\n"),
    "JSON Lines": joined('{{"target": "{1}", "source": "{0}"}}\n'),
    "a sheet of notes": workbook([["Checked in May"]], PAIRS),
    "a sheet with a header": workbook([["who", "when"]] * 9, [["English", "French"], *PAIRS]),
    "TBX": TBX.format(joined(CONCEPT)),
    "TMX": TMX.format(joined(UNIT, [*PAIRS, ("this one is a whole long sentence", "une phrase")])).encode("utf-16"),
    "compressed": lzma.compress(joined("{}\t{}\n").encode()),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_file_gives_the_clean_pairs(kind):
    assert pairs(KINDS[kind]) == PAIRS


def test_a_real_pair_is_not_taken_for_a_header():
    for rows in ([PAIRS[0], ("to", "en"), *PAIRS[1:]], [("to", "en"), *PAIRS]):
        assert pairs(joined("{}\t{}\n", rows)) == rows


@pytest.mark.parametrize("between", ["; ", ", ", "\n", " / ", "|"])
def test_several_translations_in_a_cell(between):
    kept = [("and/or", "et/ou"), ("Paris, Texas", "Paris, Texas"), ("half", "0,5"), ("bank", "banque (argent, prêt)")]
    data = joined('"{}","{}"\n', [("car", f"voiture{between}auto"), *kept])
    assert pairs(data) == [("car", "voiture"), ("car", "auto"), *kept]


@pytest.mark.parametrize("header", ["", "en,fr,Status,Comment\n"])
def test_statuses_and_notes(header):
    rows = "cat,chat,Approved,common\ncat,minou,REJECTED,\ndog,chien,deprecated,\nowl,hibou,draft,\nbee,abeille,,\n"
    listing = read_listing(file(header + rows), "en", "fr")
    listed = [one for one in listing.pairs if one.state]
    assert [(one.target, one.state) for one in listed] == [
        ("chat", "approved"),
        ("minou", "rejected"),
        ("chien", "rejected"),
    ]
    assert listed[0].note == ("common" if header else None) and "skipped 2 rows" in listing.notes[0]
    assert pairs(header + "cat,chat,\ncat,minou,rejected\n") == [("cat", "chat")]


def test_xml_that_is_unsafe_or_for_other_languages_is_refused():
    for data, cause in (
        ('<!DOCTYPE martif [<!ENTITY a "b">]>' + TBX.format("&a;"), "not readable XML"),
        (TBX.format(joined(CONCEPT)).replace("fr-CA", "de"), "its languages: EN, de"),
    ):
        with pytest.raises(InputError, match=cause):
            pairs(data)


def test_a_list_of_phrases_is_no_pair_of_columns():
    phrases = ["pivot table", "line spacing", "table of contents"]
    assert read_words(file("\n".join(phrases)), "en", {"table", "spacing", "contents"}.__contains__) == phrases
