"""Makes a language's files from its paragraphs."""

from pathlib import Path

import numpy as np
from scipy import sparse

from wordbridge import limits
from wordbridge.errors import InputError
from wordbridge.progress import Progress
from wordbridge.store.files import save_array
from wordbridge.store.language import write_language
from wordbridge.store.terms import CONTEXTS, PARTS, TermFiles
from wordbridge.texts.contexts import count_contexts, vectors_of
from wordbridge.texts.corpus import Corpus
from wordbridge.texts.general import general_shares
from wordbridge.texts.parts import parts_of
from wordbridge.texts.sequences import MIN_COUNT
from wordbridge.texts.spellings import example_sentences, usual_spellings
from wordbridge.texts.terms import Terms

MIN_RECURRING_WORDS = 50
MIN_COVERED = 0.1


def write_text_language(folder: Path, corpus: Corpus, code: str, most: int, progress: Progress) -> tuple[int, int]:
    """Returns the number of terms and of dimensions."""
    total, recurring = int(corpus.counts.sum()), int((corpus.counts >= MIN_COUNT).sum())
    if total < limits.TEXT_WORDS or recurring < MIN_RECURRING_WORDS:
        raise InputError(
            f"too little text: {total:,} words without repeated paragraphs, of which {recurring:,} different ones "
            f"recur. At least {limits.TEXT_WORDS:,} and {MIN_RECURRING_WORDS} are needed, and good results take "
            "about 200,000 words"
        )
    progress.update("finding terms", 0.0)
    terms = Terms.of(corpus, min(most, limits.TEXT_TERMS), _general_shares(corpus, code))
    progress.update("finding examples", 0.0)
    domain = np.argsort(-terms.termhood, kind="stable")[: np.count_nonzero(terms.termhood > 0)]
    TermFiles.write(folder, terms.counts, domain, example_sentences(corpus, terms))
    save_array(folder / PARTS, parts_of(corpus, terms).astype(np.int32))
    progress.update("counting contexts", 0.0)
    contexts = count_contexts(corpus, terms)
    sparse.save_npz(folder / CONTEXTS, contexts, compressed=False)
    return write_language(folder, [(usual_spellings(corpus, terms), vectors_of(contexts))])


def _general_shares(corpus: Corpus, code: str) -> dict[str, float]:
    """Returns the shares of words in the language at large, unless they are known only for another of its scripts."""
    shares = general_shares(code)
    covered = corpus.counts[np.array([word in shares for word in corpus.words])].sum()
    return shares if covered >= MIN_COVERED * corpus.counts.sum() else {}
