"""Finds the abbreviations that a text defines, as in `ejection fraction (EF)` (after Schwartz and Hearst, 2003)."""

from collections import Counter, defaultdict

import numpy as np
from anyascii import anyascii

from wordbridge.texts.candidates import TermCandidates
from wordbridge.texts.corpus import Corpus
from wordbridge.texts.words import WordStatistics

MAX_LETTERS = 10


def defined_abbreviations(corpus: Corpus, words: WordStatistics, candidates: TermCandidates) -> dict[int, int]:
    """Returns each abbreviation's long form, both as candidates. Either of the two may be the one in brackets."""
    bare = [one.strip() for one in corpus.spellings]
    opens, closes = np.isin(bare, ("(", "（")), np.isin(bare, (")", "）"))
    is_short = np.array([len(one) <= MAX_LETTERS and sum(map(str.isupper, one)) >= 2 for one in bare])
    # `ACT` once in a heading does not make `act` an abbreviation.
    is_short &= np.array([not one.islower() for one in corpus.inner_spellings])[corpus.word_of]
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for chunk, found in candidates.forms.occurrences(corpus):
        spellings = np.pad(chunk.spellings, (0, 3))
        single = np.full(len(spellings), -1)
        single[found[0].places] = candidates.owners[found[0].forms]
        single[~is_short[spellings]] = -1
        best: dict[int, tuple[int, int]] = {}
        for one in found:
            starts, ends = one.places, one.places + one.length
            is_before = opens[spellings[ends]] & closes[spellings[ends + 2]]
            is_inside = opens[spellings[starts - 1]] & closes[spellings[ends]]
            shorts, owners = np.where(is_before, ends + 1, starts - 2), candidates.owners[one.forms]
            is_possible = (is_before | is_inside) & (single[shorts] >= 0) & ~candidates.is_open[owners]
            for short, start, owner in np.stack([shorts, starts, owners], 1)[is_possible].tolist():
                members = chunk.words[start : start + one.length].tolist()
                content = [corpus.words[word] for word in members if not words.is_function[word]]
                fit = _fit(bare[spellings[short]], content)
                if fit > best.get(short, (0, 0))[0] and owner != single[short]:
                    best[short] = fit, owner
        for short, (_, owner) in best.items():
            votes[int(single[short])][owner] += 1
    return {short: counted.most_common(1)[0][0] for short, counted in votes.items()}


def _fit(short: str, words: list[str]) -> int:
    """Returns how many of the words give their first letter, or 0 unless the words spell out the abbreviation."""
    letters = [letter for letter in anyascii(short.removesuffix("s")).lower() if letter.isalpha()]
    plain = [anyascii(word) for word in words]
    text = iter(" ".join(plain))
    if not letters or not plain[0].startswith(letters[0]) or not all(letter in text for letter in letters):
        return 0
    rest = iter(letters)
    initials = sum(word[:1] in rest for word in plain)
    return initials if initials >= len(words) - 1 and len("".join(plain)) > 2 * len(letters) else 0
