"""Chooses a text's terms, and the vocabulary that holds them among its other words and phrases."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wordbridge.model.arrays import NO_ROW, Rows, picked, sigmoid
from wordbridge.store.corpus import BREAK
from wordbridge.texts.candidates import NgramForms
from wordbridge.texts.corpus import Chunk
from wordbridge.texts.spellings import dictionary_forms, usual_spellings
from wordbridge.texts.termhood import TextAnalysis
from wordbridge.texts.words import Flags, Values

# With fewer occurrences a sequence has few contexts to be recognised by, so it is kept only as a likely term.
MIN_COUNT, LIKELY = 3, 0.1
# Rare terms slow training as much as others, so only the likeliest are kept: this many, or this share of the others.
FEWEST_RARE, RARE_SHARE = 1500, 0.1
# A phrase is nested if one longer phrase has this share of its occurrences. A nested phrase is listed only from this
# chance on.
NESTED_SHARE, NESTED_CHANCE = 0.9, 0.7
# "Save as" ends in a function word. It may still be looked up if these shares of its uses stand apart, and end a
# clause.
APART_SHARE, ENDING_SHARE = 0.05, 0.1
# Terms are listed by their chance times this power of their count, so that the subject's main ones come first.
COUNT_POWER = 0.07
# Where the vocabulary must be cut, a row is worth its count times its chance of being a term, plus this.
COMMON_WORTH = 0.05


@dataclass(frozen=True)
class Uses:
    """Occurrences of the vocabulary's rows in a chunk. A dictionary form also has those of its other forms."""

    rows: Rows
    places: Rows
    lengths: Rows
    is_own: Flags


@dataclass(frozen=True)
class CorpusTerms:
    """A vocabulary, most frequent first. Each row is a form, and one form of each candidate is its *head*.

    A head has the count of all its candidate's forms. A rare form has no row, and is only an alias of its head.
    """

    analysis: TextAnalysis
    forms: NgramForms  # The rows' forms, and then the aliases.
    spellings: list[str]  # For each form.
    heads: Rows  # For each form, its head's row.
    candidates: Rows  # This field and the next four have a value for each row.
    counts: Rows
    chances: Values  # The chance that the row's candidate is a term.
    is_uninflected: Flags
    kinds: Rows
    listed: Rows  # The heads that are terms, names or code, best first.
    cut: int  # How many rows there was no room for.

    @classmethod
    def of(cls, analysis: TextAnalysis, termhood: Values, most: int, likely: float = LIKELY) -> "CorpusTerms":
        candidates, owners = analysis.candidates, analysis.candidates.owners
        head_forms, is_uninflected = dictionary_forms(analysis)
        chances = sigmoid(termhood).astype(float)
        is_listed, is_kept = _selected(analysis, chances, likely)
        is_head = head_forms[owners] == np.arange(len(owners))
        counts = np.where(is_head, candidates.counts[owners], candidates.forms.counts)
        wanted = np.flatnonzero(is_kept[owners] & (is_head | (counts >= MIN_COUNT)))
        # A head is worth more than its other forms, so no other form is kept without its head.
        worth = counts[wanted] * (chances[owners[wanted]] + COMMON_WORTH)
        rows = wanted[np.argsort(-worth, kind="stable")[:most]]
        rows = rows[np.lexsort((-termhood[owners[rows]], candidates.forms.lengths[rows], -counts[rows]))]
        head_rows = np.full(len(candidates), NO_ROW)
        head_rows[owners[rows[is_head[rows]]]] = np.flatnonzero(is_head[rows])
        numbers = np.concatenate([rows, np.setdiff1d(np.flatnonzero(head_rows[owners] != NO_ROW), rows)])
        forms, listed = candidates.forms.taken(numbers), np.flatnonzero(is_listed & (head_rows != NO_ROW))
        importance = COUNT_POWER * np.log(candidates.counts) - np.logaddexp(0, -termhood)
        return cls(
            analysis,
            forms,
            usual_spellings(analysis, forms, owners[numbers]),
            head_rows[owners[numbers]],
            owners[rows],
            counts[rows],
            chances[owners[rows]],
            is_head[rows] & is_uninflected[owners[rows]],
            analysis.kinds[owners[rows]],
            head_rows[listed[np.argsort(-importance[listed], kind="stable")]],
            len(wanted) - len(rows),
        )

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def is_function(self) -> Flags:
        return self.is_fragment & (self.forms.lengths[: len(self)] == 1)

    @property
    def is_fragment(self) -> Flags:
        """For each row, whether it begins or ends with a function word, and so cannot translate a term."""
        return self.analysis.candidates.is_open[self.candidates]

    def long_forms(self) -> Rows:
        """Returns for each abbreviation that the text defines the row of its long form, and otherwise NO_ROW."""
        rows = np.full(len(self.analysis.candidates), NO_ROW)
        rows[self.candidates] = self.heads[: len(self)]
        found = np.full(len(self), NO_ROW)
        for short, long in self.analysis.abbreviations.items():
            if rows[short] != NO_ROW:
                found[rows[short]] = rows[long]
        return found

    def other_forms(self) -> list[list[str]]:
        """Returns for each head its other forms, most frequent first."""
        found: list[list[str]] = [[] for _ in range(len(self))]
        for form in np.argsort(-self.forms.counts, kind="stable").tolist():
            if self.heads[form] != form:
                found[self.heads[form]].append(self.spellings[form])
        return found

    def word_rows(self) -> Rows:
        """Returns for each word of the corpus its head's row, or NO_ROW. The index NO_ROW also gives NO_ROW."""
        rows, is_single = np.full(len(self.analysis.corpus.words) + 1, NO_ROW), self.forms.lengths == 1
        rows[self.forms.words[is_single, 0]] = self.heads[is_single]
        # `windfarm` may be a form of `wind farm`, which is no word.
        rows[self.forms.lengths[rows] > 1] = NO_ROW
        return rows

    def uses(self, first_segment: int = 0) -> Iterator[tuple[Chunk, Uses]]:
        lengths = self.forms.lengths
        for chunk, found in self.forms.occurrences(self.analysis.corpus.chunks(first_segment)):
            places, forms = np.concatenate([one.places for one in found]), np.concatenate([one.forms for one in found])
            has_row, is_other = forms < len(self), self.heads[forms] != forms
            rows = np.concatenate([forms[has_row], self.heads[forms[is_other]]])
            both = np.concatenate([np.flatnonzero(has_row), np.flatnonzero(is_other)])
            yield chunk, Uses(rows, places[both], lengths[forms[both]], np.arange(len(rows)) < has_row.sum())


