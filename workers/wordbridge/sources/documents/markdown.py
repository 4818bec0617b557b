"""Reads the prose of Markdown, without what site generators add to it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from wordbridge.extras import require
from wordbridge.sources.documents.document import LEFT_OUT, Document
from wordbridge.sources.documents.web import html_paragraphs

_REWRITES = [
    # Front matter, in YAML or TOML.
    (
        r"(?s)\A\s*(---|\+\+\+) *\n(?=(?:#[^\n]*\n|\n)*[\w\"'\[.-][^\s:=]*(?: \w+)? *[:=\]])"
        r".*?\n(?:\1|\.\.\.) *(?:\n|\Z)",
        "",
    ),
    # Shortcodes and template tags: those that hold code, those that stand for a word, and the others.
    (r"(?s)\{[{%][<%]?-? *(highlight|comment|mermaid)\b.*?\{[{%][<%]?-? *(?:/|end)\1[^{}]*}}?", ""),
    (r"(?s)\{\{[<%].{0,2000}?[>%]}}|\{%.{0,2000}?%}", ""),
    (r"\{\{[^{}\n]*}}", LEFT_OUT),
    # Anchors and classes, MyST's targets and roles, and the names of alerts.
    (r" ?\{(?: *[#.][\w-]|:)[^{}\n]*}|(?m:^\([\w:.-]+\)= *$)|\{[\w:-]+}(?=`)|\[!(?:[A-Z]+)]", ""),
    (r"(?m)^ *:::+ *(?:\{[^{}\n]*}|[\w-]+)?\[?(.*?)]? *$", r"\n\1\n"),
    # MkDocs's notes and tabs, all as one kind, whose title is only what the writer gave it.
    (r'(?m)^( *)(?:!!!|\?\?\?\+?|===[!+]?) +(?:[\w -]+?|[\w -]*"(.*)") *$', r'\1!!! note "\2"'),
]
# An HTML parser takes all that follows one of these tags for its content, until the tag is closed.
_CONTAINER_TAG = re.compile(
    r"(?i)<(/?)(template|script|style|noscript|svg|math|pre|title|textarea|select|iframe|xmp|plaintext|noembed"
    r"|noframes|del|rt|rp)(?=[\s>])[^<>]*(?<!/)>"
)
_MYST_NOTE = re.compile(r"\{(?:note|tip|hint|important|warning|caution|danger|attention|error|seealso|admonition)}")


def read_markdown(document: Document) -> Iterator[str]:
    text = document.text()
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    parser = require("markdown_it", "text").MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(require("mdit_py_plugins.admon", "text").admon_plugin)
    parser.use(require("mdit_py_plugins.footnote", "text").footnote_plugin)
    parser.add_render_rule(
        "fence",
        lambda _, tokens, at, *__: parser.render(tokens[at].content) if _MYST_NOTE.match(tokens[at].info) else "",
    )
    page = parser.render(_unclosed_as_text(text, only_line_starts=True))
    return html_paragraphs(_unclosed_as_text(page, only_line_starts=False), document)


def _unclosed_as_text(text: str, only_line_starts: bool) -> str:
    """Escapes tags that are only mentioned, as in "put it in a <template>". At a line's start they open a block."""
    unclosed = defaultdict[str, list[int]](list)
    for found in _CONTAINER_TAG.finditer(text):
        places = unclosed[found[2].lower()]
        if found[1]:
            del places[-1:]
        elif not only_line_starts or text[found.start() - 1 : found.start()] in ("", "\n"):
            places.append(found.start())
    starts = {start for places in unclosed.values() for start in places}
    return _CONTAINER_TAG.sub(lambda found: f"&lt;{found[0][1:]}" if found.start() in starts else found[0], text)
