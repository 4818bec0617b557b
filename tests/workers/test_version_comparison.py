"""What a run takes from the served version, and when it takes that version's place."""

import random
import re
import shutil
import time

import pytest

from support import worlds
from support.running import cli, cli_json, refusal, serving, train
from wordbridge import training
from wordbridge.errors import NotServedError
from wordbridge.store.manifests import PairManifest
from wordbridge.translate import Translator, WordbridgeError

QUICK = "train", "en", "el", "--method", "vecmap"


def first(store, src, tgt, word):
    translations = Translator.open(src, tgt, store.home).translate(word).translations
    return translations[0].word if translations and translations[0].origin == "dictionary" else None


@pytest.fixture
def seeds(world):
    return worlds.pairs(world.en, world.el, range(400))


def test_the_served_dictionary_is_carried_on_in_either_direction(world, own_store, seeds, tmp_path):
    word, forbidden = world.en.word(500), world.el.word(500)
    rows = [("en", "el", "status"), *((*pair, "approved") for pair in seeds), ("own term", "όρος", "approved")]
    path = tmp_path / "d.tsv"
    path.write_text("".join("\t".join(row) + "\n" for row in [*rows, (word, forbidden, "forbidden")]))
    cli(own_store, *QUICK, "--dictionary", path)
    for names in (("en", "el"), ("el", "en")):
        assert "d.tsv is carried on" in cli(own_store, "train", *names, "--method", "vecmap").stderr
        assert first(own_store, "en", "el", "own term") == "όρος"
        assert forbidden not in cli(own_store, "translate", "en", "el", word).stdout.split()
    assert "needs a dictionary" in refusal(own_store, *QUICK, "--no-dictionary")


def test_again_takes_the_served_settings_under_those_that_are_given(own_store):
    cli(own_store, "train", "en", "el", "--again", "--seed", 7)
    settings = PairManifest.of(own_store.pair("en", "el")).settings
    assert (settings["method"], settings["pivots"], settings["seed"]) == ("vecmap", 300, 7)
    training.train("en", "el", again=True, seed=0, home=own_store.home)
    assert PairManifest.of(own_store.pair("en", "el")).settings == settings | {"seed": 0}
    assert "has not been trained" in refusal(own_store, "train", "ru", "el", "--again")


@pytest.fixture
def half_wrong(world, tmp_path):
    rows = [(source, world.seeds[place - 40 * (place % 2)][1]) for place, (source, _) in enumerate(world.seeds)]
    return worlds.write_pairs(tmp_path / "half-wrong.tsv", rows)


@pytest.mark.parametrize("tested", [False, True])
def test_a_clearly_worse_version_is_kept_but_not_served(world, own_store, half_wrong, tested):
    served, flags = own_store.pair("en", "ru").id, ["--test", world.test_file] * tested
    command = "train", "en", "ru", "--method", "least-squares", "--dictionary", half_wrong, *flags
    error = cli(own_store, *command, code=1).stderr.splitlines()[-1]
    kind = "test" if tested else "held-out"
    kept = re.search(f"version (v2-\\w+) is kept, but not served.*clearly worse.* {served}: on .* {kind} words", error)[
        1
    ]
    assert own_store.pair("en", "ru").id == served and f"rollback en ru --to {kept}" in error
    cli(own_store, *command, "--force" if tested else "--no-if-better")
    assert served in cli(own_store, "rollback", "en", "ru").stdout


def test_a_lower_verdict_is_not_served_but_only_on_the_same_evidence(world, own_store, seeds):
    rows = random.Random(0).sample(seeds, 400)
    rows[360:] = [(source, rows[place - 1][1]) for place, (source, _) in enumerate(rows[360:], 360)]
    with pytest.raises(NotServedError, match="verdict is doubtful, where that version's is good"):
        training.train("en", "el", rows, method="vecmap", home=own_store.home)
    unsupervised = PairManifest.of(train(own_store, "en", "el", method="self-learning"))
    trained = training.train("en", "el", rows, method="vecmap", home=own_store.home)
    assert (unsupervised.verdict.status, trained.verdict) == ("good", "doubtful")
    assert "could not be compared" in " ".join(trained.notes)
    # What was withheld stays so when the dictionary is carried on, until a reviewer approves it.
    cli(own_store, "glossary", "approve", "en", "el", *rows[390])
    cli(own_store, *QUICK)
    assert [first(own_store, "en", "el", rows[place][0]) for place in (0, 380, 390)] == [rows[0][1], None, rows[390][1]]


def test_a_replaced_language_ends_a_versions_dictionary_and_its_rivalry(world, own_store, seeds):
    world.el.add(own_store, "el", replace=True)
    refused = cli(own_store, *QUICK, code=1).stderr
    assert "is not carried on" in refused and "--again" in refused
    cli(own_store, "train", "en", "el", "--again")
    assert PairManifest.of(own_store.pair("en", "el")).succession is None
    assert first(own_store, "en", "el", seeds[0][0]) == seeds[0][1]


def test_the_terms_and_sentences_of_replaced_documents_are_refused(subject, store, request):
    shutil.copytree(request.config.rootpath / "tests/stores/format-2-full", store.home)
    word = cli(store, "induce", "xa", "xb", "--terms", "--top", 1).stdout.split("\t")[0]
    advice = refusal(store, "add", "xa", "--text", subject.folders[0])
    assert advice.index("another --project") < advice.index("--replace")
    cli(store, "add", "xa", "--text", subject.folders[0] / "one.txt", "--replace")
    for asked in (("induce", "--terms"), ("induce",), ("translate", word, "--examples")):
        assert "xa has been replaced" in refusal(store, asked[0], "xa", "xb", *asked[1:])
    assert "xa has been replaced" in refusal(store, "translate", "xb", "xa", "a", "--examples")
    assert cli(store, "translate", "xa", "xb", word).stdout
    cli(store, "rollback", "xa")
    assert cli(store, "induce", "xa", "xb", "--terms").stdout


def test_a_space_merges_its_dictionaries_withholds_misaligned_rows_and_declines_a_worse_fit(world, own_store):
    def align(pairs=None, **options):
        return training.align("all", ["ru", "el"], pairs and {("ru", "el"): pairs}, home=own_store.home, **options)

    gold = random.Random(0).sample(worlds.pairs(world.ru, world.el, range(400)), 400)
    misaligned = [(source, gold[place - 1][1]) for place, (source, _) in enumerate(gold) if place >= 340]
    align([*gold[:300], ("своё", "δικό")])
    served = align(gold[300:340] + misaligned).version
    answers = [first(own_store, "ru", "el", word) for word in ("своё", gold[0][0], gold[310][0], misaligned[30][0])]
    assert answers == ["δικό", gold[0][1], gold[310][1], None]
    with pytest.raises(WordbridgeError, match=r"kept, but not served.*doubtful, where it was good"):
        align([(target, source) for target, source in misaligned], refit=True)
    assert own_store.space("all").id == served and len(cli_json(own_store, "versions", "all")["space all"]) == 3


def test_a_job_names_the_version_that_it_kept_and_gives_one_figure_for_its_progress(own_store, half_wrong):
    with serving(own_store) as server:
        asked = {"src": "en", "tgt": "ru", "method": "least-squares", "dictionary": server.upload(half_wrong)}
        location, seen = server.job("train", **asked), []
        while not (job := server.get(location).json())["finished"]:
            seen.append(job["progress"])
            time.sleep(0.01)
    assert (job["state"], job["cause"]["code"], job["version"][:2]) == ("failed", "not-served", "v2")
    assert "wordbridge" not in job["error"] and seen == sorted(seen) and len(set(seen)) > 2
