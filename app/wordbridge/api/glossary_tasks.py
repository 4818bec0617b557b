"""The work of the glossary's requests that may be large."""

from collections.abc import Iterator

import orjson

from wordbridge.formats.tables import TableFile
from wordbridge.glossary import exchange
from wordbridge.glossary.database import Glossary
from wordbridge.progress import Noting
from wordbridge.translate.catalog import Catalog


def import_glossary(
    catalog: Catalog, src: str, tgt: str, name: str, encoding: str, dry_run: bool, body: bytes
) -> Iterator[bytes]:
    progress, file = Noting(), TableFile(name, body, encoding, served=True)
    change = exchange.import_file(Glossary.open(catalog.store, src, tgt), file, dry_run, progress)
    yield orjson.dumps({"change": change, "notes": progress.notes})


def export_glossary(catalog: Catalog, src: str, tgt: str, form: str) -> Iterator[bytes]:
    return exchange.exported(Glossary.open(catalog.store, src, tgt), form)
