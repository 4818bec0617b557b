"""Takes the remarks out of an entry that is written as in a dictionary, such as `spring (coil)`."""

import regex

_BRACKETED = r"[(\[][^()\[\]]*[)\]]"
# A bracket that touches the word belongs to it, as in "401(k)", unless it holds an ending, as in "file(s)".
_REMARK = regex.compile(
    rf"(?<=^|[\s\p{{Han}}\p{{Hiragana}}\p{{Katakana}}\p{{Hangul}}ー]){_BRACKETED}(?!\p{{Latin}})"
    r"|（[^（）]*）|(?<=\p{L}{3})\(\p{Ll}{1,2}\)"
)
_LABEL_END = regex.compile(r"(?<=\w)\s?(?:\.\.\.|[…:：])$")


def without_remarks(entry: str) -> str:
    if entry.isalnum():
        return entry
    return _LABEL_END.sub("", " ".join(_REMARK.sub(" ", entry).split())) or entry
