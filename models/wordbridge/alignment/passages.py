"""Aligns a text with its translation for a check, where a wrong pair of sentences would raise a false alarm.

Sentences are paired only where that is clear. Elsewhere, a paragraph is paired as a whole.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import log
from typing import NamedTuple

from wordbridge.alignment.sentences import Bead, align_sentences
from wordbridge.analysis.tokens import is_unspaced

# The aligner learns no words from a shorter text, so the scores come mostly from the sentences' lengths.
SHORT_TEXT_SENTENCES = 20
SURE_SCORE, SURE_SCORE_IN_SHORT_TEXT = 0.0, 2.0
# In a longer passage, a term's translation may be found by chance, far from its sentence.
LONGEST_PASSAGE_LETTERS = 3000
# A character of a script without spaces says about as much as this many letters.
_UNSPACED_LETTERS = 3


class Sentence(NamedTuple):
    text: str
    paragraph: int  # From 1.


@dataclass
class Passage:
    """The numbers of the sentences that translate each other. One side is empty where there is no counterpart."""

    source: list[int] = field(default_factory=list)
    target: list[int] = field(default_factory=list)
    beads: list[Bead] = field(default_factory=list)


def align_passages(source: Sequence[Sentence], target: Sequence[Sentence]) -> list[Passage]:
    """Returns passages in the source's order, and then those that only the target has. Each sentence is in one."""
    beads = align_sentences([one.text for one in source], [one.text for one in target]) if target else []
    is_short = len(source) < SHORT_TEXT_SENTENCES
    sure_score = SURE_SCORE_IN_SHORT_TEXT if is_short else SURE_SCORE
    groups = _by_position(source, target, beads, sure_score) if is_short else None
    if groups is None:
        groups = _by_beads(source, target, beads)
        if is_short:
            groups = _with_lone_paragraphs_joined(groups, source, target)
    passages = []
    for group in groups:
        letters = max(_length(source, group.source), _length(target, group.target))
        if group.source and group.target and letters <= LONGEST_PASSAGE_LETTERS and _is_in_doubt(group, sure_score):
            passages.append(group)
        else:
            passages += _sentence_by_sentence(group)
    return sorted(passages, key=lambda one: (not one.source, one.source[:1], one.target[:1]))


def _paragraphs(sentences: Sequence[Sentence]) -> list[list[int]]:
    found: dict[int, list[int]] = {}
    for number, sentence in enumerate(sentences):
        found.setdefault(sentence.paragraph, []).append(number)
    return list(found.values())


def _by_position(
    source: Sequence[Sentence], target: Sequence[Sentence], beads: list[Bead], sure_score: float
) -> list[Passage] | None:
    """Pairs the paragraphs in order, if both texts have equally many and no sure bead says otherwise."""
    own, other = _paragraphs(source), _paragraphs(target)
    if len(own) != len(other):
        return None
    groups = [Passage(*sides) for sides in zip(own, other, strict=True)]
    for bead in beads:
        group = next(one for one in groups if bead.source[0] in one.source)
        if {*bead.source} <= {*group.source} and {*bead.target} <= {*group.target}:
            group.beads.append(bead)
        elif bead.score > sure_score:
            return None
    return groups


def _by_beads(source: Sequence[Sentence], target: Sequence[Sentence], beads: list[Bead]) -> list[Passage]:
    """Groups the paragraphs that beads link."""
    # The nodes are the source's sentences, and then the target's.
    parents, offset = list(range(len(source) + len(target))), len(source)

    def root(node: int) -> int:
        while parents[node] != node:
            parents[node] = parents[parents[node]]
            node = parents[node]
        return node

    links = [*_paragraphs(source), *([offset + n for n in own] for own in _paragraphs(target))]
    links += ([*bead.source, *(offset + n for n in bead.target)] for bead in beads)
    for first, *rest in links:
        for node in rest:
            parents[root(node)] = root(first)
    groups: dict[int, Passage] = {}
    for node in range(len(parents)):
        group = groups.setdefault(root(node), Passage())
        if node < offset:
            group.source.append(node)
        else:
            group.target.append(node - offset)
    for bead in beads:
        groups[root(bead.source[0])].beads.append(bead)
    return list(groups.values())


def _with_lone_paragraphs_joined(
    groups: list[Passage], source: Sequence[Sentence], target: Sequence[Sentence]
) -> list[Passage]:
    """Gives a paragraph with no counterpart to the passage beside it, if their lengths then fit better."""

    def misfit(*parts: Passage) -> float:
        own = sum(_length(source, part.source) for part in parts)
        return abs(log(own / sum(_length(target, part.target) for part in parts)))

    paired = [one for one in groups if one.source and one.target]
    left = []
    for lone in [one for one in groups if not (one.source and one.target)]:
        beside = [one for one in paired if _touches(lone.source, one.source) or _touches(lone.target, one.target)]
        gains = [misfit(one) - misfit(one, lone) for one in beside]
        if max(gains, default=0) > 0:
            best = beside[gains.index(max(gains))]
            best.source, best.target = sorted(best.source + lone.source), sorted(best.target + lone.target)
        else:
            left.append(lone)
    return paired + left


def _touches(one: list[int], other: list[int]) -> bool:
    return bool(one) and (one[0] - 1 in other or one[-1] + 1 in other)


def _length(sentences: Sequence[Sentence], numbers: Iterable[int]) -> int:
    texts = (sentences[number].text for number in numbers)
    return sum(len(text) * (_UNSPACED_LETTERS if is_unspaced(text[len(text) // 2]) else 1) for text in texts)


def _is_in_doubt(group: Passage, sure_score: float) -> bool:
    covered = sum(len(bead.source) + len(bead.target) for bead in group.beads if bead.score > sure_score)
    return covered < len(group.source) + len(group.target)


def _sentence_by_sentence(group: Passage) -> list[Passage]:
    passages = [Passage([*bead.source], [*bead.target], [bead]) for bead in group.beads]
    own, other = {n for one in passages for n in one.source}, {n for one in passages for n in one.target}
    passages += [Passage(source=[number]) for number in group.source if number not in own]
    return passages + [Passage(target=[number]) for number in group.target if number not in other]
