"""From a memory, or from documents and their translations, to a glossary: adds both languages, trains and compares."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from wordbridge import limits
from wordbridge.errors import InputError, WordbridgeError
from wordbridge.flows.adding import Addition
from wordbridge.flows.extraction import ChangedTranslation, Extraction, Outcome, check_extraction
from wordbridge.flows.inducing import Export, Words
from wordbridge.flows.machine import Machine
from wordbridge.flows.selection import Selection
from wordbridge.flows.training.run import Run
from wordbridge.methods import AUTO
from wordbridge.progress import Noting, Progress
from wordbridge.settings import Settings
from wordbridge.sources.documents.walking import Documents, ReadDocument
from wordbridge.spelling.matching import fold
from wordbridge.store.corpus import CorpusFiles
from wordbridge.store.home import Store
from wordbridge.store.manifests import PairManifest
from wordbridge.store.pins import outdated_languages, replaced_languages
from wordbridge.store.shelf import Version
from wordbridge.translate import Translator
from wordbridge.translate.catalog import Catalog

# A workbook shows a term's rivals beside it. Any other format gets the first answer alone.
WORKBOOK_ANSWERS = 4
_NAMED = 8


class _OfLanguage(Progress):
    """Says which language a stage or a note is about."""

    def __init__(self, progress: Progress, side: str, name: str) -> None:
        self._progress, self._side, self._name = progress, side, name

    def update(self, stage: str, fraction: float) -> None:
        self._progress.update(f"{stage} of the {self._side}", fraction)

    def note(self, message: str) -> None:
        self._progress.note(message if message.startswith("Warning:") else f"{self._name}: {message}")


def extract(store: Store, extraction: Extraction, machine: Machine, progress: Progress) -> Outcome:
    """Serves the pair of these documents and any earlier ones. If that fails, the languages stay as they were."""
    from wordbridge.flows.training.train import train

    source, target, progress = extraction.source, extraction.target, Noting(progress)
    check_extraction(store, source, target, extraction.replace)
    for name, texts in zip((source, target), extraction.texts, strict=True):
        if not (extraction.files or texts or store.language_shelf(name).current()):
            raise InputError(f"there are no documents in {name}; give bilingual files, or documents in both languages")
    served = None if extraction.replace else _served(store, source, target)
    before = _first_answers(store, extraction) if served else None
    with _undone_on_failure(store, source, target):
        skipped = [*dict.fromkeys(chain(*(_add(store, extraction, side, progress) for side in (0, 1))))]
        if served and _is_up_to_date(served, extraction):
            progress.note(f"Nothing is new, so the pair stays at version {served.id}.")
            version = served
        else:
            settings = Settings(method=AUTO, encoder=True) if extraction.encoder else Settings(method=AUTO)
            run = Run(
                source,
                target,
                settings,
                extraction.dictionary,
                made_by=extraction.made_by,
                force=extraction.force,
                # The served version lacks the new documents, so it is no rival.
                if_better=False,
                again=served is not None,
                dictionary_may_miss=True,
            )
            version = train(store, run, machine, progress)
    manifest, after = PairManifest.of(version), _first_answers(store, extraction, answered=before is not None)
    assert manifest.verdict is not None
    outcome = Outcome(
        version=version.id, verdict=manifest.verdict, terms=len(after), segments=manifest.segments, skipped=skipped
    )
    if before is not None and version != served:
        _compare(before, after, outcome, progress)
    outcome.notes = progress.notes
    return outcome


def term_file(
    store: Store, extraction: Extraction, form: str, progress: Progress, scratch: Path | None = None
) -> Iterator[bytes]:
    """Returns the best terms of the served pair with their translations, in pieces."""
    route = Catalog(store).route(extraction.source, extraction.target)
    selection = Selection(k=WORKBOOK_ANSWERS if form == "xlsx" else 1, guess=True, distinct=True)
    export = Export(extraction.source, extraction.target, form, scratch=scratch)
    return export.pieces(Words.chosen(route, None, extraction.top, terms=True), selection, progress)


def _served(store: Store, source: str, target: str) -> Version | None:
    """Returns the pair that these documents will join, if there is a sound one of the present languages."""
    with suppress(WordbridgeError):
        version = store.pair(source, target)
        if version.is_sound() and not replaced_languages(version, PairManifest.of(version).pins):
            return version
    return None


def _is_up_to_date(served: Version, extraction: Extraction) -> bool:
    manifest = PairManifest.of(served)
    is_same_way = manifest.settings["method"] == AUTO and (manifest.settings["encoder"] or not extraction.encoder)
    is_same_dictionary = extraction.dictionary is None or extraction.dictionary.origin == manifest.dictionary
    return bool(is_same_way and is_same_dictionary and not outdated_languages(served, manifest.pins))


def _add(store: Store, extraction: Extraction, side: int, progress: Progress) -> list[str]:
    """Gives one language its documents, and returns what was skipped."""
    name, skipped = (extraction.source, extraction.target)[side], list[str]()

    def read(documents: Documents) -> Iterator[ReadDocument]:
        if extraction.files:
            yield from _bilingual(documents.read(extraction.files), documents)
        if extraction.texts[side]:
            yield from documents.read(extraction.texts[side])
        skipped.extend(documents.skipped)

    earlier = None if extraction.replace else store.language_shelf(name).current()
    own = _OfLanguage(progress, ("source", "target")[side], name)
    addition = Addition(store, name, limits.DEFAULT_WORDS, extraction.replace, own, extraction.made_by)
    given = [*extraction.files, *extraction.texts[side]]
    if not given:
        return []
    version = addition.from_texts(given, extraction.max_bytes, extraction.cap, not extraction.replace, read=read)
    if earlier and version != earlier and (corpus := CorpusFiles.find(earlier.folder)):
        own.note(f"They join {_first_few(one.name for one in corpus.documents)}.")
    return skipped


def _bilingual(found: Iterable[ReadDocument], documents: Documents) -> Iterator[ReadDocument]:
    """Yields the bilingual files. Any other would be added to both languages."""
    has_any, last = False, ""
    for document in found:
        first = next(document.paragraphs, None)
        if first is not None and first.unit is not None:
            has_any = True
            yield document._replace(paragraphs=chain([first], document.paragraphs))
        else:
            last = document.name
            documents.skipped.append(f"skipped {document.name}: it is in one language, and no bilingual file")
    if not has_any:
        raise InputError(
            f"{last} is no bilingual file (TMX, XLIFF, PO, or a table with a column for each language)",
            code="not-bilingual",
            command="for documents, give two paths: one for each language",
            request="send documents as `src_texts` and `tgt_texts`",
        )


@contextmanager
def _undone_on_failure(store: Store, *languages: str) -> Iterator[None]:
    """Takes back the languages' new versions if the block fails, so that a bad file does not stay in them."""
    shelves = list(map(store.language_shelf, languages))
    earlier = [(shelf.current(), shelf.versions()) for shelf in shelves]
    try:
        yield
    except BaseException:
        with suppress(OSError, WordbridgeError), store.lock():
            pairs = [version for pair in store.pairs() for version in store.pair_shelf(*pair).versions()]
            pinned = {pin for version in pairs for _, pin in PairManifest.of(version).pins}
            for shelf, (before, known) in zip(shelves, earlier, strict=True):
                made = shelf.current()
                if made is None or made in known or made.id in pinned:
                    continue
                if before:
                    shelf.roll_back(before.id)
                shutil.rmtree(made.folder if known else shelf.folder)
        raise


