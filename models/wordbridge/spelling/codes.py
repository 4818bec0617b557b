"""Reads a language's code from its name in the store, or from a file's label for it."""

import re

_TAG = re.compile(
    r"([a-z]{2,3})(?:[-_]([a-z]{4}(?<=latn|cyrl|hans|hant|arab|deva)))?(?:[-_]([a-z]{2}|\d{3}))?(?=[-_]|$)"
)


def language_code(name: str) -> str:
    """`en-medical`, `en_medical` and `en-US` are all kinds of `en`."""
    return re.split("[-_]", name.lower())[0]


def language_tag(name: str) -> str:
    """As BCP 47 writes it: `pt_br` is `pt-BR`. A name that begins with no code is for private use."""
    found = _TAG.match(name.lower())
    if found is None:
        return private_tag(name)
    code, script, region = found.groups("")
    return "-".join(filter(None, [code, script.title(), region.upper()]))


def private_tag(name: str) -> str:
    """Holds the whole name, and so tells two kinds of one language apart."""
    code = language_code(name) if _TAG.match(name.lower()) else "und"
    return "-".join([code, "x", *re.findall("[a-z0-9]{1,8}", name.lower())])


def closeness(label: str, name: str) -> int:
    """How well a file's label names this language of the store. Zero if it is another."""
    label = label.lower().replace("_", "-")
    if label in (name.replace("_", "-"), private_tag(name)):
        return 3
    return 2 if label == language_tag(name).lower() else int(language_code(label) == language_code(name))
