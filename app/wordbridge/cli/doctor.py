"""The `doctor` command, which says what this installation will use."""

import subprocess
import sys
from importlib.metadata import distributions, version
from importlib.util import find_spec

import click

from wordbridge.cli import options
from wordbridge.cli.output import print_table
from wordbridge.flows.machine import LARGE_ENCODER, SMALL_ENCODER
from wordbridge.store.home import Store

_TORCH_PROBE = """
import sys, torch
from wordbridge.compute.device import choose_device, coarse_dtype
from wordbridge.progress import Noting
progress = Noting()
device = choose_device(sys.argv[1], progress)
name = torch.cuda.get_device_name() if device.type == "cuda" else f"{torch.get_num_threads()} threads"
used = f"torch {torch.__version__} on {device.type} ({name}), selecting in {coarse_dtype(device)}"
print(used, *progress.notes, sep=". ")
"""
_FAISS_PROBE = """
import sys, faiss
from wordbridge.retrieval.index import gpu_fault, gpu_count
where = "the CPU"
if sys.argv[1] != "cpu" and gpu_count():
    where = f"the CPU. The GPU cannot be used: {gpu_fault()}" if gpu_fault() else "the GPU"
print(f"FAISS {faiss.__version__} on {where}")
"""


def _probe(script: str, device: str) -> str:
    """Runs a script in a new process and returns its output. On macOS, torch and FAISS crash in one process."""
    command = [sys.executable, "-X", "utf8", "-c", script, device]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    last_line = result.stderr.strip().rpartition("\n")[2]
    return result.stdout.strip() or f"unavailable: {last_line or 'it crashed'}"


@click.command()
@options.together(options.machine, options.store)
def doctor(device: str, model: str, store: Store) -> None:
    """Say which devices and libraries will be used."""
    has_encoder = find_spec("sentence_transformers") and find_spec("wordfreq")
    rows = [
        ("wordbridge", version("wordbridge")),
        ("store", f"{store.home} ({len(store.languages())} languages, {len(store.pairs())} pairs)"),
        ("maps, r-terms, tables, encoder", _probe(_TORCH_PROBE, device)),
        ("indexes and searches", _probe(_FAISS_PROBE, device)),
        (
            "encoder",
            (model or f"{LARGE_ENCODER} to train, {SMALL_ENCODER} to add")
            if has_encoder
            else "not installed; install wordbridge[encoder]",
        ),
    ]
    print_table(("part", "will use"), rows)
    names = {(package.name or "").lower().replace("_", "-") for package in distributions()}
    if len(clashing := sorted(name for name in names if name.startswith(("faiss-cpu", "faiss-gpu")))) > 1:
        click.echo(
            f"Warning: {' and '.join(clashing)} are both installed. They own the same folder, which silently loses "
            "the GPU: uninstall both, then install one.",
            err=True,
        )


COMMANDS = [doctor]
