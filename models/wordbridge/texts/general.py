"""How frequent words are in a language at large."""

from wordbridge.analysis.codes import covering_code
from wordbridge.extras import require


def general_shares(language: str, size: str = "small") -> dict[str, float]:
    """Returns each word's share of running text, or nothing where wordfreq lacks the language.

    The `small` list ends at one in a million. The `best` one goes on for the larger languages, and is slower to load.
    """
    wordfreq = require("wordfreq", "text")
    code = covering_code(language, wordfreq.available_languages(size))
    return wordfreq.get_frequency_dict(code, size) if code else {}
