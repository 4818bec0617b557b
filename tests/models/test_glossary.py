"""The user's own pairs: what they do to answers, and that they are never lost."""

import signal
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.running import cli, cli_json, eventually, refusal, train
from support.tbx_basic import validated
from wordbridge.errors import ConflictError
from wordbridge.formats.tables import TableFile
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.glossary.exporting import exported
from wordbridge.glossary.following import GlossaryFollower
from wordbridge.glossary.importing import ImportOptions, import_file
from wordbridge.store.home import Store
from wordbridge.translate import Translator


def words_of(answer):
    return [entry.word for entry in answer.translations]


def held(glossary):
    return {(one.source, one.target): (one.state, one.note) for one in glossary.entries()[1]}


def fields(glossary):
    return {(one.source, one.target): one.fields for one in glossary.entries()[1]}


def test_approved_come_first_and_rejected_never_in_both_directions(world, own_store):
    word = world.test[0][0]
    opened = Translator.open("en", "ru", own_store.home)
    before, plain = words_of(opened.translate(word, 21)), opened.translate(word, retrieval="csls")
    scores = cli_json(own_store, "evaluate", "en", "ru", world.test_file)
    cli(own_store, "glossary", "reject", "ru", "en", before[0].upper(), word)
    eventually(lambda: words_of(opened.translate(word, 20)) == before[1:], 2)
    cli(own_store, "glossary", "approve", "en", "ru", word, before[5].title())
    eventually(lambda: words_of(opened.translate(word, 6)) == [before[5].title(), *before[1:5], before[6]], 2)
    first = opened.translate(word).translations[0]
    assert (first.origin, first.confidence, first.cosine is None) == ("dictionary", 1, False)
    backward = Translator.open("ru", "en", own_store.home)
    assert (
        word not in words_of(backward.translate(before[0], 800)) and words_of(backward.translate(before[5]))[0] == word
    )
    assert opened.translate(word, retrieval="csls") == plain
    assert cli_json(own_store, "evaluate", "en", "ru", world.test_file) == scores


def test_terms_outside_the_vocabularies_keep_their_spelling(world, own_store):
    pairs = [*world.seeds, ("PostgreSQL", "Постгрес"), ("PARIS", "Лютеция")]
    train(own_store, "en", "ru", pairs, method="procrustes")
    cli(own_store, "glossary", "approve", "en", "ru", "user’s guide", "руководство")
    translator = Translator.open("en", "ru", own_store.home)
    for typed, matched, target in (
        ("postgresql ", "PostgreSQL", "Постгрес"),
        ("User's  guide", "user’s guide", "руководство"),
    ):
        answer = translator.translate(typed, guess=True)
        (entry,) = answer.translations
        assert (answer.status, answer.matched, entry.word, entry.score, entry.cosine) == (
            "ok",
            matched,
            target,
            None,
            None,
        )
    induced = {
        tuple(line.split("\t")[:2]) for line in cli(own_store, "induce", "en", "ru", "-k", 1).stdout.splitlines()
    }
    assert {*pairs, ("user’s guide", "руководство")} <= induced


def test_two_words_that_only_look_alike_keep_their_own_entries(own_store):
    cli(own_store, "glossary", "approve", "en", "ru", "cafe", "столовая")
    assert "столовая" not in words_of(Translator.open("en", "ru", own_store.home).translate("café"))


def test_rejections_overrule_the_dictionary_guesses_and_pivots(world, own_store):
    source, target = world.seeds[0]
    guess = words_of(Translator.open("en", "ru", own_store.home).translate("bababo", guess=True))[0]
    Glossary(own_store, "en", "ru").apply(
        [Edit(source, target, "rejected"), Edit("bababo", guess, "rejected"), Edit("middle term", "начало", "approved")]
    )
    Glossary(own_store, "en", "el").apply([Edit("middle term", end, "approved") for end in ("τέλος", "λάθος")])
    Glossary(own_store, "el", "ru").apply([Edit("λάθος", "начало", "rejected")])
    translator = Translator.open("en", "ru", own_store.home)
    assert target not in words_of(translator.translate(source, 100)) and guess not in words_of(
        translator.translate("bababo", guess=True)
    )
    assert words_of(Translator.open("ru", "el", own_store.home).translate("начало")) == ["τέλος"]


