"""Finding terms in running text, and checking their translations."""

import random
import re
from itertools import starmap

import pytest

from wordbridge import limits
from wordbridge.errors import TooLargeError
from wordbridge.terminology.checking import Check
from wordbridge.terminology.findings import Annotation, SegmentPair, TermUses
from wordbridge.terminology.matcher import Matcher
from wordbridge.terminology.termbase import Termbase, TermbaseEntry

# In each text, the uses of the terms stand in ⟦ ⟧.
USES = [
    ("en", "mask|child|buy", "Two ⟦masks⟧ were ⟦bought⟧ for the ⟦children⟧'s ward."),
    ("en", "masks|side effects", "A ⟦mask⟧ has one ⟦side effect⟧."),
    ("en", "meeting|setting|building site", "We meet to set the ⟦settings⟧ of the ⟦meetings⟧."),
    ("en", "organ|universe|infect", "The organization of a university has an infection."),
    ("en", "drive|hard drive|drive bay cover", "A ⟦hard drive⟧, a ⟦drive⟧, a hard ⟦drive bay cover⟧."),
    ("en", "spring (coil)|to save|the cloud|file(s)", "⟦Save⟧ the ⟦springs⟧ to a ⟦file⟧ in our ⟦cloud⟧, not a coil."),
    ("en", "WHO|aid|mask", "Those who ask the ⟦WHO⟧ about AIDS.\nWHO WEARS A ⟦MASK⟧"),
    ("en", "COVID-19|API|IT", "Is it ⟦Covid-19⟧ or ⟦COVID 19⟧? Two ⟦APIs⟧ for ⟦IT⟧."),
    ("en", "C|C#|C++|.NET|net|Q&A|Node.js|node", "⟦C#⟧, ⟦C++⟧ and ⟦C⟧; ⟦.NET⟧, ⟦net⟧, ⟦Q&A⟧, ⟦Node.js⟧. F#, G++"),
    ("en", "check|up|hand-washing|email", "Check-in, set-up, ⟦hand washing⟧, ⟦handwashing⟧, ⟦e-mail⟧, ⟦check⟧."),
    ("en", "shop", "https://x.org/shop shop@x.org www.shop.fr shop.com/a /var/shop/a C:\\shop\\a (⟦shop⟧)"),
    (
        "en",
        "name|stop|top",
        "{name} {{ name }} %(name)s $name ${name} --name `name` <a href='name'>%s⟦top⟧</a> my_name",
    ),
    ("en", "power supply", "⟦power\nsupply⟧, ⟦power\xa0supply⟧, ⟦power <b>supply⟧</b>; power. Supply; power\n\nsupply"),
    ("en", "file|cooperate", "😷 A ⟦ﬁle⟧, ⟦co\xadoperate⟧."),
    ("fr", "mode d'emploi|état|côte|œuvre", "Les ⟦modes d’emploi⟧ de l'⟦Etat⟧, à côté de l’⟦oeuvre⟧."),
    ("fr", "port|se laver|e\u0301cole", "Les portes du ⟦port⟧ : ⟦lavez⟧ l'⟦école⟧."),
    ("de", "Datenbank|Straße", "Die Datenbankverbindung der ⟦Datenbanken⟧ in der ⟦STRASSE⟧."),
    ("ru", "мытьё|сухой кашель|сталь", "О ⟦мытье⟧ при ⟦сухо́м кашле⟧; из ⟦стали⟧."),
    ("ru", "директория|эбола", "Директор открыл ⟦директорию⟧ об ⟦Эболе⟧."),
    ("el", "έξοδος", "⟦ΕΞΟΔΟΣ⟧"),
    ("tr", "ışık|izin|kır", "⟦IŞIK⟧ ve ⟦İzin⟧, ⟦ışıklar⟧, kir."),
    ("ar", "كتاب", "هذا ⟦الكِتاب⟧"),
    ("ko", "서버|물|저장하다", "⟦서버에서⟧ 물건을 ⟦저장합니다⟧. 옵서버"),
    ("zh", "病毒|冠状病毒|口罩|中国", "发展中的国家戴⟦口罩⟧防⟦冠状病毒⟧和⟦病毒⟧。"),
    ("ja", "ログ|京都|サーバー|開く", "プログラムの⟦ログ⟧を東京都の⟦サーバ⟧で⟦開き⟧ます。"),
    ("th", "ตา|โรงพยาบาล", "ไป⟦โรงพยาบาล⟧ตามนัด"),
    ("vi", "nghiêm|bệnh viện", "nghiên cứu ở ⟦Bệnh viện⟧"),
    ("so", "cisbitaal", "⟦Cisbitaalka⟧ weyn"),
]


