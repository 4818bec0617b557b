import gzip
import json
import os

import pytest

from support.running import cli, eventually, serving
from wordbridge.errors import ConflictError
from wordbridge.flows.machine import Machine
from wordbridge.jobs import runners
from wordbridge.jobs.records import Jobs
from wordbridge.jobs.requests import InduceJobRequest
from wordbridge.jobs.turns import Turns

PAIR = {"src": "en", "tgt": "ru"}
SLOW = PAIR | {"method": "adversarial", "no_dictionary": True}


def test_an_induction_job_gives_what_the_command_gives(world, server):
    location = server.job("induce", **PAIR, word_list=server.upload(world.test_file), k=3, format="jsonl", mutual=True)
    assert server.finished(location)["state"] == "succeeded"
    result = server.get(f"{location}/result")
    assert (
        result.text
        == cli(
            world.store, "induce", "en", "ru", "--words", world.test_file, "-k", 3, "--format", "jsonl", "--mutual"
        ).stdout
    )
    assert result.headers["content-disposition"] == 'attachment; filename="en-ru.jsonl"'
    assert location.endswith(server.get("/jobs").json()["jobs"][0]["id"])


def test_a_bad_file_fails_its_job_by_the_name_that_the_user_gave(world, server):
    upload = server.post("/uploads?name=../my.csv", content=b"caf\xe9,x\n").json()["id"]
    location = server.job("train", **PAIR, dictionary=upload)
    job = server.finished(location)
    assert job["state"] == "failed" and job["error"].startswith("../my.csv, line 1: not utf-8")
    assert server.get(f"{location}/result").status_code == 409


def test_a_gzip_file_that_unpacks_too_far_is_refused(server):
    upload = server.post("/uploads", content=gzip.compress(b"a 1 2\nb 2 1\n" + (b" " * 999 + b"\n") * 10**5)).json()[
        "id"
    ]
    assert "over the limit" in server.finished(server.job("add", lang="xx", vectors=upload))["error"]


@pytest.mark.parametrize(
    ("kind", "body", "status"),
    [
        ("train", PAIR | {"dictionary": "/data/pairs.tsv"}, 422),
        ("train", PAIR | {"dictionary": "muse"}, 422),
        ("train", PAIR | {"model": "a/folder"}, 422),
        ("train", PAIR | {"method": "cca", "no_dictionary": True}, 422),
        ("train", PAIR | {"dictionary": "0" * 24}, 404),
        ("train", {"src": "en", "tgt": "de"}, 404),
        ("add", {"lang": "en", "vectors": "0" * 24}, 409),
        ("induce", PAIR | {"top": 5, "words": ["a"]}, 422),
    ],
)
def test_what_cannot_work_is_refused_at_once(server, kind, body, status):
    assert server.post(f"/jobs/{kind}", json=body).status_code == status


def test_one_at_a_time_a_full_queue_and_cancelling(world, own_store):
    with serving(own_store, "--max-queued-jobs", 2, "--workers", 2) as server:
        running = server.job("train", **SLOW)
        eventually(lambda: server.get(running).json()["stage"] == "adversarial training")
        dropped, waiting = (
            server.job("train", **SLOW),
            server.job("train", **PAIR, method="cca", if_better=False, dictionary=server.upload(world.seeds_file)),
        )
        full = server.post("/jobs/train", json=SLOW)
        assert (full.status_code, full.headers["retry-after"]) == (429, "30")
        assert server.delete(dropped).json()["state"] == "cancelled"
        assert server.get(waiting).json()["state"] == "queued"
        server.delete(running)
        assert server.finished(running)["state"] == "cancelled"
        job = server.finished(waiting)
        assert job["version"] == own_store.pair("en", "ru").id and job["version"].startswith("v2-")
        assert json.loads(server.get(f"{waiting}/result").content)["settings"]["method"] == "cca"
        assert not list(own_store.home.glob("staging/*"))
        assert "Removed 4 old jobs and uploads" in cli(own_store, "prune", "--job-days", 0).stdout


def test_without_torch_the_local_runner_says_why_not(store, monkeypatch):
    monkeypatch.setattr(runners, "find_spec", lambda name: None)
    with pytest.raises(ConflictError, match="torch is not installed"):
        runners.LocalRunner(Turns(store), Machine()).check("train")


def test_a_damaged_record_is_named_and_the_rest_go_on(own_store):
    jobs = Jobs(own_store)
    record, request, whole = (
        jobs.create("induce", "induce en ru", InduceJobRequest(**PAIR, top=1), 9) for _ in range(3)
    )
    (jobs.folder(record.id) / "job.json").write_text("{")
    (jobs.folder(request.id) / "request.json").write_bytes(b"\xff")
    with serving(own_store) as server:
        assert server.finished(f"/jobs/{whole.id}")["state"] == "succeeded"
        errors = [job["error"] for job in server.get("/jobs").json()["jobs"]]
    assert (
        errors[0] is None
        and f"{request.id}/request.json is damaged" in errors[1]
        and f"{record.id}/job.json" in errors[2]
    )
    assert "Removed 3" in cli(own_store, "prune", "--job-days", 0).stdout


def test_settled_jobs_are_not_looked_at_again(store, monkeypatch):
    jobs = Jobs(store)
    done, waiting = (jobs.create("induce", "induce en ru", InduceJobRequest(**PAIR), 9).id for _ in range(2))
    jobs.cancel(done)
    os.utime(jobs.root, (1, 1))
    assert jobs.queued() == [waiting]
    (jobs.root / done / "queued").touch()
    with monkeypatch.context() as patched:
        patched.delattr(os, "scandir")
        assert jobs.queued() == [waiting]
    later = Jobs(store).create("induce", "induce en ru", InduceJobRequest(**PAIR), 9).id
    assert jobs.queued() == [waiting, later]


def test_a_job_is_alive_until_both_its_worker_and_its_process_have_ended(store):
    jobs = Jobs(store)
    job_id = jobs.create("induce", "induce en ru", InduceJobRequest(**PAIR, top=1), 1).id
    claim = jobs.claim(job_id)
    with jobs.executing(job_id):
        claim.close()
        assert jobs.get(job_id).state == "running"
    assert jobs.get(job_id).cause.code == "worker-stopped"
