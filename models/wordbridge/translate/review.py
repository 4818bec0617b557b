"""Chooses which words a person should judge next.

The words of a dictionary's slipped rows come first, and then the frequent ones. Beginning with the least sure ones
teaches the model no more, and skews its confidences.
"""

from wordbridge import limits
from wordbridge.errors import TooLargeError
from wordbridge.translate.answers import Answer
from wordbridge.translate.examples import can_give_examples
from wordbridge.translate.judged import Unjudged, first_unjudged
from wordbridge.translate.routes import Route
from wordbridge.translate.translator import Translator


def waiting(route: Route, words: list[str] | None, wanted: int) -> list[str]:
    """The words on which the user has not spoken yet: all of a list's, or at least so many of the vocabulary's."""
    if words is not None:
        if len(words) > limits.BATCH_WORDS:
            raise TooLargeError(f"a list to review may have at most {limits.BATCH_WORDS:,} words")
        return _by_frequency(route, Unjudged(route)(list(dict.fromkeys(words))))
    source, slipped = route.source, Unjudged(route)(list(route.withheld()))
    source.check_documents()
    listed = set(map(source.words.find, slipped))
    rows = source.terms.domain if source.terms else source.frequent_rows(len(source.words))
    return slipped + [word for word in first_unjudged(route, rows, wanted) if source.words.find(word) not in listed]


def answers_to_judge(route: Route, words: list[str], k: int) -> list[Answer]:
    """Returns the words' candidates, with examples, and what the dictionary's slipped rows gave for each."""
    answers = Translator(route).induce(words, k, guess=route.can_guess, examples=can_give_examples(route))
    withheld = route.withheld()
    for answer in answers:
        if answer.word in withheld:
            answer.withheld = withheld[answer.word]
    return answers


def _by_frequency(route: Route, words: list[str]) -> list[str]:
    """Words outside the vocabulary teach the maps nothing, so they come last."""
    vocabulary = route.source_words
    return sorted(words, key=lambda word: len(vocabulary) if (row := vocabulary.find(word)) is None else row)
