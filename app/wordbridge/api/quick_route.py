"""A route class for the hottest path."""

from collections.abc import Callable, Coroutine
from typing import Any
from urllib.parse import unquote_plus

from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import ConfigDict, ValidationError, validate_call


class QuickRoute(APIRoute):
    """A quicker route for an async endpoint that takes the request and query parameters, and returns a Response.

    One pydantic call checks all the parameters, where FastAPI makes several calls for each. What
    fails that check goes the usual way, and so gets the usual error.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        usual = super().get_route_handler()
        checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))(self.endpoint)

        async def handle(request: Request) -> Response:
            # `parse_qsl` would take a tenth of the request's time.
            pairs = [one.partition("=") for one in request.scope["query_string"].decode("latin-1").split("&")]
            if len(query := {name: unquote_plus(value) for name, _, value in pairs}) < len(pairs):
                return await usual(request)
            try:
                return await checked(request, **query)
            except ValidationError:
                return await usual(request)

        return handle
