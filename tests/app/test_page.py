"""Drives the page in Chromium."""

import csv
import re

import pytest
from playwright.sync_api import expect

from support.browsing import PAIR, SLOW, assert_accessible, drop, fail_once, forgive_refusals, open_tab, settled, visit
from support.running import serving
from wordbridge.translate import Translator

MARKUP = "<img src=x onerror=alert(1)>"
READER, WRITER = "a-key-that-may-read", "a-key-that-may-write"


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 360)])
def test_every_view_is_accessible_and_fits(page, server, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    for query in (
        "",
        "word=שלום&rules=1",
        "word=cafe",
        "view=see&word=中文",
        "view=neighborhoods",
        "view=neighborhoods&id=1",
        "view=dictionary",
        "view=judge",
        "view=train",
        "view=review",
        "view=glossary",
        "view=documents",
        "view=spaces",
    ):
        view = visit(page, server, f"?src=en&tgt=ru&{query}")
        if "dictionary" in query:
            page.get_by_role("button", name="Translate").click()
            expect(view).to_contain_text("expected precision")
        expect(view.get_by_role("alert")).to_have_count(0)
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_looking_up_by_keyboard_following_and_going_back(page, server, world):
    word, translation = world.seeds[0]
    view = visit(page, server, "?src=en&tgt=ru")
    page.get_by_label("Word").press_sequentially(word[:-1])
    expect(page.locator(f"#completions option[value='{word}']")).to_have_count(1)
    page.keyboard.type(f"{word[-1]}\n")
    first = view.locator("tbody tr").first
    expect(first).to_contain_text(re.compile(f"{translation}.*100%.*your dictionary.*{word}"))
    first.get_by_role("link").first.press("Enter")
    expect(view.get_by_role("heading")).to_have_text(translation)
    expect(page.get_by_label("From")).to_have_value("ru")
    page.go_back()
    expect(view.get_by_role("heading")).to_have_text(word)
    assert page.url.endswith(f"/?src=en&tgt=ru&word={word}")
    page.get_by_label("side by side").check()
    nearest = Translator.open("en", "ru", world.store.home).translate(word, retrieval="nn").translations
    expect(view.locator("ol").first.get_by_role("link")).to_have_text([entry.word for entry in nearest])
    page.get_by_label("Swap the languages").click()
    expect(page.get_by_label("Word")).to_have_value(translation)
    page.get_by_label("To", exact=True).select_option("el")
    expect(view.locator("tbody tr").first).to_contain_text("via en")


def test_suggestions_and_markup(page, server):
    visit(page, server, "?src=en&tgt=ru&word=cafe").get_by_role("link", name="café").first.click()
    expect(page.get_by_role("heading", name="café", exact=True)).to_be_visible()
    for name in ("", "see", "neighborhoods"):
        view = visit(page, server, f"?src=en&tgt=ru&view={name}&word={MARKUP}")
        expect(view.get_by_role("heading").first).to_contain_text(MARKUP)
        expect(view.locator("img")).to_have_count(0)
    assert "unsafe" not in server.get("/").headers["content-security-policy"]


def test_the_plot_has_both_languages_and_their_lines(page, server):
    expect(visit(page, server, "?src=en&tgt=ru&view=see&word=café").locator("canvas")).to_be_visible()
    lines, sources, targets = page.evaluate(
        "echarts.getInstanceByDom(document.querySelector('.chart')).getOption().series"
    )
    assert sources["data"][0]["name"] == "café" and len(sources["data"]) == 12 == len(lines["data"]) / 3
    assert sources["itemStyle"]["color"] != targets["itemStyle"]["color"]


def test_browsing_neighbourhoods(page, server):
    view = visit(page, server, "?src=en&tgt=ru&view=neighborhoods")
    view.get_by_role("link", name="Next").click()
    expect(view).to_contain_text("Page 2 of 4")
    member = view.locator("a.word").first.inner_text()
    page.get_by_label("With a member").fill(member)
    page.keyboard.press("Enter")
    expect(view).not_to_contain_text("40 neighbourhoods")
    view.get_by_role("link", name="Neighbourhood").first.click()
    expect(view.locator("tbody tr")).to_have_count(20)
    expect(view).to_contain_text(member)
    expect(visit(page, server, "?src=en&tgt=el&view=neighborhoods")).to_contain_text("Find neighbourhoods")


def test_making_a_dictionary(page, server, world):
    view = visit(page, server, "?src=en&tgt=ru&view=dictionary")
    drop(page.get_by_label("Your words"), {"w.tsv": world.test_file.read_text()})
    expect(view).to_contain_text("Read 300 words")
    page.get_by_role("button", name="Translate").click()
    page.get_by_label("Minimum confidence").fill("0.8")
    answers = Translator.open("en", "ru", world.store.home).induce(
        [word for word, _ in world.test], 1, min_confidence=0.8
    )
    kept = [[answer.word, entry.word] for answer in answers for entry in answer.translations]
    expect(view).to_contain_text(f"At 80% or more: {len(kept)} pairs")
    page.get_by_label("Format").select_option("csv")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    rows = list(csv.reader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))
    assert download.value.suggested_filename == "en-ru.csv" and [row[0] for row in rows[1:]] == [
        word for word, _ in kept
    ]


