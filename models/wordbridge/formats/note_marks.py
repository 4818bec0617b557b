"""Tells a footnote's raised number from an exponent."""

import re

# A reader puts raised text between these. They are noncharacters, which no document has.
RAISED, LOWERED = "\ufdd0", "\ufdd1"
# A unit that takes an exponent, such as `m` or `km`, is shorter than a word that takes a note.
_NOTE_MARK = re.compile(rf"(?:(?<=[^\W\d_]{{3}})|(?<=[.,;:!?”’»\"])){RAISED}[\d\s,–()\[\]*†‡-]+{LOWERED}")


def without_note_marks(text: str) -> str:
    """Returns the text without the numbers of notes. Other raised text stays, as in `m2` and `1er`."""
    if RAISED not in text:
        return text
    return _NOTE_MARK.sub("", text.replace(LOWERED + RAISED, "")).replace(RAISED, "").replace(LOWERED, "")
