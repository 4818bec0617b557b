"""Opens a pair, and reads the typed arguments, for the commands that look words up."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wordbridge.store.home import Store
from wordbridge.system import standard_input

if TYPE_CHECKING:
    from wordbridge.translate.pair_direction import PairDirection


def open_direction(store: Store, src: str, tgt: str, with_base: bool = True) -> "PairDirection":
    from wordbridge.translate.catalog import Catalog
    from wordbridge.translate.pair_direction import GLOSSARY_ONLY
    from wordbridge.translate.served import ServedVersions

    direction = Catalog(store, None if with_base else ServedVersions(store)).direction(src, tgt)
    if direction.via:
        click.echo(pivot_note(src, tgt, direction.via), err=True)
    elif direction.version == GLOSSARY_ONLY:
        click.echo(f"{src}/{tgt} has only a glossary; `wordbridge train {src} {tgt}` makes a model.", err=True)
    return direction


def or_standard_input(path: Path) -> Path:
    return standard_input() if str(path) == "-" else path


def pivot_note(src: str, tgt: str, via: str) -> str:
    return f"{src}/{tgt} is not trained directly; answers come through {via}."


def typed_word(word: str) -> str:
    """Returns the word with U+FFFD for each byte that the terminal's encoding could not read."""
    return word.encode(errors="surrogateescape").decode(errors="replace")
