"""No files import each other in a circle, not even for types or inside a function."""

from graphlib import CycleError, TopologicalSorter

import grimp
import pytest

import wordbridge


def check_circles(package):
    graph = grimp.build_graph(package, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    TopologicalSorter(imports).prepare()
    return imports


def test_the_source_has_no_circle():
    imports = check_circles(wordbridge.__name__)
    assert {"wordbridge.cli.main", "wordbridge.jobs.records", "wordbridge.fitting.data"} <= imports.keys()


def test_a_circle_for_types_is_found(tmp_path, monkeypatch):
    files = {
        "__init__": "",
        "one": "from circle import two",
        "two": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    from circle import one",
    }
    (tmp_path / "circle").mkdir()
    for name, text in files.items():
        (tmp_path / "circle" / f"{name}.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CycleError):
        check_circles("circle")
