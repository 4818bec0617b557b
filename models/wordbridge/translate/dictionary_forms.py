"""Gives the form under which a dictionary lists a word or a phrase."""

from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.lemmas import STEM_LETTERS
from wordbridge.analysis.matching import composed
from wordbridge.store.vocabulary import WordIndex

# A vocabulary of so many words has the lemma of nearly every word in it.
FULL_VOCABULARY = 10_000


def dictionary_form(text: str, language: str, words: WordIndex) -> str:
    """Returns the lemma, or the text itself if none is known. `words` are the language's, the most frequent first."""
    analyzer, text = analyzer_for(language), composed(text.strip())
    if " " in text:
        return next(filter(words.has, analyzer.dictionary_forms(text)), text)
    lower = analyzer.lowered(text)
    if len(text) > 1 and text.isupper() and text.isalpha() and analyzer.listed_lemma(text):
        return text  # `US` is no form of `we`.
    if lemma := next(filter(None, map(analyzer.listed_lemma, _spellings(text, language))), None):
        return _in_modern_spelling(lemma, text, language, words)

    def frequency(word: str) -> float:
        """By Zipf's law, a word's share of a text is about a tenth divided by its rank."""
        row = words.find(word)
        return 0.0 if row is None else 0.1 / (row + 1)

    # A rule only proposes a lemma, and would also cut the ending off a name.
    lemma = analyzer.morphology.lemma(text, frequency)
    return lemma if lemma != lower and words.has(lemma) else text


def _in_modern_spelling(lemma: str, word: str, language: str, words: WordIndex) -> str:
    """simplemma has some lemmas in a spelling that nobody uses, with one letter too many: `playe` for `played`."""
    shorter = lemma[:-1]
    if len(words) < FULL_VOCABULARY or len(shorter) < STEM_LETTERS or words.has(lemma) or not words.has(word):
        return lemma
    return shorter if words.has(shorter) and analyzer_for(language).listed_lemma(shorter) == shorter else lemma


def _spellings(word: str, language: str) -> list[str]:
    """Returns the spellings to look for. A capital may be the sentence's, and a vocabulary may have lost one."""
    analyzer = analyzer_for(language)
    lower = analyzer.lowered(word)
    capital = lower.capitalize()
    if analyzer.grammar.has_capital_nouns and analyzer.listed_lemma(lower) != lower:
        return [capital, lower]
    if analyzer.grammar.has_capital_nouns and lower not in analyzer.stop_words:
        return [word, lower]
    return [lower, word, capital]
