"""Importing on the page: naming columns and statuses, the preview, and an edited export."""

from playwright.sync_api import expect

from support.browsing import assert_accessible, forgive_refusals, visit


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
