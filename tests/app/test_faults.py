"""The promises of docs/operations.md, each with real processes."""

import json
import os
import resource
import signal
import socket
import subprocess
import threading
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count

import psutil
import pytest
import redis

from support import worlds
from support.running import WORDBRIDGE, cli, eventually, is_alive, redis_server, serving, spawned, train
from wordbridge import limits
from wordbridge.jobs.records import Jobs
from wordbridge.store.locks import locked
from wordbridge.translate import Translator

PAIR = {"src": "en", "tgt": "ru"}


def lookup(server, word="café", **query):
    return server.get("/translate", params=PAIR | {"word": word} | query)


@contextmanager
def under_load(server, words, **query):
    """Gathers the responses of three clients that ask until the block ends."""
    responses, stop = [], threading.Event()

    def ask(offset):
        for number in count(offset):
            if stop.wait(0.005) or number > 100_000:
                return
            responses.append(lookup(server, words[number % len(words)], **query))

    with ThreadPoolExecutor() as pool:
        clients = [pool.submit(ask, offset) for offset in (0, 200, 400)]
        try:
            eventually(lambda: len(responses) > 20)
            yield responses
        finally:
            stop.set()
    assert [client.result() for client in clients] and {response.status_code for response in responses} == {200}


def worker(store, queue):
    return spawned([*WORDBRIDGE, "worker", "--home", store.home, "--queue-url", queue.url], subprocess.DEVNULL)


def head(server, path, length):
    lines = b"POST %s HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer %s\r\ncontent-length: %d\r\n\r\n"
    return lines % (path, server.key.encode(), length)


def contents(store):
    files = (path for path in store.home.rglob("*") if path.is_file() and path.name != "write-key")
    return {path: path.read_bytes() for path in files if "jobs" not in path.parts and path.suffix != ".lock"}


def test_the_cache_is_frozen_then_killed_under_load(world, own_store):
    def caches(url):
        client = redis.Redis.from_url(url)
        client.flushall()
        return eventually(client.keys)

    def thirty_lookups_wait_for_nothing():
        started = time.monotonic()
        assert all(lookup(server, word, retrieval="nn").is_success for word in world.en.words[:30])
        assert time.monotonic() - started < 3  # A stated promise about time-outs, not a measure of speed.

    with redis_server() as cache, serving(own_store, "--redis-url", cache.url) as server:
        expected = lookup(server, retrieval="nn").json()
        client = redis.Redis.from_url(cache.url)
        (key,) = client.keys()
        assert expected["version"].encode() in key
        assert (
            lookup(server, retrieval="nn").json() == expected
            and server.metric('wordbridge_cache_total{result="hit"}') == 1
        )
        client.set(key, b"written by something else")
        assert lookup(server, retrieval="nn").json() == expected
        with under_load(server, world.en.words, retrieval="csls"):
            cache.send_signal(signal.SIGSTOP)
            thirty_lookups_wait_for_nothing()
            cache.send_signal(signal.SIGCONT)
            assert caches(cache.url)
            cache.kill(), cache.wait()
            thirty_lookups_wait_for_nothing()
            with redis_server(cache.port):
                assert caches(cache.url)


