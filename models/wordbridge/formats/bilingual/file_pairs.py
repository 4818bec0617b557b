"""Finds the file of the original for each translated file that has only one language."""

import glob
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from wordbridge.analysis.codes import closeness, variant_labels
from wordbridge.errors import InputError
from wordbridge.formats.bilingual.monolingual_units import are_line_aligned
from wordbridge.formats.input_files import InputFile, file_at
from wordbridge.formats.messages import READERS
from wordbridge.formats.messages.layout import LocaleInPath, locales_in_path

# Bilingual files, but their source side may hold keys.
_CATALOGS = {".po", ".xlf", ".xliff", ".ts"}
# Programs keep much else in files with these endings.
_GENERAL = {".json", ".yml", ".yaml", ".properties", ".xml", ".ftl"}
_LOCALE_WORDS = ("locale", "i18n", "l10n", "lang", "translation", "messages")


@dataclass
class FilePairs:
    """The translated files with their originals.

    `originals` has each translated file that was found by its path, with its original's file if there is one.

    `other_languages` need not be read: they are originals, or stand beside a translated file in another language.
    """

    originals: dict[InputFile, InputFile | None] = field(default_factory=dict)
    other_languages: set[InputFile] = field(default_factory=set)


def pair_files(files: Sequence[InputFile], source: str, target: str) -> FilePairs:
    """Pairs files by their platform's layout. The original of a file that the user named may be any file on disk."""
    pairs, by_path = FilePairs(), {file.path: file for file in files}
    families: dict[tuple[str, str], dict[str, tuple[InputFile, LocaleInPath]]] = defaultdict(dict)
    for file in files:
        if file.suffix in _CATALOGS or holds_messages(file):
            for place in locales_in_path(file.path):
                families[place.before, place.after][place.locale] = file, place
    for family in families.values():
        # Of `pt` and `pt-BR`, a file is in the language that it names better.
        targets = [locale for locale in family if closeness(locale, target) > closeness(locale, source)]
        chosen = variant_labels(dict.fromkeys(targets, 1), target)
        members = {locale: file for locale, (file, _) in family.items() if locale not in chosen}
        for file, place in map(family.__getitem__, chosen):
            original = _original(members, source) or by_path.get(place.default or "")
            if original is None and file.is_named and file.is_on_disk:
                original = _original_on_disk(file, place, source)
            if original or (file not in pairs.originals and (file.is_named or _is_surely_translated(file, place))):
                pairs.originals[file] = pairs.originals.get(file) or original
            if original and file.suffix in READERS:
                pairs.other_languages.add(original)
        if chosen:
            pairs.other_languages.update(_beside(members, target))
    pairs.originals.update(lines := dict(_line_aligned(files, source, target)))
    pairs.other_languages = (pairs.other_languages | set(lines.values())) - pairs.originals.keys()
    return pairs


def pair_sides(
    originals: Sequence[InputFile], translations: Sequence[InputFile], source: str, target: str
) -> FilePairs:
    """Pairs the files of two paths. What no layout pairs is paired in the order given, if it has the same name."""
    pairs = pair_files([*originals, *translations], source, target)
    if len(originals) == len(translations) == 1:
        first, second = originals[0], translations[0]
        if first.is_named and second.is_named and holds_messages(first) and holds_messages(second):
            # Two translated files, as a commit hook gives them, each have an original of their own.
            if pairs.originals.get(first) not in (None, second):
                return pairs
            _check_languages(first, second, source, target)
            return FilePairs({second: first}, {first})
    by_name = {file.inner_path: file for file in originals if holds_messages(file) and not file.is_named}
    for file in translations:
        original = by_name.get(file.inner_path)
        if original and not pairs.originals.get(file) and not {file, original} & pairs.other_languages:
            if pairs.originals.get(original):  # The paths are two projects.
                continue
            _check_languages(original, file, source, target)
            pairs.originals[file] = original
            pairs.other_languages.add(original)
    return pairs


