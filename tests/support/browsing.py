"""Steps that the page's tests share."""

import re
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

expect.set_options(timeout=30_000)
SLOW = 120_000
PAIR = "?src=en&tgt=ru"


def settled(page):
    expect(page.locator("#view")).to_have_attribute("aria-busy", "false")
    return page.locator("#view")


def visit(page, server, query=""):
    """By the link that the server prints, with its key."""
    page.goto("about:blank")
    page.goto(f"{server.base_url}/{query}" + (f"#key={server.key}" if server.key else ""))
    return settled(page)


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    assert [
        (one["id"], one["nodes"][0]["html"]) for one in violations if one["impact"] in ("serious", "critical")
    ] == []


def open_tab(page, title):
    page.get_by_role("navigation").get_by_role("link", name=title, exact=True).click()
    return settled(page)


def drop(target, texts):
    """Drops files, given as a text for each name, on an element."""
    dropped = target.page.evaluate_handle(
        "files => { const data = new DataTransfer(); "
        "for (const [name, text] of files) data.items.add(new File([text], name)); return data; }",
        [list(file) for file in texts.items()],
    )
    target.dispatch_event("drop", {"dataTransfer": dropped})


@contextmanager
def delayed(page, pattern):
    """Holds the requests whose address has the pattern until the block ends, and then lets them go on."""
    held, is_holding = [], True
    page.route(re.compile(pattern), lambda route: held.append(route) if is_holding else route.fallback())
    yield held
    is_holding = False
    for route in held:
        route.fallback()


def fail_once(page, pattern):
    page.route(re.compile(pattern), lambda route: route.abort(), times=1)


def forgive_refusals(page):
    """For a test in which requests are meant to fail. Errors of the page's own code still count."""
    page.faults[:] = [fault for fault in page.faults if "Failed to load resource" not in str(fault)]


def write(server, *entries, tgt="ru"):
    """Changes the glossary as a colleague would. An entry is a source, a target, and perhaps a state and a note."""
    listed = [dict(zip(("source", "target", "state", "note"), one, strict=False)) for one in entries]
    return server.post("/glossary", json={"src": "en", "tgt": tgt, "entries": listed}).raise_for_status().json()


def held(server):
    entries = server.get(f"/glossary{PAIR}&limit=1000").json()["entries"]
    return [(one["source"], one["target"], one["state"]) for one in entries]
