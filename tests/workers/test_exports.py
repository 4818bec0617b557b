import csv
import json
import re
import tracemalloc

import numpy as np
import openpyxl
import pytest
from gensim.models import KeyedVectors
from safetensors import safe_open
from translate.storage.tbx import tbxfile

from support.running import cli
from support.tbx_basic import TBX, validated
from wordbridge.formats import writers
from wordbridge.formats.exports import FORMATS, Entry
from wordbridge.formats.writers import Output
from wordbridge.translate import Translator


def from_tbx(path):
    for concept in validated(path.read_bytes()).iter(f"{TBX}conceptEntry"):
        source, *targets = (term.text for term in concept.iter(f"{TBX}term"))
        yield from ((source, target) for target in targets)


def from_translate_toolkit(path):
    for unit in tbxfile.parsefile(str(path)).units:
        _, *targets = (term.text for term in unit.xmlelement.iter("term"))
        assert (unit.target or None) == next(iter(targets), None)
        yield from ((unit.source, target) for target in targets)


def from_synonyms(path):
    """As Lucene reads them: split where no backslash stands before the mark, then unescape."""

    def split(text, mark):
        return re.findall(rf"((?:\\.|(?!{mark})[^\\])+)(?:{mark}|$)", text)

    for line in (line for line in lines(path) if not line.startswith("#")):
        (source,), targets = (
            [re.sub(r"\\(.)", r"\1", one).strip() for one in split(side, ",")] for side in split(line, "=>")
        )
        yield from ((source, target) for target in targets)


def lines(path):
    return path.read_text(encoding="utf-8-sig").splitlines()


READERS = {
    "tsv": (lambda path: [line.split("\t")[:2] for line in lines(path)], str),
    "muse": (lambda path: [line.split(" ") for line in lines(path)], lambda word: word.replace(" ", "_")),
    "csv": (lambda path: [row[:2] for row in csv.reader(lines(path)[1:])], lambda word: word.replace("=sum", "'=sum")),
    "jsonl": (lambda path: [(row["source"], row["target"]) for row in map(json.loads, lines(path))], str),
    "xlsx": (
        lambda path: [
            row[:2]
            for sheet in openpyxl.load_workbook(path, data_only=True)
            for row in sheet.iter_rows(min_row=2, values_only=True)
        ],
        str,
    ),
    "tbx": (from_tbx, str),
    "tbx-2008": (from_translate_toolkit, str),
    "solr": (from_synonyms, str),
}


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_holds_the_translators_answers_as_text(world, tmp_path, monkeypatch, form):
    monkeypatch.setattr(writers, "XLSX_ROWS", 1000)
    path, (read, written) = tmp_path / f"out{FORMATS[form].suffix}", READERS[form]
    cli(
        world.store,
        "induce",
        "en",
        "ru",
        "-k",
        2,
        "-o",
        path,
        *(["--format", form] if form in ("muse", "tbx-2008", "solr") else []),
    )
    answers = Translator.open("en", "ru", world.store.home).induce(world.en.words, 2)
    assert list(map(tuple, read(path))) == [
        (written(a.word), written(entry.word))
        for a in answers
        for entry in a.translations
        if form != "solr" or '"' not in (a.word, entry.word)  # Lucene cannot take punctuation alone.
    ]


@pytest.mark.parametrize("form", FORMATS)
def test_memory_does_not_grow_with_the_dictionary(tmp_path, form):
    def peak(count):
        tracemalloc.start()
        with (tmp_path / "out").open("wb") as stream:
            entries = (Entry(f"s{n}", f"t{n}", 0.5, None, "model") for n in range(count))
            stream.writelines(FORMATS[form].write(entries, Output("a", "b")))
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(1)
    assert peak(10_000) < peak(1000) + 600_000


@pytest.mark.parametrize("binary", [False, True])
def test_gensim_loads_the_aligned_vectors_and_the_map_reproduces_them(world, tmp_path, binary):
    cli(world.store, "export", "el", "en", "-o", tmp_path / "out", *["--binary"] * binary)
    en, el = (
        KeyedVectors.load_word2vec_format(tmp_path / "out" / f"{name}.{'bin' if binary else 'vec'}", binary=binary)
        for name in ("en", "el")
    )
    word = world.en.word(500)
    served = Translator.open("en", "el", world.store.home).translate(word, 5, "nn").translations
    assert [found for found, _ in el.similar_by_vector(en[word], 5)] == [entry.word for entry in served]

    def unit(rows):
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    with safe_open(tmp_path / "out" / "en.map.safetensors", "numpy") as stored:
        assert json.loads(stored.metadata()["recipe"]) == {"steps": ["unit", "center", "unit"], "layers": ["Linear"]}
        images = unit(unit(unit(world.en.vectors) - stored.get_tensor("mean.1")) @ stored.get_tensor("map.weight"))
    np.testing.assert_allclose(images, en.vectors, atol=1e-4)


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_can_list_the_words_that_got_no_answer(world, tmp_path, form):
    (tmp_path / "words.txt").write_text("café\nunheard\n")
    for flags in ([], ["--unanswered"]):
        result = cli(
            world.store,
            "induce",
            "en",
            "ru",
            "--words",
            tmp_path / "words.txt",
            "--format",
            form,
            "-o",
            tmp_path / "out",
            *flags,
        )
        with (tmp_path / "out").open("rb") as file:
            text = str(list(openpyxl.load_workbook(file).active.values)) if form == "xlsx" else file.read().decode()
        assert ("unheard" in text) == bool(flags) != ("--unanswered" in result.stderr)


def test_synonyms_are_escaped(tmp_path):
    pairs = [("#tag", "a, b"), ("x=>y", "c\\d")]
    (tmp_path / "out").write_bytes(
        b"".join(FORMATS["solr"].write((Entry(*pair, 0, 1, "model") for pair in pairs), Output("a", "b")))
    )
    assert list(from_synonyms(tmp_path / "out")) == pairs


@pytest.mark.parametrize(
    ("names", "tags"),
    [
        (("pt_br", "en_medical"), ["pt-BR", "en"]),
        (("zh-hant", "legal2"), ["zh-Hant", "und-x-legal2"]),
        (("en-old", "en-new"), ["en-x-en-old", "en-x-en-new"]),
    ],
)
def test_a_termbase_has_valid_language_tags(names, tags):
    text = b"".join(FORMATS["tbx"].write([Entry("a", "b", 0, 1, "model")], Output(*names))).decode()
    assert re.findall('<langSec xml:lang="(.*?)"', text) == tags


def test_an_empty_termbase_is_refused(world, server, tmp_path):
    (tmp_path / "words.txt").write_text("unheard\n")
    result = cli(
        world.store, "induce", "en", "ru", "--words", tmp_path / "words.txt", "-o", tmp_path / "out.tbx", code=1
    )
    assert "at least one" in result.stderr and not (tmp_path / "out.tbx").exists()
    assert (
        server.post(
            "/dictionary", json={"src": "en", "tgt": "ru", "words": ["unheard"], "format": "tbx-2008"}
        ).status_code
        == 422
    )
