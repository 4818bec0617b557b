"""After an edit, a termbase is updated, and answers as a new one would."""

import gc
import random
import weakref

import pytest

from wordbridge import training
from wordbridge.formats.statuses import admitted_field
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.glossary.pair_index import PairIndex
from wordbridge.store.home import Store
from wordbridge.terminology import matcher
from wordbridge.terminology.termbase import Termbase
from wordbridge.translate import Translator
from wordbridge.translate.catalog import Catalog
from wordbridge.translate.termbase_entries import TermbaseEntries

TERMS = [
    *("leaf", "leave", "leaves", "leave of absence", "leaf spring", "spring", "spring (coil)", "spring (season)"),
    *("Spring", "WHO", "who", "Windows", "window", "e-mail", "email", "mail server", "axe", "axis", "axe head"),
]
TEXT = "The leaves of absence, a leaf spring, Spring, the WHO, who, Windows, windows, e-mails, a mail server and axes."
FIELDS = [None, None, {"check": "no"}, {"check": "case"}, {"check": ""}, {admitted_field("fr"): "yes"}]


def latest(catalog):
    for one in catalog.with_base():
        one.served.glossary("en", "fr").refresh()
    return catalog.termbase("en", "fr").latest()


@pytest.mark.parametrize("has_base", [False, True])
def test_an_updated_termbase_answers_as_a_new_one(store, has_base):
    training.create_project("general", home=store.home)
    training.create_project("client", base="general" if has_base else None, home=store.home)
    glossaries = [Glossary(Store(store.home, name), "en", "fr") for name in ("client", "general")]
    for glossary in glossaries:
        glossary.apply([Edit("word", "mot", "approved")])
    catalog, draw = Catalog(Store(store.home, "client")), random.Random(0)
    for _ in range(200):
        glossary, term = draw.choice(glossaries[: 1 + has_base]), draw.choice(TERMS)
        state = draw.choice(["approved", "approved", "rejected", "removed", "removed"])
        translation, replaced = draw.sample(["un", "deux", "Windows"], 2)
        replaces = (term, replaced) if state != "removed" and draw.random() < 0.3 else None
        glossary.apply([Edit(term, translation, state, fields=draw.choice(FIELDS), replaces=replaces)])
        updated = latest(catalog)
        indexes = {one.store.project: one.served.glossary("en", "fr").latest() for one in catalog.with_base()}
        new = Termbase(TermbaseEntries(indexes, 0).entries(), "en", "fr")
        assert updated.annotate(TEXT) == new.annotate(TEXT)
        assert list(updated.demands(TEXT)) == list(new.demands(TEXT)) and len(updated) == len(new)
    for followed in catalog.with_base():
        one, other = (each.served.glossary("en", "fr").latest() for each in (followed, Catalog(followed.store)))
        assert list(map(_pairs, one.sides)) == list(map(_pairs, other.sides))
        assert (one.check_settings, one.admitted) == (other.check_settings, other.admitted)


def _pairs(side):
    return {key: [(one[0], one[1], one[4]) for one in bucket] for key, bucket in side.items() if bucket}


def test_a_glossary_that_gets_another_style_has_its_names_found_anew(store):
    glossary, catalog = Glossary(store, "en", "fr"), Catalog(store)
    glossary.apply([Edit("Windows", "Windows", "approved"), Edit("mask", "masque", "approved")])
    assert not latest(catalog).annotate("windows")
    glossary.apply([Edit("Door", "Porte", "approved")])
    assert latest(catalog).annotate("windows")


@pytest.mark.parametrize(
    ("edit", "approved"),
    [
        (Edit("term 7", "autre", "approved"), ["mot 7", "autre"]),
        (Edit("term 7", "autre", "approved", replaces=("term 7", "mot 7")), ["autre"]),
        (Edit("term 7", "mot 7", "removed"), None),
    ],
)
def test_an_edit_costs_only_its_own_terms(store, monkeypatch, edit, approved):
    glossary, catalog = Glossary(store, "en", "fr"), Catalog(store)
    glossary.apply(Edit(f"term {number}", f"mot {number}", "approved") for number in range(300))
    before, analyzed, indexed = latest(catalog), [], []
    spellings, updated = matcher.spellings, PairIndex.updated
    monkeypatch.setattr(matcher, "spellings", lambda term, grammar: analyzed.append(term) or spellings(term, grammar))
    monkeypatch.setattr(
        PairIndex, "updated", lambda own, rows, *more: indexed.extend(rows) or updated(own, rows, *more)
    )
    glossary.apply([edit])
    assert [one.approved for one in latest(catalog).annotate("term 7")] == ([approved] if approved else [])
    assert set(analyzed) == {"term 7"} and len(indexed) <= 2
    # A check that is under way keeps the termbase that it began with.
    assert [one.approved for one in before.annotate("term 7")] == [["mot 7"]]


def test_a_replaced_termbase_is_freed_without_the_collector(store):
    """A server collects rarely, and each termbase of a large glossary has tables of many megabytes."""
    glossary, catalog = Glossary(store, "en", "fr"), Catalog(store)
    glossary.apply([Edit("mask", "masque", "approved")])
    translator, matchers = Translator(catalog.direction("en", "fr"), termbase=catalog.termbase("en", "fr")), []
    gc.disable()
    try:
        for term in ("glove", "gown", "visor"):
            glossary.apply([Edit(term, "mot", "approved")])
            matchers.append(weakref.ref(latest(catalog).matcher))
            assert translator.check([("A mask.", "Un gant.")]) and translator.expand("masks").terms
            assert translator.annotate("masks", every_word=True)
        assert [one() is None for one in matchers] == [True, True, False]
    finally:
        gc.enable()
