"""Keeps a number or a code from being given as another one. Vectors hardly tell `2020` from `2018`."""

import re
from dataclasses import replace

from wordbridge.analysis.matching import skeleton
from wordbridge.translate.answers import Translation

_DIGITS = re.compile(r"\d+")
has_digits = _DIGITS.search
# Below this confidence, `10km` is better left as it is than given as `10e`.
LIKELY_ENDING = 0.1


def with_its_own_digits(itself: Translation, entries: list[Translation]) -> list[Translation]:
    """Returns the answer for a word with digits: the model's entries that are no other number or code.

    A number or a code comes first as it is. A phrase, or a number with an ending such as `1st`, is left to the
    model, and stays as it is only if the model has nothing likely with its digits.
    """
    word, numbers = itself.word, _numbers(itself.word)
    is_number, is_phrase = not any(map(str.isalpha, word)), " " in word
    is_code = not (is_number or is_phrase or word[0].isdecimal())
    folded = word.casefold()
    twin = next((entry for entry in entries if entry.word.casefold() == folded), None)

    def is_acceptable(entry: Translation) -> bool:
        if not (own := _numbers(entry.word)):
            return not is_number  # It may be another number in words.
        return own == numbers and (not is_code or skeleton(word) in skeleton(entry.word))

    kept = list(filter(is_acceptable, entries))
    if kept and not (is_number or is_code) and _is_translated(kept[0], is_phrase):
        return kept
    if twin:
        confidence = twin.confidence and max(twin.confidence, itself.confidence or 0)
        itself = replace(twin, word=word, confidence=confidence or itself.confidence)
    return [itself, *(_no_surer_than(itself, entry) for entry in kept if entry is not twin)]


def _is_translated(best: Translation, is_phrase: bool) -> bool:
    is_likely = best.confidence is None or best.confidence >= LIKELY_ENDING
    return is_phrase or (bool(has_digits(best.word)) and is_likely)


def _numbers(word: str) -> list[int]:
    return list(map(int, _DIGITS.findall(word)))


def _no_surer_than(first: Translation, entry: Translation) -> Translation:
    if entry.confidence is None or first.confidence is None:
        return entry
    return replace(entry, confidence=min(entry.confidence, first.confidence, round(1 - first.confidence, 4)))
