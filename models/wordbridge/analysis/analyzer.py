"""One language's writing. Extraction, alignment, the matcher and lookups all ask the same `Analyzer`."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache, partial

from wordbridge.analysis.affixes import Frequency
from wordbridge.analysis.codes import standard_code
from wordbridge.analysis.forms import REMEMBERED_WORDS, WordForms
from wordbridge.analysis.frequencies import Frequencies, frequencies_of
from wordbridge.analysis.japanese import JapaneseWords
from wordbridge.analysis.languages import grammar_of
from wordbridge.analysis.lemmas import lemma_dictionary
from wordbridge.analysis.lowercase import lowered
from wordbridge.analysis.morphology import Morphology
from wordbridge.analysis.sentences import SentenceCutter
from wordbridge.analysis.tokens import spaced_words
from wordbridge.analysis.word_breaks import unspaced_words

# The dictionaries also list longer words in capitals, such as `TRUE`, which are seldom meant as acronyms.
ACRONYM_LETTERS = 3


class Analyzer:
    """Cuts one language's text into sentences and words, and finds lemmas and frequencies.

    Each part is loaded when it is first used. Safe to share between threads.
    """

    def __init__(self, code: str, low_memory: bool) -> None:
        self.code, self.grammar = code, grammar_of(code)
        self.dictionary = lemma_dictionary(code, low_memory)
        self.morphology = Morphology(code, self.grammar, self.dictionary)
        self.possible_lemmas = lru_cache(REMEMBERED_WORDS)(self._possible_lemmas)

    @cached_property
    def forms(self) -> WordForms:
        """Decides whether a word is a form of another."""
        return WordForms(self.code, self.grammar, self.dictionary, self.morphology)

    @cached_property
    def sentences(self) -> Callable[[str], list[str]]:
        """Cuts a paragraph into sentences."""
        return SentenceCutter(self.code)

    @cached_property
    def frequencies(self) -> Frequencies | None:
        """The word frequencies of the general language, where they are known. They need the extra `text`."""
        return frequencies_of(self.code)

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """A published list of stop words. Besides function words, it has common words such as "side" and "help"."""
        from stopwordsiso import stopwords

        return frozenset(stopwords(self.grammar.library_code or self.code) or stopwords(self.code))

    @property
    def has_lemmas(self) -> bool:
        return self.dictionary is not None or self.morphology.has_rules

    def new_word_cutter(self) -> JapaneseWords | None:
        """Returns a cutter for one text, if the language needs one that learns the text's words."""
        return JapaneseWords() if self.grammar.needs_sudachi else None

    def words(self, sentence: str, cutter: JapaneseWords | None = None) -> list[str]:
        """Returns the words and marks of a cleaned sentence, each with the space before it."""
        return spaced_words(sentence, cutter or partial(unspaced_words, code=self.code))

    def lowered(self, text: str) -> str:
        return lowered(text, self.code)

    def listed_lemma(self, spelling: str) -> str | None:
        """Returns the dictionary's lemma for exactly this spelling. The lemma of a name has a capital."""
        return self.dictionary.listed(spelling) if self.dictionary else None

    def dictionary_forms(self, phrase: str) -> list[str]:
        """Returns what a word or a phrase may be an inflection of. A phrase inflects at one end, or throughout."""
        words = self.lowered(phrase).split()
        if not words:
            return []
        found = [" ".join([*words[:-1], lemma]) for lemma in self.possible_lemmas(words[-1])]
        if len(words) > 1:
            found += [" ".join([lemma, *words[1:]]) for lemma in self.possible_lemmas(words[0])]
            found.append(" ".join([*self.possible_lemmas(word), word][0] for word in words))
        return [one for one in dict.fromkeys(found) if one != " ".join(words)]

    def without_clitics(self, word: str) -> str:
        """Returns `homme` for `l'homme`, and any other word as it is."""
        plain = word.replace("’", "'")
        return next((base for rule in self.grammar.clitics for base in rule.apply(plain, shortest=1)), word)

    def expanded(self, word: str) -> list[str]:
        """Returns the two words of a contraction, or none."""
        plain = self.lowered(word).replace("’", "'")
        words = next((base for rule in self.grammar.contractions for base in rule.apply(plain)), "").split()
        return words if len(words) == 2 else []

    def is_acronym(self, word: str) -> bool:
        """Returns whether a word in capitals is likelier to be an acronym than the word that it spells."""
        if len(word) < 2 or not word.isupper():
            return False
        is_listed = len(word) <= ACRONYM_LETTERS and self.listed_lemma(word) == word
        return is_listed or word in self.grammar.acronyms.split()

    @property
    def is_loaded(self) -> bool:
        """Whether `dictionary_forms` will answer at once."""
        return self.dictionary is None or self.dictionary.is_loaded

    def frequency_in(self, counts: Mapping[str, int]) -> Frequency:
        """Returns a function that gives a word's frequency: the greater of that in these counts and the general one."""
        total = max(1, sum(counts.values()))

        @lru_cache(None)
        def frequency(word: str) -> float:
            return max(counts.get(word, 0) / total, self.frequencies.share(word) if self.frequencies else 0)

        return frequency

    def _possible_lemmas(self, word: str) -> list[str]:
        """Returns what a word may be a form of. Some results are not real words, so look them up in a word list."""
        lower = self.lowered(word)
        bases = [] if self.listed_lemma(lower) == lower else self.morphology.bases(lower)
        lemmas = [self.dictionary.lemma(one) for one in (word, *bases)] if self.dictionary else []
        return list(dict.fromkeys([*bases, *lemmas]))


def analyzer_for(language: str, low_memory: bool = True) -> Analyzer:
    """Returns the shared analyser of a language of the store. A whole dictionary in memory is ten times as quick."""
    return _shared(standard_code(language), low_memory)


_shared = lru_cache(maxsize=64)(Analyzer)
