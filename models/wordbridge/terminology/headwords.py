"""Finds the term in an entry that is written as in a dictionary, such as `spring (coil)` or `to save`."""

import re

import regex

from wordbridge.analysis.forms import ANY_KANA
from wordbridge.analysis.languages import Grammar
from wordbridge.analysis.remarks import without_remarks
from wordbridge.analysis.tokens import HYPHENS, Tokens

_PLAIN = re.compile("[A-Za-zß-öø-ÿа-яА-Я]+(?: [A-Za-zß-öø-ÿа-яА-Я]+)*")
# A Japanese verb or adjective changes its last kana.
_LAST_KANA = regex.compile(r"(?<=[\p{Han}\p{Katakana}ー]\p{Hiragana}{0,3}?)(?:する|[うくぐすつぬぶむるい])$")


def spellings(entry: str, grammar: Grammar) -> list[list[str]]:
    """Returns the tokens by which an entry is found: first as it is written, and then in its other spellings."""
    if _PLAIN.fullmatch(entry):
        first, *rest = entry.split()
        return _in_any_order(rest if rest and first in grammar.citation_words.split() else [first, *rest], grammar)
    term = without_remarks(entry)
    tokens = Tokens(regex.sub(grammar.citation_ending, "", term) if grammar.citation_ending else term)
    words, gaps = tokens.words, tokens.gaps
    if len(words) > 1 and words[0] in grammar.citation_words.split() and gaps[1] not in HYPHENS:
        words, gaps = words[1:], gaps[1:]
    found = _in_any_order(words, grammar)
    if not HYPHENS.isdisjoint(gaps):
        found.append(_without_hyphens(words, gaps))
    if ending := _LAST_KANA.search(term):
        found.append([*words[: -len(ending[0])], ANY_KANA])
    return found if words else []


def _in_any_order(words: list[str], grammar: Grammar) -> list[list[str]]:
    """Adds the other order of a noun and its adjective, where a language has both."""
    is_movable = len(words) == 2 and grammar.movable_adjective
    if is_movable and any(re.search(f"..(?:{grammar.movable_adjective})$", word) for word in words):
        return [words, words[::-1]]
    return [words]


def _without_hyphens(words: list[str], gaps: list[str]) -> list[str]:
    joined: list[str] = []
    for word, gap in zip(words, gaps, strict=False):
        if gap in HYPHENS and joined:
            joined[-1] += word
        else:
            joined.append(word)
    return joined
