"""No request starves the rest."""

import io
import json
import resource
import shutil
import signal
import socket
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack

import numpy as np
import openpyxl
import psutil
import pytest

from support import worlds
from support.running import eventually, serving
from wordbridge import limits
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.store.home import Store
from wordbridge.translate import Translator
from wordbridge.translate.catalog import Catalog

PAIR = {"src": "en", "tgt": "ru"}
LOOKUP = "/translate?src=en&tgt=ru&word=café"


def bulk_process(server):
    (child,) = (
        one for one in psutil.Process(server.process.pid).children() if "wordbridge.flows.child" in one.cmdline()
    )
    return child


def sent(server, path, body):
    client, data = socket.create_connection(("127.0.0.1", server.port), 60), json.dumps(body).encode()
    client.sendall(
        b"POST %s HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ncontent-length: %d\r\n\r\n%s"
        % (path.encode(), len(data), data)
    )
    return client


@pytest.mark.usefixtures("fresh_processes")
def test_large_requests_wait_in_a_bounded_line_while_small_ones_go_on(world, own_store):
    large = PAIR | {"top": 800, "k": 20}
    with serving(own_store, "--bulk-workers", 1, "--max-queued-requests", 2) as server, ThreadPoolExecutor() as pool:
        expected = server.post("/induce", json=large).json()
        answers = Translator.open("en", "ru", own_store.home).induce([one["word"] for one in expected["results"]], 20)
        assert [[entry["word"] for entry in one["translations"]] for one in expected["results"]] == [
            [entry.word for entry in one.translations] for one in answers
        ]
        bulk_process(server).send_signal(signal.SIGSTOP)
        waiting = [pool.submit(server.post, "/induce", json=large) for _ in range(4)]
        refused = eventually(lambda: [one.result() for one in waiting if one.done()])
        assert [(one.status_code, one.headers["retry-after"]) for one in refused] == [(429, "5")]
        assert server.get(LOOKUP).is_success and server.post("/induce", json=PAIR | {"top": 20}).is_success
        bulk_process(server).send_signal(signal.SIGCONT)
        assert [one.result().json() for one in waiting if one.result().is_success] == [expected] * 3
        bulk_process(server).kill()
        assert eventually(lambda: server.post("/induce", json=large).is_success, 30)


