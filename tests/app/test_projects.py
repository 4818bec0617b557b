"""Projects keep clients apart, and may build on a base."""

import getpass
import json
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest
from click.testing import CliRunner

from support.memories import files_with, russian_memory, within, written
from support.running import bearer, cli, cli_json, eventually, refusal, serving
from wordbridge import training
from wordbridge.cli.main import commands
from wordbridge.errors import NotFoundError
from wordbridge.glossary.database import Glossary
from wordbridge.jobs.records import Jobs
from wordbridge.jobs.requests import InduceJobRequest
from wordbridge.jobs.turns import Turns
from wordbridge.store.home import Store
from wordbridge.translate import Translator

ACME = "--project", "acme"
PAIR = {"src": "en", "tgt": "ru"}


@pytest.fixture(scope="module")
def made(world, tmp_path_factory):
    """`general` is a copy of the world. `acme` builds on it, and has a memory. `beta` builds on it, and is empty."""
    folder, memory = tmp_path_factory.mktemp("agency"), russian_memory()
    store, (word, _) = Store(folder / "store"), world.test[0]
    pairs = memory.pairs(200) + within(memory, "widget", "штука", 12) + within(memory, word, "своё", 12)
    cli(store, "project", "create", "general", "--from", world.store.home)
    for name in ("acme", "beta"):
        said = cli(store, "project", "create", name, "--base", "general").stderr
        assert f"All of general can be read from {name}" in said
    cli(store, "extract", "en", "ru", written(folder / "acme.tmx", pairs, "en", "ru"), "--force", *ACME)
    return SimpleNamespace(store=store, remembered=word, general=world.test[1][0], seed=world.seeds[0])


@pytest.fixture
def agency(made, store):
    shutil.copytree(made.store.home, store.home)
    return store


def answers(store, project, word, **options):
    found = Translator.open("en", "ru", store.home, project=project).translate(word, **options).translations
    return [(one.word, one.origin, one.project) for one in found]


def judge(store, project, verb, term, translation):
    cli(store, "glossary", verb, "en", "ru", term, translation, "--project", project)


def test_a_store_that_is_brought_in_answers_as_before(world, made):
    words = [word for word, _ in world.test[:50] + world.seeds[:5]]
    before, after = (
        Translator.open("en", "ru", world.store.home),
        Translator.open("en", "ru", made.store.home, project="general"),
    )
    assert after.induce(words) == before.induce(words) and after.version == before.version
    assert "the store has: none" in refusal(made.store, "translate", "en", "ru", words[0])


def test_the_project_comes_before_its_base_and_each_answer_says_which(made, agency):
    assert answers(agency, "acme", made.remembered)[0] == ("своё", "memory", "acme")
    assert answers(agency, "acme", made.remembered)[-1][1:] == ("model", "general")
    assert answers(agency, "acme", made.seed[0])[0] == (made.seed[1], "dictionary", "general")
    assert {one[1:] for one in answers(agency, "beta", made.general + "x", guess=True)} == {("guess", "general")}
    for translation in ("общее", "плохое"):
        judge(agency, "general", "approve", made.remembered, translation)
    judge(agency, "general", "reject", made.remembered, "наше")
    judge(agency, "acme", "reject", made.remembered, "плохое")
    judge(agency, "acme", "approve", made.remembered, "наше")
    first = [("наше", "dictionary", "acme"), ("общее", "dictionary", "general"), ("своё", "memory", "acme")]
    assert answers(agency, "acme", made.remembered)[:3] == first
    assert "плохое" not in [word for word, _, _ in answers(agency, "acme", made.remembered)]
    assert cli(agency, "translate", "en", "ru", "widget", *ACME).stdout.splitlines()[0].endswith("\tmemory\tacme")


def test_nothing_flows_back_or_across(made, agency):
    judge(agency, "acme", "approve", "gadget", "вещь")
    for project in ("general", "beta"):
        assert not answers(agency, project, "widget") + answers(agency, project, "gadget")
        assert not files_with(agency.of_project(project).home, "widget")
    assert {project for _, _, project in answers(agency, "general", made.remembered)} == {None}


