"""Reorders each word's best candidates with a small learned model, and says how sure it is."""
