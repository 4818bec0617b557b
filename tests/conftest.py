import gc
import os
import pickle
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from hypothesis import settings

from support import texts, worlds
from support.short_training import shorten_training
from wordbridge.store.home import Store

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
for name in [name for name in os.environ if name.startswith("WORDBRIDGE_")]:
    del os.environ[name]
gc.set_threshold(100_000)  # As the command line does.

WORDS, SEEDS = 800, 400
ODD_WORDS = ["=sum", "<img src=x onerror=alert(1)>", "café", "Paris", "a/b?c", "中文", "שלום", "ice cream", '"']


def pytest_configure(config):
    # The test processes inherit the variables, and so share the fork servers. A fork is not safe on macOS.
    if sys.platform == "linux" and not hasattr(config, "workerinput"):
        from support.fork_server import fork_servers

        servers = fork_servers()
        os.environ.update(servers.__enter__())
        config.add_cleanup(lambda: servers.__exit__(None, None, None))


@pytest.fixture
def fresh_processes(monkeypatch):
    """Servers, jobs and child processes start as they do for a user, so the test may watch and signal them."""
    monkeypatch.delenv("TESTS_FORK_SERVERS", raising=False)


@pytest.fixture(scope="session")
def made_once(tmp_path_factory, worker_id):
    """Gives a function that calls `make(*arguments, folder)` in the first test process that asks, and only there."""
    root = tmp_path_factory.getbasetemp()
    root = root if worker_id == "master" else root.parent

    def made(make, *arguments):
        result = root / f"{make.__name__}.pickle"
        with FileLock(result.with_suffix(".lock")):
            if not result.exists():
                result.write_bytes(pickle.dumps(make(*arguments, tmp_path_factory.mktemp(make.__name__))))
            return pickle.loads(result.read_bytes())

    return made


@dataclass
class World:
    """en/ru is trained by `auto` with neighbourhoods, en/el by `vecmap`; ru/el goes through en."""

    store: Store
    en: worlds.Tongue
    ru: worlds.Tongue
    el: worlds.Tongue
    seeds: list
    test: list
    seeds_file: Path
    test_file: Path


@pytest.fixture(scope="session")
def world(made_once):
    """Shared, so no test may change it; `own_store` is a copy."""
    return World(*made_once(make_world))


def make_world(folder):
    from support.running import train

    points = worlds.meanings(WORDS, 16, np.random.default_rng(0))
    scripts = worlds.LATIN, worlds.CYRILLIC, worlds.GREEK
    en, ru, el = (worlds.tongue(points, letters, seed, noise=0.25) for seed, letters in enumerate(scripts))
    for meaning, word in enumerate(ODD_WORDS, WORDS - len(ODD_WORDS)):
        en.words[en.rows[meaning]] = ru.words[ru.rows[meaning]] = word
    store = Store(folder / "store")
    for name, language in (("en", en), ("ru", ru), ("el", el)):
        language.add(store, name)
    seeds, test = worlds.pairs(en, ru, range(SEEDS)), worlds.pairs(en, ru, range(SEEDS, 700))
    train(store, "en", "ru", seeds, test, neighborhoods=True, neighborhood_count=40)
    train(store, "en", "el", worlds.pairs(en, el, range(SEEDS)), method="vecmap", pivots=300)
    files = worlds.write_pairs(folder / "seeds.tsv", seeds), worlds.write_pairs(folder / "test.tsv", test)
    return store, en, ru, el, seeds, test, *files


@dataclass
class Inflected:
    """No lemmatiser knows xa or xb. The seeds are the first 250 lemmas, and xa lacks the last form of every fifth."""

    store: Store
    xa: worlds.Tongue
    xb: worlds.Tongue
    missing: dict


@pytest.fixture(scope="session")
def inflected(made_once):
    return Inflected(*made_once(make_inflected))


def make_inflected(folder):
    from support.running import train

    store, (xa, xb) = Store(folder / "store"), worlds.inflected_tongues()
    missing = {xa.word(meaning): meaning for meaning in range(2, 1200, 15)}
    kept = [row for row, word in enumerate(xa.words) if word not in missing]
    source = worlds.Tongue([xa.words[row] for row in kept], xa.vectors[kept], None)
    for name, language in (("xa", source), ("xb", xb)):
        # Tokens that lie beside frequent words, as punctuation does.
        words, vectors = [*worlds.TOKENS, *language.words], np.vstack([language.vectors[:3] + 0.01, language.vectors])
        worlds.Tongue(words, vectors, None).add(store, name)
    train(store, "xa", "xb", worlds.pairs(xa, xb, range(0, 750, 3)))
    return store, xa, xb, missing


@pytest.fixture(scope="session")
def subject(tmp_path_factory):
    """With `folders`, two sets of documents, and `glossary`, every other word."""
    made, folder = texts.subject(), tmp_path_factory.mktemp("documents")
    made.folders = folder / "xa", folder / "xb"
    for own, paragraphs in zip(made.folders, made.paragraphs, strict=True):
        own.mkdir()
        (own / "one.txt").write_text("\n".join(paragraphs[::2]), encoding="utf-8")
        (own / "two.html").write_text("".join(f"<p>{text}</p>" for text in paragraphs[1::2]), encoding="utf-8")
    made.glossary = worlds.write_pairs(folder / "glossary.tsv", made.words[::2])
    return made


@pytest.fixture(scope="session", autouse=True)
def full_steps():
    return shorten_training()


@pytest.fixture
def full_training(full_steps, monkeypatch):
    for module, steps in full_steps.items():
        monkeypatch.setattr(module, "STEPS", steps)


@pytest.fixture(params=["float32", "bfloat16"])
def precision(request, monkeypatch):
    """Runs a test in each precision, whatever the hardware has."""
    monkeypatch.setattr("wordbridge.compute.device.has_native_bfloat16", lambda _: request.param == "bfloat16")


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")


@pytest.fixture
def own_store(world, store):
    shutil.copytree(world.store.home, store.home)
    return store


@pytest.fixture(scope="session")
def server(world, tmp_path_factory):
    """On a copy of the world. Tests may add uploads and induction jobs to it, but no versions."""
    from support.running import serving

    store = Store(tmp_path_factory.mktemp("served") / "store")
    shutil.copytree(world.store.home, store.home)
    with serving(store) as running:
        yield running
