"""Tells a memory of sentences from a list of terms, and takes the short entries of a bilingual file."""

import re
from collections.abc import Iterator

from wordbridge import limits
from wordbridge.errors import InputError
from wordbridge.formats.bilingual import BilingualFile
from wordbridge.formats.cells import word_count
from wordbridge.formats.dictionaries.columns import REJECTING, CellPair, Column
from wordbridge.formats.dictionaries.reading import Reading
from wordbridge.formats.layout import note_skipped
from wordbridge.formats.rows import too_many_rows
from wordbridge.formats.tables import TableFile
from wordbridge.progress import Progress

# A longer segment is no term. A translation may need more words, and so may a term that a list holds.
SEGMENT_WORDS, TERM_WORDS = 5, 8
_SAMPLE = 2000
# Not the dots of `Save as...`.
_SENTENCE_END = re.compile(r"(?<!\.)[.!?。！？؟।][\"'”»)\s]*$")
_PLACEHOLDER = re.compile(r"%(?:\d+\$|\(\w+\))?[-#0+]*\d*(?:\.\d+)?l{0,2}[a-zA-Z@]\b|%\d|\{[\w.:!]*\}|\$[({]\w+[)}]")


def is_sentence(source: str, target: str, longest: int = TERM_WORDS) -> bool:
    """Returns whether a pair is too long for a term, or ends as a sentence does on both sides."""
    shorter, longer = sorted((word_count(source), word_count(target)))
    if shorter > SEGMENT_WORDS or longer > longest:
        return True
    return longer > 2 and all(_SENTENCE_END.search(side) for side in (source, target))


def without_sentences(
    file: TableFile, cell_pairs: list[CellPair], reading: Reading, progress: Progress
) -> list[CellPair]:
    """Refuses a table that holds mostly sentences. In a list of terms, a long entry is the user's own choice."""

    def is_long(cell_pair: CellPair) -> bool:
        # Each cell by its first term, since a list of synonyms is long too.
        source, target = (re.split(r"[;|\n]| / ", side)[0] for side in (cell_pair.source, cell_pair.target))
        cells = cell_pair.source, cell_pair.target
        return is_sentence(source, target) and not any(cell.count(",") > word_count(cell) / 3 for cell in cells)

    if reading.sentences == "skip":
        note_skipped(file, [one.line for one in cell_pairs if is_long(one)], "sentences", progress)
        return [one for one in cell_pairs if not is_long(one)]
    sample = cell_pairs[:: len(cell_pairs) // _SAMPLE + 1]
    if reading.sentences is None:
        _check_share(file, sum(map(is_long, sample)), len(sample))
    return cell_pairs


class ShortEntries:
    """The translated segments of a TMX, XLIFF, PO or MO file that are short enough to be terms."""

    is_termbase = has_sure_languages = True
    is_export = False

    def __init__(self, file: TableFile, languages: tuple[str, str], reading: Reading, progress: Progress) -> None:
        self._file, self._languages, self._reading, self._progress = file, languages, reading, progress
        self.columns: list[Column] = []

    def cell_pairs(self) -> Iterator[CellPair]:
        file, found = self._file, []
        segments = BilingualFile.of_bytes(file.content, file.name, *self._languages, file.encoding)
        unfinished, long, templates = [], [], []
        for one in segments:
            if one.number > file.max_rows:
                raise too_many_rows(file.name, file.max_rows)
            if one.state in ("untranslated", "fuzzy"):
                unfinished.append(one.line)
            elif self._is_long(one.source, one.target):
                long.append(one.line)
            elif _PLACEHOLDER.search(one.source) or _PLACEHOLDER.search(one.target):
                templates.append(one.line)
            else:
                cells = ((REJECTING, "rejected"),) if one.state == "rejected" else ()
                found.append(CellPair(one.line, one.source, one.target, cells, is_literal=True))
        # A program's labels are terms, however many messages stand beside them.
        if segments.kind not in ("po", "mo", "qt", "xcstrings") and self._reading.sentences is None:
            _check_share(file, len(long), len(long) + len(templates) + len(found))
        if not found:
            raise InputError(f"{file.name}: no translated entry is short enough to be a term", code="no-pairs")
        for note in segments.notes:
            self._progress.note(note)
        note_skipped(file, unfinished, "untranslated or fuzzy", self._progress)
        note_skipped(file, long, f"sentences, or of over {SEGMENT_WORDS} words", self._progress)
        note_skipped(file, templates, "having a placeholder", self._progress)
        return iter(found)

    def _is_long(self, source: str, target: str) -> bool:
        if max(len(source), len(target)) > limits.WORD_LENGTH:
            return True
        return self._reading.sentences != "keep" and (word_count(source) > SEGMENT_WORDS or is_sentence(source, target))


def _check_share(file: TableFile, sentences: int, total: int) -> None:
    if 2 * sentences > total:
        raise InputError(
            f"{file.name}: {sentences / total:.0%} of its entries are sentences, so it is a translation memory and no "
            "dictionary; even its short entries are seldom terms",
            code="sentences",
            command="`wordbridge extract` finds the terms in it; --sentences skip takes its short entries",
            request="POST /jobs/extract finds the terms in it; or choose to skip the sentences",
        )
