"""The ASN.1 forms in which other software writes SM9's ciphertexts and points."""

from contextlib import suppress

from cryptography.hazmat import asn1

from ibecard.util.errors import IbecardError

XOR_MODE = 0


@asn1.sequence
class Cipher:
    mode: int
    point: asn1.BitString
    tag: bytes
    masked: bytes


@asn1.sequence
class KeyWithMasterPublic:
    key: asn1.BitString
    master_public: asn1.BitString | None


@asn1.sequence
class Pkcs8:
    version: int
    algorithm: asn1.TLV
    key: bytes


@asn1.sequence
class SubjectPublicKeyInfo:
    algorithm: asn1.TLV
    key: asn1.BitString


def encode_ciphertext(point: bytes, masked: bytes, tag: bytes) -> bytes:
    cipher = Cipher(mode=XOR_MODE, point=asn1.BitString(point, 0), tag=tag, masked=masked)
    return asn1.encode_der(cipher)


def decode_ciphertext(data: bytes) -> tuple[bytes, bytes, bytes] | None:
    """Return C1, C2 and C3, or None if this is not DER."""
    try:
        cipher = asn1.decode_der(Cipher, data)
    except ValueError:
        return None
    if cipher.mode != XOR_MODE:
        raise IbecardError(
            "the SM9 ciphertext uses a block-cipher mode, and only the XOR mode is supported",
            "ask the sender to encrypt in the XOR (stream) mode",
        )
    return cipher.point.as_bytes(), cipher.masked, cipher.tag


def decode_point(data: bytes) -> bytes | None:
    """Return a key or an encapsulation, or None if this is not DER."""
    with suppress(ValueError):
        data = asn1.decode_der(Pkcs8, data).key
    with suppress(ValueError):
        return asn1.decode_der(KeyWithMasterPublic, data).key.as_bytes()
    with suppress(ValueError):
        inner = asn1.decode_der(SubjectPublicKeyInfo, data).key.as_bytes()
        return decode_point(inner) or inner  # Some wrap the point in DER once more.
    with suppress(ValueError):
        return asn1.decode_der(asn1.BitString, data).as_bytes()
    return None
