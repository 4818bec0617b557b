"""Reads word lists as people save them."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable

from wordbridge.errors import InputError
from wordbridge.formats import office
from wordbridge.formats.bilingual import BilingualFile
from wordbridge.formats.cells import alternatives, formula_unescaped
from wordbridge.formats.dictionaries.termbases import chosen_labels, read_concepts
from wordbridge.formats.headers import (
    SEARCHED_ROWS,
    SOURCE_WORDS,
    Label,
    is_exact_name,
    is_heading,
    language_names,
    named_languages,
    parse_label,
    word_columns,
)
from wordbridge.formats.layout import (
    chosen_table,
    first_column,
    length_checked,
    note_skipped,
    pair_rows,
    without_ambiguous_spaces,
)
from wordbridge.formats.packing import ZIP_MAGIC
from wordbridge.formats.rows import MAX_COLUMNS, Row
from wordbridge.formats.tables import TableFile
from wordbridge.progress import SILENT, Progress

# Enough for a list of many thousands of words, and quick to read in a server.
_DOCUMENT_XML_BYTES = 2**23
# A longer line is a sentence.
_TERM_WORDS = 8
# With fewer cells, a line is more likely a term with its translation and a remark.
_RUNNING_WORDS, _RUNNING_SHARE = 4, 0.75
_GROUP_HEADINGS = {("group",), ("pos",), ("tag",), ("category",), ("part", "of", "speech")}
# Only these make a header by themselves. Others, such as "mot" and "original", may be a list's first word.
_SURE_HEADING = re.compile(r"(source|src|words?|term)( (word|term|language|lang)s?)?")


def read_words(
    file: TableFile, language: str, is_known: Callable[[str], bool], progress: Progress = SILENT
) -> list[str]:
    """Returns the column that a header names, or else the first, or every cell if all are words of the language."""
    if file.kind == "segments":
        return _of_segments(file, language, progress)
    file = _as_lines(file)
    if file.kind == "termbase":
        return _of_entries(file, language)
    rows = chosen_table(file, 1, lambda rows: _named_columns(rows, language, is_known), progress).rows
    start, columns = 0, list[int]()
    for place, row in enumerate(rows[:-1][:SEARCHED_ROWS]):
        if columns := _named_columns(rows[place:], language, is_known):
            start = place + 1
            break
        if tags := _other_languages(rows[place:], language, is_known):
            raise InputError(
                f"{file.name}, line {row.line}: its header names {language_names(tags)}, and not {language}; "
                f"put {language} above the column of its words, or move this line down if it is no header",
                code="other-languages",
            )
        if len(row.filled) > 1 or " " not in row.filled[0] or is_known(row.filled[0]):
            break
        if rows[place + 1].line > row.line + 1 or len(rows[place + 1].filled) > 1:
            start = place + 1
    # A header of several languages leaves no doubt, even under a row of group names or with no row below it.
    for place, row in enumerate(rows[:2]):
        labels = _labels(row, language) if len(row.filled) > 1 and not columns else []
        if len(named_languages(labels, (language,))) > 1 and not any(label.is_code for label in labels):
            columns = word_columns(labels, language)
            start = place + 1 if columns else start
    skipped = [row.line for row in rows[:start]]
    note_skipped(file, skipped, "a title or header (if it is a word, move it down)", progress)
    rows = rows[start:]
    if not columns:
        if _is_running_list(rows, is_known):
            progress.note(f"{file.name}: has several words on a line, and all of them were read.")
            return [length_checked(file, row.line, formula_unescaped(cell)) for row in rows for cell in row.filled]
        if len(rows) == 1 and len(rows[0].filled) > 2:
            raise InputError(
                f"{file.name}, line {rows[0].line}: several words in one row; put each on a line of its own"
            )
        column = first_column(rows, 1)
        columns = [column]
        if unread := sum(any(map(str.isalpha, cell)) for row in rows for cell in row.cells[column + 1 :]):
            progress.note(
                f"{file.name}: read only column {column + 1}, and not the {unread:,} cells beside it. "
                "If they are words too, put each on a line of its own."
            )
    cells = [cell for column in columns for cell in _cells([row for row in rows if row.cell(column)], column)]
    if not cells:
        raise InputError(f"{file.name}, line 1: no words; put one on each line")
    if len(columns) > 1:
        cells.sort(key=lambda cell: cell[0].line)
    words = [length_checked(file, row.line, word) for row, cell in cells for word in cell.split("\n") if word]
    if len(words) > 2 and all(" " in word and not is_known(word) for word in words) and _are_columns(words, is_known):
        raise InputError(
            f"{file.name}, line {cells[0][0].line}: every line has spaces, which may separate columns or make phrases; "
            "put one word on each line, or separate the columns with tabs"
        )
    return words


def _labels(row: Row, language: str) -> list[Label]:
    """Parses a row's cells, without a remark in brackets as in `Word (singular)`."""
    whole = [parse_label(cell, (language,)) for cell in row.cells]
    short = [parse_label(re.sub(r"\(.*\)", "", cell[:80]), (language,)) for cell in row.cells]
    return [one if one.language == other.language else other for one, other in zip(short, whole, strict=True)]


