"""A whole training run: build, score, judge and publish."""

from pathlib import Path

from wordbridge.compute.device import naming_a_full_card
from wordbridge.errors import ConflictError
from wordbridge.evaluation.metrics import overlap_warning
from wordbridge.flows.machine import Machine
from wordbridge.flows.training import verdict
from wordbridge.flows.training.building import build
from wordbridge.flows.training.carrying import carried_on
from wordbridge.flows.training.faiss_process import FaissProcess
from wordbridge.flows.training.inputs import Inputs
from wordbridge.flows.training.reporting import held_out_reports, suspect_rows
from wordbridge.flows.training.run import Run
from wordbridge.flows.training.succession import compare_with_served, failed_run, not_served, write_held_out
from wordbridge.progress import Noting, Progress
from wordbridge.scores import Report, Verdict, describe_suspects
from wordbridge.store.home import Store
from wordbridge.store.manifests import PairManifest
from wordbridge.store.shelf import Version, seal

# The served ranking, then the two rules that papers report.
SCORED_RULES: list[tuple[str | None, int | None]] = [(None, None), ("nn", None), ("csls", None)]


@naming_a_full_card()
def train(store: Store, run: Run, machine: Machine, progress: Progress) -> Version:
    """Trains a pair and serves the new version. Until the last step nothing outside the staging area changes."""
    progress = Noting(progress)
    run = carried_on(store, run, progress)
    inputs = Inputs.open(store, run, progress).with_segments(progress)
    if segments := inputs.segments:
        doubts = segments.findings() + segments.of_dictionary(run.dictionary)
    else:
        doubts = verdict.from_vectors(inputs.source) + verdict.from_vectors(inputs.target)
    _stop_if_failed(run, verdict.concluded(doubts))
    with store.staging() as folder, FaissProcess(machine.device != "cpu", progress) as faiss:
        manifest = _built(inputs, doubts, machine, folder, faiss, progress)
        _complete(manifest, inputs, folder, faiss, progress)
        progress.update("publishing", 0.0)
        manifest.write_into(folder)
        seal(folder)
        with store.lock():
            if not all(language.version.folder.exists() for language in (inputs.source, inputs.target)):
                raise ConflictError("a language was replaced and pruned during the run; train again")
            shelf, succession = store.pair_shelf(run.source, run.target), manifest.succession
            if succession and succession.worse and run.if_better and not run.force:
                raise not_served(shelf.keep(folder), f"{run.source} {run.target}", succession)
            version = shelf.publish(folder)
    progress.update("publishing", 1.0)
    return version


def _built(
    inputs: Inputs,
    doubts: list[verdict.Finding],
    machine: Machine,
    folder: Path,
    faiss: FaissProcess,
    progress: Progress,
) -> PairManifest:
    """Builds the version in `folder`, scores and judges it, and returns the first part of its manifest."""
    run, seeds, built = inputs.run, inputs.seeds, build(inputs, machine, folder, faiss, progress)
    write_held_out(folder, built)
    held_out = [held_out_reports(built, number, one.coverage) for number, one in enumerate((seeds, seeds.reversed()))]
    test = _test_reports(inputs, folder, faiss, progress)
    suspects = suspect_rows(built, run.dictionary, seeds) if run.dictionary else []
    if suspects:
        left_out = " The maps were trained without them." if built.profile.drops_outliers else ""
        progress.note(f"{describe_suspects(suspects)}{left_out} A single row stays your answer until you reject it.")
    if built.withheld_pairs:
        progress.note(
            f"{built.withheld_pairs:,} pairs in and around rows that seem to have slipped are not served. "
            "Mend the file, or judge them in Review, where they come first."
        )
    has_segments = bool(inputs.segments and inputs.segments.terms)
    if has_segments:
        found = verdict.beside_segments(inputs, held_out, test)
    else:
        served_rankings = [own[:1] + tested[:1] for own, tested in zip(held_out, test, strict=True)]
        found = verdict.findings(built, served_rankings, run.dictionary_may_miss)
    return PairManifest(
        source=built.sides[0],
        target=built.sides[1],
        settings=run.settings.model_dump(),
        dictionary=None,
        seed_pairs=0,
        calibrated=built.calibrated or has_segments,
        segments=inputs.segments.summary if inputs.segments else None,
        neighborhoods=built.has_neighborhoods,
        held_out=held_out[0],
        held_out_reverse=held_out[1],
        test=test[0],
        test_reverse=test[1],
        suspects=suspects,
        withheld_pairs=built.withheld_pairs,
        verdict=verdict.concluded(doubts + found),
    )


def _complete(manifest: PairManifest, inputs: Inputs, folder: Path, faiss: FaissProcess, progress: Noting) -> None:
    """Fills in the rest of the manifest. Raises if the run has failed."""
    run = inputs.run
    assert manifest.verdict is not None
    _stop_if_failed(run, manifest.verdict)
    manifest.dictionary, manifest.test_dictionary = (one.origin if one else None for one in (run.dictionary, run.test))
    manifest.succession = compare_with_served(inputs, manifest, folder, faiss)
    if manifest.succession:
        progress.note(manifest.succession.summary)
    for report in manifest.held_out + manifest.held_out_reverse + manifest.test + manifest.test_reverse:
        report.errors = []  # `evaluate` lists them; here they would swell every listing.
    manifest.made_by, manifest.notes = run.made_by, progress.notes
    manifest.seed_pairs, manifest.glossary_pairs = len(inputs.seeds.rows) - inputs.borrowed, len(inputs.vouched)


def _test_reports(inputs: Inputs, folder: Path, faiss: FaissProcess, progress: Progress) -> list[list[Report]]:
    if inputs.test is None:
        return [[], []]
    golds = progress.track("scoring on the test words", (inputs.test, inputs.test.reversed()))
    reports = [faiss.score(folder, number, gold, SCORED_RULES) for number, gold in enumerate(golds)]
    if reports[0][0].overlap:
        progress.note(overlap_warning(reports[0][0]))
    return reports


def _stop_if_failed(run: Run, judged: Verdict) -> None:
    if judged.status == "failed" and not run.force:
        raise failed_run(judged.reasons)
