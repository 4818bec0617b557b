"""Projects, their bases and their keys, in a browser."""

import re
import secrets

import pytest
from playwright.sync_api import expect

from support.browsing import PAIR, assert_accessible, delayed, fail_once, forgive_refusals, open_tab, settled
from support.memories import russian_memory, within, written
from support.running import bearer, cli, serving
from wordbridge.store.home import Store

MARKUP = "x <img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def agency(world, tmp_path_factory):
    """`general` has the models. `acme` builds on it with a memory, and `beta` with nothing. `default` has a memory."""
    folder, memory = tmp_path_factory.mktemp("agency"), russian_memory()
    store = Store(folder / "store")
    file = written(folder / "acme.tmx", memory.pairs(200) + within(memory, "widget", "штука", 12), "en", "ru")
    cli(store, "project", "create", "general", "--from", world.store.home)
    for name in ("acme", "beta"):
        cli(store, "project", "create", name, "--base", "general")
    for name in ("acme", "default"):
        cli(store, "extract", "en", "ru", file, "--force", "--project", name)
    cli(store, "glossary", "approve", "en", "ru", "invoice", "счёт", "--project", "general")
    with serving(store) as server:
        yield server


def new_key(server, project, role, name=None):
    body = {"name": name or f"{role}s {secrets.token_hex(3)}", "role": role}
    return server.post(f"/projects/{project}/keys", json=body).raise_for_status().json()


def enter(page, server, project, query="", key=None):
    """By a link with the key, which is the owner's unless one is given."""
    page.goto("about:blank")
    page.goto(f"{server.base_url}/projects/{project}/{query}#key={key['key'] if key else server.key}")
    return settled(page)


def paste(page, text):
    expect(page.get_by_role("dialog")).to_be_visible()
    page.get_by_label("API key").fill(text), page.keyboard.press("Enter")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def judge(server, project, key, source, target, **more):
    body = {"src": "en", "tgt": "ru", "entries": [{"source": source, "target": target, **more}]}
    server.post(f"/projects/{project}/glossary", json=body, headers=bearer(key["key"])).raise_for_status()


def entries(server, project, search):
    found = server.get(f"/projects/{project}/glossary{PAIR}&search={search}").json()["entries"]
    return [(one["target"], one["state"]) for one in found]


def review_list(page, words):
    page.get_by_label("Your words").fill("\n".join(["word", *words]))
    press(page, "Review these")


def test_a_projects_key_stays_in_it_and_the_owners_follows(page, agency):
    key, sent, account = new_key(agency, "acme", "reviewer"), [], page.locator("#account")
    page.on("request", lambda request: sent.append((request.url, request.headers.get("authorization", ""))))
    enter(page, agency, "beta")
    enter(page, agency, "acme", f"{PAIR}&view=glossary", key)
    expect(account).to_contain_text(f"Project acmebuilds on generalKey: {key['name']} (reviewer)")
    with page.expect_download():
        press(page, "Download")
    page.goto(f"{agency.base_url}/projects/beta/")
    expect(account).to_contain_text("Key: owner")
    page.goto(f"{agency.base_url}/projects/acme/")
    press(page, "Back to the owner's key")
    page.get_by_label("Project", exact=True).select_option("default")
    expect(page).to_have_url(re.compile(rf":{agency.port}/\?src="))
    expect(account).to_contain_text("Key: owner")
    with_key = [url for url, header in sent if key["key"] in header]
    assert any("glossary/export" in url for url in with_key) and all("/projects/acme/" in url for url in with_key)
    press(page, "Forget key")
    expect(account).to_contain_text("No key")
    assert page.evaluate("sessionStorage.length") == 0


def test_with_no_key_a_pasted_link_leads_to_its_project(page, agency):
    key, dialog = new_key(agency, "acme", "reader"), page.get_by_role("dialog")
    page.goto(str(agency.base_url))
    expect(settled(page)).to_contain_text("A key may show more")
    assert_accessible(page)
    press(page, "Enter a key")
    for text, refusal in [
        (key["link"].replace("/projects/", "/other/projects/"), "another server's address"),
        (key["link"].partition("#")[0], "not complete"),
        (key["key"], "not accepted"),
    ]:
        paste(page, text)
        expect(dialog).to_contain_text(refusal)
    fail_once(page, "/access")
    paste(page, key["link"])
    expect(dialog).to_contain_text("did not answer")
    paste(page, key["link"])
    expect(page).to_have_url(f"{agency.base_url}/projects/acme/{PAIR}")
    press(page, "Change key")
    paste(page, f"{agency.base_url}/#key={agency.key}")
    expect(page.get_by_label("Project", exact=True)).to_have_value("acme")
    expect(page.get_by_role("link", name="Train", exact=True)).to_be_visible()
    forgive_refusals(page)


