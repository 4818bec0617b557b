"""Carries the served version's dictionary, and on request its settings, on to the next run."""

from dataclasses import replace

from wordbridge.errors import DamagedError, InputError, NotFoundError
from wordbridge.flows.memories.inheriting import last_sound
from wordbridge.flows.training.run import Dictionary, Run
from wordbridge.glossary.kept_dictionaries import WITHHELD, KeptDictionary
from wordbridge.progress import Progress
from wordbridge.settings import Settings, parse_options
from wordbridge.store.home import Store
from wordbridge.store.manifests import PairManifest
from wordbridge.store.migrations.versions import read_array
from wordbridge.store.pins import replaced_languages
from wordbridge.store.shelf import Shelf, Version
from wordbridge.store.side import DICTIONARY_LINES


def carried_on(store: Store, run: Run, progress: Progress) -> Run:
    """Returns the run with what it takes from the served version."""
    if run.dictionary and run.options.no_dictionary:
        raise InputError("a dictionary is given, and none is asked for; leave out one of the two")
    wants_dictionary = not (run.dictionary or run.options.no_dictionary)
    if not (wants_dictionary or run.options.again):
        return run
    served = _required_sound(store.pair_shelf(run.source, run.target))
    if served is None:
        if run.options.again:
            raise NotFoundError(f"{run.source}/{run.target} has not been trained, so there are no settings to take")
        return run
    manifest = PairManifest.of(served)
    if run.options.again:
        earlier = {name: value for name, value in manifest.settings.items() if name in Settings.model_fields}
        run = replace(
            run, settings=parse_options(Settings, str, **earlier | run.settings.model_dump(exclude_unset=True))
        )
    if not wants_dictionary or manifest.dictionary is None:
        return run
    if (replaced := replaced_languages(served, manifest.pins)) and not run.options.again:
        progress.note(
            f"{' and '.join(replaced)} of {served.id} has been replaced since, so its dictionary "
            f"{manifest.dictionary.name} is not carried on."
        )
        progress.advise("--again carries it on, with that version's settings.")
        return run
    dictionary = _dictionary_of(served, manifest, is_turned=manifest.source.language != run.source)
    progress.note(f"The dictionary {dictionary.origin.name} is carried on from {served.id}.")
    return replace(run, dictionary=dictionary)


def _required_sound(shelf: Shelf) -> Version | None:
    sound = last_sound(shelf)
    if sound is None and shelf.served():
        raise DamagedError(
            f"{shelf.title} is damaged, so nothing can be carried on from it",
            command="give --dictionary or --no-dictionary, without --again",
            request="give `dictionary` or `no_dictionary`, without `again`",
        )
    return sound


def _dictionary_of(version: Version, manifest: PairManifest, is_turned: bool) -> Dictionary:
    assert manifest.dictionary is not None
    records = KeptDictionary.of_pair(version.folder).records()
    states = [((second, first) if is_turned else (first, second), state) for first, second, _, _, state in records]
    return Dictionary(
        pairs=[pair for pair, state in states if state != "rejected"],
        origin=manifest.dictionary,
        lines=read_array(version.folder / DICTIONARY_LINES).tolist(),
        rejected=[pair for pair, state in states if state == "rejected"],
        withheld=frozenset(pair for pair, state in states if state == WITHHELD),
        is_carried=True,
    )
