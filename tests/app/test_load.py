"""No request starves the rest."""

import io
import json
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import openpyxl
import psutil
import pytest

from support.running import eventually, serving
from wordbridge import limits
from wordbridge.translate import Translator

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


def test_work_stops_when_its_client_has_gone(world, own_store, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with serving(own_store, "--bulk-workers", 1) as server:
        body = PAIR | {"words": world.en.words[:100] * 1000, "k": 10, "format": "xlsx"}
        clients = [sent(server, "/dictionary", body) for _ in range(3)]
        eventually(lambda: list(tmp_path.glob("wordbridge-*/reply")))
        for client in clients:
            client.close()
        assert server.post("/induce", json=PAIR | {"top": 800}).is_success
        # One such workbook takes over half a minute of the processor.
        assert sum(bulk_process(server).cpu_times()[:2]) < 10
        eventually(lambda: not list(tmp_path.glob("wordbridge-*")), 10)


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


@pytest.mark.parametrize(
    "more",
    [
        {"retrieval": "csls", "mutual": True},
        {"retrieval": "nn", "back_translations": True},
        {"src": "ru", "tgt": "el", "retrieval": "nn"},
    ],
)
def test_every_search_counts_towards_the_limit(server, more):
    assert server.post("/induce", json=PAIR | {"words": ["café"] * 2000} | more).status_code == 413
    assert server.post("/induce", json=PAIR | {"words": ["café"] * 500} | more).is_success


def test_a_lookup_with_many_searches_is_answered_apart_and_alike(world, server):
    query = PAIR | {"word": "café", "retrieval": "nn", "back_translations": True}
    few, many = (server.get("/translate", params=query | {"k": k}).json() for k in (5, 300))
    assert many | {"translations": many["translations"][:5]} == few
