"""From a memory, or from documents and their translations, to a glossary."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordbridge.analysis.matching import fold
from wordbridge.errors import InputError
from wordbridge.flows.machine import Machine
from wordbridge.flows.memories.editions import without_earlier_editions
from wordbridge.flows.memories.glossaries import import_dictionary
from wordbridge.flows.memories.inheriting import base_version, inherited_documents
from wordbridge.flows.memories.judging import MOSTLY, judge_segments
from wordbridge.flows.memories.reading import GivenDocuments, read_given
from wordbridge.flows.memories.requests import ChangedTranslation, Extraction, Outcome, check_extraction
from wordbridge.flows.memories.staging import NextVersion, judge_dictionary, stage_version
from wordbridge.flows.memories.term_files import term_file
from wordbridge.flows.publishing import publish_pair, served_now
from wordbridge.formats.exports import check_takes_several
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.following import GlossaryFollower
from wordbridge.progress import Noting, Progress, first_few
from wordbridge.scores import Verdict
from wordbridge.store.documents import PairDocuments
from wordbridge.store.home import Store
from wordbridge.store.shelf import Version
from wordbridge.translate import Translator
from wordbridge.translate.pair import OpenPair, ServedPair
from wordbridge.translate.pair_direction import PairDirection

# Takes the file of terms, in pieces.
Deliver = Callable[[list[bytes]], None]


class _ExtractionRun(NamedTuple):
    """One pair's extraction, which is complete but not yet visible.

    `publish` publishes it, and returns the id of the version.
    """

    direction: PairDirection
    outcome: Outcome
    progress: Noting
    publish: Callable[[], str]


def extract(
    store: Store, extraction: Extraction, machine: Machine, progress: Progress, deliver: Deliver | None
) -> Outcome:
    """Adds the documents to the pair, and delivers its terms."""
    return extract_together(store, [extraction], machine, progress, deliver)[0]


def extract_together(
    store: Store, extractions: Sequence[Extraction], machine: Machine, progress: Progress, deliver: Deliver | None
) -> list[Outcome]:
    """Runs extractions that have the same source language, options and format, and delivers one file of terms.

    No version is published before all are built and the file is delivered, so a run that ends early leaves nothing.
    """
    first = extractions[0]
    if len(extractions) > 1 and deliver:
        check_takes_several(first.format)
    for one in extractions:
        check_extraction(store, one.source, one.target)
    with ExitStack() as held:
        # Always in the same order, so that two runs never wait for each other.
        for names in sorted(sorted((one.source, one.target)) for one in extractions):
            held.enter_context(store.changing_pair(names[0], names[1], progress))
        runs = []
        for one in extractions:
            if len(extractions) > 1:
                progress.note(f"{one.source}/{one.target}:")
            folder = held.enter_context(store.staging())
            runs.append(_prepare(store, one, folder, machine, Noting(progress)))
        if deliver:
            directions = [run.direction for run in runs]
            deliver(term_file(directions, first.options, first.format, folder.parent, runs[-1].progress))
        for run in runs:
            run.progress.update("publishing", 0.0)
            run.outcome.version = run.publish()
            run.outcome.notes = run.progress.notes
    return [run.outcome for run in runs]


def _prepare(store: Store, extraction: Extraction, folder: Path, machine: Machine, progress: Noting) -> _ExtractionRun:
    """Builds the pair's next version in `folder`."""
    names, options = (extraction.source, extraction.target), extraction.options
    shelf, glossary = store.pair_shelf(*names), Glossary(store, *names, extraction.author)
    served_at_start, base = served_now(shelf), base_version(shelf, progress)
    served = ServedPair(base) if base else None
    # The run sees the glossary as it will be. The real one changes only if the run succeeds.
    draft, is_glossary_new = glossary.copy_into(Store(folder.parent / "draft")), False
    if extraction.dictionary:
        import_dictionary(glossary, extraction.dictionary, dry_run=True)
        is_glossary_new = import_dictionary(draft, extraction.dictionary).id is not None
    inherited = inherited_documents(store, base, names, progress)
    documents, given = _next_documents(extraction, inherited, folder.parent, progress)
    plan = NextVersion(
        store,
        names,
        documents,
        served,
        draft,
        dictionary=extraction.dictionary,
        encoder=options.encoder,
        begins_anew=options.replace,
        force=options.force,
        made_by=extraction.made_by,
    )
    staged = None
    pair: OpenPair | None = served
    if served and served.version == served_at_start and not given.corpora and _is_up_to_date(plan, is_glossary_new):
        progress.note(f"Nothing is new, so the pair stays at version {served.version.id}.")
        manifest, verdict = served.manifest, _served_verdict(plan, served, progress)
    else:
        staged = stage_version(plan, folder, machine, progress)
        manifest, verdict = staged.manifest, staged.verdict
        manifest.files = [one.name for one in documents.listed if one.id in given.ids]
        # The notes that follow name terms of the earlier documents, which this version must not keep.
        manifest.notes = list(progress.notes)
        pair = OpenPair(Version(shelf.title, folder), manifest.languages, memory=staged.memory)
    assert pair is not None
    direction = pair.direction(extraction.source, GlossaryFollower(draft))
    outcome = Outcome(version="", verdict=verdict, terms=0, segments=manifest.segments, skipped=given.skipped)
    outcome.replaced = [] if options.replace else [one.name for one in inherited.without(set(documents.ids)).listed]
    progress.update("inducing", 0.0)
    outcome.terms = len(
        _first_answers(
            direction, Translator(direction).terms(options.top, only_new=options.only_new, kind=options.kind)
        )
    )
    if staged and served and inherited.listed and not options.replace:
        only_adds = not outcome.replaced and not (manifest.segments and manifest.segments.superseded)
        earlier = served.direction(extraction.source, GlossaryFollower(draft))
        _note_changes(earlier, direction, options.top, only_adds, outcome, progress)
    kept = pair.version

    def publish() -> str:
        version = publish_pair(store, folder, manifest, served_at_start) if staged else kept
        if extraction.dictionary:
            _import_into_glossary(glossary, extraction, progress)
        return version.id

    return _ExtractionRun(direction, outcome, progress, publish)


