"""The public Python API for adding, training, aligning and scoring. It runs what the command line and the jobs run."""

from wordbridge.errors import WordbridgeError
from wordbridge.flows.memories.requests import Removal
from wordbridge.formats.dictionaries import Reading
from wordbridge.glossary.importing import Imported
from wordbridge.memory.report import Inconsistency
from wordbridge.sources.documents import Paragraph
from wordbridge.store.manifests import PairDocument
from wordbridge.store.terms import Term
from wordbridge.terminology.findings import NewTerm
from wordbridge.training.functions import (
    add,
    align,
    consistency,
    documents,
    evaluate,
    extract,
    extract_several,
    read,
    remove_documents,
    terms,
    train,
)
from wordbridge.training.glossaries import export_glossary, ignore_terms, import_glossaries, import_glossary, new_terms
from wordbridge.training.projects import (
    create_key,
    create_project,
    delete_project,
    list_keys,
    list_projects,
    revoke_key,
)
from wordbridge.training.results import Added, Aligned, Extracted, Scores, Trained

__all__ = [
    "Added",
    "Aligned",
    "Extracted",
    "Imported",
    "Inconsistency",
    "NewTerm",
    "PairDocument",
    "Paragraph",
    "Reading",
    "Removal",
    "Scores",
    "Term",
    "Trained",
    "WordbridgeError",
    "add",
    "align",
    "consistency",
    "create_key",
    "create_project",
    "delete_project",
    "documents",
    "evaluate",
    "export_glossary",
    "extract",
    "extract_several",
    "ignore_terms",
    "import_glossaries",
    "import_glossary",
    "list_keys",
    "list_projects",
    "new_terms",
    "read",
    "remove_documents",
    "revoke_key",
    "terms",
    "train",
]
