"""Turns a search query into weighted alternatives in another language."""

from collections import defaultdict
from typing import NamedTuple, Protocol

from wordbridge import limits
from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.cognates import cognates_in
from wordbridge.analysis.matching import fold
from wordbridge.analysis.remarks import without_remarks
from wordbridge.analysis.shapes import shape_of
from wordbridge.errors import TooLargeError
from wordbridge.formats.lucene import lucene_clause, lucene_query
from wordbridge.terminology.termbase import Termbase
from wordbridge.translate import names
from wordbridge.translate.answers import Alternative, Answer, Expansion, QueryTerm, Translation
from wordbridge.translate.known_names import without_unrelated
from wordbridge.translate.misspellings import MISSPELLINGS
from wordbridge.translate.pair_direction import PairDirection
from wordbridge.translate.query_terms import QueryCutter, Span
from wordbridge.translate.termbase_follower import TermbaseFollower

TRANSLATIONS, LEMMA_TRANSLATIONS = 10, 5
# A document is found by whichever synonym it happens to use, so weights must fall far more slowly than confidences
# do. A translation has the full weight from this confidence on, and below it a root of its share of that.
FULL_CONFIDENCE, ROOT = 0.6, 0.15
MIN_CONFIDENCE = 0.0003
# The weight of the query's own word, and that of a cognate that sounds just like it.
OWN_WEIGHT, COGNATE_WEIGHT = 0.75, 0.9
# A guess by letters alone, and the translations of a word's lemma, are weakened and must be likelier to count.
LETTERS_WEIGHT, LEMMA_WEIGHT, MIN_INDIRECT_CONFIDENCE = 0.7, 0.75, 0.03
# Cognates are added where the first translation is less sure than this.
SURE_CONFIDENCE = 0.9
REMEMBERED_TERMS = 2**15


class Induce(Protocol):
    """The method `Translator.induce` of the same direction."""

    def __call__(self, words: list[str], k: int, /, *, guess: bool) -> list[Answer]: ...


class _Term(NamedTuple):
    """All that the alternatives of a query's term depend on."""

    word: str
    approved: tuple[str, ...]
    rejected: tuple[str, ...]
    projects: tuple[tuple[str, str], ...]

    @classmethod
    def of(cls, span: Span, query: str) -> "_Term":
        return cls(" ".join(query[span.start : span.end].split()), span.approved, span.rejected, span.projects)


class _Weighted(NamedTuple):
    alternatives: tuple[Alternative, ...]
    clauses: tuple[str, ...]  # In Lucene's syntax.


