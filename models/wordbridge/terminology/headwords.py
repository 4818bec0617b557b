"""Finds the term in an entry that is written as in a dictionary, such as `spring (coil)` or `to save`."""

import re

import regex

from wordbridge.terminology import grammar
from wordbridge.terminology.inflection import ANY_KANA
from wordbridge.terminology.tokens import HYPHENS, Tokens

_BRACKETED = r"[(\[][^()\[\]]*[)\]]"
# A bracket that touches the word belongs to it, as in "401(k)", unless it holds an ending, as in "file(s)".
_REMARK = regex.compile(
    rf"(?<=^|[\s\p{{Han}}\p{{Hiragana}}\p{{Katakana}}\p{{Hangul}}ー]){_BRACKETED}(?!\p{{Latin}})"
    r"|（[^（）]*）|(?<=\p{L}{3})\(\p{Ll}{1,2}\)"
)
_PLAIN = re.compile("[A-Za-zß-öø-ÿа-яА-Я]+(?: [A-Za-zß-öø-ÿа-яА-Я]+)*")
_LABEL_END = regex.compile(r"(?<=\w)\s?(?:\.\.\.|[…:：])$")


def without_remarks(entry: str) -> str:
    return _LABEL_END.sub("", " ".join(_REMARK.sub(" ", entry).split())) or entry


def spellings(entry: str, code: str) -> list[list[str]]:
    """Returns the tokens by which an entry is found: first as it is written, and then in its other spellings."""
    if _PLAIN.fullmatch(entry):
        first, *rest = entry.split()
        return [rest if rest and first in grammar.CITATION_WORDS.get(code, ()) else [first, *rest]]
    term = without_remarks(entry)
    tokens = Tokens(grammar.KOREAN_INFINITIVE.sub("", term))
    words, gaps = tokens.words, tokens.gaps
    if len(words) > 1 and words[0] in grammar.CITATION_WORDS.get(code, ()) and gaps[1] not in HYPHENS:
        words, gaps = words[1:], gaps[1:]
    found = [words]
    if not HYPHENS.isdisjoint(gaps):
        found.append(_without_hyphens(words, gaps))
    if ending := grammar.JAPANESE_ENDING.search(term):
        found.append([*words[: -len(ending[0])], ANY_KANA])
    return found if words else []


def _without_hyphens(words: list[str], gaps: list[str]) -> list[str]:
    joined: list[str] = []
    for word, gap in zip(words, gaps, strict=False):
        if gap in HYPHENS and joined:
            joined[-1] += word
        else:
            joined.append(word)
    return joined
