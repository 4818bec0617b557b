"""Finds the few dozen words among which a translation is chosen."""

from dataclasses import dataclass

import numpy as np

from wordbridge.model.arrays import NO_ROW, Floats, Rows, highest, picked
from wordbridge.model.side import Queries, Side
from wordbridge.model.spaces import FAMILY, MAIN

# More add under a point to the share of held-out words whose translation is among them.
CANDIDATES = 48
# Translations of a word's other forms, how many forms of each, and the best candidates whose lemmas are added.
KIN_SEEDS, KIN_FORMS, LEMMAS_OF_BEST = 3, 2, 8
# Far more than any difference between cosines.
TOKEN_PENALTY = 100.0
_SCORES = 2**24


@dataclass(frozen=True)
class Blend:
    """A weighted sum of cosines, plus the candidate's appeal."""

    weights: dict[str, float]  # By the name of the space.
    family_share: float = 0.0  # In the main space, a word counts as this much of its family.
    count: int = CANDIDATES
    words: int | None = None  # Only so many of the most frequent are searched.

    def vectors(self, images: dict[str, Floats]) -> dict[str, Floats]:
        """Words of either language, as the blend compares them."""
        vectors = {name: images[name] for name in self.weights}
        if self.family_share:
            vectors[MAIN] = images[MAIN] + self.family_share * (images[FAMILY] - images[MAIN])
        return vectors

    def search(self, queries: Queries, target: Side) -> Rows:
        count = min(self.words or len(target.lexicon), len(target.lexicon))
        is_word = target.is_word[:count]
        step, wanted = max(1, _SCORES // count), min(self.count, int(is_word.sum()) or count)
        found = []
        for first in range(0, len(queries), step):
            part = queries[first : first + step]
            scores = self._scores(part, target, count)
            scores[np.ix_(part.traits["is word"], np.flatnonzero(~is_word))] -= TOKEN_PENALTY
            found.append(highest(scores, wanted))
        return np.concatenate(found)

    def _scores(self, queries: Queries, target: Side, count: int) -> Floats:
        probes = {name: self.weights[name] * vectors for name, vectors in self.vectors(queries.images).items()}
        main = probes.pop(MAIN)
        scores = ((1 - self.family_share) * main) @ target.spaces[MAIN].images[:count].T
        scores += target.appeal[:count]
        if self.family_share:
            families = target.lexicon.family[:count]
            shared = (self.family_share * main) @ target.spaces[FAMILY].images[: families.max() + 1].T
            scores += shared.take(families, 1)
        for name, probe in probes.items():
            scores += probe @ target.spaces[name].images[:count].T
        return scores


def with_proposals(found: Rows, queries: Queries, source: Side, target: Side) -> Rows:
    """Puts what the dictionary and the lemmas suggest in place of the last words found."""
    if source.habits is None:
        return found
    lexicon, width = target.lexicon, found.shape[1]
    kin = source.habits.kin_translations(queries.traits, queries.rows, KIN_SEEDS)
    forms = lexicon.families.firsts(np.where(kin == NO_ROW, NO_ROW, lexicon.family[kin]), KIN_FORMS)
    lemmas = lexicon.families.heads[lexicon.family[found[:, :LEMMAS_OF_BEST]]]
    proposed = np.hstack([kin, forms.reshape(len(kin), -1), lemmas])
    proposed = np.where((proposed != NO_ROW) & lexicon.is_word[proposed], proposed, found[:, :1])
    listed = np.hstack([found[:, : width // 2], proposed, found[:, width // 2 :]])
    order = listed.argsort(1, kind="stable")
    is_repeated = np.zeros(listed.shape, bool)
    np.put_along_axis(is_repeated, order[:, 1:], np.diff(picked(listed, order)) == 0, 1)
    return picked(listed, is_repeated.argsort(1, kind="stable")[:, :width])
