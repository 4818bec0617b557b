"""Takes prefixes and endings off words, by the rules in a language's table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

# Affixes stack, as a possessive does on a case on a plural, but no deeper than this.
MOST_STEPS = 3
# A base with less than this share of the word's frequency is another word, which only happens to be spelled so.
RAREST_BASE = 0.02
_SHORTEST_BASE = 2

# Gives a word's share of running text, or 0 if nothing shows that it exists.
Frequency = Callable[[str], float]


@dataclass(frozen=True)
class Rule:
    """One way to take an affix off a word.

    What `pattern` finds in the word may be replaced by one of the `bases`, of which the likeliest is first. If
    `is_sure`, the rule holds even where no text has the base. With a `witness`, the rule holds only where a text also
    has the word with that replacement.
    """

    pattern: str
    bases: Sequence[str] = ("",)
    is_sure: bool = False
    witness: str | None = None

    @cached_property
    def _compiled(self) -> regex.Pattern[str]:
        return regex.compile(self.pattern)

    def apply(self, word: str, shortest: int = _SHORTEST_BASE) -> list[str]:
        """Returns the word's possible bases, or none if the rule does not fit it."""
        if (found := self._compiled.search(word)) is None:
            return []
        bases = (_replaced(found, base) for base in self.bases)
        return [base for base in bases if len(base) >= shortest and base != word]

    def is_witnessed(self, word: str, frequency: Frequency) -> bool:
        found = self._compiled.search(word)
        return self.witness is None or bool(found and frequency(_replaced(found, self.witness)))


def possible_bases(word: str, rules: Sequence[Rule]) -> Iterator[str]:
    """Yields all that the rules can make of a word, the nearest first. Many of these are not real words."""
    seen, latest = {word}, [word]
    for _ in range(MOST_STEPS):
        made = dict.fromkeys(base for one in latest for rule in rules for base in rule.apply(one))
        latest = [base for base in made if base not in seen]
        seen.update(latest)
        yield from latest


def likeliest_base(word: str, rules: Sequence[Rule], frequency: Frequency, is_base: Callable[[str], bool]) -> str:
    """Returns the word without the affixes that the rules know. It stops at a word that `is_base`."""
    for _ in range(MOST_STEPS):
        fitting = [
            (rule, bases) for rule in rules if (bases := rule.apply(word)) and rule.is_witnessed(word, frequency)
        ]
        if not fitting or is_base(word):
            break
        least = RAREST_BASE * frequency(word)
        attested = (base for _, bases in fitting for base in bases if frequency(base) > least)
        base = next(attested, None) or next((bases[0] for rule, bases in fitting if rule.is_sure), None)
        if base is None:
            break
        word = base
    return word


def _replaced(found: regex.Match[str], replacement: str) -> str:
    return found.string[: found.start()] + found.expand(replacement) + found.string[found.end() :]
