"""The `check` command."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wordbridge.cli import options
from wordbridge.cli.opening import or_standard_input
from wordbridge.cli.options import option
from wordbridge.cli.output import TerminalProgress
from wordbridge.cli.saving import chosen_format, write_pieces
from wordbridge.errors import InputError
from wordbridge.formats.dictionaries import Reading
from wordbridge.progress import Progress
from wordbridge.store.home import Store

if TYPE_CHECKING:
    from wordbridge.terminology.checking import Check
    from wordbridge.terminology.reports import LanguageCheck

FAILED_STATUS, FINDINGS_STATUS = 1, 3
_SHOWN_SKIPPED_NAMES = 5


@click.command()
@options.pairs
@options.paths_argument("PATH [PATH]...")
@option("--glossary", type=options.FILE, help="Check against this termbase file. No store is needed.")
@option("--baseline", type=options.FILE, help="Report only the findings that this file does not have.")
@option("--write-baseline", type=options.FILE, help="Record today's findings in this file, and exit with 0.")
@option(
    "--fail-on",
    type=click.Choice(["any", "forbidden"]),
    default="any",
    help="With forbidden, a missing term only warns.",
)
@options.output_as(["text", "jsonl", "xlsx", "github"])
@options.together(options.reading, options.document_cap, options.encoding, options.store)
def check(
    src: str,
    targets: list[str],
    paths: tuple[Path, ...],
    glossary: Path | None,
    baseline: Path | None,
    write_baseline: Path | None,
    fail_on: str,
    output: Path | None,
    form: str | None,
    reading: Reading,
    encoding: str,
    store: Store,
    document_seconds: float,
    document_megabytes: int,
) -> None:
    """Check a translation against the glossary.

    Give translation files or folders of them, or else an original and its translation. It exits with 3 if there are
    findings, and with 1 if something could not be checked. The flags about columns are for the file of --glossary.

    With several targets, such as de,es,ru, each language's files are checked against its own glossary.
    """
    from wordbridge.flows.bilingual_inputs import paths_by_target
    from wordbridge.flows.checked_paths import CheckedPaths
    from wordbridge.flows.reading import Cap
    from wordbridge.terminology import baselines, reports

    chosen: Any = chosen_format(form, output, ("jsonl", "xlsx"), "text")
    progress, cap = TerminalProgress(), Cap(document_seconds, document_megabytes)
    own_paths = paths_by_target(list(map(or_standard_input, paths)), src, targets, encoding)
    # Every glossary is opened before the first finding is written.
    parts, passed_over = [], []
    known = None if write_baseline else baseline
    for tgt, run in _new_checks(store, src, targets, glossary, reading, encoding, known, progress).items():
        inputs = CheckedPaths(own_paths[tgt], src, tgt, encoding, progress, cap, ignored=glossary)
        parts.append(reports.LanguageCheck(tgt, run, inputs.findings(run), inputs.only_file))
        passed_over.append(dict.fromkeys(inputs.passed_over))
    if write_baseline:
        parts = [part._replace(findings=list(part.findings)) for part in parts]
    if not write_baseline or output or form:
        write_pieces(reports.joint_report(parts, chosen, fail_on == "any"), output)

    unread = [name for name in passed_over[0] if all(name in names for names in passed_over)]
    _print_conclusion(parts, unread, with_summary=bool(output or chosen != "text"))
    if any(part.check.failures for part in parts):
        if write_baseline:
            _print_notes(["No baseline was written."])
        click.get_current_context().exit(FAILED_STATUS)
    if write_baseline:
        # Dismissed findings are recorded too, so that a run with no store also leaves them out.
        keys = {part.language: [one.key for one in (*part.findings, *part.check.dismissed)] for part in parts}
        for tgt, own in keys.items():
            baselines.write_baseline(write_baseline, src, tgt, own)
        _print_notes([f"Recorded {reports.counted(sum(map(len, keys.values())), 'finding')} in {write_baseline}."])
    elif any(part.check.forbidden or (part.check.count and fail_on == "any") for part in parts):
        click.get_current_context().exit(FINDINGS_STATUS)


def _print_conclusion(parts: "list[LanguageCheck]", passed_over: list[str], with_summary: bool) -> None:
    """Says how much was checked in each language, and what could not be."""
    from wordbridge.terminology import reports

    _print_notes(_skipped_files_note(passed_over))
    for part in parts:
        run = part.check
        lead = f"{part.language}: " if len(parts) > 1 else ""
        _print_notes(lead + line for line in (*reports.unmatched_lines(run), *run.warnings))
        if len(parts) == len(run.failures) == 1 and not run.checked:  # A refusal is one line.
            raise InputError(f"{str(run.failures[0]).rstrip('.')}. {reports.coverage(run)}")
        _print_notes([lead + reports.coverage(run)])
        if with_summary and not run.would_summary_mislead:
            _print_notes([lead + reports.summary(run)])
        _print_notes(f"Error: {lead}{one}" for one in run.failures)


def _new_checks(
    store: Store,
    src: str,
    targets: list[str],
    glossary: Path | None,
    reading: Reading,
    encoding: str,
    baseline: Path | None,
    progress: Progress,
) -> "dict[str, Check]":
    """Returns a check for each target language, against the termbase file or else the store's glossary."""
    from wordbridge.formats.tables import TableFile
    from wordbridge.glossary.multilingual_import import readings_by_target
    from wordbridge.terminology.baselines import read_baseline
    from wordbridge.terminology.checking import Check
    from wordbridge.translate.catalog import Catalog
    from wordbridge.translate.termbase_follower import termbase_of_file

    known = {tgt: read_baseline(baseline, src, tgt) if baseline else frozenset() for tgt in targets}
    if glossary:
        file = TableFile.read(glossary, encoding)
        return {
            tgt: Check(termbase_of_file(file, src, tgt, own, progress), baseline=known[tgt])
            for tgt, own in readings_by_target(file, src, targets, reading).items()
        }
    if reading != Reading():
        raise InputError("the flags about columns are for a termbase file; add --glossary FILE")
    return {tgt: Catalog(store).termbase(src, tgt).new_check(known[tgt]) for tgt in targets}


def _skipped_files_note(names: list[str]) -> list[str]:
    if not names:
        return []
    more = f" and {len(names) - _SHOWN_SKIPPED_NAMES:,} more" if len(names) > _SHOWN_SKIPPED_NAMES else ""
    return [f"Passed over, as they hold no translations of this pair: {', '.join(names[:_SHOWN_SKIPPED_NAMES])}{more}."]


def _print_notes(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line, err=True)


COMMANDS = [check]
