"""`check` on real memories, beside plain matching of the exact words; and the speed of `annotate`.

MEMORIES holds health.en-LANG.tmx.xz, and its term list health.en-LANG.tsv.
"""

import argparse
import json
import lzma
import random
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import regex

from benchmarks.harness import print_header, print_row
from wordbridge.terminology.checking import Check
from wordbridge.terminology.findings import SegmentPair
from wordbridge.terminology.termbase import Termbase, TermbaseEntry

READ_USES = 200
# For each language, the numbers of the sampled uses whose translation has none of the listed ones, in any form.
# They are model-labelled, from what --show prints, and without the check's verdicts.
LABELS = Path(__file__).with_name("checks_labels.json")


class Use(NamedTuple):
    term: str
    source: str
    target: str
    last: int  # The place of its last letter in the source.


def read_memory(folder: Path, language: str) -> tuple[dict[str, list[str]], list[list[str]]]:
    listed = defaultdict(list)
    for line in (folder / f"health.en-{language}.tsv").read_text().splitlines():
        term, translation = line.split("\t")
        listed[term].append(translation)
    units = ElementTree.fromstring(lzma.decompress((folder / f"health.en-{language}.tmx.xz").read_bytes())).iter("tu")
    return listed, [["".join(side.itertext()) for side in unit.iter("seg")] for unit in units]


def uses_of(listed: dict[str, list[str]], pairs: list[list[str]]) -> list[Use]:
    """Finds the terms by their exact words, longest first, so that the sample owes nothing to the matcher."""
    terms = "|".join(map(regex.escape, sorted(listed, key=len, reverse=True)))
    pattern = regex.compile(rf"(?<![\w-])(?:{terms})(?![\w-])")
    uses = []
    for source, target in pairs:
        ends = {found[0]: found.end() - 1 for found in pattern.finditer(source.lower())}
        uses += [Use(term, source, target, last) for term, last in ends.items()]
    return uses


def has_exactly(text: str, translation: str, language: str) -> bool:
    edge = "" if language == "zh" else r"\b"
    return bool(regex.search(f"{edge}{regex.escape(translation)}{edge}", text.lower().replace("’", "'")))


def replaced(text: str, translations: list[str], language: str, replacement: str) -> str:
    """Replaces everything that begins like one of the translations, word by word."""
    start = r"\b\w{0,4}?" if language == "ar" else r"\b"  # Arabic writes "and", "with" and "the" in front.
    for translation in sorted(translations, key=len, reverse=True):
        words = [regex.escape(word[: max(3, len(word) - 2)]) + r"\w*" for word in regex.findall(r"\w+", translation)]
        pattern = regex.escape(translation) if language == "zh" else start + r"\W+".join(words)
        text = regex.sub(pattern, replacement, text, flags=regex.IGNORECASE)
    return text


def problems(termbase: Termbase, use: Use) -> set[str]:
    """Returns what is reported of the term that the check finds in this place."""
    terms = [
        one.term
        for one in termbase.annotate(use.source)
        if one.start <= use.last and use.last - len(use.term) < one.end
    ][-1:]
    findings = Check(termbase).findings([SegmentPair(1, "", use.source, use.target or "…")])
    return {one.problem for one in findings if one.term in terms}


def share(count: int, total: int) -> str:
    return f"{100 * count / total:.1f}% ({count:,} of {total:,})"


def measure(folder: Path, language: str, show: bool) -> None:
    listed, pairs = read_memory(folder, language)
    uses = uses_of(listed, pairs)
    sample = random.Random(0).sample(uses, READ_USES)
    if show:
        for number, use in enumerate(sample):
            print(number, "|".join(listed[use.term]), "::", use.target)
        return
    # Each term's rejected translation is a listed one of another term, which the segment does not have.
    draw, everything = random.Random(1), sorted({one for own in listed.values() for one in own if ":" not in one})
    rejected = {term: draw.choice([one for one in everything if one not in own]) for term, own in listed.items()}
    approved = [TermbaseEntry(term, one, "approved") for term, own in listed.items() for one in own]
    termbase = Termbase(approved, "en", language)
    strict = Termbase(
        [*approved, *(TermbaseEntry(term, one, "rejected") for term, one in rejected.items())], "en", language
    )

    def is_plainly_right(use: Use) -> bool:
        return any(has_exactly(use.target, one, language) for one in listed[use.term])

    absent = set(json.loads(LABELS.read_text())[language])
    right = [use for number, use in enumerate(sample) if number not in absent]
    wrong = [sample[number] for number in absent]
    deleted = [use._replace(target=replaced(use.target, listed[use.term], language, "")) for use in uses]
    changed = [place for place, use in enumerate(uses) if use != deleted[place]]
    deleted = [deleted[place] for place in changed]
    swapped = [
        use._replace(target=replaced(use.target, listed[use.term], language, rejected[use.term]))
        for use in (uses[place] for place in changed)
    ]
    reported = [problems(strict, use) for use in swapped]
    print_row(
        f"en-{language}",
        "`check`",
        share(sum(bool(problems(termbase, use)) for use in right), len(right)),
        share(sum(bool(problems(termbase, use)) for use in wrong), len(wrong)),
        share(sum(bool(problems(termbase, use)) for use in deleted), len(deleted)),
        share(sum(map(bool, reported)), len(swapped)),
        share(sum("forbidden" in one for one in reported), len(swapped)),
    )
    print_row(
        "",
        "exact words",
        *(share(sum(not is_plainly_right(use) for use in some), len(some)) for some in (right, wrong, deleted)),
        "",
        share(sum(has_exactly(use.target, rejected[use.term], language) for use in swapped), len(swapped)),
    )


def speed(folder: Path) -> None:
    """The glossaries are words and phrases of the text itself, and then others that are made of its words."""
    text = "\n".join(source for source, _ in read_memory(folder, "fr")[1])
    words, draw = regex.findall(r"[a-z]+", text.lower()), random.Random(0)
    vocabulary, terms = sorted(set(words)), dict[str, None]()
    while len(terms) < 100_000:
        start, length = draw.randrange(len(words)), draw.randint(1, 3)
        phrase = words[start : start + length] if draw.random() < 0.1 else draw.choices(vocabulary, k=length + 1)
        terms[" ".join(phrase)] = None
    print_header("entries", "to start", "words", "uses", "words a second: first text", "later", "four times the text")
    for count in (100_000, 10_000, 1000):
        started = time.process_time()
        termbase = Termbase([TermbaseEntry(term, "x", "approved") for term in list(terms)[:count]], "en", "fr")
        times = [time.process_time()]
        for one in (text, text, text * 4):
            found = termbase.annotate(one)
            times.append(time.process_time())
        size = len(text.split())
        rates = (f"{size * n / (times[at + 1] - times[at]):,.0f}" for at, n in enumerate((1, 1, 4)))
        print_row(f"{count:,}", f"{times[0] - started:.1f} s", f"{size:,}", f"{len(found) // 4:,}", *rates)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memories", type=Path)
    parser.add_argument("--languages", nargs="*", default=["fr", "ru", "zh", "sw", "ar", "ta", "hi"])
    parser.add_argument("--show", action="store_true", help="print the sampled uses, to be read and labelled")
    parser.add_argument("--speed", action="store_true", help="also time annotate, in CPU seconds")
    args = parser.parse_args()
    if args.speed:
        speed(args.memories)
    if not args.show:
        print_header(
            "pair", "by", "false alarms", "other translations reported", "deleted", "replaced", "as `forbidden`"
        )
    for language in args.languages:
        measure(args.memories, language, args.show)


if __name__ == "__main__":
    main()