def test_from_an_empty_store_with_keys_to_a_judged_pair(page, store, world, tmp_path):
    def give_key(key):
        page.get_by_label("API key").fill(key)
        page.keyboard.press("Enter")

    with serving(store, "--read-key", READER, "--write-key", WRITER) as server:
        page.goto(str(server.base_url))
        give_key("wrong")
        expect(page.get_by_role("dialog")).to_contain_text("not accepted")
        assert_accessible(page)
        give_key(READER)
        view = settled(page)
        expect(view).to_contain_text(re.compile("No pairs yet.*needs a manager's key"))
        page.get_by_role("button", name="Change key").click()
        give_key("wrong")
        expect(page.get_by_role("dialog")).to_contain_text("not accepted")
        assert page.evaluate("sessionStorage['wordbridge-key']") == READER
        give_key(WRITER)
        for name in ("en", "ru"):
            page.get_by_label("Name").fill(name)
            page.get_by_label("Vectors").set_input_files(getattr(world, name).write(tmp_path / f"{name}.vec"))
            page.get_by_role("button", name="Add the language").click()
            expect(view.locator(".job").first).to_contain_text(f"add {name}succeeded")
            expect(page.get_by_label("Name")).to_have_value("")
            expect(view).to_contain_text("Finished.")
        page.get_by_label("Method").select_option("adversarial")
        page.get_by_role("button", name="Start training").click()
        expect(view.get_by_role("progressbar")).to_be_visible()
        view.get_by_role("button", name="Cancel").click()
        expect(view.locator(".job").first).to_contain_text("cancelled")
        expect(view).not_to_contain_text("Started")
        page.get_by_label("Method").select_option("vecmap")
        page.get_by_label("Dictionary to learn from").set_input_files(world.seeds_file)
        page.get_by_role("button", name="Start training").click()
        view.get_by_role("link", name="See its verdict").click(timeout=SLOW)
        expect(view.get_by_role("heading", name="en to ru good")).to_be_visible()
        expect(view.locator("canvas")).to_have_count(2)
        expect(view).to_contain_text(re.compile("The worst hubs.*Versions.*v1-.*served"))

        # To the page, this is the same as a key that is set while its tab is open.
        page.evaluate("sessionStorage.clear()")
        page.get_by_role("link", name="Look up").click()
        give_key(READER)
        expect(view).to_contain_text("Type a word to translate it")
    forgive_refusals(page)


def test_the_links_key_leaves_the_address_and_a_visitor_without_it_only_looks_up(page, server):
    view = visit(page, server, f"{PAIR}&view=glossary")
    expect(view).to_contain_text("0 entries")
    assert server.key not in page.url
    page.reload()
    expect(view).to_contain_text("0 entries")

    page.evaluate("sessionStorage.clear()")
    page.goto(f"{server.base_url}/{PAIR}&word=café")
    expect(view.locator("tbody tr")).to_have_count(10)
    expect(open_tab(page, "Train")).to_contain_text("Seeing the jobs needs a key")
    page.get_by_role("link", name="Review", exact=True).click()
    page.get_by_role("dialog").get_by_role("button", name="Cancel").click()
    expect(view.get_by_role("alert")).to_contain_text("This needs a key that may change the glossary")
    page.get_by_role("button", name="Try again").click()
    page.get_by_label("API key").fill(server.key), page.keyboard.press("Enter")
    expect(view.get_by_role("radio")).to_have_count(5)


def test_the_views_are_grouped_by_job_and_a_phone_shows_one_group(page, server):
    visit(page, server, PAIR)
    groups = page.get_by_role("navigation")
    expect(groups.locator(".group > a")).to_have_text(["Make a glossary", "Review it", "Use it", "Look into the model"])
    assert len({group.bounding_box()["y"] for group in groups.locator(".group").all()}) == 1
    page.set_viewport_size({"width": 360, "height": 700})
    groups.get_by_role("link", name="Review it").click()
    expect(groups.get_by_role("listitem")).to_have_text(["Review", "Consistency", "Glossary"])


def test_a_server_that_does_not_answer_says_what_to_do(page, server):
    view = visit(page, server)
    fail_once(page, "/completions")
    expect(open_tab(page, "See")).to_contain_text("Check that it is running")
    page.get_by_role("button", name="Try again").click()
    expect(view).to_contain_text("among its neighbours")
    forgive_refusals(page)


def test_the_api_documentation_works_offline(page, server):
    page.goto(f"{server.base_url}/docs")
    expect(page.get_by_text("/jobs/train", exact=True)).to_be_visible()