def holds_messages(file: InputFile) -> bool:
    """Returns whether a file is of a kind that has one language's messages. Of XML, that is only Android's."""
    if file.suffix != ".xml":
        return file.suffix in READERS
    return (file.is_named or PurePosixPath(file.path).parent.name.startswith("values")) and file.root() == "resources"


def is_in_language(file: InputFile, language: str) -> bool:
    """Returns whether a file that was found in a folder has this language's messages, to judge by its path."""
    return holds_messages(file) and names_language(file.path, language)


def names_other_language(path: str, language: str) -> bool:
    locales = locales_in_path(path)
    return bool(locales) and not closeness(locales[0].locale, language)


def names_language(path: str, language: str) -> bool:
    locales = locales_in_path(path)
    return bool(locales) and bool(closeness(locales[0].locale, language))


def _original(members: dict[str, InputFile], source: str) -> InputFile | None:
    locales = variant_labels(dict.fromkeys(members, 1), source)
    return members[locales[0]] if locales else None


def _original_on_disk(file: InputFile, place: LocaleInPath, source: str) -> InputFile | None:
    members = {}
    for path in sorted(glob.glob(f"{glob.escape(place.before)}*{glob.escape(place.after)}")):  # noqa: PTH207
        other = file_at(Path(path), file.encoding)
        for own in locales_in_path(other.path):
            if (own.before, own.after) == (place.before, place.after) and own.locale != place.locale:
                members[own.locale] = other
    has_default = place.default and Path(place.default).is_file()
    return _original(members, source) or (file_at(Path(place.default or ""), file.encoding) if has_default else None)


def _beside(members: dict[str, InputFile], target: str) -> Iterator[InputFile]:
    """Yields the files of the family that need not be read, since they are in other languages.

    A bilingual file says itself which variant it is in, and an XLIFF file's name may give either language.
    """
    for locale, file in members.items():
        if file.suffix in READERS or (file.suffix in (".po", ".ts") and not closeness(locale, target)):
            yield file


def _is_surely_translated(file: InputFile, place: LocaleInPath) -> bool:
    """Returns whether a file's path shows that it is a translation.

    With no original beside it, `it/config.yml` is more likely something else.
    """
    is_in_folder = "/" in place.after
    if place != locales_in_path(file.path)[0]:
        return False
    # Java's packages are folders too, as in `de/company/messages.properties`.
    if is_in_folder and file.suffix == ".properties":
        return any(word in PurePosixPath(place.before).name.lower() for word in _LOCALE_WORDS)
    if file.suffix not in _GENERAL or file.suffix == ".xml":
        return True
    is_whole_name = not (is_in_folder or place.default)
    return is_whole_name or any(word in "/".join(file.path.lower().split("/")[-4:]) for word in _LOCALE_WORDS)


def _line_aligned(files: Sequence[InputFile], source: str, target: str) -> Iterator[tuple[InputFile, InputFile]]:
    """Yields the translated files whose lines match an original's, as `talk.es` matches `talk.en`."""
    sides: list[dict[str, InputFile]] = [{}, {}]
    for file in files:
        for side, language in zip(sides, (source, target), strict=True):
            if file.suffix and file.suffix not in _CATALOGS and closeness(file.suffix[1:], language):
                side[file.path[: file.path.lower().rindex(file.suffix)]] = file
    for stem, file in sides[1].items():
        if (original := sides[0].get(stem)) and original != file and are_line_aligned(original, file):
            yield file, original


def _check_languages(first: InputFile, second: InputFile, source: str, target: str) -> None:
    """Raises if the part in which two paths differ names other languages than those that were asked for."""
    for file, other, language in ((first, second, source), (second, first, target)):
        patterns = {(place.before, place.after) for place in locales_in_path(other.path)}
        for place in locales_in_path(file.path):
            is_differing_part = place.default == other.path or (place.before, place.after) in patterns
            if is_differing_part and not closeness(place.locale, language):
                raise InputError(
                    f"{file.name}: its name says that it is in {place.locale}, and not in {language}; "
                    f"give the {source} path first, and then the {target} one",
                    code="wrong-language",
                )
