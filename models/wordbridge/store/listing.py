"""Summaries of what a store holds."""

from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from itertools import combinations

from pydantic import BaseModel, Field

from wordbridge.errors import DamagedError
from wordbridge.scores import Verdict
from wordbridge.store.holdings import listed_documents
from wordbridge.store.home import Store
from wordbridge.store.manifests import LanguageManifest, Manifest, Member, PairManifest, SpaceManifest
from wordbridge.store.pins import outdated_languages
from wordbridge.store.shelf import Shelf, Version


class LanguageSummary(BaseModel):
    name: str = Field(examples=["en"])
    version: str | None = None
    words: int | None = None
    dimensions: int | None = None
    origin: str | None = None
    licence: str | None = None
    text_words: int | None = Field(None, description="The length of its text, if it was made from documents.")
    documents: int | None = Field(None, description="How many it keeps. Only then can more be appended.")
    problem: str | None = Field(None, description="Why the current version is refused.")


class PairSummary(BaseModel):
    src: str = Field(examples=["en"])
    tgt: str = Field(examples=["ru"])
    version: str | None = Field(None, description="The version that is served.")
    method: str | None = Field(None, description="The model's, or `memory` if it has no model.")
    has_model: bool = Field(False, description="Without one, what needs vectors is refused with `no-model`.")
    documents: int = Field(0, description="How many it has. `GET /documents` lists them.")
    created: datetime | None = None
    p_at_1: float | None = Field(None, description="On the test dictionary or, without one, on held-out pairs.")
    verdict: Verdict | None = None
    calibrated: bool = False
    neighborhoods: bool = False
    segments: int = Field(0, description="How many aligned segments it has.")
    with_terms: list[str] = Field([], description="Its languages that were made from documents.")
    older_than: list[str] = Field([], description="Its languages that have changed since it was trained.")
    problem: str | None = Field(None, description="Why the current version, or the pair's glossary, is refused.")


class PivotSummary(BaseModel):
    """Two languages with no pair of their own, which are answered through a space or a third language."""

    src: str
    tgt: str
    via: list[str]


class VersionSummary(BaseModel):
    version: str
    served: bool
    created: datetime | None = None
    method: str | None = None
    verdict: str | None = None
    p_at_1: float | None = None
    scored_on: str | None = Field(None, description="`test` or `held-out`.")
    documents: int = Field(0, description="How many documents it has.")
    files: list[str] = Field([], description="The names of the first files that its run was given.")


class SpaceSummary(BaseModel):
    name: str
    version: str | None = None
    members: list[Member] = []
    notes: list[str] = []
    versions: list[VersionSummary] = []
    problem: str | None = Field(None, description="Why the current version is refused.")


def language_summary(store: Store, name: str) -> LanguageSummary:
    try:
        version = store.language(name)
        manifest = LanguageManifest.of(version)
    except DamagedError as error:
        return LanguageSummary(name=name, problem=str(error))
    return LanguageSummary(
        name=name,
        version=version.id,
        words=manifest.words,
        dimensions=manifest.dimensions,
        origin=manifest.encoder or manifest.origin.name,
        licence=manifest.origin.licence,
        text_words=manifest.text_words,
        documents=manifest.documents,
    )


def pair_summary(version: Version, manifest: PairManifest, problem: str | None = None) -> PairSummary:
    reports = manifest.test or manifest.held_out
    return PairSummary(
        src=manifest.source.language,
        tgt=manifest.target.language,
        version=version.id,
        method=manifest.method,
        has_model=manifest.has_model,
        documents=len(listed_documents(version, manifest)),
        created=manifest.created,
        p_at_1=reports[0].p_at_1 if reports else None,
        verdict=manifest.verdict,
        calibrated=manifest.calibrated or bool(manifest.segments and manifest.segments.segments),
        segments=manifest.segments.segments if manifest.segments else 0,
        neighborhoods=manifest.neighborhoods,
        with_terms=manifest.with_terms,
        older_than=outdated_languages(version, manifest.pins),
        problem=problem,
    )


def version_summaries(shelf: Shelf, served: str | None = None) -> list[VersionSummary]:
    """Returns a shelf's versions, newest first. `served` defaults to the shelf's current version."""
    with suppress(DamagedError):
        if not served and (current := shelf.current()):
            served = current.id
    summaries = []
    for version in reversed(shelf.versions()):
        summary = VersionSummary(version=version.id, served=version.id == served)
        try:
            summary.created = Manifest.of(version).created
            if shelf.folder.parent.name == "pairs":
                manifest = PairManifest.of(version)
                summary.method, summary.files = manifest.method, manifest.files
                summary.documents = len(listed_documents(version, manifest))
                summary.verdict = manifest.verdict.status if manifest.verdict else None
                if reports := manifest.test or manifest.held_out:
                    summary.p_at_1, summary.scored_on = reports[0].p_at_1, reports[0].name
        except DamagedError:
            summary.verdict = "unreadable"
        summaries.append(summary)
    return summaries


def partners_of(pairs: list[tuple[str, str]]) -> defaultdict[str, set[str]]:
    """Returns, for each language, the languages that it has a pair with."""
    partners = defaultdict(set)
    for one, other in pairs:
        partners[one].add(other)
        partners[other].add(one)
    return partners


def pivots_between(source: str, target: str, partners: defaultdict[str, set[str]]) -> list[str]:
    return sorted(partners[source] & partners[target]) if source != target else []


def space_summaries(store: Store) -> list[SpaceSummary]:
    summaries = []
    for name in store.spaces():
        summary = SpaceSummary(name=name, versions=version_summaries(store.space_shelf(name)))
        try:
            version = store.space(name)
            manifest = SpaceManifest.of(version)
            summary.version, summary.members, summary.notes = version.id, manifest.members, manifest.notes
        except DamagedError as error:
            summary.problem = str(error)
        summaries.append(summary)
    return summaries


def spaces_between(source: str, target: str, spaces: list[SpaceSummary]) -> list[str]:
    """Returns the spaces that have both languages. The space in which the two scored best comes first."""
    scores = {
        space.name: [member.p_at_1 or 0 for member in space.members if member.language in (source, target)]
        for space in spaces
    }
    return sorted((name for name in scores if len(scores[name]) == 2), key=lambda name: -sum(scores[name]))


class GlossarySummary(BaseModel):
    src: str
    tgt: str


def lone_glossaries(
    glossaries: list[tuple[str, str]], pairs: list[tuple[str, str]], pivots: list[PivotSummary]
) -> list[GlossarySummary]:
    """Returns the pairs that have a glossary, and no model that answers them."""
    answered = {frozenset(names) for names in (*pairs, *((one.src, one.tgt) for one in pivots))}
    return [GlossarySummary(src=src, tgt=tgt) for src, tgt in glossaries if frozenset((src, tgt)) not in answered]


def pivot_summaries(pairs: list[tuple[str, str]], spaces: list[SpaceSummary]) -> list[PivotSummary]:
    partners = partners_of(pairs)
    names = partners.keys() | {one.language for space in spaces for one in space.members}
    return [
        PivotSummary(src=src, tgt=tgt, via=via)
        for src, tgt in combinations(sorted(names), 2)
        if tgt not in partners[src] and (via := spaces_between(src, tgt, spaces) or pivots_between(src, tgt, partners))
    ]
