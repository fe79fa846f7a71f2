"""The host's end of GlobalPlatform's secure channel SCP03, with AES-128 at level 33."""

import secrets
from dataclasses import dataclass, field
from hmac import compare_digest
from typing import Self

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.cmac import CMAC

from ibecard.card.errors import ProtocolError, WrongAuthority
from ibecard.card.link import Command, Exchange, Response
from ibecard.card.spec import Ins, Sw

BLOCK_BYTES = 16
# The most that stays within one short APDU when padded and MACed.
MAX_PLAIN_BYTES = 239

_FULL_PROTECTION = 0x33
_MAC_BYTES = 8
_CARD_CRYPTOGRAM, _HOST_CRYPTOGRAM, _S_ENC, _S_MAC, _S_RMAC = 0, 1, 4, 6, 7


def cmac(key: bytes, data: bytes) -> bytes:
    mac = CMAC(algorithms.AES(key))
    mac.update(data)
    return mac.finalize()


def encrypt_block(key: bytes, block: bytes) -> bytes:
    return Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(block)


def _cbc(key: bytes, nonce: bytes) -> Cipher[modes.CBC]:
    return Cipher(algorithms.AES(key), modes.CBC(encrypt_block(key, nonce)))


def encrypt_padded(key: bytes, nonce: bytes, data: bytes) -> bytes:
    """AES-CBC of `data`, 80 and zeros, with the encrypted `nonce` as IV."""
    return _cbc(key, nonce).encryptor().update(data + b"\x80" + bytes(~len(data) % BLOCK_BYTES))


@dataclass(frozen=True)
class ChannelKeys:
    """A card's static keys."""

    version: int
    enc: bytes = field(repr=False)
    mac: bytes = field(repr=False)
    dek: bytes = field(repr=False)


BLANK_CARD_KEYS = ChannelKeys(0xFF, *[bytes(range(0x40, 0x50))] * 3)


class SecureChannel:
    """Protects each exchange under three session keys."""

    def __init__(self, exchange: Exchange, enc: bytes, mac: bytes, response_mac: bytes) -> None:
        self._exchange = exchange
        self._enc, self._mac, self._response_mac = enc, mac, response_mac
        self._chain = bytes(BLOCK_BYTES)
        self._counter = 0

    @classmethod
    def authenticated(cls, exchange: Exchange, keys: ChannelKeys) -> Self:
        """Both ends prove that they have `keys`. It never tries a second time."""
        host_challenge = secrets.token_bytes(8)
        answer = exchange(Command(Ins.INITIALIZE_UPDATE, keys.version, 0, host_challenge)).checked(
            {Sw.NOT_FOUND: WrongAuthority()}
        )
        challenges = host_challenge + answer[13:21]

        def derive(key: bytes, purpose: int, length: int = BLOCK_BYTES) -> bytes:
            label = bytes(11) + bytes([purpose, 0, 0, 8 * length, 1])
            return cmac(key, label + challenges)[:length]

        mac = derive(keys.mac, _S_MAC)
        if not compare_digest(answer[21:], derive(mac, _CARD_CRYPTOGRAM, _MAC_BYTES)):
            raise WrongAuthority
        channel = cls(exchange, derive(keys.enc, _S_ENC), mac, derive(keys.mac, _S_RMAC))
        cryptogram = derive(mac, _HOST_CRYPTOGRAM, _MAC_BYTES)
        proof = channel._signed(Command(Ins.EXTERNAL_AUTHENTICATE, _FULL_PROTECTION, 0, cryptogram))
        exchange(proof).checked(dict.fromkeys((Sw.WRONG_CRYPTOGRAM, Sw.DENIED), WrongAuthority()))
        return channel

    def exchange(self, command: Command) -> Response:
        """Return the response once it proves genuine. An error comes without proof, or data."""
        self._counter += 1
        if command.data:
            hidden = encrypt_padded(self._enc, self._counter.to_bytes(BLOCK_BYTES), command.data)
            command = command._replace(data=hidden)
        data, status = self._exchange(self._signed(command))
        if status != Sw.OK and status >> 8 not in (0x62, 0x63):
            return Response(b"", status)

        data, mac = data[:-_MAC_BYTES], data[-_MAC_BYTES:]
        expected = cmac(self._response_mac, self._chain + data + status.to_bytes(2))
        if not compare_digest(mac, expected[:_MAC_BYTES]):
            raise ProtocolError("the card's response was altered on the way")
        nonce = b"\x80" + self._counter.to_bytes(BLOCK_BYTES - 1)
        padded = _cbc(self._enc, nonce).decryptor().update(data)
        return Response(padded.rpartition(b"\x80")[0], status)

    def _signed(self, command: Command) -> Command:
        command = command._replace(secure=True)
        count = len(command.data) + _MAC_BYTES
        length = count.to_bytes(1 if count <= 0xFF else 3)
        self._chain = cmac(self._mac, self._chain + command.header + length + command.data)
        return command._replace(data=command.data + self._chain[:_MAC_BYTES])
