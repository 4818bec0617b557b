"""The nearest words: of the same language, or of every member of a space."""

from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from wordbridge.errors import NotFoundError
from wordbridge.model.arrays import Floats
from wordbridge.retrieval import ranking
from wordbridge.retrieval.ranking import Search, depth_for
from wordbridge.retrieval.rules import TERMS
from wordbridge.store.side import UNIT
from wordbridge.store.vocabulary import Vocabulary
from wordbridge.translate.catalog import Catalog
from wordbridge.translate.copied_words import copied_row
from wordbridge.translate.term_lists import only_pair


@dataclass
class Neighbor:
    """`score` is the cosine. `lang` is set in a search of a space."""

    word: str
    score: float
    lang: str | None = field(default=None, init=False)


class Neighbors(NamedTuple):
    version: str
    vocabulary: Vocabulary
    found: list[Neighbor]


def neighbors(
    catalog: Catalog, lang: str, word: str, k: int, space: str | None = None, partner: str | None = None
) -> Neighbors:
    """Returns the words that are nearest to a word.

    A language that only pairs have is searched in the model of the one with `partner`, or of the only one.
    """
    if (
        catalog.base
        and not _can_search(catalog, lang, space, partner)
        and _can_search(catalog.base, lang, space, partner)
    ):
        catalog = catalog.base
    if space:
        return _in_space(catalog, lang, word, k, space)
    if not catalog.has_language(lang) and (partner := partner or only_pair(lang, catalog.partners_with_terms(lang))):
        model = catalog.direction(lang, partner).required_model("a list of neighbours")
        return _nearest(catalog, model.tag, model.source_words, model.source.space[:, :-TERMS], lang, word, k)
    language = catalog.language(lang)
    return _nearest(catalog, language.version.id, language.words, language.unit_vectors, lang, word, k)


def _can_search(catalog: Catalog, lang: str, space: str | None, partner: str | None) -> bool:
    """Returns whether the project itself has vectors for the search."""
    if space:
        return catalog.has_space(space)
    partners = [one for one in catalog.partners_with_terms(lang) if partner in (None, one)]
    return catalog.has_language(lang) or any(catalog.pair(lang, one).model for one in partners)


def _nearest(
    catalog: Catalog, version: str, words: Vocabulary, vectors: Floats, lang: str, word: str, k: int
) -> Neighbors:
    found, depth = [], depth_for(k)
    if (row := copied_row(word, words)) is not None:
        run = partial(ranking.neighbors, vectors, depth)
        (hits,) = catalog.served.searcher(Search(f"{version}:{lang}:neighbors:{depth}", run), [row])
        found = [Neighbor(words[other], score / UNIT) for other, score, _, _ in hits[:k].tolist()]
    return Neighbors(version, words, found)


def _in_space(catalog: Catalog, lang: str, word: str, k: int, name: str) -> Neighbors:
    space, depth = catalog.space(name), depth_for(k)
    if lang not in space.members:
        raise NotFoundError(
            f"the space {name} has {', '.join(space.members)}",
            code="not-a-member",
            command=f"`wordbridge align {name} {lang}` adds {lang}",
            request=f"POST /jobs/align adds {lang}",
        )
    own, found = space.members[lang], []
    row = copied_row(word, own.words)
    if row is None:
        return Neighbors(space.version.id, own.words, [])
    for other, member in space.members.items():
        run = partial(ranking.translations, own, member, space.indexes[other], "nn", depth + 1)
        (hits,) = catalog.served.searcher(Search(f"{space.version.id}:{lang}:{other}:neighbors:{depth}", run), [row])
        for place, _, cosine, _ in hits[: k + 1].tolist():
            if (other, place) != (lang, row):
                found.append(Neighbor(member.words[place], cosine / UNIT))
                found[-1].lang = other
    return Neighbors(space.version.id, own.words, sorted(found, key=lambda one: -one.score)[:k])
