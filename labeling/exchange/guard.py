"""The only way in which the server opens a URL that a user gave.

The check sits where a socket is opened: a name is resolved once, and the connection goes to a numeric
address that passed. So neither a changed DNS answer nor a redirect gets past it. Proxies are not used,
since they would resolve the name themselves.
"""

import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import TYPE_CHECKING, Any, TypeVar

import boto3
import httpcore
import httpx
from botocore import awsrequest
from botocore.config import Config
from django.conf import settings
from urllib3.util.connection import create_connection

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

T = TypeVar("T")

ADDRESSES_TRIED = 4
GLOBAL_UNICAST = IPv6Network("2000::/3")
NAT64 = IPv6Network("64:ff9b::/96")


class AddressRefused(Exception):
    """The message is shown to users."""


def is_allowed(address: str, networks: Sequence[IPv4Network | IPv6Network]) -> bool:
    """Whether an address is public or in one of the networks. An IPv4 address counts as itself in any wrapping."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        ip = IPv4Address(ip.packed[-4:]) if ip in NAT64 else ip.ipv4_mapped or ip.sixtofour or ip
    public = ip.is_global and not ip.is_multicast and (ip.version == 4 or ip in GLOBAL_UNICAST)
    return public or any(ip in network for network in networks)


def allowed_addresses(host: str) -> list[str]:
    try:
        found = [str(each[4][0]) for each in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        raise AddressRefused(f"The host name {host} was not found.") from None
    if allowed := [address for address in found if is_allowed(address, settings.VA_ALLOWED_NETWORKS)]:
        return allowed
    raise AddressRefused(
        f"{host} is not a public address. The server's operator can allow its network in VA_ALLOWED_NETWORKS."
    )


def _dial(host: str, connect: Callable[[str], T]) -> T:
    *others, last = allowed_addresses(host)[:ADDRESSES_TRIED]
    for address in others:
        with suppress(OSError, httpcore.ConnectError, httpcore.ConnectTimeout):
            return connect(address)
    return connect(last)


class _Backend(httpcore.SyncBackend):
    def __init__(self, within_s: float, cleanup: ExitStack) -> None:
        self.within_s, self.cleanup = within_s, cleanup

    def connect_tcp(self, host: str, *args: Any, **options: Any) -> httpcore.NetworkStream:
        connect = super().connect_tcp
        stream = _dial(host, lambda address: connect(address, *args, **options))
        # httpx limits each read, which a peer that sends a byte at a time never exceeds.
        # A duplicate, since TLS takes the original socket over.
        twin = self.cleanup.enter_context(stream.get_extra_info("socket").dup())
        timer = threading.Timer(self.within_s, _hang_up, [twin])
        timer.start()
        self.cleanup.callback(timer.cancel)
        return stream


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


_tls = cache(httpx.create_ssl_context)


@contextmanager
def http_client(*, within_s: float) -> Iterator[httpx.Client]:
    """A client whose connections end after `within_s`, whatever the peer does."""
    with ExitStack() as cleanup:
        transport = httpx.HTTPTransport(verify=_tls())
        # httpx has no option for the backend.
        transport._pool = httpcore.ConnectionPool(_tls(), network_backend=_Backend(within_s, cleanup))
        with httpx.Client(transport=transport, timeout=within_s, trust_env=False) as client:
            yield client


def _guarded(pool: Any) -> type:
    class Connection(pool.ConnectionCls):
        def _new_conn(self) -> socket.socket:
            return _dial(
                self.host,
                lambda address: create_connection(
                    (address, self.port), self.timeout, socket_options=self.socket_options
                ),
            )

    return type(pool.__name__, (pool,), {"ConnectionCls": Connection})


_POOLS = {
    "http": _guarded(awsrequest.AWSHTTPConnectionPool),
    "https": _guarded(awsrequest.AWSHTTPSConnectionPool),
}


def s3_client(*, endpoint_url: str, region: str, key_id: str, secret: str) -> "S3Client":
    """A refusal arrives as botocore's HTTPClientError, with AddressRefused in `kwargs["error"]`."""
    client = boto3.Session().client(
        "s3",
        endpoint_url=endpoint_url,
        region_name=region,
        aws_access_key_id=key_id,
        aws_secret_access_key=secret,
        config=Config(
            signature_version="s3v4",
            s3={"addressing_style": "path"},
            response_checksum_validation="when_required",
            retries={"mode": "standard", "total_max_attempts": 2},
            connect_timeout=5,
            read_timeout=30,
            proxies={},
        ),
    )
    # botocore has no option for the connection class.
    client._endpoint.http_session._manager.pool_classes_by_scheme.update(_POOLS)  # type: ignore[attr-defined]
    return client
