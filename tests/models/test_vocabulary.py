import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordbridge.store.vocabulary import Vocabulary

DECOMPOSED = unicodedata.normalize("NFD", "café")
WORDS = ["US", DECOMPOSED, "us", "café", "Straße", "new york", "\u00a0", "cat", "catalog"]


@pytest.fixture(scope="module")
def vocabulary(tmp_path_factory):
    folder = tmp_path_factory.mktemp("words")
    Vocabulary.of(WORDS).write(folder)
    return Vocabulary.read(folder)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("us", "us"),
        (" us ", "us"),
        ("Us", "US"),
        ("café", DECOMPOSED),
        ("CAFÉ", DECOMPOSED),
        ("STRASSE", "Straße"),
        ("New  York", "new york"),
        ("\u00a0", "\u00a0"),
    ],
)
def test_matching(vocabulary, typed, stored):
    assert vocabulary[vocabulary.find(typed)] == stored


@pytest.mark.parametrize("typed", ["", " ", "cafe", "\ud800", "cat\ncatalog"])
def test_what_matches_nothing(vocabulary, typed):
    assert vocabulary.find(typed) is None


@given(st.text("catusné\n", max_size=3), st.integers(1, 10))
def test_completion_equals_a_scan(vocabulary, prefix, count):
    starts = (prefix, prefix.strip())
    assert vocabulary.complete(prefix, count) == [word for word in WORDS if word.startswith(starts)][:count]


@pytest.mark.parametrize(
    ("words", "typed", "stored"),
    [
        (["busse", "buße"], "Buße", "buße"),
        (["Polish", "polish"], "polish", "polish"),
        (["aujourd'hui"], "aujourd’hui", "aujourd'hui"),
        (["qu’il"], "QU'IL", "qu’il"),
        (["first"], "ﬁrst", "first"),
        (["abc"], "ＡＢＣ", "abc"),
        (["window"], "win\u00addow", "window"),
        (["ice_cream", "icecream"], "ice cream", "ice_cream"),
        (["online"], "on-line", "online"),
        (["ışık"], "IŞIK", "ışık"),
        (["izmir"], "İzmir", "izmir"),
        (["елка"], "ёлка", "елка"),
        (["молоко"], "молоко\u0301", "молоко"),
        (["well"], "we'll", None),
        (["papá", "mamá", "sofá"], "papa", None),
    ],
)
def test_the_closest_spelling_wins(tmp_path, words, typed, stored):
    Vocabulary.of(words).write(tmp_path)
    row = Vocabulary.read(tmp_path).find(typed)
    assert (None if row is None else words[row]) == stored
