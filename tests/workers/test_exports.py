import csv
import json
import tracemalloc
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from gensim.models import KeyedVectors
from safetensors import safe_open

from support.running import cli
from wordbridge.formats import exports
from wordbridge.formats.exports import FORMATS, Entry, Output
from wordbridge.translate import Translator

TBX = "{urn:iso:std:iso:30042:ed-2}"


def from_tbx(path):
    for concept in ElementTree.parse(path).iter(f"{TBX}conceptEntry"):
        source, *targets = (term.text for term in concept.iter(f"{TBX}term"))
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
}


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_holds_the_translators_answers_as_text(world, tmp_path, monkeypatch, form):
    monkeypatch.setattr(exports, "XLSX_ROWS", 1000)
    path, (read, written) = tmp_path / f"out{FORMATS[form].suffix}", READERS[form]
    cli(world.store, "induce", "en", "ru", "-k", 2, "-o", path, *(["--format", form] if form == "muse" else []))
    answers = Translator.open("en", "ru", world.store.home).induce(world.en.words, 2)
    assert list(map(tuple, read(path))) == [
        (written(a.word), written(entry.word)) for a in answers for entry in a.translations
    ]


@pytest.mark.parametrize("form", FORMATS)
def test_memory_does_not_grow_with_the_dictionary(tmp_path, form):
    def peak(count):
        tracemalloc.start()
        with (tmp_path / "out").open("wb") as stream:
            FORMATS[form].write(
                (Entry(f"s{n}", f"t{n}", 0.5, None, "model") for n in range(count)), Output(stream, "a", "b", tmp_path)
            )
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(1)
    assert peak(10_000) < peak(1000) + 300_000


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
