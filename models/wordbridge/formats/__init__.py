"""Reads and writes vectors, dictionaries and word lists."""
