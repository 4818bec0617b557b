"""An import approves only what it understands: headers, statuses and other columns, as real programs write them."""

from pathlib import Path

import pytest

from wordbridge.errors import InputError
from wordbridge.formats.dictionaries import Reading, read_columns, read_listing
from wordbridge.formats.tables import TableFile

TWO = {("wheel", "roue"): "approved", ("brake", "frein"): "approved"}
BANNED = TWO | {("brake", "frein"): "rejected"}


def listing(text, **reading):
    return read_listing(
        TableFile("d.csv", text if isinstance(text, bytes) else text.encode()), "en", "fr", Reading(**reading)
    )


def states(text, **reading):
    return {(one.source, one.target): one.state for one in listing(text, **reading).pairs if one.state}


def refused(text, **reading):
    with pytest.raises(InputError) as caught:
        listing(text, **reading)
    return caught.value


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("ID,Terme anglais,Terme français", "T-00{n},{0},{1}"),
        ("Réf,Mot,Équivalent", "T-00{n},{0},{1}"),
        ("Nr.,Sana,Vastine", "A{n},{0},{1}"),
        ("Term [en],Description [en],Term [fr],Description [fr]", "{0},A part of {n},{1},"),
        ("term,pos,translation_de,comment_de,translation_fr", "{0},Noun,Ding{n},,{1}"),
        (
            "Entry_ID,Entry_Domain,English_Canada_Def,English_Canada,French_Canada_Def,French_Canada",
            "{n},Bikes,,{0},,{1}",
        ),
        ("Französisch,Englischer Begriff", "{1},{0}"),
        ("Libellé français,Libellé anglais", "{1},{0}"),
        ("Source (FR),Target (EN)", "{1},{0}"),
        ("French definition,French,English", "une pièce {n},{1},{0}"),
        ("Source,Term,Translation", "Manual p. {n},{0},{1}"),
        ("source_lang,target_lang,source,target", "en,fr,{0},{1}"),
        ("", "{0},{1},EN,FR"),
        ("", "{1},{0},fr,en"),
        ("", "{0},{1},EN,FR\n{0},Ding{n},EN,DE"),
        (
            "E_ID|E_DOMAINS|L_CODE|T_TERM|T_EVALUATION",
            "{n}|bikes|en|{0}|\n{n}|bikes|de|Ding|\n{n}|bikes|fr|{1}|Preferred",
        ),
    ],
)
def test_the_terms_are_found_among_other_columns(header, row):
    assert states("\n".join([header, *(row.format(*pair, n=n) for n, pair in enumerate(TWO, 1))])) == TWO


@pytest.mark.parametrize(
    "first", [("French seam", "couture anglaise"), ("English", "anglais"), ("word", "mot"), ("German", "allemand")]
)
def test_a_pair_that_speaks_of_languages_is_no_header(first):
    assert states(",".join(first) + "\nwheel,roue\nbrake,frein") == TWO | {first: "approved"}


@pytest.mark.parametrize(
    "header", ["English,German", "en,de", "Source (de),Target (fr)", "English,Polski", "en-US,ru-RU"]
)
def test_a_header_for_other_languages_is_refused(header):
    text = f"{header}\nwheel,roue\nbrake,frein"
    assert "its header names" in refused(text).message
    assert states(text, columns={"1": "source", "2": "target"}) == TWO


def test_a_column_that_holds_no_terms_is_not_paired():
    text = "wheel,Noun,roue\nbrake,Noun,frein"
    assert refused(text).code == "unclear-columns" and states(text, columns={"1": "source", "3": "target"}) == TWO
    assert refused(text, columns={"Typo": "note"}).code == "no-such-column"


@pytest.mark.parametrize(
    ("header", "good", "bad"),
    [
        ("Statut", "Validé", "Interdit"),
        ("Tila", "Hyväksytty", "Kielletty"),
        ("", "", "Verboten"),
        ("Zakázáno", "no", "yes"),
    ],
)
def test_an_unknown_status_is_refused_until_it_is_named(header, good, bad):
    text = f"Anglais;Français;{header}\nwheel;roue;{good}\nbrake;frein;{bad}\nwheel;roue;{good}"
    assert refused(text).code == "unknown-status" and bad in refused(text).message
    assert read_columns(TableFile("d", text.encode()), "en", "fr")[2].statuses[bad] is None
    assert states(text, statuses={good: "approved", bad.upper(): "rejected"}) == BANNED
    assert states(text, columns={"3": "field"}) == TWO


