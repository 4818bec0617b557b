"""Connects to Redis, for the queue and for the cache."""

from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from wordbridge.errors import InputError


def connect(url: str, timeout: float | None) -> Redis:
    """Without retries: by default redis-py blocks for up to a minute on a frozen server."""
    try:
        return Redis.from_url(
            url, socket_timeout=timeout, socket_connect_timeout=timeout or 5, retry=Retry(NoBackoff(), 0)
        )
    except ValueError:
        raise InputError("a Redis address must look like redis://HOST:PORT/DB") from None
