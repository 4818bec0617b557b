"""One analyser serves extraction, the matcher and lookups. No native speaker has checked the examples."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.memories import Memory, bitext_of, within
from support.running import cli
from wordbridge import training
from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.matching import respellings, spelling_key
from wordbridge.analysis.tokens import Tokens, cleaned
from wordbridge.glossary.database import Glossary
from wordbridge.store.vocabulary import Vocabulary
from wordbridge.terminology.checking import Check
from wordbridge.terminology.findings import SegmentPair
from wordbridge.terminology.termbase import Termbase, TermbaseEntry
from wordbridge.translate import Translator

SPELLINGS = [
    ("fr", "cœur", "coeur"),
    ("hi", "ज़रूरी", "जरूरी"),
    ("hi", "सम्बन्ध", "संबंध"),
    ("hi", "पाँच", "पांच"),
    ("vi", "hóa", "hoá"),
    ("vi", "thủy", "thuỷ"),
    ("th", "น้ำ", "น้\u0e4dา"),
    ("th", "น้ำ", "น\u0e4d้า"),
    ("fa", "کلید", "كليد"),
]


def problems(language, translation, target, state="approved"):
    check = Check(Termbase([TermbaseEntry("term", translation, state)], "en", language))
    return [one.problem for one in check.findings([SegmentPair(1, "", "A term.", target)])]


@pytest.mark.parametrize("word", ["C++", "Node.js", ".NET", "C#", "Q&A", "didn't", "max_size", "/usr/bin/env"])
def test_extraction_and_the_matcher_keep_the_same_words_whole(word):
    sentence = f"We use {word} here."
    assert word in Tokens(sentence).words and f" {word}" in analyzer_for("en").words(sentence)


@given(st.text("ab C.+'-_/ 中文 한글 ก่า<>`%1", max_size=40))
def test_words_lose_no_letter(text):
    sentence = cleaned(text)
    assert "".join(analyzer_for("en").words(sentence)).strip() == sentence


def test_a_contraction_is_no_term_and_has_no_pieces(tmp_path):
    lines = [
        f"The {thing} didn’t start, and we don't know why it isn't {number}."
        for thing in ("pump", "fan")
        for number in range(40)
    ]
    (tmp_path / "text.txt").write_text("\n".join(lines), encoding="utf-8")
    words = {word for one in training.terms("en", tmp_path / "text.txt") for word in one.term.split()}
    assert "pump" in words and not words & {"don", "didn", "isn", "don't", "didn't", "isn't"}


@pytest.mark.parametrize(("language", "one", "other"), SPELLINGS)
def test_two_spellings_are_one_word_everywhere(store, language, one, other):
    for listed, typed in ((one, other), (other, one)):
        assert problems(language, listed, f"{typed} .") == []
        assert Vocabulary.of(["x", listed]).find(typed) == 1
    glossary = Glossary(store, language, "en")
    (file := store.home.parent / "own.tsv").write_text(f"{one}\twidget\n", encoding="utf-8")
    training.import_glossary(language, "en", file, home=store.home)
    assert glossary.entries(search=other)[0] == 1
    assert Translator.open(language, "en", store.home).translate(other).translations[0].word == "widget"


@given(st.text("oeœaیيکكंन्दम्ब", max_size=8))
def test_a_respelling_has_the_same_key(word):
    assert {spelling_key(one) for one in respellings(word)} <= {spelling_key(word)}


@pytest.mark.parametrize(
    ("language", "translation", "used", "other"),
    [
        ("ar", "كتاب", "هذا لكتابها", "هذا مكتب"),
        ("ar", "رسالة", "وبرسالتك", "رسم"),
        ("he", "מסמך", "וכשהמסמך", "סמכות"),
        ("hu", "szó", "a szavakat", "a szoba"),
        ("hu", "hatalom", "a hatalmát", "a határ"),
        ("fi", "laukku", "käsilaukussa", "laulu"),
        ("fi", "ilmoitus", "ilmoituksiasi", "ilma"),
        ("ko", "만들다", "폴더를 만듭니다", "폴더 만화"),
        ("ko", "보내다", "메일을 보냈습니다", "메일 보기"),
        ("ko", "메라", "메라를", "카메라맨"),
        ("ta", "புத்தகம்", "பாடப்புத்தகங்களை", "புதிய"),
        ("pl", "karta graficzna", "z graficzną kartą", "z kartą"),
        ("cs", "kyselina sírová", "sírové kyseliny", "kyseliny"),
        ("de", "abgleichen", "Abgeglichene Konten", "Abgelehnte Konten"),
        ("zu", "izulu", "ezulwini", "ezweni"),
    ],
)
def test_check_finds_a_term_under_its_affixes_and_not_in_another_word(language, translation, used, other):
    assert problems(language, translation, used) == [] and problems(language, translation, other) == ["missing"]


@pytest.mark.parametrize(
    ("language", "marked", "alone"),
    [
        ("ar", ["والأعراض", "والأعراض", "للأعراض", "بالأعراض"], "الأعراض"),
        ("he", ["והמסמך", "במסמך", "למסמך", "המסמך"], "מסמך"),
        ("hi", ["लक्षणों"] * 4, "लक्षण"),
        ("ta", ["நோய்க்கிருமியின்", "நோய்க்கிருமியை", "நோய்க்கிருமிக்கு"], "நோய்க்கிருமி"),
        ("zu", ["ezulwini"] * 3, "izulu"),
        ("ko", ["증상을", "증상이", "증상은", "증상의"], "증상"),
    ],
)
def test_a_memory_gives_the_term_without_its_sentences_markers(language, marked, alone):
    memory = Memory(60, 10)
    pairs = memory.pairs(150) + [pair for form in marked for pair in within(memory, "widget", form, 1)]
    bitext = bitext_of(pairs, memory.function_words, ("xa", language))
    assert bitext.phrase(0, "widget").renderings()[0].text == alone
    assert bitext.phrase(1, alone).count() == len(marked)


def test_forms_that_the_segments_show_are_one_word_and_less_sure_in_an_unknown_language():
    memory = Memory(60, 10)
    plain = bitext_of(memory.pairs(150) + within(memory, "widget", "штукан", 12), memory.function_words)
    forms = [pair for ending in ("", "ыл", "эмэ") for pair in within(memory, "widget", f"штукан{ending}", 4)]
    phrase = bitext_of(memory.pairs(150) + forms, memory.function_words).phrase(0, "widget")
    (only,) = phrase.renderings()
    assert (only.text, phrase.count(only.opposite)) == ("штукан", 12)
    assert only.confidence < plain.phrase(0, "widget").renderings()[0].confidence


def test_most_segments_outvote_a_unit_that_is_only_the_term():
    memory = Memory(60, 10)
    others = [
        pair
        for number, word in enumerate(["рейтер"] * 10 + list("абвгдежзиклмнопр"))
        for pair in within(memory, "tab", word * (1 + 3 * (number > 9)), 1)
    ]
    pairs = [*memory.pairs(150), ("Tab", "Табулятор"), ("tab", "табулятор"), *others]
    assert bitext_of(pairs, memory.function_words).phrase(0, "tab").renderings()[0].text == "рейтер"


def test_a_lookup_guesses_a_term_under_its_affixes(store, tmp_path):
    (tmp_path / "own.tsv").write_text("حساب\taccount\n", encoding="utf-8")
    training.import_glossary("ar", "en", tmp_path / "own.tsv", home=store.home)
    answer = Translator.open("ar", "en", store.home).translate("ولحسابك", guess=True)
    assert (answer.basis, answer.translations[0].word) == ("affixes", "account")


def test_rejecting_a_dictionary_form_covers_its_inflections_unless_one_is_approved(store):
    sources, targets = ["mask", "masks", "key", "keys"], ["masque", "masques", "clef", "clefs"]
    vectors = [[1, 0.1, 0, 0], [1, 0, 0.1, 0], [0, 0.1, 0, 1], [0, 0, 0.1, 1]]
    for name, words in (("en", sources), ("fr", targets)):
        training.add(name, vectors, words=words, home=store.home)
    pairs = list(zip(sources, targets, strict=True))
    training.train("en", "fr", pairs, method="procrustes", force=True, home=store.home)

    def offered(word):
        translator = Translator.open("en", "fr", store.home)
        expanded = {one.word for one in translator.expand(word).terms[0].alternatives}
        return {one.word for one in translator.translate(word, 2).translations}, expanded

    cli(store, "glossary", "reject", "en", "fr", "mask", "masque")
    cli(store, "glossary", "reject", "en", "fr", "keys", "clefs")
    assert not any(words & {"masque", "masques"} for word in ("mask", "masks") for words in offered(word))
    assert offered("key")[0] == {"clef", "clefs"} and offered("keys")[0] & {"clef", "clefs"} == {"clef"}
    assert problems("fr", "clefs", "la clef", "rejected") == [] and problems("fr", "clef", "les clefs", "rejected")
    cli(store, "glossary", "approve", "en", "fr", "masks", "masques")
    assert offered("masks")[0] & {"masque", "masques"} == {"masques"}


@pytest.mark.parametrize(("language", "word"), [("el", "της"), ("de", "außer"), ("zh-tw", "這個"), ("tr", "İÇİN")])
def test_frequencies_are_found_under_wordfreqs_own_spelling(language, word):
    assert analyzer_for(language).frequencies.share(word) > 5e-5


@pytest.mark.parametrize("language", ["zh", "zh-tw"])
def test_traditional_chinese_is_not_taken_for_japanese(tmp_path, language):
    lines = [f"這個風力發電機組的葉片會隨著風速變化而調整角度，發電機組則將電力送往第{n}號變電所。" for n in range(30)]
    (tmp_path / "text.txt").write_text("\n".join(lines), encoding="utf-8")
    assert any("發電" in one.term for one in training.terms(language, tmp_path / "text.txt"))
