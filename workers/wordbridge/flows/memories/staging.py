"""Builds the next version of a pair whose documents have changed: a new memory, and a model if it has or needs one."""

from dataclasses import KW_ONLY, dataclass
from datetime import UTC, datetime
from pathlib import Path

from wordbridge.flows.machine import Machine
from wordbridge.flows.memories.building import BuiltMemory, build_memory
from wordbridge.flows.memories.glossaries import check_dictionary
from wordbridge.flows.memories.judging import JudgedSegments, judge_segments, memory_manifest, memory_verdict
from wordbridge.flows.memories.languages import language_of_terms
from wordbridge.flows.publishing import stop_if_failed
from wordbridge.flows.training.run import Dictionary, Run, TrainOptions
from wordbridge.flows.training.withholding import write_dictionary
from wordbridge.glossary.database import Glossary
from wordbridge.memory.memory import Memory
from wordbridge.methods import AUTO
from wordbridge.progress import Noting
from wordbridge.scores import Verdict
from wordbridge.settings import Settings
from wordbridge.store.documents import MEMORY, PairDocuments
from wordbridge.store.files import link_file, link_folder
from wordbridge.store.holdings import listed_documents
from wordbridge.store.home import Store
from wordbridge.store.manifests import Origin, PairManifest, SideManifest
from wordbridge.store.pins import replaced_languages
from wordbridge.store.shelf import CHECKSUMS, FORMAT_VERSION, MANIFEST
from wordbridge.store.side import DICTIONARY, DICTIONARY_LINES
from wordbridge.texts.writing import check_size
from wordbridge.translate.pair import ServedPair


@dataclass(frozen=True)
class NextVersion:
    """The pair's next `documents`, and the `base` version that they follow."""

    store: Store
    names: tuple[str, str]
    documents: PairDocuments
    base: ServedPair | None
    glossary: Glossary
    _: KW_ONLY
    dictionary: Dictionary | None = None  # The glossary has its pairs already, so it is only checked against the texts.
    encoder: bool = False
    begins_anew: bool = False  # Nothing that came from the base's documents is used.
    drops_model: bool = False
    may_train: bool = True
    is_judged: bool = True  # Otherwise neither too little text nor the verdict can stop the run.
    force: bool = False
    made_by: str | None = None

    @property
    def carries_model(self) -> bool:
        """Whether the base has a model that was not made from its documents, and that stays."""
        return bool(self.base and self.base.manifest.has_model and not self.has_own_text_model and not self.drops_model)

    @property
    def has_own_text_model(self) -> bool:
        base = self.base
        return bool(base and base.manifest.has_text_model and listed_documents(base.version, base.manifest))

    @property
    def wants_encoder(self) -> bool:
        had_it = self.base and self.has_own_text_model and self.base.manifest.settings.get("encoder")
        return self.encoder or bool(had_it and not self.begins_anew)


@dataclass(frozen=True)
class Staged:
    """A version that is built but not yet published. `verdict` judges its documents, and not a model of vectors."""

    manifest: PairManifest
    verdict: Verdict
    memory: Memory | None


def stage_version(plan: NextVersion, folder: Path, machine: Machine, progress: Noting) -> Staged:
    """Writes the version into a staging folder. Raises if its verdict is `failed`."""
    if not plan.documents.listed:
        manifest = _with_model_or_dictionary(plan, folder, None)
        return Staged(manifest, manifest.verdict or memory_verdict(None), None)
    earlier = plan.base.version if plan.base and not plan.begins_anew else None
    built = build_memory(plan.documents, folder, earlier, progress)
    if plan.is_judged:
        for terms in built.texts.values():
            check_size(terms.analysis.corpus)
    memory = Memory(folder, plan.names, {})
    segments = judge_segments(memory, plan.names[0], built.summary)
    verdict = judge_dictionary(plan, memory, segments, progress)
    is_translated = bool(segments and segments.cover_the_text)
    needs_model = (plan.wants_encoder or not is_translated) and len(built.texts) == 2
    if needs_model and plan.may_train and not plan.carries_model:
        manifest = _with_text_model(plan, built, memory, segments, folder, machine, progress)
        return Staged(manifest, manifest.verdict or verdict, memory)
    manifest = _with_model_or_dictionary(plan, folder, memory)
    manifest.memory, manifest.segments = memory_manifest(plan.documents, verdict), built.summary
    manifest.verdict = manifest.verdict or verdict
    _note_what_is_unused(plan, segments, progress)
    return Staged(manifest, verdict, memory)


