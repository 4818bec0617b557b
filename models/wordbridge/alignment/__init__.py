"""Aligns translated documents, sentences and words, and reads a phrase's translations off the result."""
