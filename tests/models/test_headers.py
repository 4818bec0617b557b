"""Dictionaries, bilingual tables and word lists understand the same headers."""

import pytest

from wordbridge.errors import InputError
from wordbridge.formats.bilingual import BilingualFile
from wordbridge.formats.dictionaries import read_listing
from wordbridge.formats.headers import named_languages, parse_label
from wordbridge.formats.tables import TableFile
from wordbridge.formats.word_lists import read_groups, read_words

PAIRS = [("house", "maison"), ("water", "eau"), ("king", "roi")]
ENGLISH, FRENCH = ([pair[side] for pair in PAIRS] for side in (0, 1))
NAMED_HEADERS = [
    ("en", "fr"),
    ("EN", "FR"),
    ("eng", "fra"),
    ("eng", "fre"),
    ("en-US", "fr_CA"),
    ("en_US.UTF-8", "fr_FR@euro"),
    ("en-x-medical", "fr-x-medical"),
    ("English", "French"),
    ("Anglais", "Français"),
    ("Englisch", "Französisch"),
    ("английский", "французский"),
    ("English (UK)", "French (Canada)"),
    ("English (GB)", "French (CA)"),
    ("English (en-GB)", "French (fr-CA)"),
    ("en (United States)", "fr (Canada)"),
    ("English_United_Kingdom", "French_France"),
    ("English words", "French words"),
    ("Term [en]", "Term [fr]"),
    ("Term [eng]", "Term [fra]"),
    ("Source (en-US)", "Target (fr-FR)"),
    ("Source en-US text", "Target fr-FR text"),
    ("source en", "target fr"),
    ("term_en", "term_fr"),
    ("en_term", "fr_term"),
    ("title_en", "title_fr"),
    ("Terme anglais", "Terme français"),
    ("Libellé anglais", "Libellé français"),
]
GENERIC_HEADERS = [
    ("source", "target"),
    ("src", "tgt"),
    ("Source text", "Target text"),
    ("Begriff", "Übersetzung"),
    ("Source", "French"),
    ("English", "Translation"),
]


def file(rows):
    return TableFile("list.csv", "".join(",".join(row) + "\n" for row in rows).encode())


def words(rows, language, known=()):
    return read_words(file(rows), language, {*known, *(ENGLISH if language == "en" else FRENCH)}.__contains__)


def segments(rows, source="en", target="fr"):
    return [(one.source, one.target) for one in BilingualFile.of_bytes(file(rows).data, "list.csv", source, target)]


def entries(rows, source="en", target="fr"):
    return [(one.source, one.target) for one in read_listing(file(rows), source, target).pairs]


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("header", NAMED_HEADERS, ids=",".join)
def test_every_reader_finds_the_languages(header, step):
    rows = [row[::step] for row in (header, *PAIRS)]
    assert entries(rows) == segments(rows) == PAIRS
    assert (words(rows, "en"), words(rows, "fr")) == (ENGLISH, FRENCH)
    assert len(named_languages([parse_label(cell, ("fr",)) for cell in header], ("fr",))) == 2


@pytest.mark.parametrize("header", GENERIC_HEADERS, ids=",".join)
def test_every_reader_finds_source_and_target(header):
    rows = [header, *PAIRS]
    assert entries(rows) == segments(rows) == PAIRS
    assert words(rows, "en") == ENGLISH


@pytest.mark.parametrize("header", NAMED_HEADERS, ids=",".join)
def test_a_word_list_for_other_languages_is_refused(header):
    with pytest.raises(InputError, match="line 1: its header names English and French, and not de"):
        words([header, *PAIRS], "de")


@pytest.mark.parametrize("heading", ["Term [en]", "English", "en-US", "term_en"])
def test_one_column_has_a_header_too(heading):
    rows = [[heading], *([word] for word in ENGLISH)]
    assert words(rows, "en") == ENGLISH
    with pytest.raises(InputError, match="names English, and not fr"):
        words(rows, "fr")


@pytest.mark.parametrize(
    ("language", "first"),
    [
        *(("fr", [word]) for word in ("mot", "terme", "en", "de", "anglais", "française", "mise en page")),
        *(("en", [word]) for word in ("original", "translation", "hi-fi", "malaise", "French", "English horn")),
        ("pt", ["por"]),
        ("fr", ["mot", "word"]),
        ("en", ["to", "en"]),
        ("en", ["cat", "chat"]),
        ("en", ["original", "original"]),
        ("en", ["French", "français"]),
        ("en", ["French seam", "couture anglaise"]),
    ],
)
def test_a_list_with_no_header_keeps_its_first_word(language, first):
    rest = [pair[:: 1 if language == "en" else -1][: len(first)] for pair in PAIRS]
    assert words([first, *rest], language, known=first[:1]) == [first[0], *(row[0] for row in rest)]


def test_a_header_is_no_word_in_the_second_row_or_alone():
    header = ("Term [en]", "Term [fr]")
    assert words([("Ours", "Theirs"), header, *PAIRS], "fr") == FRENCH
    with pytest.raises(InputError, match="no words"):
        words([header], "fr")


def test_synonyms_and_notes_are_not_the_main_column():
    rows = [("Note [fr]", "Synonym [fr]", "Term [en]", "Term [fr]"), ("à voir", "auto", "car", "voiture")]
    assert entries(rows) == [("car", "voiture"), ("car", "auto")]
    assert segments(rows) == [("car", "voiture")]
    assert words(rows, "fr") == ["voiture", "auto"]


def test_a_column_of_numbers_is_not_indonesian():
    rows = [("ID", "Source", "Target"), ("1", "house", "rumah")]
    assert entries(rows, "en", "id") == segments(rows, "en", "id") == [("house", "rumah")]


def test_the_names_in_the_store_tell_two_kinds_of_a_language_apart():
    rows = [("Term [en_plain]", "Term [en-medical]"), ("bruise", "contusion")]
    languages = "en-medical", "en-plain"
    assert entries(rows, *languages) == segments(rows, *languages) == [("contusion", "bruise")]
    assert words(rows, "en-medical") == ["contusion"]


def test_a_memory_may_have_facts_above_its_header_and_examples_as_segments():
    assert segments([("Source language", "English"), ("Example (en)", "Example (fr)"), *PAIRS]) == PAIRS


@pytest.mark.parametrize(
    "rows",
    [
        [("SourceTerm", "TargetTerm", "SourceLanguage", "TargetLanguage"), ("house", "Haus", "eng", "ger")],
        [("Entry", "Code", "Name", "Kind"), ("1", "en", "house", "Term"), ("1", "fr", "maison", "Term")],
    ],
)
def test_a_table_with_languages_in_its_rows_is_not_misread_as_a_memory(rows):
    with pytest.raises(InputError, match="no header names"):
        segments(rows)


@pytest.mark.parametrize("row", [("cat", "sun"), ("Save as", "Try it"), ("ID", "No")])
def test_words_that_look_like_codes_head_no_document(row):
    assert not named_languages([parse_label(cell, ("en",)) for cell in row], ("en",))


def test_groups_have_the_same_headers():
    rows = [("Part of speech", "Term [en]", "Term [fr]"), ("noun", "house", "maison")]
    assert read_groups(file(rows), "fr") == [("maison", "noun")]