@pytest.mark.parametrize("role", ["reader", "reviewer", "manager"])
def test_a_role_is_offered_only_what_it_may_do(page, agency, role):
    judge(agency, "acme", new_key(agency, "acme", "reviewer"), f"{role} term", "слово")
    view = enter(page, agency, "acme", f"{PAIR}&view=glossary", new_key(agency, "acme", role))
    tabs = page.get_by_role("navigation").get_by_role("listitem").all_inner_texts()
    assert ("Review" in tabs, "Train" in tabs) == (role != "reader", role == "manager")
    expect(view).to_contain_text(f"{role} term")
    changing = view.get_by_role("button", name=re.compile("Save|Edit|Remove|Undo|Check the file"))
    assert (changing.count() > 0) == (role != "reader")
    expect(open_tab(page, "From documents")).to_contain_text("acme.tmx")
    expect(view.get_by_role("button", name=re.compile("Remove|Make the glossary"))).to_have_count(
        2 * (role == "manager")
    )
    expect(open_tab(page, "Judge").get_by_role("link", name="Add a model")).to_have_count(int(role == "manager"))
    page.goto(f"{agency.base_url}/projects/acme/?view=projects")
    expect(view).to_contain_text(f"A {role} key cannot use “Projects and keys”")


@pytest.mark.parametrize("project", ["acme", "beta"])
def test_every_view_works_with_the_bases_pairs(page, agency, world, project):
    word = world.seeds[0][0]
    view = enter(page, agency, project, f"{PAIR}&word={word}&rules=1")
    expect(view.locator("tbody tr").first).to_contain_text("dictionary from general")
    expect(view).not_to_contain_text("your dictionary")
    expect(view.locator("ol")).to_have_count(4)
    expect(open_tab(page, "See").locator("canvas")).to_be_visible()
    expect(open_tab(page, "Neighbourhoods")).to_contain_text("The neighbourhoods of")
    for title in ("From documents", "Train", "Spaces", "Review", "Glossary", "Judge", "Make a dictionary"):
        expect(open_tab(page, title).get_by_role("alert")).to_have_count(0)
    press(page, "Translate")
    expect(view.get_by_role("group", name="Preview")).to_contain_text("your memory" if project == "acme" else "general")
    open_tab(page, "Check")
    page.get_by_label("The text, in en").fill("Pay the invoice."), page.get_by_label("Its translation").fill("Плати.")
    press(page, "Check")
    expect(view.locator(".gloss")).to_have_text("счёт from general")
    expect(view.locator(".finding")).to_contain_text("expected счёт from general")
    enter(page, agency, project, f"?src=ru&tgt=el&word={world.seeds[0][1]}")
    expect(view.locator("tbody tr").first).to_contain_text("via en from general")


def test_a_reviewer_goes_through_a_long_list_with_no_upload(page, agency, world):
    words = [word for word, _ in world.test[:130]]
    view = enter(page, agency, "beta", f"{PAIR}&view=review", new_key(agency, "beta", "reviewer"))
    expect(view).to_contain_text("Give a list of your own")
    review_list(page, words)
    expect(view.locator(".candidate").first).to_contain_text("from general")
    seen = [view.locator("h2 bdi").inner_text()]
    page.keyboard.press("a")
    expect(view).to_contain_text("1 judged so far")
    assert entries(agency, "beta", seen[0]) and not entries(agency, "general", seen[0])
    page.reload()
    for _ in words[1:]:
        seen.append(view.locator("h2 bdi").inner_text())
        page.keyboard.press("s")
    expect(view).to_contain_text("No words are left")
    assert sorted(seen) == sorted(words)
    enter(page, agency, "acme", f"?{page.url.partition('?')[2]}")
    expect(view).to_contain_text("was kept in another tab")


def test_a_revoked_key_loses_no_work(page, agency):
    key, question = new_key(agency, "acme", "reviewer"), page.locator(".question")
    view = enter(page, agency, "acme", f"{PAIR}&view=glossary", key)
    page.get_by_label("Term in en").fill("half a term")
    word = open_tab(page, "Review").locator("h2 bdi").inner_text()
    agency.delete(f"/projects/acme/keys/{key['name']}").raise_for_status()
    page.keyboard.type("tмой\n")
    expect(page.get_by_role("dialog")).to_contain_text("may have been revoked")
    press(page, "Cancel")
    expect(page.locator("#account")).to_contain_text("Your key is not accepted")
    expect(question).to_contain_text(re.compile("Not saved.*мой"))
    assert_accessible(page)
    press(page, "Try again")
    paste(page, new_key(agency, "acme", "reviewer")["link"])
    expect(view).to_contain_text("1 judged so far")
    assert ("мой", "approved") in entries(agency, "acme", word)
    expect(open_tab(page, "Glossary").get_by_label("Term in en")).to_have_value("half a term")
    forgive_refusals(page)


