"""A pair owns its documents: nothing mixes, a wrong file comes out again, and a model is made only if needed."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest

from support.memories import Memory, files_with, tmx, within, written
from support.running import WORDBRIDGE, cli, cli_json, eventually, refusal, serving, train
from wordbridge import training
from wordbridge.alignment import weights
from wordbridge.errors import ConflictError, WordbridgeError
from wordbridge.flows.memories import extracting, linking
from wordbridge.memory.memory import Memory as OpenMemory
from wordbridge.store.home import Store
from wordbridge.store.manifests import PairManifest
from wordbridge.translate import Translator

SECRET = "zorblat"


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """A store with acme.tmx in xa/xb, and another client's file that is not in it."""
    folder, memory = tmp_path_factory.mktemp("acme"), Memory(60, 10)
    pairs = memory.pairs(200) + within(memory, "widget", "штука", 9)
    store, path = Store(folder / "store"), written(folder / "acme.tmx", pairs)
    training.extract("xa", "xb", path, home=store.home)
    others = Memory(60, 10, seed=1)
    other_pairs = others.pairs(150) + within(others, SECRET, "зорблат", 9)
    other = written(folder / "other.tmx", other_pairs)
    return SimpleNamespace(memory=memory, pairs=pairs, path=path, store=store, other=other, other_pairs=other_pairs)


@pytest.fixture
def acme(first, store):
    shutil.copytree(first.store.home, store.home)
    return store


def names(store, source="xa", target="xb"):
    return [one.name.rpartition("/")[2] for one in training.documents(source, target, home=store.home)]


def best(store, word, source="xa", target="xb"):
    found = Translator.open(source, target, store.home).translate(word, guess=True).translations
    return found[0].word if found else None


def test_a_pair_has_only_its_own_documents_and_replace_touches_no_other(first, acme, tmp_path):
    third = written(tmp_path / "third.tmx", first.other_pairs, "xa", "xc")
    for flags in ((), ("--replace",)):
        sheet = cli(acme, "extract", "xa", "xc", third, *flags).stdout
        assert SECRET in sheet and "widget" not in sheet
        assert cli_json(acme, "concordance", "xa", "xb", "widget")["segments"] == 9
    assert (names(acme), names(acme, "xa", "xc"), acme.languages()) == (["acme.tmx"], ["third.tmx"], [])
    assert "--tgt xb" in refusal(acme, "terms", "xa")
    assert SECRET in cli(acme, "terms", "xa", "--tgt", "xc").stdout and "штука" in cli(acme, "terms", "xb").stdout
    (line,) = cli(acme, "documents", "xb", "xa", "--json").stdout.splitlines()
    assert json.loads(line).keys() >= {"id", "name", "added"} and json.loads(line)["segments"] == 209


def test_runs_at_once_lose_nothing(first, store, tmp_path):
    third = written(tmp_path / "third.tmx", first.other_pairs, "xa", "xc")
    commands = [("xb", first.path), ("xb", first.other), ("xc", third)]
    runs = [
        subprocess.Popen([*WORDBRIDGE, "extract", "xa", *one, "--home", store.home], stdout=subprocess.DEVNULL)
        for one in commands
    ]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert (sorted(names(store)), names(store, "xa", "xc")) == (["acme.tmx", "other.tmx"], ["third.tmx"])


# Imports once, and then forks a run for each stage that kills itself there.
KILLED_AT_EACH_STAGE = """
import os, signal, sys
from itertools import count
from pathlib import Path
from wordbridge import training
from wordbridge.flows.machine import Machine
from wordbridge.flows.memories.extracting import extract
from wordbridge.flows.memories.requests import Extraction
from wordbridge.flows.training.run import Dictionary
from wordbridge.progress import Progress
from wordbridge.sources.documents import Given
from wordbridge.store.home import Store

home, path = sys.argv[1:]

class Killing(Progress):
    def __init__(self, number):
        self.number, self.stages = number, []
    def update(self, stage, fraction):
        self.stages += [stage] * (stage not in self.stages)
        if len(self.stages) > self.number:
            print(stage, flush=True)
            os.kill(os.getpid(), signal.SIGKILL)

for number in count():
    if not os.fork():
        dictionary = Dictionary.of([("zorblat", "зорблат")])
        run = Extraction("xa", "xb", files=[Given(Path(path), path)], dictionary=dictionary)
        extract(Store(home), run, Machine(), Killing(number), None)
    os.wait()
    assert len(training.documents("xa", "xb", home=home)) == 1 and not Store(home).glossaries()
    if "publishing" in Path(home, "..", "stages").read_text():
        break
"""