def test_it_outlives_training_rollback_and_pruning_and_is_learned_from(world, own_store):
    wrong = world.test[0][0], world.test[1][1]
    Glossary(own_store, "ru", "en").apply(
        [*(Edit(b, a, "approved") for a, b in world.seeds), Edit(*wrong[::-1], "rejected")]
    )
    assert "Verdict: good" in cli(own_store, "train", "en", "ru", "--method", "vecmap", "--no-dictionary").stdout
    cli(own_store, "glossary", "remove", "en", "ru", *world.seeds[0])
    assert Translator.open("en", "ru", own_store.home).translate(world.seeds[0][0]).translations[0].origin == "model"
    cli(own_store, "rollback", "en", "ru"), cli(own_store, "prune", "--keep", 1)
    assert "with 400 entries, is whole" in cli(own_store, "verify").stdout


def test_a_row_marked_rejected_is_neither_learned_nor_served(world, own_store, tmp_path):
    rows = [(*pair, "rejected" if number == 0 else "approved") for number, pair in enumerate(world.seeds)]
    (tmp_path / "d.csv").write_text("".join(",".join(row) + "\n" for row in [("en", "ru", "status"), *rows]))
    assert (
        "399 of 399"
        in cli(own_store, "train", "en", "ru", "--method", "cca", "--dictionary", tmp_path / "d.csv").stderr
    )
    assert rows[0][1] not in words_of(Translator.open("en", "ru", own_store.home).translate(rows[0][0]))


STEPS = st.lists(
    st.none()
    | st.lists(
        st.builds(
            Edit,
            st.sampled_from("aAb"),
            st.sampled_from("xy"),
            st.sampled_from(["approved", "rejected", "removed"]),
            st.sampled_from([None, "", "why"]),
            st.none(),
            st.none(),
        ),
        max_size=3,
    ),
    max_size=6,
)


@given(STEPS)
def test_edits_and_undoing_equal_a_stack_of_dictionaries(steps):
    with tempfile.TemporaryDirectory() as home:
        glossary, states = Glossary(Store(home), "fr", "en"), [{}]
        follower = GlossaryFollower(glossary)
        for edits in steps:
            if edits is None and len(states) > 1:
                glossary.undo(), states.pop()
            elif edits:
                glossary.apply(edits)
                new = states[-1] | {
                    edit[:2]: (edit.state, states[-1].get(edit[:2], ("", ""))[1] if edit.note is None else edit.note)
                    for edit in edits
                }
                new = {terms: value for terms, value in new.items() if value[0] != "removed"}
                states += [new] * (new != states[-1])
            follower.refresh()
            followed = {(one[1], one[0]): one[4] for bucket in follower.latest().sides[0].values() for one in bucket}
            assert held(glossary) == states[-1] and followed == {
                terms: state for terms, (state, _) in states[-1].items()
            }
        assert glossary.verify() == len(states[-1])


def test_an_undo_does_not_trample_a_later_change(store):
    glossary = Glossary(store, "en", "fr")
    first, _ = (glossary.apply([Edit("a", "b", state)]) for state in ("approved", "rejected"))
    with pytest.raises(ConflictError, match="changed since"):
        glossary.undo(first.id)


TEXT = (
    st.lists(
        st.sampled_from([*"aé中 ,;|'\"=-+@#<&1/\\", "1. ", " - ", "_x0041_", "true", "<r>", "</r>"]),
        min_size=1,
        max_size=5,
    )
    .map("".join)
    .filter(str.strip)
)


