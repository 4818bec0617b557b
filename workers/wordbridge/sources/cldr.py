"""Pairs of words for any two languages, from Unicode's CLDR, which names the same things in all of them.

Babel has the names of countries, months and units. `scripts/cldr-table` makes the table of everyday things.
CLDR has no articles, so those are from the table of languages.
"""

import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, partial
from importlib.resources import files
from itertools import product

from wordbridge.analysis.acronyms import is_acronym_of_word
from wordbridge.analysis.codes import closeness, standard_code
from wordbridge.analysis.languages import grammar_words
from wordbridge.analysis.locale_names import Thing, locale_names
from wordbridge.store.vocabulary import WordIndex

RowPair = tuple[int, int]

# How sure a pair is. A keyword only describes a thing, while a day or a month has one name, and one sense.
KEYWORD, NAME, ONE_SENSE = 0.4, 0.6, 1.5
# Two keywords are a pair if they share at least this much of what they describe, by Dice's coefficient.
LEAST_OVERLAP = 0.3


def cldr_pairs(names: tuple[str, str], vocabularies: tuple[WordIndex, WordIndex]) -> dict[RowPair, float]:
    """Returns pairs of rows, each with how sure it is. Only a word of grammar is in more than one pair."""
    sides = list(zip(names, vocabularies, strict=True))
    found = dict.fromkeys(_best_matches(*(_keywords(name, words) for name, words in sides)), KEYWORD)
    one, other = ({key: _row(words, text) for key, text in _names(name).items()} for name, words in sides)
    for key, row in one.items():
        if row is not None and (partner := other.get(key)) is not None:
            sureness = ONE_SENSE if key[0] in ("months", "days") else NAME
            found[row, partner] = max(sureness, found.get((row, partner), 0))
    pairs, taken = dict[RowPair, float](), (set[int](), set[int]())
    for source, target in sorted(found, key=lambda pair: (-found[pair], pair)):
        if source not in taken[0] and target not in taken[1]:
            pairs[source, target] = found[source, target]
            taken[0].add(source)
            taken[1].add(target)
    return pairs | dict.fromkeys(_grammar_pairs(names, vocabularies), ONE_SENSE)


def _grammar_pairs(names: tuple[str, str], vocabularies: tuple[WordIndex, WordIndex]) -> Iterator[RowPair]:
    """Yields each article, `of` and `not` with the other language's commonest word for it, and those two last."""
    for words in zip(*(grammar_words(standard_code(name)) for name in names), strict=False):
        one, other = (
            [row for row in map(own.find, found) if row is not None]
            for own, found in zip(vocabularies, words, strict=True)
        )
        if one and other:
            yield from ((row, other[0]) for row in one[1:])
            yield from ((one[0], row) for row in reversed(other))


def _row(vocabulary: WordIndex, text: str) -> int | None:
    row = vocabulary.find(text) if text else None
    return None if row is None or is_acronym_of_word(text, vocabulary[row]) else row


def _names(language: str) -> dict[Thing, str]:
    characters: dict[Thing, str] = {("characters", row): line[0] for row, line in enumerate(_annotations(language))}
    return characters | locale_names(language)


def _annotations(language: str) -> list[list[str]]:
    """Returns each character's name and keywords, or nothing if the table lacks the language."""
    with files(__package__).joinpath("cldr-annotations.zip").open("rb") as file, zipfile.ZipFile(file) as table:
        tags = [name.removesuffix(".tsv") for name in table.namelist() if name.endswith(".tsv")]
        nearest = max(tags, key=lambda tag: closeness(tag, language))
        text = table.read(f"{nearest}.tsv").decode() if closeness(nearest, language) else ""
    return [line.split("\t") for line in text.splitlines()]


def _keywords(language: str, vocabulary: WordIndex) -> list[set[int]]:
    """Returns for each character the rows of the words that describe it."""
    row_of = cache(partial(_row, vocabulary))  # A keyword describes many characters.
    rows = ({row_of(text) for text in line} for line in _annotations(language))
    return [{row for row in own if row is not None} for own in rows]


def _best_matches(one: list[set[int]], other: list[set[int]]) -> list[RowPair]:
    """Returns the keywords that are each other's best match, with no tie."""
    uses = [Counter(row for rows in side for row in rows) for side in (one, other)]
    together = Counter(pair for both in zip(one, other, strict=False) for pair in product(*both))
    overlaps = {pair: 2 * count / (uses[0][pair[0]] + uses[1][pair[1]]) for pair, count in together.items()}
    rivals = defaultdict[tuple[int, int], list[float]](list)
    for pair, overlap in overlaps.items():
        for side in (0, 1):
            rivals[side, pair[side]].append(overlap)
    second_best = {word: sorted([0.0, *own])[-2] for word, own in rivals.items()}
    return [
        pair
        for pair, overlap in overlaps.items()
        if overlap >= LEAST_OVERLAP and overlap > max(second_best[0, pair[0]], second_best[1, pair[1]])
    ]
