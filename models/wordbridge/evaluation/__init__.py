"""Measures translations against a gold dictionary."""
