"""What each ingredient of `auto` adds, on held-out training pairs. It reads no test dictionary."""

import argparse
from pathlib import Path

import torch

from benchmarks.harness import print_header, print_row
from wordbridge.compute.device import choose_device
from wordbridge.fitting.holdout import is_right
from wordbridge.flows.machine import Machine
from wordbridge.flows.training.run import Dictionary, Run
from wordbridge.formats.tables import TableFile
from wordbridge.pipeline.building import Inputs, encodings_for
from wordbridge.progress import SILENT
from wordbridge.rerank import auto
from wordbridge.rerank.ranker import cross_validated, prior_scores
from wordbridge.settings import Settings
from wordbridge.store.home import Store


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("src", "tgt", "dictionary"):
        parser.add_argument(name)
    parser.add_argument("--encoder", action="store_true")
    args = parser.parse_args()
    dictionary = Dictionary.read(TableFile.read(Path(args.dictionary)), args.src, args.tgt, SILENT)
    inputs = Inputs.open(Store(), Run(args.src, args.tgt, Settings(encoder=args.encoder), dictionary), SILENT)
    problem, _ = inputs.problem(choose_device("auto"), SILENT)
    plan = auto.plan(problem, encodings_for(inputs, problem, Machine()))
    lists = plan.out_of_fold(plan.fit(problem.seeds).nearest)[0]
    right = is_right(lists.rows, lists.candidates, problem.seeds)
    same = [
        source
        for source, target in problem.seeds.tolist()
        if problem.source_words[source] == problem.target_words[target]
    ]
    alike = torch.isin(lists.rows, lists.rows.new_tensor(same))

    def show(name: str, scores: torch.Tensor) -> None:
        hits = right.gather(1, scores.argmax(1, keepdim=True)).float()
        print_row(
            name, *(f"{100 * part.mean():.1f}" if len(part) else "" for part in (hits, hits[~alike], hits[alike]))
        )

    print_header("P@1", f"all ({len(alike)})", "spelled differently", f"spelled alike ({int(alike.sum())})")
    show("main map, CSLS", lists.signals["main map"][..., 1])
    show("the blend that proposes candidates", -torch.arange(right.shape[1], device=right.device).expand(right.shape))
    show("the fixed rule", prior_scores(lists))
    show("the reranker", cross_validated(lists, right))
    for left_out in list(lists.signals)[1:]:
        fewer = lists._replace(signals={name: part for name, part in lists.signals.items() if name != left_out})
        show(f"without {left_out}", cross_validated(fewer, right))
    show("a right word is among the candidates", right.float())


if __name__ == "__main__":
    main()
