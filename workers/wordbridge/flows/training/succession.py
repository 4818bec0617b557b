"""Sets a new version beside the one that is served."""

import json
from pathlib import Path

from wordbridge.errors import DamagedError
from wordbridge.evaluation.paired import SIGNIFICANT, sign_test
from wordbridge.flows.training.building import Build
from wordbridge.flows.training.faiss_process import FaissProcess
from wordbridge.flows.training.inputs import Inputs
from wordbridge.flows.training.reporting import held_out_outcomes
from wordbridge.flows.training.verdict import MIN_TEST_WORDS
from wordbridge.scores import Succession
from wordbridge.store import side
from wordbridge.store.manifests import PairManifest

Results = dict[str, bool]  # For each word, whether its first answer is right.


def write_held_out(folder: Path, build: Build) -> None:
    """Kept for the comparison with the next version."""
    for number, name in enumerate(side.SIDES):
        answers = build.held_out[number].get("default")
        outcomes = held_out_outcomes(build, number, answers) if answers else []
        (folder / name / side.HELD_OUT).write_text(json.dumps({one.word: one.rank == 1 for one in outcomes}))


def compare_with_served(inputs: Inputs, folder: Path, faiss: FaissProcess, has_held_out: bool) -> Succession | None:
    """None for a pair's first version."""
    run = inputs.run
    try:
        served = inputs.store.pair_shelf(run.source, run.target).current()
        if served is None:
            return None
        served.verify()
        number = int(PairManifest.of(served).source.language != run.source)
    except DamagedError:
        return None
    sides = (folder, 0), (served.folder, number)
    if run.test:
        new, old = (faiss.results(*one, run.test.pairs) for one in sides)
        if compared := _compared(served.id, "test", new, old):
            return compared
    new, old = (_held_out(*one) if has_held_out else {} for one in sides)
    return _compared(served.id, "held-out", new, old) or Succession(
        served=served.id,
        summary=f"It could not be compared with the served version {served.id}: they share too few unseen words. "
        "A test dictionary would give some.",
    )


def _held_out(folder: Path, number: int) -> Results:
    path = folder / side.SIDES[number] / side.HELD_OUT
    return json.loads(path.read_bytes()) if path.exists() else {}


def _compared(served: str, kind: str, new: Results, old: Results) -> Succession | None:
    words = sorted(new.keys() & old.keys())
    if len(words) < MIN_TEST_WORDS:
        return None
    now, before = ([results[word] for word in words] for results in (new, old))
    shares = [round(100 * sum(rights) / len(words), 2) for rights in (now, before)]
    is_clear = sign_test(now, before) < SIGNIFICANT
    is_worse = is_clear and shares[0] < shares[1]
    opening = (
        "Warning: it is clearly worse than" if is_worse else "It is better than" if is_clear else "It is as good as"
    )
    return Succession(
        served=served,
        words=len(words),
        p_at_1=shares[0],
        served_p_at_1=shares[1],
        worse=is_worse,
        summary=f"{opening} the served version {served}: on {len(words):,} {kind} words that neither was trained on, "
        f"{shares[0]:.1f}% of first answers are right against {shares[1]:.1f}%.",
    )
