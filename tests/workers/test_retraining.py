"""What training takes from the glossary, and from earlier runs."""

import numpy as np

from support import worlds
from support.running import cli, inputs_of, train
from wordbridge.fitting.reranker import rankers
from wordbridge.fitting.reranker.examples import ExampleKind
from wordbridge.flows.aligning.gathering import gather
from wordbridge.flows.training import languages
from wordbridge.flows.training.run import Dictionary, Run
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.progress import SILENT
from wordbridge.store.language import lexicons_of
from wordbridge.translate import Translator
from wordbridge.translate.catalog import Catalog


def test_a_rejected_pair_is_not_induced_and_counts_as_a_wrong_answer(world, own_store, monkeypatch):
    def induced_and_confidence():
        direction = Catalog(own_store).direction("en", "ru")
        rows = [
            (direction.source_words.find(source), direction.target_words.find(target)) for source, target in world.test
        ]
        seeds = set(map(tuple, direction.model.files.live.model.sides[0].seed_statistics.seeds.tolist()))
        answers = zip(direction.rank([row for row, _ in rows], 20, None), world.test, strict=True)
        confidences = [sum(one.confidence for one in entries if one.word == pair[1]) for entries, pair in answers]
        return len(seeds & set(rows)), np.mean(confidences)

    induced, confidence = induced_and_confidence()
    Glossary(own_store, "en", "ru").apply(Edit(*pair, "rejected") for pair in world.test)
    learn, taught = rankers.train_scorer, []
    monkeypatch.setattr(
        rankers, "train_scorer", lambda one, *more, **named: taught.append(one) or learn(one, *more, **named)
    )
    train(own_store, "en", "ru", world.seeds)
    rejected = [examples[examples.kinds == ExampleKind.REJECTED] for examples in taught]
    wrong = {(one.rows[at], one.ids[at, place]) for one in rejected for at, place in np.argwhere(~one.is_right)}
    assert len(wrong & set(zip(world.en.rows[400:700], world.ru.rows[400:700], strict=True))) > 290
    still_induced, lowered = induced_and_confidence()
    assert induced > 50 and still_induced == 0 and lowered < confidence - 0.01


def test_serving_guessing_training_and_aligning_agree_on_what_the_glossary_overrules(store):
    source, target = worlds.two_tongues(200)
    target.words[target.rows[0]] = "ice_cream"
    source.add(store, "xa"), target.add(store, "xb")
    pairs = worlds.pairs(source, target, range(60))
    (loose, _), (cased, small), unknown = pairs[0], pairs[1], pairs[0][0] + "s" + pairs[0][0]
    train(store, "xa", "xb", pairs, method="procrustes")

    def answers(word):
        answer = Translator.open("xa", "xb", store.home).translate(word, guess=True)
        return [entry.word for entry in answer.translations]

    assert answers(loose)[0] == "ice_cream" and "ice_cream" in answers(unknown)
    edits = [(loose, "ice cream", "rejected"), (unknown, "ice cream", "rejected")]
    edits += [(cased, small.title(), "approved"), (cased, small, "rejected")]
    Glossary(store, "xa", "xb").apply(Edit(*edit) for edit in edits)
    assert "ice_cream" not in answers(loose) + answers(unknown)
    assert answers(cased)[0] == small.title() and small not in answers(cased)
    inputs = inputs_of(store, Run("xa", "xb", dictionary=Dictionary.of(pairs)))
    words = {"xa": inputs.source.words, "xb": inputs.target.words}
    rows = list(zip(source.rows[:60].tolist(), target.rows[:60].tolist(), strict=True))
    for seeds in (inputs.seeds, gather(store, words, [], None, [], SILENT)["xa", "xb"].seeds):
        assert (seeds.rows, seeds.wrong) == (rows[1:], rows[:1])


def test_a_lexicon_is_learned_once_unless_it_is_damaged_or_unwanted_and_goes_with_its_language(store, monkeypatch):
    source, target = worlds.two_tongues(200)
    source.add(store, "xa"), target.add(store, "xb")
    learn, learned = languages.learn_lexicon, []
    monkeypatch.setattr(languages, "learn_lexicon", lambda one, *more: learned.append(one) or learn(one, *more))
    seeds = worlds.write_pairs(store.home.parent / "seeds.tsv", worlds.pairs(source, target, range(60)))

    def trained(*flags):
        learned.clear()
        cli(store, "train", "xa", "xb", "--dictionary", seeds, "--method", "procrustes", *flags)
        answer = Translator.open("xa", "xb", store.home).translate(source.words[0] + "s", guess=True)
        return [one.language.name for one in learned], answer

    names, answer = trained()
    assert names == ["xa", "xb"] and trained() == ([], answer) and trained("--refit") == (names, answer)
    assert trained("--normalize", "unit")[0] == names
    kept = lexicons_of(store.language("xa"))
    for path in kept.glob("*/lexicon.bin"):
        path.unlink(), path.write_bytes(b"damaged")
    assert trained() == (["xa"], answer)
    source.add(store, "xa", replace=True), trained()
    cli(store, "prune", "--keep", 1)
    assert not kept.exists() and lexicons_of(store.language("xa")).exists()


def test_the_lemmas_of_a_large_vocabulary_come_from_a_process_of_their_own(monkeypatch):
    words, calls, call = ["mice", "Houses", "кошки", "", "new ideas"], [], languages.Child.call
    monkeypatch.setattr(languages.Child, "call", lambda *given: calls.append(given) or call(*given))
    lemmas, cases = languages._by_the_dictionary(words, "en", set())
    assert lemmas == ["mouse", "house", "кошки", "", "new idea"] and not calls
    monkeypatch.setattr(languages, "MANY_WORDS", len(words))
    assert languages._by_the_dictionary(words, "en", set()) == (lemmas, cases) and calls
