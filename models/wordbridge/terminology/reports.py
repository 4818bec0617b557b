"""Writes a check's findings for a reader, a program or a spreadsheet."""

from collections.abc import Iterable, Iterator
from typing import Literal, get_args

import orjson

from wordbridge.formats.report_books import Sheet, report_book
from wordbridge.terminology.checking import Check
from wordbridge.terminology.findings import Finding

ReportFormat = Literal["text", "jsonl", "xlsx"]
REPORT_FORMATS: tuple[ReportFormat, ...] = get_args(ReportFormat)
_WIDTHS = {"segment": 10, "id": 10, "problem": 11, "term": 24, "expected": 24, "found": 20, "source": 60, "target": 60}


def report(check: Check, findings: Iterable[Finding], form: ReportFormat, has_files: bool = False) -> Iterator[bytes]:
    """Yields the findings as they are made. The text and the workbook then give each term's share of right uses."""
    if form == "jsonl":
        return (orjson.dumps(finding, option=orjson.OPT_APPEND_NEWLINE) for finding in findings)
    if form == "xlsx":
        return report_book(_sheets(check, findings, has_files))
    return (f"{line}\n".encode() for line in _lines(check, findings))


def summary(check: Check) -> str:
    findings, segments = _counted(check.count, "finding"), _counted(check.checked, "segment")
    return f"{findings} in {segments}; {check.untranslated:,} untranslated."


def _lines(check: Check, findings: Iterable[Finding]) -> Iterator[str]:
    for one in findings:
        expected = f"expected {' or '.join(one.expected)}" if one.expected else "it has no approved translation"
        used = f"{one.found} is used; " if one.found else ""
        place = f"{one.file}, " if one.file else ""
        yield f"{place}segment {one.segment} (id {one.id}): {one.problem}: {one.term}: {used}{expected}"
        yield f"    {one.source}\n    {one.target}\n"
    yield summary(check)
    if terms := check.terms:
        yield f"\n{'right':>7} {'uses':>7} {'share':>6}  term"
        yield from (f"{one.right:>7} {one.uses:>7} {100 * one.right // one.uses:>5}%  {one.term}" for one in terms)


def _sheets(check: Check, findings: Iterable[Finding], has_files: bool) -> Iterator[Sheet]:
    columns = {"file": 24, **_WIDTHS} if has_files else _WIDTHS
    fields = ({"file": one.file, **vars(one), "expected": "; ".join(one.expected)} for one in findings)
    yield Sheet("findings", columns, ([one[name] for name in columns] for one in fields))
    shares = ((one.term, one.uses, one.right, round(one.right / one.uses, 3)) for one in check.terms)
    yield Sheet("terms", {"term": 40, "uses": 10, "right": 10, "share": 10}, shares)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
