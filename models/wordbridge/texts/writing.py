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
from wordbridge.store.terms import CONTEXTS, ENTRY, NONE, PARTS, TermTable
from wordbridge.texts.corpus import Corpus
from wordbridge.texts.examples import example_segments
from wordbridge.texts.parts import parts_of
from wordbridge.texts.termhood import Encode, TextAnalysis
from wordbridge.texts.terms import LIKELY, MIN_COUNT, CorpusTerms

MIN_RECURRING_WORDS = 50
# A bilingual file says more of each word, so it needs only enough of them to give vectors.
MIN_BILINGUAL_WORDS = 10


def write_text_language(folder: Path, terms: CorpusTerms, progress: Progress) -> tuple[int, int]:
    """Writes a language's terms, contexts and vectors. Returns the number of terms and of dimensions."""
    from wordbridge.texts.contexts import count_contexts, vectors_of

    table = term_table(terms)
    table.write(folder, terms.analysis.corpus.files.text)
    save_array(folder / PARTS, parts_of(terms).astype(np.int32))
    progress.update("counting contexts", 0.0)
    contexts = count_contexts(terms)
    sparse.save_npz(folder / CONTEXTS, contexts, compressed=False)
    shape = write_language(folder, [(table.words, vectors_of(contexts))])
    table.vocabulary().write(folder)
    return shape


def find_terms(corpus: Corpus, most: int, progress: Progress, encode: Encode | None = None) -> CorpusTerms:
    """Returns the corpus's vocabulary and terms. Its words' lemmas and classes are added to its files."""
    progress.update("finding terms", 0.0)
    analysis, most = TextAnalysis.of(corpus), min(most, limits.TEXT_TERMS)
    terms = CorpusTerms.of(analysis, analysis.termhood(encode), most)
    save_array(corpus.folder / kept.LEMMA_OF, analysis.words.lemma_rows().astype(np.int32))
    save_array(corpus.folder / kept.IS_FUNCTION, analysis.words.is_function)
    if terms.cut:
        progress.note(
            f"A vocabulary from documents holds up to {most:,} words and phrases, so {terms.cut:,} were left out: "
            "those that are both rare and least like terms."
        )
    progress.update("finding examples", 0.0)
    return terms


def term_table(terms: CorpusTerms) -> TermTable:
    """Returns the terms as they are stored, with their examples."""
    entries, files = np.zeros(len(terms), ENTRY), terms.analysis.corpus.files
    entries["head"], entries["long_form"] = terms.heads[: len(terms)], terms.long_forms()
    entries["is_uninflected"], entries["is_fragment"] = terms.is_uninflected, terms.is_fragment
    entries["is_likely"], entries["kind"] = terms.chances >= LIKELY, terms.kinds
    examples, names = example_segments(terms), _short_names([one.name for one in files.documents])
    labels: dict[str, int] = {}
    of_documents = np.array([labels.setdefault(names[one.name], len(labels)) for one in files.documents])
    entries["documents"] = np.where(examples == NO_ROW, NONE, of_documents[files.first_documents[examples]])
    entries["forms"] = [labels.setdefault("\t".join(forms), len(labels)) for forms in terms.other_forms()]
    words, aliases = terms.spellings[: len(terms)], terms.spellings[len(terms) :]
    alias_rows = terms.heads[len(terms) :]
    return TermTable(
        words, aliases, alias_rows, terms.counts, terms.listed, entries, examples.astype(np.int32), list(labels)
    )


def _short_names(names: list[str]) -> dict[str, str]:
    """Returns each document's name with only the folders that tell it from the others. Clients read these names."""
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


def check_size(corpus: Corpus) -> None:
    """Refuses a text that is too short to learn anything from."""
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
