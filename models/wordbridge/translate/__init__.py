"""The public Python API: the one path by which words are looked up."""

from wordbridge.errors import WordbridgeError
from wordbridge.terminology.findings import Annotation, Finding
from wordbridge.translate.answers import Answer, Translation
from wordbridge.translate.neighbors import Neighbor
from wordbridge.translate.translator import Translator

__all__ = ["Annotation", "Answer", "Finding", "Neighbor", "Translation", "Translator", "WordbridgeError"]
