"""Words as they stand in a text, and a pair that starts from CLDR. The vectors are generated, under real words."""

import numpy as np
import pytest

from support import worlds
from wordbridge import training
from wordbridge.analysis.separators import with_separators_of
from wordbridge.analysis.transliteration import in_script_of
from wordbridge.sources.cldr import _names, cldr_pairs
from wordbridge.store.home import Store
from wordbridge.store.vocabulary import Vocabulary
from wordbridge.translate import Translator

WORDS = [
    *(("man", "homme"), ("season", "saison"), ("did", "fait"), ("is", "est"), ("us", "nous"), ("email", "email")),
    *(("the", "le"), ("california", "californie"), ("saturday", "samedi"), ("monday", "lundi"), ("not", "pas")),
    *(("thursday", "jeudi"), ("sweden", "suède"), ("scotland", "écosse"), ("students", "étudiants")),
    *(("isn't", "nest"), ("2,500", "2,500")),
]
STRAYS = ["la", "les", "des", "une", "dans", "qui", "sur", "avec", "sont"]


def named(tongue, words):
    for meaning, word in words.items():
        tongue.words[tongue.rows[meaning]] = word


def planted(names, pairs, count=900, noise=0.2):
    """Returns two languages whose last meanings have these real words."""
    points = worlds.meanings(count, 24, np.random.default_rng(3))
    scripts = worlds.LATIN, worlds.CYRILLIC if names[1] == "ru" else worlds.LATIN
    tongues = [worlds.tongue(points, letters, seed, noise) for seed, letters in enumerate(scripts)]
    for side, tongue in enumerate(tongues):
        tongue.words[:] = [f"{word}zq" if tongue.words[0].isascii() else f"{word}щъ" for word in tongue.words]
        named(tongue, {count - 1 - place: pair[side] for place, pair in enumerate(pairs)})
    return tongues


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("running") / "store")
    en, fr = planted(("en", "fr"), WORDS)
    named(fr, {800: "ne"})
    fr.vectors[fr.rows[800]] = fr.vectors[fr.words.index("pas")] + 0.2 * fr.vectors[fr.rows[800]]
    # French's commonest words also stand late in the English vocabulary, all in one corner.
    corner = np.random.default_rng(0).normal(size=24)
    for place, word in enumerate(STRAYS):
        fr.words[place], en.words[500 + place] = word, word
        en.vectors[500 + place] = corner + 0.1 * en.vectors[500 + place]
    fr.vectors[:2] = fr.vectors[fr.words.index("le")] + 0.2 * fr.vectors[:2]
    for name, tongue in (("en", en), ("fr", fr)):
        tongue.add(store, name)
    seeds = [*worlds.pairs(en, fr, range(150, 400)), ("us", "nous"), ("email", "email"), ("la", "la"), ("sur", "sur")]
    training.train("en", "fr", seeds, home=store.home)
    return store.home


def first(home, direction, word, **options):
    return Translator.open(*direction.split("-"), home).translate(word, **options).translations[0]


def test_a_word_that_has_strayed_is_no_translation(home):
    french = Translator.open("fr", "en", home)
    assert [first(home, "fr-en", word).word for word in ("la", "les")] == ["the", "the"]
    assert not {one.word for word in STRAYS for one in french.translate(word).translations} & set(STRAYS)
    assert (first(home, "en-fr", "email").word, first(home, "en-fr", "email").confidence) == ("email", 1)
    assert french._direction.overrides.withheld() == {"la": ["la"], "sur": ["sur"]}


@pytest.mark.parametrize(
    ("direction", "typed", "expected"),
    [
        ("en-fr", "season,", "saison"),
        ("en-fr", '"season"', "saison"),
        ("en-fr", "<b>season</b>", "saison"),
        ("en-fr", "students'", "étudiants"),
        ("en-fr", "man’s", "homme"),
        ("fr-en", "L’homme.", "man"),
        ("en-fr", "Monday", "lundi"),
        ("en-fr", "Scotland", "écosse"),
        ("en-fr", "didn't", "fait pas"),
        ("en-fr", "“Didn't", "fait pas"),
        ("fr-en", "n'est", "not is"),
        ("en-fr", "US", "US"),
        ("en-fr", "SEASON", "saison"),
    ],
)
def test_a_known_word_is_found_as_it_stands(home, direction, typed, expected):
    translator = Translator.open(*direction.split("-"), home)
    for guess in (False, True):
        answer = translator.translate(typed, guess=guess)
        assert (answer.word, answer.translations[0].word) == (typed, expected)
    assert translator.translate_at_once(typed, 10) in (None, translator.translate(typed))


