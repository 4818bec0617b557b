"""Steps that the page's tests share."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

expect.set_options(timeout=30_000)
SLOW = 120_000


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
