"""Scores memories in languages that write much onto a word, and fits `UNKNOWN_FORMS` of `alignment/weights.py`.

The memories are LibreOffice's longer interface strings (MPL-2.0), and the gold terms its short ones. ROOT is a folder
into which Debian's packages `libreoffice-l10n-LANG` were unpacked with `dpkg -x`.
"""

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import polib
from scipy.optimize import minimize
from scipy.special import log_expit

from benchmarks.harness import print_header, print_row
from benchmarks.memories import SURE, letters
from benchmarks.memory_rules import aligned
from wordbridge.alignment import weights
from wordbridge.analysis import analyzer, languages
from wordbridge.analysis.tokens import cleaned

LANGUAGES = ("ar", "he", "hi", "ta", "te", "kn", "ml", "bn", "mr", "ko", "zu", "xh")
SEGMENTS, LEAST_WORDS, TERM_WORDS, TERMS = 4000, 5, 3, 400


def memory_and_gold(root, code):
    """A gold term is in two segments, and the middle letters of its translation are opposite a third of them."""
    pairs, listed = {}, defaultdict(set)
    for path in sorted((root / "usr/lib/libreoffice/program/resource" / code).rglob("*.mo")):
        for entry in polib.mofile(str(path)):
            source, target = (cleaned(re.sub(r"\([_~]\w\)|[_~]", "", one)) for one in (entry.msgid, entry.msgstr))
            term, translation = (one.strip(":：.… ").lower() for one in (source, target))
            if target in ("", source):
                continue
            if len(source.split()) >= LEAST_WORDS:
                pairs[source] = target
            elif re.fullmatch(r"[a-z][a-z -]{2,}", term) and term.count(" ") < TERM_WORDS:
                listed[term].add(translation)
    pairs = random.Random(0).sample(list(pairs.items()), min(SEGMENTS, len(pairs)))
    searched = [(f" {' '.join(re.findall('[a-z]+', source.lower()))} ", letters(target)) for source, target in pairs]
    gold = {}
    for term, translations in sorted(listed.items()):
        spaced = f" {term.replace('-', ' ')} "
        opposite = [target for source, target in searched if spaced in source]
        uses = max(sum(all(middle(word) in one for word in own.split()) for one in opposite) for own in translations)
        if len(opposite) > 1 and 3 * uses >= len(opposite):
            gold[term] = set(map(letters, translations))
    return pairs, dict(list(gold.items())[:: max(1, len(gold) // TERMS)])


def middle(word):
    word = letters(word)
    return word[len(word) // 4 : len(word) - len(word) // 4]


def first_answers(pairs, gold, code):
    """Returns each term's first rendering, or None, with whether it is right."""
    bitext = aligned(pairs, code)
    phrases = (bitext.phrase(0, term) for term in gold)
    firsts = [next(iter(phrase.renderings()), None) if phrase else None for phrase in phrases]
    return [(one, bool(one) and letters(one.text) in right) for one, right in zip(firsts, gold.values(), strict=True)]


def figures(answers):
    is_right, is_sure = np.array([(right, bool(one) and one.confidence >= SURE) for one, right in answers]).T
    return [f"{100 * one.mean():.1f}" if len(one) else "" for one in (is_right, is_sure, is_right[is_sure])]


def fit_offsets(answers):
    """Short interface strings are a noisy gold list in every language. A constant takes that up, and is dropped."""
    answers = [(one.cues, right) for one, right in answers if one]
    odds = np.array([sum(weight * cues[name] for name, weight in weights.CONFIDENCE.items()) for cues, _ in answers])
    values = np.array([[cues[name] for name in (*weights.UNKNOWN_FORMS, "constant")] for cues, _ in answers])
    signs = np.array([1 if right else -1 for _, right in answers])
    fitted = minimize(lambda offsets: -log_expit(signs * (odds + values @ offsets)).sum(), np.zeros(values.shape[1]))
    return dict(zip(weights.UNKNOWN_FORMS, fitted.x.round(2).tolist(), strict=False))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    root, every = parser.parse_args().root, []
    print_header(
        "language", "terms", "P@1", f"confidence of {SURE} or more", "of those, right", "P@1 without its rules"
    )
    for code in LANGUAGES:
        pairs, gold = memory_and_gold(root, code)
        with_rules = first_answers(pairs, gold, code)
        languages.LANGUAGES.pop(code, None)
        analyzer._shared.cache_clear()
        without = first_answers(pairs, gold, code)
        print_row(code, len(gold), *figures(with_rules), figures(without)[0])
        every += with_rules + without
    print(f"\nUNKNOWN_FORMS = {fit_offsets(every)}")


if __name__ == "__main__":
    main()
