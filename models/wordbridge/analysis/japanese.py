"""Cuts Japanese into whole words with Sudachi. ICU would cut an inflected word into pieces that mean nothing."""

from collections import Counter

from wordbridge.extras import require

# Sudachi's parts of speech: those that can be in a noun phrase, those that inflect, and their endings.
_NOMINAL = ("名詞", "接頭辞", "接尾辞", "形状詞", "記号")
_INFLECTING = ("動詞", "形容詞", "助動詞")
_AUXILIARY, _LINKS, _SUFFIX, _PREFIX = "助動詞", ("て", "で"), "接尾辞", "接頭辞"
# Sudachi refuses a text of over 48 kB.
_MOST_LETTERS = 8000


class JapaneseWords:
    """Cuts Japanese text into words.

    It also remembers each word's dictionary form, and whether the word was mostly used as a noun.
    """

    def __init__(self) -> None:
        require("sudachidict_small", "text")
        self._tokenizer = require("sudachipy", "text").Dictionary(dict="small").tokenizer()
        self.lemmas: dict[str, str] = {}
        self._nominal_lead = Counter[str]()

    def __call__(self, text: str) -> list[str]:
        """Returns the words of a run of Japanese letters. Endings, prefixes and suffixes stay with their word."""
        words: list[tuple[str, str, str]] = []
        for first in range(0, len(text), _MOST_LETTERS):
            for morpheme in self._tokenizer.tokenize(text[first : first + _MOST_LETTERS]):
                piece, (kind, subkind, *_) = morpheme.surface(), morpheme.part_of_speech()
                word, word_kind, lemma = words[-1] if words else ("", "", "")
                is_ending = kind == _AUXILIARY or (subkind == "接続助詞" and piece in _LINKS)
                if is_ending and word_kind in _INFLECTING:
                    words[-1] = word + piece, word_kind, lemma
                elif word_kind == _PREFIX or (kind == _SUFFIX and word_kind in _NOMINAL):
                    words[-1] = word + piece, kind, lemma + morpheme.dictionary_form()
                else:
                    words.append((piece, kind, morpheme.dictionary_form()))
        for word, kind, lemma in words:
            self._nominal_lead[word] += 1 if kind in _NOMINAL else -1
            if kind in _INFLECTING:
                self.lemmas[word] = lemma
        return [word for word, _, _ in words]

    def is_nominal(self, word: str) -> bool:
        return self._nominal_lead[word] >= 0
