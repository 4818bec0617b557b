"""Refuses a query parameter that a route would otherwise ignore."""

from typing import Any, get_args, get_origin

from fastapi import Request
from fastapi.routing import APIRoute

from wordbridge.errors import InputError


async def refuse_unused_parameters(request: Request) -> None:
    """Raises for an unknown or a repeated query parameter. Every route of the API depends on this."""
    query = request.query_params
    known = _parameters(request.scope["route"]) if query else {}
    for name in query:
        if name not in known:
            raise InputError(
                f"this route has no query parameter {name[:40]!r}; it takes {', '.join(known) or 'none'}",
                code="unknown-parameter",
                name=name[:40],
            )
        if not known[name] and len(query.getlist(name)) > 1:
            raise InputError(f"the query parameter {name} is given twice", code="invalid-parameter", name=name)


def _parameters(route: APIRoute) -> dict[str, bool]:
    """Returns the query parameters of a route and its dependencies, and whether they may be repeated."""
    dependants = route.dependant, *route.dependant.dependencies
    return {
        one.alias: _is_a_list(one.field_info.annotation) for dependant in dependants for one in dependant.query_params
    }


def _is_a_list(kind: Any) -> bool:
    return get_origin(kind) is list or any(map(_is_a_list, get_args(kind)))
