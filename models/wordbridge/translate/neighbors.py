"""The nearest words: of the same language, or of every member of a space."""

from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from wordbridge.errors import NotFoundError
from wordbridge.retrieval import ranking
from wordbridge.retrieval.ranking import Search, depth_for
from wordbridge.store.side import UNIT
from wordbridge.store.vocabulary import Vocabulary
from wordbridge.translate.catalog import Catalog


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


def neighbors(catalog: Catalog, lang: str, word: str, k: int, space: str | None = None) -> Neighbors:
    if space:
        return _in_space(catalog, lang, word, k, space)
    language, depth = catalog.language(lang), depth_for(k)
    found = []
    if (row := language.words.find(word)) is not None:
        run = partial(ranking.neighbors, language.unit_vectors, depth)
        (hits,) = catalog.searcher(Search(f"{language.version.id}:neighbors:{depth}", run), [row])
        found = [Neighbor(language.words[other], score / UNIT) for other, score, _, _ in hits[:k].tolist()]
    return Neighbors(language.version.id, language.words, found)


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
    row = own.words.find(word)
    for other, member in space.members.items() if row is not None else ():
        assert row is not None
        run = partial(ranking.translations, own, member, space.indexes[other], "nn", depth + 1)
        (hits,) = catalog.searcher(Search(f"{space.version.id}:{lang}:{other}:neighbors:{depth}", run), [row])
        for place, _, cosine, _ in hits[: k + 1].tolist():
            if (other, place) != (lang, row):
                found.append(Neighbor(member.words[place], cosine / UNIT))
                found[-1].lang = other
    return Neighbors(space.version.id, own.words, sorted(found, key=lambda one: -one.score)[:k])
