"""The facts about single languages that no library gives. No other file names a language."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from wordbridge.analysis.affixes import Rule


@dataclass(frozen=True)
class Grammar:
    # What a dictionary writes before a word: the marks of an infinitive or of a reflexive verb, and articles.
    citation_words: str = ""
    # What a dictionary writes after a word, and a text replaces by other endings.
    citation_ending: str = ""
    # What a sentence adds to a word, and another language says with a word of its own: a case, "and", "my".
    markers: Sequence[Rule] = ()
    # Words of grammar that an apostrophe joins to a word, and that a lookup leaves out: "l'homme", "Johnson's".
    clitics: Sequence[Rule] = ()
    # Contractions of two words that both matter. Each base has a space in it: "did not".
    contractions: Sequence[Rule] = ()
    # The case endings of names, which the lemmatiser's dictionary mostly lacks.
    name_endings: Sequence[Rule] = ()
    # Acronyms that spell an everyday word, and that the dictionary lacks.
    acronyms: str = ""
    # The word's own inflection, such as its plural, where the lemmatiser misses it.
    inflections: Sequence[Rule] = ()
    # Inflection rules that often give another word. They only help to find an approved translation.
    loose_inflections: Sequence[Rule] = ()
    # Where a text has one of these spellings of a word, the word has no marker, however it begins or ends.
    signs_of_a_base: Sequence[str] = ()
    # Markers stand on the first word of a phrase, and not on its last.
    marks_first_word: bool = False
    # A marker that the later words of a phrase repeat.
    repeated_marker: str = ""
    # The article that is written onto a word, where glossaries list terms with it as often as without.
    article: str = ""
    # The rules are written for the letters of which Unicode composes the syllables.
    has_syllable_blocks: bool = False
    # A word changes at its beginning: "ugonjwa", "magonjwa".
    is_prefixing: bool = False
    # A word has one form, so another ending makes another word.
    is_uninflected: bool = False
    # Any two nouns may be written as one word.
    is_compounding: bool = False
    # A compound may be written with or without a space.
    has_optional_spaces: bool = False
    # A verb's prefix may stand apart from it: "einschalten", "schalten Sie es ein".
    has_separable_verbs: bool = False
    # Nouns begin with a capital. The dictionary lists the `false_nouns` in that way too, which are prefixes.
    has_capital_nouns: bool = False
    false_nouns: str = ""
    # A letter that writers may replace, and its replacement. The replacement is right in every form of a word.
    optional_letter: tuple[str, str] | None = None
    # Every main word of a name has a capital, and not only its first.
    has_title_case: bool = False
    # A verb's dictionary form; the stem of its participle; and the endings by which that agrees, the plainest first.
    infinitive: str = ""
    participle: str = ""
    agreeing_endings: Sequence[str] = ()
    # The ending of an adjective that may stand before or after its noun.
    movable_adjective: str = ""
    # `I` is the capital of `ı`, and `İ` of `i`.
    has_dotless_i: bool = False
    # ICU cuts the language's inflected words into pieces that mean nothing, so Sudachi cuts it.
    needs_sudachi: bool = False
    # The language's code in Snowball and in the lists of stop words, if that differs from its usual code.
    library_code: str = ""


# What may stand between the parts of a compound, in any language.
LINKS = ("", "s", "es", "n", "en", "e", "er", "o", "о", "е", "ο")

_ARABIC = Grammar(
    markers=[
        Rule("^[وف]?لل(?=...)", ["ال", "الل"], is_sure=True),
        Rule("^(?:[وف][بك]?|[بك])(?=ال...)", is_sure=True),
        Rule("^[وفبلك](?=...)"),
        Rule("^[وف][بلك](?=...)"),
        Rule("(?<=..)(?<!ا)ت(?:ها|هما?|هن|كم|نا|[هكي])$", ["ة"]),
        Rule("(?<=...)(?<!^ال.*)(?:ها|هما?|هن|كم|[هك])$"),
    ],
    inflections=[Rule("^ال(?=...)"), Rule("(?<=...)ات$", ["ة", ""])],
    signs_of_a_base=["ال{}"],
    marks_first_word=True,
    article="ال",
)
_HEBREW = Grammar(
    markers=[Rule("^[ובכלמשה](?=..)"), Rule("^(?:ו?(?:כ?ש)?(?:מ?ה|[בכלמ])|וש)(?=..)")],
    inflections=[Rule("(?<=..)ות$", ["ה", "", "ת"]), Rule("(?<=..)ים?$"), Rule("(?<=..)ת$", ["ה"])],
    signs_of_a_base=["ה{}"],
    repeated_marker="ה",
    marks_first_word=True,
)
_HINDI = Grammar(
    markers=[
        Rule("ियों$", ["ियाँ", "ियां", "ी", "ि"], is_sure=True),
        Rule("ओं$", ["एँ", "एं", ""], is_sure=True),
        Rule("(?<=..)ों$", ["ें"], witness="ें"),
        Rule("(?<=..)ों$", ["", "े"], is_sure=True),
        Rule("(?<=..)ने$", ["ना"], is_sure=True, witness="ते"),
    ],
    inflections=[Rule("िया[ँं]$", ["ी", "ि"]), Rule("(?:ए[ँं]|ें)$")],
)
_URDU = Grammar(
    markers=[Rule("یوں$", ["یاں", "ی"]), Rule("(?<=..)وں$", ["یں", "", "ے"]), Rule("(?<=..)نے$", ["نا"], witness="تے")],
    inflections=[Rule("یاں$", ["ی"]), Rule("(?<=..)یں$"), Rule("(?<=..)ے$", ["ہ", "ا"])],
)
# A case follows the last consonant as a vowel sign. The next word's first consonant may be doubled onto it.
_TAMIL_DOUBLING = "(?:[கசதப]்)?$"
_TAMIL_CASE = (
    "(?:ை|ின்|ில்|ிலிருந்து|ிலுள்ள|ிடம்|ால்|ினால்|ினை|ுடன்|ோடு|ுடைய|ானது|ாக|(?:ிற்|ுக்)க(?:ு|ான|ாக)|(?:ில|ைய)?ும்)" + _TAMIL_DOUBLING
)
_TAMIL = Grammar(
    markers=[
        Rule(f"கள{_TAMIL_CASE}", ["கள்"], is_sure=True),
        Rule(f"(?<=...)த்த{_TAMIL_CASE}", ["ம்", "த்து"], is_sure=True),
        Rule(f"(?<=[ிீைே])(?:ய{_TAMIL_CASE}|க்க(?:ு|ான|ாக){_TAMIL_DOUBLING})", is_sure=True),
        Rule(f"(?<=ா)வ{_TAMIL_CASE}", is_sure=True),
        Rule(f"([டற])்\\1{_TAMIL_CASE}", [r"\1்\1ு", r"\1ு", r"\1்"]),
        Rule(f"([லளணன])்\\1{_TAMIL_CASE}", [r"\1்"]),
        Rule(f"(?<=..[லளரஸய]){_TAMIL_CASE}", ["்", "ு"], is_sure=True),
        Rule(f"(?<=..){_TAMIL_CASE}", ["ு", "்"]),
        Rule("(?<=...)[கசதப]்$"),
    ],
    inflections=[Rule("ங்கள்$", ["ம்"], is_sure=True), Rule("(?:க்)?கள்$", is_sure=True), Rule("(?<=..[க-ஹ])$", ["ம்"])],
    signs_of_a_base=["{}யை", "{}யின்", "{}யில்"],
    is_compounding=True,
    has_optional_spaces=True,
)
_TELUGU_CASE = "(?:ను|కు|కి|తో|లో|లోని|లోకి|పై|నుండి|కొరకు|యొక్క|గా|ందు|నందు)"
_TELUGU = Grammar(
    markers=[
        Rule(f"(?<=..)(ల|ళ్ళ|ళ్ల|్ల){_TELUGU_CASE}$", [r"\1ు"], is_sure=True),
        Rule("(?<=..)(ల|ళ్ళ|ళ్ల)$", [r"\1ు"]),
        Rule("(?<=..)ా(?:న్ని|నికి)$", ["ం", "ము"], is_sure=True),
        Rule(f"(?<=..)\u200c?(?:{_TELUGU_CASE}|ని|నకు)$"),
    ],
    inflections=[Rule("(?<=..)ాలు$", ["ం", "ము"]), Rule("(?<=..)\u200c?లు$")],
)
_KANNADA_CASE = "(?:|ನ್ನು|ಲ್ಲಿ|ಲ್ಲಿನ|ಿಂದ|ಿಗೆ|ಿಗಾಗಿ|ೊಂದಿಗೆ|ಾಗಿ)$"
_KANNADA = Grammar(
    markers=[
        Rule(f"(?<=..)ಗಳ{_KANNADA_CASE}", ["ಗಳು"], is_sure=True),
        Rule(f"(?<=.[ಿೆೀೈ])(?:ಯ{_KANNADA_CASE}|ಯು$|ಗೆ$)", is_sure=True),
        Rule("(?<=..)(?:ವನ್ನು|ದಲ್ಲಿ|ದಿಂದ|ಕ್ಕೆ|ಕ್ಕಾಗಿ|ದೊಂದಿಗೆ|ದಲ್ಲಿನ|ವಾಗಿ)$", is_sure=True),
        Rule("(?<=..)(?:ನ್ನು|ಿನ|ಿನಲ್ಲಿ|ಿನಿಂದ|ಿಗೆ)$", ["ು", "್"]),
        Rule("(?<=..)(?:ದ|ವು)$"),
    ],
    inflections=[Rule("(?<=..)\u200c?ಗಳು$", is_sure=True)],
)
_BENGALI = Grammar(
    markers=[Rule("(?<=..)(?:য়ের|ের|কে|তে|টি|টির|টিতে)$"), Rule("(?<=..[ািীুো])(?:র|য়)$"), Rule("(?<=...)ে$")],
    inflections=[Rule("(?<=..)(?:গুলি|গুলো|সমূহ)$", is_sure=True)],
)
_MARATHI_CASE = "(?:च[ाीे]|च्या|मध्ये|मधील|मधून|साठी|वर|वरील|ला|ना|ने|नी|शी|तील|त)$"
_MARATHI = Grammar(
    markers=[
        Rule(f"(?<=..)ां?{_MARATHI_CASE}", ["", "ा"]),
        Rule(f"(?<=..)े{_MARATHI_CASE}", ["ा", ""]),
        Rule(f"(?<=...)ं?{_MARATHI_CASE}"),
    ],
)
# "And", "with", "of" and "in" merge with the first vowel of a noun, and a demonstrative takes that vowel away.
_NGUNI_JOINER = "^(?:ng|n|njeng|kun|[wylszb]|[klb]w|kh)"
_NGUNI = Grammar(
    markers=[
        Rule("^(?:[wylszb]a|kwa|nga)?s?e(...+?)(?:wini|weni)$", [r"i\1u", r"i\1o", r"u\1u", r"u\1o"], is_sure=True),
        Rule("^(?:[wylszb]a|kwa|nga)?s?e(...+)ini$", [r"i\1i", r"u\1i", r"i\1u"]),
        Rule("^(?:[wylszb]a|kwa|nga)?s?e(...+)eni$", [r"i\1a", r"i\1e", r"u\1a", r"a\1a", r"u\1e", r"i\1o"]),
        Rule(f"{_NGUNI_JOINER}e(?=[sz]i..|[mn]..)|^kwi(?=...)", ["i"], is_sure=True),
        Rule(f"{_NGUNI_JOINER}e(?=...)", ["i"]),
        Rule(f"{_NGUNI_JOINER}o(?=(?:m|k[uw]|bu|lw)..)", ["u"], is_sure=True),
        Rule(f"{_NGUNI_JOINER}o(?=...)", ["u"]),
        Rule(f"{_NGUNI_JOINER}a(?=[mb]a...)", ["a"], is_sure=True),
        Rule("^(?=[^aeiou]...)", ["i", "u", "a"]),
    ],
    marks_first_word=True,
    is_prefixing=True,
)
_SWAHILI = Grammar(markers=[Rule("(?<=...[aeiou])ni$")], marks_first_word=True, is_prefixing=True)
_FINNISH = Grammar(
    loose_inflections=[Rule("(?<=...)(?:ni|si|nsa|nsä|mme|nne)$", ["", "n"]), Rule("(?<=...)(?:kin|kaan|kään|ko|kö)$")],
    is_compounding=True,
)
_HUNGARIAN_ENDING = "(?:[aáeéoöiu].{0,6}|[kmdt].{0,5})$"
_HUNGARIAN = Grammar(
    loose_inflections=[
        Rule(f"(?<=..)av{_HUNGARIAN_ENDING}", ["ó"]),
        Rule(f"(?<=.)[oö]v{_HUNGARIAN_ENDING}", ["ó", "ő"]),
        Rule(f"(?<=..)ej{_HUNGARIAN_ENDING}", ["ő"]),
        Rule(f"(?<=..[^aeiouáéö])([mrkgl]){_HUNGARIAN_ENDING}", [r"o\1", r"e\1", r"ö\1"]),
        Rule("(?<=..)á(?:[kmdtn].{0,5}|[brvhi].{1,4}|j[aáu].{0,4})$", ["a"]),
        Rule("(?<=..)é(?:[kmdtn].{0,5}|[brvhi].{1,4}|j[eéü].{0,4})$", ["e"]),
    ],
    is_compounding=True,
    has_separable_verbs=True,
)


def _jamo(rule: Rule) -> Rule:
    pattern, *bases = (unicodedata.normalize("NFD", text) for text in (rule.pattern, *rule.bases))
    return replace(rule, pattern=pattern, bases=bases)


_KOREAN_PARTICLE = (
    "은|는|이|가|을|를|의|에|와|과|도|만|로|나|란|라|며|든"
    "|에서|에게|으로|부터|까지|보다|처럼|마다|께서|한테|로서|로써|으로써|라는|라고"
)
# A verb's endings, and those that merge with its last syllable: the final consonants ㅂ, ㄴ, ㄹ and ㅁ.
_KOREAN_ENDING = "(?:기|고|지|게|면|며|도록|거나|는|려|러|세요|시|십|습|으|은|을|음|어|아|었|았|겠).*$"
_KOREAN_MERGED = "(?:\u11b8니.*|\u11b8시.*|\u11ab(?:다.*)?|\u11af(?:까.*)?|\u11b7)$"
_KOREAN_AFTER_A_VOWEL = "(?:\u11bb.*|요|서|야|도|주.*|보.*)?$"
_KOREAN = Grammar(
    citation_ending="(?<=..)[하되]다$",
    markers=[_jamo(Rule(f"(?:{_KOREAN_PARTICLE}){{1,3}}$"))],
    inflections=[_jamo(Rule("들$")), _jamo(Rule("(?:하|해|되|돼|입|였).*$|인$|이다$"))],
    loose_inflections=[
        _jamo(rule)
        for rule in (
            Rule(_KOREAN_ENDING, ["다"]),
            Rule(f"(?<=[\u1161-\u1175])(?:{_KOREAN_MERGED}|(?:는|세요|시|십).*$)", ["다", "\u11af다"]),
            Rule(f"\u1167{_KOREAN_AFTER_A_VOWEL}", ["\u1175다"]),
            Rule(f"\u116f{_KOREAN_AFTER_A_VOWEL}", ["\u116e다"]),
            Rule(f"\u116a{_KOREAN_AFTER_A_VOWEL}", ["\u1169다"]),
            Rule(f"([\u1161\u1165\u1162]){_KOREAN_AFTER_A_VOWEL}", [r"\1다", "\u1173다"]),
        )
    ],
    has_syllable_blocks=True,
    has_optional_spaces=True,
)
_GERMAN = Grammar(
    citation_words="zu sich der die das ein eine",
    # The dictionary lists these as words of their own: "Makros", "entfernt", "gewählten".
    loose_inflections=[Rule("(?<=.{3}[aiouy])s$"), Rule("^(?:ge)?(.{4,}?)e?t(?:e[mnrs]?)?$", [r"\1en"])],
    is_compounding=True,
    has_separable_verbs=True,
    has_capital_nouns=True,
    infinitive="[a-zäöü].+e[lr]?n",
    participle=".+t",
    agreeing_endings=("", "e", "er", "es", "en", "em"),
    false_nouns="auf aus bei ein ent für hin her mit ver vor zer dar kon pro sub",
)
_ENGLISH = Grammar(
    citation_words="to a an the",
    clitics=[Rule("(?<=.)'[sd]$")],
    contractions=[
        Rule("^won't$", ["will not"]),
        Rule("^shan't$", ["shall not"]),
        Rule("^can't$", ["can not"]),
        Rule("^ain't$", ["is not"]),
        Rule("(?<=.)n't$", [" not"]),
        *(Rule(f"(?<=.)'{short}$", [f" {word}"]) for short, word in [("ll", "will"), ("re", "are"), ("ve", "have")]),
        Rule("^i'm$", ["i am"]),
    ],
    has_title_case=True,
    acronyms="WHO IT AIDS SAD ACT PIN RAM",
)
_FRENCH = Grammar(
    citation_words="se s le la les l un une",
    clitics=[Rule("(?i)^(?:[cdjlmst]|(?:lors|puis|quoi)?qu)'")],
    contractions=[Rule("^n'", ["ne "]), Rule("^jusqu'", ["jusque "])],
    infinitive=".+(?:er|ir|[dt]re)",
    participle=".+[éiu]",
    agreeing_endings=("", "e", "s", "es"),
)
_IBERIAN = Grammar(infinitive=".+[aei]r(?:se)?", participle=".+[ai]d", agreeing_endings=("o", "a", "os", "as"))
_EAST_SLAVIC_NAMES = [
    Rule("(?<=..[бвгджзклмнпрстфхцчшщ])(?:ом|ым)$", is_sure=True),
    Rule("(?<=..[бвгджзклмнпрстфхцчшщ])[ауе]$", ["", "а"]),
    Rule("(?<=...)(?:ы|ой)$", ["а"]),
    Rule("(?<=...)(?:и|ю|е[йм]?|я)$", ["я", "й", "ь", "а"]),
    Rule("(?<=..[сц]к)(?:ого|ому|им)$", ["ий"], is_sure=True),
]
_COMPOUNDING, _PREFIXING = Grammar(is_compounding=True), Grammar(is_prefixing=True)
_UNINFLECTED, _PLAIN = Grammar(is_uninflected=True), Grammar()
_CZECH = Grammar(movable_adjective="[ýáéí]")
_SERBO_CROATIAN = Grammar(movable_adjective="(?:n|sk|čk)[iao]", library_code="sr")

LANGUAGES = {
    "af": replace(_COMPOUNDING, has_separable_verbs=True),
    "ar": _ARABIC,
    "az": Grammar(has_dotless_i=True),
    "bn": _BENGALI,
    "ca": Grammar(citation_words="el la els les l un una", clitics=[Rule("(?i)^[dlms]'")]),
    "da": replace(_COMPOUNDING, citation_words="at en et"),
    "de": _GERMAN,
    "en": _ENGLISH,
    "es": replace(_IBERIAN, citation_words="el la los las un una"),
    "fi": _FINNISH,
    "fr": _FRENCH,
    "he": _HEBREW,
    "hi": _HINDI,
    "hu": _HUNGARIAN,
    "is": replace(_COMPOUNDING, citation_words="að"),
    "it": Grammar(
        citation_words="il lo la l i gli le un una",
        clitics=[Rule("(?i)^(?:[cdl]|un|(?:d[ae]|a|ne|su)ll)'")],
        infinitive=".+[aei]re",
        participle=".+[aiu]t",
        agreeing_endings=("o", "a", "i", "e"),
    ),
    "ja": replace(_UNINFLECTED, needs_sudachi=True),
    "kn": _KANNADA,
    "ko": _KOREAN,
    "lb": replace(_GERMAN, citation_words="", loose_inflections=()),
    "mr": _MARATHI,
    "nl": replace(_COMPOUNDING, citation_words="te zich de het een", has_separable_verbs=True),
    "nn": replace(_COMPOUNDING, citation_words="å ein ei eit", library_code="no"),
    "pl": Grammar(movable_adjective="[^aeiou]y|[kg]i|(?:ow|n)[ae]|[sc]k(?:a|ie)"),
    "pt": replace(_IBERIAN, citation_words="o os as um uma"),
    "ro": Grammar(citation_words="a"),
    "ru": Grammar(
        movable_adjective="[ыио]й|ая|[оы]е",
        infinitive=".+[аеиыя]ть(?:ся)?",
        participle=".+(?:нн|ем|т)",
        agreeing_endings=("ый", "ая", "ое", "ые", "ого", "ой", "ую", "ому", "ым", "ом", "ых", "ыми"),
        optional_letter=("ё", "е"),
        name_endings=_EAST_SLAVIC_NAMES,
    ),
    "sv": replace(_COMPOUNDING, citation_words="att en ett"),
    "sw": _SWAHILI,
    "ta": _TAMIL,
    "te": _TELUGU,
    "tr": Grammar(has_dotless_i=True, clitics=[Rule("(?<=..)'.+$")]),
    "uk": Grammar(movable_adjective="[иі]й|(?:н|ов|ськ)[ае]", name_endings=_EAST_SLAVIC_NAMES),
    "ur": _URDU,
    **dict.fromkeys(("nb", "no"), replace(_COMPOUNDING, citation_words="å en ei et", library_code="no")),
    **dict.fromkeys(("cs", "sk"), _CZECH),
    **dict.fromkeys(("bs", "hr", "sr"), _SERBO_CROATIAN),
    **dict.fromkeys(("xh", "zu"), _NGUNI),
    **dict.fromkeys(("et", "fo", "fy"), _COMPOUNDING),
    **dict.fromkeys(("lg", "ln", "ny", "rn", "rw", "sn", "st", "tn"), _PREFIXING),
    **dict.fromkeys(("km", "lo", "my", "th", "vi", "yo", "zh"), _UNINFLECTED),
}


# By role: the definite article, the indefinite one, "of" and "not".
_GRAMMAR_WORDS = {
    "ca": ("el la els les", "un una", "de del dels", "no"),
    "de": ("die der das den dem", "ein eine einen einem einer", "von vom", "nicht"),
    "en": ("the", "a an", "of", "not"),
    "es": ("el la los las", "un una", "de del", "no"),
    "fr": ("le la les", "un une", "de du des", "pas ne"),
    "it": ("il la le i gli lo", "un una uno", "di del della dei delle", "non"),
    "nl": ("de het", "een", "van", "niet"),
    "pl": ("", "", "", "nie"),
    "pt": ("o os as", "um uma", "de do da dos das", "não"),
    "ru": ("", "", "", "не"),
    "uk": ("", "", "", "не"),
}


def grammar_words(code: str) -> list[list[str]]:
    """Returns the words of each role, the commonest first. Their vectors say little of what they mean."""
    return [words.split() for words in _GRAMMAR_WORDS.get(code, ())]


def grammar_of(code: str) -> Grammar:
    return LANGUAGES.get(code, _PLAIN)