def _next_documents(
    extraction: Extraction, inherited: PairDocuments, scratch: Path, progress: Progress
) -> tuple[PairDocuments, GivenDocuments]:
    """Reads the files, and returns the documents that the pair will have, with what was read."""
    kept = inherited
    if extraction.options.replace:
        kept = PairDocuments((extraction.source, extraction.target), dropped=inherited.dropped.union(inherited.ids))
    given = read_given(extraction, kept, scratch, progress)
    documents = without_earlier_editions(kept.joined_by(given.corpora, datetime.now(UTC)), given.ids, progress)
    for language in documents.languages:
        if not documents.ids_in(language):
            raise InputError(
                f"there are no documents in {language}; give bilingual files, or documents in both languages"
            )
    if given.corpora and (earlier := documents.without(given.ids).listed):
        progress.note(f"They join {first_few(one.name for one in earlier)}.")
    return documents, given


def _is_up_to_date(plan: NextVersion, is_glossary_new: bool) -> bool:
    """Returns whether the base is what this run would make of the same documents."""
    base = plan.base
    if base is None or base.memory is None or base.manifest.memory is None:
        return False
    if plan.carries_model:
        return True
    has_encoder = plan.has_own_text_model and base.manifest.settings["encoder"]
    is_translated = bool(base.manifest.segments and base.manifest.segments.share >= MOSTLY)
    return bool(has_encoder or not plan.encoder) and (is_translated or not is_glossary_new)


def _served_verdict(plan: NextVersion, served: ServedPair, progress: Noting) -> Verdict:
    assert served.memory is not None
    segments = judge_segments(served.memory, plan.names[0], served.manifest.segments)
    # A version that was served with the verdict `failed` is no reason to stop now, but a dictionary may be.
    verdict = judge_dictionary(replace(plan, is_judged=bool(plan.dictionary)), served.memory, segments, progress)
    return (served.manifest.verdict if plan.has_own_text_model else None) or verdict


def _import_into_glossary(glossary: Glossary, extraction: Extraction, progress: Progress) -> None:
    assert extraction.dictionary is not None
    change, name = import_dictionary(glossary, extraction.dictionary), extraction.dictionary.origin.name
    if change.id is None:
        progress.note(f"The glossary has all the entries of {name} already.")
        return
    progress.note(
        f"{name} went into the glossary as change {change.id}: {change.added:,} added, {change.changed:,} changed."
    )
    progress.advise(f"`wordbridge glossary undo {extraction.source} {extraction.target}` takes it back.")


def _first_answers(direction: PairDirection, terms: list[str]) -> dict[str, str]:
    """Returns those of the terms that have a translation, each with its first translation."""
    answers = Translator(direction).induce(terms, 1, guess=True)
    return {one.word: one.translations[0].word for one in answers if one.translations}


def _has_same_segments(earlier: PairDirection, direction: PairDirection, term: str) -> bool:
    """Returns whether the term is in the same segments in both versions. The later version must only add segments."""
    if earlier.memory is None or direction.memory is None:
        return False
    old, new = (memory.bitext.phrase(0, term) for memory in (earlier.memory, direction.memory))
    return bool(old and new and np.array_equal(old.segments, new.segments))


def _note_changes(
    earlier: PairDirection, direction: PairDirection, top: int, only_adds: bool, outcome: Outcome, progress: Progress
) -> None:
    """Notes the new terms, those that are gone, and the translations that the new documents have changed."""
    before, listed = Translator(earlier).terms(top), Translator(direction).terms(top)
    outcome.new_terms = Translator(direction).terms(top, only_new=True)
    folded_before, folded_now = set(map(fold, before)), set(map(fold, listed))
    outcome.gone_terms = [term for term in before if fold(term) not in folded_now]
    asked = [term for term in listed if fold(term) in folded_before]
    asked = [term for term in asked if not (only_adds and _has_same_segments(earlier, direction, term))]
    old, new = _first_answers(earlier, asked), _first_answers(direction, asked)
    outcome.changed = [
        ChangedTranslation(term=term, before=old[term], after=translation)
        for term, translation in new.items()
        if fold(old.get(term, translation)) != fold(translation)
    ]
    for title, names in (
        ("New terms", outcome.new_terms),
        ("Terms that left the list", outcome.gone_terms),
        ("Changed translations", [f"{one.term} ({one.before} → {one.after})" for one in outcome.changed]),
    ):
        progress.note(f"{title} ({len(names):,}): {first_few(names)}." if names else f"{title}: none.")
    if outcome.new_terms:
        progress.advise(
            f"`wordbridge induce {' '.join(direction.names)} --only-new -o new.xlsx` writes the new terms alone."
        )
