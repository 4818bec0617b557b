"""Turns every error into an RFC 9457 problem."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from wordbridge import errors

MEDIA_TYPE = "application/problem+json"

# Python 3.13 renamed these, and a client must see the same whichever Python the server has.
_TITLES = {413: "Request Entity Too Large", 422: "Unprocessable Entity"}
_STATUSES: dict[type[Exception], int] = {
    errors.TooLargeError: 413,
    errors.InputError: 422,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.BusyError: 429,
    errors.WordbridgeError: 503,
}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str = Field(examples=["Not Found"])
    status: int = Field(examples=[404])
    detail: str = Field(examples=["no pair en/de (the store has: en/ru); make it with `wordbridge train en de`"])


def _title(status: int) -> str:
    return _TITLES.get(status) or HTTPStatus(status).phrase


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem, "description": _title(status)} for status in statuses}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    content = {"type": "about:blank", "title": _title(status), "status": status, "detail": detail}
    # Escaped to ASCII, so that not even a lone surrogate in a message can fail.
    return Response(json.dumps(content), status, headers, MEDIA_TYPE)


def as_problem(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return problem(error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        # Places and reasons only: the stock handler echoes the input, and fails on NaN.
        reasons = (f"{'.'.join(str(part)[:40] for part in one['loc'])}: {one['msg']}" for one in error.errors()[:5])
        return problem(422, "; ".join(reasons))
    if isinstance(error, OSError):
        return problem(503, f"the store cannot be used: {error.strerror}")
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    waiting = {"Retry-After": str(error.retry_after)} if isinstance(error, errors.BusyError) else None
    return problem(status, str(error), waiting)


def install(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> Response:
        return as_problem(error)

    for kind in (HTTPException, RequestValidationError, errors.WordbridgeError, OSError):
        app.add_exception_handler(kind, handle)
