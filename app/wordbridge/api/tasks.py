"""The tasks of the requests that may be large. A small one runs in a thread, and a large one in a bulk process."""

import json
from collections.abc import Iterator

import orjson
from pydantic import ValidationError

from wordbridge import limits
from wordbridge.api import schemas
from wordbridge.budget import over_budget
from wordbridge.errors import InputError
from wordbridge.flows.inducing import Export, WordsToTranslate, induce_answers
from wordbridge.formats.exports import FORMATS
from wordbridge.formats.tables import TableFile
from wordbridge.formats.word_lists import read_words
from wordbridge.formats.writers import Output
from wordbridge.jobs.uploads import Uploads
from wordbridge.progress import Noting
from wordbridge.translate import Translator, review
from wordbridge.translate.catalog import Catalog
from wordbridge.translate.pair_direction import PairDirection

# A client that has gone is noticed between pieces.
PIECE_TRANSLATIONS = 5000


def chosen_words(catalog: Catalog, body: schemas.WordSelection) -> WordsToTranslate:
    """Returns the words that a request asks for. Refuses at once those that are past the stated limit."""
    top = body.top or (limits.BATCH_TRANSLATIONS // body.depth if body.terms else None)
    direction = catalog.direction(body.src, body.tgt)
    words = WordsToTranslate.chosen(
        direction, body.words, top, body.terms, body.unreviewed, body.only_new, body.headwords, body.kind
    )
    if len(words) > limits.BATCH_SEARCHES:
        if body.retrieval:
            raise over_budget("searches", limits.BATCH_SEARCHES)
        if (
            body.guess
            and len(words.listed) - sum(map(words.direction.source_words.has, words.listed)) > limits.BATCH_SEARCHES
        ):
            raise over_budget("guesses", limits.BATCH_SEARCHES)
    return words


def translate(catalog: Catalog, body: schemas.InduceRequest) -> Iterator[bytes]:
    words = chosen_words(catalog, body)
    translator = Translator(words.direction)
    options = body.options()
    del options["headwords"]
    answer = translator.translate(words.listed[0], **options, back_translations=body.back_translations)
    yield orjson.dumps({**vars(answer), **_about(words.direction)})


def induce(catalog: Catalog, body: schemas.InduceRequest) -> Iterator[bytes]:
    words, guessed = chosen_words(catalog, body), 0
    yield orjson.dumps(_about(words.direction))[:-1] + b',"results":['
    chunks = induce_answers(words, body, size=PIECE_TRANSLATIONS, back_translations=body.back_translations)
    for number, answers in enumerate(filter(None, chunks)):
        guessed += sum(answer.status == "guessed" for answer in answers) if body.guess else 0
        yield (b"," if number else b"") + orjson.dumps(answers)[1:-1]
    yield b'],"guessed":%d}' % guessed


class UnusualBodyError(Exception):
    """The body is not valid, or asks for what its sender may not have."""


def induce_unparsed(catalog: Catalog, is_reader: bool, sent: bytes) -> Iterator[bytes]:
    try:
        body = schemas.InduceRequest.model_validate(json.loads(sent))
    except (ValueError, RecursionError):
        raise UnusualBodyError from None
    if body.needs_a_key and not is_reader:
        raise UnusualBodyError
    return induce(catalog, body)


def make_dictionary(catalog: Catalog, body: schemas.DictionaryRequest, may_add_examples: bool) -> Iterator[bytes]:
    export = Export(body.src, body.tgt, body.format, body.unanswered, may_add_examples=may_add_examples)
    return export.pieces(chosen_words(catalog, body), body, size=PIECE_TRANSLATIONS)


def write_entries(catalog: Catalog, output: Output, form: str, body: bytes) -> Iterator[bytes]:
    try:
        entries = schemas.ENTRIES.validate_json(body)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"body.{'.'.join(str(part)[:40] for part in first['loc'])}: {first['msg']}") from None
    has_examples = any(entry.source_example or entry.target_example for entry in entries)
    return FORMATS[form].write((entry.as_entry() for entry in entries), output._replace(examples=has_examples))


def read_word_list(catalog: Catalog, src: str, tgt: str, encoding: str, body: bytes) -> Iterator[bytes]:
    progress, direction = Noting(), catalog.direction(src, tgt)
    words = read_words(
        TableFile("the word list", body, encoding, served=True), src, direction.source_words.has, progress
    )
    yield orjson.dumps({"words": words, "notes": progress.notes})


def next_to_review(
    catalog: Catalog,
    src: str,
    tgt: str,
    words: list[str] | None,
    word_list: str | None,
    portion: review.Portion,
    page: slice,
    k: int,
) -> Iterator[bytes]:
    direction = catalog.direction(src, tgt)
    if word_list:
        words = read_words(Uploads(catalog.store).table(word_list, served=True), src, direction.source_words.has)
    found = review.waiting(direction.own, words, page.stop, portion)
    answers = review.answers_to_judge(direction, found[page], k)
    yield orjson.dumps({**_about(direction), "waiting": None if words is None else len(found), "words": answers})


def _about(direction: PairDirection) -> dict[str, object]:
    return {"version": direction.version, "via": direction.via}
