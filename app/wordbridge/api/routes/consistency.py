"""The terms and segments that are translated in several ways."""

import tempfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Annotated

import orjson
from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from wordbridge import limits
from wordbridge.api.parameters import FILE_BODY, Encoding, Label, Source, Target
from wordbridge.api.problems import documented
from wordbridge.api.responses import JSON
from wordbridge.api.service import service_of
from wordbridge.flows.memories.requests import Extraction
from wordbridge.memory.report import Inconsistency
from wordbridge.progress import Noting
from wordbridge.translate.catalog import Catalog
from wordbridge.translate.consistency import inconsistencies

router = APIRouter(tags=["texts"], responses=documented(400, 409, 413))

Examples = Annotated[int, Query(ge=0, le=100, description="How many segments to give for each variant.")]


class ConsistencyReport(BaseModel):
    inconsistencies: list[Inconsistency] = Field(description="The terms and then the segments, the most harmful first.")
    notes: list[str]


@router.get("/consistency", response_model=ConsistencyReport)
async def consistency(
    request: Request, src: Source, tgt: Target, examples: Examples = limits.VARIANT_EXAMPLES
) -> Response:
    """The terms and the identical segments that the pair's memory translates in several ways."""
    return await service_of(request).bulk_pool.respond(request, report_on_memory, (src, tgt, examples), JSON)


@router.post("/consistency/file", response_model=ConsistencyReport, openapi_extra=FILE_BODY)
async def consistency_of_file(
    request: Request,
    src: Source,
    tgt: Target,
    name: Label = "the file",
    encoding: Encoding = "utf-8",
    examples: Examples = limits.VARIANT_EXAMPLES,
) -> Response:
    """The same for a bilingual file, or a zip of them. The name's ending tells its kind. Nothing is kept."""
    arguments = src, tgt, name, encoding, examples
    return await service_of(request).bulk_pool.respond(request, report_on_file, arguments, JSON, with_body=True)


def report_on_memory(catalog: Catalog, src: str, tgt: str, examples: int) -> Iterator[bytes]:
    yield orjson.dumps({"inconsistencies": inconsistencies(catalog.direction(src, tgt), examples), "notes": []})


def report_on_file(
    catalog: Catalog, src: str, tgt: str, name: str, encoding: str, examples: int, body: bytes
) -> Iterator[bytes]:
    from wordbridge.flows.memories.consistency import inconsistencies_in_files
    from wordbridge.sources.documents import Given

    progress = Noting()
    with tempfile.TemporaryDirectory(prefix="wordbridge-") as scratch:
        (sent := Path(scratch, "sent")).write_bytes(body)
        given = Given(sent, PurePosixPath(name).name, encoding)
        files = Extraction(src, tgt, files=[given], max_bytes=limits.SERVED_TABLE_BYTES)
        found = inconsistencies_in_files(files, examples, progress)
    yield orjson.dumps({"inconsistencies": found, "notes": progress.notes})
