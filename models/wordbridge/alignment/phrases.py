"""A phrase in the aligned segments: its translations, how sure each is, and where each stands."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix
from scipy.special import expit, softmax

from wordbridge.alignment.candidates import Features, LinkedText, SpanCandidates, contains_span, propose_spans
from wordbridge.alignment.forms import AskedPhrase, FormCandidates, propose_forms
from wordbridge.alignment.fragments import cuts_a_word, has_open_quotation
from wordbridge.alignment.inflections import Inflections
from wordbridge.alignment.likelihood import Floats, Ints
from wordbridge.alignment.text import PhraseOccurrences, PossibleLemmas, joined_ranges
from wordbridge.alignment.weights import Rules
from wordbridge.alignment.word_classes import is_infinitive, is_noun, plainest_participle
from wordbridge.alignment.words import FULL_STRENGTH
from wordbridge.analysis.analyzer import Analyzer
from wordbridge.analysis.lemmas import STEM_LETTERS

# A span stands opposite a phrase if some link between them has this chance.
LINKED = 0.1
# Each translation after the first must have this share of its occurrences in segments with no better translation.
OWN_SHARE = 0.5
# Both ends of such a translation must be linked to the phrase this strongly, and its links to other words must be
# weaker than this.
RIVAL_EDGE_LINK, RIVAL_OTHER_LINKS = 0.35, 0.5
MOST_CONFIDENCE = 0.99
# A span that opens a bracket and does not close it is the answer only if there is no other.
OPEN_BRACKET_COST = 20
EXAMPLE_TOKENS = 16
# A longer span may be the whole of a shorter one if it stands opposite the phrase at least this share as often.
WHOLE_SHARE = 0.9


class Opposite(NamedTuple):
    """Where a translation stands opposite a phrase: the numbers of the phrase's occurrences, and the target places."""

    occurrences: Ints
    starts: Ints
    lengths: Ints

    def take(self, chosen: np.ndarray) -> "Opposite":
        return Opposite(self.occurrences[chosen], self.starts[chosen], self.lengths[chosen])


class Rendering(NamedTuple):
    """One translation of a phrase. `cues` are what its confidence was made of."""

    text: str
    confidence: float
    opposite: Opposite
    cues: dict[str, float]


