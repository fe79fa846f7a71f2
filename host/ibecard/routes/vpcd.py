"""Plays a card in one of vpcd's virtual readers, where every PC/SC program can see it."""

import socket
from collections.abc import Callable
from contextlib import suppress

from ibecard.card.transport import Transport, TransportError
from ibecard.util.frames import frame, read_frame

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 35963

# ISO 7816-3: T=1 only, with blocks of 254 bytes and the default waiting times. The historical
# bytes (ISO 7816-4) offer selection by full name and command chaining, and name the card.
ATR = bytes.fromhex("3b 8d 81 31 fe 45  80 73 80 01 80 57") + b"ibecard" + b"\x59"

# pcscd looks for a card twice a second.
_GREETING_SECONDS = 5.0
_POWER_OFF, _POWER_ON, _RESET, _GET_ATR = b"\x00", b"\x01", b"\x02", b"\x04"


def connect(host: str = DEFAULT_HOST, port: int = DEFAULT_PORT) -> socket.socket:
    """Return a link to an empty virtual reader."""
    try:
        link = socket.create_connection((host, port), _GREETING_SECONDS)
    except (OSError, UnicodeError) as error:
        raise TransportError(
            f"no virtual reader answers at {host}:{port}",
            "install vsmartcard-vpcd, and keep pcscd running, as with: pcscd --foreground",
        ) from error
    try:
        link.recv(1, socket.MSG_PEEK)
    except OSError as error:
        link.close()
        raise TransportError(
            f"the virtual reader at {host}:{port} does not take the card",
            "it may hold one already; vpcd's second reader is on the next port",
        ) from error
    link.settimeout(None)
    return link


def serve(
    card: Transport,
    link: socket.socket,
    on_inserted: Callable[[], None] = lambda: None,
    atr: bytes = ATR,
) -> None:
    """Answer the reader until it goes away. `on_inserted` runs when it first powers the card."""

    def read(count: int) -> bytes:
        # vpcd writes length and data apart; a delayed acknowledgement would cost 40 ms a command.
        if hasattr(socket, "TCP_QUICKACK"):
            link.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        return link.recv(count)

    powered = announced = False
    with suppress(EOFError, ConnectionError):
        while True:
            message = read_frame(read)
            if message in (_POWER_OFF, _POWER_ON, _RESET):
                card.reset()
                powered = message != _POWER_OFF
            elif message == _GET_ATR:
                link.sendall(frame(atr))
                if powered and not announced:
                    announced = True
                    on_inserted()
            else:
                link.sendall(frame(card.transmit(message)))
