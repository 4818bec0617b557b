"""Responses that several routes give."""

from typing import Any

import orjson
from fastapi import Request, Response

from wordbridge.api.parameters import BINARY
from wordbridge.formats.exports import FORMATS
from wordbridge.store.vocabulary import WordIndex

NOT_MODIFIED: dict[int | str, dict[str, Any]] = {
    304: {"description": "The version in `If-None-Match` is still served."}
}


FILE_RESPONSE: dict[int | str, dict[str, Any]] = {
    200: {"description": "The dictionary, in the format asked for.", "content": {"application/octet-stream": BINARY}}
}
JSON = {"content-type": "application/json"}


def json_response(content: object, headers: dict[str, str] | None = None) -> Response:
    """Returns JSON without pydantic, which would take longer than the lookup. Tests check it against the schemas."""
    return Response(orjson.dumps(content), headers=headers, media_type="application/json")


def tagged(tag: str) -> dict[str, str]:
    return {"etag": f'"{tag}"', "cache-control": "no-cache"}


def versioned(request: Request, version: str, content: dict[str, object], tag: str | None = None) -> Response:
    """Returns the content with its version and ETag, or 304 if the client has it already.

    Take `tag` before the answer is made: a change in between then only makes the client ask again.
    """
    headers, held = tagged(tag or version), request.headers.get("if-none-match", "")
    if headers["etag"] in held or held.strip() == "*":
        return Response(status_code=304, headers=headers)
    content["version"] = version
    return json_response(content, headers)


def download_headers(src: str, tgt: str, format_name: str, about: str = "") -> dict[str, str]:
    name = f"{src}-{tgt}{about}{FORMATS[format_name].suffix}"
    return {"content-type": "application/octet-stream", "content-disposition": f'attachment; filename="{name}"'}


def matched(word: str, vocabulary: WordIndex, row: int | None) -> dict[str, object]:
    if row is None:
        return {"word": word, "matched": None, "status": "unknown"}
    return {"word": word, "matched": vocabulary[row], "status": "ok"}
