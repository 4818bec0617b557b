"""Review in a browser: with replies that are slow or fail, and with a colleague at the same words."""

import re

import pytest
from playwright.sync_api import expect

from support.browsing import PAIR, assert_accessible, delayed, fail_once, forgive_refusals, held, open_tab, visit, write

SAVE, BATCH = r"/glossary\?$", r"/review\?"


class Reviewer:
    """`words` are those that wait at the start, and `offered` their candidates."""

    def __init__(self, page, server):
        queue = server.get(f"/review{PAIR}&limit=100").json()["words"]
        self.words = [one["word"] for one in queue]
        self.offered = [[entry["word"] for entry in one["translations"]] for one in queue]
        self.page, self.view = page, visit(page, server, f"{PAIR}&view=review")
        self.typed, self.question = page.get_by_label("A better translation"), page.locator(".question")

    def type(self, *bursts):
        """Pauses after each, as someone does who reads the next word. Keys with no pause may be one word."""
        for keys in bursts:
            self.page.keyboard.type(keys)
            self.page.evaluate("() => new Promise((resolve) => setTimeout(resolve, 500))")

    def sees(self, place):
        expect(self.view.get_by_role("heading").first).to_have_text(self.words[place])

    def has_saved(self, count):
        expect(self.view).to_contain_text(re.compile(rf"(?<!\d){count} judged so far"))
        expect(self.view).not_to_contain_text(re.compile("saving…|undoing…"))

    def answers(self, label):
        self.question.get_by_role("button", name=label).click()

    def first(self, place, state="approved"):
        return self.words[place], self.offered[place][0], state


@pytest.fixture
def me(page, desk):
    reviewer = Reviewer(page, desk)
    reviewer.sees(0)  # Keys do nothing until a word is on the screen.
    yield reviewer
    forgive_refusals(page)


def test_reviewing_by_keyboard(me, page, desk):
    expect(me.view.get_by_role("radio")).to_have_count(5)
    me.type("rasa" + "u2a", "tсвой sun\n" + "e-2\n" + "matters\n")
    me.has_saved(6)
    assert held(desk) == [
        me.first(0, "rejected"),
        (me.words[0], me.offered[0][1], "approved"),
        (me.words[2], me.offered[2][1], "approved"),
        (me.words[3], "свой sun", "approved"),
        (me.words[4], f"{me.offered[4][0]}-2", "approved"),
        (me.words[5], "matters", "approved"),
    ]
    page.get_by_role("button", name="Skip").dblclick()
    me.sees(7)
    page.get_by_label("Your words").fill(f"word\n{me.words[9]}")
    page.get_by_role("button", name="Review these").click()
    me.sees(9)
    expect(me.view.get_by_role("heading").first).to_be_in_viewport()
    me.type("s")
    page.get_by_role("button", name="Go back to the 1 skipped word").click()
    me.sees(9)


def test_what_is_typed_belongs_to_its_word(me, page, desk):
    with delayed(page, SAVE):
        me.type("tпервый\n" + "tвто")
    me.has_saved(1)
    me.type("рой\n" + "tброшен"), page.keyboard.press("Escape"), me.type("s", "tчетвёртый\n" + "tбез клавиш")
    page.get_by_role("button", name="Skip").click()
    me.type("tшестой"), page.get_by_role("button", name="Approve").click()
    me.has_saved(4)
    typed = {0: "первый", 1: "второй", 3: "четвёртый", 5: "шестой"}
    assert held(desk) == [(me.words[place], text, "approved") for place, text in typed.items()]


def test_a_key_judges_no_word_that_has_not_been_shown(me, page, desk):
    fail_once(page, BATCH)
    me.type("s" * 20 + "a")
    expect(me.view.get_by_role("alert")).to_contain_text("did not answer")
    with delayed(page, BATCH):
        page.get_by_role("button", name="Try again").click()
        me.type("ara")
        expect(me.view).to_contain_text("did nothing")
    me.sees(20)
    me.has_saved(0)
    assert held(desk) == []


def test_a_failed_save_stays_until_it_is_answered(me, page, desk):
    fail_once(page, SAVE)
    me.type("tмой\n")
    expect(me.question).to_contain_text(re.compile("Not saved.*мой.*did not answer"))
    me.type("asr", "tвторой\n")
    me.sees(1)
    assert_accessible(page)
    me.answers("Try again")
    me.has_saved(1)
    fail_once(page, SAVE)
    me.typed.press("Enter")
    me.answers("Discard it")
    me.sees(1)
    expect(me.typed).to_have_value("второй")
    assert held(desk) == [(me.words[0], "мой", "approved")]


def test_undo_goes_past_what_was_undone_under_glossary(me, page, desk):
    me.type("aa")
    me.has_saved(2)
    open_tab(page, "Glossary").get_by_role("button", name="Undo").first.click()
    expect(me.view).to_contain_text("1 entry")
    open_tab(page, "Review")
    me.sees(1)
    me.type("uu")
    me.sees(0)
    expect(me.view).to_contain_text(f"{me.words[0]}: undone")
    assert held(desk) == []


def test_a_word_waits_until_it_has_a_translation(me, page):
    me.type("r")
    me.has_saved(1)
    page.reload()
    me.sees(0)
    expect(me.view.locator(".candidate bdi").first).to_have_text(me.offered[0][1])


