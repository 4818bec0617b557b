"""Finds known terms in running text, and checks their translations. It needs no vocabulary and no model."""
