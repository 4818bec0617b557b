"""Terms and segments that are translated in several ways."""

import json
import re
import tempfile

import pytest
from playwright.sync_api import expect

from support.browsing import assert_accessible, delayed, fail_once, forgive_refusals, held, visit, write
from support.memories import bitext_of, russian_memory, within, written
from support.running import bearer, cli, refusal, serving
from wordbridge import training
from wordbridge.memory.variants import variants_of
from wordbridge.store.home import Store
from wordbridge.translate import Translator

TERM, USUAL, RIVAL = "zorblat", "зорблат", "хвыщун"
STRING = "Which quenfle was this"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    memory = russian_memory()
    pairs = memory.pairs(200) + within(memory, TERM, USUAL, 14) + within(memory, TERM, RIVAL, 7)
    pairs += [(STRING, one) for one in ("Который квенфл это", "Который квенфл это", "Который жужляк это")]
    pairs += [("This was very fluxy", one) for one in ("Это были очень флюкс", "это был очень флюкс!")]
    return written(tmp_path_factory.mktemp("files") / "old.tmx", pairs, "en", "ru")


@pytest.fixture(scope="module")
def extracted(file, tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("consistency") / "store")
    cli(store, "extract", "en", "ru", file, "--force")
    return store


def counts(lines):
    return [
        (one["kind"], one["source"], [(variant["target"], variant["segments"]) for variant in one["variants"]])
        for one in lines
    ]


def printed(store, *arguments):
    result = cli(store, "consistency", "en", "ru", *arguments, "--format", "jsonl")
    return list(map(json.loads, result.stdout.splitlines()))


EXPECTED = [
    ("term", TERM, [(USUAL, 14), (RIVAL, 7)]),
    ("segment", STRING, [("Который квенфл это", 2), ("Который жужляк это", 1)]),
]


def test_files_need_no_store_and_give_what_their_memory_gives(file, extracted, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    lines = printed(Store(tmp_path / "none"), file)
    assert counts(lines) == EXPECTED and not list(tmp_path.iterdir())
    assert [RIVAL in one["target"] for one in lines[0]["variants"][1]["examples"]] == [True] * 3
    assert printed(extracted) == lines
    assert f"  {RIVAL} (7 segments)" in cli(extracted, "consistency", "en", "ru").stdout
    assert training.consistency("en", "ru", file) == Translator.open("en", "ru", extracted.home).consistency()


def test_what_cannot_be_compared_is_refused(file, store, tmp_path):
    (tmp_path / "notes.txt").write_text("This is in one language.")
    assert "--translations" in cli(store, "consistency", "en", "ru", tmp_path / "notes.txt", code=1).stderr
    assert "the same" in refusal(store, "consistency", "en", "en", file)
    assert "en/ru" in refusal(store, "consistency", "en", "ru")


@pytest.mark.parametrize(
    ("other", "variants"),
    [("Buchungen", 1), ("Buchungsimport", 1), ("Splitbuchung", 1), ("neue Buchung", 1), ("Transaktion", 2)],
)
def test_an_inflection_a_compound_or_a_part_is_no_variant(other, variants):
    memory = russian_memory()
    pairs = memory.pairs(100) + within(memory, "transaction", "Buchung", 14) + within(memory, "transaction", other, 7)
    phrase = bitext_of(pairs, codes=("en", "de")).phrase(0, "transaction")
    assert max(1, len(variants_of(phrase))) == variants


def test_the_api_and_the_page(page, file, extracted):
    reader = bearer(training.create_key("ann", "reader", home=extracted.home))
    with serving(extracted) as server:
        for method, path, body in (("GET", "/consistency", None), ("POST", "/consistency/file", file.read_bytes())):
            url = f"{path}?src=en&tgt=ru" + ("&name=old.tmx" if body else "")
            assert server.stranger.request(method, url, content=body).status_code == 401
            reply = server.stranger.request(method, url, content=body, headers=reader, timeout=120)
            assert counts(reply.json()["inconsistencies"]) == EXPECTED

        view = visit(page, server, "?src=en&tgt=ru&view=consistency")
        look = page.get_by_role("button", name="Look in the memory")
        fail_once(page, r"/consistency\?")
        look.click()
        expect(view.get_by_role("alert")).to_contain_text("did not answer")
        with page.expect_response(re.compile(r"/consistency\?")) as late, delayed(page, r"/consistency\?"):
            look.click()
            with page.expect_response(re.compile("consistency/file"), timeout=120_000):
                view.locator("input[type=file]").set_input_files(file)
        late.value.finished()
        expect(view).to_contain_text("in old.tmx: 1 term and 1 segment")
        view.get_by_text(f"{RIVAL}: 7 segments").click()
        assert_accessible(page)

        page.get_by_role("button", name=f"Approve only {RIVAL}").click()
        expect(view).to_contain_text(f"{USUAL}: rejected")
        assert held(server) == [(TERM, RIVAL, "approved"), (TERM, USUAL, "rejected")]
        page.get_by_role("button", name="Undo").click()
        expect(view).to_contain_text("Undone.")
        assert held(server) == []

        write(server, (TERM, RIVAL, "approved"))
        for choice, state in (("Keep theirs", "approved"), ("Use mine instead", "rejected")):
            page.get_by_role("button", name=f"Approve only {USUAL}").click()
            page.get_by_role("button", name=choice).click()
            expect(view).to_contain_text("Nothing was changed." if state == "approved" else f"{RIVAL}: rejected")
            assert (TERM, RIVAL, state) in held(server)
        forgive_refusals(page)