def test_skipping_while_a_colleague_works_passes_over_no_word(me, page, desk):
    me.type("s" * 10)
    write(desk, *(me.first(place) for place in range(10)))
    me.type("s" * 10)
    me.sees(20)
    shares = []
    for share in ("1-2", "2-2"):
        with page.expect_response(re.compile(f"{BATCH}.*share={share[0]}")) as batch:
            page.get_by_label("My share").select_option(share)
        shares.append({one["word"] for one in batch.value.json()["words"]})
        expect(page.get_by_role("heading", name=batch.value.json()["words"][0]["word"], exact=True)).to_be_visible()
    assert not shares[0] & shares[1] and shares[0] | shares[1] >= set(me.words[10:30])


def test_a_colleagues_judgement_is_never_overwritten_unseen(me, page, desk):
    write(desk, *((word, "их") for word in me.words[:3]))
    with delayed(page, SAVE):
        me.type("aaa")
    for place, choice in enumerate(["Keep theirs", "Use mine instead", "Keep both"]):
        expect(me.question).to_contain_text(f"It now has: {me.words[place]} → их: approved")
        me.answers(choice)
    me.has_saved(2)
    theirs = [(word, "их", "approved") for word in me.words]
    assert sorted(held(desk)) == sorted([theirs[0], me.first(1), theirs[2], me.first(2)])
    me.sees(3)
    me.type("uuu")
    expect(me.view).to_contain_text("nothing had been saved")
    assert held(desk) == theirs[:3]


def test_one_reviewers_undo_leaves_the_others_approval(me, page, desk):
    theirs = write(desk, me.first(0))
    me.type("a")
    me.has_saved(1)
    undoing = desk.post("/glossary/undo", json={"src": "en", "tgt": "ru", "change": theirs["id"]})
    assert (undoing.status_code, undoing.json()["code"]) == (409, "changed-since")
    me.type("u")
    expect(me.view).to_contain_text("The earlier judgement, which was the same, stands")
    me.type("sa")
    me.has_saved(1)
    write(desk, (*me.first(1), "checked"))
    me.type("u")
    expect(me.question).to_contain_text("Not undone")
    assert held(desk) == [me.first(0), me.first(1)]


def test_not_a_term_has_a_key_and_a_list_of_its_own(me, page):
    me.type("n")
    me.has_saved(1)
    page.reload()
    me.sees(1)
    expect(open_tab(page, "Glossary")).to_contain_text(f"{me.words[0]}: not a term")
    page.get_by_label("Show").select_option("ignored")
    page.get_by_role("button", name="Remove").click()
    expect(me.view).to_contain_text(f"{me.words[0]}: removed")
    open_tab(page, "Review")
    me.sees(0)


def test_a_dictionarys_misaligned_rows_come_first_with_what_they_gave(page, desk):
    view = visit(page, desk, "?src=en&tgt=el&view=review")
    word = view.get_by_role("heading").first.inner_text()
    expect(view).to_contain_text(f"Your dictionary gives {desk.misaligned[word]}, in rows that seem misaligned")
    view.locator(".candidate", has_text=desk.misaligned[word]).last.click()
    page.keyboard.type("r")
    expect(view).to_contain_text("1 judged so far")
    page.reload()
    expect(view.get_by_role("heading").first).to_have_text(word)
    expect(view).not_to_contain_text(desk.misaligned[word])


def test_a_word_that_begins_with_keys_is_one_translation(me, page, desk):
    me.type("a")
    words = ["analyse", "usage", "sans", "un rat", "Rat", "santé"]
    page.keyboard.type("".join(f"{word}\n" for word in words))
    me.has_saved(7)
    assert held(desk) == [me.first(0), *((me.words[n], word, "approved") for n, word in enumerate(words, 1))]
    assert [one["added"] for one in desk.get(f"/glossary/history{PAIR}&limit=7").json()["changes"]] == [1] * 7


def test_t_may_be_the_first_letter_of_a_known_word(me, page, desk):
    write(desk, ("a word of ours", "table"))
    me.type("table\n")
    me.answers("table")
    me.has_saved(1)
    assert held(desk)[-1] == (me.words[0], "table", "approved")


def test_a_save_whose_answer_is_lost_is_really_discarded_or_made_once(me, page, desk):
    def lose_an_answer():
        page.route(re.compile(SAVE), lambda route: (route.fetch(), route.abort()), times=1)
        me.type("a")
        expect(me.question).to_contain_text("or the answer was lost")

    lose_an_answer()
    assert held(desk) == [me.first(0)]
    me.answers("Discard it")
    expect(me.view).to_contain_text("it had been saved; undone")
    assert held(desk) == []
    lose_an_answer()
    me.answers("Try again")
    me.has_saved(1)
    me.type("u")
    expect(me.view).to_contain_text(f"{me.words[0]}: undone.")
    assert held(desk) == []


def test_the_share_and_the_list_outlast_other_views(me, page):
    page.get_by_label("Your words").fill("\n".join(["word", *me.words[30:50]]))
    page.get_by_role("button", name="Review these").click()
    me.sees(30)
    page.get_by_label("My share").select_option("2-2")
    open_tab(page, "Glossary"), page.reload(), open_tab(page, "Review")
    expect(page.get_by_label("My share")).to_have_value("2-2")
    expect(me.view).to_contain_text("of your list to go")
    page.get_by_role("link", name="instead").click()
    expect(me.view).not_to_contain_text("of your list to go")
    page.get_by_label("My share").select_option("")
    open_tab(page, "Glossary"), open_tab(page, "Review")
    expect(page.get_by_label("My share")).to_have_value("")
    me.sees(0)
