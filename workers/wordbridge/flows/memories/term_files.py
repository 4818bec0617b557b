"""Writes the file of terms that `extract` delivers, for one target language or for several."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from wordbridge.analysis.matching import fold
from wordbridge.flows.inducing import Export, WordsToTranslate
from wordbridge.flows.memories.requests import ExtractOptions
from wordbridge.flows.selection import Selection
from wordbridge.flows.term_sheets import term_rows
from wordbridge.formats import tbx
from wordbridge.formats.exports import Entry, model_concept
from wordbridge.formats.term_sheets import joint_term_sheet
from wordbridge.formats.writers import Output
from wordbridge.progress import Progress
from wordbridge.translate.pair_direction import PairDirection

# A workbook shows a term's other candidates beside it. Any other format gets the first answer alone.
WORKBOOK_ANSWERS = 4


def term_selection(form: str) -> Selection:
    """Returns which translations each extracted term gets in a file of this format."""
    return Selection(k=WORKBOOK_ANSWERS if form == "xlsx" else 1, guess=True, distinct=True)


def term_file(
    directions: Sequence[PairDirection], options: ExtractOptions, form: str, scratch: Path, progress: Progress
) -> list[bytes]:
    """Returns the file's pieces. The directions have one source language, and each is asked for the same terms."""
    lists = [
        WordsToTranslate.chosen(direction, None, options.top, terms=True, only_new=options.only_new, kind=options.kind)
        for direction in directions
    ]
    if len(directions) == 1:
        return list(
            Export(*directions[0].names, form, scratch=scratch).pieces(lists[0], term_selection(form), progress)
        )
    ignored = {fold(term) for direction in directions for term in direction.overrides.ignored}
    terms = _merged([words.listed for words in lists], ignored)[: options.top]
    if form == "xlsx":
        terms += _merged([words.names_and_code for words in lists], ignored.union(map(fold, terms)))
    asked = {words.direction.names[1]: WordsToTranslate(words.direction, (), terms) for words in lists}
    output = Output(directions[0].names[0], ",".join(asked), scratch=scratch)
    entries = {target: list(_entries(words, form, progress)) for target, words in asked.items()}
    if form in tbx.EDITIONS:
        return list(tbx.termbase(_concepts(terms, entries, output.source), tbx.EDITIONS[form], [output.source, *asked]))
    rows = {target: term_rows(asked[target].direction, own) for target, own in entries.items()}
    return list(joint_term_sheet(terms, rows, output, form))


def _merged(lists: Sequence[Sequence[str]], left_out: set[str]) -> list[str]:
    """Ranks the terms of several lists by the sum of their reciprocal ranks. `left_out` is folded."""
    scores, spellings = dict[str, float](), dict[str, Counter[str]]()
    for terms in lists:
        for rank, term in enumerate(terms, 1):
            if (key := fold(term)) not in left_out:
                scores[key] = scores.get(key, 0.0) + 1 / rank
                spellings.setdefault(key, Counter())[term] += 1
    return [spellings[key].most_common(1)[0][0] for key in sorted(scores, key=lambda key: -scores[key])]


def _entries(words: WordsToTranslate, form: str, progress: Progress) -> Iterator[Entry]:
    """Yields the translations under the terms as they were asked, since a pair may spell one in another way."""
    spellings = {fold(term): term for term in words.listed}
    for entry in Export(*words.direction.names, form).entries(words, term_selection(form), progress):
        yield entry._replace(source=spellings.get(fold(entry.source), entry.source))


def _concepts(terms: list[str], entries: Mapping[str, list[Entry]], source: str) -> Iterator[tbx.Concept]:
    by_term: dict[str, dict[str, list[Entry]]] = {term: {} for term in terms}
    for target, own in entries.items():
        for entry in own:
            by_term.setdefault(entry.source, {}).setdefault(target, []).append(entry)
    return (model_concept(own, source) for own in by_term.values() if own)
