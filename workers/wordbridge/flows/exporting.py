"""Writes a pair's aligned vectors and its map, for use in other programs."""

import shutil
from pathlib import Path

from wordbridge.progress import Progress
from wordbridge.retrieval.rules import TERMS
from wordbridge.store.files import replacing
from wordbridge.store.side import MAP, SideFiles

_BLOCK = 4096


def export_side(side: SideFiles, language: str, folder: Path, binary: bool, progress: Progress) -> list[Path]:
    vectors_path = folder / f"{language}.{'bin' if binary else 'vec'}"
    map_path = folder / f"{language}.{MAP}"
    vectors = side.space[:, :-TERMS]
    text_row = b" ".join([b"%.6f"] * vectors.shape[1])
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(vectors_path) as file:
        file.write(b"%d %d\n" % vectors.shape)
        for start in progress.track(f"writing {language}", range(0, len(vectors), _BLOCK)):
            for row, vector in enumerate(vectors[start : start + _BLOCK], start):
                values = vector.tobytes() if binary else text_row % tuple(vector.tolist())
                # word2vec's format has no keys with spaces.
                file.write(b"%s %s\n" % (side.words[row].replace(" ", "_").encode(), values))
    with replacing(map_path) as file, (side.folder / MAP).open("rb") as stored:
        shutil.copyfileobj(stored, file)
    return [vectors_path, map_path]
