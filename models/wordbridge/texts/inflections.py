"""Tells which of a text's words are forms of one word."""

from collections import Counter, defaultdict

import numpy as np
from numpy.typing import NDArray

from wordbridge.analysis.affixes import Frequency
from wordbridge.analysis.analyzer import Analyzer
from wordbridge.analysis.lemmas import STEM_LETTERS
from wordbridge.analysis.matching import skeleton
from wordbridge.texts.corpus import Corpus

Flags = NDArray[np.bool_]

# An ending up to this length is an inflection, even where it turns a verb into a noun.
PLURAL_LETTERS = 2
# A change of ending is a rule of the language once this many of the text's words show it.
RULE_WORDS, RULE_LETTERS = 5, 3


def lemmas_and_roots(corpus: Corpus, is_function: Flags, is_noun: Flags, is_verb: Flags) -> tuple[list[str], list[str]]:
    """Returns each word's lemma, and its root, which is the lemma's lemma.

    A function word is its own lemma, so `de` and `des` stay apart.
    A lemmatiser knows no parts of speech, and would list `training` as `train`. So a noun keeps itself as its lemma.
    """
    words = corpus.words
    if corpus.cutter:
        analysed = [corpus.cutter.lemmas.get(word, word) for word in words]
        return analysed, analysed
    if not corpus.analyzer.has_lemmas:
        return words, words
    row_of = {word: row for row, word in enumerate(words)}
    # Abbreviations have no inflections that a dictionary would know: `AIDS` is no form of `aid`.
    spelled = {
        word: inner or word
        for word, inner, is_grammar in zip(words, corpus.inner_spellings, is_function, strict=True)
        if word and not is_grammar and not inner.isupper()
    }
    frequency = corpus.analyzer.frequency_in(dict(zip(words, corpus.counts.tolist(), strict=True)))
    found = _lemmas_of_inflected(spelled, corpus.analyzer, frequency)
    found = {word: lemma for word, lemma in found.items() if not is_function[row_of.get(lemma, 0)]}
    found |= _by_analogy([word for word in spelled if word not in found], found, row_of, corpus.analyzer)
    # `buildings` shows that `building` is a word of its own, and not only a form of `build`.
    headwords = set(found.values())
    root_of = found | _lemmas_of_inflected(
        {lemma: lemma for lemma in headwords if lemma not in row_of}, corpus.analyzer, frequency
    )
    lemmas, roots = list(words), list(words)
    for word, lemma in found.items():
        row = row_of[word]
        is_derived = is_noun[row] and is_verb[row_of.get(lemma, row)] and len(word.removeprefix(lemma)) > PLURAL_LETTERS
        lemmas[row], roots[row] = word if is_derived or word in headwords else lemma, root_of.get(lemma, lemma)
    # Dictionaries write marks that texts may leave out, such as that of `ё`.
    plain = {skeleton(word): word for word in words if word not in found}
    return lemmas, [root if root in row_of else plain.get(skeleton(root), root) for root in roots]


def _lemmas_of_inflected(spelled: dict[str, str], analyzer: Analyzer, frequency: Frequency) -> dict[str, str]:
    """Returns the lemmas of those words that are inflected.

    A lemma with another first letter is ignored, unless the language writes its markers in front of words.
    """
    pairs = ((word, analyzer.morphology.lemma(spelling, frequency)) for word, spelling in spelled.items())
    has_prefixes = analyzer.grammar.marks_first_word and not (analyzer.grammar.is_prefixing and analyzer.dictionary)
    return {word: lemma for word, lemma in pairs if lemma != word and (has_prefixes or lemma[:1] == word[:1])}


def _by_analogy(
    words: list[str], lemmas: dict[str, str], in_text: dict[str, int], analyzer: Analyzer
) -> dict[str, str]:
    """Returns lemmas for words that the dictionary lacks, such as compounds and names, where the text has the lemma.

    Such a word inflects as its last part does, or else by a rule that other words show.
    """
    rules: dict[str, list[str]] = defaultdict(list)
    for (ending, plain), count in Counter(map(_change, lemmas, lemmas.values())).most_common():
        if count >= RULE_WORDS and ending:
            rules[ending].append(plain)
    found = {}
    for word in words:
        cuts = range(2, len(word) - STEM_LETTERS + 1)
        guesses = [word[:cut] + lemmas[word[cut:]] for cut in cuts if word[cut:] in lemmas]
        cuts = range(max(STEM_LETTERS, len(word) - RULE_LETTERS), len(word))
        guesses += [word[:cut] + plain for cut in cuts for plain in rules.get(word[cut:], ())]
        guess = next((one for one in guesses if one in in_text and one not in found and one not in lemmas), None)
        if guess and analyzer.dictionary and not analyzer.dictionary.has(word):
            found[word] = guess
    return found


def _change(word: str, lemma: str) -> tuple[str, str]:
    """Returns the endings of a word and its lemma that follow their common beginning."""
    shared = next((n for n, (a, b) in enumerate(zip(word, lemma, strict=False)) if a != b), min(len(word), len(lemma)))
    return word[shared:], lemma[shared:]
