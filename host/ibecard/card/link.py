"""Commands of any length over short APDUs: chaining out, GET RESPONSE back, and a masked trace."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from ibecard.card.errors import CardError, ProtocolError, error_for
from ibecard.card.spec import ISO_CLASS, RETURNS_DATA, SECRET_COMMAND, SECRET_RESPONSE, Ins, Sw
from ibecard.card.transport import Transport

Trace = Callable[[str], None]

_CHAINED = 0x10
_PART_BYTES = 255
_WRONG_LE = 0x6C
# Twice what the longest response, of 4 KB, takes in parts of 32 bytes.
_MAX_ROUNDS = 256


class Command(NamedTuple):
    ins: Ins
    p1: int = 0
    p2: int = 0
    data: bytes = b""
    secure: bool = False

    @property
    def header(self) -> bytes:
        cla = (0x00 if self.ins in ISO_CLASS else 0x80) | (0x04 if self.secure else 0x00)
        return bytes([cla, self.ins, self.p1, self.p2])

    @property
    def le(self) -> bytes:
        """ISO 7816-4: without Le, no data may come back. A wrapped response has its MAC."""
        has_mac = self.secure and self.ins != Ins.EXTERNAL_AUTHENTICATE
        return b"\0" if has_mac or self.ins in RETURNS_DATA else b""


class Response(NamedTuple):
    data: bytes
    status: int

    def checked(self, errors: Mapping[Sw, CardError] | None = None) -> bytes:
        """Return the data, or raise the status word's error: from `errors`, or the usual one."""
        if self.status == Sw.OK:
            return self.data
        specific = (error for status, error in (errors or {}).items() if status == self.status)
        raise next(specific, error_for(self.status))


Exchange = Callable[[Command], Response]


class Link:
    def __init__(self, transport: Transport, trace: Trace | None = None) -> None:
        self._transport = transport
        self._trace = trace

    def exchange(self, command: Command) -> Response:
        header, data = command.header, command.data
        while len(data) > _PART_BYTES:
            chained = bytes([header[0] | _CHAINED, *header[1:], _PART_BYTES])
            response = self._transmit(command.ins, chained, data[:_PART_BYTES])
            if response.status != Sw.OK:
                return response
            data = data[_PART_BYTES:]

        # Under T=0, which has room for one length, the route drops an Le that follows data.
        header, le = header + bytes([len(data)] if data else []), command.le
        received = b""
        for _ in range(_MAX_ROUNDS):
            part, status = self._transmit(command.ins, header, data, le)
            kind, count = status.to_bytes(2)
            if kind == Sw.MORE >> 8:
                received += part
                header, data, le = Command(Ins.GET_RESPONSE).header, b"", bytes([count])
            elif kind == _WRONG_LE and not data:  # So a PIN is never sent again.
                le = bytes([count])
            else:
                return Response(received + part, status)
        raise ProtocolError("the card's response does not end")

    def _transmit(self, ins: Ins, header: bytes, data: bytes, le: bytes = b"") -> Response:
        if self._trace:
            shown = _shown(data, secret=ins in SECRET_COMMAND) + _shown(le, secret=False)
            self._trace(f"> {header.hex(' ').upper()} {shown}({Ins(header[1]).name})")
        answer = self._transport.transmit(header + data + le)
        if len(answer) < 2:
            raise ProtocolError("the card answered without a status word")
        response = Response(answer[:-2], int.from_bytes(answer[-2:]))
        if self._trace:
            shown = _shown(response.data, secret=ins in SECRET_RESPONSE)
            self._trace(f"< {shown}{response.status:04X}")
        return response


def _shown(data: bytes, secret: bool) -> str:
    if not data:
        return ""
    return f"[{len(data)} bytes masked] " if secret else f"{data.hex().upper()} "
