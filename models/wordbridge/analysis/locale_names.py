"""What a language calls countries, cities, languages, months, days and units, from CLDR through Babel."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from wordbridge.analysis.codes import language_tag

if TYPE_CHECKING:
    from babel import Locale

# A kind of thing, and CLDR's key for one of them. It is the same in every language.
Thing = tuple[str, object]


def locale_of(language: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(language_tag(language), sep="-")
    except (UnknownLocaleError, ValueError):
        return None


def locale_names(language: str) -> dict[Thing, str]:
    """Returns a language's names by the things that they name. Empty for a language that CLDR lacks."""
    from babel.core import get_global

    if (locale := locale_of(language)) is None:
        return {}
    tables: dict[str, Mapping[Any, str]] = {
        "months": locale.months["stand-alone"]["wide"],
        "days": locale.days["stand-alone"]["wide"],
        "territories": locale.territories,
        "languages": locale.languages,
        "units": {unit: forms.get("long", "") for unit, forms in locale.unit_display_names.items()},
        "cities": {zone: _city(locale, zone) for zone in get_global("zone_territories")},
    }
    return {(kind, key): name for kind, table in tables.items() for key, name in table.items()}


def proper_names(language: str) -> set[str]:
    """Returns the names that some language writes with a capital."""
    return {name for (kind, _), name in locale_names(language).items() if kind != "units"}


def same_name(name: str, source: str, target: str) -> str | None:
    """Returns what the target language calls a place, a month or a day, or None if CLDR has no such name."""
    return _same_names(source, target).get(name)


@lru_cache(maxsize=64)
def _same_names(source: str, target: str) -> dict[str, str]:
    own, other = locale_names(source), locale_names(target)
    kinds = ("territories", "cities", "months", "days")
    return {name: other[thing] for thing, name in own.items() if thing[0] in kinds and thing in other}


def _city(locale: "Locale", zone: str) -> str:
    """Returns the city of a time zone. CLDR leaves it out where the zone's own name has the language's spelling."""
    city: str = locale.time_zones.get(zone, {}).get("city") or zone.rpartition("/")[2].replace("_", " ")
    return city
