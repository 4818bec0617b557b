import bz2
import gzip
import io
import lzma
import pickle
import re
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordbridge.errors import InputError, TooLargeError
from wordbridge.formats import vectors
from wordbridge.formats.vectors import VectorReader

WORDS = ["the", "кот", "café", "1990", '"', *(f"w{number}" for number in range(55))]
VALUES = np.random.default_rng(0).normal(size=(60, 4)).round(4).astype(np.float32)
HEADER = "60 4\n"


def lines(words=WORDS, after_key=" ", end="\n"):
    return [
        f"{word}{after_key}{' '.join(f'{v:.4f}' for v in row)}{end}" for word, row in zip(words, VALUES, strict=True)
    ]


def text(**how):
    return "".join(lines(**how))


def binary(end=b"\n", words=WORDS):
    return HEADER.encode() + b"".join(
        word.encode() + b" " + row.tobytes() + end for word, row in zip(words, VALUES, strict=True)
    )


def read(data, max_words=1000, **options):
    stream = io.BufferedReader(io.BytesIO(data if isinstance(data, bytes) else data.encode()))
    reader = VectorReader(stream, "x.vec", max_words, **options)
    batches = list(reader)
    return [word for words, _ in batches for word in words], np.vstack([rows for _, rows in batches]), reader.warnings