def test_a_run_that_is_killed_at_any_stage_leaves_the_documents_as_they_were(first, acme, tmp_path):
    with (tmp_path / "stages").open("w") as stages:
        subprocess.run([sys.executable, "-c", KILLED_AT_EACH_STAGE, acme.home, first.other], stdout=stages, check=True)
    assert {"reading documents", "aligning words", "inducing"} < set((tmp_path / "stages").read_text().splitlines())
    cli(acme, "extract", "xa", "xb", written(tmp_path / "next.tmx", first.memory.pairs(20)))
    assert names(acme) == ["acme.tmx", "next.tmx"] and not files_with(acme.home, SECRET)


def test_a_rollback_takes_a_file_out_and_prune_deletes_it(first, acme, tmp_path):
    cli(acme, "extract", "xa", "xb", first.other)
    cli(acme, "rollback", "xa", "xb")
    assert names(acme) == ["acme.tmx"] and best(acme, SECRET) is None and "train" not in cli(acme, "pairs").stdout
    cli(acme, "prune")
    assert not files_with(acme.home, SECRET)


def test_a_rollback_during_a_run_is_not_undone(first, acme, tmp_path, monkeypatch):
    cli(acme, "extract", "xa", "xb", first.other)
    stage = extracting.stage_version
    monkeypatch.setattr(
        extracting, "stage_version", lambda *given: (cli(acme, "rollback", "xa", "xb"), stage(*given))[1]
    )
    with pytest.raises(ConflictError, match="rolled back"):
        training.extract("xa", "xb", written(tmp_path / "next.tmx", first.memory.pairs(20)), home=acme.home)
    assert names(acme) == ["acme.tmx"]


def corrected(pairs):
    return [(source, target.replace("штука", "деталь")) for source, target in pairs]


def test_a_new_edition_replaces_the_old_one_until_a_rollback(first, acme, tmp_path):
    found = training.extract("xa", "xb", written(tmp_path / "final.tmx", corrected(first.pairs[20:])), home=acme.home)
    assert found.replaced == [str(first.path)] and any("new edition" in note for note in found.notes)
    assert names(acme) == ["final.tmx"] and found.changed["widget"] == ("штука", "деталь")
    assert not files_with(acme.pair("xa", "xb").folder, "штука")
    cli(acme, "rollback", "xa", "xb")
    assert names(acme) == ["acme.tmx"] and best(acme, "widget") == "штука"


def test_files_of_one_run_both_stay_and_both_count(first, store, tmp_path):
    training.extract("xa", "xb", [first.path, written(tmp_path / "b.tmx", corrected(first.pairs))], home=store.home)
    rivals = cli_json(store, "concordance", "xa", "xb", "widget")["translations"]
    assert names(store) == ["acme.tmx", "b.tmx"] and [one["segments"] for one in rivals] == [9, 9]


def test_with_less_overlap_both_stay_and_only_the_later_translation_counts(first, acme, tmp_path):
    said = cli(acme, "extract", "xa", "xb", written(tmp_path / "part.tmx", corrected(first.pairs[150:]))).stderr
    assert names(acme) == ["acme.tmx", "part.tmx"] and "9 segments have a later translation" in said
    assert cli_json(acme, "concordance", "xa", "xb", "widget")["translations"] == [{"word": "деталь", "segments": 9}]


def test_a_small_addition_is_aligned_alone_and_its_own_terms_are_listed(first, acme, tmp_path, monkeypatch):
    terms = {f"novel{letter}": f"новинка{other}" for letter, other in zip("abcdefghij", "абвгдежзик", strict=True)}
    pairs = [pair for term, translation in terms.items() for pair in within(first.memory, term, translation, 7)]
    aligned, complete = [], linking.complete_links
    monkeypatch.setattr(linking, "complete_links", lambda *given: (aligned.append(len(given[2])), complete(*given)))
    found = training.extract("xa", "xb", written(tmp_path / "small.tmx", pairs), top=20, home=acme.home)
    assert aligned == [70] and set(found.new_terms) >= set(terms) and "widget" not in found.new_terms
    alone = dict(
        line.split("\t")[:2] for line in cli(acme, "induce", "xa", "xb", "--only-new", "-k", 1).stdout.splitlines()
    )
    assert terms.items() <= alone.items() and alone.keys().isdisjoint(first.memory.words)
    old, new = (version.folder / "memory" for version in acme.pair_shelf("xa", "xb").versions())
    assert all((old / name).samefile(new / name) for name in ("links/0.bin", "documents/xa/0/text.txt"))


