"""Lists a text's own terms that the glossary lacks, with the model's suggestions."""

from collections.abc import Iterator

from wordbridge import limits
from wordbridge.analysis.codes import language_code
from wordbridge.formats import writers
from wordbridge.progress import SILENT, Progress
from wordbridge.terminology.findings import NewTerm
from wordbridge.terminology.matcher import Matcher
from wordbridge.translate import Translator
from wordbridge.translate.catalog import Catalog

SUGGESTIONS = 3
_TABLES: dict[str, writers.TableWriter] = {".csv": writers.comma_separated, ".xlsx": writers.workbook}


def new_terms(catalog: Catalog, src: str, tgt: str, text: str, top: int, progress: Progress = SILENT) -> list[NewTerm]:
    """Returns the text's terms that the glossary lacks, the likeliest first.

    Words that the user has marked as not terms are left out too.
    """
    from wordbridge.flows.terms import terms_in_text

    direction, known = catalog.direction(src, tgt), catalog.termbase(src, tgt).latest().matcher
    ignored = Matcher(list(direction.overrides.ignored), src)

    def is_new(term: str) -> bool:
        matches = (match for matcher in (known, ignored) for match in matcher.find(term))
        is_whole = (start == 0 and end == len(term) for start, end, _ in matches)
        return len(term) <= limits.WORD_LENGTH and not any(is_whole) and direction.overrides.of(term) is None

    terms = terms_in_text(language_code(src), text, limits.TEXT_TERMS, progress)
    found = [one for one in terms if is_new(one.term)][:top]
    answers = Translator(direction).induce([one.term for one in found], SUGGESTIONS, guess=direction.can_guess)
    return [
        NewTerm(
            one.term,
            one.count,
            [entry.word for entry in answer.translations],
            [entry.confidence for entry in answer.translations],
        )
        for one, answer in zip(found, answers, strict=True)
    ]


def word_list(terms: list[NewTerm], src: str, tgt: str, suffix: str) -> Iterator[bytes]:
    """Yields a table that Review takes as a word list. The file's ending says which kind."""
    rows = ((one.term, one.count, "; ".join(one.suggestions), _confidences(one)) for one in terms)
    write = _TABLES.get(suffix.lower(), writers.tab_separated)
    return write(("term", "count", "suggestions", "confidences"), rows, writers.Output(src, tgt))


def _confidences(term: NewTerm) -> str:
    if all(one is None for one in term.confidences):
        return ""
    return "; ".join("?" if one is None else f"{one:.2f}" for one in term.confidences)
