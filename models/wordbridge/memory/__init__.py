"""A pair's memory: the terms of its documents, and their aligned segments. It needs no torch."""
