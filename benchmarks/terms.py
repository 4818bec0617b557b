"""Which terms are listed: the share of distinct, real terms among the first 100 and 500. A name counts as wrong.

TERMS holds FIELD.LANG.zip with a field's documents, and FIELD.LANG.tsv with all the terms and names in them.
Each field is scored
with weights that are fitted on the others. `--fit` prints those of all fields, for `texts/termhood.py`.
"""

import argparse
import re
import tempfile
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from simplemma import lemmatize
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from benchmarks.harness import print_header, print_row
from wordbridge import limits
from wordbridge.flows.machine import Machine
from wordbridge.flows.reading import Cap, open_documents
from wordbridge.flows.terms import keep_documents, term_encoder
from wordbridge.progress import SILENT
from wordbridge.sources.documents import Given
from wordbridge.term_kinds import TERM
from wordbridge.texts.termhood import Encode, TextAnalysis
from wordbridge.texts.terms import CorpusTerms

DEPTHS, NAME_LABEL = (100, 500), "Named_Entity"
# Most candidates occur once, but most of a list's head is frequent, so a candidate weighs by its count up to this.
FULL_COUNT = 8


@cache
def key_of(term: str, code: str) -> str:
    """Returns what all forms and spellings of a term have in common."""
    lemmas = "".join(lemmatize(word, code) for word in re.findall(r"\w+", term.lower()))
    return "".join(one for one in unicodedata.normalize("NFC", lemmas).lower() if unicodedata.category(one)[0] in "LMN")


@dataclass
class Labelled:
    """One field in one language. `features` and `labels` have a row for each candidate."""

    field: str
    gold: set[str]
    analysis: TextAnalysis
    names: list[str]
    features: np.ndarray
    labels: np.ndarray

    @classmethod
    def read(cls, path: Path, scratch: Path, has_general: bool) -> "Labelled":
        field, code = path.stem.split(".")
        (folder := scratch / path.stem / "language").mkdir(parents=True)
        with open_documents(code, folder.parent, SILENT, Cap()) as documents:
            corpus = keep_documents(code, documents.read([Given(path, path.name)]), folder, SILENT)
        lines = path.with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
        labelled = [(key_of(term, code), label) for term, label in (line.split("\t") for line in lines)]
        gold, names = {key for key, label in labelled if label != NAME_LABEL}, {key for key, _ in labelled}
        analysis = TextAnalysis.of(corpus, has_general)
        members = analysis.candidates.forms.words[analysis.candidates.commonest].tolist()
        keys = ("".join(key_of(corpus.words[word], code) for word in row if word >= 0) for row in members)
        # One rule ranks the names too, but a name that would be listed as a term is wrong.
        labels = [key in (gold if kind == TERM else names) for key, kind in zip(keys, analysis.kinds, strict=True)]
        features = dict(analysis.features())
        return cls(field, gold, analysis, list(features), np.stack(list(features.values()), 1), np.array(labels))

    @property
    def weights(self) -> np.ndarray:
        candidates = self.analysis.candidates
        return np.minimum(candidates.counts, FULL_COUNT) ** 0.7 * ~candidates.is_open

    def scores(self, weights: np.ndarray, bias: float) -> np.ndarray:
        return np.where(self.analysis.candidates.is_open, -np.inf, self.features @ weights + bias)

    def precisions(self, scores: np.ndarray) -> list[float]:
        """Scores the list that the product would print."""
        terms, unfound, hits = CorpusTerms.of(self.analysis, scores, limits.TEXT_TERMS), set(self.gold), []
        for row in terms.listed[terms.kinds[terms.listed] == TERM][: max(DEPTHS)].tolist():
            key = key_of(terms.spellings[row], self.analysis.corpus.code)
            hits.append(key in unfound)
            unfound.discard(key)
        return [100 * sum(hits[:depth]) / depth for depth in DEPTHS]


def regress(features: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float]:
    scaler = StandardScaler().fit(features, sample_weight=weights)
    model = LogisticRegression(C=0.02, solver="newton-cholesky").fit(scaler.transform(features), labels, weights)
    slopes = model.coef_[0] / scaler.scale_
    return slopes, float(model.intercept_[0] - slopes @ scaler.mean_)


def fit(texts: list[Labelled]) -> tuple[np.ndarray, float]:
    return regress(
        *(np.concatenate([getattr(one, name) for one in texts]) for name in ("features", "labels", "weights"))
    )


def fit_encoder(texts: list[Labelled], rule: tuple[np.ndarray, float], encode: Encode) -> float:
    """Returns the weight of the encoder's likeness beside the rule's own score."""
    features, labels = [], []
    for one in texts:
        scores = one.scores(*rule)
        best, likeness = one.analysis.likeness(scores, encode)
        features.append(np.stack([scores[best], likeness], 1))
        labels.append(one.labels[best])
    (of_score, of_likeness), _ = regress(np.vstack(features), np.concatenate(labels), np.ones(sum(map(len, labels))))
    return of_likeness / of_score


def remembering(encode: Encode) -> Encode:
    known: dict[str, np.ndarray] = {}

    def encoded(texts: list[str]) -> np.ndarray:
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, encode(new), strict=True))
        return np.stack([known[text] for text in texts])

    return encoded


def cross_validate(texts: list[Labelled], scored: list[Labelled], encode: Encode | None) -> None:
    print_header("field", "language", *(f"first {depth}" for depth in DEPTHS))
    rows = []
    for field in sorted({one.field for one in texts}):
        others = [one for one in texts if one.field != field]
        rule = fit(others)
        weight = fit_encoder(others, rule, encode) if encode else 0.0
        for one in (one for one in scored if one.field == field):
            scores = one.scores(*rule)
            if encode:
                best, likeness = one.analysis.likeness(scores, encode)
                scores[best] += weight * likeness
            rows.append(one.precisions(scores))
            print_row(field, one.analysis.corpus.code, *(f"{value:.0f}" for value in rows[-1]))
    print_row("mean", "", *(f"{value:.1f}" for value in np.mean(rows, 0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("terms", type=Path)
    parser.add_argument("--fit", action="store_true", help="also print the weights")
    parser.add_argument("--encoder", action="store_true", help="also score with the encoder")
    parser.add_argument("--unlisted", action="store_true", help="also score as if wordfreq lacked the languages")
    args = parser.parse_args()
    paths = sorted(args.terms.glob("*.zip"))
    encode = term_encoder(Machine() if args.encoder else None, SILENT)
    encode = encode and remembering(encode)
    with tempfile.TemporaryDirectory() as scratch:
        texts = [Labelled.read(path, Path(scratch), True) for path in paths]
        cross_validate(texts, texts, None)
        if encode:
            cross_validate(texts, texts, encode)
        if args.unlisted:
            cross_validate(texts, [Labelled.read(path, Path(scratch, "unlisted"), False) for path in paths], None)
        if args.fit:
            rule = fit(texts)
            print(f"\nBIAS = {rule[1]:.3f}\nWEIGHTS = {{")
            print(
                *(f'    "{name}": {weight:.3f},' for name, weight in zip(texts[0].names, rule[0], strict=True)),
                sep="\n",
            )
            print("}" + (f"\nENCODER_WEIGHT = {fit_encoder(texts, rule, encode):.3f}" if encode else ""))


if __name__ == "__main__":
    main()