def _named_columns(rows: list[Row], language: str, is_known: Callable[[str], bool]) -> list[int]:
    """Returns the language's columns if the first row is a header, and nothing if that row may as well be words."""
    labels = _labels(rows[0], language)
    columns = word_columns(labels, language)
    if not columns or (columns[0] > 0 and _are_codes_words(rows, labels, is_known)):
        return []
    label, cell = labels[columns[0]], rows[0].cells[columns[0]]
    # Another heading confirms the header, but in `mot, word` the other cell is a translation.
    if any(one != label and is_heading(one, labels) for one in labels if one.language or not one.has(SOURCE_WORDS)):
        return columns
    if not label.language:
        return columns if _SURE_HEADING.fullmatch(" ".join(label.words)) else []
    is_word = cell.isalpha() and not label.words and not is_exact_name(cell, language) and is_known(cell)
    return columns if label.is_term and label.fit(language) and not is_word else []


def _other_languages(rows: list[Row], language: str, is_known: Callable[[str], bool]) -> list[str]:
    """Returns the languages of the first row, if it is a header for other languages only."""
    labels, first = _labels(rows[0], language), rows[0].filled[0]
    is_title = len(rows[0].filled) == 1 < len(rows[1].filled)
    if is_title or any(label.fit(language) for label in labels) or _are_codes_words(rows, labels, is_known):
        return []
    # One name alone may be a word, as "anglais" and "hi-fi" are.
    if labels[0].language and labels[0].is_term and not (labels[0].is_code or first.islower() or is_known(first)):
        return named_languages(labels, (language,)) or [labels[0].language]
    return named_languages(labels, (language,))


def _are_codes_words(rows: list[Row], labels: list[Label], is_known: Callable[[str], bool]) -> bool:
    """Returns whether a first row such as `to, en` is a word and its translation, going by the words below it."""
    if len(labels) < 2 or not (labels[0].is_code and labels[1].is_code):
        return False
    sample = rows[:50]
    first, second = (sum(row.cell(n).isalpha() and is_known(row.cell(n)) for row in sample) for n in (0, 1))
    return first > max(second, _RUNNING_SHARE * len(sample))


def _is_running_list(rows: list[Row], is_known: Callable[[str], bool]) -> bool:
    """Returns whether the rows are words with marks between them. A table's other columns repeat, or are foreign."""
    sample = [row.filled for row in rows[:200] if row.filled]
    if not sample or 2 * sum(len(cells) >= _RUNNING_WORDS for cells in sample) < len(sample):
        return False
    # The rest of a longer line has been cut off.
    if any(len(row.cells) >= MAX_COLUMNS for row in rows):
        return False
    others = [cell for cells in sample for cell in cells[1:]]
    known = {cell for cell in others if any(map(str.isalpha, cell)) and is_known(cell)}
    return len(known) >= _RUNNING_SHARE * len(others)


