"""Reads messages in YAML, as Rails and Symfony keep them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wordbridge.errors import InputError
from wordbridge.formats.messages.layout import is_locale
from wordbridge.formats.messages.message import Message, nested_message
from wordbridge.formats.text import decode

_NOT_TEXT = re.compile(r"true|false|null|~|:[\w.]+")
_MAX_DEPTH = 100


@dataclass
class _Level:
    """An open mapping or list, with how many nodes of it were read."""

    is_mapping: bool
    nodes: int = 0
    key: str = ""


def yaml_messages(data: bytes, name: str, encoding: str) -> Iterator[Message]:
    values = list(_values(decode(data, name, encoding), name))
    roots = {path[0] for path, _, _ in values}
    has_language_root = len(roots) == 1 and is_locale(roots.pop()) and all(len(path) > 1 for path, _, _ in values)
    for path, line, text in values:
        yield nested_message(path[1:] if has_language_root else path, line, text)


def _values(text: str, name: str) -> Iterator[tuple[list[str], int, str]]:
    """Yields each text with its keys and its line.

    It reads events and not objects, so that `no` stays a string, and an alias is never expanded.
    """
    import yaml

    levels: list[_Level] = []
    try:
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            if isinstance(event, yaml.CollectionEndEvent):
                levels.pop()
            elif isinstance(event, yaml.NodeEvent) and levels:
                level, value = levels[-1], getattr(event, "value", "")
                level.nodes += 1
                if level.is_mapping and level.nodes % 2:
                    level.key = value
                else:
                    level.key = level.key if level.is_mapping else str(level.nodes - 1)
                    if isinstance(event, yaml.ScalarEvent) and (event.style or not _NOT_TEXT.fullmatch(value)):
                        yield [one.key for one in levels], event.start_mark.line + 1, value
            if isinstance(event, yaml.CollectionStartEvent):
                levels.append(_Level(isinstance(event, yaml.MappingStartEvent)))
                if len(levels) > _MAX_DEPTH:
                    raise InputError(f"{name}: its keys nest over {_MAX_DEPTH} deep")
    except yaml.YAMLError as error:
        raise InputError(f"{name}: not readable YAML ({' '.join(str(error).split())})") from error
