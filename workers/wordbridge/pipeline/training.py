"""A whole training run: build, score, judge and publish."""

from wordbridge.errors import ConflictError, FailedRunError
from wordbridge.evaluation.metrics import overlap_warning
from wordbridge.pipeline.building import Inputs, build
from wordbridge.pipeline.faiss_process import FaissProcess
from wordbridge.pipeline.inputs import Machine, Run
from wordbridge.pipeline.verdict import judge
from wordbridge.progress import Noting, Progress
from wordbridge.store.home import Store
from wordbridge.store.shelf import Version, seal

# The served ranking, then the two rules that papers report.
SCORED_RULES: list[tuple[str | None, int | None]] = [(None, None), ("nn", None), ("csls", None)]


def train(store: Store, run: Run, machine: Machine, progress: Progress, force: bool = False) -> Version:
    """Until the last step nothing outside the staging area changes."""
    progress = noting = Noting(progress)
    inputs = Inputs.open(store, run, progress)
    with store.staging() as folder, FaissProcess(gpu=machine.device != "cpu") as faiss:
        built = build(inputs, machine, folder, faiss, progress)
        manifest = built.manifest
        if run.test and inputs.test:
            progress.update("scoring on the test words", 0.0)
            manifest.test, manifest.test_dictionary = faiss.score(folder, inputs.test, SCORED_RULES), run.test.origin
            progress.update("scoring on the test words", 1.0)
            if manifest.test[0].overlap:
                progress.note(overlap_warning(manifest.test[0]))
        verdict = manifest.verdict = judge(built.problem, built.map, manifest.held_out[:1] + manifest.test[:1])
        if verdict.status == "failed" and not force:
            raise FailedRunError(
                " ".join(["the run failed, so nothing was published (--force publishes anyway).", *verdict.reasons])
            )
        for report in manifest.held_out + manifest.test:
            report.errors = []  # `evaluate` lists them; here they would swell every listing.
        manifest.notes = noting.notes
        progress.update("publishing", 0.0)
        manifest.write_into(folder)
        seal(folder)
        with store.lock():
            if not all(language.version.folder.exists() for language in (inputs.source, inputs.target)):
                raise ConflictError("a language was replaced and pruned during the run; train again")
            version = store.pair_shelf(run.source, run.target).publish(folder)
    progress.update("publishing", 1.0)
    return version