def test_texts_use_both_glossaries(agency):
    judge(agency, "general", "approve", "invoice", "счёт")
    judge(agency, "general", "approve", "Order", "приказ")
    judge(agency, "acme", "reject", "order", "приказ")
    judge(agency, "acme", "approve", "order", "заказ")
    acme = Translator.open("en", "ru", agency.home, project="acme")
    uses = [(one.approved, one.rejected, one.projects) for one in acme.annotate("The invoice for the order.")]
    assert uses == [(["счёт"], [], {"счёт": "general"}), (["заказ"], ["приказ"], {"заказ": "acme", "приказ": "acme"})]
    findings = acme.check([("The invoice for the order.", "Бумага на приказ.")])
    assert [(one.term, one.problem) for one in findings] == [("invoice", "missing"), ("order", "forbidden")]
    firsts = [(term.alternatives[0].word, term.alternatives[0].project) for term in acme.expand("invoice widget").terms]
    assert firsts == [("счёт", "general"), ("штука", "acme")]


def test_exports_terms_and_review_cover_only_the_project(made, agency):
    judge(agency, "general", "approve", "widget", "общее")
    assert "общее" not in cli(agency, "glossary", "export", "en", "ru", *ACME).stdout
    sheet = cli(agency, "induce", "en", "ru", "--terms", *ACME).stdout
    assert "widget\tштука" in sheet and "общее" not in sheet
    assert "no model" in refusal(agency, "export", "en", "ru", "-o", agency.home.parent / "out", *ACME)
    with serving(agency) as server:
        assert server.get("/projects/beta/review", params=PAIR).json()["words"] == []
        words = [
            one["word"] for one in server.get("/projects/acme/review", params=PAIR | {"limit": 100}).json()["words"]
        ]
        assert "widget" in words and made.general not in words


@pytest.mark.usefixtures("fresh_processes")
def test_a_running_server_follows_projects_and_maps_the_base_once(made, agency):
    with serving(agency) as server:

        def first(project, word):
            reply = server.get(f"/projects/{project}/translate", params=PAIR | {"word": word})
            return reply.is_success and reply.json()["translations"][0]["word"]

        assert server.get("/projects/new/pairs").json()["code"] == "unknown-project"
        cli(agency, "project", "create", "new", "--base", "general")
        assert first("new", made.general) == first("beta", made.general) == first("general", made.general)
        assert server.get("/projects/new/pairs").json()["base"]["pairs"][0]["src"] == "en"
        assert server.get("/projects/new/neighbors", params={"lang": "en", "word": made.general}).json()["neighbors"]
        maps = [one.path for one in psutil.Process(server.process.pid).memory_maps(grouped=False)]
        assert sum(path.endswith("source/table.npy") and "en+ru" in path for path in maps) == 1

        judge(agency, "general", "approve", made.general, "общее")
        assert eventually(lambda: first("new", made.general) == "общее", 10)
        cli(agency, "train", "en", "ru", "--method", "procrustes", "--no-if-better", "--project", "general")
        version = agency.of_project("general").pair("en", "ru").id
        lookup = PAIR | {"word": made.general}
        assert eventually(lambda: server.get("/projects/new/translate", params=lookup).json()["version"] == version, 10)

        location = server.post("/projects/acme/jobs/induce", json=PAIR | {"words": ["widget"]}).headers["location"]
        assert location.startswith("/projects/acme/jobs/") and server.finished(location)["author"] == "owner"
        assert "штука" in server.get(f"{location}/result").text
        assert (
            server.get(location.replace("acme", "beta")).status_code == 404 and not server.get("/jobs").json()["jobs"]
        )


