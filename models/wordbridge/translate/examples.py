"""Sentences from the documents that let a reader judge a pair."""

from wordbridge.store.side import SideFiles
from wordbridge.translate.answers import Answer
from wordbridge.translate.routes import Route


def add_examples(route: Route, answers: list[Answer]) -> None:
    for answer in answers:
        if example := _example(route.source, answer.word):
            answer.example = example
        for entry in answer.translations:
            if example := _example(route.target, entry.word):
                entry.example = example
        add_examples(route, answer.parts or [])


def _example(side: SideFiles, term: str) -> str | None:
    if side.terms is None or (row := side.words.find(term)) is None:
        return None
    return next(iter(side.terms.examples(row)), None)
