"""What annotating every word of a text returns."""

from dataclasses import dataclass

from wordbridge.translate.answers import Translation


@dataclass
class TextWord:
    """A word or a phrase. `text` is what stands from `start` to `end`, which count code points."""

    start: int
    end: int
    text: str
    lemma: str
    translations: list[Translation]