@pytest.mark.usefixtures("fresh_processes")
def test_deleting_erases_all_and_a_new_project_of_that_name_inherits_nothing(agency):
    key = training.create_key("translators", "manager", home=agency.home, project="acme")
    assert "is the base of acme, beta" in refusal(agency, "project", "delete", "general", "--confirm", "general")
    assert "cannot be deleted" in refusal(agency, "project", "delete", "default", "--confirm", "default")
    typed = CliRunner().invoke(commands, ["project", "delete", "acme", "--home", str(agency.home)], input="y\n")
    assert typed.exit_code == 1 and "nothing was deleted" in typed.stderr
    with agency.of_project("acme").staging():
        assert "under way" in refusal(agency, "project", "delete", "acme", "--confirm", "acme")
    with serving(agency) as server:
        lookup = "/projects/acme/translate?src=en&tgt=ru&word=widget"
        assert "штука" in server.get(lookup, headers=bearer(key)).text
        job = server.post("/projects/acme/jobs/train", json=PAIR).headers["location"]
        eventually(lambda: server.get(job).json()["state"] == "running")
        assert server.delete("/projects/acme?confirm=beta").json()["code"] == "not-confirmed"
        assert server.delete("/projects/acme?confirm=acme").json()["pairs"] == ["en/ru"]
        assert not files_with(agency.home, "widget")
        assert server.post("/projects", json={"name": "acme"}).status_code == 201
        assert (server.get(lookup, headers=bearer(key)).status_code, server.get(lookup).status_code) == (401, 404)
        process = psutil.Process(server.process.pid)
        assert eventually(lambda: not any("/acme/pairs/" in one.path for one in process.memory_maps()), 10)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("project", "create", "acme"), "exists already"),
        (("project", "create", "default"), "exists already"),
        (("project", "create", "../out"), "is not a project name"),
        (("project", "create", "new", "--base", "acme"), "bases do not chain"),
        (("project", "create", "new", "--base", "absent"), "no project absent"),
        (("project", "create", "new", "--from", "/absent"), "is not a store"),
        (("glossary", "approve", "en", "ru", "a", "b", "--project", "acmee"), "no project acmee"),
        (("key", "create", "Owner", "--role", "reader"), "already has a key named"),
        (("key", "create", "a/b", "--role", "reader"), "is not a key's name"),
        (("key", "revoke", "nobody", *ACME), "has no key named"),
        (("key", *ACME), "opens every project"),
    ],
)
def test_mistakes_are_refused_and_make_nothing(made, arguments, message):
    assert message in refusal(made.store, *arguments)
    assert [one["name"] for one in cli_json(made.store, "project", "list")["projects"]] == [
        "default",
        "acme",
        "beta",
        "general",
    ]


def test_python_takes_the_project_from_the_environment(made, monkeypatch):
    monkeypatch.setenv("WORDBRIDGE_PROJECT", "acme")
    assert len(training.documents("en", "ru", home=made.store.home)) == 1
    with pytest.raises(NotFoundError, match="no project other"):
        training.documents("en", "ru", home=made.store.home, project="other")


def test_upkeep_covers_every_project_unless_one_is_named(agency, tmp_path):
    judge(agency, "acme", "approve", "gadget", "вещь")
    judge(agency, "general", "approve", "invoice", "счёт")
    cli(agency, "key", "create", "translators", "--role", "reader", *ACME)
    cli(agency, "backup", tmp_path / "all")
    cli(agency, "backup", tmp_path / "one", "--project", "beta")
    assert not files_with(tmp_path / "one", "gadget")

    fresh = Store(tmp_path / "fresh")
    cli(fresh, "restore", tmp_path / "all")
    assert answers(fresh, "acme", "widget")[0] == ("штука", "memory", "acme")
    assert answers(fresh, "acme", "invoice") == [("счёт", "dictionary", "general")]
    assert not fresh.glossaries() and not cli_json(fresh, "key", "list", *ACME)["keys"]

    for number, given in enumerate([(tmp_path / "all", *ACME), (tmp_path / "all/projects/acme/en+ru.sqlite",)]):
        cli(part := Store(tmp_path / f"part{number}"), "restore", *given)
        assert [one.project for one in map(part.of_project, ("default", "general", "acme")) if one.glossaries()] == [
            "acme"
        ]
    assert "no copy of the project other" in refusal(fresh, "restore", tmp_path / "all", "--project", "other")

    cli(agency, "train", "en", "el", "--method", "procrustes", "--no-if-better", "--project", "general")
    assert "Would remove pair" not in cli(agency, "prune", "--keep", 1, "--dry-run", *ACME).stdout
    assert "Project general:\nWould remove pair el/en" in cli(agency, "prune", "--keep", 1, "--dry-run").stdout
    (agency.of_project("acme").pair("en", "ru").folder / "checksums.json").unlink()
    assert "is damaged" in cli(agency, "verify", code=1).stdout and cli(agency, "verify", "--project", "general")


