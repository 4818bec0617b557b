"""Each of these was once met in a browser."""

import os
import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from support.browsing import PAIR, SLOW, delayed, fail_once, forgive_refusals, open_tab, settled, visit, write
from support.running import serving


def translated(page, text):
    page.get_by_label("Your words").fill(text)
    page.get_by_role("button", name="Translate").click()
    return page.get_by_role("group", name="Preview").locator("tbody tr")


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    return [line.split("\t")[:2] for line in download.value.path().read_text().splitlines()]


def test_the_file_has_todays_answers_and_guesses_only_when_asked(page, desk, world):
    view, (word, _) = visit(page, desk, f"{PAIR}&view=dictionary"), world.test[0]
    unknown = [f"{word}ish", *("?" * count for count in range(1, 13))]
    rows = translated(page, "\n".join([word, *unknown]))
    shown = rows.locator("td").nth(1).inner_text()
    expect(view.locator(".unanswered")).to_have_text(", ".join(unknown))
    page.get_by_label("Format").select_option("tsv"), page.get_by_label("List those with no answer").check()
    assert downloaded(page) == [[word, shown], *([one, ""] for one in unknown)]

    write(desk, (word, shown, "rejected"))
    second = downloaded(page)[0][1]
    assert second != shown
    expect(rows.locator("td").nth(1)).to_have_text(second)
    page.get_by_label("Minimum confidence").fill("0.05")
    open_tab(page, "Judge"), write(desk, (word, "другое")), open_tab(page, "Make a dictionary")
    expect(rows.locator("td").nth(1)).to_have_text("другое")

    page.get_by_label("Guess words").check()
    with delayed(page, "/induce"):
        translated(page, "café"), translated(page, f"{word}\ncafe")
    expect(view).to_contain_text("At 5% or more: 2 pairs for 2 of 2 words, with 1 guess")
    expect(page.get_by_label("Format")).to_have_value("tsv")


def test_the_file_has_the_words_that_are_chosen_now(page, desk, world):
    visit(page, desk, f"{PAIR}&view=dictionary")
    first, second, third = (world.test[place][0] for place in range(3))
    expect(translated(page, first)).to_have_count(1)
    page.get_by_label("Format").select_option("tsv")
    with delayed(page, "/word-lists"):
        page.get_by_label("Or a word list").set_input_files(
            {"name": "list.txt", "mimeType": "text/plain", "buffer": second.encode()}
        )
    assert [row[0] for row in downloaded(page)] == [second]
    page.get_by_label("Your words").fill(third)
    assert [row[0] for row in downloaded(page)] == [third]


def test_the_keyboard_skips_the_menu_and_judge_advises_a_minimum(page, desk):
    visit(page, desk, PAIR)
    page.keyboard.press("Tab"), page.keyboard.press("Enter")
    expect(page.get_by_label("Word", exact=True)).to_be_focused()
    pair = desk.get("/pairs/en/ru").json()
    pair["test"][0]["calibration"]["thresholds"] = [
        {"min_confidence": bar, "precision": precision, "coverage": coverage}
        for bar, precision, coverage in [(0, 70, 100), (0.3, 82, 80), (0.5, 89, 60), (0.7, 93, 40)]
    ]
    page.route(re.compile("/pairs/en/ru"), lambda route: route.fulfill(json=pair))
    advice = open_tab(page, "Judge").get_by_role("group", name="Minimum confidences")
    expect(advice.locator("td:nth-child(2)")).to_have_text(["30%", "70%", "none is enough"])


def test_a_file_that_has_changed_on_disk_is_named(page, desk, tmp_path):
    view, file = visit(page, desk, f"{PAIR}&view=dictionary"), tmp_path / "list.txt"
    file.write_text("one")
    page.get_by_label("Or a word list").set_input_files(file)
    expect(view).to_contain_text("Read 1 word")
    file.write_text("one\ntwo")
    os.utime(file, (0, file.stat().st_mtime + 10))
    page.get_by_label("Text encoding").select_option("cp1252")
    expect(view.get_by_role("alert")).to_contain_text("list.txt has been changed")
    forgive_refusals(page)


def test_the_file_follows_a_rollback(page, desk):
    word = list(desk.misaligned)[50]
    view = visit(page, desk, "?src=en&tgt=el&view=dictionary")
    expect(translated(page, word)).not_to_contain_text("100%")
    served = desk.get("/pairs/en/el").json()["version"]
    desk.post("/pairs/en/el/rollback", json={}).raise_for_status()
    try:
        page.get_by_label("Format").select_option("jsonl")
        assert '"origin":"dictionary"' in downloaded(page)[0][0].replace(" ", "")
        expect(view).to_contain_text("the preview have the new answers")
    finally:
        desk.post("/pairs/en/el/rollback", json={"to": served}).raise_for_status()


