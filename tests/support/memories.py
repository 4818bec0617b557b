"""Generated translations, whose right alignments and terms are known."""

import random
from itertools import accumulate

SOURCE_SYLLABLES = [one + other for one in "bdfgklmnprst" for other in "aeiou"]
TARGET_SYLLABLES = [one + other for one in "бвгдклмнпрст" for other in "аеиоу"]


class Memory:
    """Two languages that share no letter. The second turns each term of two words round, and puts `де` between."""

    def __init__(self, words=300, phrases=40, seed=0):
        self.random = random.Random(seed)
        sources, targets = (self._words(syllables, words + 6) for syllables in (SOURCE_SYLLABLES, TARGET_SYLLABLES))
        self.words = dict(zip(sources[6:], targets[6:], strict=True))
        self._function = list(zip(sources[:6], targets[:6], strict=True))
        self.phrases = {}
        while len(self.phrases) < phrases:
            one, other = self.random.sample(sources[6:], 2)
            self.phrases[f"{one} {other}"] = f"{self.words[other]} де {self.words[one]}"
        self._terms = list((self.words | self.phrases).items())
        self.random.shuffle(self._terms)
        self._weights = list(accumulate(1 / (rank + 8) for rank in range(len(self._terms))))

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


def tmx(pairs, source="xx", target="yy"):
    units = "".join(
        f'<tu><tuv xml:lang="{source}"><seg>{one}</seg></tuv><tuv xml:lang="{target}"><seg>{other}</seg></tuv></tu>\n'
        for one, other in pairs
    )
    return f'<tmx version="1.4"><header srclang="{source}"/><body>\n{units}</body></tmx>'
