"""Asks a version's model for the words that its table lacks."""

from collections.abc import Sequence

import numpy as np

from wordbridge.model.arrays import Rows
from wordbridge.model.encoder import Encoder
from wordbridge.model.guessing import Guesser
from wordbridge.model.pair_model import PairModel
from wordbridge.model.side import Queries
from wordbridge.model.storing import as_hits
from wordbridge.retrieval.index import Index
from wordbridge.retrieval.ranking import USUAL_DEPTH, Hits, translations
from wordbridge.retrieval.rules import TERMS
from wordbridge.store.side import SideFiles

_BATCH = 1024


class LiveModel:
    def __init__(self, model: PairModel, files: list[SideFiles], indexes: list[Index], encoder: Encoder) -> None:
        self.model, self._files, self._indexes = model, files, indexes
        self.guessers = [Guesser(side, own.words, encoder) for side, own in zip(model.sides, files, strict=True)]

    def rank_rows(self, side: int, rows: Sequence[int]) -> list[Hits]:
        """Words of the vocabulary, as the table has them or would have."""
        source, asked = self.model.sides[side], np.array(rows, np.int64)
        hits: dict[int, Hits] = {}
        for first in range(0, len(asked), _BATCH):
            batch = asked[first : first + _BATCH]
            is_frequent = batch < len(source.lexicon)
            for part, describe in (
                (batch[is_frequent], source.queries),
                (batch[~is_frequent], self.guessers[side].rare_words),
            ):
                if len(part):
                    queries = describe(part)
                    ranking = self.model.rank(side, queries, self._by_index(side, queries))
                    ranking = ranking._replace(hubness=self._files[side].space[part, -TERMS, None])
                    hits.update(zip(part.tolist(), as_hits(ranking, self._r_terms(1 - side)), strict=True))
        return [hits[row] for row in rows]

    def rank_guesses(self, side: int, words: Sequence[str]) -> list[Hits]:
        guesser, hits = self.guessers[side], []
        for first in range(0, len(words), _BATCH):
            queries = guesser.guesses([guesser.analyze(word) for word in words[first : first + _BATCH]])
            hits += list(as_hits(self.model.rank(side, queries), self._r_terms(1 - side)))
        return hits

    def has_phrases(self, side: int) -> bool:
        return self.model.sides[side].lexicon.parts is not None

    def _r_terms(self, side: int) -> np.ndarray:
        return self._files[side].space[:, -TERMS]

    def _by_index(self, side: int, queries: Queries) -> Rows | None:
        """A named method's candidates are plain CSLS, which an index finds in the whole of a very large vocabulary."""
        target, count = self.model.sides[1 - side], self.model.width
        if target.habits is not None or len(target.is_word) == len(target.lexicon):
            return None
        own, other, rows = self._files[side], self._files[1 - side], queries.rows.tolist()
        found = [hits[:, 0] for hits in translations(own, other, self._indexes[1 - side], "csls", USUAL_DEPTH, rows)]
        wanted = zip(found, queries.traits["is word"], strict=True)
        return np.array(
            [ids[(is_word & ~target.is_word[ids]).argsort(kind="stable")[:count]] for ids, is_word in wanted]
        )
