"""What a server keeps away from its event loop, and how a bulk process divides its work."""

import asyncio
import contextvars
import threading

import pytest
from fastapi.testclient import TestClient

from wordbridge import budget
from wordbridge.api import schemas, tasks
from wordbridge.api.application import create_app
from wordbridge.api.bulk_work import BULK_WORK
from wordbridge.api.config import ServerConfig
from wordbridge.api.routes.bulk import UNPARSED_BYTES
from wordbridge.api.spooling import Spool, SpooledFile
from wordbridge.store.shelf import Version
from wordbridge.translate import Translator
from wordbridge.translate.catalog import Catalog

PAIR = {"src": "en", "tgt": "ru"}


def test_a_large_list_is_parsed_in_the_bulk_process_and_refused_as_a_small_one_is(world, monkeypatch):
    parsed, needs_a_key = [], schemas.WordSelection.needs_a_key.fget
    monkeypatch.setattr(
        schemas.WordSelection, "needs_a_key", property(lambda one: parsed.append(1) or needs_a_key(one))
    )
    client = TestClient(create_app(ServerConfig(home=world.store.home, public=True, access_log=False)))
    few = world.en.words[:20]
    many = few * (UNPARSED_BYTES // 60)

    def ask(words, **more):
        return client.post("/induce", json=PAIR | {"words": words, "k": 1} | more)

    answers = ask(many).json()["results"]
    assert not parsed and answers == ask(few).json()["results"] * (len(many) // 20) and parsed
    for more, status in (({"k": 0}, 422), ({"examples": True}, 401), ({"tgt": "xx"}, 404)):
        refused = ask(many, **more)
        assert (refused.status_code, refused.json()) == (status, ask(few, **more).json())


def test_a_reply_is_freed_outside_the_event_loop():
    closers, reply = [], SpooledFile(Spool())
    close = reply.file.close
    reply.file.close = lambda: closers.append(threading.current_thread()) or close()

    async def finish():
        reply.close()

    asyncio.run(finish())
    assert reply.file.closed and threading.current_thread() not in closers


@pytest.mark.parametrize(("retrieval", "sizes"), [(None, [500, 50, 50]), ("csls", [500, 100])])
def test_a_table_is_read_in_small_parts_and_searched_in_large_ones(world, monkeypatch, retrieval, sizes):
    asked, induce = [], Translator.induce
    monkeypatch.setattr(
        Translator, "induce", lambda own, words, **options: asked.append(len(words)) or induce(own, words, **options)
    )

    def work():
        budget.CURRENT.set(budget.Budget(BULK_WORK))
        list(tasks.induce(Catalog(world.store), schemas.InduceRequest(**PAIR, top=600, retrieval=retrieval)))

    contextvars.copy_context().run(work)
    assert list(filter(None, asked)) == sizes


def test_a_refresh_looks_at_the_files_of_a_version_once(world, monkeypatch):
    follower, looks = Catalog(world.store).served.pair("en", "ru"), []
    follower.get()
    fingerprint = Version.fingerprint
    monkeypatch.setattr(Version, "fingerprint", lambda version: looks.append(version) or fingerprint(version))
    follower.refresh()
    assert len(looks) == 1
