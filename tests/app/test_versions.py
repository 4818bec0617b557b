"""Which version is served, which are kept, and that every process agrees."""

import json
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import redis

from support.running import WORDBRIDGE, cli, eventually, redis_server, serving, spawned
from wordbridge.jobs.records import Jobs
from wordbridge.jobs.requests import AddRequest
from wordbridge.store.home import Store
from wordbridge.store.manifests import PairManifest
from wordbridge.store.shelf import seal

LOOKUP = "/translate?src=en&tgt=el&word={}"


def publish_copy(store, status="good"):
    version = store.pair_shelf("en", "el").versions()[0]
    manifest = PairManifest.of(version)
    manifest.verdict.status = status
    with store.staging() as folder:
        shutil.copytree(
            version.folder, folder, ignore=shutil.ignore_patterns("manifest.json", "checksums.json"), dirs_exist_ok=True
        )
        manifest.write_into(folder)
        seal(folder)
        return store.pair_shelf("en", "el").publish(folder)


def damage(path):
    """By a new file, since the old one may be mapped."""
    path.unlink()
    path.write_text("{")


def numbers(store):
    return [int(version.id[1]) for version in store.pair_shelf("en", "el").versions()]


def test_rollback_and_prune_go_by_what_was_served(own_store):
    third = [publish_copy(own_store) for _ in range(4)][1]
    cli(own_store, "rollback", "en", "el", "--to", third.id)
    publish_copy(own_store)
    planned = cli(own_store, "prune", "--keep", 2, "--dry-run").stdout
    assert planned.count("Would remove pair") == 4 and len(numbers(own_store)) == 6
    assert cli(own_store, "prune", "--keep", 2).stdout == planned.replace("Would remove", "Removed")
    assert numbers(own_store) == [3, 6] and third.id in cli(own_store, "rollback", "en", "el").stdout


def test_prune_keeps_the_last_sound_and_the_last_good_version(own_store):
    *_, current = [publish_copy(own_store, status) for status in ("good", "doubtful", "doubtful", "good")]
    damage(current.folder / "source" / "space.npy")
    cli(own_store, "prune", "--keep", 1)
    assert numbers(own_store) == [2, 4, 5]


def test_a_job_that_is_killed_as_it_publishes_has_failed(world, own_store, tmp_path):
    jobs, served = Jobs(own_store), own_store.language("en")
    job = jobs.create("add", "add en", AddRequest(lang="en", vectors="0" * 24), 1)
    jobs.claim(job.id).close()
    script = f"""
import os, pathlib
from wordbridge.flows.adding import Addition
from wordbridge.store import home, shelf
write = shelf.write_atomically
shelf.write_atomically = lambda path, data: os.kill(os.getpid(), 9) if path.name == "current" else write(path, data)
addition = Addition(home.Store({str(own_store.home)!r}), "en", 800, True, made_by={job.id!r})
addition.from_file(pathlib.Path({str(world.en.write(tmp_path / "en.vec"))!r}))
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    assert len(own_store.language_shelf("en").versions()) == 2 and own_store.language("en") == served
    assert jobs.get(job.id).state == "failed"


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="reads /proc")
@pytest.mark.usefixtures("fresh_processes")
def test_old_versions_are_closed_and_many_pairs_need_no_descriptors(world, own_store):
    """The limit of descriptors is a tenth of the usual one, for a tenth of a thousand pairs."""
    first, second = own_store.pair("en", "el"), publish_copy(own_store)
    for number in range(100):
        shutil.copytree(first.folder.parent, own_store.pair_shelf("en", f"l{number}").folder, copy_function=os.link)

    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (102, 102))

    with serving(own_store, preexec_fn=limit) as server:
        address = LOOKUP.format(world.en.words[0])
        assert all(server.get(address.replace("tgt=el", f"tgt=l{number}")).is_success for number in range(100))
        for wanted in (first, second) * 6:
            assert server.post("/pairs/en/el/rollback", json={"to": wanted.id}).is_success
            assert server.get(address).json()["version"] == wanted.id
        maps = Path(f"/proc/{server.process.pid}/maps")
        eventually(lambda: str(first.folder) not in maps.read_text(), 10)
        assert str(second.folder) in maps.read_text() and psutil.Process(server.process.pid).num_fds() < 40


def test_small_and_large_requests_get_one_answer(world, own_store):
    def firsts(top):
        body = server.post("/induce", json={"src": "ru", "tgt": "el", "top": top}).json()
        return body.get("status") or (
            body["via"],
            body["version"],
            [one["translations"][0] for one in body["results"][:20]],
        )

    cli(own_store, "align", "all", "en", "ru")
    with serving(own_store) as server:
        assert firsts(20) == firsts(400) and firsts(20)[0] == "en"
        cli(own_store, "align", "all", "el")
        eventually(lambda: firsts(20)[0] == "all", 10)
        assert firsts(20) == firsts(400)
        unchanged = server.job("align", name="all", languages=["el"])
        assert server.finished(unchanged)["kind"] == "align"
        assert len(json.loads(server.get(f"{unchanged}/result").content)["members"]) == 3
        for name in ("el/table.npy", "manifest.json"):
            damage(own_store.space("all").folder / name)
            eventually(lambda: firsts(20) == 503, 10)
            assert firsts(400) == 503


def test_a_bulk_process_stands_in_for_a_damaged_version_as_the_server_does(own_store):
    first, second = own_store.pair("en", "el"), publish_copy(own_store)
    cli(own_store, "rollback", "en", "el")
    damage(second.folder / "source" / "space.npy")
    with serving(own_store) as server:
        assert server.get(LOOKUP.format("a")).is_success
        (first.folder.parent / "current").write_text(second.id)
        eventually(lambda: server.get("/pairs").json()["pairs"][0]["problem"], 10)
        replies = [server.post("/induce", json={"src": "en", "tgt": "el", "top": top}).json() for top in (2, 800)]
        assert [reply["version"] for reply in replies] == [first.id] * 2


def test_two_stores_share_a_redis_and_the_metrics_show_who_waits(own_store, tmp_path):
    with redis_server() as queue, serving(own_store, "--queue-url", queue.url) as server:

        def worker(store):
            return spawned([*WORDBRIDGE, "worker", "--home", store.home, "--queue-url", queue.url], subprocess.DEVNULL)

        def gauges():
            return server.metric("wordbridge_workers"), server.metric("wordbridge_queued_jobs")

        location, client = server.job("induce", src="en", tgt="ru", top=1), redis.Redis.from_url(queue.url)
        (name,) = client.keys("rq:queue:*")
        with worker(Store(shutil.copytree(own_store.home, tmp_path / "copy"))):
            eventually(lambda: any(client.hget(key, "state") == b"idle" for key in client.keys("rq:worker:*")))
            assert client.llen(name) == 1 and gauges() == (0, 1)
        with worker(own_store):
            assert server.finished(location)["state"] == "succeeded" and gauges() == (1, 0)
        assert gauges() == (0, 0)
