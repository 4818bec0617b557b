"""The docs' own examples run as they are printed, on generated files with the names that they use."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import docx
import numpy as np
import openpyxl
import pytest
from anyascii import anyascii
from click import UsageError
from click.testing import CliRunner

from support import texts, worlds
from support.dry_runs import dry_run
from support.memories import Memory, tmx
from support.running import cli, serving, train
from wordbridge.analysis.affixes import Rule
from wordbridge.analysis.languages import Grammar
from wordbridge.cli.main import commands
from wordbridge.store.home import Store

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCKS = [
    pytest.param(page, language, text, id=f"{page.name}:{number}")
    for page in PAGES
    for number, (language, text) in enumerate(re.findall(r"(?ms)^```(sh|python)\n(.*?)^```", page.read_text()), 1)
]
# These need the network, real data or a terminal of their own. They get a dry run.
NOT_RUN = re.compile(
    r"^(pip|make|docker|python -m benchmarks|wordbridge (serve|demo|worker))\b|--fasttext|--encoder|muse"
)
NAMED_WORDS = [("king", "roi"), ("queen", "reine"), ("castle", "château"), ("cat", "chat"), ("cheap", "abordable")]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """The files that the examples name, and `store`, in which en is trained with fr and with ru."""
    folder, points = tmp_path_factory.mktemp("docs"), worlds.meanings(400, 16, np.random.default_rng(0))
    scripts = {"en": worlds.LATIN, "fr": worlds.LATIN, "de": worlds.LATIN, "ru": worlds.CYRILLIC}
    tongues = {name: worlds.tongue(points, scripts[name], seed) for seed, name in enumerate(scripts)}
    en, fr, store = tongues["en"], tongues["fr"], Store(folder / "store")
    for meaning, (source, target) in enumerate(NAMED_WORDS):
        en.words[en.rows[meaning]], fr.words[fr.rows[meaning]] = source, target
    for name, tongue in tongues.items():
        cli(store, "add", name, tongue.write(folder / f"{name}.vec"))
        worlds.write_pairs(folder / f"en-{name}.tsv", worlds.pairs(en, tongue, range(300)))
    worlds.write_pairs(folder / "pairs.tsv", seeds := worlds.pairs(en, fr, range(300)))
    worlds.write_pairs(folder / "test.tsv", worlds.pairs(en, fr, range(300, 400)))
    (folder / "list.txt").write_text("king\nkingdoms\n")
    train(store, "en", "ru", worlds.pairs(en, tongues["ru"], range(300)), method="vecmap")
    for _ in range(2):
        train(store, "en", "fr", seeds, method="vecmap")
    cli(store, "glossary", "approve", "en", "fr", "king", "roi")
    cli(store, "glossary", "export", "en", "fr", "-o", folder / "termbase.tbx")
    subject, book = texts.subject(300, (worlds.LATIN, ("fhjqwxc", "aeiouy"))), openpyxl.Workbook()
    for name, paragraphs in zip(("en", "fr"), subject.paragraphs, strict=True):
        (folder / "docs" / name).mkdir(parents=True)
        (folder / "docs" / name / "manual.txt").write_text("\n".join(paragraphs), encoding="utf-8")
    for row in [("en", "fr"), *subject.words[::2]]:
        book.active.append(row)
    book.save(folder / "glossary.xlsx")
    write_files_to_check(folder)
    book = openpyxl.Workbook()
    for row in [("Anglais", "Français", "Statut"), ("king", "roi", "Validé"), ("cheap", "cher", "Interdit")]:
        book.active.append(row)
    book.save(folder / "terms.xlsx")
    rows = [f"{number},{source},{target}\n" for number, (source, target) in enumerate(seeds)]
    (folder / "terms.csv").write_text("".join(["ID,Terme,Équivalent\n", *rows]), encoding="utf-8")
    in_latin = [(source, anyascii(target)) for source, target in Memory(60, 10).pairs(200)]
    (folder / "client.tmx").write_text(tmx(in_latin, "en", "fr"), encoding="utf-8")
    return folder, {"matrix": en.vectors, "words": en.words, "pairs": seeds, "Grammar": Grammar, "Rule": Rule}


def write_files_to_check(folder):
    source, target = "The king visits the castle.", "Le roi visite le château."
    (folder / "locale").mkdir()
    for path in (folder / "fr.po", folder / "locale" / "fr.po"):
        path.write_text(
            f'msgid ""\nmsgstr "Language: fr\\n"\n\nmsgid "{source}"\nmsgstr "{target}"\n', encoding="utf-8"
        )
    for name, sentence in (("manual.docx", source), ("manuel.docx", target)):
        document = docx.Document()
        document.add_paragraph(sentence)
        document.save(folder / name)


@pytest.mark.parametrize(("page", "language", "text"), BLOCKS)
def test_the_example_runs(workspace, tmp_path, monkeypatch, page, language, text):
    files, names = workspace
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "work"))
    monkeypatch.setenv("WORDBRIDGE_HOME", str(home := Path("store").absolute()))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("WORDBRIDGE_MAX_WORDS", "400")  # Keeps the training from documents short.
    monkeypatch.syspath_prepend(ROOT / "clients" / "python")
    if re.search(r"""(?m)^(wordbridge (add|extract) |(\w+ = )?(add|extract)\(")en""", text):
        shutil.rmtree(home)
    if "http://127.0.0.1:8000" in re.sub("#.*", "", text):
        with serving(Store(home)) as server:
            run_against_a_server(language, text.replace("http://127.0.0.1:8000", str(server.base_url)))
    elif language == "python":
        exec(text, dict(names))
    else:
        for line in text.replace("\\\n", "").splitlines():
            run_command(line, only_parsed=page.name == "benchmarks.md" or bool(NOT_RUN.search(line)))


@pytest.mark.parametrize(
    "line",
    [
        "pip install '.[text,texts]'",
        "pip install another-package",
        "make tests",
        "make bench VECTORS=vectors DICTIONARIES=dictionaries FLAG=--small",
        "make accuracy VECTORS=vectors DICTIONARIES=dictionaries FLAGS=--no-such-flag",
        "make accuracy VECTORS=vectors",
        "python -m benchmarks.missing",
        "python -m benchmarks.review vectors dictionaries --no-such-flag",
        "docker compose --profile tpu up",
        "wordbridge serve --no-such-flag",
    ],
)
def test_a_wrong_command_fails_its_dry_run(line):
    with pytest.raises((AssertionError, FileNotFoundError, SystemExit, UsageError)):
        dry_run(line)


@pytest.mark.parametrize("name", sorted(path.stem for path in ROOT.glob("benchmarks/[!_]*.py")))
def test_the_benchmark_can_be_imported(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    import_module(f"benchmarks.{name}")


def run_command(line, only_parsed):
    words = shlex.split(re.split(r" [|>] ", line)[0], comments=True)
    if words and only_parsed:
        dry_run(line)
    elif words:
        assert words[0] == "wordbridge", line
        result = CliRunner().invoke(commands, words[1:], catch_exceptions=False)
        assert result.exit_code == 0, f"{line}\n{result.output}"


def run_against_a_server(language, text):
    if language == "python":
        exec(text, {})
        return
    for line in filter(NOT_RUN.search, text.splitlines()):
        dry_run(line)
    script = "\n".join(line for line in text.splitlines() if not NOT_RUN.search(line))
    strict_curl = 'curl() { command curl --noproxy "*" --fail-with-body "$@"; }'
    result = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", f"{strict_curl}\n{script}"], capture_output=True, text=True
    )
    assert result.returncode == 0 and result.stdout, result.stdout + result.stderr
