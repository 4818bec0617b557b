"""The main jobs on Windows, as real processes, in folders whose names have spaces and other scripts.

`make test-windows` runs these under Wine.
"""

import json
import shutil
import stat
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import openpyxl
import psutil
import pytest

from support import memories, worlds
from support.running import WORDBRIDGE, Server, eventually, free_port
from wordbridge.flows.child import Child
from wordbridge.formats.writers import Output, workbook
from wordbridge.retrieval import index
from wordbridge.store.files import read_replaceable, write_atomically
from wordbridge.store.home import Store
from wordbridge.store.locks import is_held, locked
from wordbridge.store.upkeep import prune

pytestmark = [pytest.mark.skipif(sys.platform != "win32", reason="needs Windows"), pytest.mark.timeout(1200)]

MEMORY, VECTORS = {"src": "xa", "tgt": "xb"}, {"src": "en", "tgt": "ru"}
SECRET = "zzzsecret"


class Desk:
    """A user's folder, with a store in it."""

    def __init__(self, folder):
        self.folder, self.store = folder, Store(folder / "my store")
        self.memory = memories.Memory(60, 10)
        self.term, self.translation = next(iter(self.memory.words.items()))

    def run(self, *arguments, code=0, typed=""):
        command = [*WORDBRIDGE, *map(str, arguments), "--home", self.store.home]
        done = subprocess.run(command, cwd=self.folder, input=typed.encode(), capture_output=True, check=False)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert done.returncode == code, done.stderr
        return done

    @contextmanager
    def serving(self, *flags):
        port, log_path = free_port(), self.folder / "server.log"
        command = [*WORDBRIDGE, "serve", "--home", self.store.home, "--port", str(port), *flags]
        with (
            log_path.open("wb") as log,
            subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log) as process,
            Server(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False) as server,
        ):
            server.process = psutil.Process(process.pid)
            try:
                key = process.stdout.readline().decode().partition("#key=")[2].strip()
                server.headers["authorization"] = f"Bearer {key}"
                eventually(lambda: server.get("/ready").is_success)
                yield server
            finally:
                if process.poll() is None:
                    for one in [*server.process.children(recursive=True), process]:
                        one.kill()
        assert '"level":"error"' not in log_path.read_text(encoding="utf-8")


def succeeded(server, kind, **body):
    location = server.job(kind, **body)
    job = eventually(lambda: (found := server.get(location).json())["finished"] and found, 600)
    assert job["state"] == "succeeded", job
    return job


def served_version(server, pair, word):
    return server.get("/translate", params=pair | {"word": word}).json()["version"]


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """Its store has xa/xb from a memory, and en/ru from vectors."""
    folder = tmp_path_factory.mktemp("desk") / "Иван's 文件 100% #1"
    folder.mkdir()
    desk = Desk(folder)
    memories.written(folder / "память 1.tmx", desk.memory.pairs(400))
    desk.run("extract", "xa", "xb", "память 1.tmx", "-o", "термины.xlsx")
    en, ru = worlds.two_tongues()
    desk.words = worlds.pairs(en, ru, range(400, 600))
    desk.run("add", "en", en.write(folder / "en.vec"))
    desk.run("add", "ru", ru.write(folder / "ru.vec"))
    seeds = worlds.write_pairs(folder / "пары.tsv", worlds.pairs(en, ru, range(300)))
    desk.run("train", "en", "ru", "--dictionary", seeds)
    return desk


def test_extract_and_train_give_right_answers_and_pipes_are_utf8(desk):
    rows = list(openpyxl.load_workbook(desk.folder / "термины.xlsx").active.values)
    assert any(desk.term in row and desk.translation in row for row in rows)
    word, translation = desk.words[0]
    printed = desk.run("translate", "en", "ru", word, "-k", 1).stdout
    assert translation in printed and "\r" not in printed
    assert "нет.tmx" in desk.run("extract", "xa", "xb", "нет.tmx", code=1).stderr


def test_check_reads_wildcards_and_standard_input_but_a_word_is_no_wildcard(desk):
    desk.run("glossary", "approve", "xa", "xb", desk.term, desk.translation)
    wrong = [(f"Ba {desk.term}.", "Ба ошибка.")]
    memories.written(desk.folder / "заказ 1.tmx", wrong)
    assert desk.translation in desk.run("check", "xa", "xb", "заказ*.tmx", code=3).stdout
    assert desk.translation in desk.run("check", "xa", "xb", "-", typed=memories.tmx(wrong), code=3).stdout
    assert desk.translation in desk.run("annotate", "xa", "xb", "-", typed=f"Это {desk.term}.").stdout
    desk.run("glossary", "approve", "xa", "xb", "en.ve?", "%PATH%")
    assert "en.ve?\t%PATH%" in desk.run("glossary", "export", "xa", "xb", "--format", "tsv").stdout


def test_a_file_that_excel_has_open_is_named_and_kept(desk):
    path, version = desk.folder / "термины.xlsx", desk.store.pair("xa", "xb")
    before, names = path.read_bytes(), set(desk.folder.iterdir())
    with path.open("r+b"):
        for command in (["extract", "xa", "xb", "память 1.tmx"], ["glossary", "export", "xa", "xb"]):
            (line,) = desk.run(*command, "-o", path.name, code=1).stderr.splitlines()
            assert "термины.xlsx is open in another program, such as Excel" in line
    assert (path.read_bytes(), set(desk.folder.iterdir()), desk.store.pair("xa", "xb")) == (before, names, version)
    desk.run("glossary", "export", "xa", "xb", "-o", path.name)
    assert path.read_bytes() != before


