"""Tells nouns from verbs by the articles around them, and participles by their endings."""

import re
from collections import Counter

import numpy as np

from wordbridge.alignment.likelihood import Ints
from wordbridge.alignment.text import IndexedText
from wordbridge.analysis.languages import Grammar, grammar_words

# A noun follows an article in at least this share of its uses. An infinitive hardly ever does.
NOUN_SHARE = 0.08
AGREEING_SHARE = 0.7


def is_noun(text: IndexedText, code: str | None, starts: Ints) -> bool:
    """Returns whether the word at these places follows articles, more often than it stands before one."""
    articles = [text.form_numbers.get(word, -1) for role in grammar_words(code or "")[:2] for word in role]
    before, after = (np.isin(text.form_of[text.tokens[starts + step]], articles).sum() for step in (-1, 1))
    return bool(before > after and before >= NOUN_SHARE * len(starts))


def is_infinitive(word: str, grammar: Grammar) -> bool:
    """Returns whether a word has an infinitive's ending. Some nouns end in the same way."""
    return bool(grammar.infinitive and re.fullmatch(grammar.infinitive, word))


def plainest_participle(forms: list[str], lemma: str, grammar: Grammar) -> str | None:
    """Returns the least inflected participle among a word's forms, if most of them are that participle."""
    if not forms or not grammar.participle:
        return None
    ((commonest, _),) = Counter(forms).most_common(1)
    found = re.fullmatch(f"({grammar.participle})(?:{'|'.join(grammar.agreeing_endings)})", commonest)
    if found is None:
        return None
    seen = [found[1] + ending for ending in grammar.agreeing_endings if found[1] + ending in forms]
    is_of_verb = is_infinitive(lemma, grammar) and not commonest.startswith(lemma)
    # A noun that only looks like a participle lacks most of the endings.
    agrees = len(seen) > AGREEING_SHARE * len(grammar.agreeing_endings)
    return seen[0] if (is_of_verb or agrees) and 2 * sum(map(forms.count, seen)) > len(forms) else None
