"""Reads a table as a dictionary: which row is its header, and what each column holds."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, partial

from wordbridge.analysis.matching import fold
from wordbridge.errors import InputError
from wordbridge.formats.cells import fingerprint, formula_unescaped
from wordbridge.formats.dictionaries.columns import (
    REJECTING,
    CellPair,
    Column,
    assign_role,
    check_named_columns,
    is_grammar,
    named_role,
)
from wordbridge.formats.dictionaries.reading import Reading, Role
from wordbridge.formats.exports import MODEL_COLUMNS, ORIGINS, TERM_COLUMNS
from wordbridge.formats.headers import (
    DESCRIBING_WORDS,
    SEARCHED_ROWS,
    Label,
    TermColumns,
    language_names,
    named_languages,
    names_other_content,
    parse_label,
    term_columns,
)
from wordbridge.formats.joined_tables import is_joined, rows_of_pair
from wordbridge.formats.layout import first_column, note_skipped, pair_rows, without_ambiguous_spaces
from wordbridge.formats.rows import ID_COLUMN, MAX_COLUMNS, Row, is_glossary
from wordbridge.formats.statuses import APPROVED_EARLIER, is_ticked, plain_meaning
from wordbridge.formats.tables import TableFile
from wordbridge.progress import Progress

_SCORE = re.compile(r"-?\d+[.,]\d+(e-?\d+)?|-?\d+e-\d+")
_MOST_LANGUAGES = 60


class DictionarySheet:
    """A table that is read as a dictionary.

    The constructor gives the columns their roles. `cell_pairs` raises if the table cannot be read.
    """

    def __init__(self, file: TableFile, languages: tuple[str, str], reading: Reading, progress: Progress) -> None:
        self._file, self._languages, self._reading, self._progress = file, languages, reading, progress
        self._label = partial(parse_label, languages=languages)
        self._tags: dict[int, dict[str, Label]] = {}
        rows, self._delimiter = pair_rows(file, lambda rows: self._named_header(rows) is not None, progress)
        if is_joined(rows):
            rows = rows_of_pair(file.name, rows, languages)
        if not is_glossary(rows):
            self._tags = self._language_columns(rows)
        place = self._header_place(rows)
        self._header = [] if place is None else rows[place].cells
        self._rows = rows if place is None else rows[place + 1 :]
        if self._rows and not is_glossary(rows) and _repeats(self._rows[0], self._header):
            self._rows = self._rows[1:]
        note_skipped(file, [row.line for row in rows[: place or 0]], "a title", progress)
        if self._delimiter == " ":
            self._rows = without_ambiguous_spaces(file, self._rows, progress)
        width = max(2, len(self._header), *{len(row.cells) for row in self._rows})
        header = self._header + [""] * (width - len(self._header))
        self._labels = self._labels_of(header)
        self.columns = [Column(number, self._text(name)) for number, name in enumerate(header, 1)]
        for place, column in enumerate(self.columns):
            column.examples = [row.cell(place)[:60] for row in self._rows[:3]]
        self._places = {name: header.index(name) for name in header}
        if (status := self._places.get("status")) is not None and ID_COLUMN in self._places:
            for row in (row for row in self._rows if row.cell(status) == APPROVED_EARLIER):
                row.cells[status] = ""
        self.is_export = is_glossary([Row(0, header)]) or {ID_COLUMN, "state"} <= self._places.keys()
        self._named = [named_role(column, reading) for column in self.columns]
        # Whether the file or the user has left no doubt of the two languages.
        self.has_sure_languages = self.is_export or {"source", "target"} <= set(self._named)
        self._problem = ""
        self._concept_ids = self._concept_column()
        self._terms = self._term_columns()
        self._assign_roles()
        # Where each term has a status of its own, only the exceptions are marked.
        self.is_termbase = self._concept_ids is not None or len(self._terms.sources + self._terms.targets) > 2

    def cell_pairs(self) -> Iterator[CellPair]:
        name = self._file.name
        check_named_columns(name, self.columns, self._reading)
        if len(self._header) >= MAX_COLUMNS:
            raise InputError(f"{name}: {MAX_COLUMNS} columns or more; delete those that these languages do not need")
        if self._problem:
            raise InputError(
                f"{name}: {self._problem}",
                code="unclear-columns",
                command=f"if it has {' and '.join(self._languages)}, name their columns, as in "
                "--column 1=source --column 2=target",
                request="if it has these two languages, say which column is the source and which the target",
            )
        found = self._of_rows() if self._concept_ids is None else self._of_concepts(self._concept_ids)
        first = next(found, None)
        if first is None:
            raise InputError(
                f"{name}, line {self._rows[0].line if self._rows else 1}: no word pairs; "
                "put two columns on each line, separated by a tab, comma, semicolon or space"
            )
        yield first
        yield from found

    def _text(self, cell: str) -> str:
        return formula_unescaped(cell) if self._delimiter else cell

    def _values(self, place: int) -> Counter[str]:
        return Counter(self._text(cell) for row in self._rows if (cell := row.cell(place)))

    def _labels_of(self, cells: list[str]) -> list[Label]:
        return [Label(()) if place in self._tags else self._label(cell) for place, cell in enumerate(cells)]

    def _language_columns(self, rows: list[Row]) -> dict[int, dict[str, Label]]:
        """Returns the columns that name each row's language, as DeepL's and IATE's do, with their values' labels."""
        wide = [row for row in rows if len(row.cells) > 2 and len(row.filled) > 2]
        if 2 * len(wide) <= len(rows):
            return {}
        body, found = wide[1:] or wide, {}
        for place in range(len(body[0].cells)):
            values = {row.cell(place) for row in body}
            if len(values) > _MOST_LANGUAGES or (place < 2 and len(values) == len(body)):
                continue
            labels, header = {value: self._label(value) for value in values}, self._label(wide[0].cell(place))
            if (
                header.language
                and not header.is_code
                and wide[0].cell(place).isalpha()
                and wide[0].cell(place) not in values
                and not header.words
            ):
                continue  # Under `English`, `cat` is a term and no code.
            is_code = all(len(value) <= 3 or re.search("[-_]", value) for value in values)
            if all(one.language and not one.words for one in labels.values()) and (is_code or len(values) < len(body)):
                found[place] = labels | {wide[0].cell(place): self._label(wide[0].cell(place))}
        # One column alone may hold any short words.
        has_own = any(one.fit(name) for labels in found.values() for one in labels.values() for name in self._languages)
        return found if has_own or len(found) > 1 else {}

    def _named_header(self, rows: list[Row]) -> int | None:
        """Returns the place of a row that names the terms' columns, or that has a name which the user gave."""
        names = {fold(name) for name in self._reading.columns if not name.isdigit()}
        for place, row in enumerate(rows[:SEARCHED_ROWS]):
            labels = self._labels_of(row.cells)
            if term_columns(labels, self._languages) or not names.isdisjoint(map(fold, row.cells)):
                return place
        return None

    def _header_place(self, rows: list[Row]) -> int | None:
        if self._reading.header is False or not rows:
            return None
        if is_glossary(rows):
            return 0
        if (place := self._named_header(rows)) is not None:
            return place
        place = next((place for place, row in enumerate(rows[:SEARCHED_ROWS]) if len(row.filled) > 1), 0)
        cells, labels = rows[place].cells, self._labels_of(rows[place].cells)
        is_monolingual = len(labels) > 1 and labels[0].is_term and labels[1].has(DESCRIBING_WORDS)
        if self._reading.header or is_monolingual or named_languages(labels, self._languages):
            return place
        # A header in words that are not known still shows by what stands around its two terms.
        left = first_column(rows[place + 1 :], 2)
        below = {fold(cell) for row in rows[place + 1 : place + 100] for cell in row.cells}
        is_over_numbers = any(cell and not any(map(str.isdigit, cell)) for cell in cells[:left])
        has_heading = any(
            names_other_content(label) and len(label.words) < 4 and fold(cell) not in below and not _is_value(label)
            for label, cell in zip(labels[left + 2 :], cells[left + 2 :], strict=True)
            if len(label.words) == 1 or "_" in cell or "speech" in label.words
        )
        return place if len(rows) > place + 1 and self._delimiter != " " and (is_over_numbers or has_heading) else None

    def _concept_column(self) -> int | None:
        """Returns the column that joins the rows of an entry, in a table with a row for each term."""
        if len(self._tags) != 1 or not self._header or "target" in self._named:
            return None
        if term_columns(self._labels, self._languages):
            return None
        for place, label in enumerate(self._labels):
            is_id = label.is_code and label.language == "id"
            if is_id or not {"id", "cid", "concept", "entry", "key"}.isdisjoint(label.words):
                values = self._values(place)
                if len(values) < values.total():
                    return place
        return None

    def _term_columns(self) -> TermColumns:
        named = TermColumns(
            *([n for n, role in enumerate(self._named) if role == side] for side in ("source", "target"))
        )
        free = [Label(()) if role else label for role, label in zip(self._named, self._labels, strict=True)]
        if self._concept_ids is not None:
            terms = named.sources or [place for place, label in enumerate(free) if label.is_term][:1]
            if not terms:
                self._problem = "it has a row for each term, but no header says which column holds the term"
            return TermColumns(terms, [])
        if named.sources and named.targets:
            return named
        if self.is_export:  # Its other columns are fields, whatever they are called.
            free = [label if place < self._places["state"] else Label(()) for place, label in enumerate(free)]
        found = term_columns(free, self._languages)
        if found is None and (named.sources or named.targets):
            return self._beside_named(named)
        if found is None:
            return self._first_columns()
        return TermColumns(named.sources or found.sources, named.targets or found.targets)

    def _beside_named(self, named: TermColumns) -> TermColumns:
        """Finds the side that the user has not named: by its header, or as the only other column."""
        language = self._languages[1] if named.sources else self._languages[0]
        free = [place for place, role in enumerate(self._named) if role is None]
        other = [place for place in free if self._labels[place].is_term and self._labels[place].fit(language)] or free
        if len(other) != 1:
            self._problem = f"nothing shows which column has the terms in {language}"
        return TermColumns(named.sources or other[:1], named.targets or other[:1])

    def _first_columns(self) -> TermColumns:
        """Takes the first two columns that are no numbers, unless something shows that they are not the terms."""
        start = first_column(self._rows, 2)
        free = [place for place in range(start, len(self.columns)) if self._named[place] is None]
        chosen = free[:2]
        if tags := named_languages(self._labels, self._languages):
            self._problem = f"its header names {language_names(tags)}, and not {' and '.join(self._languages)}"
        elif len(chosen) < 2:
            self._problem = "two columns of terms are needed"
        elif self._labels[chosen[0]].is_term and names_other_content(self._labels[chosen[1]]):
            self._problem = f"no header names the translations, and {self.columns[chosen[1]].title} does not hold any"
        elif len(free) > 2 and not self._are_scored(free[2:]):
            for place in chosen:
                values = self._values(place)
                is_kind = place in self._tags or is_grammar(values) or 4 * len(values) <= values.total() > 7
                if is_kind or names_other_content(self._labels[place]):
                    self._problem = f"no header names the terms, and {self.columns[place].title} does not hold any"
        return TermColumns([], []) if self._problem else TermColumns(chosen[:1], chosen[1:])

    def _are_scored(self, places: list[int]) -> bool:
        """Returns whether these columns after the terms are those of `induce`'s TSV, which has no header."""
        if self._header or self._delimiter != "\t" or len(places) not in (1, 3):
            return False
        scores = self._values(places[0])
        return bool(scores) and all(_SCORE.fullmatch(score) and "," not in score for score in scores)

    def _assign_roles(self) -> None:
        for place in self._terms.sources:
            self.columns[place].role = "source"
        for place in self._terms.targets:
            self.columns[place].role = "target"
        terms = {*self._terms.sources, *self._terms.targets}
        for place, column in enumerate(self.columns):
            if place not in terms:
                role, values = self._named[place] or self._fixed_role(place), self._values(place)
                assign_role(column, self._labels[place], values, len(self._rows), self._reading, role)
        rest = [n for n, column in enumerate(self.columns) if n not in terms and column.role != "status"]
        self._is_scored_list = self._are_scored(rest)
        if self._is_scored_list and not self._named[rest[0]]:
            self.columns[rest[0]].role = "ignored"
        names = [column.name for column in self.columns]
        for place, column in enumerate(self.columns):
            owner = self._owners[place]
            if column.role == "field" and owner is not None and names.count(column.name) > 1:
                column.name = f"{column.name} ({self._labels[owner].language})"

    def _fixed_role(self, place: int) -> Role | None:
        """Returns the role of a column that wordbridge wrote, or that cannot be about the pair's status."""
        name, label, owner = self.columns[place].name, self._labels[place], self._owners[place]
        is_first = self._places.get(name) == place
        if self.is_export:
            own: dict[str, Role] = {"state": "status", "note": "note", "time": "ignored", ID_COLUMN: "ignored"}
            return own.get(name, "field") if is_first else "field"
        if name == ID_COLUMN or (name in MODEL_COLUMNS + TERM_COLUMNS and self._is_from_model) or place in self._tags:
            return "ignored"
        if not name and self._terms.sources and place < min(self._terms.sources + self._terms.targets):
            return "ignored"
        if owner is not None and owner not in self._terms.sources + self._terms.targets:
            return "ignored"
        is_foreign = label.language and not any(map(label.fit, self._languages))
        return "field" if is_foreign or (label.language and label.is_term) else None

    @cached_property
    def _owners(self) -> list[int | None]:
        """For each column, the column of the term that it describes, or None if it describes the whole row."""
        chosen = {*self._terms.sources, *self._terms.targets}
        owners: list[int | None] = []
        nearest = None
        for place, label in enumerate(self._labels):
            if place in chosen or (label.language and label.is_term and label.language != "id"):
                nearest = place
            # A header that is repeated, or that names the language, belongs to the term before it.
            is_repeated = bool(label.words) and not label.language and self._labels.count(label) > 1
            is_alike = nearest is not None and label.language and label.language == self._labels[nearest].language
            is_owned = nearest != place and (is_repeated or (is_alike and nearest in chosen))
            owners.append(nearest if is_owned and not self._follows_all(place, chosen) else None)
        return owners

    def _follows_all(self, place: int, chosen: set[int]) -> bool:
        """Returns whether a column and all of its name stand after the terms, and so are about whole rows."""
        return self._labels.index(self._labels[place]) > max(chosen, default=0)

    @cached_property
    def _is_from_model(self) -> bool:
        if "origin" in self._places and not ORIGINS.isdisjoint(self._values(self._places["origin"])):
            return True
        scores = [self._values(self._places[name]) for name in ("score", "confidence") if name in self._places]
        return ID_COLUMN in self._places or any(map(_SCORE.fullmatch, (one for column in scores for one in column)))

    def _of_rows(self) -> Iterator[CellPair]:
        text, partial_rows, foreign_rows = self._text, list[int](), list[int]()
        layouts = [
            (one, other, self._describing_columns(one, other))
            for one in self._terms.sources
            for other in self._terms.targets
        ]
        about_sources = {
            (one, other): [n for n, place in enumerate(described) if self._owners[place] == one]
            for one, other, described in layouts
        }
        rejections = [n for n, column in enumerate(self.columns) if self._named[n] == column.role == "forbidden"]
        ids, time = self._places.get(ID_COLUMN), self._places.get("time")
        is_from_model = not self.is_export and (self._is_from_model or self._is_scored_list)
        marks = set(self._values(ids)) if ids is not None else set()
        is_literal = self._delimiter == " " or ("origin" in self._places and not is_from_model)
        for row in self._rows:
            way = self._way(row) if self._tags else 1
            whole = [layout for layout in layouts if row.cell(layout[0]) and row.cell(layout[1])]
            if way > 0 and not whole and self._is_ignored(row):
                whole = [layout for layout in layouts if row.cell(layout[0])][:1]
            if not (way and whole):
                skipped = partial_rows if way else foreign_rows
                skipped.append(row.line)
                continue
            for one, other, described in whole:
                source, target = (text(row.cells[one]), text(row.cell(other)))[::way]
                cells = tuple((self.columns[place], text(row.cell(place))) for place in described)
                if self.is_export:  # A row that the user has added has no time.
                    yield CellPair(
                        row.line, source, target, cells, bool(row.cell(time) or row.cell(ids)), id=row.cell(ids)
                    )
                    continue
                is_suggested = is_from_model and self._is_suggested(row, source, target, marks)
                is_edited = is_from_model and not is_suggested
                about_source = about_sources[one, other]
                yield CellPair(
                    row.line,
                    source,
                    target,
                    cells,
                    is_literal or is_suggested,
                    is_suggested,
                    is_edited,
                    row.cell(ids),
                    about_source,
                )
            for place in rejections:
                if is_ticked(cell := text(row.cell(place))) is None:
                    yield CellPair(row.line, text(row.cells[whole[0][0]]), cell, ((REJECTING, "rejected"),))
        if len(foreign_rows) == len(self._rows) > 0:
            raise InputError(
                f"{self._file.name}: no row is for {' and '.join(self._languages)}", code="other-languages"
            )
        note_skipped(self._file, partial_rows, "a title or half a pair", self._progress)
        note_skipped(self._file, foreign_rows, "being for other languages", self._progress)

    def _is_ignored(self, row: Row) -> bool:
        """Returns whether a row's status says that its source is not a term, which needs no translation."""
        return any(one.statuses.get(self._text(row.cell(place))) == "ignored" for place, one in enumerate(self.columns))

    def _describing_columns(self, *terms: int) -> list[int]:
        """Returns the columns that describe the pair of terms in these columns."""
        return [
            place
            for place, column in enumerate(self.columns)
            if column.role not in ("source", "target", "ignored") and self._owners[place] in (None, *terms)
        ]

    def _way(self, row: Row) -> int:
        """Returns 1 for a row that names the two languages, -1 if it has them the other way round, and else 0."""
        labels = [values.get(row.cell(place), Label(())) for place, values in self._tags.items()][:2]
        if len(labels) == 1:
            return int(any(map(labels[0].fit, self._languages)))
        straight, turned = (
            min(label.fit(language) for label, language in zip(labels, self._languages[::way], strict=True))
            for way in (1, -1)
        )
        return -1 if turned > straight else int(straight > 0)

    def _is_suggested(self, row: Row, source: str, target: str, marks: set[str]) -> bool:
        """Returns whether a row is as the model wrote it. One that the user has added or edited is not."""
        if self._is_scored_list:
            return True
        # Among all the marks, since a sheet may have been sorted without their column.
        if fingerprint(source, target) in marks or fingerprint(target, source) in marks:
            return True
        if row.cell(self._places.get(ID_COLUMN)):
            return False
        if "origin" in self._places:
            return row.cell(self._places["origin"]) in ORIGINS
        return any(row.cell(self._places.get(name)) for name in MODEL_COLUMNS)

    def _of_concepts(self, ids: int) -> Iterator[CellPair]:
        ((tag, labels),), term = self._tags.items(), self._terms.sources[0]
        concepts: dict[str, tuple[list[Row], list[Row]]] = {}
        for row in self._rows:
            fits = [labels.get(row.cell(tag), Label(())).fit(language) for language in self._languages]
            if any(fits) and row.cell(term) and row.cell(ids):
                concepts.setdefault(row.cell(ids), ([], []))[fits.index(max(fits))].append(row)
        described = self._describing_columns()
        for sources, targets in concepts.values():
            for one in sources:
                for other in targets:
                    cells = tuple((self.columns[n], self._text(row.cell(n))) for row in (one, other) for n in described)
                    source, target = self._text(one.cells[term]), self._text(other.cells[term])
                    yield CellPair(one.line, source, target, cells, True, about_source=range(len(described)))
        lacking = [(sources or targets)[0].line for sources, targets in concepts.values() if not (sources and targets)]
        note_skipped(self._file, lacking, "lacking one of the two languages", self._progress)


def _repeats(row: Row, header: list[str]) -> bool:
    """Returns whether a row is the lower half of a header whose cells are merged downwards."""
    return sum(bool(name) and name == row.cell(place) for place, name in enumerate(header)) > 1


def _is_value(label: Label) -> bool:
    """Returns whether a cell such as "approved" or "forbidden" may be a row's own status."""
    return plain_meaning("".join(label.words)) is not None
