"""One side of a bitext as numbers, with an index that finds any phrase in any of its forms."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, count
from typing import NamedTuple

import numpy as np
import regex
from scipy import sparse

from wordbridge.alignment.likelihood import Ints
from wordbridge.analysis.matching import composed, spelling_key
from wordbridge.analysis.tokens import UNSPACED
from wordbridge.store.bundle import Array, stored

# Spelling, form and family 0 stand between the segments, so that no phrase reaches from one into the next.
END = 0
# A word with this share of a text is common. Frequency has a low weight, because a subject's main term is just as
# frequent.
COMMON_SHARE, FREQUENCY_WEIGHT = 0.003, 0.3
_LONGEST_TOKEN, _CASE_TOKENS = 64, 2_000_000
# A token may end before anything but a letter or digit that continues a word of a script with spaces.
_INSIDE_A_WORD = regex.compile(
    rf"(?V1)(?<=[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]])[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
)
_HYPHEN = regex.compile(r"(?<=[\p{L}\p{M}\p{N}])[-_‐‑](?=[\p{L}\p{N}])")
_BEFORE_HYPHEN = regex.compile(r"(?<=[\p{L}\p{M}\p{N}])(?=[-_][\p{L}\p{N}])")

_NONE = np.zeros(0, np.int32)
# Takes words as they are usually written, and the count of each form. Gives their lemmas, and `IndexedText.unmarked`.
Lemmatizer = Callable[[list[str], dict[str, int]], tuple[list[str], dict[str, str]]]
# Gives what a word that the text lacks may be a form of.
PossibleLemmas = Callable[[str], Sequence[str]]


class PhraseOccurrences(NamedTuple):
    """Where a phrase begins, how many tokens it has there, and whether it has exactly the form that was asked for."""

    starts: Ints
    lengths: Ints
    is_exact: np.ndarray

    def take(self, places: Ints | np.ndarray) -> "PhraseOccurrences":
        return PhraseOccurrences(self.starts[places], self.lengths[places], self.is_exact[places])


@stored(
    "spellings",
    "lemmas",
    "form_of",
    "family_of",
    "tokens",
    "starts",
    "places",
    "place_bounds",
    "commonness",
    "unmarked",
    "common_words",
    "variants",
    "open_words",
)
@dataclass(frozen=True)
class IndexedText:
    """One side of a bitext, as numbered tokens with an index.

    A spelling is a token as it was written, with the space or hyphen before it. A form is that word in lower case, and
    a family is all the forms of a lemma. So `self-isolation` and `self isolation` are one phrase.
    """

    spellings: list[str]
    lemmas: list[str]  # For each family.
    form_of: Array  # For each spelling.
    family_of: Array  # For each form.
    tokens: Array  # Spellings, with an `END` before and after each segment.
    starts: Array  # Where each segment begins, and then where a next segment would begin.
    places: Array  # The places of the tokens, sorted by family.
    place_bounds: Array  # Where each family begins in `places`.
    commonness: Array  # For each family, from 0 for a word of the subject to 1 for a function word or punctuation.
    unmarked: dict[str, str] = field(default_factory=dict)  # The forms that have a marker, each without it.
    # The words with a heading's capitals, each without them.
    common_words: dict[str, str] = field(default_factory=dict)
    variants: dict[str, str] = field(default_factory=dict)  # The forms that are mostly spelled in another way.
    open_words: list[str] = field(default_factory=list)  # The lemmas that no phrase ends in.

    @classmethod
    def of(
        cls, spellings: list[str], tokens: Ints, lemmatize: Lemmatizer, function_words: Collection[str]
    ) -> "IndexedText":
        """Builds the text from tokens that are numbers of spellings, with an `END` before and after each segment."""
        spellings, tokens = _cut_at_hyphens(spellings, tokens)
        forms = defaultdict(count(1).__next__, {"": END})
        form_of = np.array([forms[_form(spelling)] for spelling in spellings], np.int32)
        uses = np.bincount(form_of[tokens])
        usual = _usual_spellings(spellings, form_of, tokens)[1:]
        found, unmarked = lemmatize(usual, dict(zip(forms, uses.tolist(), strict=True)))
        # An abbreviation is no form of the word that it spells: `MERS` is not the plural of `mer`.
        lemmas = [
            _form(word) if len(word) > 1 and word.isupper() else lemma for word, lemma in zip(usual, found, strict=True)
        ]
        families, family_of = _families(["", *lemmas], uses)
        is_listed = np.array([form in function_words for form in forms])
        counts = np.bincount(family_of, uses)
        is_function = np.bincount(family_of, uses * is_listed) > counts / 2
        is_word = np.array([any(map(str.isalnum, lemma)) for lemma in families])
        shares = (counts / (len(tokens) + 2000) / COMMON_SHARE) ** 2
        commonness = FREQUENCY_WEIGHT * shares / (1 + shares) + (1 - FREQUENCY_WEIGHT) * is_function
        commonness = np.where(is_word, commonness, 1).astype(np.float32)
        text = cls(spellings, families, form_of, family_of, _NONE, _NONE, _NONE, _NONE, commonness, unmarked)
        return text.with_tokens(tokens)

    def joined(self, heads: Ints) -> "IndexedText":
        """Returns the text in which each family has become part of the family that `heads` gives for it."""
        kept, numbers = np.unique(heads, return_inverse=True)
        lemmas = [self.lemmas[family] for family in kept.tolist()]
        family_of = numbers[self.family_of].astype(np.int32)
        return replace(self, lemmas=lemmas, family_of=family_of, commonness=self.commonness[kept]).with_tokens(
            self.tokens
        )

    def with_tokens(self, tokens: Ints) -> "IndexedText":
        """Returns the text with these tokens, and with their index."""
        families, places = self.spelling_families[tokens], np.arange(len(tokens), dtype=np.int32)
        # Making a matrix's rows is a counting sort, which is several times quicker than NumPy's stable one.
        shape = len(self.lemmas), len(tokens)
        by_family = sparse.csr_array((np.ones(len(tokens), bool), (families, places)), shape)
        starts = np.flatnonzero(tokens == END) + 1
        bounds = by_family.indptr.astype(np.int64)
        return replace(self, tokens=tokens, starts=starts, places=by_family.indices, place_bounds=bounds)

    def without_tokens(self) -> "IndexedText":
        """Returns only what is known of the words."""
        return replace(self, tokens=_NONE, starts=_NONE, places=_NONE, place_bounds=_NONE)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def forms(self) -> list[str]:
        return list(dict.fromkeys(map(_form, self.spellings)))

    @cached_property
    def form_numbers(self) -> dict[str, int]:
        return {form: number for number, form in enumerate(self.forms)}

    @cached_property
    def family_numbers(self) -> dict[str, int]:
        return {lemma: number for number, lemma in enumerate(self.lemmas)}

    @cached_property
    def spelling_families(self) -> Ints:
        return self.family_of[self.form_of]

    @cached_property
    def counts(self) -> Ints:
        """How often each family occurs."""
        return np.diff(self.place_bounds)

    @cached_property
    def is_word(self) -> np.ndarray:
        """For each family, whether it is a word and not punctuation."""
        return np.array([any(map(str.isalnum, lemma)) for lemma in self.lemmas])

    @cached_property
    def is_capital(self) -> np.ndarray:
        """For each spelling, whether it begins with a capital."""
        return np.array([bare(spelling)[:1].isupper() for spelling in self.spellings])

    @cached_property
    def is_attached(self) -> np.ndarray:
        """For each spelling, whether a hyphen ties it to the word before."""
        return np.array([bare(spelling) != spelling.strip() for spelling in self.spellings])

    @cached_property
    def is_name(self) -> np.ndarray:
        """For each family, whether it mostly has a capital inside a segment, as names and German nouns do."""
        inside = self.tokens[1:_CASE_TOKENS][self.tokens[: _CASE_TOKENS - 1][: len(self.tokens) - 1] != END]
        leads = np.where(self.is_capital, 1, -1) * np.bincount(inside, minlength=len(self.spellings))
        return np.bincount(self.spelling_families, leads) > 0

    @cached_property
    def letters(self) -> int:
        """About how long the whole text is."""
        return int(self.counts @ np.array([len(lemma) for lemma in self.lemmas]))

    def families_at(self, places: Ints) -> Ints:
        return self.spelling_families[self.tokens.take(places, mode="clip")]

    def segments_at(self, places: Ints) -> Ints:
        return np.searchsorted(self.starts, places, "right") - 1

    def written(self, start: int, stop: int) -> str:
        return bare("".join(self.spellings[token] for token in self.tokens[start:stop].tolist()))

    def marked(self, segment: int, spans: Iterable[tuple[int, int]]) -> tuple[str, list[tuple[int, int]]]:
        """Returns a segment's text, and where in its code points these spans of places begin and end."""
        first, stop = self.starts[segment : segment + 2].tolist()
        pieces = [self.spellings[token] for token in self.tokens[first : stop - 1].tolist()]
        for place, piece in enumerate(pieces):
            # Each sentence of a unit was given a space to begin with, even in a script that has none.
            if not place or pieces[place - 1].endswith(("。", "！", "？")):
                pieces[place] = piece.lstrip()
        ends = list(accumulate(map(len, pieces)))
        marks = {(ends[one - first] - len(bare(pieces[one - first])), ends[other - first - 1]) for one, other in spans}
        return "".join(pieces), sorted(marks)

    def locate(self, families: Sequence[int]) -> Ints:
        """Returns the places where this sequence of families begins, in order."""
        rarest = min(range(len(families)), key=lambda place: self.counts[families[place]])
        first, stop = self.place_bounds[families[rarest] : families[rarest] + 2]
        starts = self.places[first:stop].astype(np.int64) - rarest
        for shift, family in enumerate(families):
            if shift != rarest:
                starts = starts[self.families_at(starts + shift) == family]
        return starts

    def find(self, phrase: str, lemmas_of: PossibleLemmas = lambda _: ()) -> PhraseOccurrences:
        """Returns the occurrences of a phrase, in any letter case and any inflection."""
        found = [np.empty((3, 0), np.int64)]
        for forms, families in self._readings(" ".join(_HYPHEN.sub(" ", _plain(phrase)).split()), lemmas_of):
            starts = self.locate(families)
            is_exact = (self.form_of[self.tokens[starts[:, None] + np.arange(len(forms))]] == forms).all(1)
            found.append(np.stack([starts, np.full(len(starts), len(forms)), is_exact]))
        starts, lengths, is_exact = np.hstack(found)
        places = np.unique(starts, return_index=True)[1]
        return self._by_capitals(phrase, self._whole(PhraseOccurrences(starts, lengths, is_exact > 0).take(places)))

    def _whole(self, found: PhraseOccurrences) -> PhraseOccurrences:
        """Leaves out the `SARS` of `SARS-CoV`, unless the phrase occurs only as a part of such words."""
        is_part = (
            self.is_attached[self.tokens[found.starts]] | self.is_attached[self.tokens[found.starts + found.lengths]]
        )
        return found if is_part.all() else found.take(~is_part)

    def _by_capitals(self, phrase: str, found: PhraseOccurrences) -> PhraseOccurrences:
        """Keeps the abbreviation `WHO` and the word `who` apart, where the text has both."""
        if not len(found.starts) or found.lengths.max() > 1:
            return found
        numbers, kinds = np.unique(self.tokens[found.starts], return_inverse=True)
        is_upper = np.array([self.spellings[number].isupper() for number in numbers.tolist()])[kinds]
        is_wanted = is_upper == phrase.isupper()
        return found.take(is_wanted) if (is_wanted & found.is_exact).any() else found

    def _family_like(self, word: str, lemmas_of: PossibleLemmas) -> int:
        """Returns the family of a word that the text has only in another spelling or another form."""
        for spelling in (word, *lemmas_of(word)):
            if family := self.family_numbers.get(spelling) or self._families_by_key.get(spelling_key(spelling)):
                return family
        return END

    @cached_property
    def _families_by_key(self) -> dict[str, int]:
        families = dict(zip(map(spelling_key, self.forms), self.family_of.tolist(), strict=True))
        return families | {spelling_key(lemma): number for number, lemma in enumerate(self.lemmas)}

    def _readings(self, phrase: str, lemmas_of: PossibleLemmas) -> list[tuple[list[int], list[int]]]:
        """Returns each way to cut a phrase into tokens that follow one another in the text, as forms and families.

        The text's own tokens do the cutting, so scripts without spaces need no tokeniser here.
        """
        cuts = [place for place in range(1, len(phrase) + 1) if not _INSIDE_A_WORD.match(phrase, place)]
        readings, open_ends = [], [(0, list[int](), list[int]())]
        while open_ends and phrase:
            start, forms, families = open_ends.pop()
            if start == len(phrase):
                readings.append((forms, families))
                continue
            start += phrase[start] == " "
            for cut in cuts:
                piece = phrase[start:cut]
                if cut <= start or cut > start + _LONGEST_TOKEN or " " in piece:
                    continue
                if (form := self.form_numbers.get(piece)) is not None:
                    family = int(self.family_of[form])
                else:
                    is_whole = phrase[cut : cut + 1] in ("", " ")
                    family = self.family_numbers.get(piece) or (
                        self._family_like(piece, lemmas_of) if is_whole else END
                    )
                if family != END and len(self.locate([*families, family])):
                    open_ends.append((cut, [*forms, -1 if form is None else form], [*families, family]))
        return readings


