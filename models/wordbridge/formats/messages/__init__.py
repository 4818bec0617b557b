"""Reads the files in which programs keep the messages of one language, each message under a key.

A new format is one module with a `MessageReader`, and a line in `READERS`.
"""

from collections.abc import Iterator

from wordbridge.formats.messages.android import android_messages
from wordbridge.formats.messages.apple import plist_messages, strings_messages
from wordbridge.formats.messages.json_messages import json_messages
from wordbridge.formats.messages.message import Message, MessageReader
from wordbridge.formats.messages.properties import properties_messages
from wordbridge.formats.messages.resx import resx_messages
from wordbridge.formats.messages.yaml_messages import yaml_messages
from wordbridge.formats.packing import suffix_of


def _fluent_messages(data: bytes, name: str, encoding: str) -> Iterator[Message]:
    from wordbridge.formats.messages.fluent import fluent_messages  # Its parser is loaded only when needed.

    return fluent_messages(data, name, encoding)


READERS: dict[str, MessageReader] = {
    ".xml": android_messages,
    ".strings": strings_messages,
    ".stringsdict": plist_messages,
    **dict.fromkeys((".json", ".arb"), json_messages),
    **dict.fromkeys((".yml", ".yaml"), yaml_messages),
    ".properties": properties_messages,
    **dict.fromkeys((".resx", ".resw"), resx_messages),
    ".ftl": _fluent_messages,
}


def read_messages(data: bytes, name: str, encoding: str) -> list[Message]:
    """Returns the messages that are not empty. The name's ending tells the format."""
    messages = READERS[suffix_of(name)](data, name, encoding)
    # As in the programs that read these files, the last message of an id counts.
    return list({one.id: one for one in messages if one.text.strip()}.values())
