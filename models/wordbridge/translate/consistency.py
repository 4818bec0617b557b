"""Finds the inconsistent translations in a pair's own memory."""

from wordbridge.errors import InputError
from wordbridge.memory.report import Inconsistency
from wordbridge.progress import SILENT, Progress
from wordbridge.store.terms import required
from wordbridge.translate.concordance import aligned_memory
from wordbridge.translate.pair_direction import PairDirection


def inconsistencies(direction: PairDirection, examples: int, progress: Progress = SILENT) -> list[Inconsistency]:
    """Returns the memory's inconsistencies. A base is left out, since the project cannot change its translations."""
    from wordbridge.memory.consistency import find_inconsistencies

    if examples < 0:
        raise InputError("the number of examples cannot be negative")
    direction = direction.own
    direction.source.check_documents()
    bitext, terms = aligned_memory(direction).bitext, required(direction.source.terms, "the source language")
    return find_inconsistencies(bitext, terms, direction.overrides.ignored, examples, progress)
