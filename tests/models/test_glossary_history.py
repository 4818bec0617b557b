"""Undo against a simple model, and writes that say what they expect to find."""

import random

import pytest

from wordbridge.errors import ConflictError, NotFoundError
from wordbridge.formats.tables import TableFile
from wordbridge.glossary import moves
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.glossary.expectations import Expected, GlossaryChangedError
from wordbridge.glossary.importing import ImportOptions, import_file


@pytest.fixture
def glossary(store):
    return Glossary(store, "fr", "en")


def held(glossary):
    return {(one.source, one.target): one.state for one in glossary.entries()[1]}


def judge(glossary, *states):
    return [glossary.apply([Edit("chat", "cat", state)]).id for state in states]


class Model:
    """Each entry has a stack of the edits that are in force. Only the top one can go, or return to where it stood."""

    def __init__(self):
        self.stacks, self.edits, self.beneath, self.in_force = {}, {}, {}, []
        self.switches = {}  # By change: the edit that it switched, and whether on.

    def state(self):
        tops = {terms: self.edits[stack[-1]][terms] for terms, stack in self.stacks.items() if stack}
        return {terms: state for terms, state in tops.items() if state != "removed"}

    def make(self, number, states):
        self.edits[number] = states
        self.beneath[number] = {terms: list(self.stacks.setdefault(terms, [])) for terms in states}
        self.switch(number, number)

    def stands(self, change):
        edit, is_on = self.switches[change]
        return (edit in self.in_force) == is_on

    def can_switch(self, edit):
        own = [edit] if edit in self.in_force else []
        return all(self.stacks[terms] == [*stack, *own] for terms, stack in self.beneath[edit].items())

    def switch(self, number, edit):
        is_on = edit not in self.in_force
        for stack in (self.in_force, *(self.stacks[terms] for terms in self.edits[edit])):
            stack.append(edit) if is_on else stack.remove(edit)
        self.switches[number] = edit, is_on


@pytest.mark.parametrize("seed", range(8))
def test_any_sequence_of_edits_and_undos_equals_the_model(glossary, seed):
    rng, model, pairs = random.Random(seed), Model(), [("a", "x"), ("a", "y"), ("b", "x")]
    for _ in range(60):
        if rng.random() < 0.25 or not model.in_force:
            wanted = {terms: rng.choice(["approved", "rejected", "removed"]) for terms in rng.choices(pairs, k=2)}
            real = {terms: state for terms, state in wanted.items() if model.state().get(terms, "removed") != state}
            if number := glossary.apply(Edit(*terms, state) for terms, state in wanted.items()).id:
                model.make(number, real)
        elif rng.random() < 0.2:
            model.switch(glossary.undo().id, max(model.in_force))
        else:
            change = rng.choice(list(model.switches)[-8:])
            edit, _ = model.switches[change]
            if model.stands(change) and model.can_switch(edit):
                model.switch(glossary.undo(change).id, edit)
            else:
                with pytest.raises(ConflictError if model.stands(change) else NotFoundError):
                    glossary.undo(change)
        assert held(glossary) == model.state()
    assert {one.id: not one.undone for one in glossary.history(0, 100)} == {
        one: model.stands(one) for one in model.switches
    }
    for _ in model.in_force:
        glossary.undo()
    assert glossary.verify() == 0


def test_an_entry_that_only_looks_the_same_again_is_not_undone(glossary):
    first, _, third = judge(glossary, "approved", "rejected", "approved")
    with pytest.raises(ConflictError, match=f"by change {third}"):
        glossary.undo(first)
    glossary.undo(glossary.undo().id)
    for state in ("rejected", "approved", None):
        glossary.undo()
        assert held(glossary).get(("chat", "cat")) == state


def test_a_history_in_which_that_was_once_allowed_has_a_way_out(glossary):
    first, *_ = judge(glossary, "approved", "rejected", "approved")
    with glossary.writing() as db:
        deletion = moves.Move(("cat", "chat"), moves.value_of(db, ("cat", "chat")), moves.ABSENT)
        moves.write(db, [deletion], f"undo {first}", None, first)
    with pytest.raises(ConflictError) as refusal:
        glossary.undo()
    glossary.undo(refusal.value.parameters["change"])
    assert held(glossary) == {("chat", "cat"): "approved"}
    glossary.undo()
    assert held(glossary) == {("chat", "cat"): "rejected"}


@pytest.mark.parametrize(
    ("expected", "found"),
    [
        (Expected("chat", "cat"), ["cat"]),
        (Expected("chat", "cat", "approved", "another note"), ["cat"]),
        (Expected("chat", "cat", "approved", fields={"gender": "m"}), ["cat"]),
        (Expected("chat", "dog", "approved"), []),
        (Expected(" chat ", approved=[]), ["cat"]),
        (Expected("le", approved=[]), [""]),
    ],
)
def test_a_write_that_expects_something_else_changes_nothing(glossary, expected, found):
    glossary.apply(
        [Edit("chat", "cat", "approved", "a pet"), Edit("chat", "talk", "rejected"), Edit("le", "", "ignored")]
    )
    edits, sound = [Edit("chien", "dog", "approved")], Expected("chat", "cat", "approved", "a pet", {}, ["cat"])
    with pytest.raises(GlossaryChangedError) as refusal:
        glossary.apply(edits, expected=[expected])
    assert [one["target"] for one in refusal.value.parameters["found"]] == found and len(held(glossary)) == 2
    assert glossary.apply(edits, expected=[sound, Expected("chien", approved=[])]).added == 1


def test_an_import_is_refused_only_if_its_own_entries_have_changed_since_the_preview(glossary):
    file = TableFile("terms.tsv", b"chat\tcat\nroi\tking\n", "utf-8", False)
    stale = import_file(glossary, file, ImportOptions(dry_run=True)).preview
    judge(glossary, "rejected")
    with pytest.raises(GlossaryChangedError):
        import_file(glossary, file, ImportOptions(preview=stale))
    fresh = import_file(glossary, file, ImportOptions(dry_run=True)).preview
    glossary.apply([Edit("chien", "dog", "approved")])
    assert import_file(glossary, file, ImportOptions(preview=fresh)).change.added == 1
