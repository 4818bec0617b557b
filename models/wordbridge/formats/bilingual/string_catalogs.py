"""Reads Xcode's string catalogs (`.xcstrings`), which have every language in one file."""

from collections.abc import Iterator
from typing import IO, Any

from wordbridge.errors import InputError
from wordbridge.formats.bilingual.units import SegmentState, Unit, UnitSide
from wordbridge.formats.json_files import load_json
from wordbridge.formats.packing import read_whole

_STATES: dict[str, SegmentState] = {"new": "untranslated", "needs_review": "fuzzy"}
# A string's forms, such as `one` or `iphone/other`, each with its `stringUnit`.
StringForms = dict[str, dict[str, Any]]


def string_catalog_units(stream: IO[bytes], name: str, encoding: str) -> Iterator[Unit]:
    catalog = load_json(read_whole(stream, name), name, encoding)
    try:
        for key, entry in catalog["strings"].items():
            if key and entry.get("shouldTranslate", True) and entry.get("extractionState") != "stale":
                yield from _units(key, entry, str(catalog["sourceLanguage"]))
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(f"{name}: not a readable string catalog; open it in Xcode, and save it again") from error


def _units(key: str, entry: dict[str, Any], source_label: str) -> Iterator[Unit]:
    languages = {label: dict(_forms(one, [])) for label, one in entry.get("localizations", {}).items()}
    originals: StringForms = languages.pop(source_label, {}) or {"": {"value": key}}
    for form in dict.fromkeys(form for forms in languages.values() for form in forms) or originals:
        general = form[: form.rfind("/") + 1] + "other"
        original = originals.get(form) or originals.get(general) or originals.get("other") or [*originals.values()][-1]
        sides = {source_label: UnitSide(str(original["value"]), line=getattr(original["value"], "line", 0))}
        for label, forms in languages.items():
            if unit := forms.get(form):
                state = _STATES.get(unit.get("state", ""), "translated")
                sides[label] = UnitSide(
                    "" if state == "untranslated" else str(unit["value"]), state, unit["value"].line
                )
        # A form that only other languages have is no untranslated segment.
        lacking = frozenset(label for label, forms in languages.items() if forms and form not in forms)
        note = str(entry.get("comment", ""))
        yield Unit(f"{key}[{form}]" if form else key, sides[source_label].line or 1, sides, note, not_in=lacking)


def _forms(localization: dict[str, Any], path: list[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    if "stringUnit" in localization:
        yield "/".join(path), localization["stringUnit"]
    for variants in (*localization.get("variations", {}).values(), localization.get("substitutions", {})):
        for name, variant in variants.items():
            yield from _forms(variant, [*path, name])
