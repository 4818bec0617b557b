"""The public Python API for adding, training, aligning and scoring. It runs what the command line and the jobs run."""

from wordbridge.errors import WordbridgeError
from wordbridge.formats.dictionaries import Reading
from wordbridge.glossary.importing import Imported
from wordbridge.sources.documents import Paragraph
from wordbridge.store.terms import Term
from wordbridge.terminology.findings import NewTerm
from wordbridge.training.functions import add, align, evaluate, extract, read, terms, train
from wordbridge.training.glossaries import export_glossary, ignore_terms, import_glossary, new_terms
from wordbridge.training.results import Added, Aligned, Extracted, Scores, Trained

__all__ = [
    "Added",
    "Aligned",
    "Extracted",
    "Imported",
    "NewTerm",
    "Paragraph",
    "Reading",
    "Scores",
    "Term",
    "Trained",
    "WordbridgeError",
    "add",
    "align",
    "evaluate",
    "export_glossary",
    "extract",
    "ignore_terms",
    "import_glossary",
    "new_terms",
    "read",
    "terms",
    "train",
]