@pytest.mark.parametrize("word", ["isn't", "2,500"])
def test_a_known_contraction_or_number_needs_no_thread(home, word):
    translator = Translator.open("en", "fr", home)
    expected = translator.translate(word)
    assert translator._direction.tag and translator.translate_at_once(word, 10) == expected


def test_an_acronym_is_never_as_sure_as_the_entry_that_it_spells(home):
    assert max(one.confidence for one in Translator.open("en", "fr", home).translate("US").translations) <= 0.25


def test_a_translation_is_displayed_in_its_usual_case(home):
    entries = [first(home, *asked) for asked in (("en-fr", "california"), ("fr-en", "samedi"), ("en-fr", "saturday"))]
    assert [(one.word, one.display) for one in entries] == [
        ("californie", "Californie"),
        ("saturday", "Saturday"),
        ("samedi", None),
    ]
    bulk = Translator.open("fr", "en", home).induce(["samedi"] * 9, 1)
    assert {answer.translations[0].display for answer in bulk} == {"Saturday"}


def test_an_unknown_name_is_no_typo_for_another_name(home):
    speller = Translator.open("en", "fr", home)._direction._speller
    assert speller.misspelled("Scotlund") is None
    assert [speller.misspelled(word).parts for word in ("scotlund", "Studemts")] == [["scotland"], ["students"]]


def test_a_day_that_the_vocabulary_lacks_is_guessed_from_cldr(home):
    assert first(home, "en-fr", "Wednesday", guess=True).word == "mercredi"


def test_a_number_gets_the_targets_separators(home):
    assert first(home, "en-fr", "1,500", guess=True).word == "1\u202f500"


@pytest.mark.parametrize(
    ("number", "source", "target", "expected"),
    [
        ("1,500.25", "en", "de", "1.500,25"),
        ("1 500,5", "fr", "en", "1,500.5"),
        ("3.5%", "en", "fr", "3,5%"),
        *((same, "en", "fr", same) for same in ("1500", "1.2.3", "31.12.2020", "1,5")),
        ("1,500", "en", "xq", "1,500"),
    ],
)
def test_only_a_number_of_the_source_language_changes(number, source, target, expected):
    assert with_separators_of(number, source, target) == expected


@pytest.mark.parametrize(
    ("name", "language", "expected"),
    [("Kieran", "ru", "Киеран"), ("Kieran", "el", "Κιεράν"), ("Кавано", "fr", "Kavano"), ("Kieran", "fr", "Kieran")],
)
def test_a_name_is_written_in_a_languages_script(name, language, expected):
    assert in_script_of(name, language).replace("ά", "α") == expected.replace("ά", "α")


def test_cldr_pairs_any_two_languages():
    words = ["jeudi", "suède", "grenouille", "xyz"], ["xyz", "frosch", "schweden", "donnerstag"]
    pairs = cldr_pairs(("fr-medical", "de"), tuple(map(Vocabulary.of, words)))
    assert set(pairs) == {(0, 3), (1, 2), (2, 1)} and pairs[0, 3] > pairs[1, 2]
    assert cldr_pairs(("xa", "de"), tuple(map(Vocabulary.of, words))) == {}


def test_a_pair_with_no_dictionary_starts_from_cldr_and_never_serves_it_as_the_users(store):
    english, russian = _names("en"), _names("ru")
    both = {english[key].lower(): russian[key].lower() for key in english.keys() & russian.keys()}
    pairs = sorted({two: one for one, two in sorted(both.items()) if one.isalpha() and two.isalpha()}.items())[:300]
    pairs = [pair[::-1] for pair in pairs]
    en, ru = planted(("en", "ru"), pairs)
    for name, tongue in (("en", en), ("ru", ru)):
        tongue.add(store, name)
    result = training.train("en", "ru", home=store.home)
    assert result.verdict == "good" and "estimate" in result.reasons[0]
    assert not any("elf-learning" in note for note in result.notes)
    translator, tested = Translator.open("en", "ru", store.home), dict(worlds.pairs(en, ru, range(500)))
    entries = [answer.translations[0] for answer in translator.induce([*tested, pairs[0][0]], 1)]
    assert sum(entry.word == right for entry, right in zip(entries, tested.values(), strict=False)) > 450
    assert {entry.origin for entry in entries} == {"model"} and all(0 < one.confidence < 1 for one in entries)

    guessed = translator.translate("Kieran", guess=True)
    assert (guessed.status, guessed.basis, guessed.translations[0].word) == ("guessed", "transliteration", "Киеран")
    back = Translator.open("ru", "en", store.home)
    assert back.translate("Пхеньян", guess=True).translations[0].word == "Pyongyang"
    assert back.translate("Кавановым", guess=True).translations[0].word == "Kavanov"
