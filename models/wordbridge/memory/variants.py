"""Tells the real variants of a term's translation from inflections, compounds, parts and wrong links."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq, Prefix

from wordbridge.alignment.likelihood import Floats, Ints
from wordbridge.alignment.phrases import Opposite, Phrase
from wordbridge.alignment.text import IndexedText, bare
from wordbridge.alignment.words import FULL_STRENGTH
from wordbridge.analysis.forms import Word, WordForms
from wordbridge.analysis.matching import skeleton, spelling_key
from wordbridge.analysis.tokens import is_unspaced
from wordbridge.terminology.compounds import core, part_in

# A variant needs this many segments, and this share of the usual translation's segments.
LEAST_SEGMENTS, LEAST_SHARE = 2, 0.04
# This share of a variant's own uses must stand opposite the term. Otherwise it translates another word.
LEAST_EXCLUSIVITY = 0.1
# Two words are of one root if they have so many letters in common, and this share of the shorter word's.
ROOT_LETTERS, ROOT_SHARE = 4, 0.6
# A word is a function word from this commonness on.
FUNCTION_WORD = 0.5
# A variant belongs to a longer phrase if this share of its uses have the same word beside the term.
PHRASE_SHARE = 0.6
FIRM_LINK = FULL_STRENGTH / 2
SAMPLED_SEGMENTS = 20


class Wording(NamedTuple):
    """One translation of a term, with all its forms. `words` are those that are no function words."""

    text: str
    words: list[Word]
    opposite: Opposite
    segments: Ints
    exclusivity: float  # The share of its uses that stand opposite the term.
    is_shared: bool  # Whether it mostly translates a word beside the term too, as a compound does.
    has_capital: bool
    surroundings: Floats  # For each end of the term and of the wording, the share of each kind of token beside it.


def variants_of(phrase: Phrase) -> list[Wording]:
    """Returns the translations that differ in their words, the most frequent first."""
    if _has_one_counterpart(phrase):
        return []
    renderings = [one for one in phrase.renderings() if len(one.opposite.starts) >= LEAST_SEGMENTS]
    if len(renderings) < 2:
        return []
    language, kept = phrase.analyzer.forms, list[Wording]()
    found = [_wording(phrase, one.text, one.opposite) for one in renderings]
    for wording in sorted((one for one in found if one.words), key=lambda one: (one.is_shared, -len(one.segments))):
        same = [place for place, one in enumerate(kept) if _is_same_wording(language, one, wording)]
        if same:
            kept[same[0]] = kept[same[0]]._replace(segments=np.union1d(kept[same[0]].segments, wording.segments))
        elif not kept:
            kept.append(wording)
        elif rival := _as_rival(phrase, wording, kept[0]):
            kept.append(rival)
    return sorted(kept, key=lambda one: -len(one.segments))


def likeness(one: Wording, other: Wording) -> float:
    """Returns from 0 to 1 how alike the places of two wordings are. A noun and a verb stand in different ones."""
    return 1 - float(np.abs(one.surroundings - other.surroundings).sum(1).max()) / 2


def _has_one_counterpart(phrase: Phrase) -> bool:
    """Returns whether each word of a term is nearly always linked to the same word. This saves the costly search."""
    target, (starts, lengths, _) = phrase.target.text, phrase.occurrences
    for shift in range(lengths.min()):
        linked = target.families_at(target.starts[phrase.segments] + phrase.source.links.partners[starts + shift, 0])
        counts = np.sort(np.unique(linked, return_counts=True)[1])
        if len(counts) > 1 and counts[-2] >= max(LEAST_SEGMENTS, LEAST_SHARE * counts[-1]):
            return False
    return True


def _is_same_wording(language: WordForms, one: Wording, other: Wording) -> bool:
    """Returns whether one translation is only an inflection, a compound or a part of the other."""
    if _is_within(language, one.words, other.words) or _is_within(language, other.words, one.words):
        return True
    # A verb may stand in two pieces, which only its dictionary form joins.
    own, others = ([language.word(word) for word in wording.text.split()] for wording in (one, other))
    return _is_within(language, own, others) or _is_within(language, others, own)


def _is_within(language: WordForms, part: Sequence[Word], whole: Sequence[Word]) -> bool:
    if "".join(word.folded for word in part) in "".join(word.folded for word in whole):
        return True
    return all(any(_is_in_word(language, word, other) for other in whole) for word in part)


def _is_in_word(language: WordForms, part: Word, word: Word) -> bool:
    """Returns whether `word` is a form of `part`, is derived from its root, or is a compound with it."""
    if is_unspaced(part.folded):
        return part.folded in word.folded
    if not part.keys.isdisjoint(word.keys) or part_in(language, word, part, is_lenient=True):
        return True
    return any(
        _have_one_root(skeleton(own), skeleton(other))
        for own in (part.folded, *part.lemmas)
        for other in (word.folded, *word.lemmas)
    )


def _have_one_root(one: str, other: str) -> bool:
    """Returns whether two words seem to have the same root.

    A long shared beginning may be only the first part of two compounds, so the rest must be short.
    """
    shorter = min(len(one), len(other))
    if shorter >= ROOT_LETTERS and one in other:
        return True
    shared = Prefix.similarity(one, other)
    if shared >= max(ROOT_LETTERS, ROOT_SHARE * shorter) and shorter - shared <= ROOT_LETTERS:
        return True
    # A vowel may change inside a root, or a prefix before it.
    return shorter > ROOT_LETTERS and LCSseq.similarity(one, other) >= max(len(one), len(other)) - 2 > ROOT_LETTERS


def _wording(phrase: Phrase, text: str, opposite: Opposite) -> Wording:
    target, start = phrase.target.text, int(opposite.starts[0])
    places = np.arange(start, start + opposite.lengths[0])
    families, in_source = target.families_at(places), phrase.occurrences.take(opposite.occurrences)
    return Wording(
        text,
        _content_words(target, places, phrase.analyzer.forms),
        opposite,
        np.unique(phrase.segments[opposite.occurrences]),
        exclusivity=min(1.0, len(opposite.starts) / len(target.locate(families.tolist()))),
        is_shared=_share_with_neighbors(phrase, opposite) > PHRASE_SHARE,
        has_capital=bool(target.is_name[families].any()),
        surroundings=np.array(
            [
                *_kinds_beside(phrase.source.text, in_source.starts, in_source.lengths),
                *_kinds_beside(target, opposite.starts, opposite.lengths),
            ]
        ),
    )


def _kinds_beside(text: IndexedText, starts: Ints, lengths: Ints) -> Iterator[Floats]:
    """Yields the shares of punctuation, function words and other words: before the spans, and then after them."""
    for places in (starts - 1, starts + lengths):
        families = text.families_at(places)
        kinds = text.is_word[families].astype(int) + (text.commonness[families] <= FUNCTION_WORD)
        yield np.bincount(kinds, minlength=3) / len(kinds)


def _share_with_neighbors(phrase: Phrase, opposite: Opposite) -> float:
    """Returns in what share of its uses a translation is also linked to a word beside the term."""
    source, (starts, lengths, _) = phrase.source, phrase.occurrences.take(opposite.occurrences)
    firsts = opposite.starts - phrase.target.text.starts[phrase.segments[opposite.occurrences]]
    is_shared = np.zeros(len(starts), bool)
    for places in (starts - 1, starts + lengths):
        offsets = source.links.partners[places, 0] - firsts
        is_linked = (offsets >= 0) & (offsets < opposite.lengths) & (source.links.strengths[places, 0] > FIRM_LINK)
        is_shared |= is_linked & (source.text.commonness[source.text.families_at(places)] <= FUNCTION_WORD)
    return float(is_shared.mean())


def _content_words(text: IndexedText, places: Ints, language: WordForms) -> list[Word]:
    chosen = places[text.commonness[text.families_at(places)] <= FUNCTION_WORD]
    return [language.word(bare(text.spellings[token])) for token in text.tokens[chosen].tolist()]


def _as_rival(phrase: Phrase, wording: Wording, usual: Wording) -> Wording | None:
    """Returns the wording in the segments where it takes the usual translation's place, if there are enough."""
    least = max(LEAST_SEGMENTS, LEAST_SHARE * len(usual.segments))
    if len(wording.segments) < least or wording.exclusivity < LEAST_EXCLUSIVITY or wording.is_shared:
        return None
    is_other_word_class = phrase.analyzer.grammar.has_capital_nouns and wording.has_capital != usual.has_capital
    if is_other_word_class or _is_of_longer_phrase(phrase, wording, usual):
        return None
    # Where a translation reverses a phrase's word order, the usual word may translate the term's neighbour, and this
    # wording the term.
    sample = usual.segments[:: 1 + len(usual.segments) // SAMPLED_SEGMENTS].tolist()
    if np.mean([_has_wording(phrase, segment, wording) for segment in sample]) > PHRASE_SHARE:
        return None
    own = [segment for segment in wording.segments.tolist() if not _has_wording(phrase, segment, usual)]
    if len(own) < max(least, len(wording.segments) / 2):
        return None
    return wording._replace(segments=np.array(own))


def _has_wording(phrase: Phrase, segment: int, wording: Wording) -> bool:
    """Returns whether a segment has a wording as often as it has the term, perhaps in compounds."""
    letters, uses = spelling_key(phrase.target.text.marked(segment, [])[0].lower()), np.sum(phrase.segments == segment)
    return all(letters.count(core(word)) >= uses for word in wording.words)


def _is_of_longer_phrase(phrase: Phrase, wording: Wording, usual: Wording) -> bool:
    """Returns whether the wording translates a phrase with the term, as `Bilanz` does for `balance sheet`."""
    source, (starts, lengths, _) = phrase.source.text, phrase.occurrences
    for places in (starts - 1, starts + lengths):
        neighbors = source.families_at(places)
        own = neighbors[wording.opposite.occurrences]
        neighbor, count = Counter(own.tolist()).most_common(1)[0]
        is_word = source.commonness[neighbor] <= FUNCTION_WORD
        with_usual = np.count_nonzero(neighbors[usual.opposite.occurrences] == neighbor)
        if is_word and count >= PHRASE_SHARE * len(own) and 2 * with_usual < count:
            return True
    return False