@pytest.mark.parametrize("form", ["tsv", "csv", "jsonl", "xlsx", "tbx", "tbx-2008"])
@given(
    st.lists(
        st.builds(
            Edit,
            TEXT,
            TEXT,
            st.sampled_from(["approved", "rejected"]),
            TEXT | st.sampled_from(["", "two\nlines\tand a tab"]),
            st.dictionaries(
                TEXT
                | st.sampled_from(["state", "Status", "note (pt_br)", "gender (pt-old)", "pt_br"])
                | st.sampled_from(
                    [
                        "definition",
                        "definition (pt-old)",
                        "context (pt_br)",
                        "partOfSpeech (pt-old)",
                        "xGraphic",
                        "source",
                    ]
                ),
                TEXT,
                max_size=2,
            ),
            st.none(),
        ),
        min_size=1,
        max_size=4,
    )
)
def test_a_round_trip_changes_nothing(form, edits):
    with tempfile.TemporaryDirectory() as home:
        glossary, copy = (Glossary(Store(f"{home}/{name}"), "pt_br", "pt-old") for name in "ab")
        glossary.apply(edits)
        file = TableFile("out", b"".join(exported(glossary, form)))
        if form == "tbx":
            validated(file.content)
        assert import_file(glossary, file, ImportOptions()).change.id is None
        import_file(copy, file, ImportOptions())
        assert held(copy) == held(glossary) and fields(copy) == fields(glossary)


def test_an_import_says_what_it_will_do(own_store, tmp_path):
    Glossary(own_store, "en", "ru").apply([Edit("cat", "кот", "approved", "kept"), Edit("dog", "пёс", "approved")])
    (tmp_path / "g.csv").write_text("ru;en;status\nкот;cat;ok\nпёс;dog;rejected\nсова;owl;ok\nлиса;fox;draft\n")
    command = "glossary", "import", "en", "ru", tmp_path / "g.csv"
    planned = cli(own_store, *command, "--dry-run")
    assert "Would add 1, change 1 and skip 1" in planned.stdout and "'draft'), at line 5" in planned.stderr
    assert "Added 1, changed 1" in cli(own_store, *command).stdout
    assert [one["action"] for one in cli_json(own_store, "glossary", "history", "en", "ru")["changes"]] == [
        "import g.csv",
        "edit",
    ]
    cli(own_store, "glossary", "undo", "ru", "en")
    assert [
        line.split("\t")[:4] for line in cli(own_store, "glossary", "export", "en", "ru").stdout.splitlines()[1:]
    ] == [["cat", "кот", "approved", "kept"], ["dog", "пёс", "approved", ""]]
    assert "no language xx" in refusal(own_store, "glossary", "approve", "en", "xx", "a", "b")


WRITER = """
import itertools, sys
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.store.home import Store
glossary = Glossary(Store(sys.argv[1]), "en", "fr")
for number in itertools.count():
    glossary.apply([Edit(f"{sys.argv[2]}{number}", half, "approved") for half in "xy"])
    print(f"{sys.argv[2]}{number}", flush=True)
"""


def test_parallel_writers_that_are_killed_lose_nothing_that_was_acknowledged(store):
    def write_until_killed(name):
        with subprocess.Popen(
            [sys.executable, "-c", WRITER, store.home, name], stdout=subprocess.PIPE, text=True
        ) as writer:
            done = [writer.stdout.readline() for _ in range(25)]
            writer.send_signal(signal.SIGKILL)
            return [line.strip() for line in done + writer.stdout.readlines()]

    with ThreadPoolExecutor() as pool:
        acknowledged = {term for done in pool.map(write_until_killed, "abc") for term in done}
    glossary = Glossary(store, "en", "fr")
    halves = [{source for source, target in held(glossary) if target == half} for half in "xy"]
    assert len(acknowledged) >= 75 and acknowledged <= halves[0] == halves[1] and glossary.verify()
    with closing(sqlite3.connect(glossary.path)) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("delete",)


@pytest.mark.parametrize("damage", ["cut", "emptied", "edited"])
def test_verify_names_a_damaged_glossary(own_store, damage):
    glossary = Glossary(own_store, "en", "ru")
    glossary.apply([Edit("a", "b", "rejected")])
    if damage == "edited":
        with closing(sqlite3.connect(glossary.path)) as db, db:
            db.execute("UPDATE entries SET state = 'approved'")
    else:
        glossary.path.write_bytes(glossary.path.read_bytes()[: 5000 * (damage == "cut")])
        assert "glossary of en/ru is damaged" in refusal(own_store, "translate", "en", "ru", "café")
    assert "glossary of en/ru is damaged" in cli(own_store, "verify", code=1).stdout
