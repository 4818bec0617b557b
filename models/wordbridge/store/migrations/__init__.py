"""Reads what earlier releases wrote as if this one had written it. No other code knows of earlier formats.

Versions never change, so their files are migrated in memory, each time they are opened. A glossary is upgraded in
place, by its first write.
"""
