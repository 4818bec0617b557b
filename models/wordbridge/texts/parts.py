"""The words that carry each term's meaning: a phrase's, without its function words, or a compound's."""

import numpy as np

from wordbridge.analysis.parts import compound_parts
from wordbridge.model.arrays import NO_ROW, Rows
from wordbridge.model.lexicon import TERM_PARTS
from wordbridge.texts.terms import CorpusTerms


def parts_of(terms: CorpusTerms) -> Rows:
    """Returns each row's parts in dictionary form, padded with NO_ROW. A simple word is its own only part."""
    word_rows, words, is_function = terms.word_rows(), terms.analysis.corpus.words, terms.is_function.tolist()
    rows = {word: row for word, row in zip(words, word_rows.tolist(), strict=False) if row != NO_ROW}
    content = {word: row for word, row in rows.items() if not is_function[row]}
    parts = np.full((len(terms), TERM_PARTS), NO_ROW)
    of_word: dict[int, list[int]] = {NO_ROW: []}
    for row, members in enumerate(terms.forms.words[: len(terms)].tolist()):
        for member in members:
            if member not in of_word:
                is_content = not terms.analysis.words.is_function[member]
                of_word[member] = _of_word(words[member], content) if is_content else []
        found = [part for member in members for part in of_word[member]][:TERM_PARTS] or [row]
        parts[row, : len(found)] = found
    return parts


def _of_word(word: str, rows: dict[str, int]) -> list[int]:
    row = rows.get(word)

    def commoner(part: str) -> int | None:
        """Returns a part's row if it is more frequent than the word. A rarer part is in the word only by chance."""
        found = rows.get(part)
        return found if found is not None and (row is None or found < row) else None

    pieces = word.replace("_", "-").split("-")
    if len(pieces) == 1:
        pieces = compound_parts(word, commoner)
    found = [rows.get(piece) for piece in pieces]
    return [part for part in found if part is not None] or ([] if row is None else [row])
