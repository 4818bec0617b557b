import json
import subprocess
import unicodedata

import pytest

from support.running import WORDBRIDGE, cli, cli_json, refusal, train
from support.worlds import write_pairs
from wordbridge.cli.main import commands
from wordbridge.store.shelf import MANIFEST
from wordbridge.translate import Translator


def test_the_command_line_the_api_and_python_agree(world, server, tmp_path):
    words = [source for source, _ in world.test[:20]]
    answers = Translator.open("en", "ru", world.store.home).induce(words, 25)
    expected = [(answer.word, entry.word, str(entry.score)) for answer in answers for entry in answer.translations]
    (tmp_path / "words.txt").write_text("\n".join(words))
    for arguments in (("translate", "en", "ru", *words), ("induce", "en", "ru", "--words", tmp_path / "words.txt")):
        assert [
            tuple(line.split("\t")[:3]) for line in cli(world.store, *arguments, "-k", 25).stdout.splitlines()
        ] == expected
    bulk = server.post("/induce", json={"src": "en", "tgt": "ru", "words": words, "k": 25}).json()["results"]
    single = [
        server.get("/translate", params={"src": "en", "tgt": "ru", "word": word, "k": 25}).json() for word in words
    ]
    for results in (bulk, single, cli_json(world.store, "translate", "en", "ru", *words, "-k", 25)["results"]):
        assert [
            (one["word"], entry["word"], str(entry["score"])) for one in results for entry in one["translations"]
        ] == expected


def test_a_word_list_as_windows_saves_it(world, tmp_path):
    (tmp_path / "clean.txt").write_text("café\nparis\nice cream\n", encoding="utf-8")
    (tmp_path / "saved.txt").write_text(
        unicodedata.normalize("NFD", "CAFÉ \r\n\r\nparis\r\nnothing\r\nIce  Cream"), encoding="utf-16"
    )
    clean = cli(world.store, "induce", "en", "ru", "--words", tmp_path / "clean.txt")
    saved = cli(world.store, "induce", "en", "ru", "--words", tmp_path / "saved.txt", "--encoding", "utf-16")
    assert saved.stdout == clean.stdout and len(clean.stdout.splitlines()) == 30
    assert "\nParis\tParis\t" in saved.stdout
    assert "1 of 4 words are not in the vocabulary: nothing\n  --guess answers such words too" in saved.stderr


def test_a_refused_induction_leaves_the_old_file(world, tmp_path):
    (tmp_path / "out.tsv").write_text("old")
    assert "confidences" in refusal(
        world.store, "induce", "en", "ru", "--retrieval", "nn", "--min-confidence", 0.5, "-o", tmp_path / "out.tsv"
    )
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_closed_pipe_is_no_error(world):
    command = f"{' '.join(WORDBRIDGE)} induce en ru -k 100 --home {world.store.home} | head -1"
    result = subprocess.run(command, shell=True, capture_output=True, text=True, check=True)
    assert len(result.stdout.splitlines()) == 1 and "rror" not in result.stderr


def test_every_flag_is_a_variable_too(world, monkeypatch):
    groups = [commands.commands[name] for name in ("glossary", "project", "key")]
    options = [
        (command.name, option)
        for command in [*commands.commands.values(), *(one for group in groups for one in group.commands.values())]
        for option in command.params
        if option.opts[0].startswith("-")
    ]
    # A variable that was left set must not erase anything, or open one project to another.
    assert {
        (name, option.opts[0]) for name, option in options if not (option.envvar or "").startswith("WORDBRIDGE_")
    } == {
        *(
            ("documents", "--remove"),
            ("delete", "--confirm"),
            ("create", "--base"),
            ("create", "--from"),
            ("key", "--project"),
        )
    }
    monkeypatch.setenv("WORDBRIDGE_K", "3")
    assert len(cli(world.store, "translate", "en", "ru", "café").stdout.splitlines()) == 3


def test_neighbourhoods_and_neighbours(world, server):
    query = {"src": "en", "tgt": "ru", "word": "café"}
    found = cli_json(world.store, "neighborhoods", "en", "ru", "café")["neighborhoods"]
    assert found == server.get("/neighborhoods", params=query).json()["neighborhoods"]
    assert found[0]["words"][0] in cli(world.store, "neighborhoods", "en", "ru", "--id", found[0]["id"]).stdout
    assert "--neighborhoods" in refusal(world.store, "neighborhoods", "en", "el", "café")
    assert (
        cli_json(world.store, "neighbors", "en", "café")["neighbors"]
        == server.get("/neighbors?lang=en&word=café").json()["neighbors"]
    )


