"""What a model is trained on: two languages, and the memory that its version carries."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wordbridge.errors import InputError
from wordbridge.flows.memories.building import build_memory, held_documents
from wordbridge.flows.memories.inheriting import base_version, inherited_documents, with_documents_of
from wordbridge.flows.memories.judging import JudgedSegments, judge_segments
from wordbridge.flows.memories.languages import language_of_documents, language_of_terms
from wordbridge.flows.training.run import Run
from wordbridge.memory.memory import Memory
from wordbridge.progress import Progress
from wordbridge.store.documents import MEMORY, TERMS, PairDocuments
from wordbridge.store.files import link_folder
from wordbridge.store.home import Store
from wordbridge.store.language import Language
from wordbridge.store.manifests import PairManifest


@dataclass(frozen=True)
class Material:
    """The languages and the documents that a model is trained on.

    `segments` are None unless some documents translate each other. `new_files` name the documents that came in.
    """

    languages: tuple[Language, Language]
    documents: PairDocuments
    memory: Memory | None = None
    segments: JudgedSegments | None = None
    new_files: Sequence[str] = ()


def gather_material(store: Store, run: Run, folder: Path, progress: Progress) -> Material:
    """Puts the pair's memory into the new version's folder, and returns it with the languages.

    Two languages that were added from documents give those to the pair. A pair that has documents needs no languages.
    """
    names = run.source, run.target
    base = base_version(store.pair_shelf(*names), progress)
    documents = inherited = inherited_documents(store, base, names, progress)
    stored = None
    if not documents.listed or set(names) <= set(store.languages()):
        stored = Language(store.language(run.source)), Language(store.language(run.target))
    are_texts = bool(stored and all(language.corpus for language in stored))
    if stored and are_texts:
        documents = with_documents_of(store, stored, documents, progress)
        stored = stored if _are_just_theirs(documents, stored) else None
    elif stored and not documents.listed:
        return Material(stored, documents)
    for name in names:
        if stored is None and not documents.ids_in(name):
            raise InputError(f"{run.source}/{run.target} has no documents in {name} to train on; give it some")
    shared = {language.name: language for language in stored} if stored and are_texts else None
    before = PairManifest.of(base) if base else None
    is_unchanged = documents.listed == inherited.listed and not run.options.refit
    if base and before and before.memory and is_unchanged and _can_be_carried(base.folder, before, shared, run):
        link_folder(base.folder / MEMORY, folder / MEMORY)
        summary, texts = before.segments, {}
    else:
        earlier = None if run.options.refit else base
        built = build_memory(documents, folder, earlier, progress, shared, run.settings.lemmas == "auto")
        summary, texts = built.summary, built.texts
    source, target = stored or (
        language_of_terms(name, texts[name], folder.parent, progress)
        if name in texts
        else language_of_documents(name, held_documents(documents, name), folder.parent, progress)
        for name in names
    )
    memory = Memory(folder, names, {source.name: source.terms, target.name: target.terms})
    new_files = [one.name for one in documents.without(set(inherited.ids)).listed]
    return Material((source, target), documents, memory, judge_segments(memory, run.source, summary), new_files)


def _are_just_theirs(documents: PairDocuments, languages: tuple[Language, Language]) -> bool:
    return all(documents.ids_in(one.name) == {kept.id for kept in one.required_corpus().documents} for one in languages)


def _can_be_carried(folder: Path, manifest: PairManifest, shared: dict[str, Language] | None, run: Run) -> bool:
    """Returns whether the next version can reuse this version's memory as it is.

    A memory with no terms of its own needs the terms of the same languages again.
    """
    if manifest.settings.get("lemmas", "auto") != run.settings.lemmas and manifest.has_text_model:
        return False
    return (folder / MEMORY / TERMS).exists() or shared is not None
