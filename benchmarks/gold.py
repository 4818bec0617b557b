"""Scores what `induce` writes, with none of the product's own evaluation code."""

from collections import defaultdict
from collections.abc import Container
from pathlib import Path


def vocabulary(path: Path) -> set[str]:
    with path.open("rb") as file:
        return {line.partition(b" ")[0].decode() for line in file}


def read_gold(
    path: Path, sources: Container[str] | None = None, targets: Container[str] | None = None
) -> dict[str, set[str]]:
    gold = defaultdict(set)
    for source, target in (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()):
        if (sources is None or source in sources) and (targets is None or target in targets):
            gold[source.lower()].add(target.lower())
    return dict(gold)


def accuracies(induced: str, gold: dict[str, set[str]]) -> list[str]:
    """P@1, P@5 and P@10, whatever the letter case."""
    ranked = defaultdict(list)
    for source, target, _ in (line.lower().split("\t") for line in induced.splitlines()):
        ranked[source].append(target)
    hits = (sum(bool(right & set(ranked[word][:k])) for word, right in gold.items()) for k in (1, 5, 10))
    return [f"{100 * count / len(gold):.2f}" for count in hits]


def calibration_error(report: dict) -> str:
    return f"{report['calibration']['error']:.3f}" if report["calibration"] else ""
