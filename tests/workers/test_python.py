"""`wordbridge.training`, as a notebook or a script uses it."""

import subprocess
import sys

import numpy as np
import pytest
from gensim.models import KeyedVectors

from support.running import cli_json
from wordbridge.training import WordbridgeError, add, evaluate, functions, train


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_it_takes_pythons_values_and_gives_what_the_command_gives(world, store, monkeypatch, platform):
    monkeypatch.setattr(functions, "sys", type("System", (), {"platform": platform}))
    keyed = KeyedVectors(16)
    keyed.add_vectors(world.ru.words, world.ru.vectors)
    assert add("en", world.en.vectors.astype(np.float64), words=world.en.words, home=store.home).words == 800
    assert add("ru", keyed, home=str(store.home)).dimensions == 16
    trained = train("en", "ru", dictionary=iter(world.seeds), test=world.test_file, method="vecmap", home=store.home)
    assert (trained.version, trained.verdict) == (store.pair("en", "ru").id, "good")
    scores = evaluate("en", "ru", dict(world.test), home=store.home)
    assert (
        scores == trained.test and scores.p_at_1 == cli_json(store, "evaluate", "en", "ru", world.test_file)["p_at_1"]
    )


def test_a_script_needs_no_main_guard(world, own_store, tmp_path):
    seeds, test, home = map(str, (world.seeds_file, world.test_file, own_store.home))
    call = f"train('en', 'ru', {seeds!r}, test={test!r}, method='cca', if_better=False, home={home!r})"
    (tmp_path / "script.py").write_text(f"from wordbridge.training import train\nprint({call}.verdict)\n")
    assert subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True).stdout == "good\n"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda home: add("xx", np.eye(3), home=home), "needs `words`"),
        (lambda home: add("xx", np.eye(3), words=["a"], home=home), "3 rows"),
        (lambda home: add("xx", [["a", "b"]], words=["a"], home=home), "real numbers"),
        (lambda home: add("xx", np.full((3, 3), np.nan), words=list("abc"), home=home), "NaN"),
        (lambda home: add("xx", "missing.vec", home=home), "No such file"),
        (lambda home: train("en", "ru", ["ab", "cd"], home=home), "pair 1 is 'ab'"),
        (lambda home: train("en", "ru", [], home=home), "no approved pair"),
        (lambda home: train("en", "ru", method="best", home=home), "method cannot be"),
        (lambda home: train("en", "ru", sead=1, home=home), "sead cannot be"),
    ],
)
def test_errors_name_their_cause(own_store, call, message):
    with pytest.raises(WordbridgeError, match=message):
        call(own_store.home)