@pytest.mark.parametrize(("language", "terms", "marked"), USES)
def test_terms_are_found_where_they_are_used(language, terms, marked):
    text = re.sub("[⟦⟧]", "", marked)
    for start, end, _ in reversed(list(Matcher(terms.split("|"), language).find(text))):
        text = f"{text[:start]}⟦{text[start:end]}⟧{text[end:]}"
    assert text == marked


def test_the_longest_terms_win_as_by_brute_force():
    draw, words = random.Random(0), ["alpha", "bravo", "delta", "hotel"]
    for _ in range(100):
        terms = list({" ".join(draw.choices(words, k=draw.randint(1, 4))) for _ in range(8)})
        text = draw.choices(words, k=30)
        spans = [(first, last) for first in range(30) for last in range(first + 1, 31)]
        expected, taken = [], set()
        for first, last in sorted(spans, key=lambda span: (span[0] - span[1], span[0])):
            if (term := " ".join(text[first:last])) in terms and taken.isdisjoint(range(first, last)):
                taken.update(range(first, last))
                expected.append((6 * first, 6 * last - 1, (term,)))
        assert list(Matcher(terms, "en").find(" ".join(text))) == sorted(expected)


def test_a_long_text_loses_no_term_between_its_pieces():
    text = "A hard\ndrive is here.\n" * 2000
    assert [text[start:end] for start, end, _ in Matcher(["hard drive"], "en").find(text)] == ["hard\ndrive"] * 2000


def test_any_text_gives_places_inside_it():
    draw = random.Random(1)
    pieces = [
        "mask",
        "C#",
        "%s",
        "-",
        "'",
        ".",
        " ",
        "\n",
        "病毒",
        "ー",
        "\ud800",
        "\u0301",
        "<b>",
        "を",
        "서버",
        "A",
        "\0",
    ]
    for language in ("en", "ja", "ko"):
        for _ in range(150):
            term, translation, source, target = ("".join(draw.choices(pieces, k=size)) for size in (2, 2, 12, 12))
            termbase = Termbase(
                [TermbaseEntry(term, translation, "approved"), TermbaseEntry(term, "mask", "rejected")],
                language,
                language,
            )
            ends = [place for one in termbase.annotate(source) for place in (one.start, one.end)]
            assert ends == sorted(ends) and all(0 <= place <= len(source) for place in ends)
            assert all(one.term == term for one in Check(termbase).findings([SegmentPair(1, "", source, target)]))


def test_entries_for_one_term_are_joined_and_the_closest_form_wins():
    entries = [
        ("spring (coil)", "ressort", "approved"),
        ("spring (coil)", "printemps", "rejected"),
        ("spring (season)", "printemps", "approved"),
        ("mask", "masque", "approved"),
        ("masks", "masques", "approved"),
        ("Windows", "Windows", "approved"),
    ]
    assert Termbase(starmap(TermbaseEntry, entries), "en", "fr").annotate("Spring masks, windows and Windows") == [
        Annotation(0, 6, "spring (coil)", ["ressort", "printemps"], []),
        Annotation(7, 12, "masks", ["masques"], []),
        Annotation(26, 33, "Windows", ["Windows"], []),
    ]


