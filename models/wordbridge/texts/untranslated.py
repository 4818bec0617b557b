"""Finds the names and the code among a text's terms by what its translators left as it was."""

from dataclasses import replace

from wordbridge.analysis.analyzer import Analyzer
from wordbridge.term_kinds import CODE, NAME, TERM
from wordbridge.texts.terms import CorpusTerms

# A term was left untranslated if the translation has it at least this share as often as the original.
KEPT_SHARE = 0.7


def with_untranslated(terms: CorpusTerms, other: CorpusTerms) -> CorpusTerms:
    """Returns the terms, with those that the other language's text only copies marked as names or code."""
    own, foreign = terms.analysis.corpus.analyzer, other.analysis.corpus.analyzer
    rows = {spelling: row for row, spelling in enumerate(other.spellings[: len(other)])}
    kinds, abbreviations = terms.kinds.copy(), terms.analysis.abbreviations
    for row in terms.listed[terms.kinds[terms.listed] == TERM].tolist():
        spelling = terms.spellings[row]
        copy = rows.get(spelling)
        if (
            copy is None
            or other.counts[copy] < KEPT_SHARE * terms.counts[row]
            or terms.candidates[row] in abbreviations
        ):
            continue
        if spelling.islower():
            kinds[row] = TERM if _is_ordinary(spelling, own, foreign) else CODE
        elif terms.analysis.corpus.has_capital_nouns and other.kinds[copy] == NAME:
            kinds[row] = NAME
    return replace(terms, kinds=kinds)


def _is_ordinary(spelling: str, own: Analyzer, foreign: Analyzer) -> bool:
    """Returns whether two languages may simply share the term, as they do `virus`, or one has borrowed it."""
    words = spelling.replace("-", " ").split()
    if " " not in spelling and own.frequencies and all(own.frequencies.shares(words)):
        return True
    dictionaries = [foreign.dictionary] if " " in spelling else [foreign.dictionary, own.dictionary]
    known = [all(map(one.has, words)) for one in dictionaries if one]
    return any(known) or not known
