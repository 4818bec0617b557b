"""Decides, by a route's own answers, which translations of a name in its vocabulary may stand."""

from rapidfuzz.distance import Indel

from wordbridge.translate.answers import Answer, Translation
from wordbridge.translate.names import MIN_LIKENESS, SURE_OF_NAME, is_code, is_name, may_be_name, related
from wordbridge.translate.routes import Route

ABBREVIATION_LETTERS = 6
_DEPTH = 10
# What is given for a known name that stays as it is. It is not measured.
_KEPT_CONFIDENCE = 0.25


def without_unrelated(route: Route, answer: Answer) -> list[Translation]:
    """Returns the translations of a name: the first and its forms if it can be trusted, and what `related` keeps."""
    word, entries = answer.word.strip(), answer.translations
    if answer.matched is not None:  # The same entries for any k.
        entries = route.answer([word], _DEPTH + sum(one.origin == "dictionary" for one in entries))[0].translations
    if not entries:
        return []
    first, trusted = entries[0], list[Translation]()
    if not is_code(word) and ((first.confidence or 0) >= SURE_OF_NAME or _translates_back(route, answer)):
        trusted = [one for one in entries if Indel.normalized_similarity(one.word, first.word) >= MIN_LIKENESS]
    itself = Translation(word, None, None, None, first.origin if first.origin != "dictionary" else "model")
    kept = related(itself, [one for one in entries if one not in trusted], route.languages[1], SURE_OF_NAME)
    if any(one.word.casefold() == word.casefold() for one in trusted):
        kept = [one for one in kept if one is not itself]
    if route.calibrated:
        itself.confidence = min([_KEPT_CONFIDENCE, *(one.confidence for one in trusted + kept if one.confidence)])
        if trusted:
            itself.confidence = min(itself.confidence, round(1 - (first.confidence or 0), 4))
    return route.overrides.allowed(word, trusted + kept)


def is_doubtful_name(route: Route, answer: Answer) -> bool:
    """Returns whether the word is a known name whose first translation is not sure, or a code."""
    if not answer.translations or not may_be_name(word := answer.word.strip()):
        return False
    if is_code(word):
        return True
    if word.isupper() and (len(word) > ABBREVIATION_LETTERS or not route.calibrated):
        return False  # Any word may be written in capitals.
    is_sure = (answer.translations[0].confidence or 0) >= SURE_OF_NAME
    return answer.matched is not None and not is_sure and is_name(word, answer.matched, route.languages[0])


def _translates_back(route: Route, answer: Answer) -> bool:
    """Returns whether the first translation's own first answer is the word, as `венгрия` gives `Hungary`.

    That shows nothing of an abbreviation: the nearest to `CDC` is `OMS`, and the other way round.
    """
    if answer.word.isupper():
        return False
    (back,) = route.reverse.answer([answer.translations[0].word], 1)
    return any(entry.word == answer.matched for entry in back.translations)
