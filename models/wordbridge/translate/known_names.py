"""Decides, by the pair's own answers, which translations of a name in its vocabulary are kept."""

from rapidfuzz.distance import Indel

from wordbridge.analysis.affixes import likeliest_base
from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.analysis.locale_names import same_name
from wordbridge.analysis.transliteration import in_script_of, sounds_of
from wordbridge.translate.answers import Answer, Translation
from wordbridge.translate.names import MIN_LIKENESS, SURE_OF_NAME, is_code, is_name, may_be_name, related
from wordbridge.translate.pair_direction import PairDirection
from wordbridge.translate.running_words import KEPT_CONFIDENCE

ABBREVIATION_LETTERS = 6
_DEPTH = 10


def without_unrelated(direction: PairDirection, answer: Answer) -> list[Translation]:
    """Returns the translations of a name: the first and its forms if it can be trusted, and what `related` keeps."""
    word, entries = answer.word.strip(), answer.translations
    if answer.matched is not None:  # The same entries for any k.
        depth = _DEPTH + sum(one.origin == "dictionary" for one in entries)
        entries = direction.answer([name_form(direction, word)], depth)[0].translations
    if not entries:
        return []
    first, trusted = entries[0], list[Translation]()
    # `Johnson` is nearest to `Джон`, and the other way round, but another answer sounds just like it.
    has_rival = any(sounds_of(one.word) == sounds_of(word) for one in entries if one.word != word.lower())
    has_rival &= sounds_of(first.word) != sounds_of(word) and not word.isupper()
    is_sure = (first.confidence or 0) >= SURE_OF_NAME
    if not is_code(word) and (is_sure or (not has_rival and _translates_back(direction, word, first))):
        trusted = [one for one in entries if Indel.normalized_similarity(one.word, first.word) >= MIN_LIKENESS]
    itself = Translation(word, None, None, None, first.origin if first.origin != "dictionary" else "model")
    kept = related(itself, [one for one in entries if one not in trusted], direction.languages[1], SURE_OF_NAME)
    if any(one.word.casefold() == word.casefold() for one in trusted):
        kept = [one for one in kept if one is not itself]
    if direction.calibrated:
        itself.confidence = min([KEPT_CONFIDENCE, *(one.confidence for one in trusted + kept if one.confidence)])
        if trusted:
            itself.confidence = min(itself.confidence, round(1 - (first.confidence or 0), 4))
    return direction.overrides.allowed(word, trusted + kept)


def is_doubtful_name(direction: PairDirection, answer: Answer) -> bool:
    """Returns whether the word is a known name whose first translation is not sure, or a code."""
    if not answer.translations or not may_be_name(word := answer.word.strip()):
        return False
    if is_code(word):
        return True
    if word.isupper() and (len(word) > ABBREVIATION_LETTERS or not direction.calibrated):
        return False  # Any word may be written in capitals.
    is_sure = (answer.translations[0].confidence or 0) >= SURE_OF_NAME
    return answer.matched is not None and not is_sure and is_name(word, answer.matched, direction.languages[0])


def name_form(direction: PairDirection, name: str) -> str:
    """Returns the dictionary form of a name if the pair knows that, and else the name as it is."""
    base = _without_case_ending(direction, name)
    return base if direction.source_words.has(base) else name


def write_in_target_script(direction: PairDirection, answer: Answer) -> None:
    """Transliterates a name that has no translation, which is then a guess. An acronym or a code stays."""
    word, (source, target) = answer.word.strip(), direction.languages
    kept = next((one for one in answer.translations if one.word == word and one.origin != "dictionary"), None)
    if kept is None or kept.origin == "memory" or is_code(word) or not is_name(word, answer.matched, source):
        return
    if word.isupper() and word.isascii():
        return
    name = word if word.isupper() else _without_case_ending(direction, word)
    written = same_name(name, source, target) or in_script_of(name, target)
    written = written.upper() if word.isupper() else written
    if written == word:
        return
    if kept is answer.translations[0]:
        answer.status, answer.basis = "guessed", "transliteration"
    others = {one.word.lower() for one in answer.translations}
    new = []
    if written.lower() not in others:
        new = direction.overrides.allowed(word, [kept.changed(word=written, origin="guess")])
    place = answer.translations.index(kept)
    answer.translations[place : place + 1] = new


def _without_case_ending(direction: PairDirection, name: str) -> str:
    analyzer, words = analyzer_for(direction.languages[0]), direction.source_words
    if not name.istitle() or not analyzer.grammar.name_endings:
        return name
    if lemma := analyzer.listed_lemma(name):
        return lemma
    rank = words.find(name)

    def frequency(word: str) -> float:
        """A name's dictionary form is more frequent than its other forms."""
        row = words.find(word)
        return float(row is not None and (rank is None or row <= rank))

    return likeliest_base(name, analyzer.grammar.name_endings, frequency, lambda word: word != name)


def _translates_back(direction: PairDirection, name: str, first: Translation) -> bool:
    """Returns whether the first translation's own first answer is the name, as `венгрия` gives `Hungary`.

    That shows nothing of an acronym that the dictionary lacks: the nearest to `CDC` is `OMS`, and the other way round.
    """
    if name.isupper() and not analyzer_for(direction.languages[0]).listed_lemma(name):
        return False
    (back,) = direction.reverse.answer([first.word], 1)
    rows = {direction.source_words.find(form) for form in (name, name_form(direction, name))}
    return any(direction.source_words.find(entry.word) in rows for entry in back.translations)
