"""Whole jobs done in a browser, with no terminal."""

import re

import openpyxl
from playwright.sync_api import expect

from support.browsing import (
    PAIR,
    SLOW,
    assert_accessible,
    delayed,
    drop,
    fail_once,
    forgive_refusals,
    held,
    open_tab,
    visit,
    write,
)
from support.running import cli, serving


def check_a_second_run_sends_only_its_own_files_and_replaces_nothing(page):
    sent = []
    drop(page.locator(".drop").last, {"more.txt": "More text."})
    page.on("request", lambda request: "/uploads" in request.url and sent.append(request.url))
    page.get_by_label("Text encoding").select_option("cp1252")
    fail_once(page, "/jobs/extract")
    with page.expect_request(re.compile("/jobs/extract")) as job:
        page.get_by_role("button", name="Make the glossary").click()
    assert job.value.post_data_json["replace"] is False and ["cp1252" in url for url in sent] == [True]


def check_the_unreviewed_terms_go_into_a_clients_sheet(page, server, folder):
    waiting = [one["word"] for one in server.get("/review?src=xa&tgt=xb&limit=3").json()["words"]]
    open_tab(page, "Make a dictionary")
    page.get_by_label("Or else the documents").fill("3"), page.get_by_label("Only unreviewed terms").check()
    page.get_by_role("button", name="Translate").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as(folder / "unreviewed.xlsx")
    header, *rows = openpyxl.load_workbook(folder / "unreviewed.xlsx").active.values
    assert "count" in header and [row[0] for row in rows] == waiting


def check_more_documents_outdate_the_pair(page, server, subject):
    view = visit(page, server, "?view=train")
    text = "\n".join(f"{paragraph} again" for paragraph in subject.paragraphs[0][:50])
    page.get_by_label("More documents").set_input_files(
        {"name": "more.txt", "mimeType": "text/plain", "buffer": text.encode()}
    )
    page.get_by_role("button", name="Add the documents").click()
    expect(view).to_contain_text("Train the pairs of xa again", timeout=SLOW)
    expect(open_tab(page, "Look up")).to_contain_text(re.compile("xa changed after xa.xb was trained"))


def test_from_two_sets_of_files_to_a_workbook_with_examples(page, store, subject, tmp_path):
    with serving(store, "--rate-limit", 120) as server:
        view = visit(page, server)
        page.get_by_label("First language").fill("xa"), page.get_by_label("Second language").fill("xb")
        page.get_by_label("First set").set_input_files(sorted(subject.folders[0].iterdir()))
        drop(page.locator(".drop").last, {path.name: path.read_text() for path in subject.folders[1].iterdir()})
        page.get_by_label("Terms that you have").set_input_files(subject.glossary)
        page.get_by_label("Forget the pair's earlier documents").check()
        page.get_by_role("button", name="Make the glossary").click()
        expect(view.get_by_role("heading", name="terms, xa to xb good")).to_be_visible(timeout=SLOW)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        download.value.save_as(tmp_path / "terms.xlsx")
        check_a_second_run_sends_only_its_own_files_and_replaces_nothing(page)
        check_the_unreviewed_terms_go_into_a_clients_sheet(page, server, tmp_path)
    forgive_refusals(page)
    header, *rows = openpyxl.load_workbook(tmp_path / "terms.xlsx").active.values
    found = {row[:2] for row in rows if row[header.index("source_example")] and row[header.index("target_example")]}
    assert len(found & set(subject.phrases)) > 0.7 * len(subject.phrases)


def test_languages_that_were_added_from_documents_take_more(page, store, subject):
    for name, folder in zip(("xa", "xb"), subject.folders, strict=True):
        cli(store, "add", name, "--text", folder)
    cli(store, "train", "xa", "xb", "--dictionary", subject.glossary, "--method", "procrustes", "--force")
    with serving(store) as server:
        check_more_documents_outdate_the_pair(page, server, subject)


def test_keeping_the_glossary(page, desk, world):
    view = visit(page, desk, f"{PAIR}&view=glossary")
    page.get_by_label("Term in en").fill("<b>bold</b>"), page.get_by_label("Term in ru").fill("жирный")
    with delayed(page, r"/glossary\?$"):
        page.keyboard.press("Enter"), page.get_by_label("Term in en").fill("the next")
    expect(view.get_by_role("link", name="<b>bold</b>")).to_be_visible()
    expect(page.get_by_label("Term in en")).to_have_value("the next")

    page.get_by_label("A dictionary or termbase").set_input_files(world.seeds_file)
    page.get_by_role("button", name="Check the file").click()
    expect(view).to_contain_text("It will add 400")
    page.get_by_label("A dictionary or termbase").set_input_files(world.test_file)
    expect(page.get_by_role("button", name="Import")).to_have_count(0)
    page.get_by_role("button", name="Check the file").click()
    expect(view).to_contain_text("It will add 300, change 0 and skip 0")
    write(desk, (*world.test[0], "rejected"))
    page.get_by_role("button", name="Import").click()
    expect(view).to_contain_text(re.compile("Nothing was imported.*It will add 299"))
    page.get_by_role("button", name="Import").click()
    expect(view).to_contain_text("301 entries")
    assert_accessible(page)
    page.get_by_role("button", name="Undo").first.click()
    expect(view).to_contain_text("2 entries")
    forgive_refusals(page)


def test_correcting_an_entry_and_paging_the_history(page, desk):
    write(desk, ("cat", "кошко", "approved", "a pet"), ("cat", "кот"))
    for number in range(10):
        write(desk, ("dog", "пёс", "approved", f"note {number}"))
    view = visit(page, desk, f"{PAIR}&view=glossary&page=999")
    view.get_by_role("link", name="Next").click()
    expect(view.get_by_role("group", name="History")).to_contain_text("cat → кошко: approved")

    view.get_by_role("row", name="a pet").get_by_role("button", name="Edit").click()
    page.get_by_label("Term in ru").fill("кошка"), page.keyboard.press("Enter")
    expect(view).to_contain_text("Saved cat → кошка: approved (a pet)")
    expect(view.get_by_role("link", name="кошка")).to_be_visible()
    assert [target for _, target, _ in held(desk)] == ["кошка", "кот", "пёс"]

    write(desk, ("dog", "пёс", "approved", "a colleague's note"))
    view.get_by_role("row", name="note 9").get_by_role("button", name="Remove").click()
    expect(page.locator(".question")).to_contain_text("a colleague's note")
    page.get_by_role("button", name="Keep theirs").click()
    expect(view.get_by_role("group", name="Entries")).to_contain_text("a colleague's note")
    forgive_refusals(page)


def test_aligning_a_space(page, own_store):
    with serving(own_store) as server:
        view = visit(page, server, "?src=ru&tgt=el&view=spaces")
        page.get_by_label("Name of the space").fill("all")
        for name in ("el", "en", "ru"):
            page.get_by_label(name, exact=True).check()
        page.get_by_role("button", name="Align").click()
        expect(view.get_by_role("group", name="Members").locator(".badge.good")).to_have_count(3, timeout=SLOW)
        expect(view).not_to_contain_text("Started")
        expect(visit(page, server, "?src=ru&tgt=el&word=café")).to_contain_text(
            re.compile("in all.*Nearest in all of all")
        )
        expect(open_tab(page, "See").locator("canvas")).to_be_visible()
