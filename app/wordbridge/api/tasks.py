"""The work of the requests that may be large. Each runs in a thread if it is small, and otherwise in a bulk process."""

from collections.abc import Iterator

import orjson
from pydantic import ValidationError

from wordbridge import limits
from wordbridge.api import schemas
from wordbridge.api.bulk_work import too_many_searches
from wordbridge.errors import InputError
from wordbridge.flows.inducing import Export, Words, induce_answers
from wordbridge.flows.selection import Selection
from wordbridge.formats.exports import FORMATS
from wordbridge.formats.tables import TableFile
from wordbridge.formats.word_lists import read_words
from wordbridge.formats.writers import Output
from wordbridge.jobs.uploads import Uploads
from wordbridge.progress import Noting
from wordbridge.translate import Translator, review
from wordbridge.translate.catalog import Catalog
from wordbridge.translate.routes import Route

# A client that has gone is noticed between pieces.
PIECE_TRANSLATIONS = 5000


def searches_needed(words: Words, selection: Selection, looks_back: bool) -> int:
    """A guess costs as much as a search, and so does each of its parts. Raises past the limit."""
    route, rule, searches = words.route, selection.retrieval, 0
    back = selection.k * route.reverse.searches(0, 1, rule) if looks_back or selection.mutual else 0
    for chunk in words.chunks(PIECE_TRANSLATIONS):
        for word, row in zip(chunk, map(route.source_words.find, chunk), strict=True):
            if row is None and selection.guess:
                searches += len(word.split())
            elif row is not None or rule:
                searches += route.searches(row or 0, selection.k, rule) + back
        if searches > limits.BATCH_SEARCHES:
            raise too_many_searches()
    return searches


def chosen_words(catalog: Catalog, body: schemas.WordSelection) -> Words:
    top = body.top or (limits.BATCH_TRANSLATIONS // body.k if body.terms else None)
    return Words.chosen(catalog.route(body.src, body.tgt), body.words, top, body.terms)


def translate(catalog: Catalog, body: schemas.InduceRequest) -> Iterator[bytes]:
    words = chosen_words(catalog, body)
    searches_needed(words, body, body.back_translations)
    answer = Translator(words.route).translate(
        words.listed[0],
        body.k,
        body.retrieval,
        back_translations=body.back_translations,
        guess=body.guess,
        distinct=body.distinct,
        examples=body.examples,
    )
    yield orjson.dumps({**vars(answer), **_about(words.route)})


def induce(catalog: Catalog, body: schemas.InduceRequest) -> Iterator[bytes]:
    words = chosen_words(catalog, body)
    searches_needed(words, body, body.back_translations)
    yield orjson.dumps(_about(words.route))[:-1] + b',"results":['
    chunks = induce_answers(words, body, size=PIECE_TRANSLATIONS, back_translations=body.back_translations)
    for number, answers in enumerate(filter(None, chunks)):
        yield b"," * bool(number) + orjson.dumps(answers)[1:-1]
    yield b"]}"


def make_dictionary(catalog: Catalog, body: schemas.DictionaryRequest) -> Iterator[bytes]:
    words = chosen_words(catalog, body)
    searches_needed(words, body, False)
    return Export(body.src, body.tgt, body.format, body.unanswered).pieces(words, body, size=PIECE_TRANSLATIONS)


def write_entries(catalog: Catalog, output: Output, form: str, body: bytes) -> Iterator[bytes]:
    try:
        entries = schemas.ENTRIES.validate_json(body)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"body.{'.'.join(str(part)[:40] for part in first['loc'])}: {first['msg']}") from None
    has_examples = any(entry.source_example or entry.target_example for entry in entries)
    return FORMATS[form].write((entry.as_entry() for entry in entries), output._replace(examples=has_examples))


def read_word_list(catalog: Catalog, src: str, tgt: str, encoding: str, body: bytes) -> Iterator[bytes]:
    progress, route = Noting(), catalog.route(src, tgt)
    words = read_words(TableFile("the word list", body, encoding, served=True), src, route.source_words.has, progress)
    yield orjson.dumps({"words": words, "notes": progress.notes})


def next_to_review(
    catalog: Catalog, src: str, tgt: str, words: list[str] | None, word_list: str | None, page: slice, k: int
) -> Iterator[bytes]:
    route = catalog.route(src, tgt)
    if word_list:
        words = read_words(Uploads(catalog.store).table(word_list, served=True), src, route.source_words.has)
    found = review.waiting(route, words, page.stop)
    answers = Translator(route).induce(found[page], k, guess=route.can_guess, examples=True)
    yield orjson.dumps({**_about(route), "waiting": None if words is None else len(found), "words": answers})


def _about(route: Route) -> dict[str, object]:
    return {"version": route.version, "via": route.via}
