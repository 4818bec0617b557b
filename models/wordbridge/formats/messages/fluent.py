"""Reads Fluent's `.ftl` files."""

import re
from collections.abc import Callable, Iterator

from fluent.syntax import ast, parse

from wordbridge.errors import InputError
from wordbridge.formats.messages.message import Message, message
from wordbridge.formats.text import decode, line_finder


def fluent_messages(data: bytes, name: str, encoding: str) -> Iterator[Message]:
    text = re.sub(r"\r\n?", "\n", decode(data, name, encoding))
    line_at = line_finder(text)
    try:
        entries = parse(text).body
    except RecursionError:
        raise InputError(f"{name}: not readable Fluent (its braces nest too deep)") from None
    for entry in entries:
        if isinstance(entry, ast.Junk):
            cause = entry.annotations[0].message
            raise InputError(f"{name}, line {line_at(_start(entry))}: not readable Fluent ({cause})")
        if isinstance(entry, ast.Term):  # Its attributes are facts of grammar, and are never shown.
            yield from _forms(f"-{entry.id.name}", entry.value, line_at)
        elif isinstance(entry, ast.Message):
            if entry.value:
                yield from _forms(entry.id.name, entry.value, line_at)
            for attribute in entry.attributes:
                if not attribute.id.name.lower().endswith(("accesskey", "style")):
                    yield from _forms(f"{entry.id.name}.{attribute.id.name}", attribute.value, line_at)


def _forms(key: str, pattern: ast.Pattern, line_at: Callable[[int], int]) -> Iterator[Message]:
    """Yields the whole text once for each variant of its first choice, with the default last."""
    expressions = (one.expression for one in pattern.elements if isinstance(one, ast.Placeable))
    choice = next((one for one in expressions if isinstance(one, ast.SelectExpression)), None)
    if choice is None:
        yield message(key, line_at(_start(pattern)), _text(pattern, None))
        return
    for variant in sorted(choice.variants, key=lambda variant: variant.default):
        form = variant.key.name if isinstance(variant.key, ast.Identifier) else variant.key.value
        yield message(key, line_at(_start(variant)), _text(pattern, variant), form)


def _text(node: ast.SyntaxNode, chosen: ast.Variant | None) -> str:
    match node:
        case ast.Pattern():
            return "".join(_text(one, chosen) for one in node.elements)
        case ast.TextElement():
            return node.value
        case ast.Placeable():
            return _text(node.expression, chosen)
        case ast.SelectExpression():
            variants = [one for one in node.variants if one is chosen] or node.variants
            return " … ".join(_text(one.value, chosen) for one in variants)
        case ast.StringLiteral():
            return node.parse()["value"]
        case ast.VariableReference() | ast.TermReference() | ast.MessageReference():
            return "{" + node.id.name.replace("-", "_")[:60] + "}"
    return "{}"


def _start(node: ast.SyntaxNode) -> int:
    return node.span.start if node.span else 0
