"""Tells nouns from verbs by the articles around them, and participles by their endings."""

import re
from collections import Counter

import numpy as np

from wordbridge.alignment.likelihood import Ints
from wordbridge.alignment.text import Text
from wordbridge.analysis.languages import Grammar, grammar_words

# A noun follows an article in at least this share of its uses. An infinitive hardly ever does.
NOUN_SHARE = 0.08


def is_noun(text: Text, code: str | None, starts: Ints) -> bool:
    """Returns whether the word at these places follows articles, and does so more often than it leads to one."""
    articles = [text.form_numbers.get(word, -1) for role in grammar_words(code or "")[:2] for word in role]
    before, after = (np.isin(text.form_of[text.tokens[starts + step]], articles).sum() for step in (-1, 1))
    return bool(before > after and before >= NOUN_SHARE * len(starts))


def is_infinitive(word: str, grammar: Grammar) -> bool:
    """Some nouns end in the same way."""
    return bool(grammar.infinitive and re.fullmatch(grammar.infinitive, word))


def plainest_participle(forms: list[str], lemma: str, grammar: Grammar) -> str | None:
    """Returns the least inflected of a verb's participles among these forms, if the commonest form is one."""
    if not forms or not grammar.participle or not is_infinitive(lemma, grammar):
        return None
    ((commonest, _),) = Counter(forms).most_common(1)
    found = re.fullmatch(f"({grammar.participle})(?:{'|'.join(grammar.agreeing_endings)})", commonest)
    if found is None or commonest.startswith(lemma):
        return None
    return next(found[1] + ending for ending in grammar.agreeing_endings if found[1] + ending in forms)
