"""Importing on the page: naming columns and statuses, the preview, and an edited export."""

import os

from playwright.sync_api import expect

from support.browsing import PAIR, assert_accessible, forgive_refusals, held, visit, write
from support.tbx_basic import concepts_in


def test_naming_statuses_and_importing_an_edited_export(page, desk):
    def choose(text):
        upload = {"name": "terms.csv", "mimeType": "text/csv", "buffer": text.encode()}
        page.get_by_label("A dictionary or termbase").set_input_files(upload)
        expect(page.get_by_role("button", name="Import", exact=True)).to_have_count(0)
        page.get_by_role("button", name="Check the file").click()

    view = visit(page, desk, "?src=en&tgt=ru&view=glossary")
    choose("Anglais;Russe;Statut;Définition\ncat;кошка;Validé;<b>a pet</b>\ncat;кот;Interdit;\ndog;пёс;Validé;\n")
    expect(view.get_by_role("alert")).to_contain_text("looks like a status")
    page.get_by_label("What Validé means").select_option("approved")
    page.get_by_label("What Interdit means").select_option("rejected")
    expect(view.get_by_role("group", name="What the import will do")).to_contain_text("Définition: <b>a pet</b>")
    assert_accessible(page)
    page.route("**/glossary/import?*", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(view.get_by_role("alert")).to_contain_text("did not answer")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(view).to_contain_text("3 entries")

    lines = desk.get("/glossary/export?src=en&tgt=ru&format=csv").text.splitlines()
    choose("\n".join(lines[:3]).replace("кошка", "киса"))
    expect(view).to_contain_text("still in the glossary (1):dog → пёс")
    page.get_by_label("Remove the entries whose rows were deleted").check()
    expect(view).to_contain_text("It will add 1, change 0, remove 2")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(view).to_contain_text("2 entries")
    forgive_refusals(page)


def test_on_a_phone_the_statuses_stay_in_place_and_a_corrected_file_is_asked_for(page, desk, tmp_path):
    page.set_viewport_size({"width": 360, "height": 740})
    view, file = visit(page, desk, f"{PAIR}&view=glossary"), tmp_path / "terms.csv"
    file.write_text("en;ru;Avis client\nkitty;кошко;Feu vert\nkitty;кот;Feu rouge\n", encoding="utf-8")
    page.get_by_label("A dictionary or termbase").set_input_files(file)
    page.get_by_role("button", name="Check the file").click()
    page.get_by_label("What Feu vert means").select_option("approved")
    expect(view.get_by_role("alert")).to_contain_text("('Feu rouge')")
    expect(view.locator(".meaning bdi")).to_have_text(["Feu vert", "Feu rouge"])
    box = page.get_by_label("What Feu rouge means").bounding_box()
    assert box["x"] + box["width"] <= 360
    page.get_by_label("What Feu rouge means").select_option("rejected")
    expect(view).to_contain_text("It will add 2")
    for button, old, new in [("Check the file", "кошко", "кошки"), ("Import", "кошки", "кошка")]:
        file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
        os.utime(file, (0, file.stat().st_mtime + 10 * len(button)))
        with page.expect_file_chooser() as asked:
            page.get_by_role("button", name=button, exact=True).click()
        expect(view.get_by_role("alert")).to_contain_text("terms.csv has been changed")
        asked.value.set_files(file)
        expect(view.get_by_role("group", name="What the import will do")).to_contain_text(new)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(view).to_contain_text("2 entries")
    assert held(desk) == [("kitty", "кошка", "approved"), ("kitty", "кот", "rejected")]
    forgive_refusals(page)


def test_only_a_cell_that_both_sides_changed_is_a_conflict(page, desk):
    def change(note, domain):
        entry = {"source": "cat", "target": "кот", "note": note, "fields": {"domain": domain}}
        desk.post("/glossary", json={"src": "en", "tgt": "ru", "entries": [entry]}).raise_for_status()

    def cells():
        (entry,) = desk.get(f"/glossary{PAIR}").json()["entries"]
        return entry["target"], entry["note"], entry["fields"]["domain"]

    change("a long note " * 60, "pets")
    view, note = visit(page, desk, f"{PAIR}&view=glossary"), page.get_by_label("Note", exact=True)
    view.get_by_role("button", name="Edit").click()
    assert note.evaluate("area => area.scrollHeight <= area.clientHeight + 1")
    change("theirs", "zoology")
    note.fill("mine"), page.get_by_role("button", name="Save the entry").click()
    expect(page.get_by_role("group", name="Changed by both").locator("td")).to_have_text(["note", "theirs", "mine"])
    page.get_by_role("button", name="Use mine instead").click()
    expect(view.get_by_role("group", name="Entries")).to_contain_text("mine")
    assert cells() == ("кот", "mine", "zoology")

    view.get_by_role("button", name="Edit").click()
    change("later", "biology")
    page.get_by_label("Term in ru").fill("кошка"), page.keyboard.press("Enter")
    expect(view.get_by_role("link", name="кошка")).to_be_visible()
    assert cells() == ("кошка", "later", "biology")

    text = desk.get(f"/glossary/export{PAIR}&format=csv").text.replace("later", "the file's")
    write(desk, ("cat", "кошка", "approved", "the page's"))
    upload = {"name": "glossary.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("A dictionary or termbase").set_input_files(upload)
    page.get_by_role("button", name="Check the file").click()
    expect(view.locator(".warning")).to_contain_text("conflict in the note of cat → кошка")
    page.get_by_label("In a conflict, take the file's value").check()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(view).to_contain_text("Added 0, changed 1")
    assert cells() == ("кошка", "the file's", "biology")
    forgive_refusals(page)


def test_an_admitted_term_and_an_export_of_several_languages(page, desk):
    desk.post("/glossaries/import?src=en&tgt=el", content="en,el\nturbine,τουρμπίνα\n")
    visit(page, desk, f"{PAIR}&view=glossary")
    page.get_by_label("Term in en").fill("turbine"), page.get_by_label("Term in ru").fill("ветряк")
    page.get_by_label("State").select_option("admitted")
    page.get_by_role("button", name="Save the entry").click()
    expect(page.get_by_text("admitted (ru)").first).to_be_visible()
    page.get_by_label("Format").select_option("tbx"), page.get_by_label("More languages").fill("el")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    (concept,) = concepts_in(download.value.path().read_bytes())
    assert concept[1:] == [("ru", "ветряк", "admitted"), ("el", "τουρμπίνα", "preferred")]
