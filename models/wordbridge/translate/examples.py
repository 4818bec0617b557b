"""Sentences from the documents that let a reader judge a pair."""

from wordbridge.translate.answers import Answer
from wordbridge.translate.pair_direction import PairDirection
from wordbridge.translate.sides import JoinedSide


def add_examples(direction: PairDirection, answers: list[Answer]) -> None:
    direction.source.check_documents()
    direction.target.check_documents()
    _add(direction, answers)


def can_give_examples(direction: PairDirection) -> bool:
    """Whether a language of the direction was made from documents, and none of those has been replaced."""
    sides = direction.source, direction.target
    return any(side.terms for side in sides) and not any(side.replaced_language() for side in sides)


def _add(direction: PairDirection, answers: list[Answer]) -> None:
    for answer in answers:
        if example := _example(direction.source, answer.word):
            answer.example = example
        for entry in answer.translations:
            if example := _example(direction.target, entry.word):
                entry.example = example
        _add(direction, answer.parts or [])


def _example(side: JoinedSide, term: str) -> str | None:
    if side.terms is None or (row := side.terms.words.find(term)) is None:
        return None
    return next(iter(side.terms.examples(row)), None)
