"""Two generated texts about one subject. They share a lexicon with known translations, but no sentence."""

from dataclasses import dataclass

import numpy as np

from support import worlds

TOPICS, TOPIC_WORDS, FUNCTION_WORDS = 24, 10, 4


@dataclass
class Subject:
    """`phrases` are two words in both languages, in opposite order. `compounds` are one word in the second."""

    paragraphs: tuple[list[str], list[str]]
    words: list[tuple[str, str]]
    phrases: list[tuple[str, str]]
    compounds: list[tuple[str, str]]
    function_words: tuple[list[str], list[str]]


def subject(pages=900, scripts=(worlds.LATIN, worlds.CYRILLIC)):
    rng, count = np.random.default_rng(0), TOPICS * TOPIC_WORDS
    spelled = [[word for word in worlds.spell(3 * count, letters, rng) if len(word) > 4][:count] for letters in scripts]
    small = [[consonant + letters[1][0] for consonant in letters[0][:FUNCTION_WORDS]] for letters in scripts]
    spelled[0][5] = spelled[1][5] = "PostgreSQL"
    words = list(zip(*spelled, strict=True))
    tops = [(words[topic * TOPIC_WORDS : topic * TOPIC_WORDS + 4]) for topic in range(TOPICS)]
    phrases = [(f"{a[0]} {b[0]}", f"{b[1]} {a[1]}") for a, b, _, _ in tops]
    compounds = [(f"{c[0]} {d[0]}", c[1] + d[1]) for _, _, c, d in tops]
    terms = words + phrases + compounds
    # Each term has companions of its own, within its topic.
    topic_of = np.concatenate([np.repeat(np.arange(TOPICS), TOPIC_WORDS), np.tile(np.arange(TOPICS), 2)])
    affinity = rng.random((len(terms),) * 2) ** 10 * np.where(topic_of[:, None] == topic_of, 1, 0.002)
    affinity = (affinity + affinity.T) * np.where(np.arange(len(terms)) < count, 1, 0.6)
    steps = (affinity / affinity.sum(1, keepdims=True)).cumsum(1)

    def paragraph(side):
        term, sentences = rng.integers(len(terms)), []
        for _ in range(5):
            clause = []
            for draw in rng.random(5):
                term = min(int(steps[term].searchsorted(draw)), len(terms) - 1)
                clause += [small[side][rng.integers(FUNCTION_WORDS)], terms[term][side]]
            sentences.append(clause[0].title() + " " + " ".join(clause[1:]) + ".")
        return " ".join(sentences)

    return Subject(
        tuple([paragraph(side) for _ in range(pages)] for side in (0, 1)), words, phrases, compounds, tuple(small)
    )
