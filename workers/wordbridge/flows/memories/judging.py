"""Judges a memory's aligned segments, and finds the pairs of words that a model may learn from them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from wordbridge.alignment.bitext import Bitext
from wordbridge.alignment.phrases import Rendering
from wordbridge.flows.training.run import Dictionary
from wordbridge.memory.memory import Memory
from wordbridge.scores import Finding, SegmentSummary, Verdict, verdict_of
from wordbridge.store.documents import PairDocuments
from wordbridge.store.manifests import MemoryManifest

# Segments that hold this share of each text have nearly all its terms.
MOSTLY = 0.8
# The verdict rests on the `JUDGED_TERMS` best terms. If the text is only partly translated, more terms become seeds.
JUDGED_TERMS, SEED_TERMS = 200, 1000
SURE, GOOD_CONFIDENCE = 0.8, 0.5
# The share of mismatched units at which a memory is doubtful, and at which it fails.
DOUBTFUL_SHARE, FAILED_SHARE = 0.3, 0.8
# A dictionary is for other texts or is misaligned if the segments confirm under `CONFIRMED_SHARE` of the pairs that can
# be tested.
TESTED_PAIRS, MOST_TESTED, CONFIRMED_SHARE = 20, 300, 0.15
FEW_SEGMENTS = 100

# A model of vectors learns from up to this many words, if their translation has at least this confidence.
SEED_WORDS, SEED_CONFIDENCE = 4000, 0.8


@dataclass(frozen=True)
class JudgedSegments:
    """A memory's aligned segments, with what is needed to judge them.

    `bitext` is None if no well-aligned segment is left. `terms` are the best terms that the segments have, and their
    answers.
    """

    summary: SegmentSummary
    bitext: Bitext | None
    terms: dict[str, Rendering]

    @property
    def cover_the_text(self) -> bool:
        """Whether so much is translated that the segments have nearly all the terms."""
        return self.summary.share >= MOSTLY

    def findings(self) -> list[Finding]:
        """Returns the reasons for the memory's verdict."""
        summary, found = self.summary, list[Finding]()
        if summary.mismatched_units >= DOUBTFUL_SHARE * summary.units > 0:
            has_failed = summary.mismatched_units >= FAILED_SHARE * (summary.mismatched_units + summary.segments)
            reason = (
                f"In {summary.mismatched_units:,} of {summary.units:,} units the two sides do not translate each "
                "other, as when one column was shifted or sorted alone: check the file."
            )
            found.append(("failed" if has_failed else "doubtful", reason))
        if self.terms:
            confidences = np.array([rendering.confidence for rendering in self.terms.values()])
            reason = (
                f"{summary.segments:,} translated segments give a clear translation for "
                f"{np.mean(confidences >= SURE):.0%} of the {len(confidences):,} best terms. Expect about "
                f"{round(10 * confidences.mean())} in 10 first answers to be right as they stand."
            )
            is_good = confidences.mean() >= GOOD_CONFIDENCE and summary.segments >= FEW_SEGMENTS
            found.append(("good", reason) if is_good else ("doubtful", f"{reason} More translated text would help."))
        return found

    def of_dictionary(self, dictionary: Dictionary | None) -> list[Finding]:
        """Returns a failure if the segments have both terms of the dictionary's pairs, but rarely link them."""
        if dictionary is None or self.bitext is None:
            return []
        bitext, lemma_of = self.bitext, self.bitext.lemmatizer(1)
        phrases = (
            (bitext.phrase(0, source), target) for source, target in dictionary.pairs if bitext.phrase(1, target)
        )
        tested = list(islice(((phrase, target) for phrase, target in phrases if phrase), MOST_TESTED))
        confirmed = sum(phrase.count(phrase.opposite_of(target, lemma_of)) > 0 for phrase, target in tested)
        if len(tested) < TESTED_PAIRS or confirmed >= CONFIRMED_SHARE * len(tested):
            return []
        reason = f"The segments confirm only {confirmed:,} of {len(tested):,} pairs of the dictionary: check its rows."
        return [("failed", reason)]


def judge_segments(memory: Memory, source: str, summary: SegmentSummary | None) -> JudgedSegments | None:
    """Returns the segments with their best terms' translations, or None if no document translates another."""
    if summary is None:
        return None
    if not memory.has_segments:
        return JudgedSegments(summary, None, {})
    terms, wanted = memory.terms(source), JUDGED_TERMS if summary.share >= MOSTLY else SEED_TERMS
    best = first_translations(memory, source, terms.words.take(terms.domain[: 10 * wanted]))
    return JudgedSegments(summary, memory.bitext(source), dict(islice(best, wanted)))


def memory_verdict(segments: JudgedSegments | None, more: Sequence[Finding] = ()) -> Verdict:
    found = segments.findings() if segments else []
    if not (segments and segments.terms):
        found.append(("doubtful", "No segments translate each other, so the memory gives terms but no translations."))
    return verdict_of([*found, *more])


def memory_manifest(documents: PairDocuments, verdict: Verdict) -> MemoryManifest:
    dropped = sorted(documents.dropped.difference(documents.ids))
    return MemoryManifest(languages=documents.languages, documents=documents.listed, dropped=dropped, verdict=verdict)


def sure_word_pairs(memory: Memory, source: str) -> dict[tuple[str, str], float]:
    """Returns frequent single words in dictionary form with their sure translations, as a dictionary has them."""
    terms = memory.terms(source)
    heads = terms.words.take(np.flatnonzero(terms.heads == np.arange(len(terms.heads))))
    words = list(islice(filter(str.isalpha, heads), SEED_WORDS))
    found = first_translations(memory, source, words)
    return {(word, first.text): first.confidence for word, first in found if first.confidence >= SEED_CONFIDENCE}


def first_translations(memory: Memory, source: str, words: Iterable[str]) -> Iterator[tuple[str, Rendering]]:
    """Yields those of the words that the segments have, each with its first translation."""
    for word in words:
        if found := memory.find(source, word):
            yield word, found.renderings[0]
