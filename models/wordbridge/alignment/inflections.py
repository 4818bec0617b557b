"""Learns from a bitext what a language's endings do, with no knowledge of its grammar."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Prefix

from wordbridge.alignment.candidates import LinkedText
from wordbridge.alignment.likelihood import Floats, Ints
from wordbridge.alignment.text import IndexedText
from wordbridge.alignment.words import FULL_STRENGTH
from wordbridge.store.bundle import stored

LEARNED_TOKENS = 1_000_000
# How many alternatives each pair of endings keeps, and how many forms of one phrase are compared.
ANALOGIES, PARADIGM_FORMS = 5, 8
# The weight, in tokens, of the prior that an ending behaves like any other.
PRIOR_TOKENS = 5.0
# Words agree in about this many last letters.
AGREEING_LETTERS = 2

Form = tuple[str, ...]


def ending(word: str, lemma: str) -> str:
    """Returns how a word differs from its lemma, as `ies>y`. A lemma's own last letter stands for its declension."""
    shared = Prefix.similarity(word, lemma) - (word == lemma)
    return f"{word[shared:]}>{lemma[shared:]}"


def inflection(word: str, lemma: str) -> str:
    """Returns a word's ending, or nothing for a lemma."""
    return "" if word == lemma else ending(word, lemma)


@stored("analogies", "citation", "opening", "agreement", "opposite")
@dataclass(frozen=True)
class Inflections:
    """Statistics of one language's endings.

    Each figure is the log of how much more often something happens than by chance. The key of a pair has a space
    between its two parts.
    """

    analogies: dict[str, dict[str, float]]  # The other endings that two neighbouring words take, with their shares.
    citation: dict[str, float]  # An ending stands where lemmas do, as a nominative plural does.
    opening: dict[str, float]  # An ending opens a clause.
    agreement: dict[str, float]  # Two words' last letters follow one another. A single key is for any other follower.
    opposite: dict[str, float]  # An inflection of the other language is linked to an ending.

    @classmethod
    def of(cls, own: LinkedText, other: LinkedText) -> "Inflections":
        text = own.text
        forms = text.form_of[text.tokens[:LEARNED_TOKENS]].astype(np.int64)
        lemmas = [text.lemmas[family] for family in text.family_of.tolist()]
        is_lemma = np.array(list(map(str.__eq__, text.forms, lemmas)))
        if is_lemma.all():
            return cls({}, {}, {}, {}, {})
        names, endings = _numbered(list(map(ending, text.forms, lemmas)))
        is_content = text.commonness[text.family_of] < 0.5
        places = np.flatnonzero(is_content[forms] & (np.bincount(text.family_of) > 1)[text.family_of[forms]])
        # Each function word is a context of its own, since it may govern a case. All other words are one.
        before = np.where(is_content[forms[places - 1]], len(lemmas), forms[places - 1])
        expected = _rates(before, is_lemma[forms[places]])[before]
        citation = _lifts(endings[forms[places]], expected)
        opening = _lifts(endings[forms[places]], ~text.is_word[text.family_of[forms[places - 1]]])
        return cls(
            _analogies(text, forms, is_content, names, endings),
            dict(zip(names, citation.round(2).tolist(), strict=False)),
            dict(zip(names, opening.round(2).tolist(), strict=False)),
            _agreement(text, forms),
            _opposite(own, other, places, names, endings[forms[places]]),
        )

    def by_analogy(self, form: Form, lemmas: Form) -> dict[Form, float]:
        """Returns other forms of a phrase, with their shares. A change runs from either end as far as words agree."""
        steps: list[list[tuple[Form, float]]] = []
        for place, pair in enumerate(pairwise(map(ending, form, lemmas))):
            changes = self.analogies.get(" ".join(pair), {}).items()
            steps.append([(tuple(map(_inflected, lemmas[place:], new.split(" "))), share) for new, share in changes])
        found: dict[Form, float] = {}
        for step in (1, -1):
            old, (first, *later) = form[::step], steps[::step]
            for opening, share in first:
                words = opening[::step]
                for options in later:
                    if words[-1] != old[len(words) - 1]:
                        words += next((one[::step][1:] for one, _ in options if one[::step][0] == words[-1]), ())
                found[(words + old[len(words) :])[::step]] = share
        return found

    def agreement_of(self, form: Form) -> float:
        """Returns the agreement score of the two neighbouring words of a phrase whose endings fit worst."""
        tails = [word[-AGREEING_LETTERS:] for word in form]
        lifts = (self.agreement.get(f"{one} {other}", self.agreement.get(one, 0)) for one, other in pairwise(tails))
        return min(lifts, default=0.0)


