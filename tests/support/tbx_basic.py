"""Checks a file against the rules of TBX-Basic, as the dialect's RELAX NG and Schematron schemas state them.

The rules are written out here, apart from the product's own table. Elements that an export never has are refused.
"""

import re
from xml.etree import ElementTree

TBX = "{urn:iso:std:iso:30042:ed-2}"
LANG = "{http://www.w3.org/XML/1998/namespace}lang"
CONCEPT, LANGUAGE, TERM = "conceptEntry", "langSec", "termSec"
_INFO = "((descrip|admin|note|xref) )*"
CHILDREN = {
    "tbx": "tbxHeader text ",
    "tbxHeader": "fileDesc ",
    "fileDesc": "(sourceDesc )+",
    "sourceDesc": "(p )+",
    "text": "body ",
    "body": "(conceptEntry )+",
    CONCEPT: f"{_INFO}(langSec )+",
    LANGUAGE: f"{_INFO}(termSec )+",
    TERM: f"term (termNote )*{_INFO}",
    **dict.fromkeys(("p", "term", "termNote", "descrip", "admin", "note"), "(hi )*"),
    **dict.fromkeys(("hi", "xref"), ""),
}
PARENTS = {
    ("descrip", "definition"): {CONCEPT, LANGUAGE},
    ("descrip", "subjectField"): {CONCEPT},
    ("descrip", "context"): {TERM},
    ("admin", "source"): {CONCEPT, LANGUAGE, TERM},
    ("admin", "customerSubset"): {CONCEPT, TERM},
    ("admin", "projectSubset"): {CONCEPT, TERM},
    ("xref", "externalCrossReference"): {CONCEPT, TERM},
    ("xref", "xGraphic"): {CONCEPT, LANGUAGE},
    ("hi", "bold"): {"note"},
}
TERM_NOTES = {
    "administrativeStatus": "(admitted|deprecated|superseded|preferred)Term-admn-sts",
    "partOfSpeech": "adjective|noun|other|verb|adverb",
    "grammaticalGender": "masculine|feminine|neuter|other",
    "termType": "fullForm|acronym|abbreviation|shortForm|variant|phrase",
    "termLocation": "checkBox|comboBox|comboBoxElement|dialogBox|groupBox|informativeMessage|interactiveMessage|"
    "menuItem|progressBar|pushButton|radioButton|slider|spinBox|tab|tableText|textBox|toolTip|user-definedType",
    "geographicalUsage": "(?s).*",
}


def validated(content):
    """Returns the root of a valid file."""
    root = ElementTree.fromstring(content)
    assert (root.tag, root.get("type"), root.get("style")) == (f"{TBX}tbx", "TBX-Basic", "dca") and root.get(LANG)
    ids = [one.get("id") for one in root.iter() if "id" in one.attrib]
    assert len(set(ids)) == len(ids) and all(re.fullmatch(r"[A-Za-z_][\w.-]*", one) for one in ids)
    for parent in root.iter():
        assert re.fullmatch(CHILDREN[_name(parent)], "".join(f"{_name(one)} " for one in parent)), _name(parent)
        for one in parent:
            name, kind = _name(one), one.get("type")
            if name == "termNote":
                assert kind in TERM_NOTES and re.fullmatch(TERM_NOTES[kind], one.text), (kind, one.text)
            elif kind or name in ("descrip", "admin", "xref"):
                assert _name(parent) in PARENTS.get((name, kind), ()), (name, kind, _name(parent))
            assert name != "xref" or re.fullmatch("https?://.+", one.get("target"))
            assert name != CONCEPT or one.get("id")
            assert name != LANGUAGE or one.get(LANG)
    return root


def concepts_in(content):
    """Returns each concept of a valid file as its terms, each with its language and the first word of its status."""
    return [
        [
            (section.get(LANG), term.findtext(f"{TBX}term"), _status(term))
            for section in concept.iter(TBX + LANGUAGE)
            for term in section.iter(TBX + TERM)
        ]
        for concept in validated(content).iter(TBX + CONCEPT)
    ]


def _status(term):
    return term.findtext(f"{TBX}termNote[@type='administrativeStatus']", "").removesuffix("Term-admn-sts")


def _name(element):
    assert element.tag.startswith(TBX)
    return element.tag.removeprefix(TBX)
