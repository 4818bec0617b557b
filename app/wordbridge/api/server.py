"""Runs the application under uvicorn."""

import os
import socket
import tempfile
from contextlib import ExitStack
from ipaddress import ip_network

import uvicorn

from wordbridge import logs
from wordbridge.api.config import CONFIG_VARIABLE, ServerConfig, is_loopback
from wordbridge.errors import ConflictError, InputError, UnavailableError

SHUTDOWN_SECONDS = 20
SHORT_KEY = 16


def check_config(config: ServerConfig) -> None:
    """Says in one line what would otherwise fail in every worker."""
    if config.redis_url and config.redis_url == config.queue_url:
        raise InputError("the cache evicts keys, so the queue needs a Redis of its own; give two different addresses")
    for url in filter(None, (config.redis_url, config.queue_url)):
        from wordbridge.jobs.redis_client import connect

        connect(url, None)
    for proxy in config.trusted_proxies:
        try:
            ip_network("::/0" if proxy == "*" else proxy)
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
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise ConflictError(f"cannot listen on {host}:{port} ({reason}); choose another --port or --host") from None


def _warn_of_weak_access(config: ServerConfig) -> None:
    if any(len(key) < SHORT_KEY for key in config.read_keys + config.write_keys):
        logs.write(
            "warning",
            f"a key is short enough to be guessed; use at least {SHORT_KEY} characters. Only commas part keys",
        )
    if is_loopback(config.host) and not (config.read_keys or config.write_keys):
        logs.write(
            "warning",
            "no key is set, so every caller on this machine may write. Behind a reverse proxy that may be everyone: "
            "a proxy needs WORDBRIDGE_WRITE_KEY",
        )


def serve(config: ServerConfig, port: int, workers: int) -> None:
    logs.configure()
    _warn_of_weak_access(config)
    proxies = config.trusted_proxies or os.environ.get("FORWARDED_ALLOW_IPS", "").split(",")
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
            forwarded_allow_ips=["127.0.0.0/8", "::1", *filter(None, map(str.strip, proxies))]
            if "*" not in proxies
            else "*",
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