def test_the_queue_goes_down_and_comes_back_empty(own_store):
    with redis_server() as queue, serving(own_store, "--queue-url", queue.url) as server:
        waiting = server.job("induce", **PAIR, top=5)
        client = redis.Redis.from_url(queue.url)
        payload = zlib.decompress(client.hget(f"rq:job:{waiting.rpartition('/')[2]}", "data"))
        assert json.loads(payload)[2] == [waiting.rpartition("/")[2]]
        for fault in (signal.SIGSTOP, signal.SIGKILL):
            queue.send_signal(fault)
            assert server.post("/jobs/induce", json=PAIR).status_code == 503
            assert lookup(server).is_success and len(server.get("/jobs").json()["jobs"]) == 1
        with worker(own_store, queue) as process, redis_server(queue.port):
            assert server.finished(waiting)["state"] == "succeeded"
            process.terminate()
            assert process.wait(30) == 0


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_a_worker_told_to_stop_finishes_its_job_and_takes_no_other(world, own_store, how):
    with redis_server() as queue, serving(own_store, "--queue-url", queue.url) as server:
        running = server.job(
            "train", **PAIR, method="vecmap", if_better=False, dictionary=server.upload(world.seeds_file)
        )
        waiting = server.job("induce", **PAIR, top=5)
        with worker(own_store, queue) as process:
            eventually(lambda: server.get(running).json()["stage"] not in (None, "starting"), 30)
            os.killpg(process.pid, how)  # As a terminal does.
            assert process.wait(120) == 0
        assert [server.get(job).json()["state"] for job in (running, waiting)] == ["succeeded", "queued"]


def test_a_second_interrupt_ends_the_job(own_store):
    with (
        redis_server() as queue,
        serving(own_store, "--queue-url", queue.url) as server,
        worker(own_store, queue) as process,
    ):
        running = server.job("train", **PAIR, method="adversarial", no_dictionary=True)
        eventually(lambda: server.get(running).json()["stage"] == "adversarial training")
        eventually(lambda: os.killpg(process.pid, signal.SIGINT) or process.poll() is not None, 10)
        assert "worker stopped" in server.finished(running)["error"]


@pytest.mark.parametrize(
    ("setting", "cause"), [(("requirepass", "another"), "refuses the password"), (("maxmemory", 1), "is full")]
)
def test_a_queue_that_refuses_says_why(own_store, tmp_path, setting, cause):
    with redis_server() as queue:
        redis.Redis.from_url(queue.url).config_set(*setting)
        command = [*WORDBRIDGE, "worker", "--home", own_store.home, "--queue-url", queue.url]
        with (
            serving(own_store, "--queue-url", queue.url) as server,
            (tmp_path / "log").open("wb") as log,
            spawned(command, log),
        ):
            assert cause in server.post("/jobs/induce", json=PAIR).json()["detail"]
            eventually(lambda: cause in (tmp_path / "log").read_text(), 20)


def test_a_worker_is_killed_at_each_stage(world, own_store):
    """Holding the record's lock stops the job at its next report, so each stage can be caught."""
    stages = ["starting", "fitting", "CSLS r-terms", "answer tables", "writing", "building indexes", "publishing"]
    jobs, served = Jobs(own_store), own_store.pair("en", "ru").id
    with redis_server() as queue, serving(own_store, "--queue-url", queue.url) as server:
        dictionary = server.upload(world.seeds_file)
        for number, stage in enumerate(stages):
            location = server.job("train", **PAIR, method="vecmap", if_better=False, dictionary=dictionary)
            with (
                worker(own_store, queue) as process,
                stopped_at(own_store, jobs.folder(location.rpartition("/")[2]), stage),
            ):
                family = psutil.Process(process.pid).children(recursive=True)
                # In turn: the worker alone, and everything that it started.
                process.kill() if number % 2 else os.killpg(process.pid, signal.SIGKILL)
                eventually(lambda family=family: not any(map(is_alive, family)), 30)
            job = server.finished(location)
            assert job["state"] == "failed" and "worker stopped" in job["error"]
            assert lookup(server).json()["version"] == own_store.pair("en", "ru").id == served
        with worker(own_store, queue), worker(own_store, queue):
            locations = [
                server.job("train", **PAIR, method=method, if_better=False, dictionary=dictionary)
                for method in ("cca", "vecmap")
            ]
            assert sorted(server.finished(location)["version"][:2] for location in locations) == ["v2", "v3"]
    assert cli(own_store, "verify", "en", "ru").stdout.count("is whole") == 3
    assert not list(own_store.home.glob("staging/*"))


