"""What a term from documents may be given as its translation."""

from types import SimpleNamespace

import numpy as np

from wordbridge.model.candidates import as_terms
from wordbridge.store.terms import ENTRY

TARGETS = ["de", "hiver", "hivers", "votre image", "image", "images", "neige", "glace"]


def lexicon(heads, **flags):
    entries = np.zeros(len(heads), ENTRY)
    entries["head"] = heads
    for name, rows in flags.items():
        entries[name][rows] = True
    return SimpleNamespace(lexicon=SimpleNamespace(entries=entries, plain_rows=np.array([1, 4, 6, 7])))


def test_a_dictionary_form_gets_dictionary_forms_and_a_term_no_fragment():
    source = lexicon([0, 0, 2], is_uninflected=[0], is_likely=[0, 1])  # winter, winters, your
    target = lexicon([0, 1, 1, 3, 4, 4, 6, 7], is_fragment=[0, 3])
    ids = np.tile([2, 3, 1, 5], (3, 1))
    queries = SimpleNamespace(rows=np.arange(3), is_guess=False)
    found = as_terms(SimpleNamespace(queries=queries, ids=ids, source=source, target=target))
    assert [[TARGETS[row] for row in rows] for rows in found.tolist()] == [
        ["hiver", "image", "neige", "glace"],
        ["hivers", "hiver", "images", "image"],
        ["hivers", "votre image", "hiver", "images"],
    ]
