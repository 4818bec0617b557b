"""Reads the paragraphs of documents of every kind, in files, folders and zip archives."""

from wordbridge.sources.documents.walking import DocumentWalker, Given, Paragraph

__all__ = ["DocumentWalker", "Given", "Paragraph"]
