"""Reads what fitting needs of one language."""

from dataclasses import replace

from scipy import sparse
from torch import Tensor

from wordbridge.fitting.language.features import LanguageFeatures, learn_lexicon
from wordbridge.fitting.language.normalization import Normalized
from wordbridge.model.lexicon import Subwords
from wordbridge.settings import Settings
from wordbridge.spelling.codes import language_code
from wordbridge.spelling.lemmas import has_lemmatizer
from wordbridge.store import terms
from wordbridge.store.language import SUBWORDS
from wordbridge.store.mapping import map_array


def language_features(normalized: Normalized, vectors: Tensor, settings: Settings) -> LanguageFeatures:
    """Returns the language, ready for fitting. `vectors` are those of `normalized.words`."""
    language = normalized.language
    folder, code = language.version.folder, language_code(language.name)
    lexicon = learn_lexicon(normalized, vectors, code if settings.lemmas == "auto" and has_lemmatizer(code) else None)
    if sizes := language.manifest.subwords:
        lexicon = replace(lexicon, subwords=Subwords(map_array(folder / SUBWORDS), *sizes))
    if language.terms is None:
        return LanguageFeatures(normalized, vectors, lexicon)
    lexicon = replace(lexicon, parts=map_array(folder / terms.PARTS))
    return LanguageFeatures(normalized, vectors, lexicon, sparse.csr_array(sparse.load_npz(folder / terms.CONTEXTS)))
