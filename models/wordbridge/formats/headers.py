"""Reads a table's header, for dictionaries, bilingual tables and word lists alike.

`parse_label` takes a cell apart into a language and its other words. The other functions choose among a row's labels.
"""

import re
from contextlib import suppress
from functools import cache, lru_cache
from typing import Literal, NamedTuple

import regex
from anyascii import anyascii
from babel import Locale, UnknownLocaleError

from wordbridge.analysis.codes import closeness, is_known_code, is_same_language, language_code, standard_code
from wordbridge.analysis.matching import skeleton
from wordbridge.formats.statuses import plain_meaning


def _vocabulary(words: str) -> frozenset[str]:
    return frozenset(map(skeleton, words.split()))


SEARCHED_ROWS = 6
SOURCE_WORDS = _vocabulary(
    "source src word words term terms headword original terme termes mot begriff benennung wort término termine "
    "termo palabra термин слово"
)
TARGET_WORDS = _vocabulary(
    "target tgt trg translation translations equivalent traduction cible übersetzung traducción traduzione tradução "
    "vertaling перевод"
)
SYNONYM_WORDS = _vocabulary("synonym synonyms synonyme synonymes alternative alternatives")
NOTE_WORDS = _vocabulary(
    "note notes comment comments remark remarks commentaire commentaires remarque remarques anmerkung bemerkung "
    "kommentar nota notas comentario примечание комментарий"
)
# A column with one of these in its header describes an entry, however few values it has.
DESCRIBING_WORDS = _vocabulary(
    "id cid tid key number definition def description context example examples pos speech grammar grammatical gender "
    "type domain domains subdomain subject field topic category group tag tags client customer project product module "
    "author creator created modifier modified updated date time by reviewer user reference url link image origin "
    "reliability frequency count case sensitive match translatable register region abbreviation plural level "
    "geographical temporal location subset chapter lesson section "
    "domaine catégorie contexte exemple genre nature auteur projet produit fachgebiet wortart "
    "genus kontext beispiel quelle kunde projekt definición dominio categoría определение область пример"
)
_STATUS_HEADER = re.compile(
    r"stat(us|ut|e|o)|e?stado|etat|sta[vn]|zustand|sostoyanie|zhuangtai|sangtae|approv(ed|al)|review|decision|verdict|"
    r"authori[sz]ation|evaluation|validation"
)
_FLAG_HEADER = re.compile(r"info|flags?")
LANGUAGE_WORDS = _vocabulary("language languages lang langs")
_FILLERS = LANGUAGE_WORDS | _vocabulary("t text texte name label in en the of is main preferred")
# Besides the file's own languages, a header may be written in one of these.
_SPEAKERS = ("en", "de", "fr", "es", "it", "pt", "ru")
_WORD = regex.compile(r"[\p{L}\p{M}]+|\d+")
_CAMEL_JOINT = regex.compile(r"(?<=\p{Ll}{2})(?=\p{Lu})")
_TAG = (
    r"[a-z]{2,3}(?:[-_](?:latn|cyrl|han[st]|arab|deva|guru|ch[st]|[a-z]{2}|\d{3})){0,2}"
    r"(?:-x-[a-z\d-]+|-\d{4}|-valencia|\.utf-?8|@[a-z]+)?"
)
# In brackets, at the end, at the start, first in brackets, and between words.
_TAG_PLACES = (r"[(\[]({})[)\]]", r"[\s_:.-]({})$", r"^({})[\s_:.-]", r"[(\[]({})[\s_,-]", r"\s(?=\w+[-_])({})\s")
_BRACKETED, _LAST = 0, 1
_SCRIPTS = {"simplified": "Hans", "traditional": "Hant", "latin": "Latn", "cyrillic": "Cyrl"}
_LONGEST_NAME = 4
# These words are headers only as a pair. Alone, each is an everyday word that may well be a term.
_ONLY_TOGETHER = (("from", "to"), ("front", "back"))
# These two also head a column of numbers.
_NUMBERING = ("id", "no")
# A column of examples or subjects may hold a memory's segments, but one of these never does.
_ABOUT_A_SEGMENT = NOTE_WORDS | {"status", "state", "description", "context", "definition"}
# With more words beside the language, a cell is a segment that only mentions it.
_MOST_WORDS = 3
# How a label can show that its column has a language's terms: `Source`; `Libellé anglais`; `Terme anglais`.
_GENERIC, _LOOSE, _PLAIN = 1, 2, 3

HeaderWords = tuple[str, ...]


class LabelFit(NamedTuple):
    """How well a label names a language's terms. A greater tuple is a better fit."""

    level: int  # `_GENERIC`, `_LOOSE` or `_PLAIN`.
    closeness: int
    is_unambiguous: bool