def _selected(analysis: TextAnalysis, chances: Values, likely: float) -> tuple[Flags, Flags]:
    """Returns which candidates are listed as terms, and which the vocabulary holds."""
    candidates, usage, counts = analysis.candidates, analysis.usage, analysis.candidates.counts
    members = candidates.forms.words[candidates.commonest]
    lengths = (members != NO_ROW).sum(1)
    is_frequent, is_defined = counts >= MIN_COUNT, np.zeros(len(counts), bool)
    is_defined[[*analysis.abbreviations, *analysis.abbreviations.values()]] = True
    is_nested = (usage.container >= NESTED_SHARE * counts) & (counts > 1)
    ends = usage.right[:, [BREAK]].toarray()[:, 0]
    can_end = ~analysis.words.is_function[picked(members, lengths[:, None] - 1)[:, 0]] | (ends >= ENDING_SHARE * counts)
    is_apart = is_frequent & can_end & (usage.apart >= APART_SHARE * counts)
    # Only letters that have a capital count: one character of a script without case may well be a word.
    is_letter = np.array([len(word) == 1 and word != word.upper() for word in analysis.corpus.words])[members[:, 0]]
    is_listed = (is_frequent & ~is_nested) | (chances >= np.where(is_nested, NESTED_CHANCE, likely)) | is_defined
    rare = np.flatnonzero(is_listed & ~is_frequent)
    room = max(FEWEST_RARE, int(RARE_SHARE * (is_listed & is_frequent).sum()))
    is_listed[rare[np.argsort(-chances[rare], kind="stable")[room:]]] = False
    is_listed &= ~candidates.is_open & ~(is_letter & (lengths == 1))
    return is_listed, is_listed | is_apart | (is_frequent & (lengths == 1))
