"""Walks every route as every kind of caller, and looks for a planted sentence in the replies."""

import io
import json
import shutil
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.memories import russian_memory, within, written
from support.running import WORDBRIDGE, bearer, cli, redis_server, serving, spawned
from wordbridge import training
from wordbridge.api.needs import need_of
from wordbridge.store.home import Store

SPECIFICATION = json.loads((Path(__file__).parents[2] / "openapi.json").read_text(encoding="utf-8"))
# A caller knows the surname. No request has any of the other words, so no reply can be an echo.
SURNAME = "zorblat"
SENTENCE = f"Patient {SURNAME} has quenfle disease.", "Пациент зорблат болен квенфлем."
OWN_TERM = "zorblatine"
PLANTED = ["quenfle", "квенфл", "зорблат", "ward-nine", OWN_TERM]
ROLES = ["reader", "reviewer", "manager"]
# What each role adds to the one before it. A reader has every GET and POST that a stranger or this table has.
WRITES = {
    "reviewer": {
        "/glossary",
        "/glossary/undo",
        "/glossary/import",
        "/glossaries/import",
        "/glossary/columns",
        "/check/dismissals",
    },
    "manager": {"/uploads", "/pairs/{src}/{tgt}/rollback", "/spaces/{name}/rollback", "/jobs/{id}"}
    | {f"/jobs/{kind}" for kind in ("add", "train", "align", "induce", "extract", "remove")},
}


def make_private_store(world, folder):
    """The default project and `acme` are alike. The memory is in en/ru, under a pivot from el and a space."""
    store, memory = Store(folder / "store"), russian_memory()
    shutil.copytree(world.store.home, store.home)
    pairs = memory.pairs(200) + within(memory, f"{SURNAME} quenfle", "зорблат квенфл", 12) + [SENTENCE]
    file = written(folder / "ward-nine.tmx", pairs, "en", "ru")
    world.el.add(store, "cy")
    cli(store, "align", "all", "en", "ru", "cy", "--dictionary", "en", "cy", _greek_seeds(world, folder), "--force")
    cli(store, "extract", "en", "ru", file, "--force")
    cli(store, "add", "xa", "--text", _text(pairs, folder))
    for target, translation in (("ru", "зорблатин"), ("el", "ζορμπλατ")):
        cli(store, "glossary", "approve", "en", target, OWN_TERM, translation)
    cli(store, "project", "create", "acme", "--from", store.home)
    cli(store, "project", "create", "other")
    return store.home, file


@pytest.fixture(scope="module")
def site(world, made_once, tmp_path_factory):
    home, file = made_once(make_private_store, world)
    store = Store(shutil.copytree(home, tmp_path_factory.mktemp("private") / "store"))
    keys = {
        (project, role): training.create_key(role, role, home=store.home, project=project)
        for project in ("default", "acme", "other")
        for role in ROLES
    }
    with (
        redis_server() as cache,
        redis_server() as queue,
        serving(store, "--redis-url", cache.url, "--queue-url", queue.url, "--public") as server,
        spawned([*WORDBRIDGE, "worker", "--home", store.home, "--queue-url", queue.url]),
    ):
        made = {prefix: _job_and_upload(server, prefix, file) for prefix in ("", "/projects/acme")}
        yield SimpleNamespace(server=server, keys=keys, made=made, word=world.test[0][0])


def _greek_seeds(world, folder):
    rows = "".join(f"{world.en.word(meaning)}\t{world.el.word(meaning)}\n" for meaning in range(400))
    (folder / "seeds.tsv").write_text(rows, encoding="utf-8")
    return folder / "seeds.tsv"


def _text(pairs, folder):
    more = russian_memory().pairs(2000)
    (folder / "ward-nine.txt").write_text("\n".join(source for source, _ in pairs + more), encoding="utf-8")
    return folder / "ward-nine.txt"


