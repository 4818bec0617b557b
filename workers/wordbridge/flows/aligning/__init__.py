"""Puts many languages into one space."""
