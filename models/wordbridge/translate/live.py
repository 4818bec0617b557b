"""Asks a version's model for the words that its table lacks."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

import numpy as np

from wordbridge import limits
from wordbridge.model.arrays import Floats, Rows
from wordbridge.model.encoder import OnnxEncoder
from wordbridge.model.guessing import Guesser
from wordbridge.model.pair_model import PairModel, Ranker
from wordbridge.model.side import Queries
from wordbridge.model.spaces import MAIN
from wordbridge.model.storing import as_hits
from wordbridge.model.unknown_words import WordAnalysis
from wordbridge.retrieval.index import Index
from wordbridge.retrieval.ranking import USUAL_DEPTH, Hits, translations
from wordbridge.retrieval.rules import TERMS
from wordbridge.store.side import SideFiles

_BATCH = 1024


class LiveModel:
    def __init__(
        self, model: PairModel, files: list[SideFiles], indexes: list[Index], encoder: OnnxEncoder | None
    ) -> None:
        self.model, self._files, self._indexes = model, files, indexes
        self.guessers = [
            Guesser(model.sides[side], files[side].words, model.directions[side].words.sources, encoder)
            for side in (0, 1)
        ]
        # A guess needs its analysis to be ranked, and again for its basis and parts.
        self.analyze = lru_cache(limits.BATCH_SEARCHES)(partial(_analyze, self.guessers))

    def stored_words(self, side: int) -> int:
        """Returns how many of the most frequent words have their candidates stored, and so need no search."""
        candidates = self.model.sides[side].candidates
        return 0 if candidates is None else len(candidates)

    def rank_rows(self, side: int, rows: Sequence[int]) -> list[Hits]:
        """Returns the answers of words of the vocabulary, as the table has them or would have."""
        hits: dict[int, Hits] = {}
        for first in range(0, len(rows), _BATCH):
            for queries, found, ranker in self._ranking_inputs(side, np.array(rows[first : first + _BATCH], np.int64)):
                if len(queries):
                    ranking = self.model.rank(side, queries, found, ranker)
                    ranking = ranking._replace(hubness=self._files[side].space[queries.rows, -TERMS, None])
                    hits.update(zip(queries.rows.tolist(), as_hits(ranking, self._r_terms(1 - side)), strict=True))
        return [hits[row] for row in rows]

    def _ranking_inputs(self, side: int, rows: Rows) -> Iterator[tuple[Queries, Rows | None, Ranker]]:
        """Yields the queries, the candidates and the ranker of each kind of word.

        The candidates are None where the blend is to find them.
        """
        source, target, direction = self.model.sides[side], self.model.sides[1 - side], self.model.directions[side]
        is_stored = rows < self.stored_words(side)
        if source.candidates is not None and is_stored.any():
            yield source.queries(rows[is_stored]), source.candidates[rows[is_stored]].astype(np.int64), direction.words
        rows = rows[~is_stored]
        is_frequent, has_rare_targets = rows < len(source.lexicon), len(target.is_word) > len(target.lexicon)
        for part, are_rare in ((rows[is_frequent], False), (rows[~is_frequent], True)):
            if not len(part):
                continue
            queries = self.guessers[side].rare_words(part) if are_rare else source.queries(part)
            if has_rare_targets and direction.words.reads_only_vectors:
                yield queries, self._by_index(side, queries), direction.words
            elif has_rare_targets and are_rare and direction.rare:
                found = self._by_index(side, queries)
                is_past = found[:, 0] >= len(target.lexicon)
                yield queries[is_past], found[is_past], direction.rare
                yield queries[~is_past], None, direction.words
            else:
                yield queries, None, direction.words

    def rank_guesses(self, side: int, words: Sequence[str]) -> list[Hits]:
        guesser, hits = self.guessers[side], []
        for first in range(0, len(words), _BATCH):
            queries = guesser.guesses([self.analyze(side, word) for word in words[first : first + _BATCH]])
            hits += list(as_hits(self.model.rank(side, queries), self._r_terms(1 - side)))
        return hits

    def guessed_vectors(self, side: int, words: Sequence[str]) -> Floats:
        guesser = self.guessers[side]
        return guesser.guesses(list(map(guesser.analyze, words))).embeddings[MAIN]

    def has_phrases(self, side: int) -> bool:
        return self.model.sides[side].lexicon.parts is not None

    def _r_terms(self, side: int) -> np.ndarray:
        return self._files[side].space[:, -TERMS]

    def _by_index(self, side: int, queries: Queries) -> Rows:
        """Returns candidates by plain CSLS, from the whole of a very large vocabulary."""
        target, count = self.model.sides[1 - side], self.model.width
        own, other, rows = self._files[side], self._files[1 - side], queries.rows.tolist()
        found = [hits[:, 0] for hits in translations(own, other, self._indexes[1 - side], "csls", USUAL_DEPTH, rows)]
        wanted = zip(found, queries.features["is word"], strict=True)
        return np.array(
            [ids[(is_word & ~target.is_word[ids]).argsort(kind="stable")[:count]] for ids, is_word in wanted]
        )


def _analyze(guessers: list[Guesser], side: int, word: str) -> WordAnalysis:
    return guessers[side].analyze(word)
