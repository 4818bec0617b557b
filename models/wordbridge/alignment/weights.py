"""The weights of the three linear rules that turn the segments' evidence into answers.

`python -m benchmarks.memory_rules` fits them. They are the same for every pair of languages. Features overlap, so no
weight means much alone. A memory stores those that it was made with, so a new fit changes no stored answer.
"""

from dataclasses import dataclass

from wordbridge.store.bundle import stored


@stored("spans", "forms", "confidence", "majority", "fragment_cost", "noun_share")
@dataclass(frozen=True)
class Rules:
    """The weights and thresholds by which one memory ranks its answers."""

    spans: dict[str, float]
    forms: dict[str, float]
    confidence: dict[str, float]
    majority: float | None = None
    fragment_cost: float = 0.0
    noun_share: float | None = None


# Which span translates the phrase: the features of `candidates.py`.
SPANS = {
    "share": -1.04,
    "log share": -0.06,
    "log share, in this form": 0.61,
    "log share, standing free": 0.07,
    "log share, as a name": 0.33,
    "present": -0.54,
    "log present": 0.24,
    "log present, in this form": 1.52,
    "words left out": -0.66,
    "phrase left uncovered": -0.37,
    "words of other phrases": 0.37,
    "claimed by other words": -0.43,
    "unlinked words": 1.25,
    "cuts a word": -0.13,
    "weaker edge": 0.74,
    "unclaimed neighbours": -0.72,
    "exclusive": -0.56,
    "log exclusive": 0.46,
    "bound to a neighbour": -0.68,
    "begins clauses": 0.18,
    "ends clauses": 0.21,
    "always after a function word": -0.49,
    "always before a function word": -0.4,
    "begins with a function word": 0.97,
    "both begin with one": -0.34,
    "ends with a function word": 0.47,
    "both end with one": 0.22,
    "other punctuation": -0.22,
    "more words": -0.02,
    "fewer words": -0.07,
    "other number of content words": -0.38,
    "piece of a longer one": -1.02,
    "piece of a longer one, by the occurrences": -0.61,
    "piece of a longer one everywhere": -0.56,
    "piece of a more exclusive one": -1.05,
    "longer than a commoner one": 0.32,
    "log share, with its pieces": 0.53,
    "longer": -1.48,
    "shorter": -1.16,
    "spelled alike": -0.42,
    "untranslated": -1.78,
}

# In which form it is given: the features of `forms.py`.
FORMS = {
    "log count": -0.23,
    "log count opposite": 1.44,
    "log count opposite, for an inflected phrase": 0.33,
    "log count opposite other forms": -0.06,
    "opens clauses": 0.26,
    "by analogy": 1.45,
    "unseen": -0.34,
    "unseen phrase": -1.16,
    "lemmas": -0.61,
    "lemmas, for lemmas": 1.43,
    "has a lemma, for lemmas": 1.2,
    "first is a lemma, for lemmas": -0.74,
    "endings stand where lemmas do": 0.84,
    "first ending stands where lemmas do": 1.32,
    "first ending opens clauses": 1.31,
    "endings suit the phrase's": 0.9,
    "endings agree": 0.27,
    "letters": -0.5,
    "words that the text lacks": -0.13,
    "made-up words": -1.17,
}

# The log odds that both the span and its form are right.
CONFIDENCE = {
    "constant": -0.97,
    "odds of the span": 0.53,
    "odds of the form": 0.32,
    "few occurrences": -0.17,
    "log occurrences": 0.06,
    "log share, in this form": -0.02,
    "log present": 0.31,
    "log exclusive": 0.2,
    "a further translation": -0.63,
}
# More weights of the same rule. `python -m benchmarks.inflecting` fits these.
UNKNOWN_FORMS = {"no rules": -0.6}
# A translation with this many times as many segments goes before the one that the rule for spans prefers.
MAJORITY = 4.0
# What it costs a span to be cut out of a word or a quotation, or to end in a word that never ends a clause.
FRAGMENT_COST = 6.0
# For a noun, a translation goes before a verb if it has this share of the verb's segments.
NOUN_SHARE = 0.25


def fitted_rules() -> Rules:
    return Rules(dict(SPANS), dict(FORMS), CONFIDENCE | UNKNOWN_FORMS, MAJORITY, FRAGMENT_COST, NOUN_SHARE)
