"""Takes a header's cell apart into a language and what it says besides: `Term [en]`, `Définition française`."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

import regex
from babel import Locale, UnknownLocaleError

from wordbridge.analysis.codes import closeness, language_code, standard_code
from wordbridge.analysis.matching import skeleton


def _vocabulary(words: str) -> frozenset[str]:
    return frozenset(map(skeleton, words.split()))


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
_FILLERS = _vocabulary("t text texte language lang name label in en the of is main preferred")
# Besides the file's two languages, a header may be written in one of these.
_SPEAKERS = ("en", "de", "fr", "es", "it", "pt", "ru")
_WORD = regex.compile(r"[\p{L}\p{M}]+|\d+")
_CAMEL_JOINT = regex.compile(r"(?<=\p{Ll}{2})(?=\p{Lu})")
_TAG = r"[a-z]{2,3}(?:[-_](?:latn|cyrl|hans|hant|[a-z]{2}|\d{3})){0,2}"
_TAG_PLACES = [re.compile(one) for one in (rf"[(\[]({_TAG})[)\]]", rf"[\s_:.-]({_TAG})$", rf"^({_TAG})[\s_:.-]")]
_SCRIPTS = {"simplified": "Hans", "traditional": "Hant", "latin": "Latn", "cyrillic": "Cyrl"}
_LONGEST_NAME = 4

Words = tuple[str, ...]


class Label(NamedTuple):
    """`words` are skeletons, and leave out the language. `is_code` marks a bare code, which may be a word too."""

    words: Words
    language: str | None = None
    is_code: bool = False

    @property
    def is_term(self) -> bool:
        """Whether it says no more than that its column holds terms."""
        known = SOURCE_WORDS, TARGET_WORDS, SYNONYM_WORDS, _FILLERS
        if not all(word.isdigit() or any(word in one for one in known) for word in self.words):
            return False
        return bool(self.language) or self.has(SOURCE_WORDS) or self.has(TARGET_WORDS)

    @property
    def telling_words(self) -> Words:
        """Its words without those that any column may have, such as "term"."""
        return tuple(word for word in self.words if not any(word in one for one in (SOURCE_WORDS, TARGET_WORDS)))

    def has(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)

    def fit(self, language: str) -> int:
        """Returns how well it names this language of the store. Zero if it names none, or another."""
        return closeness(self.language, language) if self.language else 0


def words_of(text: str) -> Words:
    return tuple(map(skeleton, _WORD.findall(_CAMEL_JOINT.sub(" ", text))))


def parse_label(cell: str, languages: tuple[str, str]) -> Label:
    """Finds a language by its name in the store, its code, a locale, or what a language calls it."""
    cell = cell[:80].strip(" #:*")
    text, words = cell.casefold(), words_of(cell)
    if text in languages or (re.fullmatch(_TAG, text) and _is_tag(text, languages)):
        return Label((), text, is_code=len(text) <= 3)
    if found := _find(words, _language_names(languages)):
        tag, words = found
        script = next((_SCRIPTS[word] for word in words if word in _SCRIPTS), "")
        words = tuple(word for word in words if word not in _SCRIPTS and word != language_code(tag))
        region, words = _find(words, _regions()) or ("", words)
        return Label(words, "-".join(filter(None, [tag, script, region])))
    for place, pattern in enumerate(_TAG_PLACES):
        if (match := pattern.search(text)) and _is_tag(match[1], languages):
            rest = Label(words_of(text[: match.start()] + " " + text[match.end() :]), match[1])
            # Outside brackets, a few letters are more often a word, as in `Entry ID` and `is_locked`.
            is_known = rest.is_term or (rest.has(DESCRIBING_WORDS | NOTE_WORDS) and place == 1) or len(rest.words) == 1
            is_own = any(map(rest.fit, languages)) and match[1] not in ("id", "is", "no")
            if place == 0 or is_own or (is_known and place == 1 and match[1] not in ("id", "no", "to")):
                return rest
    return Label(words)


def is_known_language(name: str) -> bool:
    return standard_code(name) in Locale("en").languages


def language_name(tag: str) -> str:
    return Locale("en").languages.get(standard_code(tag), tag)


def _is_tag(text: str, languages: tuple[str, str]) -> bool:
    code = language_code(text)
    if len(code) == 2 and code in Locale("en").languages:
        return True
    return any(closeness(text, language) for language in languages)


def _find(words: Words, names: dict[Words, str]) -> tuple[str, Words] | None:
    """Returns the code of the longest name among the words, and the other words. A name may be inflected."""
    for size in range(min(len(words), _LONGEST_NAME), 0, -1):
        for start in range(len(words) - size + 1):
            *first, last = words[start : start + size]
            for stem in (last, *(last[:-cut] for cut in (1, 2) if len(last) - cut >= 5)):
                if code := names.get((*first, stem)):
                    return code, words[:start] + words[start + size :]
    return None


@cache
def _regions() -> dict[Words, str]:
    names = {words_of(name): code for code, name in Locale("en").territories.items()}
    return names | {("us",): "US", ("usa",): "US", ("uk",): "GB", ("prc",): "CN"}


def _language_names(languages: tuple[str, str]) -> dict[Words, str]:
    return _names_of(frozenset(code for code in map(standard_code, languages) if code in Locale("en").languages))


@lru_cache(maxsize=64)
def _names_of(own: frozenset[str]) -> dict[Words, str]:
    """Leaves out the small languages that are not the file's own, since many of their names are everyday words."""
    names: dict[Words, str] = {}
    for speaker in dict.fromkeys((*_SPEAKERS, *sorted(own))):
        with suppress(UnknownLocaleError, ValueError):
            for tag, name in Locale.parse(speaker).languages.items():
                code = tag.partition("_")[0]
                if code in own or len(code) == 2:
                    names.setdefault(words_of(name), tag.replace("_", "-"))
    return names
