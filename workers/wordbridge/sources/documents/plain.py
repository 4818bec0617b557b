"""Streams plain text and subtitles."""

import html
import re
from collections.abc import Iterator
from functools import partial

from wordbridge import limits
from wordbridge.formats.text import not_text, text_stream
from wordbridge.sources.documents.document import Document
from wordbridge.texts.wrapping import joined, unwrapped

_TIMES = re.compile(r"[\d:]+(?:[,.]\d+)?\s*-->\s*\d")
# `<rt>` holds the reading of the word before it, and its end tag may be left out.
_STYLE = re.compile(r"<rt\b[^<>]*>[^<]*|</?[A-Za-z\d][^<>]*>|\{\\[^{}]*}")
_SPEAKER_DASH = re.compile(r"[-–—] *")
# Automatic captions have no full stops.
_LONGEST_SENTENCE = 1000


def read_plain(document: Document) -> Iterator[str]:
    return unwrapped(_lines(document))


def read_subtitles(document: Document) -> Iterator[str]:
    """Yields what is said. A sentence that runs over several cues is put together again."""
    paragraph = ""
    for line, opens_cue in _spoken_lines(document):
        dash = _SPEAKER_DASH.match(line)
        runs_on = not opens_cue or (line[0].islower() and not paragraph.endswith((".", "?", "!")))
        if dash or not runs_on or len(paragraph) > _LONGEST_SENTENCE:
            yield paragraph
            paragraph = ""
        paragraph = joined(paragraph, line[dash.end() :] if dash else line)
    yield paragraph


def _spoken_lines(document: Document) -> Iterator[tuple[str, bool]]:
    """Yields each line of a cue's text, and whether it is the cue's first."""
    is_in_cue = opens_cue = False
    for line in map(str.strip, _lines(document)):
        if _TIMES.match(line):
            is_in_cue = opens_cue = True
        elif not line:
            is_in_cue = opens_cue
        elif is_in_cue and not line.isdigit() and (text := html.unescape(_STYLE.sub("", line)).strip()):
            yield text.replace("\\N", " "), opens_cue
            opens_cue = False


def _lines(document: Document) -> Iterator[str]:
    with text_stream(document.open(), document.encoding) as file:
        try:
            if file.read(1) != "\ufeff":
                file.seek(0)
            for line in iter(partial(file.readline, limits.PARAGRAPH_LETTERS), ""):
                if "\0" in line:
                    raise not_text(document.name, document.encoding)
                yield line
        except UnicodeError:
            raise not_text(document.name, document.encoding) from None
