"""Puts the FastAPI application together."""

import json
import os
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.staticfiles import StaticFiles

from wordbridge import logs
from wordbridge.api import problems, schemas
from wordbridge.api.config import CONFIG_VARIABLE, ServerConfig
from wordbridge.api.garbage import collect_rarely
from wordbridge.api.gate import Gate
from wordbridge.api.needs import Need, need_of
from wordbridge.api.routes import (
    bulk,
    consistency,
    exploring,
    glossary,
    jobs,
    operations,
    pages,
    projects,
    review,
    store,
    texts,
    translating,
)
from wordbridge.api.service import Service
from wordbridge.api.strict_query import refuse_unused_parameters

_SECURITY: dict[Need, list[dict[str, list[str]]]] = {"anyone": [], "keyless": [{}, {"key": []}]}


class _Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """Adds what the gate, the error handlers and the bulk processes do, which FastAPI cannot see."""
        schema = super().openapi()
        schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        schema["components"]["schemas"]["ExportEntry"] = schemas.ExportEntry.model_json_schema()
        for path, methods in schema["paths"].items():
            for method, operation in methods.items():
                operation["security"] = _SECURITY.get(need_of(method.upper(), path), [{"key": []}])
                for status, response in operation["responses"].items():
                    if int(status) >= 400 and "content" in response:
                        response["content"] = {problems.MEDIA_TYPE: next(iter(response["content"].values()))}
        return schema


def create_app(config: ServerConfig) -> FastAPI:
    service = Service(config)
    app = _Application(
        title="wordbridge",
        summary="Word translations from aligned word embeddings.",
        version=version("wordbridge"),
        docs_url=None,
        redoc_url=None,
        lifespan=service.running,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        separate_input_output_schemas=False,
        # Tracing would hold users' words, and looking for a collector takes a twentieth of a lookup.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.service, strict = service, [Depends(refuse_unused_parameters)]
    refusals = problems.documented(401, 404, 422, 429, 503)
    translating.add_route(app, strict, refusals)
    for routes in (bulk, texts, consistency, exploring, glossary, review, store, jobs, projects):
        app.include_router(routes.router, dependencies=strict, responses=refusals)
    app.include_router(operations.router, dependencies=strict, responses=problems.documented(401, 422, 429, 503))
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    problems.install(app)
    app.add_middleware(Gate, config=config, access=service.access)
    if config.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=config.cors_origins,
            allow_methods=["GET", "HEAD", "POST", "DELETE"],
            allow_headers=["authorization", "content-type", "if-none-match", "x-request-id"],
            expose_headers=["etag", "location", "retry-after", "x-request-id", "content-disposition"],
        )
    return app


def from_environment() -> FastAPI:
    """Creates the application from the configuration in the environment. Each uvicorn worker calls this."""
    logs.configure()
    app = create_app(ServerConfig.model_validate_json(os.environ[CONFIG_VARIABLE]))
    collect_rarely()
    return app


def openapi_text() -> str:
    return json.dumps(create_app(ServerConfig(home=Path())).openapi(), indent=2, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    sys.stdout.write(openapi_text())
