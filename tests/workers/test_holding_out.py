"""A fold learns nothing from a model that has seen its held-out seeds."""

from dataclasses import replace

import pytest
import torch

from support import worlds
from support.running import inputs_of
from wordbridge.fitting.pipeline import prepare
from wordbridge.fitting.seeds.mapping import with_first_pairs
from wordbridge.fitting.seeds.self_training import self_trained
from wordbridge.flows.machine import Machine
from wordbridge.flows.training.building import training_data
from wordbridge.flows.training.run import Dictionary, Run
from wordbridge.formats.tables import TableFile
from wordbridge.progress import SILENT


@pytest.fixture
def data(store, tmp_path):
    source, target = worlds.two_tongues(400)
    source.add(store, "xa"), target.add(store, "xb")
    table = TableFile.read(worlds.write_pairs(tmp_path / "seeds.tsv", worlds.pairs(source, target, range(104))))
    inputs = inputs_of(store, Run("xa", "xb", dictionary=Dictionary.read(table, "xa", "xb", SILENT)))
    profile, data, _ = training_data(inputs, Machine(device="cpu"), tmp_path / "build", SILENT)
    return prepare(profile, data)


def as_set(pairs):
    return set(map(tuple, pairs.tolist()))


def test_a_fold_finds_its_own_confident_pairs(data):
    mapper, seeds = self_trained(data), data.problem.seeds
    # Pairs that no fold could come by, except from the first model.
    marked = torch.column_stack([mapper.confident[:, 0], mapper.confident[:, 1].roll(1)])
    planted = replace(mapper, confident=marked)
    assert len(marked) > 200 and as_set(marked) <= as_set(planted.fit(seeds, seeds[:0])[1].pairs)
    learned = as_set(planted.fit(seeds[26:], seeds[:26])[1].pairs)
    assert not learned & as_set(marked) and len(learned & as_set(mapper.confident)) > 200


def test_self_learning_hands_on_no_pair_of_the_dictionary(data):
    too_few_trusted = replace(data, is_trusted=torch.arange(len(data.is_trusted)) < 90)
    first = as_set(with_first_pairs(too_few_trusted).first_pairs)
    assert len(first) > 200 and not first & as_set(data.problem.seeds)