def _job_and_upload(server, prefix, file):
    upload = server.post(f"{prefix}/uploads?name={file.name}", content=file.read_bytes()).json()["id"]
    started = server.post(f"{prefix}/jobs/induce", json={"src": "en", "tgt": "ru", "terms": True, "examples": True})
    assert server.finished(started.headers["location"])["state"] == "succeeded"
    return started.json()["id"], upload


def requests_to(path, method, job_id, upload):
    """Yields sound requests for a route, in each pair and with each of the options that give the most away."""
    operation = SPECIFICATION["paths"][path][method]
    body = operation.get("requestBody", {}).get("content", {})
    reference = body.get("application/json", {}).get("schema", {}).get("$ref", "")
    fields = SPECIFICATION["components"]["schemas"].get(reference.rpartition("/")[2], {}).get("properties", {})
    asked = {one["name"] for one in operation.get("parameters", []) if one["in"] == "query"}
    extras = [
        {"words": [SURNAME], "guess": True, "back_translations": True, "new_terms": 5},
        {"terms": True, "format": "xlsx", "space": "all", "word": SURNAME[:-1] + "tin"},
        {"words": [SURNAME], "examples": True, "word_list": upload},
        {"top": 10_000, "k": 20},  # So many go to a bulk process.
    ]
    seen = []
    for src, tgt in [("en", "ru"), ("el", "ru"), ("en", "el"), ("cy", "ru"), ("xa", "ru"), ("en", "zz")]:
        for extra in extras:
            values = {"src": src, "tgt": tgt, "lang": src, "name": "all", "prefix": SURNAME[:4], "word": SURNAME}
            values |= dict.fromkeys(("text", "query", "source"), SURNAME) | {"target": "нет"}
            values |= {"segments": [{"source": SURNAME, "target": "нет"}], "entries": [], "findings": [], **extra}
            request = {
                "url": path.format(id=job_id if "jobs" in path else 0, **values),
                "params": {name: value for name, value in values.items() if name in asked},
            }
            if fields:
                request["json"] = {name: value for name, value in values.items() if name in fields}
            elif body:
                request["content"] = f"{src}\t{tgt}\n{SURNAME}\tнет\n".encode()
            if request not in seen:
                seen.append(request)
                yield request


def text_of(reply):
    if zipfile.is_zipfile(content := io.BytesIO(reply.content)):
        with zipfile.ZipFile(content) as archive:
            return "".join(archive.read(name).decode() for name in archive.namelist())
    is_json = "json" in reply.headers.get("content-type", "")
    return json.dumps(reply.json(), ensure_ascii=False) if is_json else reply.text


def walk(site, prefix, key, is_walked=lambda method, path: True):
    """Returns, by route, the statuses and the planted words that its replies had, and then all the replies."""
    statuses, found, replies = {}, {}, []
    for path, methods in SPECIFICATION["paths"].items():
        for method in (method for method in methods if is_walked(method, path)):
            for request in requests_to(path, method, *site.made.get(prefix, site.made["/projects/acme"])):
                request = request | {"url": prefix + request["url"], "headers": bearer(key) if key else {}}
                reply = site.server.stranger.request(method, **request)
                statuses.setdefault((method, path), set()).add(reply.status_code)
                replies.append((reply.status_code, text := text_of(reply)))
                if words := {word for word in PLANTED if word in text.lower()}:
                    found.setdefault(path, set()).update(words)
    return statuses, found, replies


def only_reads(method, path):
    return need_of(method.upper(), path) in ("anyone", "keyless", "reader")