def test_projects_take_turns(store):
    for name in ("acme", "beta"):
        training.create_project(name, home=store.home)
    for name in ("acme", "acme", "acme", "acme", "default", "beta", "beta"):
        Jobs(store.of_project(name)).create("induce", "induce en ru", InduceJobRequest(**PAIR), 4)
    order = []
    while claim := Turns(store).claim_next():
        order.append(claim.jobs.store.project)
        claim.lock.close()
    assert order == ["acme", "default", "beta", "acme", "beta", "acme", "acme"]


def test_the_history_and_conflicts_name_the_author(agency, tmp_path):
    keys = {name: training.create_key(name, "manager", home=agency.home, project="acme") for name in ("Ärzte", "desk")}
    judge(agency, "acme", "approve", "gadget", "вещь")
    edit = PAIR | {"entries": [{"source": "bank", "target": "банк"}], "expected": [{"source": "bank", "approved": []}]}
    with serving(agency) as server:

        def send(name, path, **request):
            return server.post(f"/projects/acme{path}", headers=bearer(keys[name]), **request)

        assert send("Ärzte", "/glossary", json=edit).json()["author"] == "Ärzte"
        conflict = send("desk", "/glossary", json=edit).json()
        assert conflict["parameters"]["author"] == conflict["parameters"]["found"][0]["author"] == "Ärzte"
        send("desk", "/glossary/import", params=PAIR, content="fee\tплата\n".encode())
        send("Ärzte", "/glossary/undo", json=PAIR)
        memory = written(tmp_path / "more.tmx", russian_memory().pairs(20), "en", "ru").read_bytes()
        file = send("desk", "/uploads?name=more.tmx", content=memory).json()["id"]
        dictionary = send("desk", "/uploads?name=own.tsv", content="widget\tштука\n".encode()).json()["id"]
        job = send("desk", "/jobs/extract", json=PAIR | {"files": [file], "dictionary": dictionary, "force": True})
        assert server.finished(job.headers["location"])["state"] == "succeeded"
        history = server.get("/projects/acme/glossary/history", params=PAIR).json()["changes"]
    assert [one["author"] for one in history] == ["desk", "Ärzte", "desk", "Ärzte", getpass.getuser()]


def test_a_glossary_without_authors_opens_and_is_upgraded(agency):
    judge(agency, "acme", "approve", "gadget", "вещь")
    glossary = Glossary(agency.of_project("acme"), "en", "ru", "desk")
    with closing(sqlite3.connect(glossary.path)) as db:
        db.executescript("ALTER TABLE changes DROP COLUMN author; PRAGMA user_version = 2")
    assert [one.author for one in glossary.history()] == [None]
    glossary.undo()
    assert [one.author for one in glossary.history()] == ["desk", None]


def test_a_key_is_stored_as_a_hash_and_revoked_at_once(agency):
    with serving(agency, "--workers", 2) as server:
        (key,) = cli(agency, "key", "create", "translators", "--role", "reviewer", *ACME).stdout.splitlines()
        made = server.post("/projects/acme/keys", json={"name": "the client", "role": "reader"}).json()
        assert made["link"] == f"{server.base_url}/projects/acme/#key={made['key']}"
        assert not files_with(agency.home, key) and key not in json.dumps(server.get("/projects/acme/keys").json())

        def roles(secret):
            headers = bearer(secret) | {"connection": "close"}
            return {server.get("/projects/acme/access", headers=headers).json()["role"] for _ in range(12)}

        assert (roles(key), roles(made["key"])) == ({"reviewer"}, {"reader"})
        cli(agency, "key", "revoke", "translators", *ACME)
        assert server.delete("/projects/acme/keys/the client").is_success
        assert roles(key) == roles(made["key"]) == {None}
