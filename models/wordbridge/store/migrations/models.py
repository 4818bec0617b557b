"""Reads the models of format 2, whose keys and features had other names, and whose rankers listed no sources.

It also reads the bitexts of format 3.
"""

import re
from pathlib import Path
from typing import Any

import orjson

Tree = dict[str, Any]

_SPACES = {"main": "vectors", "family": "forms"}
# The first pattern that matches gives a feature's name. A name that matches none is kept.
_FEATURES = {
    r"main map: (.*)": r"vectors: \1",
    r"guess: (.*)": r"vectors: guess, \1",
    r"tuned maps: main, contrast(.*)": r"tuning: vectors\1",
    r"other spaces: family, contrast(.*)": r"tuning: forms\1",
    r"other spaces: family, plain(.*)": r"forms: cosine\1",
    r"other spaces: (\w+), contrast(.*)": r"tuning: \1\2",
    r"other spaces: (\w+), plain(.*)": r"\1: cosine\2",
    r"other spaces: (\w+), hubness": r"\1: hubness",
    r"(?:endings|prefixes): (.*)": r"affixes: \1",
    r"families: (.*)": r"forms: \1",
    r"lemmas: (.*)": r"forms: lemmas' \1",
    r"kin: (.*)": r"seeds: \1",
    r"nearby seeds: (.*)": r"seeds: nearby, \1",
}
# The source that took over each group of signals. The other spaces are those of the blend.
_SOURCES = {
    "main map": "vectors",
    "tuned maps": "tuning",
    "rivals": "rivals",
    "frequency": "frequency",
    "spelling": "spelling",
    "endings": "affixes",
    "families": "forms",
    "kin": "seeds",
}
# Format 2 did not store these weights.
_RIVAL_WEIGHTS = {"letters": 0.5, "encoder": 1.2, "contexts": 3.0, "parts": 3.0}


def read_tree(text: bytes) -> Any:
    """Returns the tree of a pair's model, a space's member or a space's rankers, as this release would write it."""
    tree = orjson.loads(text)
    if tree.get("format") == 3 and "provenance" in tree["tree"]:
        return _bitext(tree["tree"])
    if "format" in tree:
        return tree["tree"]
    if "lexicon" in tree:
        return _side(tree)
    if "guesses" in tree:
        return _direction(tree)
    spaces = tree["sides"][0]["spaces"]
    if "contexts" in spaces:
        profile = "documents"
    elif "letters" in spaces:
        profile = "vectors"
    else:
        profile = "named method"
    return tree | {
        "profile": profile,
        "sides": list(map(_side, tree["sides"])),
        "directions": list(map(_direction, tree["directions"])),
    }


def feature_name(name: str) -> str:
    """Returns today's name for a signal of format 2."""
    for pattern, replacement in _FEATURES.items():
        if found := re.fullmatch(pattern, name):
            return found.expand(replacement)
    return name


def _renamed(tree: Tree, **names: str | None) -> Tree:
    """Returns the tree with new keys. Those that become None are dropped."""
    return {new: value for key, value in tree.items() if (new := names.get(key, key))}


def _bitext(tree: Tree) -> Tree:
    """Returns a bitext of format 3 with its ranking weights, which that format did not store."""
    rules = orjson.loads(Path(__file__).with_name("format-3-weights.json").read_bytes())
    return tree | {"rules": rules, "provenance": _renamed(tree["provenance"], segment_ids=None)}


def _side(tree: Tree) -> Tree:
    side = _renamed(tree, appeal="bias", habits="seed_statistics")
    side["lexicon"] = _renamed(side["lexicon"], traits="features")
    side["spaces"] = {
        _SPACES.get(name, name): _renamed(space, images="vectors", tunings=None)
        | {"tuning": space["tunings"].get("contrast")}
        for name, space in side["spaces"].items()
    }
    main = side["spaces"]["vectors"]
    main["vectors"] = main["vectors"].replace(" images", " vectors")  # The name of a file of its own.
    if side["rivals"]:
        weights = {name: weight for name, weight in _RIVAL_WEIGHTS.items() if name in side["spaces"]}
        side["rivals"] = _renamed(side["rivals"], hubness=None) | {"weights": weights}
    if statistics := side["seed_statistics"]:
        associations = statistics["associations"].items()
        side["seed_statistics"] = _renamed(statistics, seed_images=None, seed_errors=None) | {
            "associations": {name: _renamed(one, source_trait="source_feature") for name, one in associations}
        }
    return side


def _direction(tree: Tree) -> Tree:
    spaces = [name for name in tree["words"]["blend"]["weights"] if name != "main"]
    return tree | {kind: tree[kind] and _ranker(tree[kind], spaces) for kind in ("words", "guesses", "rare")}


def _ranker(tree: Tree, spaces: list[str]) -> Tree:
    ranker, groups = _renamed(tree, groups=None), tree["groups"]
    ranker["sources"] = [_SOURCES[group] for group in groups if group in _SOURCES]
    if "other spaces" in groups:
        ranker["sources"] += spaces
    ranker["blend"]["weights"] = _renamed(ranker["blend"]["weights"], **_SPACES)
    regressions = [ranker["calibration"][name] for name in ("first", "later", "form")] if ranker["calibration"] else []
    for weighted in (ranker["scorer"], *regressions):
        weighted["weights"] = {feature_name(name): weight for name, weight in weighted["weights"].items()}
    return ranker
