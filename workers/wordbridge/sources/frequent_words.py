"""A language's most frequent words, from wordfreq."""

from collections import Counter
from functools import cache
from itertools import islice

import regex

from wordbridge.analysis.lemmas import lemma_dictionary
from wordbridge.analysis.matching import composed
from wordbridge.errors import InputError
from wordbridge.extras import require

WORDFREQ_LICENCE = "word list from wordfreq, CC BY-SA 4.0"
# Japanese has three scripts; Latin words in a Russian list stay far below this share.
MIN_SCRIPT_SHARE = 0.1


def frequent_words(code: str, count: int) -> list[str]:
    """Returns the most frequent words that are in the language's own scripts.

    wordfreq's lists also hold numbers, emoji and foreign names.
    """
    wordfreq = require("wordfreq", "encoder")
    if code not in wordfreq.available_languages():
        raise InputError(
            f"wordfreq has no language {code!r}; it has {', '.join(sorted(wordfreq.available_languages()))}"
        )
    common = Counter(script for word in islice(wordfreq.iter_wordlist(code), 10_000) for script in _scripts(word))
    own = {script for script, words in common.items() if words >= MIN_SCRIPT_SHARE * common.total()} - {"other"}
    words = (word for word in wordfreq.iter_wordlist(code) if (scripts := _scripts(word)) and scripts <= own)
    return list({spelling: None for word in islice(words, count) for spelling in _unfolded(word, code)})[:count]


def _unfolded(key: str, code: str) -> list[str]:
    """Returns the real spellings of one of wordfreq's keys.

    The keys are case-folded, which turns a final ς into σ, and ß into ss. A dictionary shows where ß belongs.
    """
    word = regex.sub(r"(?<=\p{L})σ(?![\p{L}\p{M}'’])", "ς", composed(key))
    places = [found.start() for found in regex.finditer("(?=ss)", word)]
    if not places or (dictionary := lemma_dictionary(code)) is None:
        return [word]
    variants = [f"{word[:place]}ß{word[place + 2 :]}" for place in places] + [word.replace("ss", "ß")]
    sharp = next((variant for variant in variants if dictionary.has(variant)), None)
    if sharp is None:
        return [word]
    own, other = map(dictionary.lemma, (word, sharp))
    is_variant = not dictionary.has(word) or "ß" in own or (other == sharp and own != word)
    return [sharp] if is_variant else [word, sharp]


def _scripts(word: str) -> set[str]:
    return {script for character in word if (script := _script(character))}


@cache
def _script(character: str) -> str | None:
    """Returns a character's script. Marks, joiners and apostrophes have none of their own, and get None."""
    if character in "'’-·\u200c\u200d":
        return None
    script: str = require("fontTools.unicodedata", "encoder").script(character)
    if script == "Zyyy":
        return None if character.isalpha() else "other"
    if script == "Zinh":
        return None
    return "other" if character.isdigit() else script
