"""Scores first answers for words as they stand in sentences, with their capitals and punctuation.

SENTENCES is a table, which may be compressed, with a header and a column for each language. An answer is right if the
translator used each of its words in that sentence, in any form. So the figures only compare versions of the product.
"""

import argparse
import re
from functools import cache
from pathlib import Path

from simplemma import lemmatize
from xopen import xopen

from benchmarks.harness import print_header, print_row
from wordbridge.translate import Translator


def words_of(text):
    return re.findall(r"\w+", text.lower().replace("ё", "е"))


@cache
def forms(word, language):
    return {word, *(lemmatize(one, language).lower().replace("ё", "е") for one in (word, word.capitalize()))}


def share_right(translator, pairs, target, guess):
    asked = [(word, translation) for sentence, translation in pairs for word in sentence.split() if words_of(word)]
    answers = translator.induce(list(dict(asked)), 1, guess=guess)
    firsts = {one.word: words_of(one.translations[0].word) for one in answers if one.translations}
    used = {text: set().union(*(forms(word, target) for word in words_of(text))) for _, text in pairs}
    right = [word in firsts and all(forms(one, target) & used[text] for one in firsts[word]) for word, text in asked]
    return round(100 * sum(right) / len(right), 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("directions", nargs="+", help="Such as fr-en.")
    parser.add_argument("--home", help="A store in which the pairs are trained.")
    arguments = parser.parse_args()
    with xopen(arguments.sentences, encoding="utf-8") as file:
        header, *rows = (line.rstrip("\n").split("\t") for line in file)
    print_header("direction", "by default", "with `guess`")
    for direction in arguments.directions:
        source, target = direction.split("-")
        pairs = [(row[header.index(source)], row[header.index(target)]) for row in rows]
        translator = Translator.open(source, target, arguments.home)
        print_row(direction, *(share_right(translator, pairs, target, guess) for guess in (False, True)))


if __name__ == "__main__":
    main()