@contextmanager
def stopped_at(store, folder, stage):
    from_stage = [
        "normalising",
        "preparing the evidence",
        "fitting",
        "CSLS r-terms",
        "scoring on held-out pairs",
        "training the reranker",
        "finding candidates",
        "answer tables",
        "pivot terms",
        "writing",
        "building indexes",
        "publishing",
    ]
    reached = ["starting", *from_stage][["starting", *from_stage].index(stage) :]
    publishing, deadline = None, time.monotonic() + 90
    try:
        while time.monotonic() < deadline:
            with locked(folder / "record.lock"):
                now = json.loads((folder / "job.json").read_bytes())["stage"]
                # However fast the job is, it must not get past the last step.
                publishing = publishing or (now in from_stage[1:] and locked(store.home / "store.lock"))
                if now in reached:
                    yield
                    return
            time.sleep(0.0002)
        raise AssertionError(f"the job never reached {stage}")
    finally:
        if publishing:
            publishing.close()


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.usefixtures("fresh_processes")
def test_the_server_restarts_during_a_job(own_store, how):
    with serving(own_store) as server:
        running, waiting = (
            server.job("train", **PAIR, method="adversarial", no_dictionary=True),
            server.job("induce", **PAIR, top=5),
        )
        eventually(lambda: server.get(running).json()["stage"] == "adversarial training")
        family = psutil.Process(server.process.pid).children(recursive=True)
        server.process.send_signal(how)
        eventually(lambda: server.process.poll() is not None and not any(map(is_alive, family)), 30)
    with serving(own_store) as server:
        assert "worker stopped while at the stage 'adversarial training'" in server.finished(running)["error"]
        assert server.finished(waiting)["state"] == "succeeded"


@pytest.mark.usefixtures("fresh_processes")
def test_a_request_under_way_is_finished_at_shutdown(own_store):
    body = json.dumps(PAIR | {"top": 3}).encode()
    with serving(own_store) as server, socket.create_connection(("127.0.0.1", server.port)) as client:
        client.sendall(
            b"POST /induce HTTP/1.1\r\nhost: localhost\r\nexpect: 100-continue\r\n"
            b"content-type: application/json\r\ncontent-length: %d\r\n\r\n" % len(body)
        )
        assert b"100" in client.recv(100)
        server.process.terminate()
        eventually(lambda: "Shutting down" in server.log.read_text())
        client.sendall(body)
        assert client.recv(100).startswith(b"HTTP/1.1 200")


def test_the_disk_fills(world, own_store, tmp_path):
    """A limit on file size makes writes fail as a full disk does, and needs no privileges."""

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    before, vectors = contents(own_store), world.en.write(tmp_path / "en.vec")
    for arguments in (
        ["add", "de", vectors],
        ["train", "en", "ru", "--method", "cca", "--dictionary", world.seeds_file],
        ["induce", "en", "ru", "-o", own_store.home / "out"],
    ):
        result = subprocess.run(
            [*WORDBRIDGE, *arguments, "--home", own_store.home], preexec_fn=fill, capture_output=True, text=True
        )
        assert (
            result.returncode == 1
            and "free some space" in result.stderr.splitlines()[-1]
            and "Traceback" not in result.stderr
        )
    with serving(own_store, "--no-access-log", preexec_fn=fill) as server:
        assert server.post("/uploads", content=vectors.read_bytes()).status_code == 503
        assert "the store cannot be used" in server.finished(server.job("induce", **PAIR))["error"]
        assert lookup(server).is_success
    assert contents(own_store) == before


def test_an_artifact_is_altered_or_cut_short(own_store):
    version = own_store.pair("en", "ru")
    path = version.folder / "target" / "space.npy"
    whole = path.read_bytes()
    path.chmod(0o644)
    path.write_bytes(whole[:-9] + b"\x7f" + whole[-8:])
    with serving(own_store) as server:
        refused = lookup(server)
        assert refused.status_code == 503 and version.id in refused.json()["detail"]
        assert lookup(server, tgt="el").is_success and version.id in server.get("/pairs").json()["pairs"][1]["problem"]
        path.write_bytes(whole)
        eventually(lambda: lookup(server).is_success)
        os.truncate(path, 100)
        eventually(lambda: lookup(server).status_code == 503)
        assert lookup(server, tgt="el").is_success


