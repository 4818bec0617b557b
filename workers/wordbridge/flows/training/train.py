"""A whole training run: build, score, judge and publish."""

from pathlib import Path

from wordbridge.compute.device import explaining_gpu_errors
from wordbridge.evaluation.metrics import overlap_warning
from wordbridge.flows.machine import Machine
from wordbridge.flows.memories.judging import memory_manifest, memory_verdict
from wordbridge.flows.publishing import publish_pair, served_now, stop_if_failed
from wordbridge.flows.training import verdict
from wordbridge.flows.training.building import build
from wordbridge.flows.training.carrying import carried_on
from wordbridge.flows.training.faiss_process import FaissProcess
from wordbridge.flows.training.inputs import Inputs
from wordbridge.flows.training.material import Material, gather_material
from wordbridge.flows.training.reporting import estimated, held_out_reports, suspect_rows
from wordbridge.flows.training.run import Run, check_run
from wordbridge.flows.training.version_comparison import compare_with_served, not_served_error, write_held_out
from wordbridge.glossary.database import Glossary
from wordbridge.progress import Noting, Progress
from wordbridge.scores import Finding, Report, describe_suspects, verdict_of
from wordbridge.store.home import Store
from wordbridge.store.manifests import PairManifest
from wordbridge.store.shelf import Version

# The served ranking, then the two rules that papers report.
SCORED_RULES: list[tuple[str | None, int | None]] = [(None, None), ("nn", None), ("csls", None)]


def train(store: Store, run: Run, machine: Machine, progress: Progress) -> Version:
    """Trains a pair and serves the new version. Until the last step nothing outside the staging area changes."""
    progress, shelf = Noting(progress), store.pair_shelf(run.source, run.target)
    check_run(run.source, run.target, run.settings, has_dictionary=True)
    for name in (run.source, run.target):
        store.check_language_is_known(name)
    with store.changing_pair(run.source, run.target, progress), store.staging() as folder:
        served_at_start, run = served_now(shelf), carried_on(store, run, progress)
        material = gather_material(store, run, folder, progress)
        glossary = Glossary(store, run.source, run.target)
        manifest = train_model(store, run, material, glossary, folder, machine, progress)
        comparison = manifest.succession
        is_worse = bool(comparison and comparison.worse and run.options.if_better and not run.options.force)
        progress.update("publishing", 0.0)
        version = publish_pair(store, folder, manifest, served_at_start, serve=not is_worse)
    if comparison and is_worse:
        raise not_served_error(version, f"{run.source} {run.target}", comparison)
    progress.update("publishing", 1.0)
    return version


@explaining_gpu_errors()
def train_model(
    store: Store, run: Run, material: Material, glossary: Glossary, folder: Path, machine: Machine, progress: Noting
) -> PairManifest:
    """Writes a model into a version's folder, beside its memory, and returns the manifest. Raises if it has failed."""
    inputs = Inputs.of(store, run, material.languages, glossary, progress)
    inputs = inputs.without_strays().with_found_pairs(material.memory, material.segments, progress)
    if segments := inputs.segments:
        doubts = segments.findings() + segments.of_dictionary(run.dictionary)
    else:
        doubts = verdict.from_vectors(inputs.source) + verdict.from_vectors(inputs.target)
    stop_if_failed(verdict_of(doubts), run.options.force)
    with FaissProcess(machine.device != "cpu", progress) as faiss:
        manifest = _build_and_judge(inputs, doubts, machine, folder, faiss, progress)
        _complete_manifest(manifest, inputs, folder, faiss, progress)
    manifest.files = list(material.new_files)
    if run.dictionary:
        manifest.files.append(run.dictionary.origin.name)
    if material.documents.listed:
        manifest.memory = memory_manifest(material.documents, memory_verdict(material.segments))
        manifest.segments = material.segments.summary if material.segments else None
        if inputs.are_texts or inputs.has_learned_from_memory:
            manifest.learned_from = material.documents.ids
    return manifest


