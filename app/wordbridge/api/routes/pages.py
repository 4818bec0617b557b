"""The web page and the API's documentation. Both load nothing from elsewhere."""

import mimetypes
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse, RedirectResponse

from wordbridge.api.parameters import Name

router = APIRouter(include_in_schema=False)

STATIC = Path(__file__).parent.parent / "static"
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; style-src 'self'"
)

# On Windows the types come from the registry, where scripts are often plain text. A browser would refuse them.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


@router.get("/")
def page() -> FileResponse:
    return _html("index.html", _POLICY)


@router.get("/projects/{name}")
def page_without_its_slash(name: Name) -> RedirectResponse:
    return RedirectResponse(f"./{name}/")


@router.get("/docs")
def documentation() -> FileResponse:
    return _html("docs.html", f"{_POLICY} 'unsafe-inline'")  # Swagger UI styles its elements inline.


def _html(name: str, policy: str) -> FileResponse:
    return FileResponse(STATIC / name, headers={"content-security-policy": policy, "cache-control": "no-cache"})
