"""Connects to Redis, for the queue and for the cache."""

from redis import Redis, exceptions
from redis.backoff import NoBackoff
from redis.retry import Retry

from wordbridge.errors import InputError

_CAUSES: dict[type[Exception], str] = {
    exceptions.AuthenticationError: "refuses the password; check the one in its address",
    exceptions.AuthenticationWrongNumberOfArgsError: "takes no user name; check its address",
    exceptions.NoPermissionError: "does not allow this user what is needed; check its ACL",
    exceptions.OutOfMemoryError: "is full; free some of its memory, or raise its maxmemory",
    exceptions.ReadOnlyError: "is a read-only replica; give the primary's address",
    exceptions.BusyLoadingError: "is still loading its data",
    exceptions.TimeoutError: "does not answer in time, and may be down",
    exceptions.ConnectionError: "is down",
}


def describe_redis_error(error: Exception) -> str:
    """Returns the end of a sentence such as "the queue is down".

    Inside a transaction, Redis gives the cause only as text.
    """
    if "maxmemory" in str(error):
        return _CAUSES[exceptions.OutOfMemoryError]
    return next((text for kind, text in _CAUSES.items() if isinstance(error, kind)), f"refuses: {str(error)[-150:]}")


def connect(url: str, timeout: float | None) -> Redis:
    """Returns a client that never retries. By default, redis-py blocks for up to a minute on a frozen server."""
    try:
        return Redis.from_url(
            url, socket_timeout=timeout, socket_connect_timeout=timeout or 5, retry=Retry(NoBackoff(), 0)
        )
    except ValueError:
        raise InputError("a Redis address must look like redis://HOST:PORT/DB") from None
