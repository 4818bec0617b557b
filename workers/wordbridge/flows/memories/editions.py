"""Finds the earlier editions of new documents: files of any name that have nearly the same segments."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wordbridge.progress import Progress
from wordbridge.store.documents import PairDocuments
from wordbridge.store.manifests import PairDocument

# Each of two editions must have this share of the other's segments.
SHARED = 0.8


def without_earlier_editions(documents: PairDocuments, given: Collection[str], progress: Progress) -> PairDocuments:
    """Returns the documents without those that a `given` one replaces. Given documents never replace each other."""
    by_id, replaced = {one.id: one for one in documents.listed}, set[str]()
    editions = {pair for language in documents.languages for pair in _editions(documents, language, given)}
    for new_id, old_id in sorted(editions):
        new, old = by_id[new_id], by_id[old_id]
        # A text in one language is no edition of a bilingual file that has its sentences.
        if new.languages == old.languages:
            by_id[new_id] = new.model_copy(update={"replaces": [*new.replaces, old_id, *old.replaces]})
            replaced.add(old_id)
            progress.note(_replacement_note(new, old))
    return replace(documents, listed=list(by_id.values())).dropping(replaced)


def _editions(documents: PairDocuments, language: str, given: Collection[str]) -> list[tuple[str, str]]:
    """Returns the ids of each given document and each other one that share their segments in this language."""
    listed, hashes = documents.ids_in(language), dict[str, NDArray[np.uint64]]()
    if listed <= set(given) or listed.isdisjoint(given):
        return []
    for pack in documents.packs[language]:
        hashes |= {one.id: np.unique(pack.hashes[pack.segments_of(one)]) for one in pack.documents if one.id in listed}
    ids, sizes = np.array(list(hashes)), np.array(list(map(len, hashes.values())))
    distinct, columns = np.unique(np.concatenate(list(hashes.values())), return_inverse=True)
    holding = sparse.csr_array((np.ones(len(columns)), columns, [0, *sizes.cumsum()]), (len(ids), len(distinct)))
    is_given = np.isin(ids, list(given))
    shared = (holding[is_given] @ holding[~is_given].T).tocoo()
    is_edition = shared.data >= SHARED * np.maximum(sizes[is_given][shared.row], sizes[~is_given][shared.col])
    new, old = ids[is_given][shared.row[is_edition]], ids[~is_given][shared.col[is_edition]]
    return list(zip(new.tolist(), old.tolist(), strict=True))


def _replacement_note(new: PairDocument, old: PairDocument) -> str:
    return (
        f"{new.name} is a new edition of {old.name} ({old.id}, added on {old.added:%Y-%m-%d}), and replaces it. "
        "A rollback restores the old one."
    )