FORMS = {
    "word2vec text": HEADER + text(),
    "fastText": HEADER + text(end=" \n"),
    "GloVe": text(),
    "binary": binary(),
    "binary without newlines": binary(b""),
    "tab after the key": HEADER + text(after_key="\t"),
    "CRLF": (HEADER + text(end=" \n")).replace("\n", "\r\n"),
    "byte-order mark": "\ufeff" + HEADER + text(),
    "GloVe with a byte-order mark": "\ufeff" + text(),
    "blank lines": "\n" + HEADER + text(end="\n\n"),
    "no last newline": HEADER + text().rstrip(),
    "a comma after the key": text(after_key=", "),
    "CSV": text().replace(" ", ","),
    "CSV with semicolons": text().replace(" ", ";").rstrip(),
    "CSV with quoted values": re.sub(r" (\S+)", r',"\1"', text()),
    "CSV with column names": "word,0,1,2,3\r\n" + text(end="\r\n").replace(" ", ","),
    "doubled spaces": HEADER + text().replace(" ", "  "),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("chunk", [300, 2**20])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_result(form, chunk, pack, monkeypatch):
    monkeypatch.setattr(vectors, "FIRST_CHUNK_BYTES", chunk)
    data = FORMS[form]
    words, values, warnings = read(pack(data if isinstance(data, bytes) else data.encode()))
    assert (words, warnings) == (WORDS, [])
    np.testing.assert_array_equal(values, VALUES)


@pytest.mark.parametrize("header", [HEADER, ""])
@pytest.mark.parametrize(
    "key", [*(f"a{s}b" for s in "\u00a0\u2009\u0085\u2028\u3000"), "\u00a0", "new york", "web 2.0", ". . ."]
)
def test_odd_keys_stay_whole(key, header):
    words = [key, *WORDS[1:]]
    assert read(header + text(words=words))[0] == words


@given(
    st.lists(
        st.text(st.characters(exclude_categories=["Cs", "Cc"], exclude_characters=" "), min_size=1),
        min_size=60,
        max_size=60,
        unique=True,
    )
)
def test_any_tokens_survive(words):
    assert read(HEADER + text(words=words))[0] == words


def test_the_first_of_a_repeated_key_stays():
    words, values, (warning,) = read(HEADER + text(words=[*WORDS[:59], "кот"]))
    assert words == WORDS[:59]
    np.testing.assert_array_equal(values, VALUES[:59])
    assert "1 row with a repeated word" in warning and "line 61" in warning


BAD_ROWS = [
    b"x nan 1 1 1",
    b"x inf 1 1 1",
    b"x 1e99 1 1 1",
    b"x 0 0 0 0",
    b"x 1 2 3",
    b"x 0.1234 1 2 3 4",
    b"\xff\xfe 1 2 3 4",
    b"x a b c d",
]


@pytest.mark.parametrize("bad", BAD_ROWS)
def test_a_bad_row_is_skipped_and_named(bad):
    rows = [line.encode() for line in lines()]
    rows[7] = bad + b"\n"
    words, _, (warning,) = read(HEADER.encode() + b"".join(rows))
    assert words == WORDS[:7] + WORDS[8:]
    assert "skipped 1 row" in warning and warning.endswith("line 9")


@pytest.mark.parametrize("bad", BAD_ROWS)
def test_many_bad_rows_are_refused(bad):
    with pytest.raises(InputError, match=r"x\.vec: 30 rows .* line 62, 63"):
        read(b"90 4\n" + text().encode() + (bad + b"\n") * 30)


@pytest.mark.parametrize("declared", [58, 62])
def test_a_header_that_is_slightly_off_warns(declared):
    words, _, (warning,) = read(f"{declared} 4\n" + text())
    assert words == WORDS and f"declares {declared} rows" in warning


@pytest.mark.parametrize("data", [(HEADER + text())[:700].encode(), binary()[:500], gzip.compress(binary())[:600]])
def test_a_cut_file_is_refused(data):
    with pytest.raises(InputError, match="cut off"):
        read(data)


def test_it_stops_at_the_limit_and_does_not_judge_the_rest():
    words, _, warnings = read("5000 4\n" + text() + "junk\n" * 100, max_words=10)
    assert (words, warnings) == (WORDS[:10], [])


@pytest.mark.parametrize("encoding", ["utf-16", "cp1251"])
def test_another_encoding_must_be_named(encoding):
    words = [f"кот{number}" for number in range(60)]
    data = (HEADER + text(words=words)).encode(encoding)
    with pytest.raises(InputError, match="--encoding"):
        read(data)
    assert read(data, encoding=encoding)[0] == words


@pytest.mark.parametrize(
    "data", ["", "\n\n", "cat\tкот\ndog\tпёс\n", "a,1,2\nb,3,4\n", "5 99999\n", HEADER, bytes(range(256))]
)
def test_what_is_no_vector_file_is_refused(data):
    with pytest.raises(InputError, match=r"x\.vec"):
        read(data)


def test_limits():
    with pytest.raises(TooLargeError, match="limit of 100,000 bytes"):
        read(gzip.compress(text().encode() + b"\n" * 10**7), max_bytes=100_000)
    with pytest.raises(TooLargeError, match="row is longer"):
        read(HEADER + "x" * 2**22)


def zipped(data, *others):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("x.vec", "__MACOSX/._x.vec", *others):
            archive.writestr(name, data)
    return stream.getvalue()


@pytest.mark.parametrize("pack", [bz2.compress, lzma.compress, zipped])
def test_other_packings(pack):
    packed = pack(binary())
    assert read(packed)[0] == WORDS
    with pytest.raises(InputError, match="cut off"):
        read(packed[: len(packed) // 2])


@pytest.mark.parametrize("end", [b"\n", b""])
@pytest.mark.parametrize("chunk", [300, 2**20])
def test_phrases_as_binary_keys(end, chunk, monkeypatch):
    monkeypatch.setattr(vectors, "FIRST_CHUNK_BYTES", chunk)
    words = [
        f"{word} {more}" if n % 3 == 2 else word
        for n, word in enumerate(WORDS)
        for more in [("york", "de la", "Йорк", "2")[n % 4]]
    ]
    found, values, warnings = read(binary(end, words))
    assert (found, warnings) == (words, [])
    np.testing.assert_array_equal(values, VALUES)


def test_a_keys_own_commas_stay():
    words = ["1,000", ",", "new york", *WORDS[3:]]
    assert read(text(words=words, after_key=", "))[0] == read(text(words=words))[0] == words


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("".join(line.partition(" ")[2] for line in lines()), "no words"),
        (HEADER + "".join(line.partition(" ")[2] for line in lines()), "no words"),
        ("".join(line.partition(" ")[2].replace(" ", ",") for line in lines()), "no words"),
        (pickle.dumps({"vectors": VALUES}), "save_word2vec_format"),
        ("It was a dark night.\nThe rain fell in 1990, and so on.\n" * 30, "--text"),
        (zipped(b"a", "y.vec"), "2 files"),
        (HEADER + text().replace(".", ","), "written like 0.25"),
    ],
    ids=range(7),
)
def test_other_things_are_refused_by_their_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)
