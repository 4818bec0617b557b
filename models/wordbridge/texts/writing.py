"""Makes a language's files from its corpus."""

from pathlib import Path, PurePosixPath

import numpy as np
from scipy import sparse

from wordbridge import limits
from wordbridge.errors import InputError
from wordbridge.model.arrays import NO_ROW
from wordbridge.progress import Progress
from wordbridge.store import corpus as kept
from wordbridge.store.files import save_array
from wordbridge.store.language import write_language
from wordbridge.store.terms import CONTEXTS, ENTRY, PARTS, Example, TermFiles
from wordbridge.store.vocabulary import Vocabulary
from wordbridge.texts.corpus import Corpus
from wordbridge.texts.examples import example_segments
from wordbridge.texts.parts import parts_of
from wordbridge.texts.termhood import Analysis, Encode
from wordbridge.texts.terms import LIKELY, MIN_COUNT, TextTerms

MIN_RECURRING_WORDS = 50
# A bilingual file says more of each word, so it needs only enough of them to give vectors.
MIN_BILINGUAL_WORDS = 10


def write_text_language(
    folder: Path, corpus: Corpus, most: int, progress: Progress, encode: Encode | None = None
) -> tuple[int, int]:
    """Returns the number of terms and of dimensions."""
    from wordbridge.texts.contexts import count_contexts, vectors_of

    _check_size(corpus)
    progress.update("finding terms", 0.0)
    analysis, most = Analysis.of(corpus), min(most, limits.TEXT_TERMS)
    terms = TextTerms.of(analysis, analysis.termhood(encode), most)
    if terms.cut:
        progress.note(
            f"A language from documents holds up to {most:,} words and phrases, so {terms.cut:,} were left out: those "
            "that are both rare and least like terms."
        )
    progress.update("finding examples", 0.0)
    write_terms(folder, terms)
    _write_uses(terms)
    save_array(folder / PARTS, parts_of(terms).astype(np.int32))
    progress.update("counting contexts", 0.0)
    contexts = count_contexts(terms)
    sparse.save_npz(folder / CONTEXTS, contexts, compressed=False)
    shape = write_language(folder, [(terms.spellings[: len(terms)], vectors_of(contexts))])
    Vocabulary.add_aliases(folder, terms.spellings[len(terms) :], terms.heads[len(terms) :])
    return shape


def write_terms(folder: Path, terms: TextTerms) -> None:
    """Writes what `TermFiles` reads."""
    entries, files = np.zeros(len(terms), ENTRY), terms.analysis.corpus.files
    entries["head"], entries["long_form"] = terms.heads[: len(terms)], terms.long_forms()
    entries["is_uninflected"], entries["is_fragment"] = terms.is_uninflected, terms.is_fragment
    entries["is_likely"] = terms.chances >= LIKELY
    segments, names = example_segments(terms), _short_names([one.name for one in files.documents])
    found = {
        segment: Example(files.text(segment), names[files.document_of(files.first_place(segment)).name])
        for segment in np.unique(segments[segments != NO_ROW]).tolist()
    }
    examples = [[found[segment] for segment in own if segment != NO_ROW] for own in segments.tolist()]
    TermFiles.write(folder, terms.counts, terms.listed, entries, terms.other_forms(), examples)


def _short_names(names: list[str]) -> dict[str, str]:
    """Returns each document's name with only so many of its folders as tell it from the others: clients read these."""
    short, waiting, depth = dict[str, str](), set(names), 0
    while waiting:
        depth += 1
        sharing: dict[tuple[str, ...], list[str]] = {}
        for name in waiting:
            sharing.setdefault(PurePosixPath(name).parts[-depth:], []).append(name)
        for parts, owners in sharing.items():
            if len(owners) == 1 or len(parts) < depth:
                short |= dict.fromkeys(owners, str(PurePosixPath(*parts)))
        waiting -= short.keys()
    return short


def _check_size(corpus: Corpus) -> None:
    total, recurring = int(corpus.counts.sum()), int((corpus.counts >= MIN_COUNT).sum())
    if any(document.is_bilingual for document in corpus.files.documents):
        least, least_recurring, advice = 0, MIN_BILINGUAL_WORDS, f"At least {MIN_BILINGUAL_WORDS} must recur"
    else:
        least, least_recurring = limits.TEXT_WORDS, MIN_RECURRING_WORDS
        advice = f"At least {least:,} and {least_recurring} are needed, and good results take about 200,000 words"
    if total < least or recurring < least_recurring:
        raise InputError(
            f"too little text: {total:,} words without repeated sentences, of which {recurring:,} different ones "
            f"recur. {advice}",
            code="too-little-text",
            command="`wordbridge terms LANG --text PATH` lists the terms of a text of any length",
        )


def _write_uses(terms: TextTerms) -> None:
    """Adds to the corpus's files where each row occurs, and what is known of each word."""
    folder, words = terms.analysis.corpus.folder, terms.analysis.words
    offsets = np.concatenate([[0], terms.counts.cumsum()])
    starts, lengths, free = np.zeros(offsets[-1], np.uint32), np.zeros(offsets[-1], np.uint8), offsets[:-1].copy()
    for chunk, uses in terms.uses():
        order = np.argsort(uses.rows * len(chunk.words) + uses.places)
        rows = uses.rows[order]
        slots = free[rows] + np.arange(len(rows)) - np.searchsorted(rows, rows)
        starts[slots], lengths[slots] = chunk.start + uses.places[order], uses.lengths[order]
        free += np.bincount(rows, minlength=len(free))
    for name, array in (
        (kept.TERM_OFFSETS, offsets),
        (kept.TERM_STARTS, starts),
        (kept.TERM_LENGTHS, lengths),
        (kept.LEMMA_OF, words.lemma_rows().astype(np.int32)),
        (kept.IS_FUNCTION, words.is_function),
    ):
        save_array(folder / name, array)
