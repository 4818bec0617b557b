"""Finds the terms that are meant when only a language is named."""

from typing import NamedTuple

from wordbridge.errors import ConflictError
from wordbridge.glossary.ignoring import ignored_terms
from wordbridge.store.manifests import PairManifest
from wordbridge.store.migrations.documents import is_from_earlier_release
from wordbridge.store.terms import Term, TermIndex, required
from wordbridge.term_kinds import KindChoice
from wordbridge.translate.catalog import Catalog


class TermList(NamedTuple):
    """The terms of one version, and the words that the user has marked as not terms."""

    version: str
    terms: TermIndex
    ignored: list[str]

    def page(self, offset: int, limit: int, kind: KindChoice = "term") -> tuple[int, list[Term]]:
        """Returns how many there are, and a page of them."""
        rows = self.terms.listed(self.ignored, kind=kind)
        return len(rows), [self.terms.describe(row) for row in rows[offset : offset + limit].tolist()]


def term_list(catalog: Catalog, language: str, partner: str | None = None) -> TermList:
    """Returns the terms of the pair with `partner`. Without one: the language's own, or its only pair's."""
    partner = partner or _only_partner(catalog, language)
    if partner is None:
        own = catalog.language(language)
        terms = required(own.terms, f"the language {language}")
        return TermList(own.version.id, terms, ignored_terms(catalog.store, language))
    direction = catalog.direction(language, partner).own
    direction.source.check_documents()
    terms = required(direction.source.terms, f"{language} in {language}/{partner}")
    return TermList(direction.version, terms, sorted(direction.overrides.ignored))


def _only_partner(catalog: Catalog, language: str) -> str | None:
    """Returns the other language of the only pair with terms, or None if the language's own terms are meant."""
    store = catalog.store
    partners = catalog.partners_with_terms(language)
    if catalog.has_language(language) and (own := catalog.language(language)).terms:
        pair_has_memory = any(PairManifest.of(store.pair(language, one)).memory for one in partners)
        if not (is_from_earlier_release(own.version) and pair_has_memory):
            return None
    return only_pair(language, partners)


def only_pair(language: str, partners: list[str]) -> str | None:
    """Returns the one partner, or None if there is none. Asks which if there are several."""
    if len(partners) > 1:
        raise ConflictError(
            f"several pairs have documents in {language}: {', '.join(f'{language}/{one}' for one in partners)}",
            code="which-pair",
            command=f"name one, as in --tgt {partners[0]}",
            request=f"name one, as in `tgt={partners[0]}`",
            language=language,
            targets=partners,
        )
    return partners[0] if partners else None
