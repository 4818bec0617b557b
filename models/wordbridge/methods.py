"""The table of methods. It imports none of them, so that a server can list them without loading torch."""

from typing import NamedTuple


class Method(NamedTuple):
    module: str
    needs_seeds: bool


METHODS = {
    "least-squares": Method("least_squares", needs_seeds=True),
    "procrustes": Method("procrustes", needs_seeds=True),
    "cca": Method("cca", needs_seeds=True),
    "vecmap": Method("vecmap", needs_seeds=True),
    "max-margin": Method("max_margin", needs_seeds=True),
    "mlp": Method("mlp", needs_seeds=True),
    "highway": Method("highway", needs_seeds=True),
    "norma": Method("norma", needs_seeds=False),
    "norma-highway": Method("norma_highway", needs_seeds=False),
    "rcsls": Method("rcsls", needs_seeds=True),
    "contrastive": Method("contrastive", needs_seeds=False),
    "anchored": Method("anchored", needs_seeds=True),
    "self-learning": Method("self_learning", needs_seeds=False),
    "alternating": Method("alternating", needs_seeds=True),
    "adversarial": Method("adversarial", needs_seeds=False),
}

# `auto` is more than a map, and lives in `wordbridge.fitting`.
AUTO = "auto"
METHOD_NAMES = [AUTO, *METHODS]
