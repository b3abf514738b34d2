"""Where DDS may talk: this computer alone, unless the user names an interface."""

import ipaddress
import os
import re
import socket
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import quoteattr

from surefoot.core.errors import InputError, suggest

LOOPBACK = "127.0.0.1"
MOST_DOMAIN = 232
RECEIVE_BUFFER_MIB = 8
MOST_PARTICIPANTS = 63
"""Unicast discovery tries the ports of this many processes on each peer."""


@dataclass(frozen=True, slots=True)
class Network:
    domain: int = 0
    interface: str = LOOPBACK
    """A name or an IPv4 address."""
    peers: tuple[str, ...] = ()
    multicast: bool = False
    config: Path | None = None
    """A Cyclone DDS file that takes the place of the three above."""

    def __post_init__(self) -> None:
        if not 0 <= self.domain <= MOST_DOMAIN:
            raise InputError(f"{self.domain} is no domain", f"Give 0 to {MOST_DOMAIN}.", place="--domain")
        chosen = self.peers or self.multicast
        if self.config and (chosen or self.interface != LOOPBACK):
            remedy = "Leave out --interface, --peer and --multicast."
            raise InputError("this file says where DDS may talk", remedy, place="--dds-config")
        if self.is_local and chosen:
            cause = "--peer and --multicast reach other computers, and the interface is the loopback"
            raise InputError(cause, "Name the robot's interface too.", place="--interface")
        names = [name for _, name in socket.if_nameindex()]
        if self.interface not in names and not _is_address(self.interface):
            cause = f"this computer has no interface '{self.interface}'"
            raise InputError(cause, suggest(self.interface, names), place="--interface")
        for peer in self.peers:
            if not re.fullmatch(r"[A-Za-z0-9.-]+(:\d+)?", peer):
                raise InputError(f"'{peer}' is no address", "Give an IPv4 address or a name.", place="--peer")

    @property
    def is_local(self) -> bool:
        return self.config is None and self.interface in (LOOPBACK, "lo", "lo0")

    def __str__(self) -> str:
        way = f"{self.interface}, multicast {'on' if self.multicast else 'off'}"
        return f"domain {self.domain}, {f'as {self.config} says' if self.config else way}"

    def options(self) -> list[str]:
        """Those of the command line that choose this network."""
        words = ["--domain", str(self.domain)] if self.domain != _ros_domain() else []
        words += ["--dds-config", str(self.config)] if self.config else []
        words += ["--interface", self.interface] if self.interface != LOOPBACK else []
        words += [word for peer in self.peers for word in ("--peer", peer)]
        return [*words, "--multicast"] if self.multicast else words

    def cyclone_xml(self) -> str:
        if self.config:
            try:
                text = self.config.read_text(encoding="utf-8-sig", errors="replace")
            except OSError as error:
                raise InputError(
                    f"cannot be read ({error.strerror})", "Check the path.", self.config
                ) from None
            if not text.lstrip().startswith("<"):
                raise InputError("is not XML", "Give a Cyclone DDS configuration file.", self.config)
            return text.strip().encode("ascii", "xmlcharrefreplace").decode()
        key = "address" if _is_address(self.interface) else "name"
        multicast = str(self.multicast).lower()
        peers = "".join(f"<Peer address={quoteattr(peer)}/>" for peer in self.peers)
        return (
            "<CycloneDDS><Domain><General><Interfaces>"
            f'<NetworkInterface {key}={quoteattr(self.interface)} multicast="{multicast}"/>'
            f"</Interfaces><AllowMulticast>{multicast}</AllowMulticast></General>"
            # A cloud or an image comes as one burst, which the usual buffer cannot hold.
            f'<Internal><SocketReceiveBufferSize max="{RECEIVE_BUFFER_MIB}MiB"/></Internal>'
            "<Discovery><ParticipantIndex>auto</ParticipantIndex>"
            f"<MaxAutoParticipantIndex>{MOST_PARTICIPANTS}</MaxAutoParticipantIndex>"
            f'<Peers AddLocalhost="true">{peers}</Peers></Discovery></Domain></CycloneDDS>'
        )


def chosen_network(
    domain: int | None,
    interface: str = LOOPBACK,
    peers: tuple[str, ...] = (),
    multicast: bool = False,
    config: str | os.PathLike[str] | None = None,
) -> Network:
    """From a command's options. The domain is ROS's unless one is given."""
    file = None if config is None else Path(config)
    return Network(_ros_domain() if domain is None else domain, interface, peers, multicast, file)


def _ros_domain() -> int:
    given = os.environ.get("ROS_DOMAIN_ID", "").strip() or "0"
    if not given.isdecimal():
        raise InputError(f"'{given}' is no domain", f"Set it to 0 to {MOST_DOMAIN}.", place="ROS_DOMAIN_ID")
    return int(given)


def datagram_sockets() -> Iterator[tuple[int, socket.socket]]:
    """Each UDP socket of this process by its inode, open only until the next is asked for."""
    for name in os.listdir("/dev/fd"):
        with suppress(OSError):
            status = os.fstat(int(name))
            if stat.S_ISSOCK(status.st_mode):
                with socket.socket(fileno=os.dup(int(name))) as each:
                    if each.type == socket.SOCK_DGRAM and each.family in (socket.AF_INET, socket.AF_INET6):
                        yield status.st_ino, each


def tie_to_loopback(spared: set[int]) -> bool:
    """Cyclone DDS listens on every address, whatever interface it is given. Linux can narrow that afterwards.

    `spared` are the inodes of the sockets that are not its own. False where the system cannot.
    """
    if not hasattr(socket, "SO_BINDTODEVICE"):
        return False
    for inode, each in datagram_sockets():
        if inode not in spared:
            try:
                each.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
            except OSError:
                return False
    return True


def _is_address(text: str) -> bool:
    try:
        ipaddress.IPv4Address(text)
    except ValueError:
        return False
    return True