def judge_dictionary(plan: NextVersion, memory: Memory, segments: JudgedSegments | None, progress: Noting) -> Verdict:
    """Returns the memory's verdict, with what its segments say of the dictionary. Raises if the verdict is `failed`."""
    if plan.dictionary:
        check_dictionary(plan.dictionary, {name: memory.terms(name).words for name in plan.names}, progress)
    verdict = memory_verdict(segments, segments.of_dictionary(plan.dictionary) if segments else [])
    stop_if_failed(verdict, plan.force or not plan.is_judged)
    return verdict


def _with_text_model(
    plan: NextVersion,
    built: BuiltMemory,
    memory: Memory,
    segments: JudgedSegments | None,
    folder: Path,
    machine: Machine,
    progress: Noting,
) -> PairManifest:
    # These modules import torch, which a memory alone never needs.
    from wordbridge.flows.training.carrying import carried_on
    from wordbridge.flows.training.material import Material
    from wordbridge.flows.training.train import train_model

    if not (segments and segments.cover_the_text):
        progress.note("Much of the text is in no segment, so a model matches its terms by how they are used.")
    is_again = plan.has_own_text_model and not plan.begins_anew
    options = TrainOptions(
        again=is_again, no_dictionary=plan.begins_anew or not plan.base, force=plan.force or not plan.is_judged
    )
    settings = Settings(method=AUTO, encoder=plan.wants_encoder)
    run = Run(*plan.names, settings=settings, options=options, made_by=plan.made_by, glossary_may_miss=True)
    source, target = (language_of_terms(name, built.texts[name], folder.parent, progress) for name in plan.names)
    material = Material((source, target), plan.documents, memory, segments)
    run = carried_on(plan.store, run, progress)
    return train_model(plan.store, run, material, plan.glossary, folder, machine, progress)


def _with_model_or_dictionary(plan: NextVersion, folder: Path, memory: Memory | None) -> PairManifest:
    """Links what the version keeps of its base into the folder, and returns a manifest with no memory in it."""
    base, own = plan.base, {"format_version": FORMAT_VERSION, "created": datetime.now(UTC), "made_by": plan.made_by}
    if base and plan.carries_model:
        for path in base.version.folder.iterdir():
            if path.name not in (MANIFEST, CHECKSUMS, MEMORY):
                link = link_folder if path.is_dir() else link_file
                link(path, folder / path.name)
        return base.manifest.model_copy(update=own | {"memory": None, "segments": None, "succession": None})
    languages = base.manifest.languages if base else plan.names
    source, target = (_side(name, memory) for name in languages)
    manifest = PairManifest(made_by=plan.made_by, source=source, target=target, has_model=False)
    # The settings and the training dictionary wait for the next `train`.
    if base and not plan.begins_anew and not replaced_languages(base.version, base.manifest.pins):
        manifest.settings, manifest.dictionary = base.manifest.settings, base.manifest.dictionary
        manifest.withheld_pairs = base.manifest.withheld_pairs
    if base and manifest.dictionary:
        for name in (DICTIONARY, DICTIONARY_LINES):
            link_file(base.version.folder / name, folder / name)
    else:
        write_dictionary(folder, None, set())
    return manifest


def _side(language: str, memory: Memory | None) -> SideManifest:
    words, origin = len(memory.terms(language).words) if memory else 0, Origin(name="the pair's documents")
    return SideManifest(
        language=language, language_version=None, origin=origin, words=words, table_words=0, has_terms=bool(memory)
    )


def _note_what_is_unused(plan: NextVersion, segments: JudgedSegments | None, progress: Noting) -> None:
    if not plan.carries_model:
        if plan.has_own_text_model and not plan.drops_model:
            progress.note("The model of the earlier documents is not carried on, since the segments answer the terms.")
            progress.advise(f"`wordbridge train {' '.join(plan.names)}` makes a new one.")
        return
    progress.note("The pair keeps its model of vectors, and the memory answers first where it is sure.")
    if plan.encoder:
        progress.note("Warning: the encoder was left unused, since it would need a new model. Train with it instead.")
    if not (segments and segments.cover_the_text):
        share = segments.summary.share if segments else 0
        progress.note(
            f"Warning: only {share:.0%} of the text is in segments. The rest gives terms, but was left unused for "
            "their translations, which come from the model of vectors."
        )