def _inflected(lemma: str, change: str) -> str:
    added, _, dropped = change.partition(">")
    return lemma[: len(lemma) - len(dropped)] + added if lemma.endswith(dropped) else lemma


def _numbered(keys: list[str]) -> tuple[list[str], Ints]:
    numbers: dict[str, int] = {}
    found = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    return list(numbers), found


def _rates(kinds: Ints, values: np.ndarray) -> Floats:
    """Returns the mean value of each kind, drawn towards the mean of all."""
    usual = (values.sum() + 1) / (len(values) + 2)
    return (np.bincount(kinds, values) + PRIOR_TOKENS * usual) / (np.bincount(kinds) + PRIOR_TOKENS)


def _lifts(kinds: Ints, values: np.ndarray) -> Floats:
    """Returns for each kind the log of its mean value over the mean of all."""
    return np.log(_rates(kinds, values) * (len(values) + 2) / (values.sum() + 1))


def _pair_lifts(names: tuple[list[str], list[str]], firsts: Ints, seconds: Ints) -> dict[str, float]:
    """Returns for each pair of kinds the log of its count over the count that chance would give."""
    keys, counts = np.unique(firsts * len(names[1]) + seconds, return_counts=True)
    rows, columns = np.divmod(keys, len(names[1]))
    expected = np.bincount(firsts)[rows] * np.bincount(seconds)[columns] / max(len(firsts), 1)
    found = zip(rows.tolist(), columns.tolist(), np.log((counts + 1) / (expected + 1)).round(2).tolist(), strict=True)
    return {f"{names[0][row]} {names[1][column]}": lift for row, column, lift in found}


def _agreement(text: IndexedText, forms: Ints) -> dict[str, float]:
    names, tails = _numbered([form[-AGREEING_LETTERS:] for form in text.forms])
    firsts, seconds = _neighbors(forms, text.is_word[text.family_of])
    unseen = -np.log1p(np.bincount(tails[firsts]) / 100).round(2)
    return dict(zip(names, unseen.tolist(), strict=False)) | _pair_lifts((names, names), tails[firsts], tails[seconds])


def _opposite(own: LinkedText, other: LinkedText, places: Ints, names: list[str], endings: Ints) -> dict[str, float]:
    text = other.text
    lemmas = [text.lemmas[family] for family in text.family_of.tolist()]
    inflections, kinds = _numbered(list(map(inflection, text.forms, lemmas)))
    is_sure = own.links.strengths[places, 0] > FULL_STRENGTH / 2
    partners = text.starts[own.text.segments_at(places)] + own.links.partners[places, 0]
    return _pair_lifts((inflections, names), kinds[text.form_of[text.tokens[partners[is_sure]]]], endings[is_sure])


def _neighbors(forms: Ints, is_wanted: np.ndarray) -> tuple[Ints, Ints]:
    """Returns the distinct pairs of wanted forms that follow one another."""
    keys = (forms[:-1] * len(is_wanted) + forms[1:])[is_wanted[forms[:-1]] & is_wanted[forms[1:]]]
    return np.divmod(np.unique(keys), len(is_wanted))


def _analogies(
    text: IndexedText, forms: Ints, is_content: np.ndarray, names: list[str], endings: Ints
) -> dict[str, dict[str, float]]:
    """Counts how often two pairs of endings are forms of one pair of lemmas."""
    firsts, seconds = _neighbors(forms, is_content)
    groups = text.family_of[firsts].astype(np.int64) * len(endings) + text.family_of[seconds]
    order = np.argsort(groups, kind="stable")
    groups, pairs = groups[order], (endings[firsts] * len(names) + endings[seconds])[order]
    found = [
        np.stack([pairs[:-gap], pairs[gap:]])[:, groups[:-gap] == groups[gap:]] for gap in range(1, PARADIGM_FORMS)
    ]
    changes, counts = np.unique(np.hstack([*found, *(one[::-1] for one in found)]), axis=1, return_counts=True)
    votes: dict[str, dict[str, float]] = defaultdict(dict)
    order = np.argsort(-counts, kind="stable")
    for change, count in zip(changes.T[order].tolist(), counts[order].tolist(), strict=True):
        old, new = (" ".join(names[one] for one in divmod(pair, len(names))) for pair in change)
        if len(votes[old]) < ANALOGIES:
            votes[old][new] = count
    return {
        old: {new: round(count / (sum(own.values()) + 1), 2) for new, count in own.items()}
        for old, own in votes.items()
    }