@pytest.mark.parametrize(
    "text",
    [
        "en,fr,Status\nwheel,roue,ok\nbrake,frein,rejected-inaccurate\nbell,cloche,draft",
        "en,fr,Usage\nwheel,roue,\nbrake,frein,Do not use",
        "en,fr,Forbidden\nwheel,roue,\nbrake,frein,x",
        "en,status,forbidden,fr,status,forbidden\n"
        "wheel,Approved,false,roue,Approved,false\nbrake,Approved,false,frein,Approved,true",
        "en,status,de,status,fr,status\nwheel,ok,Rad,verboten,roue,ok\nbrake,deprecated,Bremse,ok,frein,ok",
        "Term [en],Status [en],Term [de],Status [de],Term [fr],Status [fr]\n"
        "wheel,,Rad,obsolete,roue,\nbrake,,Bremse,,frein,obsolete",
        "English,Term_Info,French,Term_Info\nwheel,CasePermissive,roue,HalfPrefix\nbrake,,frein,CasePermissive;NonTerm",
        "en\tfr\tStatus\r\nwheel\troue\tok\r\nbrake\tfrein\tno\r\n".encode("utf-16"),
    ],
    ids=range(8),
)
def test_what_is_forbidden_is_rejected(text):
    assert states(text) == BANNED


def test_each_synonym_has_its_own_status():
    text = "English,Term_Info,French,Term_Info,French,Term_Info\nscreen,,scope,NonTerm,écran,Custom"
    assert states(text) == {("screen", "scope"): "rejected", ("screen", "écran"): "approved"}


def test_a_column_of_forbidden_translations():
    text = "en,fr,Do not use\nwheel,roue,rond\nbrake,frein,"
    assert "--column 'Do not use=forbidden'" in str(refused(text))
    assert states(text, columns={"do not use": "forbidden"}) == TWO | {("wheel", "rond"): "rejected"}


def test_other_columns_are_kept_and_named():
    found = listing(
        "en,fr,Domain,POS,Comment\nwheel,roue,Bikes,noun,front\nbrake,frein,Bikes,noun,\nride,rouler,Use,verb,"
    )
    assert (found.pairs[0].note, found.pairs[0].fields) == ("front", {"Domain": "Bikes", "POS": "noun"})
    assert found.columns_used("en", "fr") == (
        "read column 1 (en) as en, column 2 (fr) as fr, column 5 (Comment) as the note; kept Domain, POS."
    )


def termbase(mark, concept=""):
    entries = "".join(
        f'<termEntry>{concept * (n == 1)}<langSet xml:lang="en"><descrip type="definition">A part</descrip>'
        f'<tig><term>{source}</term></tig></langSet><langSet xml:lang="fr"><tig><term>{target}</term>'
        f'<termNote type="partOfSpeech">noun</termNote>{mark * (n == 1)}</tig></langSet></termEntry>'
        for n, (source, target) in enumerate(TWO)
    )
    return f'<!-- exported --><martif xmlns:min="urn:min"><text><body>{entries}</body></text></martif>'


@pytest.mark.parametrize(
    "mark",
    [
        '<descripGrp><descrip type="Status">forbidden</descrip></descripGrp>',
        '<termNote type="usageStatus">deprecated</termNote>',
        "<min:administrativeStatus>supersededTerm-admn-sts</min:administrativeStatus>",
        '<termNote type="forbidden">true</termNote><termNote type="status">Approved</termNote>',
    ],
)
def test_a_termbase_forbids_in_many_ways(mark):
    assert states(termbase(mark)) == states(termbase("", mark)) == BANNED


def test_a_termbase_keeps_its_data_and_refuses_an_unknown_status():
    text = termbase('<descrip type="Statut">Interdit</descrip>')
    assert refused(text).code == "unknown-status" and states(text, statuses={"Interdit": "rejected"}) == BANNED
    assert listing(termbase("")).pairs[0].fields == {"definition (en)": "A part", "partOfSpeech (fr)": "noun"}


def test_a_catalog_gives_its_short_translated_entries():
    entries = [
        *TWO,
        ("%d bells", "%d cloches"),
        ("bell", ""),
        *[(f"It is bell {n}.", f"C'est la {n}.") for n in range(9)],
    ]
    text = 'msgid ""\nmsgstr "Language: fr\\n"\n\n#, fuzzy\nmsgid "chain"\nmsgstr "roue"\n\n'
    assert states(text + "".join(f'msgid "{one}"\nmsgstr "{other}"\n\n' for one, other in entries)) == TWO


