"""Every feature of a word's candidates, beside its definition written out for one pair at a time."""

import math

import numpy as np
import pytest
from anyascii import anyascii
from rapidfuzz.distance import LCSseq, Prefix

from wordbridge.model.evidence import features_of
from wordbridge.model.evidence.affixes import ENDINGS, PREFIXES
from wordbridge.translate.catalog import Catalog


def rarity(row):
    return math.log(row + 200)


def unit(vector):
    return vector / np.linalg.norm(vector)


def softmax(scores):
    weights = np.exp(scores - scores.max())
    return weights / weights.sum()


class Definitions:
    def __init__(self, direction):
        self.model, self.words = direction.model.files.live.model, (direction.source_words, direction.target_words)
        self.source, self.target = self.model.sides
        self.x, self.z = (side.spaces["vectors"].vectors for side in self.model.sides)
        self.cosines = self.x @ self.z.T
        self.r_x, self.r_z = np.sort(self.cosines, 1)[:, -10:].mean(1), np.sort(self.cosines, 0)[-10:].mean(0)
        self.csls = 2 * self.cosines - self.r_x[:, None] - self.r_z
        self.asked, self.listed = self.source.lexicon.features, self.target.lexicon.features
        self.statistics = self.source.seed_statistics

    def of(self, row, ids):
        """By name, a value for each candidate."""
        parts = self.spaces, self.spelling, self.frequency, self.forms, self.affixes, self.rivals, self.seeds
        pairs = [{name: value for part in parts for name, value in part(row, one, ids).items()} for one in ids]
        found = {name: np.array([pair[name] for pair in pairs], float) for name in pairs[0]}
        compared = {f"{name}, behind the best": name for name in found if name.startswith("tuning")}
        for name in ("forms: cosine", "letters: cosine", "forms: lemmas' csls", "spelling: shared letters"):
            compared[f"{name}, behind the best"] = name
        compared["vectors: behind the best"] = "vectors: csls"
        found |= {name: found[of] - found[of].max() for name, of in compared.items()}
        del found["forms: lemmas' csls"]
        return found

    def cosine(self, space, row, one, tuned=False):
        vectors = [side.embed(space, np.array(at)) for side, at in ((self.source, row), (self.target, one))]
        if tuned:
            sides = zip(vectors, self.model.sides, strict=True)
            vectors = [unit(vector @ side.spaces[space].tuning.matrix) for vector, side in sides]
        return vectors[0] @ vectors[1]

    def spaces(self, row, one, ids):
        return {
            "vectors: cosine": self.cosines[row, one],
            "vectors: csls": self.csls[row, one],
            "vectors: hubness": self.r_x[row],
            "vectors: place": math.log(1 + ids.index(one)),
            **{f"{space}: cosine": self.cosine(space, row, one) for space in ("forms", "letters")},
            **{f"tuning: {space}": self.cosine(space, row, one, tuned=True) for space in ("vectors", "forms")},
        }

    def spelling(self, row, one, ids):
        word, other = self.words[0][row], self.words[1][one]
        latin = anyascii(other).lower()
        return {
            "spelling: shared letters": 2 * LCSseq.similarity(word, latin) / len(word + latin),
            "spelling: shared beginning": Prefix.similarity(word, latin) / max(len(word), len(latin)),
            "spelling: equal": word == latin,
            "spelling: length": math.log(1 + len(word)),
            "spelling: longer": math.log((1 + len(other)) / (1 + len(word))),
        }

    def relatives(self, row, one):
        """The two lemmas, and the two families' rows."""
        both = (self.source.lexicon, row), (self.target.lexicon, one)
        lemmas = [lexicon.families.heads[lexicon.family[at]] for lexicon, at in both]
        return lemmas, [np.flatnonzero(lexicon.family == lexicon.family[at]) for lexicon, at in both]

    def frequency(self, row, one, ids):
        lemmas, (own, others) = self.relatives(row, one)
        return {
            "frequency: rarer": rarity(one) - rarity(row),
            "frequency: difference": abs(rarity(one) - rarity(row)),
            "frequency: difference of lemmas": abs(rarity(lemmas[1]) - rarity(lemmas[0])),
            "frequency: rarer family": rarity(others[0]) - rarity(own[0]),
            "frequency: difference of families": abs(rarity(others[0]) - rarity(own[0])),
            "frequency: rarer than its family": rarity(one) - rarity(others[0]),
            "frequency: query rarer than its family": rarity(row) - rarity(own[0]),
        }

    def forms(self, row, one, ids):
        (lemma, other), (_, forms) = self.relatives(row, one)
        shares, words = dict(zip(ids, softmax(15 * self.csls[row, ids]), strict=True)), self.words[1]
        found = {
            "forms: is a lemma": one == other,
            "forms: query is a lemma": row == lemma,
            "forms: forms": math.log(len(forms)),
            "forms: lemmas' cosine": self.cosines[lemma, other],
            "forms: lemmas' csls": 2 * self.cosines[lemma, other] - self.r_z[other],
        }
        related = {f"first {size}": [at for at in ids if words[at][:size] == words[one][:size]] for size in (4, 6)}
        for name, rows in (related | {"family": [at for at in ids if at in forms]}).items():
            found[f"forms: {name}, together"] = math.log(sum(shares[at] for at in rows) + 1e-3)
            found[f"forms: {name}, commoner"] = math.log(1 + sum(at < one for at in rows))
        return found

    def odds(self, features, side, name, row):
        value, seeds = features[name][row], self.statistics.seeds[:, side]
        expected = (features[name] == value).mean() * len(seeds)
        return math.log(((features[name][seeds] == value).sum() + 2) / (expected + 2))

    def association(self, names, row, one):
        def is_alike(features, name, side, at):
            values = features[name][self.statistics.seeds[:, side]]
            same = values == features[name][at]
            # The values that the seeds have only once are one kind, with those that they lack.
            return same if same.sum() > 1 else (values == values[:, None]).sum(1) == 1

        left, right = is_alike(self.asked, names[0], 0, row), is_alike(self.listed, names[1], 1, one)
        return math.log(((left & right).sum() * len(left) / (right.sum() + 1) + 10) / (left.sum() + 10))

    def affixes(self, row, one, ids):
        base, own, other = self.asked["base"][row], self.asked["base cosine"][row], self.listed["base cosine"][one]
        lead = self.cosines[base, one] - self.cosines[row, one] if base >= 0 else 0
        spread = self.z.T @ self.z / len(self.z)
        spread += 0.3 * spread.trace() / len(spread) * np.eye(len(spread))
        typical = np.linalg.solve(spread, self.z[self.statistics.seeds[:, 1]].mean(0) - self.z.mean(0))
        return {
            **{f"affixes: {' with '.join(names)}": self.association(names, row, one) for names in ENDINGS + PREFIXES},
            **{f"affixes: typical {n}": self.odds(self.listed, 1, n, one) for n in ("inflection", "last 2", "last 3")},
            "affixes: typical vector": self.z[one] @ typical,
            "affixes: typical query": self.odds(self.asked, 0, "inflection", row),
            "affixes: query's base": own,
            "affixes: candidate's base": other,
            "affixes: only one has a base": abs(own - other),
            "affixes: lead of the query's base": lead,
            "affixes: drops the prefix": lead > 0 and self.listed["base"][one] < 0,
        }

    def rivals(self, row, one, ids):
        nearest, own = np.argsort(-self.cosines[:, one])[:10], self.csls[row, one]
        strangers = nearest[self.asked["family"][nearest] != self.asked["family"][row]]
        scores, base = self.csls[strangers, one], self.asked["base"][row]
        supported = [self.csls[at, one] + 0.5 * self.cosine("letters", at, one) for at in (row, *strangers)]
        *claims, claim = softmax(15 * np.append(scores, own))
        shares = softmax(15 * self.csls[row, ids])
        gap = (strangers < row) @ claims + claim / 2 - (np.less(ids, one) @ shares + shares[ids.index(one)] / 2)
        is_likelier = [abs(rarity(at) - rarity(one)) < abs(rarity(row) - rarity(one)) for at in strangers]
        closeness = self.x[row] @ self.x[strangers[scores.argmax()]]
        return {
            "rivals: lead": own - scores.max(),
            "rivals: lead with the other spaces": supported[0] - max(supported[1:]),
            "rivals: shortfall with the other spaces": min(0, supported[0] - max(supported[1:])),
            "rivals: lead over other forms": own - self.csls[nearest[nearest != row], one].max(),
            "rivals: stronger": math.log(1 + (scores > own).sum()),
            "rivals: share of the claims": claim,
            "rivals: closeness of the strongest": closeness if ids.index(one) < 8 else 0,
            "rivals: the base claims it": base in nearest and self.csls[base, one] > own,
            "rivals: order in the group": gap,
            "rivals: order in the group, either way": abs(gap),
            "rivals: rivals of a likelier frequency": np.dot(is_likelier, claims),
        }

    def seeds(self, row, one, ids):
        sources, targets = self.statistics.seeds.T
        is_own_family = self.asked["family"][sources] == self.asked["family"][row]
        has_the_lemma = self.listed["family"][targets] == self.listed["family"][one]
        is_form = is_own_family & (sources != row)
        closeness = np.where(sources == row, -1, self.x[sources] @ self.x[row])
        near = np.argsort(-closeness)[:10]
        weights = softmax(10 * closeness[near])
        found = {
            "seeds: has a form in the dictionary": is_form.any(),
            "seeds: translates another form": one in targets[is_form],
            "seeds: its lemma translates another form": has_the_lemma[is_form].any(),
            "seeds: nearby, agreement": unit(weights @ self.z[targets[near]]) @ self.z[one],
            "seeds: nearby, correction": weights @ (self.z[targets[near]] - self.x[sources[near]]) @ self.z[one],
            "seeds: nearby, nearest": closeness.max(),
        }
        for name, has in (("it", targets == one), ("its lemma", has_the_lemma)):
            # Of several seeds that have it, the last is remembered.
            taker = [seed for seed in np.flatnonzero(has)[-1:] if sources[seed] != row]
            stems = [self.words[0][sources[seed]][:4] for seed in taker]
            found[f"seeds: a stranger took {name}"] = not is_own_family[taker].all()
            found[f"seeds: closeness of what took {name}"] = closeness[taker].sum()
            found[f"seeds: its stem took {name}"] = self.words[0][row][:4] in stems
        return found


@pytest.mark.parametrize("row", [20, 450, 900])
def test_every_feature_equals_its_definition(inflected, row):
    definitions = Definitions(Catalog(inflected.store).direction("xa", "xb"))
    ranker = definitions.model.directions[0].words
    shortlist = ranker.shortlist(definitions.source.queries(np.array([row])), *definitions.model.sides)
    features, ids = features_of(shortlist, ranker.sources), shortlist.ids[0].tolist()
    expected = definitions.of(row, ids)
    assert len(set(ids)) == len(ids) and features.keys() == expected.keys() == ranker.scorer.weights.keys()
    for name, values in features.items():
        # The tuned lengths are taken in the coarse type, and the rivals' support before the letters are rounded.
        rounding = 1e-2 if name.startswith("tuning") or "other spaces" in name else 1e-3
        np.testing.assert_allclose(np.broadcast_to(values[0], len(ids)), expected[name], atol=rounding, err_msg=name)
