"""Each of these was once met in a browser."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from support.browsing import SLOW, settled, visit
from support.running import cli, serving

PAIR = "?src=en&tgt=ru"


def translated(page, text):
    page.get_by_label("Your words").fill(text)
    page.get_by_role("button", name="Translate").click()
    return page.get_by_role("group", name="Preview").locator("tbody tr")


def test_the_file_is_what_was_shown_and_lists_what_got_no_answer(page, own_store, world):
    with serving(own_store) as server:
        view, (word, _) = visit(page, server, f"{PAIR}&view=dictionary"), world.test[0]
        marks = ["?" * count for count in range(1, 13)]
        shown = translated(page, "\n".join([word, *marks])).locator("td").nth(1).inner_text()
        expect(view.locator(".unanswered")).to_have_text(", ".join(marks))
        server.post("/glossary", json={"src": "en", "tgt": "ru", "entries": [{"source": word, "target": "другое"}]})
        page.get_by_label("Format").select_option("tsv"), page.get_by_label("List those with no answer").check()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        assert [line.split("\t")[:2] for line in download.value.path().read_text().splitlines()] == [
            [word, shown],
            *([mark, ""] for mark in marks),
        ]


def test_a_pasted_list_is_read_as_an_uploaded_one(page, server):
    visit(page, server, f"{PAIR}&view=dictionary")
    expect(translated(page, "word,count\ncafé,7\nice cream,3").locator("td:first-child")).to_have_text(
        ["café", "ice cream"]
    )


def test_another_encoding_has_a_control_and_no_flag_is_named(page, server):
    view = visit(page, server, f"{PAIR}&view=dictionary")
    page.get_by_label("Or a word list").set_input_files(
        {"name": "w.txt", "mimeType": "text/plain", "buffer": b"caf\xe9\n"}
    )
    expect(view.get_by_role("alert")).to_contain_text("“Text encoding”")
    expect(view).not_to_contain_text("--")
    page.get_by_label("Text encoding").select_option("cp1252")
    expect(page.get_by_label("Your words")).to_have_value("café")
    page.faults.clear()


def test_a_job_wipes_no_form_shows_its_own_verdict_and_can_be_rolled_back(page, own_store, world, tmp_path):
    with serving(own_store) as server:
        view, first = visit(page, server, "?src=en&tgt=el&view=judge"), own_store.pair("en", "ru").id
        page.get_by_label("Target").select_option("ru"), page.get_by_label("Method").select_option("procrustes")
        page.get_by_label("Dictionary to learn from").set_input_files(world.seeds_file)
        page.get_by_role("button", name="Start training").click()
        page.get_by_label("Name").fill("half"), page.get_by_label("Vectors").set_input_files(world.test_file)
        expect(view.get_by_role("heading", name="en to ru good")).to_be_visible(timeout=SLOW)
        expect(page.get_by_label("Name")).to_have_value("half")
        expect(page.get_by_label("Name")).to_be_focused()
        assert page.get_by_label("Vectors").evaluate("input => input.files.length") == 1
        expect(view.get_by_role("group", name="Versions")).to_contain_text(
            re.compile(r"procrustes.*% \(held-out\).*auto.*% \(test\)")
        )
        page.get_by_role("button", name="Roll back to this").click()
        expect(view).to_contain_text(f"{first} served")
        page.get_by_label("Swap the languages").click()
        expect(view.get_by_role("heading", name="ru to en good")).to_be_visible()


def test_typed_text_stays(page, server):
    visit(page, server, f"{PAIR}&word=café")
    page.get_by_label("Word").fill("half a wo")
    for control in (page.get_by_label("Swap the languages"), page.get_by_role("link", name="See", exact=True)):
        control.click()
        settled(page)
        expect(page.get_by_label("Word")).to_have_value("half a wo")


def test_a_swaps_late_reply_replaces_nothing(page, server, world):
    view, held, word = visit(page, server, f"{PAIR}&word=café"), [], world.ru.words[3]
    page.route(re.compile(r"word=caf.*&k=1$"), lambda route: held.append(route))
    page.get_by_label("Swap the languages").click()
    page.get_by_label("Word").fill(word), page.keyboard.press("Enter")
    expect(view.get_by_role("heading")).to_have_text(word)
    with page.expect_response(held[0].request.url) as late:
        held[0].continue_()
    late.value.finished(), page.wait_for_timeout(200)
    expect(settled(page).get_by_role("heading")).to_have_text(word)


def test_a_wrong_write_key_leaves_the_read_key(page, own_store):
    with serving(own_store, "--read-key", "reader", "--write-key", "writer") as server:
        page.goto(f"{server.base_url}/{PAIR}&view=judge")
        page.get_by_label("API key").fill("reader"), page.keyboard.press("Enter")
        page.get_by_role("button", name="Start training").click()
        page.get_by_label("API key").fill("wrong"), page.keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_contain_text("not accepted")
        page.get_by_role("dialog").get_by_role("button", name="Cancel").click()
        expect(visit(page, server, f"{PAIR}&word=café").locator("tbody tr")).to_have_count(10)


def test_a_word_of_the_other_language_gets_an_offer_to_swap(page, server, world):
    view = visit(page, server, f"{PAIR}&word={world.seeds[0][1]}")
    expect(view.locator(".badge.guessed")).to_be_visible()
    view.get_by_role("link", name="Swap to ru → en").click()
    expect(view.locator("tbody tr").first).to_contain_text(world.seeds[0][0])


@pytest.mark.parametrize("width", [360, 1200])
def test_no_label_is_cut_off_or_covers_anything(page, server, width):
    page.set_viewport_size({"width": width, "height": 800})
    expect(visit(page, server, f"{PAIR}&view=see&word=<img src=x onerror=alert(1)>").locator("canvas")).to_be_visible()
    size, labels, dots = page.evaluate("""() => {
      const chart = echarts.getInstanceByDom(document.querySelector('.chart'));
      const box = (one) => {
        const rect = one.getBoundingRect().clone();
        rect.applyTransform(one.getComputedTransform());
        return [rect.x, rect.y, rect.x + rect.width, rect.y + rect.height];
      };
      const drawn = chart.getZr().storage.getDisplayList(true);
      const dots = drawn.filter((one) => one.shape?.symbolType && one.getTextContent());
      return [[chart.getWidth(), chart.getHeight()], dots.map((one) => box(one.getTextContent())), dots.map(box)];
    }""")

    def overlap(a, b):
        return min(a[2], b[2]) - max(a[0], b[0]) > 1 and min(a[3], b[3]) - max(a[1], b[1]) > 1

    assert len(labels) > 10 and all(min(one) >= 0 and one[2] <= size[0] and one[3] <= size[1] for one in labels)
    assert not any(overlap(*two) for two in combinations(labels, 2)) and not any(
        overlap(a, b) for a in labels for b in dots
    )


def test_long_words_fit_a_phone(page, own_store):
    cli(own_store, "glossary", "approve", "en", "ru", "café", "достопримечательность" * 3)
    page.set_viewport_size({"width": 320, "height": 700})
    with serving(own_store) as server:
        table = visit(page, server, f"{PAIR}&word=café").get_by_role("group", name="Translations")
        assert table.evaluate(
            "box => box.scrollWidth <= box.clientWidth && document.documentElement.scrollWidth <= 320"
        )


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (f"{PAIR}&word=café&k=many", "shows from 1 to"),
        ("?src=EN!&tgt=ru&word=café", "There is no pair"),
        (f"{PAIR}&view=neighborhoods&id=x", "cannot be used"),
        (f"{PAIR}&view=glossary&page=999999999", "cannot be used"),
    ],
)
def test_an_edited_link_gets_a_plain_message(page, server, query, message):
    view = visit(page, server, query)
    expect(view).to_contain_text(message)
    expect(view).not_to_contain_text(re.compile(r"query\.|path\.|Input should"))
    page.faults.clear()


def test_browsing_stays_within_a_rate_limit(page, own_store, world):
    with serving(own_store, "--rate-limit", 60) as server:
        view = visit(page, server, PAIR)
        for word in world.en.words[:15]:
            page.get_by_label("Word").clear(), page.keyboard.type(f"{word}\n")
            expect(view.get_by_role("heading")).to_have_text(word)
        assert (
            server.metric('wordbridge_requests_total{method="GET",route="/translate"')
            + server.metric('wordbridge_requests_total{method="GET",route="/completions"')
            < 30
        )
