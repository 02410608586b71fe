"""Only servers that these tests start on loopback are ever called."""

import socket
from ipaddress import IPv4Address, ip_network

import httpx
import pytest
from botocore.exceptions import HTTPClientError
from django.test import override_settings
from hypothesis import given
from hypothesis import strategies as st

from labeling.exchange import guard

NOT_PUBLIC = """
    0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 127.9.9.9 169.254.1.1 172.16.0.1 172.31.255.255 192.168.1.1 198.18.0.1
    224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::7f00:1 fc00::1 fd12::1 fe80::1 fe80::1%1 fec0::1 ff0e::1
    64:ff9b:1::1 2001::1
""".split()  # noqa: SIM905


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_an_address_that_is_not_public_is_refused(address):
    assert not guard.is_allowed(address, [])


@pytest.mark.parametrize("address", ["1.2.3.4", "172.32.0.1", "2a00::1"])
def test_a_public_address_is_allowed(address):
    assert guard.is_allowed(address, [])


def test_an_operator_allows_just_the_networks_listed():
    networks = [ip_network("10.1.0.0/16"), ip_network("fd12::/16")]
    verdicts = [guard.is_allowed(each, networks) for each in ("10.1.2.3", "fd12::1", "10.2.0.1", "::1")]
    assert verdicts == [True, True, False, False]


@given(st.ip_addresses(network="10.0.0.0/8") | st.ip_addresses(network="169.254.0.0/16"))
def test_wrapping_a_private_address_in_ipv6_does_not_make_it_public(inner: IPv4Address):
    groups = inner.packed.hex(":", 2)
    for wrapped in (f"::ffff:{inner}", f"64:ff9b::{inner}", f"2002:{groups}::1"):
        assert not guard.is_allowed(wrapped, [])


def by_httpx(url):
    with guard.http_client(within_s=20) as client:
        client.get(url, follow_redirects=True)


def by_boto3(url):
    try:
        guard.s3_client(endpoint_url=url, region="here", key_id="a", secret="b").get_object(
            Bucket="b", Key="k"
        )
    except HTTPClientError as error:
        raise error.kwargs["error"] from None


both_clients = pytest.mark.parametrize("call", [by_httpx, by_boto3])


@both_clients
@pytest.mark.parametrize("scheme", ["http", "https"])
def test_loopback_is_never_connected_to_by_default(call, scheme, receivers):
    server = receivers()
    with override_settings(VA_ALLOWED_NETWORKS=[]), pytest.raises(guard.AddressRefused, match="not a public"):
        call(f"{scheme}://127.0.0.1:{server.server_port}")
    assert server.connections == 0


@both_clients
def test_a_changed_dns_answer_does_not_get_past(call, receivers, monkeypatch):
    allowed = receivers()
    refused = receivers(host="127.0.0.2", port=allowed.server_port)
    answers, resolve = ["127.0.0.1"], socket.getaddrinfo

    def changing(host, *args, **options):
        if host == "receiver.test":
            host = answers.pop() if answers else "127.0.0.2"
        return resolve(host, *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", changing)
    url = f"http://receiver.test:{allowed.server_port}"
    call(url)
    with pytest.raises(guard.AddressRefused):
        call(url)
    assert [headers["Host"] for _, headers in allowed.requests] == [url.removeprefix("http://")]
    assert refused.connections == 0


@both_clients
def test_a_proxy_in_the_environment_is_not_used(call, receivers, monkeypatch):
    server, proxy = receivers(), receivers()
    monkeypatch.setenv("http_proxy", proxy.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    call(server.url)
    assert (len(server.requests), proxy.connections) == (1, 0)


def test_a_redirect_does_not_get_past(receivers):
    refused = receivers(host="127.0.0.2")
    with pytest.raises(guard.AddressRefused):
        by_httpx(receivers(statuses=[307], location=refused.url).url)
    assert refused.connections == 0


def test_a_peer_that_drips_bytes_is_hung_up_on(receivers):
    with guard.http_client(within_s=0.5) as client, pytest.raises(httpx.TransportError):
        client.get(receivers(drips=True).url)