def _as_lines(file: TableFile) -> TableFile:
    """Returns a list that was typed in a word processor as a text file, and any other file as it is."""
    if file.content.startswith(b"%PDF-"):
        raise _no_word_list(file, "a PDF")
    if not file.content.startswith(ZIP_MAGIC):
        return file
    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            if office.office_kind(archive) is None:
                return file
            if (
                sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml"))
                > _DOCUMENT_XML_BYTES
            ):
                raise _no_word_list(file, "a long document")
            if office.has_tables(archive, file.name):
                raise _no_word_list(file, "a document with a table")
        lines = list(office.paragraphs(io.BytesIO(file.content), file.name))
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(f"{file.name}: not a readable .xlsx workbook or document; save it again, or as CSV") from error
    if 2 * sum(len(line.split()) > _TERM_WORDS for line in lines) > sum(map(bool, lines)):
        raise _no_word_list(file, "a document of sentences")
    return TableFile(file.name, "\n".join(lines).encode(), "utf-8", file.served)


def _no_word_list(file: TableFile, what: str) -> InputError:
    return InputError(
        f"{file.name}: {what}, not a word list; copy the words into a text file or a workbook, one on each line",
        code="not-a-word-list",
        command="for a document's own terms, use `wordbridge add --text` and then --terms",
    )


def _of_segments(file: TableFile, language: str, progress: Progress) -> list[str]:
    segments = BilingualFile.of_bytes(file.content, file.name, language, encoding=file.encoding)
    for note in segments.notes:
        progress.note(note)
    words = [length_checked(file, segment.line, segment.source) for segment in segments]
    if not words:
        raise InputError(f"{file.name}: no terms of {language}; check the file's language codes")
    return list(dict.fromkeys(words))


def _cells(rows: list[Row], column: int) -> list[tuple[Row, str]]:
    """Returns each row with its cell of this column, without the numbers of "1 house", "2 water"."""
    cells = [formula_unescaped(row.cells[column]) for row in rows]
    if len(cells) > 2 and all(cell.startswith(f"{number} ") for number, cell in enumerate(cells, 1)):
        cells = [cell.partition(" ")[2].strip() for cell in cells]
    return list(zip(rows, cells, strict=True))


def _are_columns(words: list[str], is_known: Callable[[str], bool]) -> bool:
    """Returns whether the lines are columns with spaces between them, and not phrases.

    In a list of phrases, the last words are in this language too.
    """
    sample = words[:200]
    return sum(is_known(last) and last.isalpha() for last in (word.split()[-1] for word in sample)) < 0.8 * len(sample)


def _of_entries(file: TableFile, language: str) -> list[str]:
    concepts = read_concepts(file)
    (labels,) = chosen_labels(concepts, language)
    words = [
        length_checked(file, number, term.text)
        for number, concept in enumerate(concepts, 1)
        for name in labels
        for term in concept.terms.get(name, ())
    ]
    if not words:
        raise InputError(f"{file.name}: no terms of {language}; check the file's language codes")
    return list(dict.fromkeys(words))


def read_groups(file: TableFile, language: str, progress: Progress = SILENT) -> list[tuple[str, str]]:
    """Reads a list of words, each with the name of its group."""
    rows, delimiter = pair_rows(file, lambda rows: _group_header(rows, language), progress)
    if header := _group_header(rows, language):
        place, left, right = header
        rows = rows[place + 1 :]
    else:
        left = first_column(rows, 2)
        right = left + 1
    if delimiter == " ":
        rows = without_ambiguous_spaces(file, rows, progress)
    groups = [
        (length_checked(file, row.line, formula_unescaped(row.cell(left))), group)
        for row in rows
        if row.cell(left)
        for group in alternatives(row.cell(right), "", "list") or ()
    ]
    if not groups:
        raise InputError(f"{file.name}, line 1: no words with a group; put two columns on each line")
    return groups


def _group_header(rows: list[Row], language: str) -> tuple[int, int, int] | None:
    """Returns the place of the header among the rows, the column of the words, and that of the groups."""
    for place, row in enumerate(rows[:SEARCHED_ROWS]):
        labels = _labels(row, language)
        groups = [column for column, label in enumerate(labels) if label.words in _GROUP_HEADINGS]
        if groups and (words := word_columns(labels, language)):
            return place, words[0], groups[0]
    return None