def test_publishing_rolling_back_and_pruning_under_load(world, own_store):
    def expected():
        translator = Translator.open("en", "ru", own_store.home)
        answers = translator.induce(world.en.words[:30], 30)
        return {(translator.version, a.word): [(entry.word, entry.score) for entry in a.translations] for a in answers}

    truth, first = expected(), own_store.pair("en", "ru").id
    with (
        redis_server() as cache,
        serving(own_store, "--redis-url", cache.url) as server,
        under_load(server, world.en.words[:30], k=30) as responses,
    ):
        second = train(own_store, "ru", "en", worlds.pairs(world.ru, world.en, range(300)), method="cca").id
        truth |= expected()
        eventually(lambda: responses[-1].json()["version"] == second, 10)
        cli(own_store, "rollback", "en", "ru")
        eventually(lambda: lookup(server).json()["version"] == first, 10)
        cli(own_store, "rollback", "en", "ru", "--to", second)
        cli(own_store, "prune", "--keep", 1)
        eventually(lambda: lookup(server).json()["version"] == second, 10)
    for body in (response.json() for response in responses):
        assert [(entry["word"], entry["score"]) for entry in body["translations"]] == truth[
            body["version"], body["word"]
        ]


@pytest.mark.usefixtures("fresh_processes")
def test_a_client_drops_mid_upload_or_mid_download(own_store):
    with serving(own_store) as server:
        location = server.job("induce", **PAIR, k=500)
        server.finished(location)
        before, process = contents(own_store), psutil.Process(server.process.pid)
        with socket.create_connection(("127.0.0.1", server.port)) as client:
            client.sendall(head(server, b"/uploads", 9999999) + bytes(500_000))
            eventually(lambda: list(own_store.home.glob("staging/*/build/content")))
        with server.stream("GET", f"{location}/result") as download:
            assert next(download.iter_bytes()) and int(download.headers["content-length"]) > 10**7
        eventually(lambda: not list(own_store.home.glob("staging/*")), 10)
        eventually(lambda: not any(file.path.endswith(("result", "content")) for file in process.open_files()), 10)
        assert contents(own_store) == before and "Traceback" not in server.log.read_text()


@pytest.mark.usefixtures("fresh_processes")
def test_input_past_each_limit(own_store):
    def endless():
        return (bytes(2**16) for _ in range(3000))

    with serving(own_store, "--max-upload-bytes", 10**6) as server:
        process, as_json = psutil.Process(server.process.pid), {"content-type": "application/json"}
        before = process.memory_info().rss
        for path in (b"/induce", b"/uploads"):  # Refused on the header alone, before any of the body is sent.
            with socket.create_connection(("127.0.0.1", server.port), 10) as client:
                client.sendall(head(server, path, 9 * 10**9))
                assert client.recv(100).startswith(b"HTTP/1.1 413")
        for path in ("/induce", "/uploads", "/word-lists?src=en&tgt=ru"):
            assert server.post(path, content=endless(), headers=as_json).json()["status"] == 413
        for body, status in [
            ({"words": ["a"] * (limits.BATCH_WORDS + 1)}, 422),
            ({"words": ["a" * (limits.WORD_LENGTH + 1)]}, 422),
            ({"top": 1, "k": limits.K + 1}, 422),
            ({"top": limits.BATCH_WORDS, "k": 11}, 422),
            ({"words": ["a"] * (limits.BATCH_SEARCHES + 1), "retrieval": "gc"}, 413),
        ]:
            assert server.post("/induce", json=PAIR | body).status_code == status
        assert process.memory_info().rss - before < 60 * 2**20 and not list(own_store.home.glob("uploads/*"))
