"""Writes aligned vectors and their maps, for use in other programs."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from wordbridge.flows.saving import save
from wordbridge.progress import Progress
from wordbridge.retrieval.rules import TERMS
from wordbridge.store.home import Store
from wordbridge.store.side import MAP, SideFiles
from wordbridge.translate.sides import JoinedSide, word_list_of

_BLOCK = 4096


def export(store: Store, sides: Mapping[str, SideFiles], folder: Path, binary: bool, progress: Progress) -> list[Path]:
    """Writes two files for each language, all or none, and returns their paths."""
    files: dict[Path, Iterable[bytes]] = {}
    for language, side in sides.items():
        JoinedSide([word_list_of(side)]).check_documents()
        files[folder / f"{language}.{'bin' if binary else 'vec'}"] = _word2vec(side, language, binary, progress)
        files[folder / f"{language}.{MAP}"] = [(side.folder / MAP).read_bytes()]
    folder.mkdir(parents=True, exist_ok=True)
    save(store, files, progress)
    return list(files)


def _word2vec(side: SideFiles, language: str, binary: bool, progress: Progress) -> Iterator[bytes]:
    vectors = side.space[:, :-TERMS]
    text_row = b" ".join([b"%.6f"] * vectors.shape[1])
    yield b"%d %d\n" % vectors.shape
    for start in progress.track(f"writing {language}", range(0, len(vectors), _BLOCK)):
        for row, vector in enumerate(vectors[start : start + _BLOCK], start):
            values = vector.tobytes() if binary else text_row % tuple(vector.tolist())
            # word2vec's format has no keys with spaces.
            yield b"%s %s\n" % (side.words[row].replace(" ", "_").encode(), values)
