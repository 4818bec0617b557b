"""Takes out of a segment what is not its text: inline codes, deleted words, tags and marks of keyboard shortcuts."""

import html
import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from wordbridge.formats.bilingual.placeholders import plain_message
from wordbridge.formats.xml_files import attribute, tag_of, text_of

# These hold, or stand for, the formatting codes of the document that a segment came from.
_PAIRED_CODES, _LONE_CODES = {"bpt", "ept", "it", "bx", "ex", "sc", "ec"}, {"ph", "x", "ut", "cp"}
_BLOCK_NAMES = r"br|hr|p|div|li|[uod]l|d[dt]|t[dhr]|h[1-6]|tab|(?:line-?)?break"
_BREAK = re.compile(rf"(?i)</?(?:\w+:)?(?:{_BLOCK_NAMES})\b|\\(?:[nt]|line|par|tab)\b|^[\n\t]+$")
_BREAK_TYPE = re.compile(r"(?i)(?:x-|xlf:)?(?:[lpc]b|br|tab|(?:line-?)?break)")
_STYLE = re.compile(r"(?i)</?(?:[abiu]|em|strong|span|font|su[bp]|cf|[fg]\d+)\b|bookmark|soft-?hyphen|&shy;|\xad")
# No XML text holds these, so they can mark places in it.
_GAP, _KEPT_OUT, _LET_IN = "\0", "\1", "\2"
_GAP_IN_TEXT = re.compile(r"(?<=[\w.,:;!?])\x00+(?=\w)")

_TAG = re.compile(r"""<(/?)([A-Za-z][\w:.-]*|\d+)((?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*)\s*(/?)>""")
_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}|#\d{2,6}|#x[\dA-Fa-f]{2,5});")

# Labels of menus and buttons are short.
_LABEL_WORDS = 12
_MARK = re.compile(r"[_&~](?=[^\W\d_])")
_APPENDED_SHORTCUT = re.compile(r" ?[(（][_&~][A-Za-z0-9][)）]")
_MARKED_WORD = re.compile(r"[(«\"“]?((?:[^\W\d_]|['’/-])*)[_&~]((?:[^\W\d_]|[^\w\s.=&~])+)[.:…)]*")


def segment_text(element: Element) -> str:
    """Returns the text of a TMX or XLIFF segment, as it reads with its tracked changes accepted."""
    if not len(element):
        return element.text or ""
    kept_out = {one.get("id") for one in element.iter() if tag_of(one) == "sm" and one.get("translate") == "no"}

    def stand_in(one: Element) -> str | None:
        if tag_of(one) == "sm" and one.get("id") in kept_out:
            return _KEPT_OUT
        if tag_of(one) == "em" and one.get("startRef") in kept_out:
            return _LET_IN
        return _stand_in(one)

    text = re.sub(f"{_KEPT_OUT}[^{_LET_IN}]*{_LET_IN}?|{_LET_IN}", _GAP, text_of(element, stand_in))
    return _GAP_IN_TEXT.sub(" ", text).replace(_GAP, "")


def is_deleted(element: Element) -> bool:
    """Returns whether Trados or memoQ has tracked this element's text as deleted."""
    return element.get("mtype") in ("x-sdl-deleted", "x-sdl-feedback-deleted") or attribute(element, "tctype") == "del"


def plain_texts(texts: Sequence[str]) -> list[str]:
    """Returns the sides of one unit, each on one line, without tags and without marks of keyboard shortcuts."""
    texts = [" ".join(_without_tags(plain_message(text)).split()) for text in texts]
    if not any(map(_MARK.search, texts)):
        return texts
    has_appended = any(map(_APPENDED_SHORTCUT.search, texts))
    texts = [_APPENDED_SHORTCUT.sub("", text) for text in texts]
    for mark in "_&~":
        words = [_marked_word(text, mark) for text in texts]
        if has_appended or _are_shortcuts(texts, words):
            texts = [
                text.replace(word[0], word[0].replace(mark, "")) if word else text
                for text, word in zip(texts, words, strict=True)
            ]
    return texts


def _stand_in(element: Element) -> str | None:
    tag = tag_of(element)
    if tag in _PAIRED_CODES or tag in _LONE_CODES:
        code = "".join(element.itertext()) or element.get("equiv-text") or element.get("equiv") or ""
        kinds = (element.get(key, "") for key in ("type", "ctype", "subType"))
        if _BREAK.search(code) or any(map(_BREAK_TYPE.fullmatch, kinds)):
            return " "
        return "" if tag in _PAIRED_CODES or _STYLE.search(code) else _GAP
    if is_deleted(element):
        return ""
    return _GAP if element.get("translate") == "no" or element.get("mtype") == "protected" else None


def _without_tags(text: str) -> str:
    """Returns the text without tags, and with its entities decoded.

    A name in angle brackets that nothing closes, as in `<none>`, is text.
    """
    if "<" in text:
        closed = {found[2] for found in _TAG.finditer(text) if found[1]}

        def replacement(found: re.Match[str]) -> str:
            _, name, attributes, closes_itself = found.groups()
            if re.fullmatch(_BLOCK_NAMES, name.lower()):
                return " "
            return "" if name in closed or attributes or closes_itself or re.fullmatch(r"\w\d+", name) else found[0]

        text = _TAG.sub(replacement, text)
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text) if "&" in text else text


def _marked_word(text: str, mark: str) -> re.Match[str] | None:
    """Returns the one word of a label that has the mark before a letter, cut in two at the mark."""
    words = text.split()
    marked = [word for word in words if mark in _MARK.findall(word)]
    found = _MARKED_WORD.fullmatch(marked[0]) if len(marked) == 1 and len(words) <= _LABEL_WORDS else None
    # In `R&D` and `Snake_Case` the mark joins two words.
    return None if found is None or (found[1][-1:].isalpha() and found[2][0].isupper()) else found


def _are_shortcuts(texts: list[str], words: list[re.Match[str] | None]) -> bool:
    """Tells `Enre_gistrer` from `max_size`: a variable's name is in lower case, and the same in every language."""
    found = [word for word in words if word]
    is_repeated = len(found) > 1 and len({word[0] for word in found}) == 1
    if any((word[1] + word[2])[0].isupper() or not (word[1] or is_repeated) for word in found):
        return True
    return len(found) > 1 and not is_repeated and all(text[:1].isupper() for text in texts if text)