class Label(NamedTuple):
    """A parsed cell of a header.

    `words` are skeletons, and leave out the language. `is_code` marks a code that may be a word too.
    """

    words: HeaderWords
    language: str | None = None
    is_code: bool = False

    @property
    def is_term(self) -> bool:
        """Whether the label says no more than that its column holds terms."""
        known = SOURCE_WORDS, TARGET_WORDS, SYNONYM_WORDS, _FILLERS
        if not all(word.isdigit() or any(word in one for one in known) for word in self.words):
            return False
        return bool(self.language) or self.has(SOURCE_WORDS) or self.has(TARGET_WORDS)

    @property
    def specific_words(self) -> HeaderWords:
        """The label's words without those that any column may have, such as "term"."""
        return tuple(word for word in self.words if not any(word in one for one in (SOURCE_WORDS, TARGET_WORDS)))

    def has(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)

    def fit(self, language: str) -> int:
        """Returns how well the label names this language of the store. Zero if it names none, or another."""
        return closeness(self.language, language) if self.language else 0


class TermColumns(NamedTuple):
    """The columns of each side's terms. The first column has the main term, and the others have synonyms."""

    sources: list[int]
    targets: list[int]


def words_of(text: str) -> HeaderWords:
    return tuple(map(skeleton, _WORD.findall(_CAMEL_JOINT.sub(" ", text))))


def parse_label(cell: str, languages: tuple[str, ...]) -> Label:
    """Finds a language by its name in the store, its code, a locale, or what a language calls it."""
    cell = cell[:80].strip(" #:*")
    text, words = cell.casefold(), words_of(cell)
    whole_tag, *tag_places = _tag_patterns(languages)
    if whole_tag.fullmatch(text) and _is_tag(text, languages):
        return Label((), text, is_code=len(text) <= 3)
    if found := _find(words, _language_names(languages)):
        return _with_variant(*found, cell)
    for place, pattern in enumerate(tag_places):
        if (match := pattern.search(text)) and _is_tag(tag := match[1], languages):
            rest = _with_variant(tag, words_of(text[: match.start()] + " " + text[match.end() :]), cell)
            # Outside brackets, a few letters are more often a word, as in `Entry ID` and `is_locked`.
            is_known = rest.is_term or rest.has(DESCRIBING_WORDS | NOTE_WORDS) or len(rest.words) == 1
            is_own = any(map(rest.fit, languages)) and tag not in ("id", "is", "no")
            is_last = is_known and place == _LAST and (rest.is_term or len(tag) != 3)
            is_set_off = rest.is_term and (len(tag) > 3 or text.startswith((f"{tag}_", f"{tag} ("))) and tag != "is"
            if place == _BRACKETED or is_own or ((is_last or is_set_off) and tag not in ("id", "no", "to")):
                return rest._replace(is_code=place != _BRACKETED and len(tag) <= 3 and not rest.is_term)
    return Label(words, _english_names().get(cell))


def is_exact_name(cell: str, language: str) -> bool:
    """Returns whether a cell is the usual code or a name, and not a likely word such as "por" or "française"."""
    return cell.casefold() in (language, language_code(language)) or words_of(cell) in _language_names((language,))


def names_other_content(label: Label) -> bool:
    """Returns whether a header names something other than terms."""
    return label.has(DESCRIBING_WORDS) or role_by_header(label) is not None


def role_by_header(label: Label) -> Literal["note", "flags", "forbidden", "status"] | None:
    """Returns what a column beside the terms is for, if its header says so."""
    words = label.specific_words
    if label.has(DESCRIBING_WORDS):
        return None
    if label.has(NOTE_WORDS):
        return "note" if NOTE_WORDS.issuperset(words) else None
    if ("term" in label.words and any(map(_FLAG_HEADER.fullmatch, words))) or words in (("flag",), ("flags",)):
        return "flags"
    if any(plain_meaning(word) == "rejected" for word in ("".join(words), *words)):
        return "forbidden"
    return "status" if any(_STATUS_HEADER.fullmatch(anyascii(word).lower()) for word in words) else None


def term_columns(labels: list[Label], languages: tuple[str, str]) -> TermColumns | None:
    """Returns the columns that a row names for the two languages, or None if it is no such header."""
    source_fits, target_fits = (_fits(labels, language).items() for language in languages)
    ranks = {}
    for one, fit in source_fits:
        for other, other_fit in target_fits:
            if one != other and _go_together(labels[one], labels[other], fit.level, other_fit.level):
                total = [a + b for a, b in zip(fit, other_fit, strict=True)]
                # Of `Source, Term, Translation`, the two that stand together are the terms.
                are_generic_neighbors = other == one + 1 and fit.level == other_fit.level == _GENERIC
                ranks[one, other] = total, are_generic_neighbors, -one, -other
    if ranks:
        one, other = max(ranks, key=ranks.__getitem__)
        return TermColumns(_with_synonyms(one, other, labels), _with_synonyms(other, one, labels))
    texts = [label.language if label.is_code else " ".join(label.words) for label in labels]
    for left, right in _ONLY_TOGETHER:
        if left in texts and right in texts:
            return TermColumns([texts.index(left)], [texts.index(right)])
    return None


