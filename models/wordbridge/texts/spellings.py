"""Each term's usual spelling, and sentences that show it."""

from collections import Counter, defaultdict

import numpy as np

from wordbridge.spelling.cases import lowered
from wordbridge.store.terms import EXAMPLES_PER_TERM
from wordbridge.texts.corpus import BREAK, END, Corpus
from wordbridge.texts.terms import Terms

# Any word may have a capital at the start of a clause, so there it counts for little.
FIRST_WEIGHT = 0.02
# Headings and menus capitalise common words, so lower case wins even as a minority.
LOWER_WEIGHT = 6.0
# A sentence of about so many tokens shows a term's use, and is quickly read.
EXAMPLE_TOKENS, MAX_EXAMPLE_LETTERS = 16, 400
_HASH = 1_000_003


def usual_spellings(corpus: Corpus, terms: Terms) -> list[str]:
    votes: list[Counter[str]] = [Counter() for _ in range(len(terms))]
    for chunk in corpus:
        for length, places, rows in terms.occurrences(chunk):
            written = chunk.spellings[places[:, None] + np.arange(length)]
            _, firsts, kinds = np.unique(written @ _HASH ** np.arange(length), return_index=True, return_inverse=True)
            weights = np.bincount(kinds, np.where(chunk.words[places - 1] == BREAK, FIRST_WEIGHT, 1))
            for row, tokens, weight in zip(
                rows[firsts].tolist(), written[firsts].tolist(), weights.tolist(), strict=True
            ):
                spelling = "".join(corpus.spellings[token] for token in tokens).strip()
                votes[row][spelling] += weight * (LOWER_WEIGHT if spelling.islower() else 1)
    return [_usual(counted, corpus.code) for counted in votes]


def _usual(votes: Counter[str], code: str) -> str:
    ((spelling, weight),) = votes.most_common(1)
    # Met only where a clause begins, so nothing shows that its capital is its own.
    return lowered(spelling, code) if weight < 1 and spelling[1:] == spelling[1:].lower() else spelling


def example_sentences(corpus: Corpus, terms: Terms) -> list[list[str]]:
    best: dict[int, dict[str, float]] = defaultdict(dict)
    worst = np.full(len(terms), np.inf)
    for chunk in corpus:
        sentences, ends = chunk.sentences(), np.flatnonzero(chunk.spellings == END)
        # Formulas and tables are mostly punctuation and numbers.
        breaks = np.diff((chunk.words == BREAK).cumsum()[ends])
        faults = np.abs(np.log(np.diff(ends) / EXAMPLE_TOKENS)) + 3 * breaks / np.diff(ends)
        for _, places, rows in terms.occurrences(chunk):
            rows, owners = np.divmod(np.unique(rows * len(ends) + np.searchsorted(ends, places) - 1), len(ends))
            order = np.lexsort((faults[owners], rows))
            rows, owners = rows[order], owners[order]
            is_wanted = (np.arange(len(rows)) - np.searchsorted(rows, rows) < EXAMPLES_PER_TERM) & (
                faults[owners] < worst[rows]
            )
            for row, owner in zip(rows[is_wanted].tolist(), owners[is_wanted].tolist(), strict=True):
                kept = best[row]
                if len(sentences[owner]) <= MAX_EXAMPLE_LETTERS:
                    kept[sentences[owner]] = faults[owner]
                if len(kept) > EXAMPLES_PER_TERM:
                    del kept[max(kept, key=kept.__getitem__)]
                    worst[row] = max(kept.values())
    return [sorted(best[row], key=best[row].__getitem__) for row in range(len(terms))]