@pytest.mark.parametrize("prefix", ["", "/projects/acme"])
def test_a_reader_finds_the_sentence_and_then_nobody_else_does(site, prefix):
    """The reader goes first, so that the caches hold what the others must not get."""
    own = "acme" if prefix else "default"
    statuses, found, _ = walk(site, prefix, site.keys[own, "reader"], only_reads)
    assert set(found) >= {"/translate", "/induce", "/dictionary", "/completions", "/neighbors", "/expand", "/terms"}
    assert set(found) >= {
        "/concordance",
        "/documents",
        "/review",
        "/glossary",
        "/jobs/{id}/result",
        "/pairs/{src}/{tgt}",
    }
    assert not [route for route, own in statuses.items() if own & {401, 403, 500}]
    for key in (None, site.keys["other", "manager"], site.keys["default" if prefix else "acme", "manager"]):
        statuses, found, _ = walk(site, prefix, key)
        assert found == {}
        answered = {path for (_, path), own in statuses.items() if own != {401}}
        if prefix:
            assert answered == {"/health", "/ready", "/access"}
        else:
            assert 200 in statuses["get", "/translate"] and statuses["get", "/metrics"] == {200}
            assert not answered & {"/terms", "/concordance", "/documents", "/review", "/glossary", "/jobs", "/projects"}


@pytest.mark.parametrize("role", ROLES)
def test_each_role_may_do_its_own_part_and_no_more(site, role):
    """It walks an empty project, so that its writes cannot change what the other tests look for."""
    statuses, found, _ = walk(site, "/projects/other", site.keys["other", role])
    allowed = set().union(*(WRITES.get(one, ()) for one in ROLES[: ROLES.index(role) + 1]))
    writes = {(method, path) for method, path in statuses if method != "get" and path in set().union(*WRITES.values())}
    owners = {(method, path) for method, path in statuses if path.startswith(("/projects", "/keys"))}
    refused = {route for route, own in statuses.items() if own & {401, 403}}
    assert refused == owners | {(method, path) for method, path in writes if path not in allowed}
    assert found == {} and all(statuses[route] == {403} for route in refused)


@pytest.mark.parametrize("key", [None, ("other", "manager")])
def test_nobody_can_tell_whether_another_project_exists(site, key):
    real, absent = (walk(site, f"/projects/{name}", site.keys.get(key))[2] for name in ("acme", "nope"))
    assert real == [(status, text.replace("nope", "acme")) for status, text in absent]
    assert site.server.stranger.get("/projects/nope/").text == site.server.stranger.get("/projects/acme/").text


def test_a_stranger_sees_only_what_was_made_without_documents(site):
    get = site.server.stranger.get
    listed = get("/pairs").json()
    assert [(one["src"], one["tgt"]) for one in listed["pairs"]] == [("en", "el")] and not listed["pivots"]
    assert [one["name"] for one in get("/languages").json()["languages"]] == ["cy", "el", "en", "ru"]
    assert get("/spaces").json()["spaces"] == []
    assert "ru" not in get("/translate?src=en&tgt=zz&word=a").json()["reason"]
    assert "xa" not in get("/neighbors?lang=zz&word=a").json()["reason"]
    for src, tgt in (("en", "ru"), ("ru", "en"), ("el", "ru"), ("cy", "ru")):
        lookup = f"/translate?src={src}&tgt={tgt}&word={site.word}"
        held = {"if-none-match": site.server.get(lookup).headers["etag"]}
        assert get(lookup, headers=held).json()["code"] == "key-needed"


def test_a_stranger_gets_the_glossarys_answers_but_none_of_its_terms(site):
    assert "ζορμπλατ" in site.server.stranger.get(f"/translate?src=en&tgt=el&word={OWN_TERM}").text
    for query in ("completions?prefix=zorb", f"translate?word={OWN_TERM[:-1]}", "translate?word=zörblatine&guess=true"):
        own = site.server.get(f"/{query}&src=en&tgt=el")
        other = site.server.stranger.get(own.url, headers={"if-none-match": own.headers["etag"]})
        assert OWN_TERM in own.text and other.status_code == 200 and OWN_TERM not in other.text


def test_a_new_route_is_closed():
    assert (need_of("GET", "/new"), need_of("POST", "/new"), need_of("PUT", "/translate")) == (
        "reader",
        "manager",
        "manager",
    )
