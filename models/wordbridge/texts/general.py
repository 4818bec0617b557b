"""How frequent words are in a language at large."""

from wordbridge.extras import require
from wordbridge.spelling.codes import covering_code


def general_shares(language: str) -> dict[str, float]:
    """Returns each word's share of running text, or nothing where wordfreq lacks the language."""
    wordfreq = require("wordfreq", "text")
    code = covering_code(language, wordfreq.available_languages("small"))
    return wordfreq.get_frequency_dict(code, "small") if code else {}
