"""Takes off what stands around a word that was copied from a text."""

import html

import regex

_TAG = regex.compile(r"</?[A-Za-z][^<>]*>")
# Not + or #, nor a dot in front: C++, C# and .NET would become other words.
_MARK = r"""[\s\p{Ps}\p{Pe}\p{Quotation_Mark}<>*_`•¿¡]"""
_END = r"[\p{Terminal_Punctuation}…]"
_ENCLOSING = regex.compile(rf"^{_MARK}+|(?:{_MARK}{_END}*)+$")
_ENDING = regex.compile(rf"(?r)(?:{_MARK}|{_END})+$")
_BRACKETS = regex.compile(r"[\p{Ps}\p{Pe}]")


def barer_spellings(word: str) -> list[str]:
    """Returns the word without its tags and quotes, and then without its final punctuation too, as in `U.S.`."""
    if word.isalnum():
        return []
    unquoted = _ENCLOSING.sub("", html.unescape(_TAG.sub("", word)))
    spellings = dict.fromkeys([unquoted, _ENDING.sub("", unquoted)])
    # The bracket of "word(s)" belongs to the word.
    return [one for one in spellings if one and one != word.strip() and len(_BRACKETS.findall(one)) % 2 == 0]
