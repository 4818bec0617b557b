"""Reads the prose of AsciiDoc, a line at a time. Its Python parser is under the GPL."""

import re
from collections.abc import Iterator

from wordbridge.sources.documents.document import LEFT_OUT, Document
from wordbridge.texts.wrapping import on_one_line

_CODE_FENCE = re.compile(r"-{4,}|\.{4,}|/{4,}|\+{4,}|```")
_CODE_STYLE = re.compile(r"\[(?:source|listing|literal|stem|comment|,)")
# Comments, attributes, block macros, and the borders of blocks that hold prose.
_NOT_PROSE = re.compile(r"//.*|:!?[\w-]+!?:(?: .*)?|\[.*]|[\w-]+::\S*\[.*]|[=*_~^'<]{3,}|[|,:!]={3,}|--|\+")
_TITLE = re.compile(r"(?:[=#]{1,6} +|\.(?=[^\s.]))(.*?)(?: +=+)?")
_ITEM = re.compile(r"\s*(?:[*.-]{1,5}|\d+\.|<\d+>|NOTE:|TIP:|IMPORTANT:|WARNING:|CAUTION:) +(?:\[[ x*]] )?")
_CELL = re.compile(r"(?:(?<!\S)[\d.+*<>^]*[adehlms]?)?\||(?<=\S):{2,4}(?:\s|$)")
_INLINE = [
    (r"\[\[[^\[\]]*]]|\[[#.][\w.#-]+]|\b(?:image|icon|anchor|indexterm):[^\s\[]*\[[^\]]*]|\(\(\(.*?\)\)\)| \+$", ""),
    (r"\b(?:stem|latexmath|asciimath|pass):\w*\[[^\]]*]|<<[^<>,]*>>|\bxref:[^\s\[]*\[]|\{[\w-]+}", LEFT_OUT),
    (r"<<[^<>,]*,\s*([^<>]*)>>", r"\1"),
    (r"\b(?:https?|link|xref|mailto|kbd|btn|menu):[^\s\[]*\[([^\]]*?)\^?]", r"\1"),
    (r"(\*\*|__|``|##)(.+?)\1", r"\2"),
    (r"(?<!\w)([*_`#+]{1,3})(?=\S)(.+?)(?<=\S)[*_`#+]{1,3}(?!\w)", r"\2"),
]
_CODE_SPAN = re.compile(r"`+\+?([^`]+?)\+?`+")
_FOOTNOTE = re.compile(r"footnote:[\w-]*\[([^\]]*)]")


def read_asciidoc(document: Document) -> Iterator[str]:
    for block in _blocks(document.text().split("\n")):
        for text in [_FOOTNOTE.sub("", block), *_FOOTNOTE.findall(block)]:
            text = on_one_line(text.replace(" +\n", "\n"))
            document.code_spans.extend(_CODE_SPAN.findall(text))
            for pattern, replacement in _INLINE:
                text = re.sub(pattern, replacement, text)
            yield from _CELL.split(text)


def _blocks(lines: list[str]) -> Iterator[str]:
    block: list[str] = []
    fence: str | None = None  # The line that will end the code that is being passed over.
    is_code_next = False
    for line in map(str.rstrip, lines):
        if fence is not None:
            fence = None if line == fence else fence
            continue
        title, item = _TITLE.fullmatch(line), _ITEM.match(line)
        is_underline = len(block) == 1 and line.startswith("-") and abs(len(line) - len(block[0])) < 2
        opened = None if is_underline else _CODE_FENCE.fullmatch(line) or re.match("```", line)
        is_markup = is_underline or _NOT_PROSE.fullmatch(line)
        if opened or is_markup or title or item or not line:
            yield "\n".join(block)
            block = []
        if opened:
            fence, is_code_next = opened[0], False
        elif is_markup or not line:
            is_code_next = is_code_next or bool(_CODE_STYLE.match(line))
        elif title:
            yield title[1]
        elif is_code_next or (line[0].isspace() and not block and not item):
            fence, is_code_next = "", False
        else:
            block.append(line[item.end() :] if item else line)
    yield "\n".join(block)
