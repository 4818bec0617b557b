"""Checking a text on the page, from an empty store."""

import os
import re

import openpyxl
from playwright.sync_api import expect

from support.browsing import assert_accessible, delayed, fail_once, forgive_refusals, open_tab, visit
from support.running import serving
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit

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


def test_findings_are_filtered_dismissed_approved_in_place_and_downloaded(page, store, tmp_path):
    entries = [("mask", "masque", "approved"), ("mask", "loup", "rejected"), ("glove", "gant", "approved")]
    Glossary(store, "en", "fr").apply(Edit(*one) for one in entries)
    gloves = "".join(f'\nmsgid "Glove {n}"\nmsgstr "{"Mitaine" if n == 8 else "Moufle"} {n}"\n' for n in range(12))
    (file := tmp_path / "fr.po").write_text(CATALOG + gloves)
    with serving(store) as server:
        view = visit(page, server, "?src=en&tgt=fr&view=check")
        page.get_by_label("Or a bilingual file").set_input_files(file)
        expect(view.locator(".finding-group h4")).to_have_text(["mask 1", "glove 12"])
        expect(view.locator("mark.forbidden")).to_have_text("loup")
        mask = view.locator(".finding").first
        expect(mask).to_contain_text("id 4")
        fail_once(page, "check/dismissals")
        mask.get_by_role("button", name="Dismiss").click()
        expect(mask.get_by_role("alert")).to_contain_text("did not answer")
        mask.get_by_role("button", name="Dismiss").click()
        expect(mask.get_by_role("button", name="Undo")).to_be_focused()
        assert_accessible(page)
        page.get_by_role("button", name="Check", exact=True).click()
        expect(view.locator(".finding-group h4")).to_have_text(["glove 12"])
        page.get_by_label("Show", exact=True).select_option("dismissed")
        page.get_by_role("button", name="Undo").click()
        expect(view).to_contain_text("13 findings in 13 segments")
        page.get_by_label("Show", exact=True).select_option("")

        page.get_by_role("button", name="Show more of glove").click()
        variant = view.locator(".finding", has_text="Mitaine").get_by_role("textbox")
        variant.fill("mitaine")
        top = variant.bounding_box()["y"]
        variant.press("Enter")
        following = view.locator(".finding", has_text="Moufle 9").get_by_role("textbox")
        expect(following).to_be_focused()
        assert abs(following.bounding_box()["y"] - top) < 5

        page.get_by_label("Filter by term").fill("loup")
        expect(view.locator(".finding")).to_have_count(1)
        with page.expect_download() as saved:
            page.get_by_role("button", name="Download the report").click()
        saved.value.save_as(tmp_path / "report.xlsx")
        assert [row[3] for row in openpyxl.load_workbook(tmp_path / "report.xlsx")["findings"].values] == [
            "term",
            "mask",
        ]

        file.write_text(CATALOG.replace("loup", "masque"))
        os.utime(file, (0, file.stat().st_mtime + 10))
        with page.expect_file_chooser() as asked:
            page.get_by_role("button", name="Check", exact=True).click()
        expect(view.get_by_role("alert")).to_contain_text("fr.po has been changed")
        asked.value.set_files(file)
        expect(view).to_contain_text("0 findings in 1 segment")

        open_tab(page, "Glossary").locator("tr", has_text="gant").get_by_role("button", name="Edit").click()
        page.get_by_label("Check it").select_option("no")
        page.get_by_role("button", name="Save the entry").click()
        expect(view.locator("tr", has_text="gant").first).to_contain_text("check: no")
        forgive_refusals(page)
