"""The work of the glossary's requests that may be large."""

from collections.abc import Iterator

import orjson

from wordbridge.formats.dictionaries import Reading, read_columns
from wordbridge.formats.tables import TableFile
from wordbridge.glossary.database import Glossary
from wordbridge.glossary.exporting import exported_together
from wordbridge.glossary.importing import ImportOptions, import_file
from wordbridge.glossary.multilingual_import import import_together
from wordbridge.store.home import target_names
from wordbridge.translate.catalog import Catalog


def import_glossary(
    catalog: Catalog, src: str, tgt: str, author: str, name: str, encoding: str, options: ImportOptions, body: bytes
) -> Iterator[bytes]:
    file = TableFile(name, body, encoding, served=True)
    yield orjson.dumps(import_file(Glossary.open_or_begin(catalog.store, src, tgt, author), file, options))


def import_glossaries(
    catalog: Catalog, src: str, tgt: str, author: str, name: str, encoding: str, options: ImportOptions, body: bytes
) -> Iterator[bytes]:
    glossaries = [Glossary.open_or_begin(catalog.store, src, one, author) for one in target_names(tgt)]
    yield orjson.dumps({"targets": import_together(glossaries, TableFile(name, body, encoding, served=True), options)})


def list_columns(
    catalog: Catalog, src: str, tgt: str, name: str, encoding: str, reading: Reading, body: bytes
) -> Iterator[bytes]:
    yield orjson.dumps({"columns": read_columns(TableFile(name, body, encoding, served=True), src, tgt, reading)})


def export_glossary(catalog: Catalog, src: str, tgt: str, form: str) -> Iterator[bytes]:
    return exported_together([Glossary.open(catalog.store, src, one) for one in target_names(tgt)], form)
