"""Reads a language's code from its name in the store, or from a file's label for it, and matches the two."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

_TAG = re.compile(
    r"([a-z]{2,3})(?:[-_]([a-z]{4}(?<=latn|cyrl|hans|hant|arab|deva)))?(?:[-_]([a-z]{2}|\d{3}))?(?=[-_]|$)"
)
# gettext and Windows have their own ways to name a script.
_SCRIPTS = {"@latin": "latn", "@cyrillic": "cyrl", "@devanagari": "deva", "-chs": "hans", "-cht": "hant"}
# CLDR's distances: between two codes for one language (`no` and `nb`), and between forms that one reader can read.
_SAME_LANGUAGE, _READABLE = 1, 25
_SAME_TAG, _SAME_NAME = _READABLE + 3, _READABLE + 4


def language_code(name: str) -> str:
    """Returns the code that a name begins with: `en-medical`, `en_medical` and `en-US` are all kinds of `en`."""
    return re.split("[-_@]", name.lower())[0]


def is_known_code(name: str) -> bool:
    """Returns whether CLDR knows the code that the name begins with. ISO's list would accept far too much."""
    from babel import Locale

    return standard_code(name) in Locale("en").languages.keys() - {"und", "mul", "zxx"}


def language_tag(name: str) -> str:
    """Returns the name as BCP 47 writes it: `pt_br` is `pt-BR`. A name that begins with no code is for private use."""
    return _public_tag(name) or private_tag(name)


def private_tag(name: str) -> str:
    """Returns a tag that holds the whole name, and so tells two kinds of one language apart."""
    code = language_code(name) if _TAG.match(name.lower()) else "und"
    return "-".join([code, "x", *re.findall("[a-z0-9]{1,8}", name.lower())])


@lru_cache(maxsize=4096)
def closeness(label: str, name: str) -> int:
    """Returns how well a file's label names this language of the store, by CLDR's matching.

    Returns zero if the label names another language.
    """
    label = label.strip().lower().replace("_", "-")
    if label in (name.lower().replace("_", "-"), private_tag(name)):
        return _SAME_NAME
    offered, wanted = _public_tag(label), _public_tag(name)
    if offered is None or wanted is None:
        return int(language_code(label) == language_code(name))
    if label == wanted.lower():
        return _SAME_TAG
    if not is_same_language(wanted, offered):
        return 0
    distance = _distance(wanted, offered)
    if distance > _READABLE:
        # A bare `zh` may stand for either script, but `zh-Hant` is never `zh-CN`.
        return int("-" not in wanted or "-" not in offered)
    return _READABLE + 2 - distance


def is_same_language(one: str, other: str) -> bool:
    """Returns whether two names or labels are of one language, whatever their scripts and regions."""
    if language_code(one) == language_code(other):
        return True
    if _public_tag(one) is None or _public_tag(other) is None:
        return False
    return _distance(standard_code(one), standard_code(other)) <= _SAME_LANGUAGE


@lru_cache(maxsize=4096)
def standard_code(name: str) -> str:
    """Returns the usual code of a name's language: `iw` is `he`, `deu` is `de`, and `cmn` is `zh`."""
    from langcodes import Language

    code = language_code(name)
    return (Language.get(code).prefer_macrolanguage().language or code) if _TAG.fullmatch(code) else code


def covering_code(name: str, codes: Collection[str]) -> str | None:
    """Returns which of a library's languages serves this one: itself, under any code, or else its macrolanguage.

    So `nb` serves `no`, and `hbs` or `sh` serves `hr`, `sr` and `bs`.
    """
    if language_code(name) in codes:
        return language_code(name)
    from langcodes import Language
    from langcodes.data_dicts import MACROLANGUAGES

    if macrolanguage := MACROLANGUAGES.get(standard_code(name)):
        wider = [macrolanguage, Language.get(macrolanguage, normalize=False).to_alpha3()]
    else:
        wider = []
    same = [code for code in sorted(codes) if is_same_language(name, code)]
    return next((code for code in same + wider if code in codes), None)


def variant_labels(counts: Mapping[str, int], name: str) -> list[str]:
    """Chooses one variant of a language among a file's labels, which come with how many units each has.

    Returns the labels of that variant, closest first: `EN`, `en-us` and `en_US` are one. Empty if there is none.
    """
    labels = [label for label in counts if closeness(label, name)]
    if len(labels) < 2:
        return labels
    labels.sort(key=lambda label: (-closeness(label, name), -counts[label], label))
    variants = [[other for other in labels if _is_same_variant(label, other)] for label in labels]
    sizes = [sum(counts[label] for label in variant) for variant in variants]
    # A bare code asks for no variant, so a few stray units of the likeliest one do not outweigh the rest of the file.
    least = max(sizes) / 2 if name == language_code(name) else 0
    return next(variant for variant, size in zip(variants, sizes, strict=True) if size >= least)


def _is_same_variant(one: str, other: str) -> bool:
    if one.lower() == other.lower():
        return True
    first, second = _public_tag(one), _public_tag(other)
    if first is None or second is None or "-x-" in f"{one} {other}".lower():
        return False
    return _distance(first, second) <= _SAME_LANGUAGE


def _public_tag(name: str) -> str | None:
    name = name.lower()
    found = _TAG.match(re.split("[.@]", name)[0])
    if found is None:
        return None
    code, script, region = found.groups("")
    script = script or next((script for mark, script in _SCRIPTS.items() if name.endswith(mark)), "")
    return "-".join(filter(None, [code, script.title(), region.upper()]))


def _distance(wanted: str, offered: str) -> int:
    from langcodes import tag_distance

    return tag_distance(wanted, offered)
