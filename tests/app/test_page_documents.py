"""A pair's documents on the page: giving them, downloading their terms, and removing them."""

import re
import shutil
from types import SimpleNamespace

import openpyxl
import pytest
from playwright.sync_api import expect

from support.browsing import (
    SLOW,
    assert_accessible,
    delayed,
    drop,
    fail_once,
    forgive_refusals,
    open_tab,
    settled,
    visit,
)
from support.memories import Memory, tmx
from support.running import cli, serving
from wordbridge.store.home import Store

PAIR = "?src=xa&tgt=xb"
DOCUMENTS = f"{PAIR}&view=documents"
MARKUP = "<img src=x onerror=alert(1)>.tmx"
DATE = r"\d+ \w+ \d{4}, \d\d:\d\d"


def written(path, pairs, *languages):
    path.write_text(tmx(pairs, *languages), encoding="utf-8")
    return path


def within(memory, term, translation, times):
    return [(f"{one[:-1]} {term}.", f"{other[:-1]} {translation}.") for one, other in memory.pairs(times)]


def downloaded_rows(page, button="Download"):
    page.get_by_label("File format").select_option("tsv")
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).click()
    return dict(line.split("\t")[:2] for line in download.value.path().read_text().splitlines())


def listed_names(page):
    return page.get_by_role("group", name="Documents", exact=True).locator("td:first-child")


def assert_fits_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert_accessible(page)
    page.set_viewport_size({"width": 1280, "height": 720})


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """In `store`, xa/xb and xb/xc have only a memory. Units 101 to 130 of client.tmx are misaligned."""
    folder, memory = tmp_path_factory.mktemp("client"), Memory(80, 15)
    pairs = memory.pairs(236) + within(memory, "widget", "штука", 9) + within(memory, "widget", "вещица", 3)
    pairs += [*within(memory, "rarity", "редкость", 1), ("Power Plant", "Электростанция"), ("No translation.", "")]
    pairs[100:130] = [(pairs[place][0], pairs[place + 1][1]) for place in range(100, 130)]
    store, turned = Store(folder / "store"), [pair[::-1] for pair in memory.pairs(200)]
    cli(store, "extract", "xa", "xb", written(folder / "client.tmx", pairs), "-o", folder / "terms.xlsx")
    cli(store, "extract", "xb", "xc", written(folder / "other.tmx", turned, "xb", "xc"), "-o", folder / "other.tsv")
    later = written(folder / MARKUP, memory.pairs(20) + within(memory, "gadget", "прибор", 10))
    return SimpleNamespace(folder=folder, store=store, later=later)


@pytest.fixture(scope="module")
def memories(client):
    """A server on the client's store, which no test may change."""
    with serving(client.store) as server:
        yield server


@pytest.fixture
def own_server(client, store):
    shutil.copytree(client.store.home, store.home)
    with serving(store) as server:
        yield server


def test_the_page_extracts_as_one_job_and_shows_the_segments(page, client, store, tmp_path):
    (tmp_path / "broken.tmx").write_text("<tmx><body><tu>")
    with serving(store) as server:
        visit(page, server, "?view=documents")
        page.get_by_label("First language").fill("xa"), page.get_by_label("Second language").fill("xb")
        page.get_by_label("Translation memories").set_input_files(
            [client.folder / "client.tmx", tmp_path / "broken.tmx"]
        )
        page.get_by_role("button", name="Make the glossary").click()
        expect(page.get_by_text("extract xa xb")).to_be_visible()
        page.reload()
        view = settled(page)
        expect(view.get_by_role("heading", name="terms, xa to xb good")).to_be_visible(timeout=SLOW)
        left_out = view.get_by_role("list", name="What was left out")
        expect(left_out).to_contain_text("skipped broken.tmx")
        expect(left_out).to_contain_text("units 101 to 130")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        assert download.value.suggested_filename == "xa-xb.xlsx"
        assert [job["kind"] for job in server.get("/jobs").json()["jobs"]] == ["extract"]

        assert server.stranger.get("/concordance?src=xa&tgt=xb&word=widget").status_code == 401
        fail_once(page, "/concordance\\?")
        view = visit(page, server, "?src=xa&tgt=xb&word=widget")
        expect(view).to_contain_text("in 9 of 12 segments")
        view.get_by_role("button", name="Try again").click()
        view.get_by_role("button", name="Show more").click()
        expect(view.locator(".concordance tbody tr")).to_have_count(12)
        view.get_by_role("button", name="вещица (3)").click()
        expect(view.locator(".concordance mark")).to_have_text(["widget", "вещица"] * 3)
        assert_accessible(page)
        forgive_refusals(page)
        view = visit(page, server, "?src=xa&tgt=xb&view=review")
        view.locator(".segments summary").click()
        expect(view.locator(".concordance mark").first).to_be_visible()


