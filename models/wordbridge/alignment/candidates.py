"""Proposes the spans that may translate a phrase, and measures the evidence for each.

The evidence is of three kinds: the word links in both directions, how exclusively the phrase and the span stand
opposite each other, and whether the span is whole. All forms of a span count together.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from anyascii import anyascii
from rapidfuzz.distance import Indel

from wordbridge.alignment.likelihood import Floats, Ints
from wordbridge.alignment.text import END, IndexedText, PhraseOccurrences
from wordbridge.alignment.words import FULL_STRENGTH, Links
from wordbridge.store.bundle import stored

# How many occurrences are sampled, and how many candidates are kept. More of either gains little.
SAMPLE, CANDIDATES = 64, 12
# A span has at most `EXTRA_TOKENS` more than twice the phrase's tokens. It lies within `WINDOW_MARGIN` of the strongest
# link.
EXTRA_TOKENS, WINDOW_MARGIN = 4, 4
# How likely a token that is linked to nothing is to belong to the span, and how far a link may be wrong.
FREE_SHARE, DOUBT = 0.25, 0.03
# What it costs a span to begin or end with a function word, where the phrase does not.
EDGE_COST = 2.0
# A bilingual file's unit that holds only the phrase is a glossary entry, and counts as this many sentences.
ENTRY_WEIGHT = 8.0
_NEIGHBOR_SAMPLE, _HASH = 100, np.uint64(0x9E3779B97F4A7C15)
# Positions among the fields of `Masses`.
_WITH_PHRASE, _WITH_REST = [0, 2], [1, 3]

Features = dict[str, Floats]


@stored("text", "links")
@dataclass(frozen=True)
class LinkedText:
    """One side of a bitext: its text, and its tokens' links to the other side."""

    text: IndexedText
    links: Links


class SpanCandidates(NamedTuple):
    """The spans that may translate a phrase.

    Each span is a sequence of target families. Each feature has a value for each span.
    """

    families: list[tuple[int, ...]]
    features: Features


class Masses(NamedTuple):
    """How strongly target tokens are linked, as occurrences by tokens: to and from the phrase, and its surroundings."""

    to_phrase: Floats
    to_rest: Floats
    from_phrase: Floats
    from_rest: Floats


