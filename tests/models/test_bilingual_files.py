"""Every kind of bilingual file gives its segment pairs, with their ids and states."""

import io

import openpyxl
import polib
import pytest

from wordbridge.analysis.codes import closeness
from wordbridge.errors import InputError
from wordbridge.formats.bilingual import BilingualFile
from wordbridge.formats.bilingual.inline import plain_texts
from wordbridge.formats.bilingual_kinds import bilingual_kind


def opened(content, source="en", target="fr"):
    return BilingualFile.of_bytes(content if isinstance(content, bytes) else content.encode(), "f", source, target)


def pairs(*arguments):
    return [(one.id, one.source, one.target, one.state) for one in opened(*arguments)]


def tmx(*units, opening=""):
    sides = ("".join(f'<tuv xml:lang="{label}"><seg>{text}</seg></tuv>' for label, text in unit) for unit in units)
    return f"{opening}<tmx><body>" + "\n".join(f"<tu>{one}</tu>" for one in sides) + "</body></tmx>"


def xliff(body, languages='source-language="en-GB" target-language="fr-FR"'):
    return f'<xliff xmlns:sdl="s" xmlns:mq="m"><file {languages}><body>{body}</body></file></xliff>'


@pytest.mark.parametrize(
    ("name", "better", "worse"),
    [("pt", "pt-BR", "pt-PT"), ("en-au", "en-GB", "en-US"), ("sr-latn", "sr_RS@latin", "sr"), ("zh", "zh-CN", "zh-TW")],
)
def test_the_closer_variant_is_preferred(name, better, worse):
    assert closeness(better, name) > closeness(worse, name) > 0


def test_languages_match_as_in_cldr():
    same = ["no nb-NO", "sr sr@latin", "he iw", "de deu", "en-medical en-US", "de de_DE.UTF-8", "zh-hant zh-TW"]
    others = ["no nn", "no da", "hr bs", "zh-hant zh-CN", "en-medical medical", "de gsw", "ms id", "en 12"]
    assert [one for one in same + others if closeness(*reversed(one.split()))] == same


def test_each_marked_segment_is_a_pair_without_deleted_text_or_suggestions():
    def marks(*texts):
        return " ".join(f'<mrk mtype="seg" mid="{mid}">{text}</mrk>' for mid, text in enumerate(texts, 1))

    changed = '<mrk mtype="x-sdl-deleted">le robinet</mrk><mrk mtype="x-sdl-added">la vanne</mrk>'
    levels = ["Translated", "Draft", "RejectedTranslation", "Draft", "Translated"]
    file = xliff(
        f'<trans-unit id="a"><source>x</source><seg-source><g id="1">{marks("the valve", "b", "c", "d", "e")}</g>'
        f"</seg-source><target>{marks(changed, 'B', 'C', 'd', '')}</target><sdl:seg-defs>"
        + "".join(f'<sdl:seg id="{mid}" conf="{level}"/>' for mid, level in enumerate(levels, 1))
        + '</sdl:seg-defs></trans-unit><group translate="no"><trans-unit id="b"><source>Acme</source></trans-unit>'
        '</group><trans-unit id="c"><source>at <mrk mtype="protected">Mill Lane</mrk></source>'
        "<alt-trans><target>chez</target></alt-trans></trans-unit>"
        '<trans-unit id="d" mq:status="PartiallyEdited"><source>stop<x ctype="lb"/>go</source>'
        '<target><mrk mtype="x-mq-tc" mq:tctype="del">non</mrk>oui</target></trans-unit>'
        '<trans-unit id="e"><source>tap</source><target state-qualifier="rejected-inaccurate">clé</target></trans-unit>'
        '<trans-unit id="f"><source>cart</source><target state="new">cart</target></trans-unit>'
    )
    assert pairs(file) == [
        ("a/1", "the valve", "la vanne", "translated"),
        ("a/2", "b", "B", "fuzzy"),
        ("a/3", "c", "C", "rejected"),
        ("a/4", "d", "", "untranslated"),
        ("a/5", "e", "", "untranslated"),
        ("c", "at", "", "untranslated"),
        ("d", "stop go", "oui", "fuzzy"),
        ("e", "tap", "clé", "rejected"),
        ("f", "cart", "", "untranslated"),
    ]
    assert [one.number for one in opened(file)] == list(range(1, 10))


def test_xliff_2():
    file = (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="fr" trgLang="en"><file><unit id="u">'
        "<matches><match><source>x</source><target>y</target></match></matches>"
        '<segment id="s"><source><pc id="1">r</pc>oue <sm id="m" translate="no"/>Acme<em startRef="m"/></source>'
        '<target>wheel <mrk translate="no">Acme</mrk></target></segment><ignorable><source>-</source></ignorable>'
        '<segment state="initial"><source>frein</source><target>frein</target></segment></unit></file></xliff>'
    )
    assert pairs(file) == [("u/s", "wheel", "roue", "translated"), ("u/2", "", "frein", "untranslated")]


