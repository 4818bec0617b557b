"""`extract` for several target languages."""

import openpyxl

from support.memories import Memory, written
from support.running import cli, refusal
from support.tbx_basic import concepts_in
from wordbridge.glossary.database import Glossary
from wordbridge.training import extract_several

# The third language is the second in other letters.
OTHER_LETTERS = str.maketrans("бвгдклмнпрстаеиоу", "βφγδκλμνπρσταειου")


def test_one_sheet_has_every_language_and_is_reviewed_once(store, tmp_path):
    memory, folder = Memory(60, 10), tmp_path / "memories"
    folder.mkdir()
    pairs, truth = memory.pairs(300), memory.words | memory.phrases
    written(folder / "one.tmx", pairs)
    written(
        folder / "two.tmx", [(source, target.lower().translate(OTHER_LETTERS)) for source, target in pairs], target="xc"
    )
    assert "holds one pair" in refusal(store, "extract", "xa", "xb,xc", folder, "--format", "solr")
    cli(store, "extract", "xa", "xb,xd", folder, code=1)
    assert not store.pair_shelf("xa", "xb").folder.exists()

    cli(store, "extract", "xa", "xb,xc", folder, "--top", 20, "-o", path := tmp_path / "terms.xlsx")
    book = openpyxl.load_workbook(path)
    header, *cells = book.active.iter_rows()
    rows = [{name.value: cell for name, cell in zip(header, row, strict=True)} for row in cells]
    terms = [row["xa"].value for row in rows]
    assert len(set(terms)) == len(terms) == 20
    # The others are words that stood side by side by chance.
    known = {row["xa"].value: (row["xb"].value, row["xc"].value) for row in rows if row["xa"].value in truth}
    assert known and known == {term: (truth[term], truth[term].translate(OTHER_LETTERS)) for term in known}, terms
    rows[0]["xa"].value, rows[1]["xb: status"].value, rows[2]["xc: status"].value = "mended", "not a term", "approved"
    book.save(path)
    for target in ("xb", "xc"):
        cli(store, "glossary", "import", "xa", target, path)
    assert [one.source for one in Glossary(store, "xa", "xb").entries()[1]] == ["mended"]
    assert [one.source for one in Glossary(store, "xa", "xc").entries()[1]] == ["mended", terms[2]]

    results = extract_several("xa", "xb,xc", folder, output=tmp_path / "terms.tbx", top=20, home=store.home)
    assert all(terms[1] not in [answer.word for answer in one.terms] for one in results.values())
    concepts = concepts_in((tmp_path / "terms.tbx").read_bytes())
    assert terms[1] not in [concept[0][1] for concept in concepts]
    assert [text for _, text, _ in concepts[0]] == [terms[0], rows[0]["xb"].value, rows[0]["xc"].value]
