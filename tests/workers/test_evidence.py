"""A new source of evidence is one fitting file, one ranking file and one line."""

import importlib.util
import sys
from dataclasses import dataclass, replace

import numpy as np
import torch

from support import worlds
from support.running import train
from wordbridge.fitting import profiles
from wordbridge.fitting.data import Source
from wordbridge.fitting.seeds.weighted import Seeds
from wordbridge.model.arrays import NO_ROW
from wordbridge.model.evidence import Evidence
from wordbridge.translate import Translator

# Words outside the vocabulary, and the rows of those that the source knows them to stand for.
ALIASES = {"zzqalias": 460}


@dataclass(frozen=True)
class Index(Source):
    """Knows each word's partner, as a book's index in two languages would, and offers most of them as seeds."""

    partners: np.ndarray = None
    seeds: Seeds = None

    def prepare(self, data):
        return data.with_seeds(self.seeds), self

    def fit(self, fit):
        for side, partners in enumerate((self.partners, self.partners.argsort())):
            fit.set_tables(side, self.name, {"partners": partners})


def propose(shortlist):
    rows = shortlist.queries.found.get("index", shortlist.queries.rows)
    return np.where(rows == NO_ROW, NO_ROW, shortlist.source.tables["index"]["partners"][rows])[:, None]


def describe(queries, unknown):
    rows = [ALIASES.get(word, NO_ROW) for word in unknown.words]
    return queries.with_found("index", np.array(rows))


def test_a_source_gives_weighted_seeds_candidates_features_and_guesses(store, monkeypatch):
    source, target = worlds.two_tongues(500)
    source.add(store, "xa"), target.add(store, "xb")
    right = target.rows[source.rows.argsort()]
    # The vectors know nothing of the last words' partners, so no search would find them.
    partners = np.concatenate([right[:450], np.roll(right[450:], 25)])
    # Wrong seeds far outnumber the right ones, but weigh next to nothing.
    wrong = torch.from_numpy(np.random.default_rng(0).integers(500, size=(5000, 2)))
    seeds = Seeds.of(torch.from_numpy(np.column_stack([np.arange(150), right[:150]]))) + Seeds.of(wrong, 1e-4)

    ranking = importlib.util.module_from_spec(importlib.util.spec_from_loader("wordbridge.model.evidence.index", None))
    ranking.EVIDENCE = Evidence(
        lambda shortlist: {"is the partner": shortlist.ids == propose(shortlist)},
        propose,
        describe,
        lambda analysis, side, vocabulary: analysis.word in ALIASES,
    )
    monkeypatch.setitem(sys.modules, ranking.__name__, ranking)
    rule = {"index: is the partner": 100}
    line = Index("index", word_rule=rule, guess_rule=rule, partners=partners, seeds=seeds)
    monkeypatch.setattr(profiles, "VECTORS", replace(profiles.VECTORS, sources=(line, *profiles.VECTORS.sources)))
    version = train(store, "xa", "xb", [])

    translator = Translator.open("xa", "xb", store.home)
    assert "self-learning" not in version.manifest_text().decode()
    assert [one.translations[0].word for one in translator.induce(source.words)] == [target.words[n] for n in partners]
    nearest = [one.translations[0].word for one in translator.induce(source.words[150:450], 1, "csls")]
    assert np.mean(np.array(nearest) == np.array(target.words)[right[150:450]]) > 0.9
    guess = translator.translate("zzqalias", guess=True)
    assert (guess.basis, guess.translations[0].word) == ("index", target.words[partners[460]])
