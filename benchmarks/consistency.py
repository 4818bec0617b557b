"""How many planted inconsistencies `consistency` finds.

FILE is bilingual, and TERMS has a term and its translation on each line. Where ten segments or more have both, the
translation is replaced in a third of them. A real word of the language stands in for the synonym: one that the file
lacks or, with `--in-use`, one that the file uses for something else. A term is found if it is reported with that word
among its variants.
"""

import argparse
import csv
import random
import re
import tempfile
from collections import Counter
from pathlib import Path

from wordfreq import top_n_list

from wordbridge import training
from wordbridge.analysis.analyzer import analyzer_for
from wordbridge.progress import SILENT
from wordbridge.translate import segments

LEAST_SEGMENTS, STEM_LETTERS = 10, 5


def as_word(text):
    return re.compile(rf"(?<![\w-]){re.escape(text)}(?![\w-])", re.IGNORECASE)


def stand_ins(pairs, language, in_use, chance):
    """Returns words in a random order: those that no segment has, or those with 3 to 30 uses."""
    uses = Counter(word for _, target in pairs for word in re.findall(r"\w+", target.lower()))
    stems = {word[:STEM_LETTERS] for word in uses}
    words = [word for word in top_n_list(language, 12_000)[500:] if word.isalpha() and len(word) > STEM_LETTERS]
    words = [word for word in words if (3 <= uses[word] <= 30 if in_use else word[:STEM_LETTERS] not in stems)]
    chance.shuffle(words)
    return words


def plant(pairs, terms, language, in_use):
    """Changes the pairs, and returns the word that was planted for each term."""
    chance, planted = random.Random(0), {}
    words, analyzer = stand_ins(pairs, language, in_use, chance), analyzer_for(language)
    for term, translation in terms:
        source, target = as_word(term), as_word(translation)
        places = [place for place, pair in enumerate(pairs) if source.search(pair[0]) and target.search(pair[1])]
        if term in planted or len(places) < LEAST_SEGMENTS:
            continue
        # Where nouns have a capital, a synonym has one if the translation has.
        capitals = sum(target.search(pairs[place][1])[0][0].isupper() for place in places)
        is_noun = analyzer.grammar.has_capital_nouns and 2 * capitals > len(places)
        for place, word in enumerate(words):
            written = word.capitalize() if is_noun else word
            if not analyzer.has_lemmas or analyzer.listed_lemma(written) == written:
                planted[term] = written
                del words[place]
                break
        else:
            raise SystemExit("there are more terms than words to plant; give fewer terms")
        for place in chance.sample(places, len(places) // 3):
            pairs[place] = pairs[place][0], target.sub(planted[term], pairs[place][1])
    return planted


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("src", "tgt", "file", "terms"):
        parser.add_argument(name)
    parser.add_argument("--in-use", action="store_true")
    given = parser.parse_args()
    file = segments.bilingual_file(Path(given.file), given.src, given.tgt, "utf-8")
    pairs = list(dict.fromkeys((one.source, one.target) for one in segments.of_file(file, SILENT) if one.target))
    terms = [
        line.split("\t")[:2] for line in Path(given.terms).read_text(encoding="utf-8").splitlines() if "\t" in line
    ]
    planted = plant(pairs, terms, given.tgt, given.in_use)
    with tempfile.TemporaryDirectory() as scratch:
        with (path := Path(scratch, "planted.csv")).open("w", encoding="utf-8", newline="") as table:
            csv.writer(table).writerows([(given.src, given.tgt), *pairs])
        found = training.consistency(given.src, given.tgt, path, examples=0)
    analyzer, missed = analyzer_for(given.src), []
    for term, word in planted.items():
        names = {term.lower(), *analyzer.dictionary_forms(term)}
        variants = [variant.target.lower() for one in found if one.source.lower() in names for variant in one.variants]
        if not any(word.lower()[:STEM_LETTERS] in variant for variant in variants):
            missed.append(f"{term} ({word})")
    right = len(planted) - len(missed)
    print(f"Found {right} of {len(planted)} terms ({right / len(planted):.0%}). Missed: {', '.join(missed) or 'none'}.")


if __name__ == "__main__":
    main()
