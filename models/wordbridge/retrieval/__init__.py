"""Ranks target words in the shared space: the rules, and the FAISS indexes that serve them."""