@pytest.mark.usefixtures("fresh_processes")
def test_work_stops_when_its_client_has_gone_and_nothing_outlives_the_server(world, own_store, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    with serving(own_store, "--bulk-workers", 1) as server:
        body = PAIR | {"words": world.en.words[:100] * 1000, "k": 10, "format": "xlsx"}
        clients = [sent(server, "/dictionary", body) for _ in range(3)]
        eventually(lambda: list(temporary.glob("*/book")))
        for client in clients:
            client.close()
        assert server.post("/induce", json=PAIR | {"top": 800}).is_success
        # One such workbook takes over half a minute of the processor.
        assert sum(bulk_process(server).cpu_times()[:2]) < 10 and not list(temporary.iterdir())
        with sent(server, "/dictionary", body), trickling(server):
            eventually(lambda: list(temporary.glob("*/book")))
            server.process.kill()
            eventually(lambda: not list(temporary.iterdir()), 10)


def trickling(server):
    client = socket.create_connection(("127.0.0.1", server.port), 60)
    client.sendall(b"POST /word-lists?src=en&tgt=ru HTTP/1.1\r\nhost: localhost\r\ncontent-length: 99999\r\n\r\na")
    return client


def test_slow_senders_hold_no_place_in_the_line(server):
    with ExitStack() as senders:
        for _ in range(25):
            senders.enter_context(trickling(server))
        assert all(server.post("/induce", json=PAIR | {"top": 800}).is_success for _ in range(2))


def test_a_full_temporary_folder_is_named_and_kills_nothing(own_store):
    """A limit on file size makes writes fail as a full disk does."""

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    with serving(own_store, "--workers", 2, "--no-access-log", preexec_fn=fill) as server:
        large = server.post("/induce", json=PAIR | {"top": 800})
        sent_file = server.post("/word-lists", params=PAIR, content=b"a\n" * 50_000)
        assert [(one.status_code, one.json()["code"]) for one in (large, sent_file)] == [
            (503, "temporary-folder-full")
        ] * 2
        assert server.get(LOOKUP).is_success and server.metric("wordbridge_requests_total") > 0


@pytest.mark.usefixtures("fresh_processes")
def test_input_that_is_small_to_send_but_large_to_hold(own_store):
    book, far = openpyxl.Workbook(), io.BytesIO()
    book.active["A1048576"] = "café"
    book.save(far)
    with serving(own_store) as server:

        def read(data):
            return server.post("/word-lists", params=PAIR, content=data)

        assert read(far.getvalue()).json()["words"] == ["café"]
        assert read(b"a\n" * (limits.BODY_BYTES // 2)).status_code == 413
        unknown = server.post("/induce", json=PAIR | {f"{n:x}": 0 for n in range(700_000)})
        assert unknown.status_code == 422 and "700,002 keys" in unknown.text
        for process in (psutil.Process(server.process.pid), bulk_process(server)):
            assert process.memory_info().rss < 300 * 2**20


@pytest.fixture(scope="module")
def one_bulk_process(world, tmp_path_factory):
    store = Store(shutil.copytree(world.store.home, tmp_path_factory.mktemp("bulk") / "store"))
    with ExitStack() as running:
        with pytest.MonkeyPatch.context() as patched:  # What `fresh_processes` does for one test.
            patched.delenv("TESTS_FORK_SERVERS", raising=False)
            server = running.enter_context(serving(store, "--bulk-workers", 1))
        assert server.post("/induce", json=PAIR | {"top": 800}).is_success
        yield server


def made_up(count, pieces):
    words = worlds.spell(count * pieces, ("fhjqwxc", "aeiouy"), np.random.default_rng(0))
    return ["-".join(words[first::count])[: limits.WORD_LENGTH] for first in range(count)]


@pytest.mark.parametrize(
    "ask",
    [
        lambda server: server.post("/induce", json=PAIR | {"words": made_up(20, 20), "guess": True}),
        lambda server: server.get("/review", params=PAIR | {"words": made_up(20, 20)}),
        lambda server: server.get("/expand", params=PAIR | {"query": " ".join(made_up(60, 1))}),
        lambda server: server.post(
            "/induce", json=PAIR | {"words": [" ".join(made_up(1, 15)[0].split("-"))], "guess": True, "k": 1000}
        ),
        lambda server: server.post("/induce", json=PAIR | {"top": 150, "k": 20, "mutual": True, "retrieval": "nn"}),
        lambda server: server.post("/induce", json={"src": "ru", "tgt": "el", "top": 290, "retrieval": "nn"}),
    ],
)
def test_a_small_request_that_costs_much_leaves_the_servers_process(one_bulk_process, ask):
    server = one_bulk_process
    child, searches = bulk_process(server), server.metric("wordbridge_cache_total")
    child.send_signal(signal.SIGSTOP)
    with ThreadPoolExecutor() as pool:
        try:
            asked = pool.submit(ask, server)
            assert not wait([asked], 0.7).done
        finally:
            child.send_signal(signal.SIGCONT)
        assert asked.result().is_success and server.metric("wordbridge_cache_total") <= searches + 256


def test_guesses_count_with_their_parts(server):
    refused = server.post("/induce", json=PAIR | {"words": made_up(400, 35), "guess": True, "k": 1}).json()
    assert (refused["status"], refused["code"], refused["parameters"]["kind"]) == (413, "too-much-work", "guesses")


def test_a_term_with_thousands_of_entries_is_ruled_on_outside_the_event_loop(world, own_store):
    Glossary(own_store, "en", "ru").apply(Edit(f"term {number}", "café", "approved") for number in range(8000))
    direction = Catalog(own_store).direction("ru", "en")
    at_once = Translator(direction).translate_at_once
    assert direction.tag and at_once(world.ru.words[0], 10) and not at_once("café", 10)
    assert [one.word for one in Translator(direction).translate("café", 2).translations] == ["term 0", "term 1"]


def test_a_lookup_with_many_searches_is_answered_apart_and_alike(world, server):
    query = PAIR | {"word": "café", "retrieval": "nn", "back_translations": True}
    few, many = (server.get("/translate", params=query | {"k": k}).json() for k in (5, 300))
    assert many | {"translations": many["translations"][:5]} == few
