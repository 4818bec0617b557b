"""Every test of the page also fails on a console error or a request to another address."""

import random
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from support import worlds
from support.running import serving, train
from wordbridge.store.home import Store

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser):
    faults = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request",
            lambda request: re.match(r"http://127\.0\.0\.1:|data:|blob:", request.url) or faults.append(request.url),
        )
        page.faults = faults
        yield page
    assert faults == []


@pytest.fixture(scope="session")
def desk_server(world, tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("desk") / "store")
    shutil.copytree(world.store.home, store.home)
    rows = random.Random(0).sample(worlds.pairs(world.en, world.el, range(400)), 400)
    rows[300:] = [(source, rows[place - 1][1]) for place, (source, _) in enumerate(rows[300:], 300)]
    train(store, "en", "el", rows, method="vecmap", pivots=300)
    with serving(store) as running:
        running.store, running.misaligned = store, dict(rows[290:])
        yield running


@pytest.fixture
def desk(desk_server):
    """A server whose en/ru glossary is empty and writable. en/el has a second version, with `misaligned` rows."""
    yield desk_server
    pages = (desk_server.get(f"/glossary?src=en&tgt=ru&limit=10000{kind}") for kind in ("", "&state=ignored"))
    entries = [one for page in pages for one in page.json()["entries"]]
    removals = [{"source": one["source"], "target": one["target"], "state": "removed"} for one in entries]
    desk_server.post("/glossary", json={"src": "en", "tgt": "ru", "entries": removals}).raise_for_status()