def word_columns(labels: list[Label], language: str) -> list[int]:
    """Returns the column that a row names for one language's words, and then the columns of their synonyms."""
    ranks = {}
    for column, fit in _fits(labels, language).items():
        label = labels[column]
        if label.language or (label.has(SOURCE_WORDS) and not label.has(TARGET_WORDS)):
            # `Word` is better than `English pronunciation`, but not than `Libellé anglais, Libellé français`.
            ranks[column] = (fit.level != _LOOSE or _has_counterpart(label, labels), fit)
    if not ranks:
        return []
    main = max(ranks, key=ranks.__getitem__)
    return _with_synonyms(main, main, labels)


def segment_columns(labels: list[Label], languages: tuple[str, ...]) -> dict[str, int]:
    """Returns the column of each variant of these languages by its tag, or nothing if a language is not named."""
    columns: dict[str, int] = {}
    for language in languages:
        fits = _fits(labels, language)
        ranks = {
            column: fits.get(column, LabelFit(0, 0, False))
            for column, label in enumerate(labels)
            if label.fit(language) and len(label.words) <= _MOST_WORDS and not label.has(_ABOUT_A_SEGMENT)
        }
        if not ranks:
            return {}
        best = sorted(ranks, key=ranks.__getitem__, reverse=True)
        for column in best:
            if ranks[column].level == ranks[best[0]].level:
                columns.setdefault(labels[column].language or "", column)
    return columns if len(columns) >= len(languages) else {}


def named_languages(labels: list[Label], languages: tuple[str, ...]) -> list[str]:
    """Returns the languages whose columns a row heads. Empty if the row may as well be words."""
    named = [one for one in labels if one.language and is_heading(one, labels) and not names_other_content(one)]
    tags = list(dict.fromkeys(label.language or "" for label in named))
    own = [label for label in named if any(map(label.fit, languages))]
    if len(labels) == 2 and labels[0].language == labels[1].language:
        return []  # As in `English, anglais`.
    if all(label.is_code and not label.words for label in named):
        # Bare codes are words too, as in `to, en` and `cat, sun`.
        is_in_place = any(label.fit(language) for label, language in zip(named, languages, strict=False))
        is_likely = own or "eng" in tags or sum(len(tag) == 2 for tag in tags) > 1
        is_pair = len(languages) == len(named) == 2 and not is_in_place
        return tags if len(tags) > 1 and is_likely and not is_pair and set(tags) != set(_NUMBERING) else []
    has_generic = any(one.is_term and (not one.language or one.has(SOURCE_WORDS | TARGET_WORDS)) for one in labels)
    return tags if len(named) > 1 or has_generic or own else []


def is_heading(label: Label, labels: list[Label]) -> bool:
    """Returns whether a cell of this row reads as the name of a column."""
    return label.is_term or names_other_content(label) or _has_counterpart(label, labels)


def language_names(tags: list[str]) -> str:
    """Returns the first few languages as a message names them."""
    names = dict.fromkeys(Locale("en").languages.get(standard_code(tag), tag) for tag in tags)
    return " and ".join(list(names)[:6])


def _has_counterpart(label: Label, labels: list[Label]) -> bool:
    """Returns whether another label says the same as this one, but of another language."""
    languages = {one.language for one in labels if one.language and one.words == label.words}
    return bool(label.language) and len(languages) > 1


def _fits(labels: list[Label], language: str) -> dict[int, LabelFit]:
    fits = {column: fit for column, label in enumerate(labels) if (fit := _fit(label, language))}
    has_source = any(label.is_term and label.has(SOURCE_WORDS) and not label.language for label in labels)
    if has_source and labels[0].is_code and labels[0].language in _NUMBERING:
        fits.pop(0, None)  # `ID, Source, Target` has no Indonesian in its first column.
    return fits


def _fit(label: Label, language: str) -> LabelFit | None:
    """Returns how well a label names a language's terms. A name is better than a code, since `ID` is one too."""
    if near := label.fit(language):
        if label.is_term:
            return LabelFit(_LOOSE if label.has(SYNONYM_WORDS) else _PLAIN, near, not label.is_code)
        return None if names_other_content(label) else LabelFit(_LOOSE, near, True)
    if label.is_term and not label.language:
        return LabelFit(_GENERIC, 0, not label.has(LANGUAGE_WORDS))  # `Source language` may hold each row's code.
    # Any language may be the one that the store calls by a name of the user's own.
    if label.is_term and not label.is_code and not is_known_code(language):
        return LabelFit(_GENERIC, 0, False)
    return None


