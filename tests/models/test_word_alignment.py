from itertools import product

import numpy as np
import pytest

from support.memories import Memory, bitext_of
from wordbridge.alignment import words
from wordbridge.alignment.fragments import cuts_a_word, has_open_quotation
from wordbridge.alignment.text import IndexedText
from wordbridge.alignment.words import LONGEST_JUMP, _forward_backward
from wordbridge.analysis.analyzer import analyzer_for


def first(bitext, phrase, side=0):
    return bitext.phrase(side, phrase).renderings()[0]


def test_the_chances_of_links_are_those_of_all_alignments_summed():
    rng = np.random.default_rng(0)
    emissions, null = rng.random((1, 4, 4), np.float32), rng.random((1, 4), np.float32)
    emissions[:, :, 3], jumps = 0, rng.random(2 * LONGEST_JUMP + 1) + 0.1
    expected, total = np.zeros((4, 4)), 0
    for links in product((None, 0, 1, 2), repeat=4):
        weight, last = 1.0, -1
        for token, partner in enumerate(links):
            if partner is None:
                weight *= null[0, token]
            else:
                moves = jumps[LONGEST_JUMP + np.arange(3) - last]
                weight, last = weight * moves[partner] / moves.sum() * emissions[0, token, partner], partner
        total += weight
        for token, partner in enumerate(links):
            expected[token, partner or 0] += weight * (partner is not None)
    found, _ = _forward_backward(emissions, null, np.array([[True, True, True, False]]), jumps)
    np.testing.assert_allclose(found[0], expected / total, atol=1e-5)


@pytest.mark.parametrize("part_cells", [words.PART_CELLS, 40_000])
def test_terms_get_their_whole_translations_in_both_directions(monkeypatch, part_cells):
    monkeypatch.setattr(words, "PART_CELLS", part_cells)
    memory = Memory()
    bitext = bitext_of([*memory.pairs(600), memory.pair(150, 150)], memory.function_words)
    for terms in (memory.phrases, dict(list(memory.words.items())[:80])):
        for side, pairs in enumerate((terms.items(), [pair[::-1] for pair in terms.items()])):
            right = [first(bitext, term, side).text == other for term, other in pairs if bitext.phrase(side, term)]
            assert len(right) > 30 and np.mean(right) > 0.9


@pytest.fixture(scope="module")
def game():
    memory = Memory()
    inside = [
        *[("solar power plant", "Solarkraftwerk"), ("nuclear power plant", "Kernkraftwerk")] * 2,
        *[("widget", "Bauteil")] * 9,
        *[("widget", "Dingsbums")] * 3,
        *[("self-isolation", "Selbstisolierung"), ("WHO", "Weltorganisation"), ("who", "wer")] * 4,
        *[("creditors", "новых кредиторов"), ("creditors", "новым кредиторам")] * 2,
    ]
    pairs = []
    for term, translation in inside:
        before, after = memory.pair(1, 3), memory.pair(1, 3)
        pairs.append(
            (f"{before[0][:-1]} {term} {after[0].lower()}", f"{before[1][:-1]} {translation} {after[1].lower()}")
        )
    return bitext_of(
        [*memory.pairs(300), *pairs, ("Power Plant", "Kohlekraftwerk")], memory.function_words, ("en", "ru")
    )


def test_an_entry_of_the_file_is_its_phrases_answer(game):
    assert first(game, "Power Plant").text == "Kohlekraftwerk"


def test_rivals_share_the_segments_between_them(game):
    phrase = game.phrase(0, "widget")
    assert [(one.text, phrase.count(one.opposite)) for one in phrase.renderings()] == [("Bauteil", 9), ("Dingsbums", 3)]
    assert phrase.count() == 12


def test_a_phrase_is_found_in_any_form_but_an_abbreviation_is_no_word(game):
    assert first(game, "Self isolation").text == first(game, "self-isolation").text == "Selbstisolierung"
    assert (first(game, "WHO").text, first(game, "who").text) == ("Weltorganisation", "wer")
    assert game.phrase(0, "creditor").count() == game.phrase(1, "новый кредитор").count() == 4
    assert game.phrase(0, "widg") is game.phrase(0, "") is game.phrase(0, "widget widget") is None


def test_forms_count_together_and_the_answer_is_a_lemma():
    memory = Memory()
    forms = ["кредитора", "кредитору", "кредитором", "кредиторе"]
    pairs = [(f"{one[:-1]} creditor.", f"{other[:-1]} {form}.") for form in forms for one, other in [memory.pair()]]
    phrase = bitext_of(memory.pairs(300) + pairs, memory.function_words, ("en", "ru")).phrase(0, "creditor")
    assert [(one.text, phrase.count(one.opposite)) for one in phrase.renderings()] == [("кредитор", 4)]


def test_a_script_without_spaces_is_searched_and_marked_by_code_points():
    pairs = [("😀 the new virus spreads", "😀新型病毒在传播。我们知道。"), ("a virus", "一种病毒")]
    phrase = bitext_of(pairs, codes=("en", "zh")).phrase(1, "新型病毒")
    (start,), (length,), _ = phrase.occurrences
    assert phrase.source.text.marked(0, [(start, start + length)]) == (pairs[0][1], [(1, 5)])


def test_a_translation_is_whole_although_its_head_also_translates_another_word():
    memory, pairs = Memory(), []
    inside = [("copyright", "droit de auteur")] * 60 + [("right", "droit")] * 120 + [("author", "auteur")] * 15
    for term, translation in inside + [("of", "de")] * 200:
        before, after = memory.pair(1, 3), memory.pair(1, 3)
        pairs.append(
            (f"{before[0][:-1]} {term} {after[0].lower()}", f"{before[1][:-1]} {translation} {after[1].lower()}")
        )
    bitext = bitext_of(memory.pairs(300) + pairs, {*memory.function_words, "de", "of"})
    assert [first(bitext, term).text for term in ("copyright", "right", "author")] == [
        "droit de auteur",
        "droit",
        "auteur",
    ]


def test_a_span_that_cuts_a_word_or_a_quotation_is_a_fragment():
    spellings = ["", " 预", "后", "好", " »", "eguile", "«"]
    text = IndexedText.of(spellings, np.array([0, 1, 2, 3, 4, 5, 6, 0]), lambda words, _: (words, {}), ())
    assert cuts_a_word(text, (1,), [(1, 2)], analyzer_for("zh"))
    assert not cuts_a_word(text, (1, 2), [(1, 2, 3)], analyzer_for("zh"))
    assert has_open_quotation(text, (5, 6)) and not has_open_quotation(text, (4, 5, 6))
