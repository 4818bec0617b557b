import os
import re
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

from support.running import serving

ROOT = Path(__file__).parents[1]


def names(requirements):
    return {re.match(r"[\w-]+", line)[0] for line in requirements if line[:1].isalpha()}


def test_the_images_install_what_the_package_needs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    api, worker = (names((ROOT / "requirements" / name).read_text().splitlines()) for name in ("api.txt", "worker.txt"))
    assert api | worker | {"faiss-cpu"} == names(project["dependencies"] + extras["encoder"] + extras["text"])
    assert "torch" not in api


def test_a_wheel_trains_and_serves_its_page_outside_the_checkout(world, store, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)

    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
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
