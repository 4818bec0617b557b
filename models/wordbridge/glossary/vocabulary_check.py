"""Refuses a list of pairs where the store's vocabularies show that it is not in the two languages."""

import unicodedata
from collections import Counter
from contextlib import suppress

import regex

from wordbridge.analysis.codes import is_same_language
from wordbridge.analysis.matching import fold
from wordbridge.errors import DamagedError, InputError, WordbridgeError
from wordbridge.glossary.entries import TermPair
from wordbridge.store.documents import memory_vocabularies
from wordbridge.store.home import Store
from wordbridge.store.vocabulary import Vocabulary

_SAMPLE, _FREQUENT_WORDS = 1000, 3000
# A vocabulary of this size has the translations of most frequent words. A smaller one may merely lack them.
_LARGE_VOCABULARY = 10_000
# How many terms each kind of evidence needs.
_FEW, _SOME, _MANY = 2, 5, 30
_WORD = regex.compile(r"[\p{L}\p{M}]{2,}|\p{Han}")
_JAPANESE = {"HIRAGANA": "CJK", "KATAKANA": "CJK"}


def check_languages(store: Store, name: str, source: str, target: str, pairs: list[TermPair]) -> None:
    """Raises if the pairs' columns are swapped, or are in other languages.

    Terms that the vocabularies lack are no evidence. Nor are names and loans, which are spelled alike on both sides.
    """
    sample = [pair for pair in pairs[:: len(pairs) // _SAMPLE + 1] if fold(pair[0]) != fold(pair[1])]
    vocabularies = _of_the_memory(store, source, target) | _vocabularies(store)
    if not sample or source not in vocabularies or target not in vocabularies:
        return
    columns = {source: [pair[0] for pair in sample], target: [pair[1] for pair in sample]}
    if not is_same_language(source, target) and _are_swapped(
        columns[source], columns[target], vocabularies[source], vocabularies[target]
    ):
        raise _refusal(
            f"{name}: its columns are swapped, since the vocabularies have the first in {target} and the second in "
            f"{source}",
            "swapped-columns",
            "swap the two languages, or add --column 1=target --column 2=source",
        )
    for language, other in ((target, source), (source, target)):
        terms, own = list(dict.fromkeys(columns[language])), vocabularies[language]
        rivals = {one: words for one, words in vocabularies.items() if not is_same_language(one, language)}
        reason = (
            _other_script(terms, own)
            or _other_language(terms, own, rivals)
            or _unknown_translations(columns[language], own, columns[other], vocabularies[other])
        )
        if reason:
            raise _refusal(
                f"{name}: the column for {language} is in another language, since {reason}",
                "other-languages",
                "if it is right, name the columns, as in --column 1=source --column 2=target",
            )


def _refusal(message: str, code: str, command: str) -> InputError:
    return InputError(
        message, code=code, command=command, request="say which column is the source and which the target"
    )


def _vocabularies(store: Store) -> dict[str, Vocabulary]:
    found = {}
    for name in store.languages():
        with suppress(DamagedError, OSError, ValueError):  # `verify` reports a damaged language.
            found[name] = Vocabulary.read(store.language(name).folder)
    return found


def _of_the_memory(store: Store, source: str, target: str) -> dict[str, Vocabulary]:
    with suppress(WordbridgeError, OSError, ValueError):
        if (version := store.pair_shelf(source, target).current()) and version.is_sound():
            return memory_vocabularies(version.folder)
    return {}


def _knows(words: Vocabulary, term: str) -> bool:
    if words.find_folded(term) is not None:
        return True
    parts = _WORD.findall(term)
    return len(parts) > 1 and all(words.find_folded(part) is not None for part in parts)


def _votes(terms: list[str], own: Vocabulary, rival: Vocabulary) -> tuple[int, int]:
    """Returns how many of the terms only their own vocabulary has, and how many only the rival's."""
    counts = Counter((_knows(own, term), _knows(rival, term)) for term in terms)
    return counts[True, False], counts[False, True]


def _are_swapped(sources: list[str], targets: list[str], source: Vocabulary, target: Vocabulary) -> bool:
    (right, wrong), (other_right, other_wrong) = _votes(sources, source, target), _votes(targets, target, source)
    against = wrong + other_wrong
    # One column alone may be in any language, such as the loans that a trade uses.
    return (
        min(wrong, other_wrong) > 0 and against >= max(_FEW, len(sources) / 4) and against > 3 * (right + other_right)
    )


def _script(term: str) -> str:
    script = next((unicodedata.name(letter, "?").split()[0] for letter in term if letter.isalpha()), "")
    return _JAPANESE.get(script, script)


def _other_script(terms: list[str], own: Vocabulary) -> str | None:
    frequent = Counter(map(_script, own.first(_FREQUENT_WORDS)))
    ((script, count),) = Counter(map(_script, terms)).most_common(1)
    least = _FEW
    if script == "LATIN":  # Every language writes some names and codes in Latin letters.
        count = sum(_script(term) == script and term.islower() and not any(map(str.isdigit, term)) for term in terms)
        least = _SOME
    if script and count >= max(least, 0.7 * len(terms)) and frequent[script] < 0.05 * frequent.total():
        return f"its terms are in the {script.title() if script != 'CJK' else script} script, and the vocabulary is not"
    return None


def _other_language(terms: list[str], own: Vocabulary, rivals: dict[str, Vocabulary]) -> str | None:
    for name, rival in rivals.items():
        right, wrong = _votes(terms, own, rival)
        if wrong >= max(_SOME, len(terms) / 2) and wrong > 3 * right:
            return f"{wrong:,} of {len(terms):,} terms are words of {name} instead"
    return None


def _unknown_translations(terms: list[str], own: Vocabulary, others: list[str], other: Vocabulary) -> str | None:
    """Returns a reason to refuse if the vocabulary lacks most translations of the other side's frequent words."""
    frequent = set(map(fold, other.first(_FREQUENT_WORDS)))
    expected = {term for term, word in zip(terms, others, strict=True) if fold(word) in frequent and term.isalpha()}
    known = sum(_knows(own, term) for term in expected)
    if len(own) >= _LARGE_VOCABULARY and len(expected) >= _MANY and known < 0.2 * len(expected):
        return f"the vocabulary has only {known:,} of its {len(expected):,} translations of everyday words"
    return None