def _build_and_judge(
    inputs: Inputs,
    doubts: list[Finding],
    machine: Machine,
    folder: Path,
    faiss: FaissProcess,
    progress: Progress,
) -> PairManifest:
    """Builds the version in `folder`, scores and judges it, and returns the first part of its manifest."""
    run, seeds, built = inputs.run, inputs.seeds, build(inputs, machine, folder, faiss, progress)
    write_held_out(folder, built)
    held_out = [held_out_reports(built, number, one.coverage) for number, one in enumerate((seeds, seeds.reversed()))]
    if inputs.has_stand_ins and held_out[0]:
        progress.note(
            "With too few pairs of yours, the model was tested on borrowed ones, so its figures are only estimates. "
            "To measure it on your own words, give a test dictionary."
        )
        held_out = [[estimated(one, inputs.ease) for one in reports] for reports in held_out]
    test = _test_reports(inputs, folder, faiss, progress)
    suspects = suspect_rows(built, run.dictionary, seeds) if run.dictionary else []
    if suspects:
        left_out = " The maps were trained without them." if built.profile.drops_outliers else ""
        progress.note(f"{describe_suspects(suspects)}{left_out} A single row stays your answer until you reject it.")
    if strays := sorted(source for source, _ in inputs.stray_pairs):
        progress.note(
            f"{len(strays):,} pairs have a word of one language on both sides, and are not served: "
            f"{', '.join(strays[:10])}. Judge them in Review, where they come first."
        )
    if (misaligned := built.withheld_pairs - len(strays)) > 0:
        progress.note(
            f"{misaligned:,} pairs in and around rows that seem misaligned are not served. "
            "Mend the file, or judge them in Review, where they come first."
        )
    has_segments = bool(inputs.segments and inputs.segments.terms)
    if has_segments:
        found = verdict.beside_segments(inputs, held_out, test)
    else:
        served_rankings = [own[:1] + tested[:1] for own, tested in zip(held_out, test, strict=True)]
        found = verdict.findings(built, served_rankings, run.glossary_may_miss)
    return PairManifest(
        source=built.sides[0],
        target=built.sides[1],
        settings=run.settings.model_dump(),
        calibrated=built.calibrated,
        neighborhoods=built.has_neighborhoods,
        held_out=held_out[0],
        held_out_reverse=held_out[1],
        test=test[0],
        test_reverse=test[1],
        suspects=suspects,
        withheld_pairs=built.withheld_pairs,
        verdict=verdict_of(doubts + found),
    )


def _complete_manifest(
    manifest: PairManifest, inputs: Inputs, folder: Path, faiss: FaissProcess, progress: Noting
) -> None:
    """Fills in the rest of the manifest. Raises if the run has failed."""
    run = inputs.run
    assert manifest.verdict is not None
    stop_if_failed(manifest.verdict, run.options.force)
    manifest.dictionary, manifest.test_dictionary = (one.origin if one else None for one in (run.dictionary, run.test))
    manifest.succession = compare_with_served(inputs, manifest, folder, faiss)
    if manifest.succession:
        progress.note(manifest.succession.summary)
    for report in manifest.held_out + manifest.held_out_reverse + manifest.test + manifest.test_reverse:
        report.errors = []  # `evaluate` lists them; here they would make every listing large.
    manifest.made_by, manifest.notes = run.made_by, progress.notes
    manifest.seed_pairs, manifest.glossary_pairs = len(inputs.seeds.rows) - inputs.borrowed, len(inputs.approved_seeds)


def _test_reports(inputs: Inputs, folder: Path, faiss: FaissProcess, progress: Progress) -> list[list[Report]]:
    if inputs.test is None:
        return [[], []]
    golds = progress.track("scoring on the test words", (inputs.test, inputs.test.reversed()))
    names = inputs.run.source, inputs.run.target
    reports = [
        faiss.score(folder, names, source, gold, SCORED_RULES) for gold, source in zip(golds, names, strict=True)
    ]
    if reports[0][0].overlap:
        progress.note(overlap_warning(reports[0][0]))
    return reports
