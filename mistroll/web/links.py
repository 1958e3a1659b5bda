"""The secret part of each seat's link, and the address at which players reach this machine."""

import hashlib
import json
import os
import secrets
from collections.abc import Sequence
from ipaddress import ip_address

import ifaddr

from mistroll.errors import Refusal
from mistroll.storage.commit import beside, put_in_place, read_if_there
from mistroll.storage.journal import parsed
from mistroll.storage.paths import Paths

TOKEN_BYTES = 16
# The interfaces of containers and virtual machines, which a phone cannot reach.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "vethernet", "hyper-v", "virtualbox")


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


def local_address() -> str:
    """Return this machine's IPv4 address on the local network, read from its own interfaces."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL), not address.is_private, str(address))
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if isinstance(each.ip, str) and not (address := ip_address(each.ip)).is_loopback
        if not address.is_link_local
    ]
    if not found:
        raise Refusal("This machine is on no network. Join one, or leave out --lan.", "file")
    return min(found, key=lambda each: each[:2])[2]
