"""Terms, names and code are listed apart, and a term and its translation are written as in a dictionary."""

import random
from types import SimpleNamespace

import openpyxl
import pytest

from support.memories import written
from support.running import cli, cli_json, serving
from wordbridge import training
from wordbridge.errors import InputError
from wordbridge.flows.terms import terms_in_text
from wordbridge.store.home import Store
from wordbridge.translate import Translator

THINGS = {
    "liability": "pasivo",
    "budget": "presupuesto",
    "receipt": "recibo",
    "dividend": "dividendo",
    "loan": "préstamo",
    "balance": "saldo",
    "payment": "pago",
    "report": "informe",
    "price": "precio",
    "deposit": "depósito",
    "customer": "cliente",
    "file": "fichero",
    "interest": "interés",
    "total": "total",
    "tax": "impuesto",
}
FRAMES = {
    "The {a} is shown with the {b} on page {n}.": "El {a} se muestra con el {b} en la página {n}.",
    "Print the {a} and the {b} of day {n}.": "Imprima el {a} y el {b} del día {n}.",
    "There is a {a} for the {b} in row {n}.": "Hay un {a} para el {b} en la fila {n}.",
}
OTHERS = {
    "On day {n}, Jessica, print the {a}.": "El día {n}, Jessica, imprima el {a}.",
    "Send the {a}, for Jessica, on day {n}.": "Envíe el {a}, para Jessica, el día {n}.",
    "The {a} of day {n} is in serverfix.": "El {a} del día {n} está en serverfix.",
    "The {a} of day {n} is from Germany.": "El {a} del día {n} es de Alemania.",
}


def filled(frames, count, things=THINGS):
    rng = random.Random(count)
    for number in range(count):
        (source, target), (a, b) = rng.choice(list(frames.items())), rng.sample(list(things), 2)
        yield source.format(a=a, b=b, n=number), target.format(a=things[a], b=things[b], n=number)


def translator_of(folder, language, pairs):
    cli(store := Store(folder / "store"), "extract", "en", language, written(folder / "a.tmx", pairs, "en", language))
    return Translator.open("en", language, store.home)


def first(translator, term):
    return translator.translate(term, guess=True).translations[0].word


def kinds_in(language, text):
    return {one.term: one.kind for one in terms_in_text(language, text, 1000, kind="all")}


@pytest.fixture(scope="module")
def accounts(tmp_path_factory):
    """The memory of a program, whose labels are in title case."""
    folder = tmp_path_factory.mktemp("accounts")
    pairs = [(one, other.replace("pasivo", "Pasivo")) for one, other in (*filled(FRAMES, 240), *filled(OTHERS, 60))]
    pairs += [(f"Net Worth {n}", f"Valor Neto {n}") for n in range(70)]
    pairs += [(f"Here is the Net Worth, {n}.", f"Aquí está el Valor Neto, {n}.") for n in range(6)]
    forms = ["predeterminada", "predeterminado", "predeterminada", "predeterminadas"] * 3
    pairs += [(f"The default is {n}.", f"El {form} es {n}.") for n, form in enumerate(forms)]
    store = Store(folder / "store")
    cli(store, "extract", "en", "es", written(folder / "a.tmx", pairs, "en", "es"), "-o", folder / "terms.xlsx")
    return SimpleNamespace(store=store, book=folder / "terms.xlsx", translator=Translator.open("en", "es", store.home))


def test_terms_come_by_default_and_the_rest_by_kind(accounts):
    translator, store = accounts.translator, accounts.store
    terms, names, code = (translator.terms(kind=kind) for kind in ("term", "name", "code"))
    assert translator.terms() == terms and {"liability", "total", "net worth"} <= set(terms)
    assert (set(names), code) == ({"Jessica", "Germany"}, ["serverfix"])
    assert sorted(translator.terms(kind="all")) == sorted(terms + names + code)
    assert [(one["term"], one["kind"]) for one in cli_json(store, "terms", "en", "--kind", "code")["terms"]] == [
        ("serverfix", "code")
    ]
    assert cli(store, "induce", "en", "es", "--kind", "code", "-k", 1).stdout.split()[:2] == ["serverfix"] * 2
    with pytest.raises(InputError, match="kind is one of term, name, code, all"):
        translator.terms(kind="names")


def test_the_routes_take_a_kind(accounts):
    with serving(accounts.store) as client:
        pair, names = {"src": "en", "tgt": "es"}, {"Jessica", "Germany"}
        assert {one["term"] for one in client.get("/terms?lang=en&kind=name").json()["terms"]} == names
        assert {one["word"] for one in client.get("/review", params=pair | {"kind": "name"}).json()["words"]} == names
        assert not names & {one["word"] for one in client.get("/review", params=pair | {"limit": 100}).json()["words"]}
        assert {one["word"] for one in client.post("/induce", json=pair | {"kind": "name"}).json()["results"]} == names


