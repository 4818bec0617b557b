"""Responses that depend only on a version."""

from typing import Any

import orjson
from fastapi import Request, Response

from wordbridge.store.vocabulary import Vocabulary

NOT_MODIFIED: dict[int | str, dict[str, Any]] = {
    304: {"description": "The version in `If-None-Match` is still served."}
}


def json_response(content: object, headers: dict[str, str] | None = None) -> Response:
    """Skips pydantic, which would take longer than the lookup. The tests hold the two to one shape."""
    return Response(orjson.dumps(content), headers=headers, media_type="application/json")


def versioned(request: Request, version: str, content: dict[str, object]) -> Response:
    headers = {"etag": f'"{version}"', "cache-control": "no-cache"}
    if headers["etag"] in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    content["version"] = version
    return json_response(content, headers)


def matched(word: str, vocabulary: Vocabulary, row: int | None) -> dict[str, object]:
    if row is None:
        return {"word": word, "matched": None, "status": "unknown"}
    return {"word": word, "matched": vocabulary[row], "status": "ok"}