def test_a_pasted_list_is_read_as_an_uploaded_one(page, server, world):
    view = visit(page, server, f"{PAIR}&view=dictionary")
    expect(translated(page, "word,count\ncafé,7\nice cream,3").locator("td:first-child")).to_have_text(
        ["café", "ice cream"]
    )
    words = [source for source, _ in world.test[:200]]
    translated(page, "\n".join(", ".join(words[first : first + 10]) for first in range(0, 200, 10)))
    expect(view).to_contain_text("200 pairs for 200 of 200 words")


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
        view, first = visit(page, server, "?src=en&tgt=el&view=train"), own_store.pair("en", "ru").id
        page.get_by_label("Target").select_option("ru"), page.get_by_label("Method").select_option("procrustes")
        expect(page.get_by_label("Find neighbourhoods")).to_be_checked()
        page.get_by_label("Dictionary to learn from").set_input_files(world.seeds_file)
        page.get_by_label("Serve it even if").check(), page.get_by_label("Find neighbourhoods").uncheck()
        page.get_by_role("button", name="Start training").click()
        page.get_by_label("Name").fill("half"), page.get_by_label("Vectors").set_input_files(world.test_file)
        expect(view).to_contain_text(re.compile("filled in from the served version, v2.*Finished"), timeout=SLOW)
        expect(page.get_by_label("Name")).to_have_value("half")
        expect(page.get_by_label("Name")).to_be_focused()
        assert page.get_by_label("Vectors").evaluate("input => input.files.length") == 1
        view.get_by_role("link", name="See its verdict").click()
        expect(view.get_by_role("group", name="Versions")).to_contain_text(
            re.compile(r"procrustes.*% \(held-out\).*auto.*% \(test\)")
        )
        page.get_by_role("button", name="Roll back to this").click()
        expect(view).to_contain_text(f"{first} served")
        page.get_by_label("Swap the languages").click()
        expect(view.get_by_role("heading", name="ru to en good")).to_be_visible()


def test_train_again_has_the_served_versions_settings(page, server):
    visit(page, server, "?src=en&tgt=el&view=judge").get_by_role("link", name="Train again").click()
    expect(page.get_by_label("Method")).to_have_value("vecmap")
    fail_once(page, "/jobs/train")
    with page.expect_request(re.compile("/jobs/train")) as sent:
        page.get_by_role("button", name="Start training").click()
    assert sent.value.post_data_json.items() >= {"tgt": "el", "method": "vecmap", "pivots": 300}.items()
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    forgive_refusals(page)


def test_typed_text_stays(page, server):
    visit(page, server, f"{PAIR}&word=café")
    page.get_by_label("Word").fill("half a wo")
    for control in (page.get_by_label("Swap the languages"), page.get_by_role("link", name="See", exact=True)):
        control.click()
        settled(page)
        expect(page.get_by_label("Word")).to_have_value("half a wo")


def test_a_swaps_late_reply_replaces_nothing(page, server, world):
    view, held, word = visit(page, server, f"{PAIR}&word=café"), [], world.ru.words[3]
    page.route(re.compile(r"word=caf.*&k=1&guess"), lambda route: held.append(route))
    page.get_by_label("Swap the languages").click()
    page.get_by_label("Word").fill(word), page.keyboard.press("Enter")
    expect(view.get_by_role("heading")).to_have_text(word)
    with page.expect_response(held[0].request.url) as late:
        held[0].continue_()
    late.value.finished(), page.wait_for_timeout(200)
    expect(settled(page).get_by_role("heading")).to_have_text(word)


def test_a_swap_translates_a_guess_and_two_quick_ones_lose_nothing(page, server):
    view, swap = visit(page, server, f"{PAIR}&word=cafe"), page.get_by_label("Swap the languages")
    guess = view.locator("tbody a").first.inner_text()
    with delayed(page, "&k=1&guess"):
        swap.click(), swap.click()
    expect(page.get_by_label("From", exact=True)).to_have_value("en")
    expect(view.get_by_role("heading")).to_have_text("cafe guessed")
    swap.click()
    expect(page.get_by_label("Word")).to_have_value(guess)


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


def test_a_phone_breaks_only_a_word_that_is_wider_than_its_screen(page, desk):
    write(desk, ("café", "правительство"), ("café", "достопримечательность" * 3))
    page.set_viewport_size({"width": 320, "height": 700})
    table = visit(page, desk, f"{PAIR}&word=café").get_by_role("group", name="Translations")
    assert table.evaluate("box => box.scrollWidth <= box.clientWidth && document.documentElement.scrollWidth <= 320")
    assert table.get_by_text("правительство").evaluate("word => word.getClientRects().length") == 1


def test_a_term_that_only_the_glossary_has_is_completed_and_suggested(page, desk):
    def completions(prefix, **headers):
        return desk.get("/completions", params={"src": "en", "tgt": "ru", "prefix": prefix}, headers=headers)

    before = completions("pivot t")
    write(desk, ("Pivot table", "сводная таблица"), ("pivot tablet", "планшет", "rejected"), ("café", "кафе"))
    assert completions("pivot t", **{"if-none-match": before.headers["etag"]}).json()["words"] == ["Pivot table"]
    assert completions("pivott").json()["words"] == [] and completions("caf").json()["words"] == ["café"]
    assert desk.get("/translate?src=ru&tgt=en&word=сводная таблеца").json()["suggestions"] == ["сводная таблица"]
    view = visit(page, desk, f"{PAIR}&word=pivot tabel")
    expect(view.get_by_role("link", name="Pivot table", exact=True)).to_be_visible()
    page.get_by_label("Word").fill("piv")
    expect(page.locator("#completions option[value='Pivot table']")).to_have_count(1)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (f"{PAIR}&word=café&k=many", "shows from 1 to"),
        ("?src=EN!&tgt=ru&word=café", "There is no pair"),
        (f"{PAIR}&view=neighborhoods&id=x", "cannot be used"),
        (f"{PAIR}&view=neighborhoods&page=999", "Page 4 of 4"),
        (f"{PAIR}&view=neighborhoods&page=999999999", "Page 4 of 4"),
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