def test_an_unnamed_target_is_the_other_language():
    file = xliff('<trans-unit id="1"><source>tap</source><target>robinet</target></trans-unit>', 'source-language="en"')
    assert pairs(file, "fr", "en") == [("1", "robinet", "tap", "translated")]
    assert "read as fr" in opened(file).notes[0]
    with pytest.raises(InputError, match="not de or fr"):
        opened(file, "de", "fr")


def test_one_variant_is_chosen_for_the_whole_file():
    sides = [("EN", "bus"), ("pt-PT", "autocarro"), ("pt-BR", "ônibus"), ("zh-CN", "车"), ("zh-TW", "車")]
    file = tmx(sides, [("en-US", "bus"), *sides[:0:-1]], sides[:2], opening="<!-- exported -->\n")
    assert [one.target for one in opened(file, "en", "pt")] == ["ônibus", "ônibus", ""]
    assert opened(file, "en", "pt").notes == ["f: read pt-BR as pt, and not pt-PT."]
    assert pairs(file, "en", "zh-hant")[:2] == [("2", "bus", "車", "translated"), ("3", "bus", "車", "translated")]
    assert pairs(file, "pt", "pt-br")[0][1:3] == ("autocarro", "ônibus")
    assert opened(tmx(sides[:3], *[sides[:2]] * 9), "en", "pt").labels == ["EN", "pt-PT"]


@pytest.mark.parametrize("encoding", ["shift_jis", "euc-jp", "utf-16", "utf-16-be", "utf-8-sig"])
def test_xml_is_read_in_its_own_encoding_and_despite_control_characters(encoding):
    units = [[("en", "non&#x1E;slip\x0bmat"), ("ja", "蓋")]] * 1000
    file = tmx(*units, opening=f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>').encode(encoding)
    assert [one[1:3] for one in pairs(file, "en", "ja")] == [("non-slip mat", "蓋")] * 1000


def test_cut_files_and_entities_are_refused():
    whole = tmx([("en", "a"), ("fr", "b")])
    for file in (whole[:-9], '<!DOCTYPE tmx [<!ENTITY a "b">]>' + whole):
        with pytest.raises(InputError, match="not readable XML"):
            pairs(file)


def test_each_plural_form_of_a_catalog_is_a_pair():
    file = (
        '# A title\nmsgid ""\nmsgstr "Language: fr\\nContent-Type: text/plain; charset=ISO-8859-1\\n"\n\n'
        'msgid "a key"\nmsgid_plural "keys"\nmsgstr[0] "une clé"\nmsgstr[1] "clés"\n\n'
        '#, fuzzy\nmsgid "door"\nmsgstr "port"\n\nmsgid "lock"\nmsgstr ""\n\n#~ msgid "old"\n#~ msgstr "vieux"\n'
    )
    forms = [("a key", "une clé", "translated"), ("keys", "clés", "translated")]
    assert pairs(file.encode("latin-1")) == [
        ("5[0]", *forms[0]),
        ("5[1]", *forms[1]),
        ("10", "door", "port", "fuzzy"),
        ("14", "lock", "", "untranslated"),
    ]
    assert [one[1:] for one in pairs(polib.pofile(file).to_binary())] == forms
    assert bilingual_kind(b"msgid\tidentifiant\n") is None


@pytest.mark.parametrize("header", ["id,fr,en", "Key,French,English", "No,Target (fr-FR),Source (en-US)"])
def test_a_table_has_a_column_for_each_language(header):
    text = f'{header}\n1,"Oui, merci.","Yes, thanks."\n2,,No.\n'
    assert pairs(text) == [("2", "Yes, thanks.", "Oui, merci.", "translated"), ("3", "No.", "", "untranslated")]
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in (["A title"], header.split(","), [1, "Oui.", "Yes."]):
        book.active.append(row)
    book.save(stream)
    assert pairs(stream.getvalue()) == [("3", "Yes.", "Oui.", "translated")]
    with pytest.raises(InputError, match="no header names"):
        opened(text, "en", "de")


@pytest.mark.parametrize(
    ("given", "right"),
    [
        ("Save _As|Enregistrer s_ous", "Save As|Enregistrer sous"),
        ("Find && &Replace...|検索(&R)...", "Find && Replace...|検索..."),
        ("Case s~ensitive|Respecter la ca~sse", "Case sensitive|Respecter la casse"),
        ("<f0>O</f0>pen<br>now|<a href='x'>Ouvrir</a>&nbsp;!", "Open now|Ouvrir !"),
        ("Set max_size|Réglez max_size", None),
        ("R&D costs|Coûts de R&D", None),
        ("See a.org/?a=1&b=2|Voir a.org/?a=1&c=2", None),
        ("gap < 2 and > 1|<aucun>", None),
    ],
)
def test_tags_and_shortcut_marks_are_no_text(given, right):
    assert "|".join(plain_texts(given.split("|"))) == (right or given)