def test_what_windows_cannot_do_is_said_in_one_line(desk):
    (line,) = desk.run("worker", code=1).stderr.splitlines()
    assert "does not run on Windows" in line
    (line,) = desk.run("project", "create", "aux", code=1).stderr.splitlines()
    assert "Windows allows no folder named aux" in line


def test_versions_come_and_go_under_a_running_server(desk):
    word, first = desk.words[0][0], desk.store.pair("en", "ru")
    with desk.serving() as server:
        assert "js/main.js" in server.get("/").text
        assert server.get("/static/js/main.js").headers["content-type"].startswith("text/javascript")
        assert served_version(server, VECTORS, word) == first.id
        many = server.post("/dictionary", json=VECTORS | {"top": 600, "k": 100})
        assert many.is_success and sum(f"{one}\t{other}" in many.text for one, other in desk.words) > 50
        assert server.process.children(), "a bulk process has answered, and has the version open too"

        second = succeeded(server, "train", **VECTORS, method="vecmap", if_better=False)["version"]
        eventually(lambda: served_version(server, VECTORS, word) == second)
        desk.run("rollback", "en", "ru")
        eventually(lambda: served_version(server, VECTORS, word) == first.id)
        desk.run("train", "en", "ru", "--method", "vecmap", "--force")
        assert second in desk.run("prune", "--keep", 1).stdout
        assert not (first.folder.parent / second).exists()
        eventually(lambda: served_version(server, VECTORS, word) == desk.store.pair("en", "ru").id)
    assert not list(desk.store.home.glob("staging/*"))


def test_a_document_and_a_project_are_erased_under_a_running_server(desk):
    path = memories.written(desk.folder / "тайна.tmx", memories.within(desk.memory, SECRET, "тайна", 20))
    with desk.serving() as server:
        version = succeeded(server, "extract", **MEMORY, files=[server.upload(path)])["version"]
        eventually(lambda: served_version(server, MEMORY, SECRET) == version)
        assert SECRET in server.post("/induce", json=MEMORY | {"top": 500}).text
        desk.run("project", "create", "acme", "--from", desk.store.home)
        assert server.get("/projects/acme/translate", params=MEMORY | {"word": SECRET}).json()["translations"]

        desk.run("documents", "xa", "xb", "--remove", "тайна.tmx")
        desk.run("project", "delete", "acme", "--confirm", "acme")
        assert memories.files_with(desk.store.home, SECRET) == []
        eventually(lambda: served_version(server, MEMORY, desk.term) == desk.store.pair("xa", "xb").id)


def test_a_killed_server_takes_its_job_with_it(desk):
    with desk.serving() as server:
        location = server.job("train", **VECTORS, method="adversarial", no_dictionary=True)
        eventually(lambda: server.get(location).json()["stage"] not in (None, "starting"), 600)
        (job,) = server.process.children()
        server.process.kill()
        eventually(lambda: job.pid not in psutil.pids())
    with desk.serving("--workers", "2") as server:
        assert server.finished(location)["cause"]["code"] == "worker-stopped"


def test_a_backup_is_restored_and_documents_are_read(desk, tmp_path):
    desk.run("backup", "копия")
    other = Desk(tmp_path)
    other.run("restore", desk.folder / "копия")
    assert json.loads(other.run("documents", "xa", "xb", "--json").stdout)["name"] == "память 1.tmx"
    (tmp_path / "страница.html").write_text("<meta charset=utf-8><p>Это простой текст.</p>", encoding="utf-8")
    command = [*WORDBRIDGE, "read", "ru", tmp_path / "страница.html"]
    assert "Это простой текст." in subprocess.run(command, input=b"", capture_output=True, check=True).stdout.decode()
    assert "unavailable" not in other.run("doctor").stdout


def test_the_read_only_files_of_a_store_from_linux_are_pruned(desk, tmp_path):
    store = Store(shutil.copytree(desk.store.home, tmp_path / "store"))
    shelf = store.language_shelf("en")
    old = shutil.copytree(shelf.current().folder, shelf.folder / "v0-00000000")
    for path in old.iterdir():
        path.chmod(stat.S_IREAD)
    prune(store, 1)
    assert not old.exists() and not list(store.home.glob("staging/*"))


def test_an_unfinished_workbook_leaves_no_file(tmp_path):
    pieces = workbook(["term"], [["one"], ["two"]], Output("en", "fr", tmp_path))
    next(pieces)
    pieces.close()
    assert not list(tmp_path.iterdir())


def test_a_pointer_is_replaced_while_it_is_read(tmp_path):
    path, is_done = tmp_path / "current", threading.Event()
    write_atomically(path, b"0")

    def read():
        seen = set()
        while not is_done.wait(0.001):
            seen.add(int(read_replaceable(path)))
        return seen

    with ThreadPoolExecutor() as threads:
        reading = threads.submit(read)
        try:
            for number in range(300):
                write_atomically(path, b"%d" % number)
        finally:
            is_done.set()
    assert len(reading.result()) > 1


def test_a_lock_keeps_another_process_out_and_the_mark_readable(tmp_path):
    store, path = Store(tmp_path), tmp_path / "store.lock"
    with store.lock():
        pass
    with Child("testing") as child:
        with locked(path):
            assert child.call(is_held.__module__, "is_held", path)
            assert store.change_mark()
        assert not child.call(is_held.__module__, "is_held", path)


def test_a_compressed_index_opens_in_any_folder_and_holds_no_file(tmp_path):
    path, space = tmp_path / "索引.faiss", np.random.default_rng(0).normal(size=(3000, 16)).astype(np.float32)
    space /= np.linalg.norm(space, axis=1, keepdims=True)
    index.build_compressed(space, path, space[:200], np.arange(200), False)
    opened = index.Index(space, path)
    path.unlink()
    assert [found[0] for found in opened.search(space[:5], 1)] == [0, 1, 2, 3, 4]
