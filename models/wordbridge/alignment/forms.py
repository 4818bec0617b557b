"""Proposes the forms in which a translation may be given, and measures how much each is like a dictionary's.

A lemmatiser knows single words. The form of a phrase depends on which of its words agree, so it is taken from the
text or, where the text lacks it, made by analogy with the phrases that the text has in several forms.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

from wordbridge.alignment.candidates import Features
from wordbridge.alignment.inflections import Form, Inflections, ending, inflection
from wordbridge.alignment.likelihood import Ints
from wordbridge.alignment.text import END, IndexedText, bare
from wordbridge.alignment.word_classes import plainest_participle
from wordbridge.analysis.languages import Grammar

# A translation's forms are taken from this many of its occurrences. Analogies begin with the commonest few forms.
SAMPLE, MOST_FORMS, ANALOGY_FORMS = 120, 8, 3
# An analogy with a smaller share is as likely an accident.
LEAST_ANALOGY = 0.1
# A marker is part of a translation if it is in this share of the segments, and there are at least this many.
FIXED_SHARE, FIXED_USES = 0.95, 8
# Headings and menus capitalise common words, so lower case wins even as a minority.
LOWER_WEIGHT = 6.0


class AskedPhrase(NamedTuple):
    """The phrase to translate: its words, their lemmas, and whether it was typed in lower case.

    `has_function_word` is true if a function word is at an edge, as in `by name`. The translation then keeps its
    marker. `names` are the words with a capital of their own. `wants_no_verb` is true for a noun or an inflected word,
    which should not be translated by an infinitive.
    """

    form: Form
    lemmas: Form
    is_lower: bool
    has_function_word: bool
    names: frozenset[str] = frozenset()
    wants_no_verb: bool = False


class FormCandidates(NamedTuple):
    """The forms that a translation may have, as they would be written. Each feature has a value for each form."""

    written: list[str]
    features: Features


def propose_forms(
    text: IndexedText,
    inflections: Inflections,
    grammar: Grammar,
    families: tuple[int, ...],
    opposite: Ints,
    is_exact: np.ndarray,
    asked: AskedPhrase,
) -> FormCandidates:
    """Returns the possible forms of a translation, with their features.

    `opposite` are the places at which the translation stands opposite the phrase. `is_exact` says at which of those
    places the phrase has exactly the form that was asked for.
    """
    lemmas = tuple(text.lemmas[family] for family in families)
    places = [_sample(one) for one in (opposite[is_exact], opposite[~is_exact], text.locate(families))]
    exact_places, _, all_places = places
    exact, inexact, anywhere = (_forms_at(text, one, len(families)) for one in places)
    if text.unmarked and not asked.has_function_word and not _marker_belongs(text, grammar, exact + inexact):
        exact, inexact, anywhere = (
            [_unmarked(text, grammar, form) for form in own] for own in (exact, inexact, anywhere)
        )
    ranked = [form for form, _ in Counter(5 * exact + inexact + anywhere).most_common()]
    # A name of several words is given as the text has it: `États-Unis` has no singular.
    is_name = len(families) > 1 and not asked.is_lower and text.is_name[list(families)].all()
    made = {} if is_name else _made_forms(ranked[:ANALOGY_FORMS], lemmas, inflections)
    listed = list(dict.fromkeys([*ranked[:MOST_FORMS], *(one for one in made if not _is_stem(one, ranked))]))
    if asked.wants_no_verb and len(families) == 1:
        participle = plainest_participle([word for (word,) in exact], lemmas[0], grammar)
        listed = [(participle,)] if participle else listed
    is_opening = ~text.is_word[text.families_at(all_places - 1)]
    openings = [form for form, opens in zip(anywhere, is_opening.tolist(), strict=True) if opens]
    own, other, total, opens = (
        np.array([one.count(form) for form in listed]) for one in (exact, inexact, anywhere, openings)
    )
    is_unseen, is_inflected = own + other + total == 0, asked.form != asked.lemmas
    features: Features = {
        "log count": np.log(total + 0.5),
        "log count opposite": np.log(own + 0.5),
        "log count opposite, for an inflected phrase": np.log(own + 0.5) * is_inflected,
        "log count opposite other forms": np.log(other + 0.5),
        "opens clauses": np.log((opens + 0.2) / (total + 2)),
        "by analogy": np.array([made.get(form, 0) for form in listed]) * is_unseen,
        "unseen": is_unseen * 1.0,
        "unseen phrase": is_unseen * float(len(families) > 1),
    }
    rows = [
        _ending_features(_without_articles(form, lemmas, grammar), lemmas, asked, inflections, text) for form in listed
    ]
    features |= {name: np.array([row[name] for row in rows]) for name in rows[0]}
    # Where nouns have capitals, only the dictionary can say that a segment's first word has none.
    keeps_first = grammar.has_capital_nouns and bool(text.common_words)
    shown = exact_places if len(exact_places) > 1 else np.concatenate(places)
    cased = _usual_case(text, shown, len(families), asked.is_lower, keeps_first)
    # The translation of a name keeps its capitals, but that of `Git repository` only those of `Git`.
    if asked.names <= set(map(bare, cased)):
        cased = [one if bare(one) in asked.names else _without_capitals(text, one) for one in cased]
    # For each form, choose an occurrence that has the form's usual spaces and hyphens.
    every = np.concatenate(places)
    joints = map(bytes, text.is_attached[text.tokens[every[:, None] + np.arange(1, len(families))]])
    keys = list(zip(exact + inexact + anywhere, joints, strict=True))
    where = {key[0]: int(every[keys.index(key)]) for key, _ in Counter(keys).most_common()[::-1]}
    return FormCandidates([_written(text, form, cased, where.get(form)) for form in listed], features)


def _unmarked(text: IndexedText, grammar: Grammar, form: Form) -> Form:
    """Returns a phrase without the marker that its sentence has put on its first or last word."""
    if grammar.marks_first_word:
        repeating = {
            word for word in form[1:] if word in text.unmarked and grammar.repeated_marker + text.unmarked[word] == word
        }
        later = (text.unmarked[word] if word in repeating else word for word in form[1:])
        return text.unmarked.get(form[0], form[0]), *later
    return *form[:-1], text.unmarked.get(form[-1], form[-1])


def _without_articles(form: Form, lemmas: Form, grammar: Grammar) -> Form:
    """Returns the form with each "article + lemma" replaced by the lemma.

    A term may be listed with or without its article. The segments should decide that, and not the likeness to a lemma.
    """
    return tuple(lemma if word == grammar.article + lemma else word for word, lemma in zip(form, lemmas, strict=True))


def _marker_belongs(text: IndexedText, grammar: Grammar, opposite: list[Form]) -> bool:
    """Returns whether a translation has one and the same marker wherever it stands, as an adverb does."""
    if len(opposite) < FIXED_USES:
        return False
    ((usual, uses),) = Counter(opposite).most_common(1)
    return uses >= FIXED_SHARE * len(opposite) and _unmarked(text, grammar, usual) != usual


def _made_forms(seen: list[Form], lemmas: Form, inflections: Inflections) -> dict[Form, float]:
    """Returns forms that the text may lack: with lemmas in the place of words, and by analogy, with its support."""
    if len(lemmas) == 1:
        return {lemmas: 0.0}
    made: dict[Form, float] = {}
    for form in seen:
        found = {one: share for one, share in inflections.by_analogy(form, lemmas).items() if share >= LEAST_ANALOGY}
        # An inflected neighbour may have to agree, and only an analogy can tell.
        if form[1] == lemmas[1]:
            found.setdefault((lemmas[0], *form[1:]), 0.0)
        if form[-2] == lemmas[-2]:
            found.setdefault((*form[:-1], lemmas[-1]), 0.0)
        made |= {one: max(share, made.get(one, 0)) for one, share in found.items()}
    return made


def _ending_features(
    form: Form, lemmas: Form, asked: AskedPhrase, inflections: Inflections, text: IndexedText
) -> dict[str, float]:
    """Returns the features that a form has by its endings alone."""
    endings, size = list(map(ending, form, lemmas)), len(form)
    wanted = [one for one in map(inflection, asked.form, asked.lemmas) if one]
    plain = 1 - len(wanted) / len(asked.form)
    is_lemma = list(map(str.__eq__, form, lemmas))
    citation = [inflections.citation.get(one, 0) for one in endings]
    fits = [inflections.opposite.get(f"{own} {one}", -0.5) for own in wanted or [""] for one in endings]
    return {
        "lemmas": sum(is_lemma) / size,
        "lemmas, for lemmas": sum(is_lemma) / size * plain,
        "has a lemma, for lemmas": any(is_lemma) * plain,
        "first is a lemma, for lemmas": is_lemma[0] * plain,
        "endings stand where lemmas do": sum(citation) / size,
        "first ending stands where lemmas do": citation[0],
        "first ending opens clauses": inflections.opening.get(endings[0], 0),
        "endings suit the phrase's": sum(fits) / len(fits),
        "endings agree": inflections.agreement_of(form),
        "letters": sum(map(len, form)) / size,
        "words that the text lacks": sum(word not in text.form_numbers for word in form),
        "made-up words": sum(
            word not in text.form_numbers for word, lemma in zip(form, lemmas, strict=True) if word != lemma
        ),
    }


def _sample(places: Ints) -> Ints:
    return places[:: len(places) // SAMPLE + 1]


def _forms_at(text: IndexedText, starts: Ints, length: int) -> list[Form]:
    numbers = text.form_of[text.tokens[starts[:, None] + np.arange(length)]].tolist()
    return [tuple(text.forms[number] for number in row) for row in numbers]


def _is_stem(form: Form, seen: list[Form]) -> bool:
    """Returns whether a word begins as none of the seen ones in its place does.

    Where a language inflects by prefixes, a lemmatiser gives bare stems, which no text and no glossary has.
    """
    return any(all(other[place][:2] != word[:2] for other in seen) for place, word in enumerate(form))


def _usual_case(text: IndexedText, starts: Ints, length: int, wants_lower: bool, keeps_first: bool) -> list[str]:
    """Returns the spellings of the occurrence whose capitals are the usual ones."""
    votes: dict[tuple[bool, ...], float] = defaultdict(float)
    examples: dict[tuple[bool, ...], list[int]] = {}
    rows = text.tokens[starts[:, None] + np.arange(-1, length)]
    for (before, *tokens), capitals in zip(rows.tolist(), text.is_capital[rows[:, 1:]].tolist(), strict=True):
        # Any word may have a capital at the start of a segment.
        weight = 0.02 if before == END and capitals[0] else 1.0
        votes[tuple(capitals)] += weight * (LOWER_WEIGHT if wants_lower and not any(capitals) else 1)
        examples.setdefault(tuple(capitals), tokens)
    capitals, weight = max(votes.items(), key=lambda vote: vote[1])
    spellings = [text.spellings[token] for token in examples[capitals]]
    if (
        weight < 1
        and wants_lower
        and not keeps_first
        and not text.is_name[text.spelling_families[examples[capitals][0]]]
    ):
        spellings[0] = spellings[0].lower() if spellings[0].istitle() else spellings[0]
    return spellings


def _without_capitals(text: IndexedText, spelling: str) -> str:
    word = bare(spelling)
    return spelling.removesuffix(word) + text.common_words.get(word, word)


def _written(text: IndexedText, form: Form, cased: list[str], place: int | None) -> str:
    """Spells a form with the capitals of `cased`, and with its own spaces if the text has it at some place."""
    spaced = (
        cased if place is None else [text.spellings[token] for token in text.tokens[place : place + len(form)].tolist()]
    )
    words = []
    usual = [text.variants.get(word, word) for word in form]
    for word, model, own in zip(usual, map(bare, cased), spaced, strict=True):
        shared = Prefix.similarity(word, model.lower()) if len(model) == len(model.lower()) else 0
        spelled = model[:shared] + word[shared:]
        if model.lower() == word:
            spelled = model
        elif not shared and model.istitle():
            spelled = word.capitalize()
        words.append(own.removesuffix(bare(own)) + spelled)
    return bare("".join(words))