def test_a_translation_is_written_as_in_a_dictionary(accounts):
    found = [first(accounts.translator, term) for term in ("liability", "net worth", "default", "Germany")]
    assert found == ["pasivo", "valor neto", "predeterminado", "Alemania"]


def test_names_and_code_are_on_a_second_sheet_that_an_import_reads(accounts, store, tmp_path):
    book = openpyxl.load_workbook(accounts.book)
    assert book.sheetnames == ["en-es", "names and code"]
    header, *rows = book.worksheets[1].values
    assert {row[0]: (row[header.index("kind")], row[header.index("instruction")]) for row in rows} == {
        "Jessica": ("name", "do not translate"),
        "Germany": ("name", None),
        "serverfix": ("code", "do not translate"),
    }
    for sheet, term in zip(book.worksheets, ("budget", "serverfix"), strict=True):
        next(row for row in sheet.rows if row[0].value == term)[header.index("status")].value = "approved"
    book.worksheets[1].insert_cols(3)
    book.save(tmp_path / "marked.xlsx")
    cli(store, "glossary", "import", "en", "es", tmp_path / "marked.xlsx")
    exported = cli(store, "glossary", "export", "en", "es", "--format", "csv").stdout
    assert {tuple(line.split(",")[:2]) for line in exported.splitlines()[1:]} == {
        ("budget", "presupuesto"),
        ("serverfix", "serverfix"),
    }
    assert "do not translate" not in exported


@pytest.mark.parametrize(
    ("name", "markup"), [("a.md", "`{}`"), ("a.adoc", "`{}`"), ("a.rst", "``{}``"), ("a.html", "<code>{}</code>")]
)
def test_code_is_known_by_its_markup(tmp_path, name, markup):
    lines = [f"With {markup.format('git log')}, the history, {n}, is on the branch, for Git." for n in range(8)]
    (tmp_path / name).write_text("\n\n".join(lines))
    kinds = {one.term: one.kind for one in training.terms("en", tmp_path / name, kind="all")}
    assert (kinds["git log"], kinds["history"], kinds["branch"]) == ("code", "term", "term")


def test_an_acronym_goes_with_what_it_stands_for():
    lines = [source for source, _ in filled(FRAMES, 60)]
    lines += ["The World Health Organization (WHO) asks for personal protective equipment (PPE)."]
    lines += [f"On day {n}, the WHO sent the PPE, and the max_size, in a box." for n in range(5)]
    kinds = kinds_in("en", "\n".join(lines))
    assert [kinds[one] for one in ("World Health Organization", "WHO", "PPE", "max_size")] == [
        *("name", "name", "term", "code")
    ]


def test_a_german_noun_is_no_name():
    lines = [f"Hier ist die Rechnung {n}, mit dem Buchungsteil, nach Berlin, und an die UNESCO." for n in range(9)]
    kinds = kinds_in("de", "\n".join(lines))
    assert [kinds[one] for one in ("Rechnung", "Buchungsteil", "Berlin", "UNESCO")] == ["term", "term", "name", "name"]


def test_a_german_translation_has_a_capital_only_on_its_nouns(tmp_path):
    things = {"report": "Bericht", "budget": "Etat", "payment": "Betrag", "price": "Preis", "debit": "Soll"}
    pairs = list(filled({"Here is the {a}, with the {b} {n}.": "Hier ist der {a}, mit dem {b} {n}."}, 120, things))
    pairs += [(f"scheduled report, {n}", f"Geplanter Bericht, {n}") for n in range(6)]
    pairs += [(f"threshold, {n}", f"Entscheidungsschwelle, {n}") for n in range(6)]
    translator = translator_of(tmp_path, "de", pairs)
    found = [first(translator, one) for one in ("scheduled report", "threshold", "debit")]
    assert found == ["geplanter Bericht", "Entscheidungsschwelle", "Soll"]


def test_a_word_is_spelled_one_way_and_a_span_ends_in_no_preposition(tmp_path):
    things = {"report": "отчет", "file": "файл", "budget": "бюджет", "payment": "взнос", "bank": "банк", "tax": "налог"}
    frames = {
        "Open {a}, then {b}, {n}.": "Откройте {a}, затем {b}, {n}.",
        "Find {a} among {b}, {n}.": "Найдите {a} среди {b}, {n}.",
    }
    pairs = list(filled(frames, 200, things))
    pairs += [(f"Open account, {n}.", f"Откройте {'счёт' if n % 3 else 'счет'}, {n}.") for n in range(12)]
    pairs += [(f"Open bank account, {n}.", f"Откройте счет банка, {n}.") for n in range(6)]
    pairs += filled({"Find {a} death rate, {n}.": "Найдите смертность среди {a}, {n}."}, 4, things)
    translator = translator_of(tmp_path, "ru", pairs)
    assert [first(translator, one) for one in ("account", "bank account", "death rate")] == [
        "счет",
        "счет банка",
        "смертность",
    ]
