"""The weights of the three linear rules that turn the segments' evidence into answers.

`python -m benchmarks.memory_rules` fits them. They are the same for every pair of languages. Features overlap, so no
weight means much alone.
"""

# Which span translates the phrase: the features of `candidates.py`.
SPANS = {
    "share": -1.05,
    "log share": -0.59,
    "log share, in this form": 1.68,
    "log share, standing free": 0.11,
    "log share, as a name": 0.36,
    "present": -0.09,
    "log present": 1.32,
    "words left out": -0.63,
    "phrase left uncovered": -0.29,
    "words of other phrases": 0.54,
    "claimed by other words": -0.35,
    "unlinked words": 1.24,
    "cuts a word": 0.22,
    "weaker edge": 0.58,
    "unclaimed neighbours": -0.65,
    "exclusive": -0.61,
    "log exclusive": 0.46,
    "bound to a neighbour": -0.84,
    "begins clauses": 0.19,
    "ends clauses": 0.21,
    "always after a function word": -0.48,
    "always before a function word": -0.41,
    "begins with a function word": 1.03,
    "both begin with one": -0.41,
    "ends with a function word": 0.56,
    "both end with one": 0.2,
    "other punctuation": -0.18,
    "more words": 0.04,
    "fewer words": -0.13,
    "other number of content words": -0.31,
    "piece of a longer one": -1.64,
    "piece of a more exclusive one": -1.18,
    "longer than a commoner one": 0.18,
    "longer": -1.51,
    "shorter": -1.18,
    "spelled alike": -0.42,
    "untranslated": -1.74,
}

# In which form it is given: the features of `forms.py`.
FORMS = {
    "log count": -0.29,
    "log count opposite": 1.48,
    "log count opposite, for an inflected phrase": 0.37,
    "log count opposite other forms": -0.02,
    "opens clauses": 0.27,
    "by analogy": 3.49,
    "unseen": -0.07,
    "unseen phrase": -1.92,
    "lemmas": -0.65,
    "lemmas, for lemmas": 1.59,
    "has a lemma, for lemmas": 1.07,
    "first is a lemma, for lemmas": -0.75,
    "endings stand where lemmas do": 0.59,
    "first ending stands where lemmas do": 1.5,
    "first ending opens clauses": 1.28,
    "endings suit the phrase's": 0.87,
    "endings agree": 0.38,
    "letters": -0.48,
    "words that the text lacks": -0.43,
    "made-up words": -0.84,
}

# The log odds that both are right.
CONFIDENCE = {
    "constant": -0.8,
    "odds of the span": 0.48,
    "odds of the form": 0.35,
    "few occurrences": -0.09,
    "log occurrences": 0.03,
    "log share, in this form": 0.14,
    "log present": 0.26,
    "log exclusive": 0.23,
    "a further translation": -0.71,
}