def _go_together(source: Label, target: Label, source_fit: int, target_fit: int) -> bool:
    if source_fit == target_fit == _LOOSE:
        return source.words == target.words  # Not `French seam, couture anglaise`.
    if not (source.language or target.language):
        return target.has(TARGET_WORDS) and not source.has(TARGET_WORDS)
    return True


def _with_synonyms(main: int, taken: int, labels: list[Label]) -> list[int]:
    """Adds the columns that repeat a language's header, as memoQ's do, or that number it."""

    def is_synonym(label: Label) -> bool:
        is_numbered = label.is_term and (label.has(SYNONYM_WORDS) or any(map(str.isdigit, label.words)))
        return label == labels[main] or (is_numbered and label.language == labels[main].language is not None)

    return [main, *(one for one, label in enumerate(labels) if one not in (main, taken) and is_synonym(label))]


@lru_cache(maxsize=64)
def _tag_patterns(languages: tuple[str, ...]) -> list[re.Pattern[str]]:
    """Returns the pattern of a tag or a name in the store, and then one for each place that it may have in a cell."""
    names = ["[-_]".join(map(re.escape, re.split("[-_]", name))) for name in languages if len(name) > 3]
    tag = "|".join([*names, _TAG])
    return [re.compile(tag), *(re.compile(place.format(tag)) for place in _TAG_PLACES)]


def _is_tag(text: str, languages: tuple[str, ...]) -> bool:
    if any(closeness(text, language) for language in languages):
        return True
    code = language_code(text)
    # ISO has nearly any three letters, so only those count that stand for a code of two. `src` is Sardinian.
    if len(code) == 3 and code not in SOURCE_WORDS | TARGET_WORDS | DESCRIBING_WORDS:
        code = standard_code(code)
    return len(code) == 2 and code in Locale("en").languages


def _with_variant(tag: str, words: HeaderWords, cell: str) -> Label:
    """Moves a script or region from the words to the tag: `French (Canada)`, `French (CA)`, `French (fr-CA)`."""
    if bracketed := re.search(rf"[(\[]({_TAG})[)\]]", cell, re.IGNORECASE):
        inside = bracketed[1]
        if is_same_language(inside, tag):
            tag = inside.lower() if re.search("[-_]", inside) else tag
            words = tuple(word for word in words if word not in words_of(inside))
        elif inside != "ID" and inside in Locale("en").territories:
            tag, words = f"{tag}-{inside}", tuple(word for word in words if word != inside.lower())
    script = next((_SCRIPTS[word] for word in words if word in _SCRIPTS), "")
    words = tuple(word for word in words if word not in _SCRIPTS and word != language_code(tag))
    region, words = (words and _find(words, _regions())) or ("", words)
    return Label(words, "-".join(filter(None, [tag, script, region])))


def _find(words: HeaderWords, names: dict[HeaderWords, str]) -> tuple[str, HeaderWords] | None:
    """Returns the code of the longest name among the words, and the other words. A name may be inflected."""
    for size in range(min(len(words), _LONGEST_NAME), 0, -1):
        for start in range(len(words) - size + 1):
            *first, last = words[start : start + size]
            for stem in (last, *(last[:-cut] for cut in (1, 2) if len(last) - cut >= 5)):
                if code := names.get((*first, stem)):
                    return code, words[:start] + words[start + size :]
    return None


@cache
def _regions() -> dict[HeaderWords, str]:
    names = {words_of(name): code for code, name in Locale("en").territories.items()}
    return names | {("us",): "US", ("usa",): "US", ("uk",): "GB", ("prc",): "CN"}


@cache
def _english_names() -> dict[str, str]:
    """Returns the codes of all languages by their English names.

    The name of a small language counts only as a whole cell, with its capital letter.
    """
    return {name: code for code, name in Locale("en").languages.items() if code not in ("root", "und", "mul", "zxx")}


@lru_cache(maxsize=64)
def _language_names(languages: tuple[str, ...]) -> dict[HeaderWords, str]:
    """Returns the tags of languages by their names in several languages.

    Small languages are left out unless they are the file's own, since many of their names are everyday words.
    """
    own = {code for code in map(standard_code, languages) if code in Locale("en").languages}
    names: dict[HeaderWords, str] = {}
    for speaker in dict.fromkeys((*_SPEAKERS, *sorted(own))):
        with suppress(UnknownLocaleError, ValueError):
            for tag, name in Locale.parse(speaker).languages.items():
                code = tag.partition("_")[0]
                if code in own or len(code) == 2:
                    names.setdefault(words_of(name), tag.replace("_", "-"))
    return names