def test_a_rejected_segment_is_a_rejection():
    units = "".join(
        f"<trans-unit><source>{one}</source><target {state}>{other}</target></trans-unit>"
        for one, other, state in (
            ("wheel", "roue", 'state="final"'),
            ("brake", "frein", 'state-qualifier="rejected-inaccurate"'),
            ("bell", "bell", 'state="new"'),
        )
    )
    assert states(f'<xliff><file source-language="en" target-language="fr">{units}</file></xliff>') == BANNED


SENTENCES = [
    ("i have had a fever since last night", "j'ai de la fièvre depuis hier soir"),
    ("Does it hurt?", "Ça fait mal ?"),
]


def memory(pairs, languages=("en", "fr")):
    unit = '<tu><tuv xml:lang="{}"><seg>{{}}</seg></tuv><tuv xml:lang="{}"><seg>{{}}</seg></tuv></tu>'.format(
        *languages
    )
    return f"<tmx><body>{''.join(unit.format(*pair) for pair in pairs)}</body></tmx>"


@pytest.mark.parametrize("saved", [memory, lambda pairs: "".join("\t".join(pair) + "\n" for pair in pairs)])
def test_a_memory_of_sentences_is_refused(saved):
    text = saved([*SENTENCES, ("wheel", "roue")])
    assert refused(text).code == "sentences" and list(states(text, sentences="skip")) == [("wheel", "roue")]


def test_a_sentence_without_spaces_is_no_term():
    pairs = [("我从昨天晚上开始就一直在发高烧", "high fever since last night"), ("发烧", "fever"), ("咳嗽", "cough")]
    found = read_listing(TableFile("m.tmx", memory(pairs, ("zh", "en")).encode()), "zh", "en")
    assert [one.source for one in found.pairs] == ["发烧", "咳嗽"]


@pytest.mark.parametrize(
    ("term", "cell"),
    [
        ("EHS", "environnement, santé et sécurité"),
        ("RGB", "rouge, vert, bleu"),
        ("point of sale", "point de vente, caisse"),
    ],
)
def test_a_comma_that_may_not_part_a_list_is_named(term, cell):
    text = f"wheel\troue\nbrake\tfrein\n{term}\t{cell}\n"
    assert states(text) == TWO and f"line 3, {term} → {cell}" in listing(text).notes[0]
    assert (term, cell) in states(text, commas="text") and (term, cell.split(", ")[1]) in states(text, commas="list")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("en,fr,Tila\nwheel,roue,\nbrake,frein,Kielletty", "unknown-status"),
        ("en,fr,Type\nwheel,roue,Autorisé\nbrake,frein,Interdit", "unknown-status"),
        ("en,fr,Reviewed\nwheel,roue,yes\nbrake,frein,no", "unknown-status"),
        ("term,definition\nwheel,A round part", "unclear-columns"),
        ("wheel,Rad,EN,DE\nroof,Dach,EN,DE", "other-languages"),
        ("Rad,ruota,DE,IT\nDach,tetto,DE,IT", "other-languages"),
    ],
)
def test_a_short_file_is_refused_as_a_long_one_is(text, code):
    assert refused(text).code == code


def test_a_single_row_has_its_id_passed_over():
    assert states("ID,Sana,Vastine\nT-001,wheel,roue") == {("wheel", "roue"): "approved"}


@pytest.mark.parametrize("header", ["Avis client", "Retour client", "Customer feedback", "Tila"])
@pytest.mark.parametrize("others", ["", "Feu vert"])
def test_a_clients_marks_among_many_rows_are_statuses(header, others):
    marks = ["Feu rouge", "Pas retenu", *[others] * 10]
    text = "\n".join([f"en,fr,{header}", *(f"term {n},terme {n},{mark}" for n, mark in enumerate(marks))])
    assert refused(text).code == "unknown-status"
    assert len(states(text.replace(header, "Client name"))) == 12
    # The page shows the values in this order, while they are given their meanings one by one.
    columns = read_columns(TableFile("d", text.encode()), "en", "fr", Reading(statuses={"Feu rouge": "rejected"}))
    assert list(columns[2].statuses)[:2] == marks[:2]


def test_a_merged_cell_belongs_to_each_of_its_rows():
    """Saved by LibreOffice Calc 7.4. The header's first two cells are merged downwards, and so is `brake`."""
    data = (Path(__file__).parent.parent / "files" / "merged-cells.xlsx").read_bytes()
    assert states(data) == TWO | {("brake", "break"): "rejected"}
