"""Finds the few dozen words among which a translation is chosen."""

from dataclasses import dataclass

import numpy as np

from wordbridge.model.arrays import NO_ROW, Floats, Rows, highest, picked
from wordbridge.model.evidence import evidence_of
from wordbridge.model.shortlist import Shortlist
from wordbridge.model.side import Queries, Side
from wordbridge.model.spaces import FORMS, MAIN
from wordbridge.store.bundle import stored

# More candidates add under a point to the share of held-out words whose translation is among them.
CANDIDATES = 48
# Far more than any difference between cosines.
TOKEN_PENALTY = 100.0
_SCORES = 2**24


@stored("weights", "family_share", "count", "words")
@dataclass(frozen=True)
class Blend:
    """A weighted sum of cosines, plus the candidate's bias."""

    weights: dict[str, float]  # By the name of the space.
    family_share: float = 0.0  # In the main space, the weight of a word's family in the word's vector.
    count: int = CANDIDATES
    words: int | None = None  # Only this many of the most frequent words are searched.

    def vectors(self, embeddings: dict[str, Floats]) -> dict[str, Floats]:
        """Returns words of either language as the blend compares them, by space."""
        vectors = {name: embeddings[name] for name in self.weights}
        if self.family_share:
            vectors[MAIN] = embeddings[MAIN] + self.family_share * (embeddings[FORMS] - embeddings[MAIN])
        return vectors

    def search(self, queries: Queries, target: Side) -> Rows:
        """Returns the target rows with the highest scores, best first: (queries, count).

        A query that is a word gets only words, and no punctuation.
        """
        count = min(self.words or len(target.lexicon), len(target.lexicon))
        is_word = target.is_word[:count]
        step, wanted = max(1, _SCORES // count), min(self.count, int(is_word.sum()) or count)
        found = []
        for first in range(0, len(queries), step):
            part = queries[first : first + step]
            scores = self._scores(part, target, count)
            scores[np.ix_(part.features["is word"], np.flatnonzero(~is_word))] -= TOKEN_PENALTY
            found.append(highest(scores, wanted))
        return np.concatenate(found)

    def _scores(self, queries: Queries, target: Side, count: int) -> Floats:
        probes = {name: self.weights[name] * vectors for name, vectors in self.vectors(queries.embeddings).items()}
        main = probes.pop(MAIN)
        scores = target.spaces[MAIN].dots((1 - self.family_share) * main, count)
        scores += target.bias[:count]
        if self.family_share:
            families = target.lexicon.family[:count]
            shared = target.spaces[FORMS].dots(self.family_share * main, families.max() + 1)
            scores += shared.take(families, 1)
        for name, probe in probes.items():
            scores += target.spaces[name].dots(probe, count)
        return scores


def with_proposals(shortlist: Shortlist, sources: list[str]) -> Rows:
    """Returns the lists with the sources' proposals in place of the last words found: (queries, candidates).

    The first half of what was found stays. The other places go to the proposals, in the order of their sources.
    """
    found, width = shortlist.ids, shortlist.ids.shape[1]
    proposals = [propose(shortlist) for name in sources if (propose := evidence_of(name).propose)]
    if not proposals:
        return found
    proposed = np.hstack(proposals)
    proposed = np.where((proposed != NO_ROW) & shortlist.target.is_word[proposed], proposed, found[:, :1])
    return _first_distinct(np.hstack([found[:, : width // 2], proposed, found[:, width // 2 :]]), width)


def as_terms(shortlist: Shortlist) -> Rows:
    """Returns the lists as a glossary would have them, where both languages were made from documents.

    A query in dictionary form gets each candidate's dictionary form, and a likely term gets no fragment.
    """
    queries, ids, own, other = shortlist.queries, shortlist.ids, shortlist.source.lexicon, shortlist.target.lexicon
    if own.entries is None or other.entries is None:
        return ids
    if queries.is_guess:
        is_uninflected, is_term = queries.features["inflection"] == 0, np.zeros(len(ids), bool)
    else:
        is_uninflected, is_term = own.entries["is_uninflected"][queries.rows], own.entries["is_likely"][queries.rows]
    # Frequent terms fill the places that become empty. They are as wrong as any other, and so rank last.
    fillers = other.plain_rows[: ids.shape[1]]
    listed = np.hstack([ids, np.broadcast_to(fillers, (len(ids), len(fillers)))])
    listed = np.where(is_uninflected[:, None], other.entries["head"][listed], listed)
    is_unfit = is_term[:, None] & other.entries["is_fragment"][listed]
    listed = picked(listed, is_unfit.argsort(1, kind="stable"))
    # A vocabulary of a few dozen rows may have too few others, so the list as it was comes last.
    return _first_distinct(np.hstack([listed, ids]), ids.shape[1])


def _first_distinct(listed: Rows, width: int) -> Rows:
    order = listed.argsort(1, kind="stable")
    is_repeated = np.zeros(listed.shape, bool)
    np.put_along_axis(is_repeated, order[:, 1:], np.diff(picked(listed, order)) == 0, 1)
    return picked(listed, is_repeated.argsort(1, kind="stable")[:, :width])