def test_evaluate_prints_groups_hubs_and_errors(world, tmp_path):
    (tmp_path / "pos.tsv").write_text(
        "".join(f"{word}\t{'NOUN' if n % 3 else 'VERB'}\n" for n, (word, _) in enumerate(world.test))
    )
    write_pairs(tmp_path / "test.tsv", [(world.test[0][0], world.test[1][1]), *world.test[1:]])
    arguments = "evaluate", "en", "ru", tmp_path / "test.tsv", "--groups", tmp_path / "pos.tsv"
    figures, text = cli_json(world.store, *arguments), cli(world.store, *arguments, "--errors").stdout
    assert [(group["name"], group["words"]) for group in figures["groups"]] == [("NOUN", 200), ("VERB", 100)]
    assert all(part in text for part in ("VERB", figures["hubs"][0]["word"], world.test[0][0], "precision"))
    assert figures["errors"][0]["expected"] == [world.test[1][1]]


def test_versions_roll_back_and_prune(world, own_store):
    first = own_store.pair("en", "ru").id
    assert "no earlier version" in refusal(own_store, "rollback", "en", "ru")
    second, third = (train(own_store, "en", "ru", world.seeds, method=method).id for method in ("cca", "procrustes"))
    assert second in cli(own_store, "rollback", "ru", "en").stdout
    assert "no version" in refusal(own_store, "rollback", "en", "ru", "--to", "../../languages")
    cli(own_store, "rollback", "en", "ru", "--to", first)
    cli(own_store, "prune", "--keep", 1)
    (kept,) = cli_json(own_store, "versions", "en", "ru").values()
    assert [(one["version"], one["served"], one["method"]) for one in kept] == [
        (third, False, "procrustes"),
        (first, True, "auto"),
    ]
    assert cli(own_store, "verify").stdout.count("is whole") == 6


@pytest.mark.parametrize("name", ["target/space.npy", "source/words.txt", MANIFEST, "checksums.json"])
def test_verify_names_a_damaged_version(own_store, name):
    version = own_store.pair("en", "ru")
    (version.folder / name).chmod(0o644)
    (version.folder / name).write_bytes((version.folder / name).read_bytes()[:-1])
    assert f"version {version.id}, is damaged: {name}" in cli(own_store, "verify", code=1).stdout
    assert version.id in refusal(own_store, "translate", "en", "ru", "café")


def test_a_newer_format_is_refused_by_name(own_store):
    path = own_store.pair("en", "ru").folder / MANIFEST
    path.chmod(0o644)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 99}))
    assert "has store format 99" in refusal(own_store, "translate", "en", "ru", "café")
    assert "upgrade wordbridge" in cli(own_store, "pairs").stdout


def test_doctor_warns_of_two_faiss_packages(store, tmp_path, monkeypatch):
    for name in ("faiss_cpu", "faiss_gpu"):
        (tmp_path / f"{name}-1.dist-info").mkdir()
        (tmp_path / f"{name}-1.dist-info" / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    monkeypatch.syspath_prepend(tmp_path)
    result = cli(store, "doctor", "--device", "cpu")
    assert "on cpu" in result.stdout and "on the CPU" in result.stdout and "both installed" in result.stderr


def test_damage_stops_neither_verify_nor_prune(world, own_store):
    for name in ("el", "ru"):
        getattr(world, name).add(own_store, name, replace=True)
    train(own_store, "en", "ru", world.seeds, method="cca")
    manifest = own_store.pair("en", "el").folder / MANIFEST
    manifest.chmod(0o644), manifest.write_text("{")
    (own_store.language_shelf("en").folder / "current").write_text("?")
    verified = cli(own_store, "verify", code=1).stdout
    assert (verified.count("is damaged"), verified.count("is whole")) == (2, 7)
    pruned = cli(own_store, "prune", "--keep", 1)
    assert pruned.stderr.count("is damaged") == 2
    assert [len(own_store.language_shelf(name).versions()) for name in ("el", "ru")] == [2, 1]
