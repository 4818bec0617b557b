"""What training takes from the glossary."""

import numpy as np

from support.running import train
from wordbridge.flows.training import updating
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.entries import Edit
from wordbridge.store.manifests import PairManifest
from wordbridge.translate.catalog import Catalog


def test_a_few_changes_keep_the_maps_and_rank_every_word_again(world, own_store, monkeypatch):
    monkeypatch.setattr(updating, "SMALL_DICTIONARY", 100)
    settings, before = {"neighborhoods": True, "neighborhood_count": 40}, Catalog(own_store).route("en", "ru")
    Glossary(own_store, "en", "ru").apply(Edit(*pair, "approved") for pair in world.test[:40])
    manifest = PairManifest.of(train(own_store, "en", "ru", world.seeds, world.test, **settings))
    after = Catalog(own_store).route("en", "ru")
    assert (manifest.updated_from, manifest.seed_pairs, manifest.test[0].overlap) == (before.version, 440, 40)
    np.testing.assert_array_equal(before.source.space, after.source.space)
    learned = {
        (after.source_words[a], after.target_words[b]) for a, b in after.pair.live.model.sides[0].habits.seeds.tolist()
    }
    assert learned == {*world.seeds, *world.test[:40]}
    live = np.array(after.pair.live.rank_rows(0, range(800)))
    assert (live[:, 0, 0] == after.source.table[:, 0, 0]).mean() >= 0.99 and (
        before.source.table != after.source.table
    ).any()

    # The changes add up from the last whole run.
    Glossary(own_store, "en", "ru").apply(Edit(*pair, "approved") for pair in world.test[40:80])
    assert PairManifest.of(train(own_store, "en", "ru", world.seeds, **settings)).updated_from is None


def test_a_rejected_pair_is_not_induced_and_counts_as_a_wrong_answer(world, own_store):
    def induced_and_confidence():
        route = Catalog(own_store).route("en", "ru")
        rows = [(route.source_words.find(source), route.target_words.find(target)) for source, target in world.test]
        seeds = set(map(tuple, route.pair.live.model.sides[0].habits.seeds.tolist()))
        return len(seeds & set(rows)), np.mean(
            [entries[0].confidence for entries in route.rank([row for row, _ in rows], 1, None)]
        )

    induced, confidence = induced_and_confidence()
    Glossary(own_store, "en", "ru").apply(Edit(*pair, "rejected") for pair in world.test)
    train(own_store, "en", "ru", world.seeds)
    assert induced > 50 and induced_and_confidence()[0] == 0 and induced_and_confidence()[1] != confidence
