"""Makes the lines that `annotate --every-word` prints."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from wordbridge.terminology.findings import SegmentPair
from wordbridge.translate import TextWord, Translation


def of_strings(strings: Iterable[SegmentPair], words_of: Callable[[str], list[TextWord]]) -> Iterator[dict[str, Any]]:
    """Yields a line for each string of a bilingual file. The places of its words count from the string's start."""
    for string in strings:
        file = {"document": string.file} if string.file else {}
        yield {**file, "id": string.id, "text": string.source, "words": words_of(string.source)}


def row(line: dict[str, Any]) -> bytes:
    """Returns a word's or a string's line as cells that are separated by tabs."""
    cells = dict(line)
    if "words" in line:
        translated = (word for word in line["words"] if word.translations)
        cells["words"] = " | ".join(f"{word.text} = {_rated(word.translations)}" for word in translated)
    else:
        cells["translations"] = _rated(line["translations"])
    return "\t".join(" ".join(str(cell).split()) for cell in cells.values()).encode(errors="replace") + b"\n"


def _rated(entries: list[Translation]) -> str:
    rated = []
    for entry in entries:
        word = entry.display or entry.word
        rated.append(word if entry.confidence is None else f"{word} ({entry.confidence:.2f})")
    return "; ".join(rated)
