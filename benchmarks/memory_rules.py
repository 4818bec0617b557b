"""Fits the three rules of `alignment/weights.py`, prints them, and scores them on each language when it is held out.

They are fitted on LibreOffice's help and interface (MPL-2.0), in languages other than that of the reported `office`
memory. ROOT is a folder into which Debian's packages `libreoffice-help-en-us`, `libreoffice-help-LANG` and
`libreoffice-l10n-LANG` were unpacked with `dpkg -x`.
"""

import argparse
import random
import re
import tempfile
from collections import defaultdict
from pathlib import Path
from pprint import pprint

import numpy as np
import polib
from scipy.optimize import minimize
from selectolax.lexbor import LexborHTMLParser
from sklearn.linear_model import LogisticRegression

from benchmarks.harness import print_header, print_row
from wordbridge.alignment import weights
from wordbridge.alignment.bitext import Bitext
from wordbridge.alignment.phrases import rule_scores
from wordbridge.alignment.words import align_words
from wordbridge.analysis.tokens import cleaned
from wordbridge.flows.memories.linking import text_of
from wordbridge.flows.memories.segment_pairs import find_pairs
from wordbridge.flows.terms import keep_documents
from wordbridge.progress import SILENT
from wordbridge.sources.documents.walking import Paragraph, ReadDocument
from wordbridge.store import corpus as kept
from wordbridge.store.files import save_array
from wordbridge.texts.words import WordStatistics

LANGUAGES = {"fr": "fr", "ru": "ru", "zh": "zh-CN", "fi": "fi", "ja": "ja", "tr": "tr", "pl": "pl"}
SEGMENTS, LEAST_WORDS, TERM_WORDS = 4000, 7, 4


def memory(root, code):
    """Returns the translated paragraphs of pages drawn at random."""

    def paragraphs(page):
        nodes = LexborHTMLParser(page.read_text(encoding="utf-8")).css("p[id]")
        return {node.attributes["id"]: cleaned(node.text()) for node in nodes}

    folder, pairs = root / "usr/share/libreoffice/help", {}
    pages = sorted((folder / "en-US/text").rglob("*.html"))
    for page in random.Random(code).sample(pages, len(pages)):
        translated = paragraphs(folder / LANGUAGES[code] / page.relative_to(folder / "en-US"))
        for key, source in paragraphs(page).items():
            if translated.get(key, "") not in ("", source) and len(source.split()) >= LEAST_WORDS:
                pairs[source] = translated[key]
        if len(pairs) >= SEGMENTS:
            break
    return list(pairs.items())


def corpus_of(segments, code, scratch):
    """Returns a language's corpus, without the terms and vectors that adding it would make."""
    folder = Path(tempfile.mkdtemp(dir=scratch), "language")
    folder.mkdir()
    units = (Paragraph(text, "memory", number) for number, text in enumerate(segments, 1))
    corpus = keep_documents(code, [ReadDocument("memory", "", units)], folder, SILENT)
    words = WordStatistics.of(corpus)
    save_array(corpus.folder / kept.LEMMA_OF, words.lemma_rows())
    save_array(corpus.folder / kept.IS_FUNCTION, words.is_function)
    return kept.CorpusFiles(corpus.folder)


def aligned(pairs, code):
    codes = "en", code
    with tempfile.TemporaryDirectory() as scratch:
        corpora = [corpus_of([pair[side] for pair in pairs], codes[side], scratch) for side in (0, 1)]
        found = find_pairs(corpora, SILENT)
        texts = [text_of(corpora[side], found.ids[:, side], codes[side]) for side in (0, 1)]
    return Bitext.of(texts, align_words(*texts), found.provenance, codes)


