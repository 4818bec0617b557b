import random

import numpy as np
import pytest

from support.memories import Memory
from wordbridge.alignment.documents import pair_documents
from wordbridge.alignment.likelihood import BilingualBags, Likelihood
from wordbridge.alignment.mismatches import find_mismatches
from wordbridge.alignment.sentences import SHAPES, SKIP, align, align_sentences


@pytest.fixture(scope="module")
def sides():
    return tuple(map(list, zip(*Memory().pairs(400), strict=True)))


def test_joined_missing_and_moved_sentences_are_aligned(sides):
    source, target = sides
    origins = [(number,) for number in range(400) if number not in (20, 21, 22, 150)]
    origins[40:42] = [origins[40] + origins[41]]
    origins.insert(300, origins.pop(60))
    origins = origins[:100] + origins[130:] + origins[100:130]
    beads = align_sentences(source, [" ".join(target[number] for number in origin) for origin in origins])
    found = {tuple(bead.source) for bead in beads if [origins[one] for one in bead.target] == [tuple(bead.source)]}
    assert {(43, 44), origins[270], origins[-10]} <= found
    assert len(found) >= 0.98 * len(origins) and len(found) >= 0.98 * len(beads)
    assert [bead.source[0] for bead in beads] == sorted(bead.source[0] for bead in beads)


@pytest.mark.parametrize("seed", range(6))
def test_the_path_is_the_best_of_all(sides, seed):
    draw = random.Random(seed)
    texts = BilingualBags.of(*([one for one in side[:9] if draw.random() < 0.8] for side in sides))
    likelihood = Likelihood.fit(texts)
    scores = {
        (down, across): prior
        + likelihood.score_all(
            likelihood.view(texts.source.joined(down), 0), likelihood.view(texts.target.joined(across), 1)
        )
        for (down, across), prior in SHAPES.items()
    }
    best = {(0, 0): 0.0}
    for row, column in list(np.ndindex(len(texts.source) + 1, len(texts.target) + 1))[1:]:
        options = [best.get(before, -np.inf) + SKIP for before in ((row - 1, column), (row, column - 1))]
        for (down, across), table in scores.items():
            options.append(best.get((row - down, column - across), -np.inf) + table[row - 1, column - 1])
        best[row, column] = max(options)
    beads = align(texts.source, texts.target, likelihood, moves=False)
    skipped = len(texts.source) + len(texts.target) - sum(len(bead.source) + len(bead.target) for bead in beads)
    total = sum(bead.score + SHAPES[len(bead.source), len(bead.target)] for bead in beads) + SKIP * skipped
    assert total == pytest.approx(best[len(texts.source), len(texts.target)], abs=0.02)


def test_tiny_and_lopsided_documents(sides):
    assert align_sentences([], ["a"]) == align_sentences(["a"], []) == []
    assert [bead[:2] for bead in align_sentences(["Hello."], ["Bonjour."])] == [(range(1), range(1))]
    assert [bead[:2] for bead in align_sentences(["", "…"], ["", "…"])][-1] == (range(1, 2), range(1, 2))
    assert len(align_sentences(sides[0][:1], sides[1] * 3)) <= 1
    assert len(align_sentences(sides[0] * 3, sides[1][:1])) <= 1


def test_documents_are_paired_by_content_and_strangers_are_not(sides):
    sources, targets = ([side[first : first + 50] for first in range(0, 400, 50)] for side in sides)
    pairs = pair_documents(sources[:6], [targets[number] for number in (7, 3, 0, 6, 2, 1)])
    assert [(pair.source, pair.target) for pair in pairs] == [(0, 2), (1, 5), (2, 4), (3, 1)]
    assert all(len(pair.beads) >= 48 for pair in pairs)
    assert pair_documents(sources[:4], targets[4:]) == pair_documents([[]], targets) == []


def test_runs_of_units_that_do_not_correspond_are_found(sides):
    source, target = sides
    assert find_mismatches(source, target).runs == []
    (run,) = find_mismatches(source, target[:100] + target[101:141] + target[140:]).runs
    assert abs(run.start - 100) <= 1 and abs(run.stop - 140) <= 1
    for broken in (target[1:] + target[:1], random.Random(0).sample(target, 400)):
        assert find_mismatches(source, broken).is_sound.mean() < 0.05