def test_the_history_and_conflicts_name_the_key(page, agency):
    other, question = new_key(agency, "acme", "reviewer", MARKUP), page.locator(".question")
    view = enter(page, agency, "acme", f"{PAIR}&view=review", new_key(agency, "acme", "reviewer"))
    word = view.locator("h2 bdi").inner_text()
    judge(agency, "acme", other, word, "их")
    page.keyboard.type("tмоё\n")
    expect(question).to_contain_text(f"{word} → их: approved by {MARKUP}")
    press(page, "Keep both")
    expect(view).to_contain_text("1 judged so far")
    judge(agency, "acme", other, word, "моё", note="checked")
    page.get_by_role("button", name="Undo").click()
    expect(question).to_contain_text(f"changed or confirmed since by {MARKUP}")
    press(page, "Go on")
    expect(open_tab(page, "Glossary").get_by_role("group", name="History")).to_contain_text(MARKUP)
    page.get_by_label("Term in en").fill(word), page.get_by_label("Term in ru").fill("их")
    page.get_by_label("State").select_option("rejected"), press(page, "Save the entry")
    expect(question).to_contain_text(f"after a change by {MARKUP}")
    expect(page.locator("main img")).to_have_count(0)
    forgive_refusals(page)


def test_the_owner_manages_projects_and_keys_on_a_phone(page, agency):
    page.set_viewport_size({"width": 360, "height": 800})
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    view = enter(page, agency, "acme")
    page.get_by_role("link", name="Projects and keys").click()
    expect(page.get_by_label("Base (optional)").get_by_role("option")).to_have_text(["No base", "default", "general"])
    (
        page.get_by_label("Name of the project").fill("gamma"),
        page.get_by_label("Base (optional)").select_option("general"),
    )
    expect(view).to_contain_text("All of general can then be read from the new project")
    with delayed(page, r"/projects\?$") as requests:
        page.get_by_role("button", name="Create the project").dblclick()
    page.get_by_role("link", name="make its keys").click()
    assert [route.request.method for route in requests] == ["POST"]

    expect(view).to_contain_text("The keys of gamma")
    page.get_by_label("Name of the key").fill("translators #1?"), page.get_by_label("Role").select_option("reviewer")
    # The key is made, but the list of keys then fails to load.
    page.route(re.compile("/gamma/keys"), lambda one: one.abort() if one.request.method == "GET" else one.fallback())
    press(page, "Create the key")
    expect(view.get_by_role("alert")).to_contain_text("did not answer")
    page.unroute_all(), press(page, "Try again"), press(page, "Copy the link")
    expect(view).to_contain_text("Copied.")
    address, _, key = page.evaluate("navigator.clipboard.readText()").partition("#key=")
    assert address == f"{agency.base_url}/projects/gamma/"
    assert agency.get(f"{address}access", headers=bearer(key)).json()["role"] == "reviewer"

    press(page, "Delete general")
    page.get_by_label("to confirm").fill("general"), press(page, "Delete the project")
    expect(view.get_by_role("alert")).to_contain_text("general is the base of acme")
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    press(page, "Revoke translators #1?"), press(page, "Revoke it")
    expect(view).to_contain_text("None yet")
    assert agency.get(f"{address}access", headers=bearer(key)).json()["role"] is None

    press(page, "Delete gamma")
    page.get_by_label("to confirm").fill("acme"), press(page, "Delete the project")
    expect(view.get_by_role("alert")).to_contain_text("Nothing was deleted")
    page.get_by_label("to confirm").fill("gamma"), press(page, "Delete the project")
    expect(view).to_contain_text("The keys of default")
    expect(view.get_by_role("group", name="Projects")).not_to_contain_text("gamma")
    page.goto(address)
    expect(view.get_by_role("link", name="See all projects")).to_be_visible()
    forgive_refusals(page)


def test_the_api_documentation_tries_its_own_project(page, agency):
    page.goto(f"{agency.base_url}/projects/acme/docs")
    page.get_by_text("/access", exact=True).click()
    press(page, "Try it out")
    with page.expect_response(re.compile("/access")) as reply:
        press(page, "Execute")
    assert reply.value.json()["project"] == "acme"
    expect(page.locator(".errors-wrapper")).to_have_count(0)
