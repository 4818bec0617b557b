"""Checking a text on the page, from an empty store."""

import re

from playwright.sync_api import expect

from support.browsing import assert_accessible, delayed, fail_once, forgive_refusals, visit
from support.running import serving

CATALOG = 'msgid ""\nmsgstr "Language: fr\\n"\n\nmsgid "A mask"\nmsgstr "Un loup"\n'


def drop(page, zone, name, text):
    script = (
        "([name, text]) => { const data = new DataTransfer(); data.items.add(new File([text], name)); return data; }"
    )
    page.locator(".drop").nth(zone).dispatch_event("drop", {"dataTransfer": page.evaluate_handle(script, [name, text])})


def test_from_a_termbase_to_an_approved_variant(page, store, tmp_path):
    (tmp_path / "terms.csv").write_text("en,fr,status\nmask,masque,approved\nmask,loup,rejected\nglove,gant,approved\n")
    with serving(store) as server:
        view = visit(page, server)
        page.get_by_role("link", name="import it and check texts").click()
        page.get_by_label("first language").fill("en"), page.get_by_label("Its second language").fill("fr")
        page.get_by_role("button", name="Choose its file").click()
        view.locator("input[type=file]").set_input_files(tmp_path / "terms.csv")
        view.locator("form").last.evaluate("form => form.requestSubmit()")
        page.get_by_role("button", name="Import", exact=True).click()

        page.get_by_label("The text, in en").fill("😷 Wear <i>masks</i> and gloves.")
        drop(page, 1, "fr.txt", "Portez des masques et des moufles.")
        check = page.get_by_role("button", name="Check", exact=True)
        fail_once(page, "check/texts")
        check.click()
        expect(view.get_by_role("alert")).to_contain_text("did not answer")
        check.click()
        expect(view.locator(".marked mark")).to_have_text(["masks", "gloves"])
        expect(view.locator(".marked")).to_contain_text("<i>")
        expect(view.locator(".finding")).to_contain_text("missing glove: expected gant")
        assert_accessible(page)
        page.get_by_label("A variant for glove").fill("moufle")
        page.get_by_role("button", name="Approve").click()
        expect(view).to_contain_text("glove → moufle is approved. 0 findings in 1 segment")

        with page.expect_response(re.compile("check/texts")) as late, delayed(page, "check/texts"):
            check.click()
            drop(page, 0, "fr.po", CATALOG)
            expect(view.locator(".finding")).to_contain_text("loup is used")
        late.value.finished()
        page.evaluate("() => new Promise(requestAnimationFrame)")
        expect(view.locator(".finding")).to_have_count(1)
        forgive_refusals(page)