def bare(spelling: str) -> str:
    """Returns a spelling without the space or the hyphen that ties it to the token before."""
    return spelling[1:] if len(spelling) > 1 and spelling[0] in " -_" else spelling


def _plain(text: str) -> str:
    """Returns the text in lower case, with one kind of apostrophe. Stored texts number their forms by this."""
    return composed(text).replace("’", "'").replace("İ", "i").lower()


def _form(spelling: str) -> str:
    return _plain(bare(spelling))


def _families(lemmas: list[str], uses: Ints) -> tuple[list[str], Ints]:
    """Groups forms by their lemmas, in any spelling. Returns each family's usual one, and each form's family."""
    numbers = defaultdict(count(1).__next__, {"": END})
    family_of = np.array([numbers[spelling_key(lemma)] for lemma in lemmas], np.int32)
    usual = {int(family_of[form]): lemmas[form] for form in np.argsort(uses, kind="stable").tolist()}
    return [usual[family] for family in range(len(numbers))], family_of


def _cut_at_hyphens(spellings: list[str], tokens: Ints) -> tuple[list[str], Ints]:
    """Returns the spellings of the pieces of the tokens that occur, and the text in those pieces."""
    numbers, is_used = defaultdict(count(1).__next__, {"": END}), np.bincount(tokens, minlength=len(spellings)) > 0
    pieces = [
        [numbers[piece] for piece in _BEFORE_HYPHEN.split(spelling)] if used else []
        for spelling, used in zip(spellings, is_used.tolist(), strict=True)
    ]
    sizes = np.array([len(own) for own in pieces])
    listed = np.array([piece for own in pieces for piece in own], np.int32)
    return list(numbers), listed[joined_ranges((sizes.cumsum() - sizes)[tokens], sizes[tokens])]


def joined_ranges(firsts: Ints, sizes: Ints) -> Ints:
    """Returns the numbers of several ranges, one range after another."""
    return np.arange(sizes.sum()) + np.repeat(firsts - sizes.cumsum() + sizes, sizes)


def _usual_spellings(spellings: list[str], form_of: Ints, tokens: Ints) -> list[str]:
    """Returns each form as it is mostly written inside a segment, since a lemma may depend on a capital."""
    inside = np.bincount(tokens[1:][tokens[:-1] != END], minlength=len(spellings))
    order = np.lexsort((-inside, form_of))
    best = order[np.unique(form_of[order], return_index=True)[1]].tolist()
    return [bare(spellings[one]) if inside[one] else _form(spellings[one]) for one in best]
