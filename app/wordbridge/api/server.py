"""Runs the application under uvicorn."""

import os
import socket
import tempfile
from contextlib import ExitStack
from pathlib import Path

import uvicorn

from wordbridge import logs
from wordbridge.api.callers import Proxies
from wordbridge.api.config import CONFIG_VARIABLE, ServerConfig
from wordbridge.api.garbage import collect_rarely
from wordbridge.errors import ConflictError, InputError, UnavailableError
from wordbridge.projects.keys import SHORTEST_KEY

SHUTDOWN_SECONDS = 20


def check_config(config: ServerConfig) -> None:
    """Raises a short error for a configuration that would otherwise fail in every worker."""
    if any(len(key) < SHORTEST_KEY for key in config.read_keys + config.write_keys):
        raise InputError(
            f"a key under {SHORTEST_KEY} characters can be guessed, and commas part keys; make one with "
            "`openssl rand -hex 24`, or set none and let the server make its own"
        )
    if config.public and config.read_keys:
        raise InputError("--public opens lookups to all, and a read key closes them; leave out one of the two")
    if config.redis_url and config.redis_url == config.queue_url:
        raise InputError("the cache evicts keys, so the queue needs a Redis of its own; give two different addresses")
    for url in filter(None, (config.redis_url, config.queue_url)):
        from wordbridge.jobs.redis_client import connect

        connect(url, None)
    for proxy in config.trusted_proxies:
        try:
            Proxies([proxy])
        except ValueError:
            raise InputError(
                f"--trusted-proxy {proxy[:60]!r} is not an address or a network such as 10.0.0.0/8"
            ) from None
    if config.gpu_indexes:
        from wordbridge.retrieval.index import gpu_count

        if not gpu_count():
            raise UnavailableError("--gpu-indexes needs faiss-gpu and a GPU; see `wordbridge doctor`")


def check_address(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        # Python adds the address to the system's words.
        reason = str(error.strerror).partition(" (")[0] if error.errno and error.errno > 0 else "no such address"
        raise ConflictError(f"cannot listen on {host}:{port} ({reason}); choose another --port or --host") from None


def serve(config: ServerConfig, port: int, workers: int) -> None:
    logs.configure()
    collect_rarely()  # Before the routes are imported, which collections would slow.
    # Search threads that spin while they wait would starve the event loop.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    with ExitStack() as cleanup:
        if workers > 1:
            config.metrics_folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="wordbridge-")))
        os.environ[CONFIG_VARIABLE] = config.model_dump_json()
        uvicorn.run(
            "wordbridge.api.application:from_environment",
            factory=True,
            host=config.host,
            port=port,
            workers=workers,
            access_log=False,
            log_config=None,
            ws="none",
            proxy_headers=False,  # `Proxies` reads them.
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
