"""Tells a real part of a compound from letters that stand inside another word by chance."""

from collections.abc import Iterator

from wordbridge.analysis.forms import Distance, Word, WordForms
from wordbridge.analysis.languages import LINKS
from wordbridge.analysis.parts import MAX_COMPOUND_LETTERS
from wordbridge.analysis.shapes import is_letters

MIN_PART_LETTERS = 3
# A shorter word of the dictionary may as well be a prefix or a suffix.
_SAFE_WORD_LETTERS = 4
_ENDING_LETTERS = 3


def core(part: Word) -> str:
    """Returns the letters that every compound with this part has: "Schule" gives "Schulbuch"."""
    return part.folded[:-1] if len(part.folded) > _SAFE_WORD_LETTERS else part.folded


def root(word: Word) -> str:
    """Returns what is left of a word without its prefix, in a language that has such prefixes."""
    return word.folded[max(0, min(_ENDING_LETTERS, len(word.folded) - _SAFE_WORD_LETTERS - 1)) :]


def part_in(language: WordForms, compound: Word, part: Word, is_lenient: bool) -> tuple[int, int] | None:
    """Returns where in the folded compound the part begins and ends, if what is left on each side is words too."""
    whole = compound.folded
    if len(whole) > MAX_COMPOUND_LETTERS or not is_letters(whole):
        return None
    if is_lenient and language.grammar.is_prefixing and whole.endswith(root(part)):
        return 0, len(whole)
    if language.grammar.has_syllable_blocks:
        return _part_in_syllables(compound, part) if is_lenient else None
    if not language.has_dictionary:
        return _part_by_letters(whole, part) if is_lenient else None
    if len(part.folded) < MIN_PART_LETTERS:
        return None
    for start, end in _forms_inside(language, whole, part):
        before, after = whole[:start], whole[end:]
        if (before or after) and all(
            not rest or _is_words(language, rest, compound, part, is_lenient, is_head)
            for rest, is_head in ((before, False), (after, True))
        ):
            return start, end
    return None


def is_head_of(language: WordForms, part: Word, lemma: str) -> bool:
    """Returns whether a compound's lemma ends in the part. A long first part need not be a word by itself."""
    if not lemma.endswith(part.folded):
        return False
    is_long = len(part.folded) > _SAFE_WORD_LETTERS and len(lemma) - len(part.folded) >= _SAFE_WORD_LETTERS
    return is_long or part_in(language, language.word(lemma), part, is_lenient=True) is not None


def _part_by_letters(whole: str, part: Word) -> tuple[int, int] | None:
    """Returns where a part's letters are in a compound, for a language with no dictionary.

    With no dictionary, only length shows that the letters are not there by chance.
    """
    letters = core(part)
    start = whole.find(letters)
    return (start, start + len(letters)) if start >= 0 and len(letters) > _SAFE_WORD_LETTERS else None


def _part_in_syllables(compound: Word, part: Word) -> tuple[int, int] | None:
    """Returns where a part is in a compound, for a script of syllable blocks.

    One syllable on one side may be an affix, as in `재설정`. With one on each side, the part is there by chance.
    """
    for noun in (compound.folded, *compound.lemmas):
        before, found, after = noun.partition(part.folded)
        if len(found) > 1 and (not (before and after) or min(len(before), len(after)) > 1):
            return len(before), len(before) + len(found)
    return None


def _forms_inside(language: WordForms, whole: str, part: Word) -> Iterator[tuple[int, int]]:
    """Yields the places of the part with an ending or a link, or without its last vowel."""
    letters = core(part)
    start = whole.find(letters)
    while start >= 0:
        shortest = start + len(letters)
        for end in range(min(len(whole), start + len(part.folded) + _ENDING_LETTERS), shortest - 1, -1):
            piece = whole[start:end]
            if (end < len(whole) and _is_linked(piece, part.folded)) or (
                (far := language.distance(language.word(piece), part)) is not None and far <= Distance.STEM
            ):
                yield start, end
        start = whole.find(letters, start + 1)


def _is_linked(piece: str, word: str) -> bool:
    bases = (word, word[:-1]) if word[-1] in "aeаяь" else (word,)
    return any(piece == base + link for base in bases for link in LINKS)


def _is_words(language: WordForms, rest: str, compound: Word, part: Word, is_lenient: bool, is_head: bool) -> bool:
    """Returns whether the rest of a compound is a word or two. Only its last part, the head, has no link."""
    if any(_is_real_part(language, word, compound, part, is_lenient) for word in _unlinked(rest, is_head)):
        return True
    return language.grammar.is_compounding and any(
        any(_lemma(language, word) for word in _unlinked(rest[:cut], False))
        and any(_lemma(language, word) for word in _unlinked(rest[cut:], is_head))
        for cut in range(_SAFE_WORD_LETTERS, len(rest) - _SAFE_WORD_LETTERS + 1)
    )


def _unlinked(rest: str, is_head: bool) -> list[str]:
    """Returns the words that a compound's part may be, without its linking letters or with its lost `e`."""
    if is_head:
        return [rest]
    words = [rest.removesuffix(link) for link in LINKS if rest.endswith(link)]
    found = [rest, *(word for word in words[1:] if len(word) >= MIN_PART_LETTERS)]
    if len(rest) > 3:
        found.append(rest + "e")
    return found


def _is_real_part(language: WordForms, word: str, compound: Word, part: Word, is_lenient: bool) -> bool:
    """Returns whether this is a word, and long enough not to be one by chance.

    A compound that the dictionary lacks was newly formed, so its parts may be shorter.
    """
    if len(word) < 2 or not _lemma(language, word):
        return False
    shorter, longer = sorted((len(word), len(part.folded)))
    if not language.grammar.is_compounding:
        if not compound.is_known:
            return shorter >= _SAFE_WORD_LETTERS
        fewest_letters = _SAFE_WORD_LETTERS if is_lenient else _SAFE_WORD_LETTERS + 1
        return len(part.folded) > _SAFE_WORD_LETTERS and len(word) >= fewest_letters
    if len(word) >= _SAFE_WORD_LETTERS or (not compound.is_known and longer >= _SAFE_WORD_LETTERS):
        return True
    if language.grammar.has_capital_nouns:
        return _is_noun(language, word)
    return is_lenient and len(word) >= MIN_PART_LETTERS


def _lemma(language: WordForms, word: str) -> str | None:
    return language.listed(word) or language.listed(word.capitalize())


def _is_noun(language: WordForms, word: str) -> bool:
    """Returns whether the dictionary lists the word as a noun with a capital.

    Two plain letters with a capital are a chemical symbol or an abbreviation, as `Ge` and `Be` are.
    """
    if len(word) < MIN_PART_LETTERS and word.isascii():
        return False
    return language.listed(word.capitalize()) == word.capitalize() and word not in language.grammar.false_nouns.split()
