"""The words that carry each term's meaning: a phrase's, without its function words, or a compound's."""

import numpy as np

from wordbridge.model.arrays import NO_ROW, Rows
from wordbridge.model.lexicon import TERM_PARTS
from wordbridge.spelling.parts import compound_parts
from wordbridge.texts.corpus import Corpus
from wordbridge.texts.terms import Terms


def parts_of(corpus: Corpus, terms: Terms) -> Rows:
    """Padded with NO_ROW. A simple word is its own only part."""
    word_rows, words = terms.word_rows(), terms.sequences.words[terms.numbers]
    rows = {word: row for word, row in zip(corpus.words, word_rows.tolist(), strict=False) if row != NO_ROW}
    of_word = {row: _of_word(word, row, rows, terms) for word, row in rows.items()}
    parts = np.full((len(terms), TERM_PARTS), NO_ROW)
    for row, members in enumerate(word_rows[words].tolist()):
        content = [member for member in members if member != NO_ROW and not terms.is_function[member]]
        found = [part for member in content for part in of_word[member]][:TERM_PARTS] or [row]
        parts[row, : len(found)] = found
    return parts


def _of_word(word: str, row: int, rows: dict[str, int], terms: Terms) -> list[int]:
    def commoner(part: str) -> int | None:
        """A word that is more frequent than its pieces only happens to hold them."""
        found = rows.get(part)
        return found if found is not None and found < row and not terms.is_function[found] else None

    pieces = word.replace("_", "-").split("-")
    found = [rows.get(piece) for piece in (pieces if len(pieces) > 1 else compound_parts(word, commoner))]
    return [part for part in found if part is not None and not terms.is_function[part]] or [row]
