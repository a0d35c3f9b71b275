"""An address typed on a page must not become a way into the server's own network.

A name is looked up once, and the connection goes to a number from that very answer, so neither an
odd spelling nor a name that changes its answer gets past.
"""

import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings
from django.utils.translation import gettext as _

from quoting import write_lock
from quoting.workshop.errors import Refused

_NAT64 = ip_network("64:ff9b::/96")
_IPV6_INTERNET = ip_network("2000::/3")
# Tunnels, and services inside a provider's network, that some versions of Python call global.
_NOT_PUBLIC = [
    ip_network(each) for each in ("192.0.0.0/24", "168.63.129.16/32", "2001::/23", "2002::/16")
]


class PrivateAddress(Refused):
    def __init__(self, host: str, port: int) -> None:
        message = _(
            "%(host)s is on the server's own network. If that is meant, whoever runs the server "
            "can allow it by adding %(entry)s to CHIFFREUR_PRIVATE_HOSTS."
        )
        super().__init__(message % {"host": host, "entry": f"{_written(host)}:{port}"})


def is_allowlisted(host: str, port: int) -> bool:
    """True if the operator listed the host in PRIVATE_HOSTS, with this port or with none."""
    return not {_written(host), f"{_written(host)}:{port}"}.isdisjoint(settings.PRIVATE_HOSTS)


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in _IPV6_INTERNET:
            return False
    is_special = address.is_multicast or any(address in each for each in _NOT_PUBLIC)
    return address.is_global and not is_special


def addresses(host: str, port: int, is_trusted: bool = False) -> list[str]:
    """Resolve the host, refusing private addresses unless the operator gave or allowed it."""
    write_lock.forbid("A network call")
    found = [str(each[4][0]) for each in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    if is_trusted or is_allowlisted(host, port):
        return found
    if not all(is_public(ip_address(each)) and not _is_this_machine(each) for each in found):
        raise PrivateAddress(host, port)
    return found


def connect(host: str, port: int, timeout: float | None, is_trusted: bool) -> socket.socket:
    *others, last = addresses(host, port, is_trusted)
    for address in others:
        with suppress(OSError):
            return socket.create_connection((address, port), timeout)
    return socket.create_connection((last, port), timeout)


def _is_this_machine(address: str) -> bool:
    """True if the address can be bound. Our own public address would bypass the firewall."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    with suppress(OSError), socket.socket(family) as trial:
        trial.bind((address, 0))
        return True
    return False


def _written(host: str) -> str:
    return f"[{host.lower()}]" if ":" in host else host.lower().rstrip(".")
