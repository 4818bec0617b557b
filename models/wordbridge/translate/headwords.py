"""Makes a dictionary for people: one entry for each lemma, with its translations in dictionary form."""

from collections.abc import Callable, Iterable

from wordbridge import limits
from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.lemmas import stems
from wordbridge.analysis.matching import fold
from wordbridge.analysis.shapes import is_word, shape_of
from wordbridge.analysis.tokens import is_contraction
from wordbridge.budget import charge
from wordbridge.errors import TooLargeError
from wordbridge.translate.answers import Answer, Translation
from wordbridge.translate.dictionary_forms import dictionary_form
from wordbridge.translate.names import is_name
from wordbridge.translate.pair_direction import PairDirection

# The published lists of stop words also have "world" and "help". One that inflects must be among so many first words.
GRAMMAR_ROWS = 50
# So many words that begin like a lemma are searched for a form of it.
SEARCHED_FORMS = 30
# Several translations become one, so each word is given at least so many at first.
DEPTH = 10


class Headwords:
    """The entries of one direction's source language."""

    def __init__(self, direction: PairDirection) -> None:
        self._direction, self._words, self._language = direction, direction.source_words, direction.languages[0]
        self._analyzer = analyzer_for(self._language)
        self._first_words = set(map(fold, direction.source.frequent_words(GRAMMAR_ROWS)))

    def of(self, words: Iterable[str]) -> dict[str, str]:
        """Returns the words' lemmas in order, each with its first word. Function words and names are left out."""
        found: dict[str, tuple[str, str]] = {}
        for word in words:
            if len(word) > limits.WORD_LENGTH:
                raise TooLargeError(f"a word may have at most {limits.WORD_LENGTH} characters")
            charge("translations", 1)
            if lemma := self._headword(word.strip()):
                found.setdefault(fold(lemma), (lemma, word))
        return dict(found.values())

    def is_listed(self, lemma: str) -> bool:
        """Returns whether the language's dictionary has the word, or there is no such dictionary to ask."""
        dictionary = self._analyzer.dictionary
        return dictionary is None or dictionary.has(lemma)

    def answers(self, words: Iterable[str], k: int, look_up: Callable[[list[str], int], list[Answer]]) -> list[Answer]:
        """Returns an answer for each lemma. One that the pair does not know is looked up by its form."""
        forms = self.of(words)
        asked = [form if self._is_known(form) and not self._is_known(lemma) else lemma for lemma, form in forms.items()]
        answers = look_up(asked, max(k, DEPTH))
        targets = {entry.word for answer in answers for entry in answer.translations}
        lemmas = {
            word: dictionary_form(word, self._direction.languages[1], self._direction.target_words) for word in targets
        }
        doubtful = sorted({one for word, lemma in lemmas.items() if fold(word) != fold(lemma) for one in (word, lemma)})
        back = self._back_translations(doubtful)
        for lemma, answer in zip(forms, answers, strict=True):
            answer.translations = self._one_per_lemma(answer, lemmas, back)[:k]
            if answer.word != lemma:
                answer.word = answer.term = lemma
        return answers

    def _back_translations(self, targets: list[str]) -> dict[str, set[str]]:
        """Returns the folded lemmas of what each target word translates back to."""
        answers = self._direction.reverse.answer(targets, DEPTH)
        sources = {entry.word for answer in answers for entry in answer.translations}
        lemmas = {word: fold(dictionary_form(word, self._language, self._words)) for word in sources}
        return {answer.word: {lemmas[entry.word] for entry in answer.translations} for answer in answers}

    def _one_per_lemma(self, answer: Answer, lemmas: dict[str, str], back: dict[str, set[str]]) -> list[Translation]:
        """Gives each translation's lemma the place and the confidence of its best form. The glossary's stay."""
        source, listed = fold(answer.word), {fold(entry.word): entry for entry in answer.translations}
        override = self._direction.overrides.of(answer.word)
        decided = override.approved[: override.in_glossary] if override else []
        found: dict[str, Translation] = {}
        for entry in answer.translations:
            lemma = entry.word if entry.word in decided else lemmas[entry.word]
            # `été` is a form of `être`, but for `summer` it is a word of its own: only `été` translates back.
            if fold(lemma) == fold(entry.word) or (source in back[entry.word] and source not in back[lemma]):
                found.setdefault(fold(entry.word), entry)
            elif own := listed.get(fold(lemma)):
                found.setdefault(fold(lemma), own.changed(confidence=entry.confidence, origin=entry.origin))
            elif override is None or not override.rejects(lemma):
                made = Translation(lemma, entry.score, entry.cosine, entry.confidence, entry.origin)
                found.setdefault(fold(lemma), made.changed(project=entry.project) if entry.project else made)
        return list(found.values())

    def _is_known(self, word: str) -> bool:
        return self._words.has(word) or self._direction.overrides.of(word) is not None

    def _headword(self, word: str) -> str | None:
        if not is_word(word) or is_contraction(word):
            return None
        if " " not in word and (word.endswith(".") or shape_of(word) in ("number", "code")):
            return None
        lemma = dictionary_form(word, self._language, self._words)
        if " " in lemma:
            return None if self._is_long_name(lemma) else lemma
        if (len(lemma) == 1 and lemma.upper() != lemma.lower()) or self._is_function_word(lemma):
            return None
        return None if self._is_name(lemma) else lemma

    def _is_function_word(self, lemma: str) -> bool:
        lower = self._analyzer.lowered(lemma)
        return lower in self._analyzer.stop_words and (fold(lemma) in self._first_words or not self._inflects(lemma))

    def _is_name(self, lemma: str) -> bool:
        """Returns whether a lemma is a name.

        The dictionary has both `London` and `london`, but the second has no other forms.
        """
        if self._analyzer.grammar.has_capital_nouns:
            return False
        row = self._words.find(lemma)
        if is_name(lemma, None if row is None else self._words[row], self._language):
            return True
        capital = lemma.capitalize()
        return capital != lemma and self._analyzer.listed_lemma(capital) == capital and not self._inflects(lemma)

    def _is_long_name(self, phrase: str) -> bool:
        """Returns whether a phrase is a name.

        Capitals show a name only in the documents' own spelling, since a list may have them on every term.
        """
        if self._analyzer.grammar.has_capital_nouns:
            return False
        if (row := self._words.find(phrase)) is None:
            return all(is_name(word, None, self._language) for word in phrase.split())
        spelled = self._words[row].split()
        return spelled[0][0].isupper() and spelled[-1][0].isupper()

    def _inflects(self, lemma: str) -> bool:
        """Returns whether the vocabulary has another form of the word."""
        lower = self._analyzer.lowered(lemma)
        charge("translations", SEARCHED_FORMS)
        return any(
            fold(other) != fold(lemma) and self._analyzer.listed_lemma(other) == lemma
            for stem in stems(lower) or [lower]
            for other in self._words.complete(stem, SEARCHED_FORMS)
        )
