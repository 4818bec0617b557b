"""Makes one list of what the memories and the models say of a word."""

import heapq
from collections.abc import Sequence

from wordbridge.analysis.matching import fold
from wordbridge.translate.answers import Answer, Translation

# From this confidence on, a memory's translation comes before the training dictionary's and the model's.
SURE = 0.9
# A memory's confidence is measured on its own terms. For an everyday word that it has by chance, a general model is
# right more often, so below `SURE` the memory's confidence counts this much.
UNSURE_WEIGHT = 0.75
# A model of the memory's own texts knows less than their segments do. Its answers are used only where few segments
# have the word, and only from this confidence on.
FEW_SEGMENTS, JOINING_CONFIDENCE = 3, 0.05


def is_sure(entry: Translation) -> bool:
    return entry.origin == "memory" and (entry.confidence or 0) >= SURE


def merge(memories: Sequence[Answer], models: Sequence[Answer], k: int, are_text_models: Sequence[bool]) -> Answer:
    """Returns one word's answer: the memories where they are sure, and then all the rest by confidence.

    Of two memories or two models, the first keeps its place before the second.
    """
    known = next((answer for answer in (*memories, *models) if answer.matched is not None), None)
    if known is None:
        return Answer((*memories, *models)[0].word, None, "unknown", [])
    remembered = [entry for answer in memories for entry in answer.translations]
    has_many_segments = max((answer.segments or 0 for answer in memories), default=0) >= FEW_SEGMENTS
    learned = []
    for answer, is_text_model in zip(models, are_text_models, strict=True):
        if not (remembered and is_text_model):
            learned += answer.translations
        elif not has_many_segments:
            learned += [entry for entry in answer.translations if (entry.confidence or 0) >= JOINING_CONFIDENCE]
    unsure = [entry for entry in remembered if not is_sure(entry)]
    weights = {"memory": 1 if all(are_text_models) else UNSURE_WEIGHT}
    by_confidence = heapq.merge(
        unsure, learned, key=lambda entry: -(entry.confidence or 0) * weights.get(entry.origin, 1)
    )
    entries: dict[str, Translation] = {}
    for entry in (*filter(is_sure, remembered), *by_confidence):
        # A model alone may list two spellings of a word.
        entries.setdefault(fold(entry.word) if remembered else entry.word, entry)
    merged = Answer(known.word, known.matched, "ok", list(entries.values())[:k])
    if known.term:
        merged.term = known.term
    return merged
