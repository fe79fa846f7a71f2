"""A key under a password as GmSSL writes it: PKCS #8 with PBES2 (RFC 8018), SM3 and SM4."""

from collections.abc import Callable
from contextlib import suppress

from cryptography.hazmat import asn1
from cryptography.hazmat.primitives import hashes, padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC
from cryptography.x509 import ObjectIdentifier

from ibecard.ibe.schemes.sm9_der import Pkcs8
from ibecard.util.errors import IbecardError

MAX_ITERATIONS = 10_000_000

_PBES2, _PBKDF2, _SM4_CBC = (
    "1.2.840.113549.1.5.13",
    "1.2.840.113549.1.5.12",
    "1.2.156.10197.1.104.2",
)
_HMAC_SM3 = "1.2.156.10197.1.401.2", "1.2.156.10197.1.401.3.1"  # GmSSL's number, and OpenSSL's


@asn1.sequence
class _Encrypted:
    scheme: asn1.TLV
    data: bytes


@asn1.sequence
class _Prf:
    name: ObjectIdentifier
    nothing: asn1.Null | None


@asn1.sequence
class _Pbkdf2:
    salt: bytes
    iterations: int
    key_length: int | None
    prf: _Prf


@asn1.sequence
class _Derivation:
    name: ObjectIdentifier
    pbkdf2: _Pbkdf2


@asn1.sequence
class _Encryption:
    name: ObjectIdentifier
    iv: bytes


@asn1.sequence
class _Pbes2:
    derivation: _Derivation
    encryption: _Encryption


@asn1.sequence
class _Scheme:
    name: ObjectIdentifier
    pbes2: _Pbes2


def decrypted(data: bytes, ask_password: Callable[[], str]) -> bytes:
    """What is under no password comes back as it is."""
    try:
        encrypted = asn1.decode_der(_Encrypted, data)
    except ValueError:
        return data
    pbkdf2, iv = _parameters(encrypted.scheme)
    derivation = PBKDF2HMAC(hashes.SM3(), 16, pbkdf2.salt, pbkdf2.iterations)
    key = derivation.derive(ask_password().encode(errors="surrogateescape"))
    cipher = Cipher(algorithms.SM4(key), modes.CBC(iv)).decryptor()
    unpadder = padding.PKCS7(128).unpadder()
    try:
        plain = unpadder.update(cipher.update(encrypted.data) + cipher.finalize())
        asn1.decode_der(Pkcs8, plain := plain + unpadder.finalize())
    except ValueError:
        raise IbecardError("wrong password, or the key's file is damaged", "try again") from None
    return plain


def _parameters(encoded: asn1.TLV) -> tuple[_Pbkdf2, bytes]:
    with suppress(ValueError):
        scheme = encoded.parse(_Scheme)
        derivation, encryption = scheme.pbes2.derivation, scheme.pbes2.encryption
        names = tuple(part.name.dotted_string for part in (scheme, derivation, encryption))
        if (
            names == (_PBES2, _PBKDF2, _SM4_CBC)
            and derivation.pbkdf2.prf.name.dotted_string in _HMAC_SM3
            and 0 < derivation.pbkdf2.iterations <= MAX_ITERATIONS
            and len(encryption.iv) == 16
        ):
            return derivation.pbkdf2, encryption.iv
    raise IbecardError(
        "the key is under a password in a form that ibecard does not read",
        f"export it with PBKDF2-SM3 of at most {MAX_ITERATIONS:,} rounds and SM4-CBC, or bare",
    )
