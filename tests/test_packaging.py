import json
import os
import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from pathlib import Path

import grimp

from support.running import serving

ROOT = Path(__file__).parents[1]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PROJECT = SETTINGS["project"]


def names(requirements):
    return {re.match(r"[\w-]+", line)[0] for line in requirements if line[:1].isalpha()}


def test_the_images_install_what_the_package_needs():
    extras = PROJECT["optional-dependencies"]
    api, worker = (names((ROOT / "requirements" / name).read_text().splitlines()) for name in ("api.txt", "worker.txt"))
    assert api | worker | {"faiss-cpu"} == names(PROJECT["dependencies"] + extras["encoder"] + extras["text"])
    assert "torch" not in api


def test_the_server_imports_nothing_that_only_the_workers_image_has():
    # A contract in pyproject.toml covers torch.
    libraries = names((ROOT / "requirements/worker.txt").read_text().splitlines()) - {"torch"}
    roots = SETTINGS["tool"]["importlinter"]["root_packages"]
    graph = grimp.build_graph(*roots, include_external_packages=True, cache_dir=None)
    imported = graph.find_upstream_modules("wordbridge.api", as_package=True)
    assert "fastapi" in imported
    assert not {name.lower().replace("_", "-") for name in imported} & libraries


def test_the_images_are_given_every_file_that_the_wheel_is_made_from():
    needed = {PROJECT["readme"], *PROJECT["license-files"]}
    needed.update(SETTINGS["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"])
    copied = " ".join(re.findall(r"^COPY (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE))
    assert needed <= set(copied.split())
    assert needed <= set(re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE))


def test_the_changelog_and_the_client_have_the_packages_version():
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert re.search(r"^## ([\d.]+)", changelog, re.MULTILINE)[1] == PROJECT["version"]
    for name in ("package.json", "package-lock.json"):
        assert json.loads((ROOT / "clients/typescript" / name).read_text())["version"] == PROJECT["version"]


def test_a_wheel_trains_and_serves_its_page_outside_the_checkout(world, store, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)

    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert f"wordbridge-{PROJECT['version']}.dist-info/licenses/NOTICE.md" in wheel.namelist()
        assert "wordbridge/sources/cldr-annotations.zip" in wheel.namelist()
    venv.create(tmp_path / "venv")
    python = tmp_path / "venv" / "bin" / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", *tmp_path.glob("*.whl"))
    # Borrows the dependencies. A folder named in a .pth file has its own .pth files ignored, so not the checkout.
    (next(tmp_path.glob("venv/lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    run(python, "-c", f"import wordbridge.errors as e; assert e.__file__.startswith({os.fspath(tmp_path)!r})")
    command = python.with_name("wordbridge")
    for name in ("en", "ru"):
        run(command, "add", name, getattr(world, name).write(tmp_path / name), "--home", store.home)
    run(command, "train", "en", "ru", "--method", "vecmap", "--dictionary", world.seeds_file, "--home", store.home)
    with serving(store, command=(command, "serve"), cwd=tmp_path) as server:
        assert server.get("/translate?src=en&tgt=ru&word=Paris").json()["translations"]
        static = ROOT / "app/wordbridge/api/static"
        for path in filter(Path.is_file, static.rglob("*")):
            assert server.get(f"/static/{path.relative_to(static)}").content == path.read_bytes()
        assert "js/main.js" in server.get("/").text
