"""Writes the memory of a pair's documents into a version's folder: its packs, its terms and its aligned segments."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wordbridge import limits
from wordbridge.analysis.codes import language_code
from wordbridge.analysis.tokens import TOKENIZER_VERSION
from wordbridge.flows.memories.linking import linked_keys, write_bitext
from wordbridge.flows.memories.segment_pairs import find_pairs
from wordbridge.memory.memory import Memory
from wordbridge.model.arrays import Rows
from wordbridge.progress import Progress
from wordbridge.scores import SegmentSummary
from wordbridge.store.bundle import write_compressed
from wordbridge.store.corpus import NO_SEGMENT, CorpusFiles, KeptDocument
from wordbridge.store.documents import MEMORY, MOST_PACKS, TERMS, PairDocuments, StoredTerms, open_packs, packs_folder
from wordbridge.store.files import link_folder
from wordbridge.store.holdings import listed_documents
from wordbridge.store.language import Language
from wordbridge.store.manifests import PairManifest
from wordbridge.store.shelf import Version
from wordbridge.store.terms import NONE, TermIndex, TermTable
from wordbridge.texts.corpus import Corpus
from wordbridge.texts.corpus_writer import CorpusWriter
from wordbridge.texts.terms import CorpusTerms
from wordbridge.texts.untranslated import with_untranslated
from wordbridge.texts.writing import find_terms, term_table

Held = list[tuple[CorpusFiles, list[KeptDocument]]]


@dataclass(frozen=True)
class BuiltMemory:
    """What building a memory gives, beside its files.

    `summary` is None if no document translates another. `texts` are what a model of each language is made from.
    """

    summary: SegmentSummary | None
    texts: dict[str, CorpusTerms]


class _OfSide(Progress):
    """Adds the side to the name of each stage, and the language to each note."""

    def __init__(self, progress: Progress, side: str, language: str) -> None:
        self._progress, self._side, self._language = progress, side, language

    def update(self, stage: str, fraction: float) -> None:
        self._progress.update(f"{stage} of the {self._side}", fraction)

    def note(self, message: str) -> None:
        self._progress.note(f"{self._language}: {message}")


def build_memory(
    documents: PairDocuments,
    folder: Path,
    earlier: Version | None,
    progress: Progress,
    languages: Mapping[str, Language] | None = None,
    with_lemmas: bool = True,
) -> BuiltMemory:
    """Writes the memory of the documents into `folder`. Scratch files go beside that folder.

    What the `earlier` version has done for the same segments is not done again. `languages` are given if the documents
    are exactly those of two languages. The memory then shares the terms of their model.
    """
    names, texts = documents.languages, dict[str, CorpusTerms]()
    earlier_ids = {one.id for one in listed_documents(earlier)} if earlier else set()
    for name in names:
        _write_packs(held_documents(documents, name), name, packs_folder(folder, name))
    if languages:
        corpora = languages[names[0]].required_corpus(), languages[names[1]].required_corpus()
    else:
        tables, new_rows, places_in_packs, written = {}, {}, {}, []
        before = Memory.of_version(earlier) if earlier else None
        for side, name in zip(("source", "target"), names, strict=True):
            held = [(pack, pack.documents) for pack in open_packs(folder, name)]
            corpus, places_in_packs[name] = merged(held, name, folder.parent / "merged" / name)
            tables[name], new_rows[name] = TermTable.empty(), np.zeros(0, np.int64)
            if corpus.counts.any():
                texts[name] = find_terms(corpus, limits.TEXT_TERMS, _OfSide(progress, side, name))
            written.append(CorpusFiles(corpus.folder))
        if len(texts) == len(names):
            texts = {own: with_untranslated(texts[own], texts[other]) for own, other in (names, names[::-1])}
        for name, terms in texts.items():
            table = term_table(terms)
            examples = np.where(table.examples == NONE, NONE, places_in_packs[name][table.examples]).astype(np.int32)
            tables[name] = replace(table, examples=examples)
            new_rows[name] = _new_terms(terms, earlier_ids, before.terms(name) if before else None)
        write_compressed(folder / MEMORY / TERMS, StoredTerms(tables, new_rows))
        corpora = written[0], written[1]
    times = sorted({one.added for one in documents.listed})
    runs = {time: number for number, time in enumerate(times)}
    kept = PairManifest.of(earlier).memory if earlier else None
    linked = earlier.folder if earlier and kept and kept.languages == names else None
    run_of = {one.id: runs[one.added] for one in documents.listed}
    pairs = find_pairs(corpora, progress, run_of, linked_keys(linked) if linked else None)
    notes = pairs.summary.notes() if pairs else ["No document is a translation of another."]
    for note in notes:
        progress.note(note)
    if pairs and pairs.summary.segments:
        first, second = (language_code(name) if with_lemmas else None for name in names)
        may_share = earlier_ids <= set(documents.ids)
        write_bitext(folder, names, (first, second), corpora, pairs, linked, may_share, progress)
    return BuiltMemory(pairs.summary if pairs else None, texts)


def held_documents(documents: PairDocuments, language: str) -> Held:
    """Returns each pack of a language with those of its documents that are the pair's. No document is repeated."""
    waiting, held = documents.ids_in(language), Held()
    for pack in documents.packs.get(language, ()):
        if own := [one for one in pack.documents if one.id in waiting]:
            held.append((pack, own))
            waiting -= {one.id for one in own}
    return held


def merged(held: Held, language: str, folder: Path) -> tuple[Corpus, Rows]:
    """Writes these documents as one corpus. Returns the corpus, and each segment's number, counted across the packs."""
    with CorpusWriter(folder, language) as writer:
        ids = np.concatenate([np.zeros(0, np.int32), *(writer.take(pack, own) for pack, own in held)])
        corpus = writer.finish()
    places = np.zeros(len(corpus.files), np.int64)
    places[ids[ids != NO_SEGMENT]] = np.flatnonzero(ids != NO_SEGMENT)
    return corpus, places


def _write_packs(held: Held, language: str, folder: Path) -> None:
    """Links each pack that is wanted whole, and writes the others anew without what has been taken out."""
    folder.mkdir(parents=True)
    if len(held) > MOST_PACKS:
        merged(held, language, folder / "0")
        return
    for number, (pack, own) in enumerate(held):
        if len(own) == len(pack.documents) and all(one.tokenizer == TOKENIZER_VERSION for one in own):
            link_folder(pack.folder, folder / str(number))
        else:
            merged([(pack, own)], language, folder / str(number))


def _new_terms(terms: CorpusTerms, earlier_ids: Collection[str], earlier: TermIndex | None) -> Rows:
    """Returns the listed terms that were not listed before, and that stand mostly in the new documents."""
    if not earlier_ids:
        return terms.listed
    files = terms.analysis.corpus.files
    is_new = np.array([one.id not in earlier_ids for one in files.documents])[files.first_documents]
    is_new_token, uses_in_new = np.repeat(is_new, np.diff(files.token_offsets)), np.zeros(len(terms))
    if is_new.any():
        for chunk, uses in terms.uses(int(is_new.argmax())):
            # The tokens begin with an `END` that is in no segment.
            uses_in_new += np.bincount(uses.rows, is_new_token[chunk.start + uses.places - 1], len(terms))
    rows = terms.listed[2 * uses_in_new[terms.listed] > terms.counts[terms.listed]]
    if earlier is None:
        return rows
    was_listed = set(earlier.domain.tolist())
    before = (earlier.words.find(terms.spellings[row]) for row in rows.tolist())
    return rows[np.array([row is None or int(earlier.heads[row]) not in was_listed for row in before], bool)]
