"""Turns every error into an RFC 9457 problem."""

import json
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import Field
from starlette.exceptions import HTTPException

from wordbridge import errors
from wordbridge.jobs.records import Cause
from wordbridge.store.home import NAME_PATTERN, NAME_RULE

MEDIA_TYPE = "application/problem+json"

# Python 3.13 renamed these, and a client must see the same whichever Python the server has.
_TITLES = {413: "Request Entity Too Large", 422: "Unprocessable Entity"}
_STATUSES: dict[type[Exception], int] = {
    errors.KeyNeededError: 401,
    errors.RoleError: 403,
    errors.TooLargeError: 413,
    errors.InputError: 422,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.BusyError: 429,
    errors.WordbridgeError: 503,
}
_CODES = {404: "not-found", 405: "method-not-allowed", 413: "too-large"}


class Problem(Cause):
    type: str = "about:blank"
    title: str = Field(examples=["Not Found"])
    status: int = Field(examples=[404])
    detail: str = Field(examples=["no pair en/de (the store has: en/ru); make it with POST /jobs/train"])


def _title(status: int) -> str:
    return _TITLES.get(status) or HTTPStatus(status).phrase


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem, "description": _title(status)} for status in statuses}


def problem(status: int, error: errors.WordbridgeError, headers: Mapping[str, str] | None = None) -> Response:
    content = {"type": "about:blank", "title": _title(status), "status": status, "detail": error.over_http}
    content |= {"code": error.code, "reason": error.message, "parameters": error.parameters}
    # Escaped to ASCII, so that not even a lone surrogate in a message can fail.
    return Response(json.dumps(content), status, headers, MEDIA_TYPE)


def as_problem(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        code = _CODES.get(error.status_code, errors.InputError.code)
        return problem(error.status_code, errors.WordbridgeError(error.detail, code=code), error.headers)
    if isinstance(error, RequestValidationError):
        error = _invalid(error.errors()[:5])
    if isinstance(error, OSError):
        error = errors.unusable_store(error)
    assert isinstance(error, errors.WordbridgeError)
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    if isinstance(error, errors.BusyError):
        return problem(status, error, {"Retry-After": str(error.retry_after)})
    return problem(status, error, {"WWW-Authenticate": "Bearer"} if status == 401 else None)


def _invalid(faults: Sequence[Any]) -> errors.InputError:
    """Returns an error with only the places and reasons. FastAPI's own handler echoes the input, and fails on NaN."""
    places = [[str(part)[:40] for part in fault["loc"]] for fault in faults]
    reasons = list(map(_reason, faults))
    message = "; ".join(f"{'.'.join(place)}: {reason}" for place, reason in zip(places, reasons, strict=True))
    place, name = [*places[0], ""][:2]
    return errors.InputError(message, code="invalid-parameter", place=place, name=name, rule=reasons[0])


def _reason(fault: Any) -> str:
    if fault["type"] != "string_pattern_mismatch":
        return fault["msg"].removeprefix("Value error, ")
    if NAME_PATTERN in fault["ctx"]["pattern"]:
        return f"this is not a language name; {NAME_RULE}"
    return "this is not of the form that /docs describes"


def install(app: FastAPI) -> None:
    async def handle(request: Request, error: Exception) -> Response:
        return as_problem(error)

    for kind in (HTTPException, RequestValidationError, errors.WordbridgeError, OSError):
        app.add_exception_handler(kind, handle)
