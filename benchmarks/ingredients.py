"""What each ingredient of `auto` adds, on held-out training pairs. It reads no test dictionary."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.harness import print_header, print_row
from wordbridge.compute.device import choose_device
from wordbridge.fitting.pipeline import prepare
from wordbridge.fitting.reranker.cross_validation import cross_validate
from wordbridge.fitting.reranker.examples import ExampleKind, Examples
from wordbridge.fitting.reranker.network import train_scorer
from wordbridge.fitting.reranker.rankers import fixed_rankers
from wordbridge.fitting.sides import fit_sides
from wordbridge.flows.machine import Machine
from wordbridge.flows.training.building import training_data
from wordbridge.flows.training.inputs import Inputs
from wordbridge.flows.training.run import Dictionary, Run
from wordbridge.formats.tables import TableFile
from wordbridge.glossary.database import Glossary
from wordbridge.progress import SILENT
from wordbridge.settings import Settings
from wordbridge.store.home import Store
from wordbridge.store.language import Language


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("src", "tgt", "dictionary"):
        parser.add_argument(name)
    parser.add_argument("--encoder", action="store_true")
    args, device = parser.parse_args(), choose_device("auto")
    dictionary = Dictionary.read(TableFile.read(Path(args.dictionary)), args.src, args.tgt, SILENT)
    store, run = Store(), Run(args.src, args.tgt, settings=Settings(encoder=args.encoder), dictionary=dictionary)
    source, target = (Language(store.language(name)) for name in (args.src, args.tgt))
    inputs = Inputs.of(store, run, (source, target), Glossary(store, args.src, args.tgt), SILENT)
    with tempfile.TemporaryDirectory(dir=inputs.store.home) as folder:
        profile, data, _ = training_data(inputs, Machine(), Path(folder), SILENT)
        data = prepare(profile, data)
        mapper, rankers = profile.mapper(data), fixed_rankers(profile, data.sources)
        final = fit_sides(data, *mapper.fit(data.trusted, data.trusted[:0]))
        examples = Examples.joined([fold.words for fold in cross_validate(final, mapper, rankers)[0]])
    rule, is_seed = rankers.words.scorer, examples.kinds == ExampleKind.SEED

    def show(name: str, scores: np.ndarray) -> None:
        first = np.arange(len(scores)), scores.argmax(1)
        shares = examples.is_right[first][is_seed], examples.is_right_lemma[first][is_seed]
        print_row(name, *(f"{100 * part.mean():.1f}" for part in shares))

    print_header("P@1", f"the word ({is_seed.sum()})", "its lemma")
    show("main map, CSLS", examples.by_name()["vectors: csls"])
    show("the fixed rule", rule(examples.by_name(), examples.ids.shape))
    show("the reranker", train_scorer(examples, rule, device)[1])
    for source in rankers.words.sources:
        fewer = examples.only(set(rankers.words.sources) - {source})
        show(f"without {source}", train_scorer(fewer, rule, device)[1])
    show("a right word is among the candidates", 2.0 * examples.is_right + examples.is_right_lemma)


if __name__ == "__main__":
    main()