def test_a_pair_that_no_job_made_is_listed_and_gives_the_commands_workbook(page, memories, client, tmp_path):
    view = visit(page, memories, DOCUMENTS)
    row = view.get_by_role("row", name="client.tmx")
    expect(row).to_contain_text(re.compile(rf"xa, xb\d+ segments{DATE}Remove"))
    expect(view.get_by_role("list", name="What was left out")).to_contain_text(re.compile("1 unit was left.*unit 251"))
    expect(page.get_by_role("button", name="only the new terms")).to_have_count(0)
    assert_fits_a_phone(page)
    fail_once(page, "/dictionary")
    page.get_by_role("button", name="Download").click()
    expect(view.get_by_role("alert")).to_contain_text("did not answer")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as(tmp_path / "terms.xlsx")
    got, wanted = (list(openpyxl.load_workbook(one / "terms.xlsx").active.values) for one in (tmp_path, client.folder))
    assert got == wanted
    page.get_by_label("How many terms").fill("3")
    assert len(downloaded_rows(page)) == 3
    forgive_refusals(page)


def test_the_form_stays_when_the_documents_fail_to_load_or_need_a_key(page, memories):
    fail_once(page, r"/documents\?")
    view = visit(page, memories, DOCUMENTS)
    expect(page.get_by_role("button", name="Make the glossary")).to_be_visible()
    page.get_by_role("button", name="Try again").click()
    expect(listed_names(page)).to_have_count(1)

    page.evaluate("sessionStorage.clear()"), page.reload()
    expect(view).to_contain_text("A key may show more")
    page.get_by_role("button", name="Enter a key").first.click()
    page.get_by_label("API key").fill(memories.key), page.keyboard.press("Enter")
    expect(listed_names(page)).to_have_count(1)
    forgive_refusals(page)


def test_many_documents_come_a_page_at_a_time_and_the_newest_first(page, memories):
    served = memories.get(f"/documents{PAIR}").json()
    served["documents"] = [served["documents"][0] | {"name": f"{number}.tmx"} for number in range(22)]
    page.route(re.compile(r"/documents\?"), lambda route: route.fulfill(json=served))
    visit(page, memories, DOCUMENTS).get_by_role("link", name="Next").click()
    expect(listed_names(page)).to_have_text(["1.tmx", "0.tmx"])


def test_a_drop_zone_names_its_files_adds_to_them_and_lets_them_be_taken_off(page, memories, client):
    visit(page, memories, DOCUMENTS)
    zone, picker = page.locator(".drop").first, page.get_by_label("Translation memories")
    drop(zone, {"a.tmx": "a", f"{'long' * 30}.tmx": "b"}), drop(zone, {MARKUP: "c"})
    picker.set_input_files(client.folder / "client.tmx"), picker.set_input_files(client.folder / "client.tmx")
    expect(zone.locator("li bdi")).to_have_text(["a.tmx", f"{'long' * 30}.tmx", MARKUP, "client.tmx"])
    assert_fits_a_phone(page)
    page.get_by_role("button", name="Take off long").click()
    expect(picker).to_be_focused()

    sent = []
    page.route(re.compile("/uploads"), lambda route: (sent.append(route.request.post_data[:4]), route.abort()))
    page.get_by_label("First language").fill("xa"), page.get_by_label("Second language").fill("xb")
    page.get_by_role("button", name="Take off client.tmx").click()
    page.get_by_role("button", name="Make the glossary").click()
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    expect(zone.locator("li")).to_have_count(2)
    page.get_by_role("button", name="Take all off").click()
    expect(zone).to_contain_text("Or drop files")
    assert sorted(sent) == ["a", "c"]
    forgive_refusals(page)