@dataclass(frozen=True)
class Windows:
    """The target tokens around what stands opposite each occurrence of a phrase. Arrays are occurrences by tokens."""

    source: IndexedText
    target: IndexedText
    occurrences: PhraseOccurrences
    is_entry: np.ndarray
    places: Ints
    masses: Masses

    @classmethod
    def of(cls, source: LinkedText, target: LinkedText, found: PhraseOccurrences, units: Ints) -> "Windows":
        found, is_entry = _sampled(source.text, found, units)
        segments = source.text.segments_at(found.starts)
        places, masses = _masses(source, target, found, segments)
        # In a glossary entry, every target token belongs to the phrase.
        masses[_WITH_PHRASE] = np.where(is_entry[:, None], places > 0, masses[_WITH_PHRASE])
        masses[_WITH_REST] *= ~is_entry[:, None]
        reach = 2 * int(found.lengths.max()) + WINDOW_MARGIN + EXTRA_TOKENS // 2
        if places.shape[1] > 2 * reach:
            link_to_phrase = np.pad(masses[_WITH_PHRASE].sum(0), ((0, 0), (1, 1)))
            peaks = (link_to_phrase[:, 1:-1] + (link_to_phrase[:, :-2] + link_to_phrase[:, 2:]) / 2).argmax(1)
            columns = (peaks - reach).clip(0, places.shape[1] - 2 * reach)[:, None] + np.arange(2 * reach)
            rows = np.arange(len(places))[:, None]
            places, masses = places[rows, columns], masses[:, rows, columns]
        return cls(source.text, target.text, found, is_entry, places, Masses(*masses))

    @cached_property
    def families(self) -> Ints:
        return self.target.families_at(self.places)

    @cached_property
    def phrase(self) -> Ints:
        """The families of the source phrase."""
        return self.source.families_at(self.occurrences.starts[0] + np.arange(self.occurrences.lengths[0]))

    @cached_property
    def link_to_phrase(self) -> Floats:
        return (self.masses.to_phrase + np.minimum(self.masses.from_phrase, 1)) / 2

    @cached_property
    def link_to_rest(self) -> Floats:
        return (self.masses.to_rest + np.minimum(self.masses.from_rest, 1)) / 2

    def spans(self) -> tuple[Floats, np.ndarray]:
        """Returns each span's score and a hash of its families, as lengths by occurrences by first tokens."""
        common, free = self.target.commonness[self.families], np.maximum(1 - self.link_to_phrase - self.link_to_rest, 0)
        odds = np.log(
            (self.link_to_phrase + FREE_SHARE * free + DOUBT) / (self.link_to_rest + (1 - FREE_SHARE) * free + DOUBT)
        )
        odds = np.where(self.families == END, -np.inf, odds * (1 - common / 2))
        marks = ~self.target.is_word[self.families]
        first, last = (
            EDGE_COST * (common * (1 - self.source.commonness[family]) + 3 * (marks & self.source.is_word[family]))
            for family in self.phrase[[0, -1]]
        )
        width = odds.shape[1]
        longest = min(2 * len(self.phrase) + EXTRA_TOKENS, width)
        scores, hashes = np.full((longest, *odds.shape), -np.inf), np.zeros((longest, *odds.shape), np.uint64)
        total, key, numbers = -first, hashes[0], self.families.astype(np.uint64)
        for extra in range(longest):
            total = total[:, : width - extra] + odds[:, extra:]
            key = (key[:, : width - extra] + numbers[:, extra:]) * _HASH
            key ^= key >> np.uint64(29)
            scores[extra, :, : width - extra], hashes[extra, :, : width - extra] = total - last[:, extra:], key
        return scores, hashes


def propose_spans(
    source: LinkedText, target: LinkedText, found: PhraseOccurrences, repeats: Ints, units: Ints
) -> SpanCandidates:
    """Returns the candidates for a phrase that occurs at these places. The arrays are those of `Provenance`."""
    windows = Windows.of(source, target, found, units)
    scores, hashes = windows.spans()
    # The empty span has the score 0: the translator left the phrase out.
    peaks = np.maximum(scores.max((0, 2)), 0)[:, None]
    chances = np.exp(scores - peaks)
    chances /= chances.sum((0, 2))[:, None] + np.exp(-peaks)
    weights = np.where(windows.is_entry, ENTRY_WEIGHT, 1.0)
    weights *= 1 + np.log(repeats[source.text.segments_at(windows.occurrences.starts)])
    extras, rows, firsts = _likeliest(chances * (weights * (1 + 2 * windows.occurrences.is_exact))[:, None], hashes)
    if not len(rows):
        return SpanCandidates([], {})
    families = [
        tuple(windows.families[row, first : first + extra + 1].tolist())
        for extra, row, first in zip(extras.tolist(), rows.tolist(), firsts.tolist(), strict=True)
    ]
    # From here on, arrays are candidates by occurrences.
    matching = np.where(hashes[extras] == hashes[extras, rows, firsts][:, None, None], chances[extras] + 1e-9, 0)
    shares, starts = matching.sum(2), matching.argmax(2)
    features = _share_features(windows, shares, weights)
    features |= _link_features(windows, starts, starts + extras[:, None] + 1, weights * (shares > 0) * (shares + 0.05))
    located = [target.text.locate(one) for one in families]
    features |= _wholeness_features(windows, families, located, (shares > 0).mean(1) * len(found.starts))
    features |= _nesting_features(target.text, families, np.array(list(map(len, located))), shares > 0, features)
    spans = zip(windows.places[rows, firsts].tolist(), (extras + 1).tolist(), strict=True)
    features |= _spelling_features(windows, [target.text.written(start, start + size) for start, size in spans])
    return SpanCandidates(families, features)


