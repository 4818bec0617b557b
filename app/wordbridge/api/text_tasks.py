"""The work of the requests about whole texts."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

import orjson

from wordbridge import limits
from wordbridge.api import text_schemas as schemas
from wordbridge.budget import charge
from wordbridge.errors import TooLargeError
from wordbridge.formats.input_files import files_in
from wordbridge.progress import Noting
from wordbridge.terminology.findings import SegmentPair
from wordbridge.translate import Translator, segments
from wordbridge.translate.catalog import Catalog


def expand(catalog: Catalog, src: str, tgt: str, query: str) -> Iterator[bytes]:
    translator = Translator(catalog.direction(src, tgt), termbase=catalog.termbase(src, tgt))
    yield orjson.dumps(translator.expand(query))


def annotate(catalog: Catalog, body: schemas.AnnotateRequest) -> Iterator[bytes]:
    from wordbridge.flows.new_terms import new_terms

    termbase = catalog.termbase(body.src, body.tgt)
    yield b'{"terms":'
    yield from _json_array(termbase.latest().uses(body.text))
    if body.every_word:
        translator = Translator(catalog.direction(body.src, body.tgt), termbase=termbase)
        yield b',"words":'
        yield from _json_array(translator.annotate(body.text, every_word=True, k=body.k))
    if body.new_terms:
        yield b',"new_terms":' + orjson.dumps(new_terms(catalog, body.src, body.tgt, body.text, body.new_terms))
    yield b"}"


def list_terms(catalog: Catalog, body: schemas.TermsRequest) -> Iterator[bytes]:
    from wordbridge.flows.terms import terms_in_text

    progress = Noting()
    found = terms_in_text(body.lang, body.text, body.top, progress, body.kind)
    yield orjson.dumps({"terms": found, "notes": progress.notes})


def check_segments(catalog: Catalog, body: schemas.CheckRequest) -> Iterator[bytes]:
    pairs = ((one.source, one.target, one.id or str(number)) for number, one in enumerate(body.segments, 1))
    return _check_result(catalog, body.src, body.tgt, segments.of_pairs(pairs), Noting(), is_whole=False)


def check_texts(catalog: Catalog, body: schemas.CheckTextsRequest) -> Iterator[bytes]:
    catalog.termbase(body.src, body.tgt)
    source = segments.sentences_of_text(body.source, body.src)
    target = segments.sentences_of_text(body.target, body.tgt)
    if max(len(source), len(target)) > limits.SERVED_SENTENCES:
        raise TooLargeError(f"a text that is aligned may have at most {limits.SERVED_SENTENCES:,} sentences; split it")
    progress = Noting()
    return _check_result(catalog, body.src, body.tgt, segments.of_texts(source, target, progress), progress)


def check_file(catalog: Catalog, src: str, tgt: str, name: str, encoding: str, body: bytes) -> Iterator[bytes]:
    catalog.termbase(src, tgt)
    progress, files = Noting(), files_in(body, name, encoding, limits.SERVED_TABLE_BYTES)
    return _check_result(catalog, src, tgt, segments.of_files(files, name, src, tgt, progress), progress)


def read_document(catalog: Catalog, lang: str, name: str, encoding: str, body: bytes) -> Iterator[bytes]:
    from wordbridge.flows.reading import Cap, open_documents
    from wordbridge.sources.documents import Given

    progress, paragraphs, letters = Noting(), [], 0
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_documents(lang, Path(scratch), progress, Cap(), limits.SERVED_TABLE_BYTES) as documents,
    ):
        (sent := Path(scratch, "sent")).write_bytes(body)
        for paragraph in documents.paragraphs([Given(sent, PurePosixPath(name).name, encoding)]):
            paragraphs.append(paragraph.text)
            if (letters := letters + len(paragraph.text) + 1) > limits.SERVED_TEXT_LETTERS:
                raise TooLargeError(f"{name}: more than {limits.SERVED_TEXT_LETTERS:,} characters of text; split it")
    yield orjson.dumps({"text": "\n".join(paragraphs), "notes": progress.notes})


def write_report(catalog: Catalog, body: schemas.ReportRequest) -> Iterator[bytes]:
    from wordbridge.terminology.reports import workbook

    return workbook(map(dict, body.findings), body.terms, has_files=any(one.file for one in body.findings))


def _check_result(
    catalog: Catalog, src: str, tgt: str, pairs: Iterable[SegmentPair], progress: Noting, is_whole: bool = True
) -> Iterator[bytes]:
    """Yields a check's result as JSON. With `is_whole`, a text or a file that is no translation is refused."""
    check = catalog.termbase(src, tgt).new_check()
    yield b'{"findings":'
    yield from _json_array(check.findings(pairs))
    if is_whole and (fault := check.fault()):
        raise fault
    yield b',"dismissed":'
    yield from _json_array(check.dismissed)
    counts = {"checked": check.checked, "untranslated": check.untranslated, "uses": check.uses}
    lists = {"terms": check.terms, "unmatched": check.unmatched, "notes": [*progress.notes, *check.warnings]}
    yield b"," + orjson.dumps(counts | lists)[1:]


def _json_array(items: Iterable[object]) -> Iterator[bytes]:
    """Yields a JSON array, and limits its size. Each finding repeats its segment, so an answer can be very large."""
    size = 0
    yield b"["
    for item in items:
        piece = orjson.dumps(item)
        charge("translations", len(piece) // 1000)
        yield b"," + piece if size else piece
        if (size := size + len(piece)) > limits.FINDINGS_BYTES:
            raise TooLargeError(f"the answer would have more than {limits.FINDINGS_BYTES:,} bytes; send less at a time")
    yield b"]"