def test_every_view_works_on_a_pair_that_has_only_a_memory(page, memories):
    view = visit(page, memories, f"{PAIR}&word=widget&rules=1")
    expect(view.locator(".translations tbody tr").first).to_contain_text(re.compile("штука.*your memory"))
    expect(page.get_by_label("side by side")).to_have_count(0)
    for title in ("See", "Neighbourhoods"):
        expect(open_tab(page, title)).to_contain_text("has a memory but no model")
    view.get_by_role("link", name="add a model").click()
    expect(view).to_contain_text("Training adds a model from the pair's own texts")
    expect(page.get_by_label("Source").locator("option")).to_have_text(["xa", "xb", "xc"])
    expect(open_tab(page, "Spaces").get_by_role("group", name="Languages")).to_have_text("xaxbxc")
    expect(open_tab(page, "Review").locator(".candidate").first).to_contain_text("your memory")
    open_tab(page, "Make a dictionary")
    page.get_by_label("Or else the documents").fill("5"), page.get_by_role("button", name="Translate").click()
    expect(view.locator(".preview .badge.memory")).to_have_count(5)
    for title in ("Glossary", "Check", "Judge"):
        expect(open_tab(page, title).get_by_role("alert")).to_have_count(0)
    expect(view.get_by_role("link", name="Add a model")).to_be_visible()
    notes = view.get_by_role("list", name="Notes").get_by_role("listitem").all_inner_texts()
    is_warning = [note.startswith("Warning:") for note in notes]
    assert is_warning[0] and not is_warning[-1] and is_warning == sorted(is_warning, reverse=True)


def test_review_gives_the_kind_that_is_chosen(page, store, tmp_path):
    memory = Memory(40, 5)
    pairs = memory.pairs(120) + within(memory, "Jessica", "Джессика", 12)
    cli(store, "extract", "xa", "xb", written(tmp_path / "names.tmx", pairs))
    with serving(store) as server:
        view = visit(page, server, f"{PAIR}&view=review")
        expect(view.locator(".candidate").first).not_to_contain_text("Джессика")
        view.get_by_label("Kind").select_option("name")
        expect(view.locator(".candidate").first).to_contain_text("Джессика")


def test_a_pivot_through_two_memories_is_not_taken_for_a_space(page, memories):
    view = visit(page, memories, "?src=xa&tgt=xc&word=widget")
    expect(view).to_contain_text("No translation was found")
    page.get_by_label("Word").fill("kisimuku"), page.keyboard.press("Enter")
    expect(view.locator(".translations tbody tr").first).to_contain_text("via xb")
    page.get_by_label("side by side").check()
    expect(view).to_contain_text("Add one under “Train”")
    expect(view.locator(".translations")).to_be_visible()
    expect(open_tab(page, "See")).to_contain_text("has no model of its own")
    open_tab(page, "Make a dictionary"), page.get_by_role("button", name="Translate").click()
    expect(view.get_by_role("group", name="Preview")).to_contain_text("via xb")
    forgive_refusals(page)


