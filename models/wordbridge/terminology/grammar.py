"""The few facts about single languages that no library gives, by each language's code."""

import regex

# What a dictionary writes before a word: the marks of an infinitive or of a reflexive verb, and articles.
CITATION_WORDS = {
    code: frozenset(words.split())
    for code, words in {
        "ca": "el la els les l un una",
        "da": "at en et",
        "de": "zu sich der die das ein eine",
        "en": "to a an the",
        "es": "el la los las un una",
        "fr": "se s le la les l un une",
        "is": "að",
        "it": "il lo la l i gli le un una",
        "nb": "å en ei et",
        "nl": "te zich de het een",
        "nn": "å ein ei eit",
        "no": "å en ei et",
        "pt": "o os as um uma",
        "ro": "a",
        "sv": "att en ett",
    }.items()
}
# Any two nouns may be written as one word.
COMPOUNDING = frozenset({"af", "da", "de", "et", "fi", "fo", "fy", "hu", "is", "lb", "nb", "nl", "nn", "no", "sv"})
# Nouns begin with a capital. The dictionary lists some prefixes in that way too.
CAPITAL_NOUNS = frozenset({"de", "lb"})
PREFIXES = frozenset("auf aus bei ein ent für hin her mit ver vor zer dar kon pro sub".split())  # noqa: SIM905
# What may stand between the parts of a compound.
LINKS = ("", "s", "es", "n", "en", "e", "er", "o", "о", "е", "ο")
# A verb's prefix may stand apart from it: "einschalten", "schalten Sie es ein".
SEPARABLE_VERBS = frozenset({"af", "de", "hu", "lb", "nl"})
# Forms that the dictionary lists as words of their own, with their bases: "Makros", "entfernt", "gewählten".
REGULAR_FORMS = {
    "de": [(regex.compile("(.{3,}[aiouy])s"), r"\1"), (regex.compile("(?:ge)?(.{4,}?)e?t(?:e[mnrs]?)?"), r"\1en")],
}
# A word changes at its beginning: "ugonjwa", "magonjwa".
PREFIXING = frozenset({"lg", "ln", "ny", "rn", "rw", "sn", "st", "sw", "tn", "xh", "zu"})
# A word has one form, so another ending makes another word.
UNINFLECTED = frozenset({"km", "lo", "my", "th", "vi", "yo", "zh", "ja"})

# Korean writes its particles, and the verbs that it makes of nouns, onto the noun.
KOREAN_ENDING = regex.compile(
    "들?(?:[은는이가을를의에와과도만로나란라며든]|에서|에게|으로|부터|까지|보다|처럼|마다|께서|한테|로서|로써|으로써|라는|라고){0,3}"
    "|[하한할함합해했되된될됨됩돼됐입였].*|인|이다"
)
KOREAN_INFINITIVE = regex.compile("(?<=..)[하되]다$")
# A Japanese verb or adjective changes its last kana.
JAPANESE_ENDING = regex.compile(r"(?<=[\p{Han}\p{Katakana}ー]\p{Hiragana}{0,3}?)(?:する|[うくぐすつぬぶむるい])$")
