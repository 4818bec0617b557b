"""The role that each route needs. A route that is not named here needs a key."""

from typing import Literal

from starlette.routing import compile_path

# Each role may do all that the roles before it may do.
# A `keyless` caller has no key, but is on this machine or calls a public server.
Need = Literal["anyone", "keyless", "reader", "reviewer", "manager", "owner"]
RANKS: dict[Need, int] = {"anyone": 0, "keyless": 1, "reader": 2, "reviewer": 3, "manager": 4, "owner": 5}

_ROUTES: dict[Need, list[str]] = {
    "anyone": [
        *("GET /", "GET /projects/{name}", "GET /docs", "GET /openapi.json", "GET /static/{file:path}"),
        *("GET /health", "GET /ready", "GET /access"),
    ],
    # Without a key, these routes get the `PublicCatalog`, which opens nothing that was made from documents.
    "keyless": [
        *("GET /translate", "POST /induce", "POST /dictionary", "POST /exports", "POST /word-lists"),
        *("GET /neighbors", "GET /neighborhoods", "GET /neighborhoods/{id}", "GET /projection", "GET /completions"),
        *("GET /expand", "POST /annotate", "POST /check", "POST /check/texts", "POST /check/file", "POST /read"),
        "POST /check/report",
        *("GET /pairs", "GET /pairs/{src}/{tgt}", "GET /languages", "GET /spaces", "GET /metrics"),
    ],
    "reader": ["POST /terms", "POST /consistency/file"],
    "reviewer": [
        "POST /glossary",
        "POST /glossary/undo",
        "POST /glossary/import",
        "POST /glossaries/import",
        "POST /glossary/columns",
        "POST /check/dismissals",
    ],
    "owner": [
        *("GET /projects", "POST /projects", "DELETE /projects/{name}"),
        *("GET /keys", "POST /keys", "DELETE /keys/{name}"),
    ],
}
_NEEDS = {tuple(route.split()): need for need, routes in _ROUTES.items() for route in routes}
_PATTERNS = [(method, compile_path(path)[0], need) for (method, path), need in _NEEDS.items() if "{" in path]


def need_of(method: str, path: str) -> Need:
    """Returns the lowest role that may send a request. `path` is without a project's prefix."""
    if need := _NEEDS.get((method, path)):
        return need
    for own_method, pattern, need in _PATTERNS:
        if method == own_method and pattern.fullmatch(path):
            return need
    return "reader" if method in ("GET", "OPTIONS") else "manager"
