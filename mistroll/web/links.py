"""The secret part of each seat's link, and the address at which players reach this machine."""

import hashlib
import json
import os
import re
import secrets
from collections.abc import Sequence
from ipaddress import ip_address
from typing import NamedTuple

import ifaddr

from mistroll.errors import Refusal
from mistroll.storage.commit import beside, put_in_place, read_if_there
from mistroll.storage.journal import parsed
from mistroll.storage.paths import Paths

TOKEN_BYTES = 16
# The loopback adapter, which has a private address under WSL: "lo", "lo0" or "Loopback Pseudo".
_LOOPBACK = re.compile(r"^lo\d*(:|$)|loopback")
# How the adapters of containers, virtual machines and VPNs start their names, as in "utun3".
_VIRTUAL_NAMES = (
    *("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vnic", "vbox", "lxc", "lxd", "podman"),
    *("cni", "tun", "utun", "tap", "wg", "zt", "ppp", "ipsec"),
)
# What their descriptions contain, as in "Hyper-V Virtual Ethernet Adapter".
_VIRTUAL_WORDS = (
    *("virtual", "hyper-v", "wsl", "vmware", "parallels", "vpn", "tunnel", "wintun", "wireguard"),
    *("tailscale", "zerotier", "hamachi", "nordlynx", "anyconnect", "pangp"),
)


class Address(NamedTuple):
    ip: str
    adapter: str
    is_virtual: bool


def tokens_for(paths: Paths, seats: Sequence[str], renew: bool) -> dict[str, str]:
    """Return a token for each seat. They are kept in the user's state folder, for the next run."""
    path = paths.home / "links" / f"{hashlib.sha256(os.fsencode(paths.root)).hexdigest()}.json"
    stored = None if renew else parsed(read_if_there(path))
    kept = stored if isinstance(stored, dict) else {}
    tokens = {seat: secrets.token_urlsafe(TOKEN_BYTES) for seat in seats}
    tokens |= {seat: e for seat, e in kept.items() if isinstance(e, str) and len(e) > TOKEN_BYTES}
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(beside(path), "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        json.dump(tokens, file)
    put_in_place(path, remove=False)
    return {seat: tokens[seat] for seat in seats}


def local_addresses() -> list[Address]:
    """Return the IPv4 addresses of this machine's own adapters, with the likeliest one first."""
    found = []
    for adapter in ifaddr.get_adapters():
        for each in adapter.ips:
            # On Windows the adapter has a description, and its addresses have its short name.
            names = [adapter.nice_name.lower(), each.nice_name.lower()]
            if not isinstance(each.ip, str) or any(map(_LOOPBACK.search, names)):
                continue
            address = ip_address(each.ip)
            if not (address.is_loopback or address.is_link_local):
                found.append(Address(each.ip, each.nice_name, any(map(_is_virtual, names))))
    if not found:
        raise Refusal("This machine is on no network. Join one, or leave out --lan.", "file")
    return sorted(found, key=lambda each: (each.is_virtual, not ip_address(each.ip).is_private))


def _is_virtual(name: str) -> bool:
    return name.startswith(_VIRTUAL_NAMES) or any(word in name for word in _VIRTUAL_WORDS)
