"""Lists of candidates with known answers, made under maps that have not seen those answers."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from functools import partial
from itertools import compress
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray

from wordbridge.compute.threads import run_in_threads
from wordbridge.fitting.candidates import search
from wordbridge.fitting.reranker.queries import FoldQueries, Gold
from wordbridge.model.arrays import NO_ROW, Floats, Rows, picked
from wordbridge.model.evidence import features_of, source_of
from wordbridge.model.guessing import Guesser
from wordbridge.model.pair_model import BLOCK_QUERIES, Ranker, candidate_families, is_unlisted_form
from wordbridge.model.scoring import stacked
from wordbridge.model.side import Queries, Side
from wordbridge.progress import SILENT

# Extra candidates, which take the places of a withheld translation's forms.
SPARE_CANDIDATES = 16


class ExampleKind(IntEnum):
    SEED = 0  # A word of the dictionary.
    FORM = 1  # A word of which only the translation's lemma is known.
    UNANSWERABLE = 2  # Gibberish, or a word whose translation the other vocabulary lacks.
    WITHHELD = 3  # A seed whose translation is kept out of its list.
    REJECTED = 4  # A word of which only wrong answers are known. Its `is_right` marks all the other candidates.
    CONFIDENT = 5  # A known word that is treated as unknown. Its right answer is the model's own for the known word.


@dataclass(frozen=True)
class Examples:
    """Lists of candidates. Arrays have a row for each list, and a column for each candidate where they need one."""

    names: list[str]
    rows: Rows
    kinds: NDArray[np.int64]
    rarity: Floats
    is_unlisted_form: NDArray[np.bool_]
    ids: Rows
    families: NDArray[np.int32]
    is_right: NDArray[np.bool_]
    is_right_lemma: NDArray[np.bool_]
    features: Floats  # By query, candidate and name.

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: Any) -> Self:
        return type(self)(self.names, *(getattr(self, one.name)[chosen] for one in fields(self)[1:]))

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(parts[0].names, *(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)[1:]))

    def only(self, sources: Collection[str]) -> Self:
        """Returns the examples with only these sources' features."""
        kept = [source_of(name) in sources for name in self.names]
        return replace(self, names=list(compress(self.names, kept)), features=self.features[..., kept])

    def by_name(self) -> dict[str, Floats]:
        return dict(zip(self.names, np.moveaxis(self.features, 2, 0), strict=True))


@dataclass(frozen=True)
class ExampleBuilder:
    """Makes the examples of one fold's queries, in one direction."""

    source: Side
    target: Side
    gold: Gold
    device: torch.device

    def words(self, fold: FoldQueries, ranker: Ranker) -> Examples:
        """Returns the examples of words in the vocabulary."""
        family, families = self.source.lexicon.family, self.target.lexicon.families
        by_row, by_family = defaultdict(list), defaultdict(list)
        for source, target in self.gold.pairs.tolist():
            by_row[source].append(target)
            by_family[family[source]].append(target)
        asked = [(row, ExampleKind.SEED, by_row[row]) for row in fold.seeds]
        asked += [(row, ExampleKind.FORM, by_family[family[row]]) for row in fold.forms]
        asked += [(row, ExampleKind.WITHHELD, by_row[row]) for row in fold.withheld]
        for row in fold.lacking:
            found = (families.look_up(word)[0] for word in self.gold.lacking[row])
            heads = [families.heads[number] for number in found if number != NO_ROW]
            asked.append((row, ExampleKind.FORM if heads else ExampleKind.UNANSWERABLE, heads))
        asked += [(row, ExampleKind.REJECTED, self.gold.wrong[row]) for row in fold.rejected]
        rows, kinds, gold = zip(*asked, strict=True)
        return self._described(self.source.queries(np.array(rows)), ranker, np.array(kinds), list(gold))

    def guesses(self, fold: FoldQueries, ranker: Ranker, guesser: Guesser) -> Examples:
        """Returns the examples of guesses. The guesser's lexicon has not learned from the hidden words."""
        by_word: dict[str, list[int]] = defaultdict(list)
        for word, target in self.gold.unknown:
            by_word[word] += [] if target == NO_ROW else [target]
        others, pairs = fold.unknown + fold.gibberish, np.concatenate([self.gold.pairs, self.gold.confident])
        gold = [pairs[pairs[:, 0] == row, 1].tolist() for row in fold.hidden] + [by_word[word] for word in others]
        rows = np.concatenate([fold.hidden, np.full(len(others), NO_ROW)])
        words = [guesser.words[row] for row in fold.hidden] + others
        queries = guesser.guesses(list(map(guesser.analyze, words, rows.tolist())), rows)
        kinds = np.array([ExampleKind.SEED if targets else ExampleKind.UNANSWERABLE for targets in gold])
        kinds[np.isin(rows, self.gold.confident[:, 0]) & ~np.isin(rows, self.gold.pairs[:, 0])] = ExampleKind.CONFIDENT
        return self._described(queries, ranker, kinds, gold)

    def _described(self, queries: Queries, ranker: Ranker, kinds: Rows, gold: list[list[int]]) -> Examples:
        """Returns each query's candidates, their features, and which of them are among its `gold` rows."""
        targets = np.full((len(gold), max(1, *map(len, gold))), NO_ROW)
        for listed, right in zip(targets, gold, strict=True):
            listed[: len(right)] = right
        lemmas = np.where(targets == NO_ROW, NO_ROW, self.target.lexicon.family[targets])
        found = search(
            replace(ranker.blend, count=ranker.blend.count + SPARE_CANDIDATES), queries, self.target, self.device
        )
        is_withheld = (self.target.lexicon.family[found][..., None] == lemmas[:, None]).any(2)
        is_withheld &= kinds[:, None] == ExampleKind.WITHHELD
        found = picked(found, is_withheld.argsort(1, kind="stable")[:, : ranker.blend.count])

        def described(part: slice) -> Examples:
            asked = queries[part]
            shortlist = ranker.shortlist(asked, self.source, self.target, found[part])
            features, families = features_of(shortlist, ranker.sources), candidate_families(shortlist)
            return Examples(
                list(features),
                asked.rows,
                kinds[part],
                asked.features["rarity"],
                is_unlisted_form(asked, self.source),
                shortlist.ids,
                families,
                (shortlist.ids[..., None] == targets[part, None]).any(2) ^ (kinds[part, None] == ExampleKind.REJECTED),
                (families[..., None] == lemmas[part, None]).any(2),
                np.ascontiguousarray(stacked(features, list(features), shortlist.ids.shape).mT),
            )

        blocks = [slice(first, first + BLOCK_QUERIES) for first in range(0, len(queries), BLOCK_QUERIES)]
        return Examples.joined(run_in_threads([partial(described, part) for part in blocks], SILENT, "describing"))