def test_kept_links_are_those_that_were_made(first, acme, tmp_path):
    def links():
        side = OpenMemory.of_version(acme.pair("xa", "xb")).bitext("xb").sides[0]
        return side.text.written(1, 2000), side.links.partners[:2000], side.links.strengths[:2000]

    before = links()
    cli(acme, "extract", "xa", "xb", written(tmp_path / "next.tmx", first.memory.pairs(20)))
    np.testing.assert_equal(links(), before)
    cli(acme, "documents", "xa", "xb", "--remove", "next.tmx")
    np.testing.assert_equal(links(), before)


def test_a_dictionary_goes_into_the_glossary_as_one_change_and_only_on_success(first, acme, tmp_path):
    table = tmp_path / "terms.csv"
    table.write_text("xa,xb,status,note\nwidget,штука,rejected,slang\nwidget,деталь,approved,\n", encoding="utf-8")
    sources, targets = zip(*first.other_pairs, strict=True)
    misaligned = written(tmp_path / "bad.tmx", zip(sources, targets[1:], strict=False))
    cli(acme, "extract", "xa", "xb", misaligned, "--dictionary", table, "--replace", code=1)
    assert acme.glossaries() == []
    assert "widget\tдеталь" in cli(acme, "extract", "xa", "xb", first.path, "--dictionary", table).stdout
    training.extract("xa", "xb", first.path, dictionary=[("gadget", "прибор")], home=acme.home)
    assert "forbidden" in cli(acme, "check", "xa", "xb", first.path, code=3).stdout
    assert (best(acme, "widget"), best(acme, "gadget")) == ("деталь", "прибор")
    assert "slang" in cli(acme, "glossary", "export", "xa", "xb").stdout
    for _ in range(2):
        cli(acme, "glossary", "undo", "xa", "xb")
    assert best(acme, "widget") == "штука"


def test_a_version_holds_its_weights(first, acme, monkeypatch):
    expected = Translator.open("xa", "xb", acme.home).induce(first.memory.words)
    monkeypatch.setitem(weights.CONFIDENCE, "constant", -9.0)
    monkeypatch.setitem(weights.SPANS, "log present, in this form", -5.0)
    assert Translator.open("xa", "xb", acme.home).induce(first.memory.words) == expected


def test_a_backup_brings_memories_and_languages_back(first, acme, subject, tmp_path):
    training.add("xc", text=subject.folders[0], home=acme.home)
    cli(acme, "glossary", "approve", "xa", "xb", "gadget", "прибор")
    cli(acme, "backup", tmp_path / "backup")
    empty = Store(tmp_path / "empty")
    assert "the memory of xa/xb, with 1 document" in cli(empty, "restore", tmp_path / "backup").stdout
    assert training.documents("xa", "xb", home=empty.home) == training.documents("xa", "xb", home=acme.home)
    for command in (("induce", "xa", "xb"), ("terms", "xc")):
        assert cli(empty, *command).stdout == cli(acme, *command).stdout
    archive = tmp_path / "backup" / "xa+xb.documents.zip"
    archive.write_bytes(archive.read_bytes()[:-500])
    assert "nothing was restored" in refusal(Store(tmp_path / "third"), "restore", tmp_path / "backup")


def test_units_that_are_left_out_are_counted_and_named(store, tmp_path):
    things = ["invoice", "facture"], ["order", "commande"], ["delivery", "livraison"], ["payment", "paiement"]
    pairs = [
        (f"The {one} number {n} has arrived at the office.", f"La {other} numéro {n} est arrivée au bureau du client.")
        for n in range(10)
        for one, other in things
    ]
    german = "Die Rechnung ist fällig, sobald die Waren im Büro des Kunden angekommen und geprüft worden sind."
    pairs += [("", ""), ("Not translated yet.", ""), ("The goods are late.", german)]
    pairs += [("the order " * 2100, "la commande " * 2100), ("", "")]
    said = cli(store, "extract", "en", "fr", written(tmp_path / "a.tmx", pairs, "en", "fr"), "--force").stderr
    for reason, units in [
        ("empty or not translated", "units 41, 42, 45"),
        ("in another language", "unit 43"),
        ("over 4,000 tokens", "unit 44"),
    ]:
        assert f"({reason}): {tmp_path / 'a.tmx'}, {units}." in said


