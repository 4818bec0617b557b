"""Aligns the segments that a run's two languages share, and says what they are worth."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from wordbridge.alignment.bitext import Bitext
from wordbridge.alignment.likelihood import Ints
from wordbridge.alignment.phrases import Rendering
from wordbridge.alignment.text import END, Text, ranges
from wordbridge.errors import DamagedError
from wordbridge.flows.training.run import Dictionary, Run
from wordbridge.flows.training.segment_pairs import find_pairs
from wordbridge.methods import AUTO
from wordbridge.progress import Progress
from wordbridge.scores import SegmentSummary, Status
from wordbridge.spelling.codes import language_code
from wordbridge.spelling.lemmas import has_lemmatizer, lemmas_of
from wordbridge.store.bundle import Bundle
from wordbridge.store.corpus import NO_SEGMENT, CorpusFiles
from wordbridge.store.home import Store
from wordbridge.store.language import Language
from wordbridge.store.manifests import PairManifest
from wordbridge.store.side import BITEXT

# Segments that hold this share of each text have nearly all its terms.
MOSTLY = 0.8
# The verdict rests on so many of the best terms. In a set that is partly translated, more of them become seeds.
JUDGED_TERMS, SEED_TERMS = 200, 1000
SURE, GOOD_CONFIDENCE = 0.8, 0.5
# So many units of a memory may be mismatched before that is held against it, and before nothing is left of it.
DOUBTFUL_SHARE, FAILED_SHARE = 0.3, 0.8
# A dictionary is for other texts or has slipped if, of enough pairs that can be tested, so few are borne out.
TESTED_PAIRS, MOST_TESTED, BORNE_OUT_SHARE = 20, 300, 0.15
FEW_SEGMENTS = 100

Finding = tuple[Status, str]


@dataclass(frozen=True)
class Segments:
    """`bitext` is None where no sound segment is left. `terms` are the best terms that it has, and their answers."""

    summary: SegmentSummary
    bitext: Bitext | None
    terms: dict[str, Rendering]

    @property
    def hold_the_text(self) -> bool:
        return self.summary.share >= MOSTLY

    def findings(self) -> list[Finding]:
        summary, found = self.summary, list[Finding]()
        if summary.mismatched_units >= DOUBTFUL_SHARE * summary.units > 0:
            is_hopeless = summary.mismatched_units >= FAILED_SHARE * (summary.mismatched_units + summary.segments)
            reason = (
                f"In {summary.mismatched_units:,} of {summary.units:,} units the two sides do not translate each "
                "other, as when one column has slipped or was sorted alone: check the file."
            )
            found.append(("failed" if is_hopeless else "doubtful", reason))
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
        """Returns a doubt if the segments have both terms of the dictionary's pairs, but hardly ever opposite."""
        if dictionary is None or self.bitext is None:
            return []
        bitext, lemma_of = self.bitext, self.bitext.lemmatizer(1)
        phrases = (
            (bitext.phrase(0, source), target) for source, target in dictionary.pairs if bitext.phrase(1, target)
        )
        tested = list(islice(((phrase, target) for phrase, target in phrases if phrase), MOST_TESTED))
        borne_out = sum(phrase.count(phrase.opposite_of(target, lemma_of)) > 0 for phrase, target in tested)
        if len(tested) < TESTED_PAIRS or borne_out >= BORNE_OUT_SHARE * len(tested):
            return []
        reason = f"The segments bear out only {borne_out:,} of {len(tested):,} pairs of the dictionary: check its rows."
        return [("failed", reason)]


def shared_segments(
    store: Store, run: Run, languages: tuple[Language, Language], progress: Progress
) -> Segments | None:
    """Returns None unless both languages were made from documents, and some of those translate each other."""
    source, target = (language.corpus for language in languages)
    if source is None or target is None or run.settings.method != AUTO:
        return None
    if served := _served(store, run, languages):
        summary, bitext = served
    elif pairs := find_pairs((source, target), progress):
        summary, bitext = pairs.summary, None
        if summary.segments:
            codes = [language_code(one.name) if run.settings.lemmas == "auto" else None for one in languages]
            ids = pairs.provenance.segment_ids
            progress.update("aligning words", 0.0)
            texts = text_of(source, ids[:, 0], codes[0]), text_of(target, ids[:, 1], codes[1])
            first, second = (code if code and has_lemmatizer(code) else None for code in codes)
            bitext = Bitext.aligned(texts, pairs.provenance, (first, second), progress)
    else:
        progress.note("No document is a translation of another, so the terms are matched by how they are used.")
        return None
    for note in summary.notes():
        progress.note(note)
    wanted = JUDGED_TERMS if summary.share >= MOSTLY else SEED_TERMS
    return Segments(summary, bitext, _best_terms(bitext, languages[0], wanted) if bitext else {})


def _served(store: Store, run: Run, languages: tuple[Language, Language]) -> tuple[SegmentSummary, Bitext] | None:
    """Returns the served version's alignment, if it was made from these very languages."""
    try:
        version = store.pair_shelf(run.source, run.target).current()
        if run.refit or version is None or not (version.folder / BITEXT).exists() or not version.is_sound():
            return None
        manifest = PairManifest.of(version)
        made_from = [manifest.source.language_version, manifest.target.language_version, manifest.settings["lemmas"]]
        if manifest.segments is None or made_from != [*(one.version.id for one in languages), run.settings.lemmas]:
            return None
        return manifest.segments, Bundle(version.folder / BITEXT).read(Bitext, {})
    except DamagedError:
        return None


def text_of(corpus: CorpusFiles, ids: Ints, code: str | None) -> Text:
    """Returns the tokens of each row of segments as one segment."""
    is_used = ids != NO_SEGMENT
    sizes = np.where(is_used, np.diff(corpus.token_offsets)[ids], 0)
    tokens = corpus.tokens[ranges(corpus.token_offsets[ids[is_used]], sizes[is_used])]
    # The corpus ends each sentence, and here only the last of a row is ended.
    is_kept = tokens != END
    is_kept[sizes.sum(1).cumsum() - 1] = True

    def lemmatize(words: list[str]) -> list[str]:
        if code and has_lemmatizer(code):
            return lemmas_of(words, code)
        heads = (corpus.words[head] for head in corpus.lemma_of.tolist())
        lemmas = dict(zip(corpus.words, heads, strict=True)) if code else {}
        return [lemmas.get(word.lower(), word).lower() for word in words]

    function_words = {corpus.words[word] for word in np.flatnonzero(corpus.is_function).tolist()}
    return Text.of(corpus.spellings, np.insert(tokens[is_kept], 0, END), lemmatize, function_words)


def _best_terms(bitext: Bitext, language: Language, wanted: int) -> dict[str, Rendering]:
    assert language.terms is not None
    terms = language.words.take(language.terms.domain[: 10 * wanted])
    firsts = ((term, next(phrase.renderings(), None)) for term in terms if (phrase := bitext.phrase(0, term)))
    return dict(islice(((term, first) for term, first in firsts if first), wanted))
