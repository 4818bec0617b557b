"""What training takes from the glossary."""

import numpy as np

from support.running import train
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.translate.catalog import Catalog


def test_a_rejected_pair_is_not_induced_and_counts_as_a_wrong_answer(world, own_store):
    def induced_and_confidence():
        route = Catalog(own_store).route("en", "ru")
        rows = [(route.source_words.find(source), route.target_words.find(target)) for source, target in world.test]
        seeds = set(map(tuple, route.pair.live.model.sides[0].seed_statistics.seeds.tolist()))
        return len(seeds & set(rows)), np.mean(
            [entries[0].confidence for entries in route.rank([row for row, _ in rows], 1, None)]
        )

    induced, confidence = induced_and_confidence()
    Glossary(own_store, "en", "ru").apply(Edit(*pair, "rejected") for pair in world.test)
    train(own_store, "en", "ru", world.seeds)
    assert induced > 50 and induced_and_confidence()[0] == 0 and induced_and_confidence()[1] != confidence
