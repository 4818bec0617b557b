"""Reads the prose of reStructuredText through docutils, with the roles and directives that Sphinx adds."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from wordbridge.extras import require
from wordbridge.sources.documents.document import LEFT_OUT, Document
from wordbridge.texts.wrapping import on_one_line

_PROSE = {"paragraph", "title", "term", "classifier", "line", "caption", "rubric", "attribution"}
_UNSEEN = {"system_message", "substitution_definition", "footnote_reference", "citation_reference", "image", "raw"}
_STAND_INS = {"math", "substitution_reference"}
# Sphinx's directives that hold code or lists of files. Any other that docutils lacks is taken to hold prose.
_CODE = re.compile(
    r"toctree|index|literalinclude|productionlist|autosummary|doctest|test\w+|mermaid|ipython"
    r"|.*(?:code|graph|plot|uml).*"
)
_ROLE = re.compile(r"(?<!\w):([\w+.:-]{1,60}):`")
_DIRECTIVE = re.compile(r"(?m)^[ |*-]*\.\. +([\w:.+-]+?) ?::(?:\s|$)")
# An argument of at least this many words is a sentence, and no signature or version.
_SENTENCE_WORDS = 4


def read_restructured(document: Document) -> Iterator[str]:
    text = document.text()
    rst = require("docutils.parsers.rst", "text")
    known = set(require("docutils.parsers.rst.languages.en", "text").directives) - {"class"}
    for name in {name.lower() for name in _DIRECTIVE.findall(text)} - known:
        rst.directives.register_directive(name, _any_directive())
    for name in {name.lower() for name in _ROLE.findall(text)} - {"math"}:
        rst.roles.register_local_role(name, _any_role)
    settings = require("docutils.frontend", "text").get_default_settings(rst.Parser)
    # A document must not make its reader open files or addresses.
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = 5
    settings.syntax_highlight, settings.line_length_limit = "none", len(text) + 1
    tree = require("docutils.utils", "text").new_document(document.name, settings)
    rst.Parser().parse(text, tree)
    document.code_spans.extend(node.astext() for node in tree.findall(require("docutils.nodes", "text").literal))
    return _paragraphs(tree)


def _any_role(role: str, _: str, text: str, *__: object) -> tuple[list[Any], list[Any]]:
    """Returns what a reader of the page sees of a role. In place of a bare label or path, Sphinx shows a title."""
    title, has_target, _ = re.sub(r"\s+<", " <", text).partition(" <")
    is_unseen = role in ("ref", "doc", "numref") and not has_target
    title = LEFT_OUT if is_unseen else re.sub(r"^[~!]|&(?=\w)", "", title)
    return [require("docutils.nodes", "text").Text(title)], []


def _paragraphs(node: Any) -> Iterator[str]:
    if node.tagname in _PROSE:
        yield on_one_line(_text(node))
    elif node.tagname not in _UNSEEN:
        for inner in node.children:
            yield from _paragraphs(inner)


def _text(node: Any) -> str:
    if node.tagname == "#text":
        return node.astext()
    if node.tagname in _STAND_INS:
        return LEFT_OUT
    return "" if node.tagname in _UNSEEN else "".join(map(_text, node.children))


@cache
def _any_directive() -> type:
    """Returns a directive that takes any argument and options, and keeps its prose."""
    nodes = require("docutils.nodes", "text")

    class AnyDirective(require("docutils.parsers.rst", "text").Directive):  # type: ignore[misc]
        has_content = final_argument_whitespace = True
        optional_arguments = 1
        option_spec = defaultdict[str, Any](lambda: str, name=str)

        def run(self) -> list[Any]:
            container, argument = nodes.container(), "".join(self.arguments)
            if not _CODE.fullmatch(self.name):
                if len(argument.split()) >= _SENTENCE_WORDS and not re.search(r"\w\(", argument.partition("\n")[0]):
                    container += nodes.paragraph("", "", *self.state.inline_text(argument, self.lineno)[0])
                self.state.nested_parse(self.content, self.content_offset, container)
            return [container]

    return AnyDirective
