"""Lookups in many projects on one base, beside those in one, and the server's private memory.

Each project has a part of a real memory, a glossary and a key of its own. Half of the words are its own terms.
"""

import argparse
import random
import tempfile
from pathlib import Path
from statistics import median
from urllib.parse import quote

import httpx
import psutil

from benchmarks import harness
from wordbridge import training
from wordbridge.progress import SILENT
from wordbridge.store.home import Store
from wordbridge.translate import Translator
from wordbridge.translate.catalog import Catalog
from wordbridge.translate.segments import bilingual_file, of_file

SEGMENTS, ENTRIES, WORDS, ROUNDS = 200, 50, 40, 5


def add_project(home: Path, name: str, segments: list[tuple[str, str]], general: list[str]) -> list[tuple[str, str]]:
    """Makes one client's project, and returns the requests that its users send, each with their key."""
    training.create_project(name, base="general", home=home)
    table = home.parent / f"{name}.tsv"
    table.write_text("".join(f"{source}\t{target}\n" for source, target in [("en", "fr"), *segments]), encoding="utf-8")
    found = training.extract("en", "fr", table, top=ENTRIES, force=True, home=home, project=name).terms
    table.write_text("".join(f"{one.word}\t{one.translations[0].word}\n" for one in found), encoding="utf-8")
    training.import_glossary("en", "fr", table, reading=training.Reading(commas="text"), home=home, project=name)
    words = Translator.open("en", "fr", home, project=name).terms(2 * WORDS)[::4] + random.sample(general, WORDS // 2)
    key = training.create_key("translators", "reader", home=home, project=name)
    return [(f"/projects/{name}/translate?src=en&tgt=fr&word={quote(word, safe='')}", key) for word in words]


def warm(url: str, requests: list[tuple[str, str]]) -> None:
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        for path, key in requests:
            client.get(path, headers={"authorization": f"Bearer {key}"}).raise_for_status()


def private_megabytes(pid: int) -> int:
    """Returns the memory that no file backs, of the server and the processes that it has started."""
    processes = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
    return sum(one.anonymous for process in processes for one in process.memory_maps()) // 10**6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", type=Path, help="A store with a trained en/fr pair.")
    parser.add_argument("memory", type=Path, help="A bilingual file in en and fr.")
    parser.add_argument("--projects", type=int, default=200)
    parser.add_argument("--keep", type=Path, help="A folder in which to keep the store, for another run.")
    args = parser.parse_args()
    random.seed(0)
    with tempfile.TemporaryDirectory() as scratch:
        home = (args.keep or Path(scratch)) / "store"
        if not (listed := home.parent / "requests.txt").exists():
            training.create_project("general", source=args.base, home=home)
            general = Catalog(Store(args.base)).direction("en", "fr").source.frequent_words(5000)
            units = bilingual_file(args.memory, "en", "fr", "utf-8")
            pairs = [(" ".join(one.source.split()), " ".join(one.target.split())) for one in of_file(units, SILENT)]
            made = [
                add_project(home, f"client{n}", random.sample(pairs, SEGMENTS), general) for n in range(args.projects)
            ]
            listed.write_text("".join(f"{path} {key}\n" for own in made for path, key in own))
        requests = [(path, key) for path, key in map(str.split, listed.read_text().splitlines())]
        random.shuffle(requests)
        sets = {
            "one project": [one for one in requests if "/client0/" in one[0]],
            f"{args.projects} projects": requests,
        }
        serve = *harness.WORDBRIDGE, "serve", "--home", home, "--no-access-log"
        with harness.server(*serve) as one, harness.server(*serve) as many:
            servers, rates = dict(zip(sets, (one, many), strict=True)), {name: [] for name in sets}
            for name, server in servers.items():
                warm(server.url, sets[name])
            # By turns, so that both meet the same load on the machine.
            for name, server in list(servers.items()) * ROUNDS:
                rates[name].append(harness.load_of(server.url, sets[name]).rate)
            harness.print_header("", "lookups a second", "beside one project", "private memory")
            for name, server in servers.items():
                ratio = median(own / alone for own, alone in zip(rates[name], rates["one project"], strict=True))
                harness.print_row(
                    name, f"{median(rates[name]):,.0f}", f"{ratio:.2f}", f"{private_megabytes(server.pid)} MB"
                )


if __name__ == "__main__":
    main()
