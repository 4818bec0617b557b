"""Generated translations, whose right alignments and terms are known."""

import random
import zipfile
from itertools import accumulate

import numpy as np

from wordbridge.alignment.bitext import Bitext, Provenance
from wordbridge.alignment.text import IndexedText
from wordbridge.alignment.words import align_words
from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.flows.memories.linking import lemmatizer_of

SOURCE_SYLLABLES = [one + other for one in "bdfgklmnprst" for other in "aeiou"]
TARGET_SYLLABLES = [one + other for one in "бвгдклмнпрст" for other in "аеиоу"]


class Memory:
    """Two languages that share no letter. The second turns each term of two words round, and puts `де` between."""

    def __init__(self, words=300, phrases=40, seed=0):
        self.random = random.Random(seed)
        sources, targets = (self._words(syllables, words + 6) for syllables in (SOURCE_SYLLABLES, TARGET_SYLLABLES))
        self.words = dict(zip(sources[6:], targets[6:], strict=True))
        self._function = list(zip(sources[:6], targets[:6], strict=True))
        self.function_words = {"де", *sources[:6], *targets[:6]}
        self.phrases = {}
        while len(self.phrases) < phrases:
            one, other = self.random.sample(sources[6:], 2)
            self.phrases[f"{one} {other}"] = f"{self.words[other]} де {self.words[one]}"
        self._terms = list((self.words | self.phrases).items())
        self.random.shuffle(self._terms)
        self._weights = list(accumulate(1 / (rank + 8) for rank in range(len(self._terms))))

    def use(self, terms):
        """Makes its segments of these pairs, the most frequent first."""
        self._terms = terms
        self._weights = list(accumulate(1 / (rank % 60 + 8) for rank in range(len(terms))))

    def _words(self, syllables, count):
        found = {}
        while len(found) < count:
            size = 1 if len(found) < 6 else self.random.randint(3, 4)
            found["".join(self.random.choices(syllables, k=size))] = None
        return list(found)

    def pair(self, least=2, most=9):
        terms = self.random.choices(self._terms, cum_weights=self._weights, k=self.random.randint(least, most))
        parts = [part for term in terms for part in (self.random.choice(self._function), term)]
        source, target = (" ".join(side) + "." for side in zip(*parts, strict=True))
        return source.capitalize(), target.capitalize()

    def pairs(self, count, **sizes):
        return [self.pair(**sizes) for _ in range(count)]


def russian_memory():
    """A memory that passes for English and Russian, by its function words."""
    memory = Memory(60, 10)
    memory._function = [("which", "который"), ("this", "это"), ("was", "были"), ("very", "очень"), ("if", "если")]
    return memory


def bitext_of(pairs, function_words=(), codes=("xa", "xb")):
    """Aligns pairs as the units of a bilingual file, with no store."""
    texts = []
    for segments, code in zip(zip(*pairs, strict=True), codes, strict=True):
        numbers, cut = {"": 0}, analyzer_for(code).words
        tokens = [0, *(numbers.setdefault(token, len(numbers)) for one in segments for token in (*cut(one), ""))]

        texts.append(IndexedText.of(list(numbers), np.array(tokens), lemmatizer_of(code, {}), function_words))
    count = len(pairs)
    return Bitext.of(texts, align_words(*texts), Provenance(np.ones(count), None, np.arange(count) + 1, []), codes)


def tmx(pairs, source="xa", target="xb"):
    units = "".join(
        f'<tu><tuv xml:lang="{source}"><seg>{one}</seg></tuv><tuv xml:lang="{target}"><seg>{other}</seg></tuv></tu>\n'
        for one, other in pairs
    )
    return f'<tmx version="1.4"><header srclang="{source}"/><body>\n{units}</body></tmx>'


def written(path, pairs, source="xa", target="xb"):
    path.write_text(tmx(pairs, source, target), encoding="utf-8")
    return path


def within(memory, term, translation, times):
    """Segments that each end in the term."""
    return [(f"{one[:-1]} {term}.", f"{other[:-1]} {translation}.") for one, other in memory.pairs(times)]


def files_with(folder, text):
    """The files under a folder that hold the text, plainly or in a zip archive."""

    def holds(path):
        if not zipfile.is_zipfile(path):
            return text.encode() in path.read_bytes()
        with zipfile.ZipFile(path) as archive:
            return any(text.encode() in archive.read(name) for name in archive.namelist())

    return [path for path in folder.rglob("*") if path.is_file() and holds(path)]
