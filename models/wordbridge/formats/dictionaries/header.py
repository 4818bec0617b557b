"""Finds a table's header, and in it the columns of the two languages' terms."""

from typing import NamedTuple

from wordbridge.analysis.codes import is_same_language
from wordbridge.formats.dictionaries.columns import says_what_it_holds
from wordbridge.formats.dictionaries.labels import (
    SYNONYM_WORDS,
    TARGET_WORDS,
    Label,
    is_known_language,
    language_name,
)

# Each is an everyday word, and may well be half of a real pair.
_ONLY_TOGETHER = (("from", "to"), ("front", "back"))
# How a label can show that its column has a language's terms: `Source`; `Libellé anglais`; `Terme anglais`.
_GENERIC, _LOOSE, _PLAIN = 1, 2, 3


class TermColumns(NamedTuple):
    """Each side's first column has its main term, and the others have synonyms."""

    sources: list[int]
    targets: list[int]


def term_columns(labels: list[Label], languages: tuple[str, str]) -> TermColumns | None:
    """Returns the columns that a row names for the two languages, or None if it is no such header."""
    source_fits, target_fits = (
        [(column, fit) for column, label in enumerate(labels) if (fit := _fit(label, language))]
        for language in languages
    )
    found = [
        # Of `Source, Term, Translation`, the two that stand together are the terms.
        ([a + b for a, b in zip(fit, other_fit, strict=True)], other == one + 1, -one, -other)
        for one, fit in source_fits
        for other, other_fit in target_fits
        if one != other and _go_together(labels[one], labels[other], fit[0], other_fit[0])
    ]
    if found:
        best = max(found, key=lambda pair: (pair[0], pair[1] and pair[0][0] == 2 * _GENERIC, pair[2:]))
        one, other = -best[2], -best[3]
        return TermColumns(_with_synonyms(one, other, labels), _with_synonyms(other, one, labels))
    texts = [label.language if label.is_code else " ".join(label.words) for label in labels]
    for left, right in _ONLY_TOGETHER:
        if left in texts and right in texts:
            return TermColumns([texts.index(left)], [texts.index(right)])
    return None


def other_languages(labels: list[Label], languages: tuple[str, str]) -> list[str]:
    """Returns the names of the languages in a row that is a header, but not for these two. Empty if it is none."""
    named = [label for label in labels if label.language and label.is_term]
    tags = [label.language for label in labels if label.language]
    if not named or (len(tags) > 1 and all(is_same_language(tag, tags[0]) for tag in tags) and len(labels) == 2):
        return []  # As in `English, anglais`.
    has_generic = any(label.is_term and not label.language for label in labels)
    if all(label.is_code for label in named):
        # Bare codes are words too, as in `to, en`.
        is_in_place = any(label.fit(language) for label, language in zip(named, languages, strict=False))
        is_header = len(named) > 1 and (is_in_place or len(named) > 2)
    else:
        is_own = any(label.fit(language) for label in named for language in languages)
        is_header = len(named) > 1 or has_generic or is_own
    return list(dict.fromkeys(language_name(label.language or "") for label in named)) if is_header else []


def _fit(label: Label, language: str) -> tuple[int, int, bool] | None:
    """Returns how well a label names a language's terms. A name is better than a code, since `ID` is one too."""
    if near := label.fit(language):
        if label.is_term:
            return (_LOOSE if label.has(SYNONYM_WORDS) else _PLAIN), near, not label.is_code
        return None if says_what_it_holds(label) else (_LOOSE, near, True)
    if label.is_term and not label.language:
        return _GENERIC, 0, True
    # Any language may be the one that the store calls by a name of the user's own.
    if label.is_term and not label.is_code and not is_known_language(language):
        return _GENERIC, 0, False
    return None


def _go_together(source: Label, target: Label, source_fit: int, target_fit: int) -> bool:
    if source_fit == target_fit == _LOOSE:
        return source.words == target.words  # Not `French seam, couture anglaise`.
    if not (source.language or target.language):
        return target.has(TARGET_WORDS) and not source.has(TARGET_WORDS)
    return True


def _with_synonyms(main: int, taken: int, labels: list[Label]) -> list[int]:
    """Adds the columns that repeat a language's header, as memoQ's do, or that number it."""

    def is_synonym(label: Label) -> bool:
        is_numbered = label.is_term and (label.has(SYNONYM_WORDS) or any(map(str.isdigit, label.words)))
        return label == labels[main] or (is_numbered and label.language == labels[main].language is not None)

    return [main, *(one for one, label in enumerate(labels) if one not in (main, taken) and is_synonym(label))]