def gold_terms(root, code, bitext):
    """Returns interface strings whose translation stands opposite a third of their segments, and half the words."""
    listed, gold, target = defaultdict(set), defaultdict(dict), bitext.sides[1].text
    for path in (root / "usr/lib/libreoffice/program/resource" / LANGUAGES[code].replace("-", "_")).rglob("*.mo"):
        for entry in polib.mofile(str(path)):
            both = (re.sub(r"\([_~]\w\)|[_~]", "", one) for one in (entry.msgid, entry.msgstr))
            term, translation = (cleaned(one).strip(":：.… ").lower() for one in both)
            if re.fullmatch(r"[a-z][a-z -]{2,}", term) and term.count(" ") < TERM_WORDS and translation != term:
                listed[term].add(translation)
    for number, (term, translations) in enumerate(sorted(listed.items())):
        phrase = bitext.phrase(0, term) if " " in term or number % 2 else None
        segments = np.unique(phrase.segments[phrase.occurrences.is_exact]) if phrase else []
        for translation in translations if len(segments) else ():
            starts, lengths, _ = target.find(translation, bitext.lemmatizer(1))
            if 3 * np.isin(segments, target.segments_at(starts)).sum() >= len(segments):
                gold[term][letters(translation)] = tuple(target.families_at(starts[0] + np.arange(lengths[0])).tolist())
    return [(bitext.phrase(0, term), right) for term, right in gold.items()]


def letters(text):
    return "".join(filter(str.isalnum, text.lower()))


def lists_of(gold):
    """Returns the examples of the rule for spans and of that for forms: features, and which candidates are right."""
    spans, forms = [], []
    for phrase, right in gold:
        families, features = phrase.candidates()
        is_right = np.array([one in right.values() for one in families])
        if is_right.any():
            spans.append((features, is_right))
            best = families[np.where(is_right, features["share"], -1).argmax()]
            written, features = phrase.forms(best, phrase.opposite(best, must_be_linked=False))
            forms.append((features, np.array([letters(one) in right for one in written])))
    return spans, [one for one in forms if one[1].any() and not one[1].all()]


def fit_rule(examples, penalty):
    """Returns the weights under which a softmax over each list gives the right candidates the most."""
    names = list(examples[0][0])
    values = np.vstack([np.column_stack([features[name] for name in names]) for features, _ in examples])
    is_right = np.concatenate([right for _, right in examples])
    owners = np.repeat(np.arange(len(examples)), [len(right) for _, right in examples])

    def loss(rule):
        chances = np.exp((values @ rule).clip(-80, 80))
        every, right = np.bincount(owners, chances), np.bincount(owners, chances * is_right)
        slope = (chances / every[owners] - chances * is_right / right[owners]) @ values
        return np.log(every / right).sum() + penalty * rule @ rule, slope + 2 * penalty * rule

    rule = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, rule.round(2).tolist(), strict=True))


def accuracy(examples, rule):
    return (
        f"{100 * np.mean([right[rule_scores(features, rule).argmax()] for features, right in examples]):.1f}"
        if examples
        else ""
    )


def fit_confidence(gold):
    found = [(one, right) for phrase, right in gold for one in phrase.renderings()[:2]]
    names = list(weights.CONFIDENCE)
    cues, is_right = (
        [[one.cues[name] for name in names] for one, _ in found],
        [letters(one.text) in right for one, right in found],
    )
    fitted = LogisticRegression(fit_intercept=False, max_iter=500).fit(cues, is_right)
    return dict(zip(names, fitted.coef_[0].round(2).tolist(), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    root = parser.parse_args().root
    gold = {code: gold_terms(root, code, aligned(memory(root, code), code)) for code in LANGUAGES}
    lists = {code: lists_of(own) for code, own in gold.items()}

    def rules(left_out=None):
        spans, forms = (
            [one for code, own in lists.items() if code != left_out for one in own[kind]] for kind in (0, 1)
        )
        return fit_rule(spans, 5), fit_rule(forms, 1)

    print_header("held out", "terms", "right span, where proposed", "right form, where there is a choice")
    for code, own in lists.items():
        print_row(code, len(gold[code]), *map(accuracy, own, rules(code)))
    weights.SPANS, weights.FORMS = rules()
    weights.CONFIDENCE = fit_confidence([one for own in gold.values() for one in own[::3]])
    for name in ("SPANS", "FORMS", "CONFIDENCE"):
        print(f"\n{name} = ", end="")
        pprint(getattr(weights, name), sort_dicts=False)


if __name__ == "__main__":
    main()