class Expander:
    """Expands queries for one direction and one state of the glossaries. Safe to share between threads."""

    def __init__(self, direction: PairDirection, termbase: Termbase, induce: Induce, tag: str) -> None:
        self.tag, self._direction = tag, direction
        self._induce, self._cutter = induce, QueryCutter(direction, termbase)
        self._remembered: dict[_Term, _Weighted] = {}

    def expand(self, query: str) -> Expansion:
        if len(query) > limits.QUERY_LETTERS:
            raise TooLargeError(f"a query may have at most {limits.QUERY_LETTERS:,} characters")
        if len(self._remembered) > REMEMBERED_TERMS:
            self._remembered = {}
        known, spans = self._remembered, self._cutter.spans(query)
        asked = [_Term.of(span, query) for span in spans]
        new = [term for term in dict.fromkeys(asked) if term not in known]
        answers = self._answers(new)
        for term in new:
            known[term] = self._weigh(term, answers.get(term))
        terms = [
            QueryTerm(span.start, span.end, query[span.start : span.end], list(known[term].alternatives))
            for span, term in zip(spans, asked, strict=True)
        ]
        return Expansion(terms, lucene_query([known[term].clauses for term in asked]))

    def _answers(self, terms: list[_Term]) -> dict[_Term, Answer]:
        """Looks the terms up together: the model reads all its vectors, whether for one guess or for a hundred."""
        by_guessing = defaultdict(list)
        for term in terms:
            if len(term.word) <= limits.WORD_LENGTH and not self._cutter.spells_a_stop_word(term.word):
                by_guessing[self._direction.can_guess and not term.approved].append(term)
        answers: dict[_Term, Answer] = {}
        for guess, own in by_guessing.items():
            answers.update(zip(own, self._induce([term.word for term in own], TRANSLATIONS, guess=guess), strict=True))
        return answers

    def _weigh(self, term: _Term, answer: Answer | None) -> _Weighted:
        word, approved, rejected, projects = term
        weights, entries = [(without_remarks(one), 1.0) for one in approved], list[Translation]()
        if answer:
            weights += self._of_model(word, answer, bool(approved), entries)
        weights.append((word, OWN_WEIGHT if weights else 1.0))
        override = self._direction.overrides.of(word)
        wanted, banned = set(map(fold, approved)), set(map(fold, rejected))
        best: dict[str, Alternative] = {}
        for spelling, weight in sorted(weights, key=lambda one: -one[1]):
            key = fold(spelling)
            is_rejected = key in banned or (override is not None and override.rejects(spelling))
            if key not in best and (key in wanted or not is_rejected):
                best[key] = Alternative(spelling, round(weight, 3))
        if stack := self._direction.stack:
            named = {one.word: one.project for one in reversed(entries)}
            named |= {without_remarks(translation): project for translation, project in projects}
            for alternative in best.values():
                alternative.project = named.get(alternative.word) or stack.project
        return _Weighted(tuple(best.values()), tuple(lucene_clause(one.word, one.weight) for one in best.values()))

    def _of_model(
        self, word: str, answer: Answer, has_approved: bool, used: list[Translation]
    ) -> list[tuple[str, float]]:
        """Returns weighted words, and adds the translations that they come from to `used`."""
        direction, (source, target) = self._direction, self._direction.languages
        entries = answer.translations
        if is_name := self._is_name(word, answer):
            entries = without_unrelated(direction, answer)
        used += entries
        if answer.basis == "letters":
            weights = _weights(entries, LETTERS_WEIGHT, MIN_INDIRECT_CONFIDENCE)
        else:
            weights = _weights(entries[:1], 1.0, 0.0) + _weights(entries, 1.0, MIN_CONFIDENCE)
        if entries and fold(entries[0].word) == fold(word):
            weights.insert(0, (word, 1.0))
        if has_approved or not word.isalpha() or not direction.can_guess:
            return weights
        lemma = analyzer_for(source).listed_lemma(word.lower()) or word
        if not is_name and lemma.lower() != word.lower():
            (base,) = direction.answer([lemma], LEMMA_TRANSLATIONS)
            used += base.translations
            weights += _weights(base.translations, LEMMA_WEIGHT, MIN_INDIRECT_CONFIDENCE)
        if word.isupper() or (entries and (entries[0].confidence or 0) >= SURE_CONFIDENCE):
            return weights
        return weights + [
            (cognate, COGNATE_WEIGHT * likeness)
            for cognate, likeness in cognates_in(target).of({word, lemma})
            if not is_name or names.is_transliteration(word, cognate, target)
        ]

    def _is_name(self, word: str, answer: Answer) -> bool:
        """Returns whether a query's word is a name or a code.

        Queries are often typed without capitals, so any word that the dictionary does not list may be a name.
        """
        source = self._direction.languages[0]
        if answer.basis in MISSPELLINGS:
            return False
        if names.is_name(word, answer.matched, source) or (
            " " not in word and not word.isalpha() and shape_of(word) == "code"
        ):
            return True
        is_sure = answer.translations and (answer.translations[0].confidence or 0) >= names.SURE_OF_WORD
        return not is_sure and answer.matched is not None and word.islower() and names.is_unlisted(word, source)


def expander(direction: PairDirection, termbase: TermbaseFollower, induce: Induce) -> Expander:
    """Returns the direction's expander, which is made anew when a glossary has changed."""
    tag = direction.tag
    made = direction.kept.get("expander")
    if not isinstance(made, Expander) or made.tag != tag:
        made = direction.kept["expander"] = Expander(direction, termbase.latest(), induce, tag)
    return made


def _weights(entries: list[Translation], factor: float, min_confidence: float) -> list[tuple[str, float]]:
    """Returns the translations with their weights. Where the pair has no confidences, the weights are 1/rank."""
    weights = []
    for rank, entry in enumerate(entries, 1):
        if entry.confidence is None:
            weights.append((entry.word, factor / rank))
        elif entry.confidence >= min_confidence:
            share = min(1.0, max(entry.confidence, MIN_CONFIDENCE) / FULL_CONFIDENCE)
            weights.append((entry.word, factor * share**ROOT))
    return weights
