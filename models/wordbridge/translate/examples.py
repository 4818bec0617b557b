"""Sentences from the documents that let a reader judge a pair."""

from wordbridge.translate.answers import Answer
from wordbridge.translate.routes import Route
from wordbridge.translate.sides import RouteSide


def add_examples(route: Route, answers: list[Answer]) -> None:
    route.source.check_documents()
    route.target.check_documents()
    _add(route, answers)


def can_give_examples(route: Route) -> bool:
    """Whether a language of the route was made from documents, and none of those has been replaced."""
    sides = route.source, route.target
    return any(side.terms for side in sides) and not any(side.replaced_language() for side in sides)


def _add(route: Route, answers: list[Answer]) -> None:
    for answer in answers:
        if example := _example(route.source, answer.word):
            answer.example = example
        for entry in answer.translations:
            if example := _example(route.target, entry.word):
                entry.example = example
        _add(route, answer.parts or [])


def _example(side: RouteSide, term: str) -> str | None:
    if side.terms is None or (row := side.terms.words.find(term)) is None:
        return None
    return next(iter(side.terms.examples(row)), None)