def test_the_served_version_is_shown_after_a_later_file_a_cancelled_run_and_a_rollback(page, own_server, client):
    view = visit(page, own_server, "?src=xb&tgt=xc&view=documents")
    page.get_by_label("First language").fill("xa"), page.get_by_label("Second language").fill("xb")
    page.get_by_label("Translation memories").set_input_files(client.later)
    page.get_by_role("button", name="Make the glossary").click()
    expect(listed_names(page)).to_have_text([MARKUP, re.compile("client.tmx")], timeout=SLOW)
    expect(page.get_by_role("list", name="Chosen files")).to_have_count(0)
    job = view.locator(".job").first
    expect(job).to_contain_text(re.compile(rf"Submitted {DATE} by owner\. Ended {DATE}\. Files: <img"))
    expect(job.get_by_role("listitem").first).to_contain_text("Warning:")
    expect(view.locator("details", has_text="New terms")).to_contain_text("gadget")
    new = downloaded_rows(page, "Download only the new terms")
    assert new["gadget"] == "прибор" and "widget" not in new
    expect(view).to_contain_text("Saved new-xa-xb.tsv")
    page.route(re.compile("/induce"), lambda route: route.fulfill(json={"results": []}), times=1)
    page.get_by_role("button", name="only the new terms").click()
    expect(view).to_contain_text("brought no new terms")

    upload = own_server.upload(client.folder / "client.tmx")
    cancelled = own_server.job("extract", src="xa", tgt="xb", files=[upload], replace=True)
    own_server.delete(cancelled)
    assert own_server.finished(cancelled)["state"] == "cancelled"
    page.reload()
    assert {"gadget", "widget"} <= downloaded_rows(page).keys()

    view.get_by_role("link", name="See all versions").click()
    expect(view.get_by_role("row", name="served")).to_contain_text(re.compile(f"{DATE}2 documents.*given <img"))
    assert_fits_a_phone(page)
    page.get_by_role("button", name="Roll back to this").click()
    expect(view.get_by_role("row", name="served")).to_contain_text("1 document")
    expect(open_tab(page, "From documents").locator("details")).to_have_count(0)
    expect(listed_names(page)).to_have_count(1)
    assert "gadget" not in downloaded_rows(page)


def test_removing_asks_first_says_what_went_and_may_leave_no_pair(page, own_server, client):
    own_server.finished(own_server.job("extract", src="xa", tgt="xb", files=[own_server.upload(client.later)]))
    view, question = visit(page, own_server, DOCUMENTS), page.locator(".question")
    remove = page.get_by_role("button", name=f"Remove {MARKUP}")
    remove.click(), remove.click()
    expect(question).to_contain_text(f"Remove {MARKUP} from xa–xb? This cannot be undone.")
    assert_fits_a_phone(page)
    page.get_by_role("button", name="Keep it").click()
    expect(remove).to_be_focused()
    assert [job["kind"] for job in own_server.get("/jobs").json()["jobs"]] == ["extract"]

    fail_once(page, "/jobs/remove")
    remove.click()
    expect(question).to_be_focused()
    page.get_by_role("button", name="Remove and erase it").click()
    expect(view.get_by_role("alert")).to_contain_text("did not answer")
    with delayed(page, "/jobs/remove"):
        remove.click(), page.get_by_role("button", name="Remove and erase it").click()
        remove.click()
        expect(question).to_have_count(0)
    went = view.get_by_role("list", name="What was removed").first
    expect(went).to_contain_text(f"Removed from xa/xb: {MARKUP}", timeout=SLOW)
    expect(listed_names(page)).to_have_count(1)
    expect(view.get_by_role("alert")).to_have_count(0)
    expect(view.locator(".job strong")).to_have_text(["remove from xa xb"])
    assert "gadget" not in downloaded_rows(page)

    page.get_by_role("button", name=re.compile("Remove .*client.tmx")).click()
    page.get_by_role("button", name="Remove and erase it").click()
    expect(went).to_contain_text("Nothing is left of xa/xb", timeout=SLOW)
    expect(view.get_by_role("heading", name="terms, xb to xc")).to_be_visible()
    forgive_refusals(page)
