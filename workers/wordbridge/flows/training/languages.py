"""Reads what fitting needs of one language. Its lexicon is learned once, and kept in the store for later runs."""

from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
from scipy import sparse
from torch import Tensor
from xxhash import xxh3_64_hexdigest

from wordbridge.analysis.codes import language_code
from wordbridge.analysis.lemmas import MANY_WORDS, lemma_dictionary
from wordbridge.analysis.locale_names import proper_names
from wordbridge.analysis.usual_case import lemmas_and_cases
from wordbridge.fitting.language.features import LanguageFeatures, learn_lexicon
from wordbridge.fitting.language.normalization import Normalized
from wordbridge.flows.child import Child
from wordbridge.model.lexicon import Subwords
from wordbridge.model.storing import read_lexicon, write_lexicon
from wordbridge.settings import Settings
from wordbridge.store import terms
from wordbridge.store.bundle import Bundle
from wordbridge.store.files import checksum, link_file, remove_folder, save_array
from wordbridge.store.home import Store
from wordbridge.store.language import SUBWORDS, lexicons_of
from wordbridge.store.mapping import map_array
from wordbridge.store.side import CASES, LEXICON

_FILES = LEXICON, Path(LEXICON).with_suffix(".bin").name, CASES
_CHECKSUMS = "checksums"


def language_features(
    store: Store, normalized: Normalized, vectors: Tensor, settings: Settings, folder: Path, use_cache: bool = True
) -> LanguageFeatures:
    """Returns the language, ready for fitting, and puts its lexicon into its side's `folder`.

    `vectors` are those of `normalized.words`.
    """
    language = normalized.language
    own, code = language.version.folder, language_code(language.name)
    lemmatizer = code if settings.lemmas == "auto" and lemma_dictionary(code) else None
    subwords = map_array(own / SUBWORDS) if language.manifest.subwords else None
    made_with = version("wordbridge"), version("simplemma"), lemmatizer, settings.normalize, normalized.frequent
    cached = lexicons_of(language.version) / xxh3_64_hexdigest(repr((made_with, vectors.device.type)).encode())
    folder.mkdir(parents=True)
    if not (use_cache and _link_from_cache(cached, folder)):
        cases = bytearray(1)

        def lemmatize(words: list[str], code: str) -> list[str]:
            lemmas, cases[:] = _by_the_dictionary(words, code, proper_names(language.name))
            return lemmas

        lexicon = learn_lexicon(normalized, vectors, lemmatizer, lemmatize)
        save_array(folder / CASES, np.frombuffer(cases, np.uint8))
        if subwords is not None and language.manifest.subwords:
            lexicon = replace(lexicon, subwords=Subwords(subwords, *language.manifest.subwords))
        if language.terms:
            lexicon = replace(lexicon, parts=map_array(own / terms.PARTS), entries=language.terms.entries)
        write_lexicon(folder, lexicon)
        _save_to_cache(store, folder, cached, own)
    counts = sparse.csr_array(sparse.load_npz(own / terms.CONTEXTS)) if language.terms else None
    return LanguageFeatures(normalized, vectors, read_lexicon(Bundle(folder / LEXICON), subwords), counts)


def _by_the_dictionary(words: list[str], code: str, names: set[str]) -> tuple[list[str], bytes]:
    """Returns the words' lemmas and letter cases, from the lemmatiser's dictionary.

    Many words need the whole dictionary, of up to 400 MB. A child process loads it, so that the memory is freed.
    """
    if len(words) < MANY_WORDS:
        return lemmas_and_cases(words, code, names)
    with Child("lemmatising") as child:
        found: tuple[list[str], bytes] = child.call(lemmas_and_cases.__module__, "lemmas_and_cases", words, code, names)
    return found


def _link_from_cache(cached: Path, folder: Path) -> bool:
    """Links a kept lexicon into the folder. Returns False, and leaves nothing there, if it is missing or damaged."""
    try:
        for name in _FILES:
            link_file(cached / name, folder / name)
        if (cached / _CHECKSUMS).read_bytes() == _checksums(folder):
            return True
    except FileNotFoundError:
        pass
    for name in _FILES:
        (folder / name).unlink(missing_ok=True)
    return False


def _save_to_cache(store: Store, folder: Path, cached: Path, language: Path) -> None:
    """Keeps the folder's lexicon for later runs, unless its language has been pruned meanwhile."""
    checksums = _checksums(folder)
    with store.lock():
        if language.exists():
            remove_folder(cached, ignore_errors=True)
            cached.mkdir(parents=True)
            for name in _FILES:
                link_file(folder / name, cached / name)
            (cached / _CHECKSUMS).write_bytes(checksums)


def _checksums(folder: Path) -> bytes:
    return " ".join(checksum(folder / name) for name in _FILES).encode()