# The language, the approved translations and the rejected ones after "!", the translated text, and the problem.
VERDICTS = [
    ("de", "Datenbank", "Die Datenbankverbindung steht.", None),
    ("de", "Verbindung", "Alle Datenbankverbindungen", None),
    ("de", "Arbeit|Schule", "Ein Schulbuch", None),
    ("de", "Filter", "Der Ölfilter", None),
    ("de", "Rad", "Das Fahrrad", None),
    ("de", "Rad", "Gerade im Radio: die Parade, der Grad, der Radius", "missing"),
    ("de", "Rechnung", "Die Berechnung", "missing"),
    ("de", "Lage|!Ort", "Sofort die Lage: Antwort, Export, Transport, Komfort, Passwort, sortieren", None),
    ("de", "Standort|!Ort", "Die Standortwahl", None),
    ("de", "Standort|!Ort", "Der Standort am Ort", "forbidden"),
    ("de", "Ort|!Standort", "Der Standort", "forbidden"),
    ("de", "Ventil|!Hahn", "Das Ventil am Wasserhahn", "forbidden"),
    ("de", "Druckerei|!Druck", "Der Ausdruck der Druckerei", None),
    ("de", "Datenbankserver", "Der Datenbank-Server", None),
    ("de", "Datenbank-Server", "Des Datenbankservers", None),
    ("de", "Server", "Der SQL-Server", None),
    ("de", "einschalten", "Schalten Sie das Gerät ein.", None),
    ("de", "einschalten", "Schalten Sie das Gerät aus.", "missing"),
    ("de", "Konto|!Account", "Ihr {Konto} unter https://x.org/Konto/Account", "missing"),
    ("de", "entfernen", "Es wird entfernt.", None),
    ("de", "Makro", "Alle Makros", None),
    ("de", "Zellen", "Die Zellinhalte", None),
    ("nl", "fiets", "De fietsenstalling", None),
    ("sv", "nyckel", "Din bilnyckel", None),
    ("fr", "port|chat", "Un rapport important sur le transport et l'achat", "missing"),
    ("fr", "infecter", "Elles sont infectées.", None),
    ("fr", "porter", "Il porte un masque.", None),
    ("fr", "porte|!port", "Le port", "forbidden"),
    ("fr", "épidémie", "Le pic épidémique", "missing"),
    ("fr", "crise du virus", "Les crises d'un virus", None),
    ("fr", "syndrome aigu", "Un syndrome respiratoire très aigu", None),
    ("fr", "syndrome aigu", "Un syndrome qui est très aigu", "missing"),
    ("fr", "syndrome aigu", "Un syndrome. Aigu", "missing"),
    ("fr", "pomme de terre|!pomme", "Des pommes de terre", None),
    ("fr", "email|!e-mail", "Un e-mail", "forbidden"),
    ("fr", "email|!e-mail", "Un email", None),
    ("fr", "EU", "Il a eu", "missing"),
    ("fr", "SIDA", "Le sida", None),
    ("fr", "ressort (pièce)|se laver", "Les ressorts", None),
    ("fr", "!préservatif", "Un conservateur", None),
    ("ru", "мытьё рук|!мытье рук", "При мытье рук", None),
    ("ru", "поддерживающий", "поддерживающей терапии", None),
    ("ru", "папка|!директория", "Папка директора", None),
    ("fr", "x x x x x x x x x x x x y", "x-" * 200, "missing"),
    ("zu", "ukubhala", "Sizobhala", None),
    ("ko", "비밀번호", "비밀 번호를 입력", None),
    ("ko", "서버|!물", "웹서버의 물건", None),
    ("zh", "社区传播|!传染", "社区内的传播", None),
    ("zh", "病毒", "毒病", "missing"),
    ("ja", "記録|!ログ", "プログラムの記録", None),
    ("ja", "保存する", "保存しました", None),
]


@pytest.mark.parametrize(("language", "translations", "target", "problem"), VERDICTS)
def test_a_translation_is_judged_by_its_words(language, translations, target, problem):
    entries = [
        TermbaseEntry("term", one.lstrip("!"), "rejected" if "!" in one else "approved")
        for one in translations.split("|")
    ]
    findings = Check(Termbase(entries, "en", language)).findings([SegmentPair(1, "", "A term.", target)])
    assert [one.problem for one in findings] == ([problem] if problem else [])


def test_a_check_counts_segments_and_uses():
    entries = [
        ("drive", "Laufwerk", "approved"),
        ("drive", "Platte", "rejected"),
        ("drive", "Antrieb", "rejected"),
        ("hard drive", "Festplatte", "approved"),
    ]
    pairs = [
        ("A drive and a drive", "Ein Laufwerk und noch eins"),
        ("A drive", " "),
        ("A drive and a hard drive", "Ein Laufwerk und eine Festplatte"),
        ("The drives", "Platten, Antriebe und Laufwerke"),
    ]
    check = Check(Termbase(starmap(TermbaseEntry, entries), "en", "de"))
    findings = list(check.findings(SegmentPair(number, "", *pair) for number, pair in enumerate(pairs, 1)))
    assert [(one.segment, one.found, one.start, one.end) for one in findings] == [
        (4, "Platte", 4, 10),
        (4, "Antrieb", 4, 10),
    ]
    assert (check.checked, check.untranslated, check.count) == (3, 1, 2)
    assert check.terms == [TermUses("drive", 3, 2), TermUses("hard drive", 1, 1)]
    with pytest.raises(TooLargeError, match="segment 7"):
        list(check.findings([SegmentPair(7, "", "a" * (limits.SEGMENT_LETTERS + 1), "b")]))