def test_a_removal_erases_the_text_everywhere(first, acme, tmp_path):
    with zipfile.ZipFile(packed := tmp_path / "delivery.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(first.other, "other.tmx")
    with serving(acme) as server:
        job = server.finished(server.job("extract", src="xa", tgt="xb", files=[server.upload(packed)]))
        assert job["files"] == ["delivery.zip"] and SECRET in job["outcome"]["new_terms"]
        server.upload(first.other)
        server.finished(server.job("induce", src="xb", tgt="xa", terms=True))
        cli(acme, "train", "xa", "xb")
        cli(acme, "align", "both", "xa", "xb", "--force")
        _, other = server.get("/documents?src=xa&tgt=xb").json()["documents"]
        assert server.post("/jobs/remove", json={"src": "xa", "tgt": "xb", "documents": ["no.tmx"]}).status_code == 404
        removal = server.finished(server.job("remove", src="xa", tgt="xb", documents=[other["id"]]))["removal"]
        assert (removal["uploads"], removal["jobs"], removal["model_dropped"], removal["spaces"]) == (
            2,
            2,
            True,
            ["both"],
        )
        assert server.get(f"/translate?src=xa&tgt=xb&word={SECRET}&guess=true").json()["translations"] == []
    assert not files_with(acme.home, SECRET) and not files_with(acme.home, "зорблат")
    assert names(acme) == ["acme.tmx"] and best(acme, "widget") == "штука"
    cli(acme, "verify")


def test_a_removal_names_other_holders_and_may_leave_nothing(first, acme, tmp_path):
    both = tmp_path / "both.tmx"
    three_sided = re.sub(r'<tuv xml:lang="xa">(.*?)</tuv>', r'\g<0><tuv xml:lang="xc">\1</tuv>', tmx(first.other_pairs))
    both.write_text(three_sided, encoding="utf-8")
    cli(acme, "extract", "xa", "xb", both), cli(acme, "extract", "xb", "xc", both)
    cli(acme, "rollback", "xa", "xb")
    said = cli(acme, "documents", "xa", "xb", "--remove", "both.tmx", "--remove", first.path).stderr
    assert "other pairs still hold the file: xb/xc" in said and "Backups" in said and "glossary" in said
    assert acme.pairs() == [("xb", "xc")] and not files_with(acme.home, "widget")


def test_two_documents_of_one_name_need_an_id(first, acme):
    (twin := acme.home.parent / "acme.tmx").write_bytes(first.other.read_bytes())
    cli(acme, "extract", "xa", "xb", twin)
    assert "give the id" in refusal(acme, "documents", "xa", "xb", "--remove", "acme.tmx")


def test_a_memory_alone_needs_no_torch(first, store):
    script = "import sys; from wordbridge import training; training.extract('xa', 'xb', sys.argv[1], home=sys.argv[2])"
    subprocess.run(
        [sys.executable, "-c", f"{script}; assert 'torch' not in sys.modules", first.path, store.home], check=True
    )
    assert cli_json(store, "pairs")["pairs"][0]["has_model"] is False


def test_what_a_memory_alone_can_do_and_what_train_adds(first, acme, tmp_path):
    translator = Translator.open("xa", "xb", acme.home)
    for typed, basis in (("widgte", "typo"), ("42", "itself")):
        answer = translator.translate(typed, guess=True)
        assert (answer.basis, answer.translations[0].word) == (basis, "42" if basis == "itself" else "штука")
    assert [(one.word, one.origin) for one in translator.translate("widget", mutual=True).translations] == [
        ("штука", "memory")
    ]
    assert translator.translate("wídget").matched == "widget"
    assert translator.expand("a widget").terms[-1].alternatives[0].word == "штука"
    assert training.evaluate("xa", "xb", first.memory.words, home=acme.home).p_at_1 > 90
    assert len({line.split("\t")[0] for line in cli(acme, "induce", "xa", "xb", "--top", 5).stdout.splitlines()}) == 5
    turned = [(target, source.replace("widget", "gizmo")) for source, target in first.pairs]
    cli(acme, "extract", "xb", "xc", written(tmp_path / "on.tmx", turned, "xb", "xc"))
    assert best(acme, "widget", "xa", "xc") == "gizmo"

    def with_vectors():
        translator = Translator.open("xa", "xb", acme.home)
        return [
            lambda: translator.translate("widget", 3, "csls"),
            lambda: translator.embed("widget"),
            lambda: translator.neighbors("widget"),
        ]

    for call in with_vectors():
        with pytest.raises(WordbridgeError, match="wordbridge train xa xb") as refused:
            call()
        assert refused.value.code == "no-model"
    before = acme.pair("xa", "xb").folder
    cli(acme, "train", "xa", "xb")
    assert all(call() is not None for call in with_vectors()) and best(acme, "widget") == "штука"
    assert (before / "memory/bitext.zip").samefile(acme.pair("xa", "xb").folder / "memory/bitext.zip")
    assert acme.languages() == [] and not (acme.home / "lexicons").exists()


@pytest.fixture
def over_vectors(world, store, tmp_path):
    """Vectors of xa and xb with a model, and a memory in their words that translates two of them its own way."""
    world.en.add(store, "xa"), world.ru.add(store, "xb")
    memory = Memory(120, 0)
    general = world.seeds[:60] + world.test[:60]
    general[0], general[60] = (general[0][0], "свойственный"), (general[60][0], "особенный")
    memory.use(general)
    return SimpleNamespace(path=written(tmp_path / "own.tmx", memory.pairs(400)), own=[general[0], general[60]])


def test_a_memory_answers_over_a_general_model_which_stays(world, store, over_vectors):
    model = train(store, "xa", "xb", world.seeds)
    said = cli(store, "extract", "xb", "xa", over_vectors.path, "--encoder").stderr
    assert "encoder was left unused" in said
    assert (model.folder / "model.bin").samefile(store.pair("xa", "xb").folder / "model.bin")
    translator, ((seed, own), (unseen, other)) = Translator.open("xa", "xb", store.home), over_vectors.own

    def first_ones(word, count):
        return [(one.word, one.origin) for one in translator.translate(word).translations[:count]]

    assert first_ones(seed, 2) == [(own, "memory"), (world.seeds[0][1], "dictionary")]
    assert first_ones(unseen, 2) == [(other, "memory"), (world.test[0][1], "model")]
    assert first_ones(world.test[70][0], 1)[0][1] == "model"
    cli(store, "glossary", "approve", "xa", "xb", seed, "утверждённый")
    assert eventually(lambda: first_ones(seed, 2) == [("утверждённый", "dictionary"), (own, "memory")])
    sources = [line.split("\t")[0] for line in cli(store, "induce", "xa", "xb", "-k", 1).stdout.splitlines()]
    assert len(sources) == len(set(sources)) > len(world.en.words)
    assert not training.remove_documents("xa", "xb", "own.tmx", home=store.home).model_dropped
    assert best(store, unseen) == world.test[0][1]


def test_train_learns_from_the_memory_and_serves_none_of_it_as_the_users_own(world, store, over_vectors):
    cli(store, "extract", "xa", "xb", over_vectors.path)
    trained = training.train("xa", "xb", home=store.home)
    assert any(note.startswith("The memory gives 1") for note in trained.notes)
    assert training.evaluate("xa", "xb", world.test[60:], home=store.home).p_at_1 > 60
    assert "dictionary" not in cli(store, "induce", "xa", "xb", "--format", "csv").stdout
    assert PairManifest.of(store.pair("xa", "xb")).seed_pairs == 0
    assert training.remove_documents("xa", "xb", "own.tmx", home=store.home).model_dropped and store.pairs() == []


def test_documents_that_are_not_translated_get_a_model_and_a_removed_one_stays_out(subject, store, tmp_path):
    for name, paragraphs in zip(("xa", "xb"), subject.paragraphs, strict=True):
        (tmp_path / name).mkdir()
        (tmp_path / name / "one.txt").write_text("\n".join(paragraphs[:130]), encoding="utf-8")
        (tmp_path / name / "two.txt").write_text("\n".join(paragraphs[130:140]), encoding="utf-8")
        training.add(name, text=tmp_path / name, home=store.home)
    training.train("xa", "xb", subject.glossary, method="procrustes", force=True, home=store.home)
    assert names(store) == ["one.txt", "two.txt"] * 2
    removal = training.remove_documents("xa", "xb", "xb/two.txt", home=store.home)
    assert removal.languages == ["xb"] and cli_json(store, "pairs")["pairs"][0]["has_model"]
    said = cli(store, "train", "xa", "xb", "--method", "procrustes", "--force").stderr
    assert "taken out of the pair" in said and len(names(store)) == 3