def _sampled(text: IndexedText, found: PhraseOccurrences, units: Ints) -> tuple[PhraseOccurrences, np.ndarray]:
    """Samples occurrences from all over the text, and says which of them are glossary entries.

    Entries and occurrences in the exact form are preferred.
    """
    segments = text.segments_at(found.starts)
    after, ends = found.starts + found.lengths, text.starts[segments + 1] - 1
    is_last = (after == ends) | ((after + 1 == ends) & ~text.is_word[text.families_at(after)])
    is_entry = (found.starts == text.starts[segments]) & is_last & found.is_exact & (units[segments] > 0)
    spread = np.arange(len(segments)) * 0.6180339887 % 1
    for wanted, most in ((found.is_exact, 2 * SAMPLE // 3), (is_entry, SAMPLE // 4)):
        if len(spread) > SAMPLE:
            places = np.flatnonzero(wanted)
            spread[places[np.argsort(spread[places])[:most]]] -= 1
    kept = np.argsort(spread - found.is_exact * 1e-9)[:SAMPLE]
    kept = kept[np.argsort(~found.is_exact[kept], kind="stable")]
    return found.take(kept), is_entry[kept]


def _tokens(text: IndexedText, segments: Ints) -> Ints:
    """Returns the places of the segments' tokens, padded with place 0."""
    firsts, stops = text.starts[segments, None], text.starts[segments + 1, None] - 1
    places = firsts + np.arange(max(1, (stops - firsts).max()))
    return np.where(places < stops, places, 0)


def _masses(source: LinkedText, target: LinkedText, found: PhraseOccurrences, segments: Ints) -> tuple[Ints, Floats]:
    """Returns the places of the whole target segments, and their four `Masses` as one array."""
    own, places = _tokens(source.text, segments), _tokens(target.text, segments)
    firsts = (found.starts - source.text.starts[segments])[:, None]
    stops = firsts + found.lengths[:, None]
    partners, strengths = target.links.partners[places], target.links.strengths[places] / FULL_STRENGTH
    to_phrase = (strengths * ((partners >= firsts[:, None]) & (partners < stops[:, None]))).sum(2)
    is_rest = (np.arange(own.shape[1]) < firsts) | (np.arange(own.shape[1]) >= stops)
    cells = (
        source.links.partners[own] + (np.arange(len(own))[:, None] * places.shape[1] + is_rest * places.size)[..., None]
    )
    sent = np.bincount(cells.ravel(), source.links.strengths[own].ravel() / FULL_STRENGTH, 2 * places.size)
    return places, np.stack([to_phrase, strengths.sum(2) - to_phrase, *sent.reshape(2, *places.shape)])


def _likeliest(chances: Floats, hashes: np.ndarray) -> tuple[Ints, ...]:
    """Returns one position in these arrays for each of the spans with the greatest total chance."""
    cells = np.flatnonzero(chances > 1e-4 * chances.max())
    cells = cells[np.argsort(-chances.ravel()[cells], kind="stable")]
    _, firsts, kinds = np.unique(hashes.ravel()[cells], return_index=True, return_inverse=True)
    best = np.argsort(-np.bincount(kinds, chances.ravel()[cells]), kind="stable")[:CANDIDATES]
    return np.unravel_index(cells[firsts[best]], chances.shape)


def _share_features(windows: Windows, shares: Floats, weights: Floats) -> Features:
    """Measures how often the candidate is the phrase's translation: overall, and where the phrase is clearest."""
    text, (starts, lengths, is_exact) = windows.source, windows.occurrences
    before, after = text.families_at(starts - 1), text.families_at(starts + lengths)
    is_free = text.commonness[before] * text.commonness[after]
    is_marked = text.is_capital[text.tokens[starts]] & (before != END) & ~text.is_capital[text.tokens[starts - 1]]
    is_marked &= ~text.is_capital[text.tokens[starts + lengths]]
    overall = shares @ weights / weights.sum()
    features = {"share": overall, "log share": np.log(overall + 0.01)}
    for name, chosen in (
        ("in this form", is_exact),
        ("standing free", is_exact * is_free),
        ("as a name", is_exact & is_marked),
    ):
        share = (shares @ (weights * chosen) + overall / 2) / (weights @ chosen + 1 / 2)
        features[f"log share, {name}"] = np.log(share + 0.01)
    present = (shares > 0) @ weights / weights.sum()
    in_this_form = ((shares > 0) @ (weights * is_exact) + present / 2) / (weights @ is_exact + 1 / 2)
    return features | {
        "present": present,
        "log present": np.log(present),
        "log present, in this form": np.log(in_this_form),
    }


def _link_features(windows: Windows, starts: Ints, stops: Ints, weights: Floats) -> Features:
    """Measures the links inside, outside and at the edges of each candidate, as means over its occurrences."""
    masses, rare = windows.masses, 1 - windows.target.commonness[windows.families]
    free = np.maximum(1 - windows.link_to_phrase - windows.link_to_rest, 0)
    layers = [masses.to_phrase * rare, masses.from_phrase, masses.to_rest * rare, masses.from_rest * rare, free * rare]
    sums = np.pad(np.stack(layers).cumsum(2), ((0, 0), (0, 0), (1, 0)))
    rows, stops = np.arange(starts.shape[1]), np.minimum(stops, sums.shape[2] - 1)
    inside = sums[:, rows, stops] - sums[:, rows, starts]
    left_out, uncovered = (sums[:, None, :, -1] - inside)[:2]
    of_other_phrases, claimed, unlinked = inside[2:]
    cuts = np.pad(windows.target.is_attached[windows.target.tokens[windows.places]] * 1.0, ((0, 0), (0, 1)))
    beside = np.pad((1 - windows.link_to_rest) * rare, ((0, 0), (1, 1)))
    values = {
        "words left out": np.minimum(left_out, 2),
        "phrase left uncovered": np.minimum(uncovered, 2),
        "words of other phrases": of_other_phrases,
        "claimed by other words": np.minimum(claimed, 2),
        "unlinked words": unlinked,
        "cuts a word": cuts[rows, starts] + cuts[rows, stops],
        "weaker edge": np.minimum(windows.link_to_phrase[rows, starts], windows.link_to_phrase[rows, stops - 1]),
        "unclaimed neighbours": beside[rows, starts] + beside[rows, stops + 1],
    }
    weights = weights / weights.sum(1, keepdims=True)
    return {name: (value * weights).sum(1) for name, value in values.items()}


def _wholeness_features(
    windows: Windows, families: list[tuple[int, ...]], located: list[Ints], together: Floats
) -> Features:
    """Measures how the whole target text uses each candidate: how often elsewhere, and with which neighbours."""
    source, target, phrase = windows.source, windows.target, windows.phrase
    counts, sizes = np.array([len(one) for one in located]), np.array([len(one) for one in families])
    samples = [one[:: len(one) // _NEIGHBOR_SAMPLE + 1] for one in located]
    sampled = np.array([len(one) for one in samples])
    owners, starts = np.repeat(np.arange(len(samples)), sampled), np.concatenate(samples)
    exclusive = np.minimum(together / counts, 1)
    features = {"exclusive": exclusive, "log exclusive": np.log(exclusive)}
    bound, governed, clause = [], [], []
    for places in (starts - 1, starts + sizes[owners]):
        neighbors = target.families_at(places)
        keys, times = np.unique(owners * len(target.lemmas) + neighbors, return_counts=True)
        whose, kinds = np.divmod(keys, len(target.lemmas))
        firsts, common = np.searchsorted(whose, np.arange(len(families))), target.commonness[kinds]
        rates = (times - 1) / sampled[whose] * target.is_word[kinds]
        bound.append(np.maximum.reduceat(rates * (1 - common), firsts))
        governed.append(np.maximum.reduceat(rates**3 * common, firsts))
        clause.append(np.log((np.bincount(owners, ~target.is_word[neighbors]) + 0.3) / (sampled + 2)))
    features |= {"bound to a neighbour": bound[0] + bound[1], "begins clauses": clause[0], "ends clauses": clause[1]}
    features |= {"always after a function word": governed[0], "always before a function word": governed[1]}
    for edge, name in ((0, "begins"), (-1, "ends")):
        own, other = source.commonness[phrase[edge]], target.commonness[[one[edge] for one in families]]
        features[f"{name} with a function word"] = other * (1 - own)
        features[f"both {name[:-1]} with one"] = other * own
    marks = np.array([np.count_nonzero(~target.is_word[list(one)]) for one in families])
    content = np.array([(1 - target.commonness[list(one)]).sum() for one in families])
    own_marks, own_words = np.count_nonzero(~source.is_word[phrase]), source.is_word[phrase].sum()
    return features | {
        "other punctuation": np.minimum(np.abs(marks - own_marks), 2),
        "more words": np.maximum(sizes - marks - own_words, 0),
        "fewer words": np.maximum(own_words - sizes + marks, 0),
        "other number of content words": np.abs(content - (1 - source.commonness[phrase]).sum()),
    }


def _nesting_features(
    target: IndexedText, families: list[tuple[int, ...]], counts: Ints, is_present: np.ndarray, features: Features
) -> Features:
    """Measures whether a candidate is only a piece of a longer one, or is longer than a commoner one.

    `counts` are the candidates' counts in the whole text. Matrices have the shape (pieces, longer candidates).
    """
    present, share, exclusive = is_present.sum(1), features["share"], features["exclusive"]
    is_within = np.array([[inner != outer and contains_span(outer, inner) for outer in families] for inner in families])
    ends_well = 1 - target.commonness[[(one[0], one[-1]) for one in families]].max(1)
    kept, kept_anywhere = (np.minimum((times - 1) / times[:, None], 1) * is_within for times in (present, counts))
    gained = np.log(exclusive / exclusive[:, None]).clip(0, 2)
    is_piece = (kept**2 * ends_well).max(1)
    return {
        "piece of a longer one": is_piece,
        "piece of a longer one, by the occurrences": is_piece * np.log(is_present.shape[1]) / 4,
        "piece of a longer one everywhere": (kept_anywhere**2 * kept * ends_well).max(1),
        "piece of a more exclusive one": (kept**2 * gained).max(1),
        "longer than a commoner one": (is_within * (1 - present / present[:, None])).max(0),
        # Links often reach only a term's rarest word, as in `droit d'auteur`.
        "log share, with its pieces": np.log(share + share @ kept**2 * ends_well + 0.01),
    }


def contains_span(outer: tuple[int, ...], inner: tuple[int, ...]) -> bool:
    return any(outer[first : first + len(inner)] == inner for first in range(len(outer) - len(inner) + 1))


def _spelling_features(windows: Windows, spelled: list[str]) -> Features:
    """Compares each candidate's length and spelling with the phrase's."""
    start, length = windows.occurrences.starts[0], windows.occurrences.lengths[0]
    phrase = windows.source.written(start, start + length).lower()
    expected = len(phrase) * windows.target.letters / windows.source.letters
    ratios = np.log(np.array([len(one) + 1 for one in spelled]) / (expected + 1))
    latin = anyascii(phrase).lower()
    return {
        "longer": np.maximum(ratios, 0),
        "shorter": np.maximum(-ratios, 0),
        "spelled alike": np.array([Indel.normalized_similarity(latin, anyascii(one).lower()) for one in spelled]) ** 2,
        "untranslated": np.array([one.lower() == phrase for one in spelled], float),
    }