@dataclass(frozen=True)
class Phrase:
    """A phrase with its occurrences in a bitext. It finds and ranks the phrase's translations."""

    text: str
    occurrences: PhraseOccurrences
    source: LinkedText
    target: LinkedText
    inflections: Inflections  # Of the target language.
    repeats: Ints  # `repeats` and `units` have a value for each segment of the bitext.
    units: Ints
    rules: Rules
    source_analyzer: Analyzer
    analyzer: Analyzer  # Of the target language.

    @cached_property
    def segments(self) -> Ints:
        """The segment of each occurrence."""
        return self.source.text.segments_at(self.occurrences.starts)

    def candidates(self) -> SpanCandidates:
        return propose_spans(self.source, self.target, self.occurrences, self.repeats, self.units)

    def count(self, opposite: Opposite | None = None) -> int:
        """Returns how many segments have the phrase, or have it opposite a translation."""
        segments = self.segments if opposite is None else self.segments[opposite.occurrences]
        # The occurrences are in the text's order.
        return int(np.count_nonzero(segments[1:] != segments[:-1])) + bool(len(segments))

    def renderings(self) -> list[Rendering]:
        """Returns the translations, best first. Each occurrence of the phrase belongs to one of them at most."""
        return self._noun_first(self._majority_first(list(self._ranked_by_rules())))

    @cached_property
    def is_noun(self) -> bool:
        """Whether the phrase is one word that the text mostly uses as a noun."""
        starts, lengths, is_exact = self.occurrences
        starts = starts[is_exact] if is_exact.any() else starts
        return lengths.max() == 1 and is_noun(self.source.text, self.source_analyzer.code, starts)

    def _noun_first(self, found: list[Rendering]) -> list[Rendering]:
        """Moves a translation that is no verb to the front, if the phrase is a noun and the first is a verb."""
        if len(found) < 2 or self.rules.noun_share is None or not self._is_verb(found[0]) or not self.is_noun:
            return found
        is_exact = self.occurrences.is_exact
        counts = [int(is_exact[one.opposite.occurrences].sum()) for one in found]
        least = max(2, self.rules.noun_share * counts[0])
        places = (place for place, one in enumerate(found) if counts[place] >= least and not self._is_verb(one))
        return _moved_to_front(found, next(places, 0))

    def _is_verb(self, rendering: Rendering) -> bool:
        text, starts = self.target.text, rendering.opposite.starts
        if not len(starts) or rendering.opposite.lengths[0] > 1 or not rendering.text.islower():
            return False
        lemma = text.lemmas[text.families_at(starts[:1])[0]]
        if plainest_participle([rendering.text], lemma, self.analyzer.grammar):
            return False
        return is_infinitive(lemma, self.analyzer.grammar) and not is_noun(text, self.analyzer.code, starts)

    def _majority_first(self, found: list[Rendering]) -> list[Rendering]:
        """Moves a translation to the front if far more segments have it than have the first."""
        counts = [self.count(one.opposite) for one in found]
        if len(found) < 2 or not self.rules.majority or max(counts) < self.rules.majority * max(counts[0], 2):
            return found
        # The rules give much weight to a unit that is only the phrase, but it may have another sense.
        if Prefix.similarity(found[0].text, found[counts.index(max(counts))].text) > STEM_LETTERS:
            return found  # Between a verb and its participle, the rules know better.
        return _moved_to_front(found, counts.index(max(counts)))

    def _ranked_by_rules(self) -> Iterator[Rendering]:
        families, features = self.candidates()
        if not families:
            return
        is_open = np.array([self._has_open_bracket(one) for one in families])
        scores = rule_scores(features, self.rules.spans) - OPEN_BRACKET_COST * is_open
        if self.rules.fragment_cost:
            scores -= self.rules.fragment_cost * self._are_fragments(families, features["present"], scores)
        chances = softmax(scores)
        is_sound = (features["weaker edge"] >= RIVAL_EDGE_LINK) & (
            features["words of other phrases"] < RIVAL_OTHER_LINKS
        )
        is_sound &= ~is_open
        is_taken, ceiling = np.zeros(len(self.segments), bool), MOST_CONFIDENCE
        earlier: list[tuple[int, ...]] = []
        for place in np.argsort(-chances, kind="stable").tolist():
            if earlier and (is_taken.all() or not is_sound[place]):
                continue
            own = families[place]
            opposite = self.opposite(own, must_be_linked=bool(earlier))
            if earlier and not self._is_rival(own, opposite, earlier, is_taken):
                continue
            opposite = opposite.take(~is_taken[opposite.occurrences])
            forms = self.forms(own, opposite)
            form_chances = softmax(rule_scores(forms.features, self.rules.forms))
            cues = self._cues({name: one[place] for name, one in features.items()}, chances[place], form_chances.max())
            cues["a further translation"] = float(bool(earlier))
            confidence = float(expit(sum(weight * cues[name] for name, weight in self.rules.confidence.items())))
            ceiling = min(ceiling, confidence)
            yield Rendering(forms.written[int(form_chances.argmax())], round(ceiling, 4), opposite, cues)
            is_taken[opposite.occurrences] = True
            earlier.append(own)

    def opposite_of(self, translation: str, lemmas_of: PossibleLemmas) -> Opposite:
        """Finds where a given translation, in any of its forms, stands opposite the phrase."""
        text, nothing = self.target.text, np.empty(0, np.int64)
        starts, lengths, _ = text.find(translation, lemmas_of)
        if not len(starts):
            return Opposite(nothing, nothing, nothing)
        return self.opposite(tuple(text.families_at(starts[0] + np.arange(lengths[0])).tolist()), must_be_linked=False)

    def example(self, opposite: Opposite) -> int:
        """Returns the segment that shows a translation best: one of a readable length, with the exact form."""
        segments, starts = self.segments[opposite.occurrences], self.source.text.starts
        faults = np.abs(np.log((starts[segments + 1] - starts[segments]) / EXAMPLE_TOKENS))
        return int(segments[(faults - self.occurrences.is_exact[opposite.occurrences]).argmin()])

    def linked_span(self, occurrence: int) -> tuple[int, int] | None:
        """Returns the places from the first to the last target token that is linked to one occurrence."""
        start, length = int(self.occurrences.starts[occurrence]), int(self.occurrences.lengths[occurrence])
        segment = int(self.segments[occurrence])
        places = np.arange(self.target.text.starts[segment], self.target.text.starts[segment + 1] - 1)
        first, ones = np.full(len(places), start - self.source.text.starts[segment]), np.ones(len(places), np.int64)
        linked = places[_linked(self.target, places, ones, first, length * ones) > 0.5].tolist()
        return (linked[0], linked[-1] + 1) if linked and linked[-1] - linked[0] < 2 * length + 4 else None

    def opposite(self, families: tuple[int, ...], must_be_linked: bool = True) -> Opposite:
        """Finds, for each occurrence, the best linked place of this sequence of target families in its segment.

        Without `must_be_linked`, a sequence that is linked to the phrase nowhere is taken wherever it stands.
        """
        starts, lengths, _ = self.occurrences
        segments, places = self.segments, self.target.text.locate(families)
        firsts, stops = (np.searchsorted(places, self.target.text.starts[segments + shift]) for shift in (0, 1))
        owners = np.repeat(np.arange(len(starts)), stops - firsts)
        places = places[joined_ranges(firsts, stops - firsts)]
        own_firsts, own_lengths = starts[owners] - self.source.text.starts[segments[owners]], lengths[owners]
        other_firsts = places - self.target.text.starts[segments[owners]]
        other_lengths = np.full(len(places), len(families))
        forward = _linked(self.source, starts[owners], own_lengths, other_firsts, other_lengths)
        strengths = forward + _linked(self.target, places, other_lengths, own_firsts, own_lengths)
        order = np.lexsort((-strengths, owners))
        best = order[np.unique(owners[order], return_index=True)[1]]
        if must_be_linked or (strengths[best] >= LINKED).any():
            best = best[strengths[best] >= LINKED]
        return Opposite(owners[best], places[best], other_lengths[best])

    def forms(self, families: tuple[int, ...], opposite: Opposite) -> FormCandidates:
        """Returns the possible forms of one translation of the phrase."""
        text, (starts, lengths, is_exact) = self.source.text, self.occurrences
        first = int(is_exact.argmax())
        numbers = text.form_of[text.tokens[starts[first] : starts[first] + lengths[first]]].tolist()
        lemmas = tuple(text.lemmas[text.family_of[one]] for one in numbers)
        # A form that the text lacks is most likely the dictionary's.
        form = tuple(text.forms[one] for one in numbers) if is_exact.any() else lemmas
        edges = text.families_at(starts[first] + np.array([0, lengths[first] - 1]))
        asked = AskedPhrase(form, lemmas, not self.text[:1].isupper(), bool(text.commonness[edges].max() > 0.5))
        asked = asked._replace(
            names=self._names, wants_no_verb=self.rules.noun_share is not None and (form != lemmas or self.is_noun)
        )
        exact = is_exact[opposite.occurrences] | (not is_exact.any())
        return propose_forms(
            self.target.text, self.inflections, self.analyzer.grammar, families, opposite.starts, exact, asked
        )

    @cached_property
    def _names(self) -> frozenset[str]:
        """The phrase's words whose capital makes them a name.

        Acronyms are left out, since the other language may have a different acronym.
        """
        words = [word for word in self.text.replace("-", " ").split() if word[0].isupper() and not word.isupper()]
        is_one_noun = self.source_analyzer.grammar.has_capital_nouns and len(words) == 1 and words[0].istitle()
        return frozenset(() if is_one_noun else words)

    def _are_fragments(self, families: list[tuple[int, ...]], present: Floats, scores: Floats) -> np.ndarray:
        """Returns which spans are not whole phrases. The search ends at the best span that is whole."""
        text, found = self.source.text, np.zeros(len(families), bool)
        last = text.families_at(self.occurrences.starts[:1] + self.occurrences.lengths[0] - 1)
        ends_open = text.lemmas[last[0]] in text.open_words
        for place in np.argsort(-scores, kind="stable").tolist():
            own = families[place]
            longer = [
                one for one, share in zip(families, present, strict=True) if share >= WHOLE_SHARE * present[place]
            ]
            found[place] = (
                (not ends_open and len(own) > 1 and self.target.text.lemmas[own[-1]] in self.target.text.open_words)
                or has_open_quotation(self.target.text, own)
                or cuts_a_word(self.target.text, own, longer, self.analyzer)
            )
            if not found[place]:
                break
        return found

    def _has_open_bracket(self, families: tuple[int, ...]) -> bool:
        kinds = [unicodedata.category(self.target.text.lemmas[family][0]) for family in families]
        return kinds.count("Ps") != kinds.count("Pe")

    def _is_rival(
        self, families: tuple[int, ...], opposite: Opposite, earlier: list[tuple[int, ...]], is_taken: np.ndarray
    ) -> bool:
        """Returns whether a span is a translation of its own, and no piece or extension of a better one."""
        is_free = ~is_taken[opposite.occurrences]
        common = self.target.text.commonness
        if any(contains_span(one, families) for one in earlier) and is_free.sum() < 2:
            return False
        is_grammar = common[list(families)].min() > 0.5 and common[list(earlier[0])].min() <= 0.5
        return bool(is_free.any()) and is_free.mean() >= OWN_SHARE and not is_grammar

    def _cues(self, features: dict[str, float], chance: float, form_chance: float) -> dict[str, float]:
        """Returns what a confidence is made of."""
        count = len(self.occurrences.starts)
        # Where the text shows that words inflect, a form is less sure if nothing is known of the language.
        is_inflecting = bool(self.inflections.citation) and not self.analyzer.grammar.is_uninflected
        return {
            "constant": 1.0,
            "no rules": float(is_inflecting and not self.analyzer.has_lemmas),
            "odds of the span": _log_odds(chance),
            "odds of the form": _log_odds(form_chance),
            "few occurrences": 1 / count,
            "log occurrences": float(np.log(min(count, 100))),
            **{name: float(features[name]) for name in ("log share, in this form", "log present", "log exclusive")},
        }


def _moved_to_front(found: list[Rendering], place: int) -> list[Rendering]:
    first, others = found[place], found[:place] + found[place + 1 :]
    return [first, *(one._replace(confidence=min(one.confidence, first.confidence)) for one in others)]


def rule_scores(features: Features, rule: dict[str, float]) -> Floats:
    """Returns each candidate's score: the sum of its features, each times the rule's weight."""
    return np.array(list(rule.values())) @ np.array([features[name] for name in rule])


def _log_odds(chance: float) -> float:
    return float(np.log((chance + 0.005) / (1.005 - chance)))


def _linked(side: LinkedText, starts: Ints, lengths: Ints, firsts: Ints, widths: Ints) -> Floats:
    """Returns, for each span of one side, the sum of its links into a span of the other side's segment."""
    steps = np.arange(lengths.max(initial=0))
    places = np.where(steps < lengths[:, None], starts[:, None] + steps, 0)
    offsets = side.links.partners[places] - firsts[:, None, None]
    return (side.links.strengths[places] * ((offsets >= 0) & (offsets < widths[:, None, None]))).sum(
        (1, 2)
    ) / FULL_STRENGTH
