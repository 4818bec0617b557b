"""`check`."""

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
    from wordbridge.terminology.findings import FindingKey

FAILED_STATUS, FINDINGS_STATUS = 1, 3
_PASSED_OVER_NAMES = 5


@click.command()
@options.pair
@click.argument("paths", metavar="PATH [PATH]...", nargs=-1, required=True, type=options.FILE)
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
    tgt: str,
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
    """
    from wordbridge.flows.checked_paths import CheckedPaths
    from wordbridge.flows.reading import Cap
    from wordbridge.terminology import baselines, reports

    chosen: Any = chosen_format(form, output, ("jsonl", "xlsx"), "text")
    progress, cap = TerminalProgress(), Cap(document_seconds, document_megabytes)
    known = baselines.read_baseline(baseline, src, tgt) if baseline and not write_baseline else frozenset()
    run = _new_check(store, src, tgt, glossary, reading, encoding, known, progress)
    inputs = CheckedPaths(list(map(or_standard_input, paths)), src, tgt, encoding, progress, cap, ignored=glossary)
    findings = inputs.findings(run)
    recorded = list(findings) if write_baseline else []
    if not write_baseline or output or form:
        pieces = reports.report(run, recorded or findings, chosen, inputs.only_file, fail_on == "any")
        write_pieces(pieces, output)

    _say([*reports.unmatched_lines(run), *run.warnings, *_passed_over(inputs.passed_over)])
    if len(run.failures) == 1 and not run.checked:  # A refusal is one line.
        raise InputError(f"{str(run.failures[0]).rstrip('.')}. {reports.coverage(run)}")
    _say([reports.coverage(run)])
    if (output or chosen != "text") and not run.is_all_clear_false:
        _say([reports.summary(run)])
    if failures := run.failures:
        _say(f"Error: {one}" for one in failures)
        if write_baseline:
            _say(["No baseline was written."])
        click.get_current_context().exit(FAILED_STATUS)
    if write_baseline:
        # With the dismissed ones, so that a run with no store leaves them out too.
        baselines.write_baseline(write_baseline, src, tgt, [one.key for one in (*recorded, *run.dismissed)])
        _say([f"Recorded {reports.counted(len(recorded) + len(run.dismissed), 'finding')} in {write_baseline}."])
    elif run.forbidden or (run.count and fail_on == "any"):
        click.get_current_context().exit(FINDINGS_STATUS)


def _new_check(
    store: Store,
    src: str,
    tgt: str,
    glossary: Path | None,
    reading: Reading,
    encoding: str,
    baseline: "frozenset[FindingKey]",
    progress: Progress,
) -> "Check":
    from wordbridge.formats.tables import TableFile
    from wordbridge.terminology.checking import Check
    from wordbridge.translate.catalog import Catalog
    from wordbridge.translate.termbases import termbase_of_file

    if glossary:
        termbase = termbase_of_file(TableFile.read(glossary, encoding), src, tgt, reading, progress)
        return Check(termbase, baseline=baseline)
    if reading != Reading():
        raise InputError("the flags about columns are for a termbase file; add --glossary FILE")
    return Catalog(store).termbase(src, tgt).new_check(baseline)


def _passed_over(names: list[str]) -> list[str]:
    if not names:
        return []
    more = f" and {len(names) - _PASSED_OVER_NAMES:,} more" if len(names) > _PASSED_OVER_NAMES else ""
    return [f"Passed over, as they hold no translations of this pair: {', '.join(names[:_PASSED_OVER_NAMES])}{more}."]


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line, err=True)


COMMANDS = [check]
