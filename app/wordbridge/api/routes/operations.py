"""Probes and metrics."""

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST

from wordbridge.api import schemas
from wordbridge.api.access import Rights, caller_of
from wordbridge.api.metrics import exposition
from wordbridge.api.service import service_of
from wordbridge.errors import UnavailableError

router = APIRouter(tags=["operations"])


@router.get("/health")
async def health() -> schemas.Health:
    """The process is alive."""
    return schemas.Health()


@router.get("/ready")
async def ready(request: Request) -> schemas.Readiness:
    """The store can be read, so lookups can be answered. The cache and the queue are not needed for that."""
    service = service_of(request)
    if service.store_error:
        raise UnavailableError(f"the store cannot be read: {service.store_error}")
    return schemas.Readiness(pairs=service.catalogs.default.served.count_pairs())


@router.get("/access")
async def access(request: Request) -> Rights:
    """What the caller may do with the key that it sent, or with none."""
    return caller_of(request).rights()


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(request: Request) -> PlainTextResponse:
    """Prometheus metrics, summed over the server's processes."""
    service = service_of(request)
    return PlainTextResponse(
        exposition(service.config.metrics_folder, service.turns, service.runner), media_type=CONTENT_TYPE_LATEST
    )
