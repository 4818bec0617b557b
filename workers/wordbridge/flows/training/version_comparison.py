"""Compares a new version with the one that is served."""

import json
from collections.abc import Mapping
from pathlib import Path

from wordbridge.errors import DamagedError, NotServedError
from wordbridge.evaluation.paired import SIGNIFICANT, sign_test
from wordbridge.flows.training import verdict
from wordbridge.flows.training.building import Build
from wordbridge.flows.training.faiss_process import FaissProcess
from wordbridge.flows.training.inputs import Inputs
from wordbridge.flows.training.reporting import held_out_outcomes
from wordbridge.scores import Status, Succession, is_lower, verdict_of
from wordbridge.store import side
from wordbridge.store.manifests import PairManifest, SpaceManifest
from wordbridge.store.migrations.versions import read_held_out
from wordbridge.store.pins import replaced_languages
from wordbridge.store.shelf import Shelf, Version

Results = Mapping[str, bool]  # For each word, whether its first answer is right.


def write_held_out(folder: Path, build: Build) -> None:
    """Writes each held-out word's result, for the comparison with the next version."""
    for number, name in enumerate(side.SIDES):
        answers = build.held_out[number].get("default")
        outcomes = held_out_outcomes(build, number, answers) if answers else []
        (folder / name / side.HELD_OUT).write_text(json.dumps({one.word: one.rank == 1 for one in outcomes}))


def comparable_version(shelf: Shelf, kind: type[PairManifest | SpaceManifest]) -> Version | None:
    """Returns the served version, unless it is damaged or one of its languages has been replaced."""
    try:
        served = shelf.current()
        if served and served.is_sound() and not replaced_languages(served, kind.of(served).pins):
            return served
    except DamagedError:
        pass
    return None


def compare_with_served(inputs: Inputs, manifest: PairManifest, folder: Path, faiss: FaissProcess) -> Succession | None:
    """Returns how a new version compares with the served one, or None if there is none to compare with."""
    run = inputs.run
    served = comparable_version(inputs.store.pair_shelf(run.source, run.target), PairManifest)
    if served is None:
        return None
    before = PairManifest.of(served)
    if not before.has_model:
        return None
    sides = (folder, 0), (served.folder, int(before.source.language != run.source))
    comparison = None
    if run.test:
        new = faiss.results(folder, manifest.languages, run.source, run.test.pairs)
        old = faiss.results(served.folder, before.languages, run.source, run.test.pairs)
        comparison = compare_results(served.id, "test", new, old)
    if comparison is None:
        new, old = (read_held_out(own / side.SIDES[number] / side.HELD_OUT) for own, number in sides)
        comparison = compare_results(served.id, "held-out", new, old)
    comparison = comparison or no_comparison(served.id)
    if lowered := _lowered_status(manifest, before):
        status, served_status = lowered
        comparison.worse = True
        comparison.summary += f" Its verdict is {status}, where that version's is {served_status}."
    return comparison


def compare_results(served: str, kind: str, new: Results, old: Results) -> Succession | None:
    """Compares two versions on the words that both have results for. Returns None if these words are too few."""
    words = sorted(new.keys() & old.keys())
    if len(words) < verdict.MIN_TEST_WORDS:
        return None
    now, before = ([results[word] for word in words] for results in (new, old))
    p_at_1, served_p_at_1 = (round(100 * sum(rights) / len(words), 2) for rights in (now, before))
    is_clear = sign_test(now, before) < SIGNIFICANT
    is_worse = is_clear and p_at_1 < served_p_at_1
    if is_worse:
        standing = "clearly worse than"
    elif is_clear:
        standing = "better than"
    else:
        standing = "as good as"
    return Succession(
        served=served,
        words=len(words),
        p_at_1=p_at_1,
        served_p_at_1=served_p_at_1,
        worse=is_worse,
        summary=f"It is {standing} the served version {served}: on {len(words):,} {kind} words that neither was "
        f"trained on, {p_at_1:.1f}% of first answers are right against {served_p_at_1:.1f}%.",
    )


def no_comparison(served: str) -> Succession:
    return Succession(
        served=served,
        summary=f"Its accuracy could not be compared with that of the served version {served}: they share too few "
        "unseen words.",
    )


def _lowered_status(new: PairManifest, old: PairManifest) -> tuple[Status, Status] | None:
    """Returns the new status and the old, if the new is lower on evidence that both versions have."""
    now, before = _gold_statuses(new), _gold_statuses(old)
    statuses = [(now[kind], before[kind]) for kind in now if kind in before]
    if now.keys() == before.keys() and new.verdict and old.verdict:
        statuses = [(new.verdict.status, old.verdict.status)]
    return next((both for both in statuses if is_lower(*both)), None)


def _gold_statuses(manifest: PairManifest) -> dict[str, Status]:
    """Returns what each kind of gold words alone says of a version. Each test dictionary is a kind of its own."""
    test = manifest.test_dictionary
    kinds = {
        "held-out": [manifest.held_out[:1], manifest.held_out_reverse[:1]],
        f"test {test.checksum if test else ''}": [manifest.test[:1], manifest.test_reverse[:1]],
    }
    sizes = manifest.target.words, manifest.source.words
    found = {kind: verdict.from_reports(reports, *sizes) for kind, reports in kinds.items()}
    return {kind: verdict_of(findings).status for kind, findings in found.items() if findings}


def not_served_error(version: Version, names: str, comparison: Succession) -> NotServedError:
    """Returns the error that ends a run whose version is only kept. `names` are those of its pair or space."""
    return NotServedError(
        f"version {version.id} is kept, but not served. {comparison.summary.removesuffix('.')}",
        command=f"`wordbridge rollback {names} --to {version.id}` serves it",
        request="a rollback to it serves it",
        version=version.id,
        served=comparison.served,
    )
