"""Gives each word or known phrase of a text its place, its lemma and its translations."""

import re
from collections.abc import Callable

from wordbridge import limits
from wordbridge.analysis.matching import fold
from wordbridge.budget import charge
from wordbridge.terminology.termbase import Termbase
from wordbridge.translate.answers import Answer, Translation
from wordbridge.translate.dictionary_forms import dictionary_form
from wordbridge.translate.pair_direction import PairDirection
from wordbridge.translate.query_terms import APOSTROPHES, QueryCutter, Span
from wordbridge.translate.text_words import TextWord

_APOSTROPHE = re.compile(f"[{''.join(APOSTROPHES)}]")


def every_word(
    direction: PairDirection, termbase: Termbase, text: str, k: int, look_up: Callable[[list[str]], list[Answer]]
) -> list[TextWord]:
    """Returns the words in order, each with at most k translations. `look_up` is asked once for each spelling."""
    charge("translations", len(text))
    spans = _with_contractions(text, QueryCutter(direction, termbase).every_span(text))
    spellings = [" ".join(text[span.start : span.end].split()) for span in spans]
    asked = [word for word in dict.fromkeys(spellings) if len(word) <= limits.WORD_LENGTH]
    found = {word: answer.translations for word, answer in zip(asked, look_up(asked), strict=True)}
    lemmas = {word: _lemma(direction, word) for word in set(spellings)}
    charge("translations", k * len(spans))
    return [
        TextWord(
            span.start,
            span.end,
            text[span.start : span.end],
            span.term if span.approved else lemmas[word],
            _with_glossary(span, found.get(word, []))[:k],
        )
        for span, word in zip(spans, spellings, strict=True)
    ]


def _with_contractions(text: str, spans: list[Span]) -> list[Span]:
    """Joins the pieces of `we'll` and `l'homme`, unless the glossary has one of them."""
    joined: list[Span] = []
    for span in spans:
        last = joined[-1] if joined else None
        if last and text[last.end : span.start] in APOSTROPHES and not (last.approved or span.approved):
            joined[-1] = Span(last.start, span.end, rejected=last.rejected + span.rejected)
        else:
            joined.append(span)
    return joined


def _lemma(direction: PairDirection, word: str) -> str:
    """Returns a word's lemma. A contraction that has none gets the lemma of its longest piece."""
    language, words = direction.languages[0], direction.source_words
    plain = _APOSTROPHE.sub("'", word)
    lemma = dictionary_form(plain, language, words)
    if lemma != plain or "'" not in plain or " " in plain or words.has(plain):
        return lemma
    return dictionary_form(max(plain.split("'"), key=len), language, words)


def _with_glossary(span: Span, entries: list[Translation]) -> list[Translation]:
    """Applies the term's entries, which a lookup of an inflected form does not find. Returns copies."""
    own = {entry.word: entry for entry in entries if entry.origin == "dictionary"}
    projects, approved = dict(span.projects), []
    for word in span.approved:
        entry = own.get(word) or Translation(word, None, None, 1.0, "dictionary")
        approved.append(entry.changed(project=projects[word]) if word in projects else entry.changed())
    judged = set(map(fold, span.approved + span.rejected))
    return approved + [entry.changed() for entry in entries if fold(entry.word) not in judged]
