"""From a memory or from translated documents to a glossary: on the command line and in Python."""

import random
import shutil
from types import SimpleNamespace

import openpyxl
import pytest

from support.memories import Memory, files_with, within, written
from support.running import cli, cli_json
from wordbridge import training
from wordbridge.errors import FailedRunError, InputError
from wordbridge.store.home import Store
from wordbridge.translate import Translator


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """A memory of 250 units, of which the 101st to the 130th are misaligned, and its store."""
    folder, memory = tmp_path_factory.mktemp("client"), Memory(80, 15)
    pairs = memory.pairs(236) + within(memory, "widget", "штука", 9) + within(memory, "widget", "вещица", 3)
    pairs += [*within(memory, "rarity", "редкость", 1), ("Power Plant", "Электростанция")]
    pairs[100:130] = [(pairs[place][0], pairs[place + 1][1]) for place in range(100, 130)]
    store = Store(folder / "store")
    said = cli(store, "extract", "xa", "xb", written(folder / "client.tmx", pairs), "-o", folder / "terms.xlsx").stderr
    return SimpleNamespace(folder=folder, memory=memory, pairs=pairs, store=store, said=said)


@pytest.fixture
def again(client, store):
    shutil.copytree(client.store.home, store.home)
    return store


def test_a_small_memory_gives_a_workbook_and_its_misaligned_run_is_named(client):
    assert "Verdict: good" in client.said and "client.tmx, units 101 to 130" in client.said
    header, *rows = openpyxl.load_workbook(client.folder / "terms.xlsx").active.values
    rows = {row[0]: dict(zip(header, row, strict=True)) for row in rows}
    known = client.memory.words | client.memory.phrases
    right = [rows[term]["target"] == known[term] for term in rows.keys() & known.keys()]
    assert len(right) > 40 and sum(right) > 0.9 * len(right)
    widget = rows["widget"]
    assert (widget["target"], widget["segments"], widget["other_candidates"]) == ("штука", "9 of 12", "вещица (3)")
    assert (widget["source_example"], widget["target_example"]) in client.pairs
    assert widget["source_document"] == "client.tmx" and widget["confidence"] > 0.5


def test_any_phrase_of_the_segments_is_answered_from_them(client):
    translator = Translator.open("xa", "xb", client.store.home)
    assert translator.translate("rarity").status == "unknown"
    for phrase, translation in [("rarity", "редкость"), ("Power Plant", "Электростанция")]:
        answer = translator.translate(phrase, guess=True, mutual=True, min_confidence=0.1)
        assert (answer.basis, answer.segments, answer.translations[0].word) == ("segments", 1, translation)
    assert translator.translate("nowhere", guess=True).segments is None


def test_the_glossary_rules_over_the_segments_and_is_counted_in_them(again):
    cli(again, "glossary", "approve", "xa", "xb", "widget", "вещица")
    cli(again, "glossary", "reject", "xa", "xb", "widget", "штука")
    (only,) = Translator.open("xa", "xb", again.home).translate("widget").translations
    assert (only.word, only.origin, only.segments) == ("вещица", "dictionary", 3)


def test_the_concordance_marks_both_sides(client):
    found = cli_json(client.store, "concordance", "xb", "xa", "вещица")
    assert (found["segments"], found["translations"]) == (3, [{"word": "widget", "segments": 3}])
    lines = cli(client.store, "concordance", "xa", "xb", "widget", "вещица", "--offset", 1).stdout.splitlines()
    source, target = client.pairs[246]
    marked = [source.replace("widget", "[widget]"), target.replace("вещица", "[вещица]")]
    assert len(lines) == 2 and lines[0].split("\t") == [*marked, str(client.folder / "client.tmx"), "247"]


def test_more_files_join_the_earlier_ones_and_the_changes_are_told(client, again, tmp_path):
    unchanged = training.extract("xa", "xb", client.folder / "client.tmx", home=again.home)
    assert unchanged.version == client.store.pair("xa", "xb").id
    more = within(client.memory, "widget", "вещица", 30) + within(client.memory, "gadget", "прибор", 20)
    glossary = [(f"far{number}", f"даль{number}") for number in range(40)]
    found = training.extract("xa", "xb", written(tmp_path / "more.tmx", more), dictionary=glossary, home=again.home)
    assert found.segments == unchanged.segments + 50 and "gadget" in found.new_terms
    assert found.changed["widget"] == ("штука", "вещица")
    notes = " ".join(found.notes)
    assert "They join" in notes and "client.tmx" in notes and "hardly any of its 40 pairs" in notes


def test_a_swapped_or_foreign_glossary_is_refused_and_nothing_is_added(client, again, tmp_path):
    more, words = written(tmp_path / "more.tmx", client.memory.pairs(20)), client.memory.words
    for glossary in ([pair[::-1] for pair in words.items()], [(word, f"ξένο{word}") for word in words]):
        with pytest.raises(InputError, match="swap"):
            training.extract("xa", "xb", more, dictionary=glossary, home=again.home)
    assert [one.id for one in again.pair_shelf("xa", "xb").versions()] == [client.store.pair("xa", "xb").id]
    assert again.glossaries() == []


@pytest.mark.parametrize("spoil", [lambda own: own[1:] + own[:1], lambda own: random.Random(0).sample(own, len(own))])
def test_a_misaligned_or_shuffled_memory_fails_and_leaves_nothing(client, store, tmp_path, spoil):
    sources, targets = map(list, zip(*client.memory.pairs(200), strict=True))
    with pytest.raises(FailedRunError, match="do not translate each other"):
        training.extract(
            "xa", "xb", written(tmp_path / "bad.tmx", zip(sources, spoil(targets), strict=True)), home=store.home
        )
    assert store.pairs() == [] and not files_with(store.home, sources[0][:-1])


def test_one_path_must_be_bilingual(client, own_store, tmp_path):
    (tmp_path / "plain.txt").write_text("One language only.")
    assert "give two paths" in cli(own_store, "extract", "xa", "xb", tmp_path / "plain.txt", code=1).stderr
    assert "wordbridge extract" in cli(own_store, "concordance", "en", "ru", "cat", code=1).stderr


def test_add_and_train_pair_documents_by_content_and_use_the_untranslated_rest(store, tmp_path):
    memory = Memory(130, 15)
    documents = [memory.pairs(130) for _ in range(5)]
    documents[3] += within(memory, "gadget", "прибор", 20)
    for side, (name, numbers) in enumerate([("xa", (0, 1, 2, 3)), ("xb", (2, 4, 0, 1))]):
        (tmp_path / name).mkdir()
        for place, number in enumerate(numbers):
            lines = [pair[side] for line, pair in enumerate(documents[number]) if not side or line % 25]
            (tmp_path / name / f"{place}.txt").write_text("\n\n".join(lines), encoding="utf-8")
        training.add(name, text=tmp_path / name, home=store.home)
    notes = " ".join(training.train("xa", "xb", home=store.home).notes)
    assert "3 of 4 documents paired" in notes and "xa/3.txt" in notes and "xb/1.txt" in notes
    translator = Translator.open("xa", "xb", store.home)
    answers = [one for one in translator.induce(memory.phrases, 1, guess=True) if one.segments]
    assert sum(one.translations[0].word == memory.phrases[one.word] for one in answers) >= 13
    outside = translator.translate("gadget")
    assert outside.segments is None and outside.translations[0].confidence is not None
