"""Answers words as they stand in a text: with punctuation, a clitic or a contraction, as a number or an acronym."""

from collections.abc import Callable
from dataclasses import replace

from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.separators import with_separators_of
from wordbridge.analysis.shapes import shape_of
from wordbridge.analysis.surroundings import barer_spellings
from wordbridge.translate.answers import Answer, Translation
from wordbridge.translate.names import is_name, is_transliteration
from wordbridge.translate.pair_direction import PairDirection

# What is given for a word that stays as it is, where nothing has been measured.
KEPT_CONFIDENCE = 0.25


def bare_spelling(direction: PairDirection, word: str, guess: bool) -> str:
    """Returns the fullest spelling that the pair knows. Failing that, a guess is made of the barest."""
    if direction.source_words.has(word):
        return word
    analyzer, spellings = analyzer_for(direction.languages[0]), [word, *barer_spellings(word)]
    spellings += [analyzer.without_clitics(spellings[-1].strip())]
    for spelling in spellings:
        if (
            direction.source_words.has(spelling)
            or direction.overrides.of(spelling)
            or contraction_parts(direction, spelling)
        ):
            return spelling
    return spellings[-1] if guess else word


def join_contraction(direction: PairDirection, answer: Answer, look_up: Callable[[list[str]], list[Answer]]) -> None:
    """Answers `didn't` with both its words. Vectors would give only the verb, and so the opposite."""
    words = contraction_parts(direction, answer.word.strip())
    if not words or _is_users_answer(direction, answer):
        return
    parts = look_up(words)
    if not all(part.translations for part in parts):
        answer.translations = []
        return
    one, other = (part.translations[0] for part in parts)
    confidence = one.confidence and other.confidence and round(one.confidence * other.confidence, 4)
    joined = Translation(f"{one.word} {other.word}", None, None, confidence, "guess")
    answer.translations = direction.overrides.allowed(answer.word, [joined])
    answer.matched, answer.status, answer.basis, answer.parts = " ".join(words), "guessed", "parts", parts


def localize_number(direction: PairDirection, answer: Answer) -> None:
    """Gives a number that stays as it is the target language's separators."""
    word = answer.word.strip()
    if shape_of(word) != "number" or not answer.translations or _is_users_answer(direction, answer):
        return
    if (first := answer.translations[0]).word == word:
        answer.translations[0] = first.changed(word=with_separators_of(word, *direction.languages))


def keep_acronym(direction: PairDirection, answer: Answer) -> None:
    """Puts `US` before the translations of `us`, which are then only guesses."""
    word, analyzer = answer.word.strip(), analyzer_for(direction.languages[0])
    if not word.isupper() or answer.matched in (None, word) or _is_users_answer(direction, answer):
        return
    if analyzer.is_acronym(word) and (analyzer.listed_lemma(analyzer.lowered(word)) or "").islower():
        rated = KEPT_CONFIDENCE if direction.calibrated else None
        others = [
            replace(one, origin="guess", confidence=rated and min(rated, one.confidence or rated))
            for one in answer.translations
            if one.word.upper() != word
        ]
        entries = direction.overrides.allowed(word, [Translation(word, None, None, rated, "guess"), *others])
        answer.translations = entries[: max(1, len(answer.translations))]
        answer.status, answer.basis = "guessed", "itself"
        vars(answer).pop("term", None)


def keep_capitals(direction: PairDirection, answer: Answer) -> None:
    """Shows a name that stays as it is, or is only transliterated, with the capitals that it was typed with."""
    word, (source, target) = answer.word.strip(), direction.languages
    in_lower_case = [one for one in answer.translations if one.word.islower()]
    if not in_lower_case or not is_name(word, answer.matched, source):
        return
    for entry in in_lower_case:
        if entry.origin != "dictionary" and is_transliteration(word, entry.word, target):
            in_capitals = entry.word.upper() if word.isupper() else entry.word.capitalize()
            entry.display = word if entry.word == word.lower() else in_capitals


def contraction_parts(direction: PairDirection, word: str) -> list[str]:
    """Returns the two words of a contraction, or none."""
    is_bare = word[:1].isalpha() and ("'" in word or "’" in word)
    return analyzer_for(direction.languages[0]).expanded(word) if is_bare else []


def _is_users_answer(direction: PairDirection, answer: Answer) -> bool:
    """Returns whether the user has an entry for this very spelling, or the pair's segments have it."""
    override, word = direction.overrides.of(answer.word), answer.word.strip()
    if override and override.approved and (override.term == word or not word.isupper()):
        return True
    return bool(answer.translations) and answer.translations[0].origin == "memory"
