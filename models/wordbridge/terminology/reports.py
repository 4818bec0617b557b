"""Writes a check's findings for a reader, a program, a spreadsheet or GitHub."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

import orjson

from wordbridge.formats.rows import Cells
from wordbridge.terminology.checking import Check
from wordbridge.terminology.findings import Finding, TermUses

ReportFormat = Literal["text", "jsonl", "xlsx", "github"]
_WIDTHS = {"segment": 10, "id": 10, "problem": 11, "term": 24, "expected": 24, "found": 20, "source": 60, "target": 60}
_SHOWN_UNMATCHED, _SHOWN_LETTERS = 20, 100


def report(
    check: Check, findings: Iterable[Finding], form: ReportFormat, only_file: str | None, fails_on_missing: bool = True
) -> Iterator[bytes]:
    """Yields the findings as they are made. The text and the workbook then give each term's share of right uses.

    `only_file` is the translated file, where there is just one. Its findings do not name it.
    """
    if form == "jsonl":
        return (orjson.dumps(finding, option=orjson.OPT_APPEND_NEWLINE) for finding in findings)
    if form == "xlsx":
        rows = [vars(one) for one in findings]
        return workbook(rows, check.terms, has_files=only_file is None)
    if form == "github":
        lines = (_annotation(one, only_file, fails_on_missing or one.problem == "forbidden") for one in findings)
        return (f"{line}\n".encode(errors="replace") for line in lines)
    return (f"{line}\n".encode(errors="replace") for line in _lines(check, findings))


class LanguageCheck(NamedTuple):
    """The check of one target language, with the other arguments of `report`."""

    language: str
    check: Check
    findings: Iterable[Finding]
    only_file: str | None


def joint_report(parts: Sequence[LanguageCheck], form: ReportFormat, fails_on_missing: bool) -> Iterator[bytes]:
    """Yields one report for several target languages, in which each finding has its `language`."""
    if len(parts) > 1 and form in ("jsonl", "xlsx"):
        rows = (
            {"language": part.language, **dataclasses.asdict(one), "file": one.file or part.only_file}
            for part in parts
            for one in part.findings
        )
        if form == "jsonl":
            yield from (orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
        else:
            shares = ((part.language, *_share(one)) for part in parts for one in part.check.terms)
            yield from _book(list(rows), shares, {"language": 10}, has_files=True)
        return
    for number, part in enumerate(parts):
        if len(parts) > 1 and form == "text":
            gap = "\n" if number else ""
            yield f"{gap}== {part.language} ==\n".encode()
        yield from report(part.check, part.findings, form, part.only_file, fails_on_missing)


def workbook(findings: Iterable[Mapping[str, Any]], terms: Iterable[TermUses], has_files: bool) -> Iterator[bytes]:
    """Returns the pieces of a workbook. Each finding is given by its fields."""
    return _book(findings, map(_share, terms), {}, has_files)


def _share(term: TermUses) -> Cells:
    return term.term, term.uses, term.right, round(term.right / max(term.uses, 1), 3)


def _book(
    findings: Iterable[Mapping[str, Any]], shares: Iterable[Cells], leading: dict[str, int], has_files: bool
) -> Iterator[bytes]:
    """Returns a workbook. Both sheets begin with the `leading` columns, which are given with their widths."""
    from wordbridge.formats.report_books import ReportSheet, report_book

    columns = leading | ({"file": 24} if has_files else {}) | _WIDTHS
    fields = ({"file": None, **one, "expected": "; ".join(one["expected"])} for one in findings)
    sheets = [
        ReportSheet("findings", columns, ([one[name] for name in columns] for one in fields)),
        ReportSheet("terms", leading | {"term": 40, "uses": 10, "right": 10, "share": 10}, shares),
    ]
    return report_book(iter(sheets))


def summary(check: Check) -> str:
    findings, segments = counted(check.count, "finding"), counted(check.checked, "segment")
    left_out = {"in the baseline": check.known, "dismissed": len(check.dismissed)}
    more = ", ".join(f"{count:,} {why}" for why, count in left_out.items() if count)
    return f"{findings} in {segments}; {check.untranslated:,} untranslated." + (f" Left out: {more}." if more else "")


def coverage(check: Check) -> str:
    """Says how much was checked."""
    files, segments = counted(len(check.files), "file"), counted(check.checked, "segment")
    return f"Checked {files}, {segments} and {counted(check.uses, 'use')} of terms."


def unmatched_lines(check: Check) -> Iterator[str]:
    for one in check.unmatched[:_SHOWN_UNMATCHED]:
        place = f"{one.file}, " if one.file else ""
        side = "the original" if one.side == "source" else "the translation"
        text = one.text if len(one.text) <= _SHOWN_LETTERS else f"{one.text[:_SHOWN_LETTERS]}…"
        yield f"No counterpart, so not checked: {place}paragraph {one.paragraph} of {side}: {text}"
    if (more := len(check.unmatched) - _SHOWN_UNMATCHED) > 0:
        yield f"… and {more:,} more with no counterpart."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def _message(finding: Finding) -> str:
    expected = f"expected {' or '.join(finding.expected)}" if finding.expected else "it has no approved translation"
    used = f"{finding.found} is used; " if finding.found else ""
    return f"{finding.problem}: {finding.term}: {used}{expected}"


def _lines(check: Check, findings: Iterable[Finding]) -> Iterator[str]:
    for one in findings:
        place = f"{one.file}, " if one.file else ""
        yield f"{place}segment {one.segment} (id {one.id}): {_message(one)}"
        yield f"    {one.source}\n    {one.target}\n"
    if not check.would_summary_mislead:
        yield summary(check)
    if terms := check.terms:
        yield f"\n{'right':>7} {'uses':>7} {'share':>6}  term"
        yield from (f"{one.right:>7} {one.uses:>7} {100 * one.right // one.uses:>5}%  {one.term}" for one in terms)


def _annotation(finding: Finding, only_file: str | None, is_error: bool) -> str:
    """Returns a workflow command of GitHub Actions."""
    file = finding.file or only_file
    title = f"{finding.problem} term: {finding.term}"
    named = {"file": file and PurePath(file).as_posix(), "line": finding.line, "title": title}
    properties = ",".join(f"{name}={_property(str(value))}" for name, value in named.items() if value)
    message = _escaped("\n".join([_message(finding), finding.source, finding.target]))
    return f"::{'error' if is_error else 'warning'} {properties}::{message}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _escaped(text).replace(":", "%3A").replace(",", "%2C")
