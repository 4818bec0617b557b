"""What each fold's maps are asked: held-out seeds, their other forms, unknown words and gibberish."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from wordbridge.evaluation.gold import MatchedPairs
from wordbridge.fitting.evidence.seeds import BACKGROUND_WORDS
from wordbridge.fitting.language.features import LanguageFeatures
from wordbridge.model.arrays import NO_ROW, Rows
from wordbridge.model.lexicon import Lexicon

# For each direction, over all folds. More queries would cost time, and would not improve the small networks.
MAX_WORDS, MAX_FORMS, MAX_HIDDEN, MAX_UNKNOWN = 10_000, 2400, 1200, 1200
# Words whose translation the other vocabulary lacks teach the ranker to say "none of these". Some come from the
# dictionary, and as many are seeds with their translation withheld.
UNANSWERABLE_SHARE = 0.025
# For a word with a prefix, what is left is often its opposite, and seeds hold few such words.
PREFIXED_WITHHELD_SHARE = 0.5
GIBBERISH_SHARE = 0.1


@dataclass(frozen=True)
class Gold:
    """One direction of the dictionary."""

    pairs: Rows
    unknown: list[tuple[str, int]]  # Words that the vocabulary lacks, each with its translation's row or NO_ROW.
    lacking: dict[int, list[str]]  # For a known word, the translations that the other vocabulary lacks.
    wrong: dict[int, list[int]]  # For a word with no right answer yet, the answers that the user has rejected.
    # Pairs that the model itself is sure of. They can show whether a guess is right, since a guess does not use the
    # word's vector.
    confident: Rows = field(default_factory=lambda: np.empty((0, 2), np.int64))

    @classmethod
    def of(cls, dictionary: MatchedPairs, side: int, sizes: tuple[int, int]) -> "Gold":
        """Returns the dictionary with this side as the source. `sizes` are those of the two lexicons."""
        pairs = np.array(dictionary.rows, np.int64).reshape(-1, 2)
        pairs = pairs[(pairs < sizes).all(1)][:, :: -1 if side else 1]
        unknown, lacking, answered = [], defaultdict(list), set(pairs[:, 0].tolist())
        for words, rows in dictionary.partial:
            word, own, other = words[side], rows[side], rows[1 - side]
            if own is None:
                unknown.append((word, other if other is not None and other < sizes[1 - side] else NO_ROW))
            elif own < sizes[side] and own not in answered:
                lacking[own].append(words[1 - side])
        wrong = defaultdict(list)
        for pair in dictionary.wrong:
            if pair[0] < sizes[0] and pair[1] < sizes[1] and pair[side] not in answered and pair[side] not in lacking:
                wrong[pair[side]].append(pair[1 - side])
        return cls(pairs, unknown, dict(lacking), dict(wrong))


@dataclass(frozen=True)
class FoldQueries:
    """What one fold is asked in one direction."""

    seeds: Rows
    forms: Rows
    lacking: Rows
    withheld: Rows
    hidden: Rows  # Seeds that are also treated as unknown.
    unknown: list[str]
    gibberish: list[str]
    rejected: list[int]


def queries_by_fold(
    gold: Gold, unseen: list[Rows], language: LanguageFeatures, reranks: bool, rng: np.random.Generator
) -> list[FoldQueries]:
    """Returns each fold's queries.

    `unseen` has each fold's held-out words. Words that no fit has seen are shared out among the folds. Forms, withheld
    translations and rejected pairs are asked only if the profile `reranks`.
    """
    count, lexicon = len(unseen), language.lexicon
    unseen = [rows[-MAX_WORDS // count :] for rows in unseen]
    # The rarer seeds are the ones most like the words that a vocabulary lacks.
    hidden = [rows[len(rows) // 2 :][-MAX_HIDDEN // count :] for rows in unseen]
    # A small dictionary has too few rare seeds, so the model's confident pairs are added.
    more = rng.permutation(gold.confident[:, 0])[: MAX_HIDDEN - sum(map(len, hidden))]
    hidden = [np.concatenate([rows, more[number::count]]) for number, rows in enumerate(hidden)]
    lacking = rng.permutation(np.array(list(gold.lacking), np.int64))
    lacking = lacking[: int(UNANSWERABLE_SHARE * sum(map(len, unseen)))]
    has_answer = {word: None for word, target in gold.unknown if target != NO_ROW}
    unknown = _drawn(list(has_answer), MAX_UNKNOWN, rng)
    guessed = len(unknown) + sum(map(len, hidden))
    has_none = {word: None for word, _ in gold.unknown if word not in has_answer}
    unknown += _drawn(list(has_none), int(2 * UNANSWERABLE_SHARE * guessed), rng)
    gibberish = _gibberish(language.words, int(GIBBERISH_SHARE * guessed), rng)
    forms = _forms_by_fold(lexicon, gold.pairs[:, 0], unseen, rng) if reranks else [rows[:0] for rows in unseen]
    chances = np.where(lexicon.features["base"] == NO_ROW, UNANSWERABLE_SHARE, PREFIXED_WITHHELD_SHARE)
    withheld = [rows[(rng.random(len(rows)) < chances[rows]) & reranks] for rows in unseen]
    rejected = list(gold.wrong)[:MAX_WORDS] if reranks else []
    return [
        FoldQueries(
            unseen[n],
            forms[n],
            lacking[n::count],
            withheld[n],
            hidden[n],
            unknown[n::count],
            gibberish[n::count],
            rejected[n::count],
        )
        for n in range(count)
    ]


def _forms_by_fold(lexicon: Lexicon, seeds: Rows, unseen: list[Rows], rng: np.random.Generator) -> list[Rows]:
    """Returns each fold's share of the seeds' other inflections. Half go to the fold that lacks their seed."""
    features = lexicon.features[:BACKGROUND_WORDS]
    fold_of = np.full(len(lexicon.families.heads), NO_ROW)
    for number, rows in enumerate(unseen):
        fold_of[lexicon.family[rows]] = number
    forms = np.flatnonzero((features["inflection"] != 0) & (fold_of[features["family"]] != NO_ROW))
    forms = rng.permutation(np.setdiff1d(forms, seeds))[:MAX_FORMS]
    form_folds = (fold_of[lexicon.family[forms]] + np.arange(len(forms)) % 2) % len(unseen)
    return [forms[form_folds == number] for number in range(len(unseen))]


def _drawn(words: list[str], count: int, rng: np.random.Generator) -> list[str]:
    return [words[place] for place in rng.permutation(len(words))[:count]]


def _gibberish(words: list[str], count: int, rng: np.random.Generator) -> list[str]:
    """Returns strings of the language's own letters in no order, at the lengths of its words."""
    models = [words[row] for row in rng.integers(len(words), size=count)]
    letters = sorted({letter for word in models for letter in word.lower() if letter.isalpha()}) or ["x"]
    return ["".join(rng.choice(letters, len(word) + 1)) for word in models]
