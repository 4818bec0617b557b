"""Describes a set of values that will grow, so that the next value breaks no generated client."""

from typing import Any, get_args

from pydantic import WithJsonSchema


def open_set(known: Any) -> WithJsonSchema:
    """Returns the schema of a string, which lists the values of a `Literal` but allows others."""
    return WithJsonSchema({"type": "string", "x-extensible-enum": list(get_args(known))})
