"""Runs the application under uvicorn."""

import os
import socket
import tempfile
from contextlib import ExitStack

import uvicorn

from wordbridge import logs
from wordbridge.api.config import CONFIG_VARIABLE, ServerConfig
from wordbridge.errors import ConflictError, InputError, UnavailableError

SHUTDOWN_SECONDS = 20


def check_config(config: ServerConfig) -> None:
    """Says in one line what would otherwise fail in every worker."""
    if config.redis_url and config.redis_url == config.queue_url:
        raise InputError("the cache evicts keys, so the queue needs a Redis of its own; give two different addresses")
    for url in filter(None, (config.redis_url, config.queue_url)):
        from wordbridge.jobs.redis_client import connect

        connect(url, None)
    if config.gpu_indexes:
        from wordbridge.retrieval.index import gpu_count

        if not gpu_count():
            raise UnavailableError("--gpu-indexes needs faiss-gpu and a GPU; see `wordbridge doctor`")


def check_address(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise ConflictError(f"cannot listen on {host}:{port} ({reason}); choose another --port or --host") from None


def serve(config: ServerConfig, port: int, workers: int) -> None:
    logs.configure()
    # Search threads that spin while they wait would starve the event loop.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ[CONFIG_VARIABLE] = config.model_dump_json()
    with ExitStack() as cleanup:
        if workers > 1:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = cleanup.enter_context(tempfile.TemporaryDirectory())
        uvicorn.run(
            "wordbridge.api.application:from_environment",
            factory=True,
            host=config.host,
            port=port,
            workers=workers,
            access_log=False,
            log_config=None,
            ws="none",
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
