"""A language's most frequent words, from wordfreq."""

from collections import Counter
from functools import cache
from itertools import islice

from wordbridge.errors import InputError
from wordbridge.extras import require

WORDFREQ_LICENCE = "word list from wordfreq, CC BY-SA 4.0"
# Japanese has three scripts; Latin words in a Russian list stay far below this share.
MIN_SCRIPT_SHARE = 0.1


def frequent_words(code: str, count: int) -> list[str]:
    """Only words in the language's own scripts: the lists also hold numbers, emoji and foreign names."""
    wordfreq = require("wordfreq", "encoder")
    if code not in wordfreq.available_languages():
        raise InputError(
            f"wordfreq has no language {code!r}; it has {', '.join(sorted(wordfreq.available_languages()))}"
        )
    common = Counter(script for word in islice(wordfreq.iter_wordlist(code), 10_000) for script in _scripts(word))
    own = {script for script, words in common.items() if words >= MIN_SCRIPT_SHARE * common.total()} - {"other"}
    words = (word for word in wordfreq.iter_wordlist(code) if (scripts := _scripts(word)) and scripts <= own)
    return list(islice(words, count))


def _scripts(word: str) -> set[str]:
    return {script for character in word if (script := _script(character))}


@cache
def _script(character: str) -> str | None:
    """None for marks, joiners and apostrophes, which belong to no script of their own."""
    if character in "'’-·\u200c\u200d":
        return None
    script: str = require("fontTools.unicodedata", "encoder").script(character)
    if script == "Zyyy":
        return None if character.isalpha() else "other"
    return None if script == "Zinh" else "other" if character.isdigit() else script
