"""Tells who a request comes from: whether this machine, and otherwise which address."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from starlette.types import Scope

# A proxy on this machine makes every caller look local, but most proxies add one of these.
FORWARDING_HEADERS = (
    b"forwarded",
    b"x-forwarded",
    b"x-original-",
    b"x-real-ip",
    b"x-client-ip",
    b"via",
    b"cf-connecting-ip",
    b"true-client-ip",
)


def is_local(scope: Scope, headers: dict[bytes, bytes]) -> bool:
    """Returns whether a request comes from this machine. The check of the Host header stops DNS rebinding."""
    return _is_local(_peer(scope), headers.get(b"host", b""), tuple(headers))


@lru_cache(256)
def _is_local(peer: str, host_header: bytes, header_names: tuple[bytes, ...]) -> bool:
    try:
        host = urlsplit(f"//{host_header.decode('latin-1')}").hostname or ""
    except ValueError:
        return False
    # A server that listens on every address is also reached under that name, but only from this machine.
    is_own_name = is_loopback(host) or host in ("0.0.0.0", "::")
    return is_loopback(peer) and is_own_name and not any(name.startswith(FORWARDING_HEADERS) for name in header_names)


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


class Proxies:
    """The proxies whose `X-Forwarded-For` is trusted. Raises ValueError for one that is no address or network.

    If every address were trusted, any caller could name itself. So `*` is the one proxy that connects from a private
    network, and only the address that it added counts.
    """

    def __init__(self, trusted: list[str]) -> None:
        networks = [ip_network("::/0" if proxy == "*" else proxy) for proxy in trusted]
        self._networks = [network for network in networks if network.prefixlen]
        self._trusts_a_private_peer = len(self._networks) < len(networks)

    def caller(self, scope: Scope) -> str:
        """Returns the nearest address that is not a trusted proxy's. The caller could have forged any before it."""
        forwarded = b",".join(value for name, value in scope["headers"] if name == b"x-forwarded-for")
        caller, hops = _peer(scope), [hop.strip() for hop in forwarded.decode("latin-1").split(",")]
        is_peer = True
        while hops and hops[-1] and self._trusts(caller, is_peer):
            caller, is_peer = hops.pop(), False
        return str(_address(caller) or caller)

    def _trusts(self, host: str, is_peer: bool) -> bool:
        address = _address(host)
        if address is None:
            return False
        if is_peer and (address.is_loopback or (self._trusts_a_private_peer and address.is_private)):
            return True
        return any(address in network for network in self._networks)


def _peer(scope: Scope) -> str:
    return (scope.get("client") or [""])[0]


def _address(host: str) -> IPv4Address | IPv6Address | None:
    """Returns an address without its brackets or its port, and as IPv4 if it only wraps one."""
    if host.startswith("["):
        host = host[1:].partition("]")[0]
    elif host.count(":") == 1:
        host = host.partition(":")[0]
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
