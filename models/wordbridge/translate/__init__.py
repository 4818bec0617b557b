"""The public Python API: the one path by which words are looked up."""

from wordbridge.errors import WordbridgeError
from wordbridge.memory.report import Inconsistency
from wordbridge.terminology.findings import Annotation, Finding
from wordbridge.translate.answers import Alternative, Answer, Expansion, QueryTerm, Translation
from wordbridge.translate.concordance import Concordance
from wordbridge.translate.neighbors import Neighbor
from wordbridge.translate.text_words import TextWord
from wordbridge.translate.translator import Translator

__all__ = [
    "Alternative",
    "Annotation",
    "Answer",
    "Concordance",
    "Expansion",
    "Finding",
    "Inconsistency",
    "Neighbor",
    "QueryTerm",
    "TextWord",
    "Translation",
    "Translator",
    "WordbridgeError",
]
