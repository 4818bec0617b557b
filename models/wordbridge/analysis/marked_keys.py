"""Keys that carry a mark of their source or their part of speech, such as `/c/en/house` and `house_NOUN`."""

import re

from wordbridge.analysis.codes import language_code

_MARKED = re.compile(
    r"(?:/c)?/(?P<code>[a-z]{2,3})/(?P<path>[^/]+)(?:/.*)?|(?P<prefix>[a-z]{2,3}):(?P<word>.+)|(?P<tagged>.+)[_|/][A-Z]{1,6}\$?"
)


def are_marked(keys: list[str]) -> bool:
    sample = keys[:: max(1, len(keys) // 1000)]
    return 2 * sum(bool(_MARKED.fullmatch(key)) for key in sample) > len(sample)


def bare_key(key: str, language: str | None = None) -> str | None:
    """Returns the key without its mark, or None if the mark names another language."""
    found = _MARKED.fullmatch(key)
    if found is None:
        return key
    code = found["code"] or found["prefix"]
    if language and code and code != language_code(language):
        return None
    return (found["path"] or found["word"] or found["tagged"]).replace("::", " ").replace("_", " ").strip() or key
