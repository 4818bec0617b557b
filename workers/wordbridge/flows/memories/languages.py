"""Makes the vectors of a pair's texts, for a model or a space. They are no language of the store."""

from pathlib import Path

from wordbridge import limits
from wordbridge.flows.adding import Addition
from wordbridge.flows.memories.building import Held, merged
from wordbridge.progress import Progress
from wordbridge.store.home import Store
from wordbridge.store.language import Language
from wordbridge.texts.terms import CorpusTerms
from wordbridge.texts.writing import check_size, find_terms


def language_of_terms(name: str, terms: CorpusTerms, scratch: Path, progress: Progress) -> Language:
    """Returns a language that lies in `scratch`, as does all that training keeps for it."""
    addition = Addition(Store(scratch / "languages"), name, limits.TEXT_TERMS, progress=progress)
    return Language(addition.from_terms(terms))


def language_of_documents(name: str, held: Held, scratch: Path, progress: Progress) -> Language:
    return language_of_terms(name, terms_of_documents(name, held, scratch, progress), scratch, progress)


def terms_of_documents(name: str, held: Held, scratch: Path, progress: Progress) -> CorpusTerms:
    corpus, _ = merged(held, name, scratch / "texts" / name)
    check_size(corpus)
    return find_terms(corpus, limits.TEXT_TERMS, progress)