def _first_answers(store: Store, extraction: Extraction, answered: bool = True) -> dict[str, str]:
    """Returns the served pair's best terms, each with its first translation if `answered`."""
    translator = Translator(Catalog(store).route(extraction.source, extraction.target))
    terms = translator.terms(extraction.top)
    answers = translator.induce(terms, 1) if answered else []
    return dict.fromkeys(terms, "") | {one.word: one.translations[0].word for one in answers if one.translations}


def _compare(before: dict[str, str], after: dict[str, str], outcome: Outcome, progress: Progress) -> None:
    old, new = ({fold(term): translation for term, translation in terms.items()} for terms in (before, after))
    outcome.new_terms = [term for term in after if fold(term) not in old]
    outcome.gone_terms = [term for term in before if fold(term) not in new]
    outcome.changed = [
        ChangedTranslation(term=term, before=old[fold(term)], after=translation)
        for term, translation in after.items()
        if fold(old.get(fold(term), translation)) != fold(translation)
    ]
    for title, names in (
        ("New terms", outcome.new_terms),
        ("Terms that left the list", outcome.gone_terms),
        ("Changed translations", [f"{one.term} ({one.before} → {one.after})" for one in outcome.changed]),
    ):
        progress.note(f"{title} ({len(names):,}): {_first_few(names)}." if names else f"{title}: none.")


def _first_few(names: Iterable[str]) -> str:
    listed = list(names)
    return ", ".join(listed[:_NAMED]) + (f" and {len(listed) - _NAMED:,} more" if len(listed) > _NAMED else "")
