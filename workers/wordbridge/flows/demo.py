"""Builds a pair from nothing but the encoder, and keeps it for next time."""

from wordbridge.analysis.codes import language_code
from wordbridge.errors import ConflictError
from wordbridge.flows.machine import Machine
from wordbridge.flows.training.run import Run, check_run
from wordbridge.progress import Progress
from wordbridge.settings import Settings
from wordbridge.store.home import Store
from wordbridge.store.manifests import LanguageManifest
from wordbridge.translate.catalog import Catalog

MAKER = "demo"
SOURCE_WORDS, TARGET_WORDS = 10_000, 20_000


def ensure_demo(store: Store, source: str, target: str, machine: Machine, progress: Progress) -> str:
    """Builds whatever the demo's pair lacks, and returns a word to try. It never replaces anything."""
    check_run(source, target, Settings(), has_dictionary=False)
    if not store.pair_shelf(source, target).current():
        _build(store, source, target, machine, progress)
    if language_code(source) == "en":
        return "cat"
    return Catalog(store).direction(source, target).source.frequent_words(500)[-1]


def _build(store: Store, source: str, target: str, machine: Machine, progress: Progress) -> None:
    from wordbridge.flows.adding import Addition
    from wordbridge.flows.training.train import train

    present = {name: store.language_shelf(name).current() for name in (source, target)}
    for name, version in present.items():
        if version and LanguageManifest.of(version).encoder is None:
            raise ConflictError(
                f"the store's {name} is your own, so the demo leaves it alone; "
                f"run `wordbridge train {source} {target}`, or give the demo another WORDBRIDGE_HOME"
            )
    for name, words in ((source, SOURCE_WORDS), (target, TARGET_WORDS)):
        if not present[name]:
            Addition(store, name, words, progress=progress, made_by=MAKER).from_encoder(machine.model, machine.device)
    settings = Settings(start="identity", neighborhoods=True, neighborhood_count=1000)
    train(store, Run(source, target, settings=settings, made_by=MAKER), machine, progress)
