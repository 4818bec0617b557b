"""No command loses a file of the user's."""

import shutil
import stat
import tempfile
import threading
from pathlib import Path

import pytest

from support.running import cli, eventually, refusal, serving
from wordbridge.flows import exporting
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.store.home import Store

LOOKUP = "/translate?src=en&tgt=ru&word=café"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


@pytest.mark.parametrize("command", [("glossary", "export"), ("induce", "--top", 3)])
def test_a_file_of_the_users_is_kept_and_its_mode_goes_on(own_store, folder, command):
    path, arguments = folder / "glossary.csv", (*command, "en", "ru", "-o", folder / "glossary.csv")
    path.write_text("mine")
    path.chmod(0o600)
    assert "kept as glossary.1.csv" in cli(own_store, *arguments).stderr
    cli(own_store, "glossary", "approve", "en", "ru", cli(own_store, "induce", "en", "ru").stdout.split()[0], "новое")
    cli(own_store, *arguments)
    assert sorted(files(folder)) == ["glossary.1.csv", "glossary.csv"] and "новое" in path.read_text()
    path.write_bytes(edited := path.read_bytes() + b"an,edit\n")
    cli(own_store, *arguments)
    assert (files(folder)["glossary.1.csv"], files(folder)["glossary.2.csv"]) == (b"mine", edited)
    assert set(map(mode, folder.iterdir())) == {0o600}


def test_an_export_keeps_the_users_vectors_and_is_all_or_nothing(world, own_store, folder, monkeypatch):
    vectors = world.en.write(folder / "en.vec").read_bytes()
    cli(own_store, "export", "en", "ru", "-o", folder)
    before, write = files(folder), exporting._word2vec
    assert before["en.1.vec"] == vectors and len(before) == 5

    def interrupted(side, language, *more):
        yield from write(side, language, *more)
        if language == "el":
            raise KeyboardInterrupt

    monkeypatch.setattr(exporting, "_word2vec", interrupted)
    cli(own_store, "export", "en", "el", "-o", folder, code=1)
    assert files(folder) == before


def test_a_store_among_the_users_folders_deletes_only_its_own(world, folder, tmp_path):
    names = ["staging/site", f"staging/{'a' * 16}", "uploads/photos", f"uploads/{'b' * 24}", f"jobs/{'c' * 24}"]
    own = [folder / name / "notes.txt" for name in [*names, "encodings/model-mine"]]
    for path in own:
        path.parent.mkdir(parents=True)
        path.write_text("mine")
    before = mode(folder)
    cli(Store(folder), "add", "en", world.en.write(tmp_path / "en.vec"))
    cli(Store(folder), "prune", "--job-days", 0)
    assert all(path.exists() for path in own)
    assert (mode(folder), mode(folder / "languages"), mode(folder / "glossaries")) == (before, 0o700, 0o700)


@pytest.mark.parametrize("name", ["work", "new/store"])
def test_a_new_store_is_private_and_must_exist_to_be_verified(world, folder, tmp_path, name):
    store = Store(tmp_path / name)
    assert all("is not a store" in refusal(store, command) for command in ("verify", "prune"))
    cli(store, "add", "en", world.en.write(tmp_path / "en.vec"))
    assert mode(store.home) == 0o700


def test_a_backup_is_consistent_during_writes_and_can_be_restored(own_store, folder):
    glossary, stop = Glossary(own_store, "en", "ru"), threading.Event()

    def write(number):
        glossary.apply(Edit(f"term {number} {one}", "слово", "approved") for one in range(50))

    def keep_writing():
        for number in range(1, 10**6):
            if stop.wait(0.001):
                return
            write(number)

    write(0)
    writer = threading.Thread(target=keep_writing)
    writer.start()
    try:
        for number in range(5):
            cli(own_store, "backup", folder / str(number))
    finally:
        stop.set()
        writer.join()
    latest = glossary.verify()
    for number in reversed(range(5)):
        cli(own_store, "restore", folder / str(number))
        assert glossary.verify() % 50 == 0
    cli(own_store, "restore", glossary.path.with_name("en+ru.1.sqlite"))
    assert glossary.verify() == latest
    (copy := folder / "0" / "en+ru.sqlite").write_bytes(copy.read_bytes()[:5000])
    assert "nothing was restored" in refusal(own_store, "restore", copy) and glossary.verify() == latest
    glossary.path.write_bytes(b"?" * 5000)
    assert "damaged" in refusal(own_store, "backup", folder / "1")
    cli(own_store, "restore", folder / "1")
    assert glossary.verify()


def test_a_glossary_that_goes_missing_stops_its_pair_until_it_is_restored(own_store, folder):
    best = cli(own_store, "translate", "en", "ru", "café", "-k", 1).stdout.split("\t")[1]
    cli(own_store, "glossary", "reject", "en", "ru", "café", best)
    cli(own_store, "backup", folder)
    with serving(own_store) as server:
        before = server.get(LOOKUP).json()
        shutil.rmtree(own_store.home / "glossaries")
        eventually(lambda: server.get(LOOKUP).status_code == 503, 10)
        assert server.post("/induce", json={"src": "ru", "tgt": "en", "top": 800}).json()["code"] == "glossary-missing"
        assert "is missing" in server.get("/pairs").json()["pairs"][1]["problem"]
        assert (
            "is missing" in cli(own_store, "verify", code=1).stdout and "is missing" in cli(own_store, "pairs").stdout
        )
        eventually(lambda: "en/ru is missing" in server.log.read_text(), 10)
        assert server.get(LOOKUP.replace("ru", "el")).is_success
        cli(own_store, "restore", folder)
        assert server.get(LOOKUP).json() == before


def test_the_glossaries_may_have_a_volume_of_their_own(own_store):
    with tempfile.TemporaryDirectory(dir="/dev/shm" if Path("/dev/shm").is_dir() else None) as volume:
        (own_store.home / "glossaries").symlink_to(volume)
        cli(own_store, "glossary", "approve", "en", "ru", "a term", "термин")
        assert list(files(Path(volume))) == ["en+ru.sqlite"]
