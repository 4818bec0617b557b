"""What each ingredient of `auto` adds, on held-out training pairs. It reads no test dictionary."""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.harness import print_header, print_row
from wordbridge.compute.device import choose_device
from wordbridge.fitting.examining import examine
from wordbridge.fitting.examples import Examples, Kind
from wordbridge.fitting.networks import train_scorer
from wordbridge.fitting.placing import place
from wordbridge.fitting.rankers import untrained
from wordbridge.fitting.recipe import choose_recipe
from wordbridge.fitting.screening import screen
from wordbridge.flows.machine import Machine
from wordbridge.flows.training.building import materials_for
from wordbridge.flows.training.inputs import Inputs
from wordbridge.flows.training.run import Dictionary, Run
from wordbridge.formats.tables import TableFile
from wordbridge.model.signals import GROUPS
from wordbridge.progress import SILENT
from wordbridge.settings import Settings
from wordbridge.store.home import Store


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("src", "tgt", "dictionary"):
        parser.add_argument(name)
    parser.add_argument("--encoder", action="store_true")
    args, device = parser.parse_args(), choose_device("auto")
    dictionary = Dictionary.read(TableFile.read(Path(args.dictionary)), args.src, args.tgt, SILENT)
    inputs = Inputs.open(Store(), Run(args.src, args.tgt, Settings(encoder=args.encoder), dictionary), SILENT)
    problem, languages = inputs.problem(device, SILENT)
    with tempfile.TemporaryDirectory(dir=inputs.store.home) as folder:
        materials, roles = materials_for(inputs, problem, languages, screen(problem), Machine(), Path(folder))
        recipe = choose_recipe(problem.with_seeds(problem.seeds[roles.trusted]), materials)
        placement = place(problem, recipe, problem.seeds[roles.trusted])
        examples = Examples.joined([exam.words for exam in examine(problem, recipe, placement, inputs.seeds, roles)[0]])
    rule, is_seed = untrained(placement.sides[0]).words.scorer, examples.kinds == Kind.SEED

    def show(name: str, scores: np.ndarray) -> None:
        first = np.arange(len(scores)), scores.argmax(1)
        shares = examples.is_right[first][is_seed], examples.is_right_lemma[first][is_seed]
        print_row(name, *(f"{100 * part.mean():.1f}" for part in shares))

    print_header("P@1", f"the word ({is_seed.sum()})", "its lemma")
    show("main map, CSLS", examples.by_name()["main map: csls"])
    show("the fixed rule", rule(examples.by_name(), examples.ids.shape))
    show("the reranker", train_scorer(examples, rule, device)[1])
    for group in GROUPS:
        kept = [not name.startswith(f"{group}:") for name in examples.names]
        if not all(kept):
            names = np.array(examples.names)[kept].tolist()
            fewer = replace(examples, names=names, signals=examples.signals[..., kept])
            show(f"without {group}", train_scorer(fewer, rule, device)[1])
    show("a right word is among the candidates", 2.0 * examples.is_right + examples.is_right_lemma)


if __name__ == "__main__":
    main()
