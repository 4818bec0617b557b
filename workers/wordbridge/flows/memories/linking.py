"""Links the words of a pair's segments. Segments that an earlier version has linked are not aligned again."""

from pathlib import Path

import numpy as np

from wordbridge.alignment.bitext import Bitext
from wordbridge.alignment.likelihood import Ints
from wordbridge.alignment.text import END, IndexedText, Lemmatizer, joined_ranges
from wordbridge.alignment.words import Links, complete_links
from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.lemmas import MANY_WORDS
from wordbridge.flows.memories.segment_pairs import Corpora, SegmentPairs, pair_keys
from wordbridge.memory.links import LinkPack, StoredBitext, link_bundles, links_folder, tokens_and_links
from wordbridge.progress import Progress
from wordbridge.store.bundle import write_compressed
from wordbridge.store.corpus import NO_SEGMENT, CorpusFiles
from wordbridge.store.documents import BITEXT, MEMORY, MOST_PACKS
from wordbridge.store.files import link_folder
from wordbridge.texts.ngrams import Keys

# Earlier links are reused if they cover this share of the segments. Otherwise they were learned from too little text.
KEPT_SHARE = 0.5


def write_bitext(
    folder: Path,
    languages: tuple[str, str],
    codes: tuple[str | None, str | None],
    corpora: Corpora,
    pairs: SegmentPairs,
    earlier: Path | None,
    may_share: bool,
    progress: Progress,
) -> None:
    """Writes the aligned segments into a version's folder. Without a code, a side has no lemmas.

    `earlier` is a version whose links may be used. Its files are shared only if `may_share`, since they hold its text.
    """
    progress.update("aligning words", 0.0)
    texts = text_of(corpora[0], pairs.ids[:, 0], codes[0]), text_of(corpora[1], pairs.ids[:, 1], codes[1])
    keys = pair_keys(corpora, pairs.ids)
    packs = [bundle.read(LinkPack, {}) for bundle in link_bundles(earlier)] if earlier else []
    rows = _rows_of(keys, packs)
    if np.mean(rows >= 0) < KEPT_SHARE:
        packs, rows = [], np.full(len(keys), -1)
    known, new = np.flatnonzero(rows >= 0), np.flatnonzero(rows < 0)
    links = Links.blank(len(texts[0].tokens)), Links.blank(len(texts[1].tokens))
    if packs:
        for side, text in enumerate(texts):
            _, kept = tokens_and_links(packs, rows[known], side, text.spellings)
            places = joined_ranges(text.starts[known], np.diff(text.starts)[known])
            links[side].partners[places], links[side].strengths[places] = kept.partners, kept.strengths
    complete_links(texts, links, new, progress)
    bitext = Bitext.of(texts, links, pairs.provenance, codes)
    if earlier and may_share and 0 < len(packs) < MOST_PACKS:
        link_folder(links_folder(earlier), links_folder(folder))
    else:
        packs, new = [], np.arange(len(keys))
    if len(new):
        rows[new] = sum(len(pack.keys) for pack in packs) + np.arange(len(new))
        LinkPack.of(bitext, new, keys[new]).write(folder, len(packs))
    write_compressed(folder / MEMORY / BITEXT, StoredBitext.of(languages, bitext, rows.astype(np.int32)))


def text_of(corpus: CorpusFiles, ids: Ints, code: str | None) -> IndexedText:
    """Returns the tokens of each row of segments as one segment."""
    is_used = ids != NO_SEGMENT
    sizes = np.where(is_used, np.diff(corpus.token_offsets)[ids], 0)
    tokens = corpus.tokens[joined_ranges(corpus.token_offsets[ids[is_used]], sizes[is_used])]
    # The corpus ends each sentence, and here only the last of a row is ended.
    is_kept = tokens != END
    is_kept[sizes.sum(1).cumsum() - 1] = True

    heads = (corpus.words[head] for head in corpus.lemma_of.tolist())
    lemmatize = lemmatizer_of(code, dict(zip(corpus.words, heads, strict=True)) if code else {})
    function_words = {corpus.words[word] for word in np.flatnonzero(corpus.is_function).tolist()}
    return IndexedText.of(corpus.spellings, np.insert(tokens[is_kept], 0, END), lemmatize, function_words)


def lemmatizer_of(code: str | None, learned: dict[str, str]) -> Lemmatizer:
    """Returns the analyser's lemmas or, where it has none, those that were `learned` from the text."""

    def lemmatize(words: list[str], counts: dict[str, int]) -> tuple[list[str], dict[str, str]]:
        if code is None or not (analyzer := analyzer_for(code, low_memory=len(words) < MANY_WORDS)).has_lemmas:
            return [learned.get(word.lower(), word).lower() for word in words], {}
        morphology, frequency = analyzer.morphology, analyzer.frequency_in(counts)
        unmarked = {form: base for form in counts if (base := morphology.unmarked(form, frequency)) != form}
        return [morphology.lemma(word, frequency) for word in words], unmarked

    return lemmatize


def linked_keys(version_folder: Path) -> Keys:
    return np.concatenate(
        [np.zeros(0, np.uint64), *(one.read(LinkPack, {}).keys for one in link_bundles(version_folder))]
    )


def _rows_of(keys: Keys, packs: list[LinkPack]) -> Ints:
    """Returns where each key stands in the packs, or -1."""
    rows = np.full(len(keys), -1)
    if packs:
        _, own, kept = np.intersect1d(keys, np.concatenate([pack.keys for pack in packs]), return_indices=True)
        rows[own] = kept
    return rows
