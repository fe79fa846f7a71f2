"""One case of a vector file, turned into the bytes that a card takes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ibecard.ibe.schemes.base import Scheme
from ibecard.ibe.suites.base import InvalidElement, from_hex
from ibecard.util.errors import IbecardError

Case = Mapping[str, object]


@dataclass(frozen=True)
class CardCase:
    identity: bytes
    material: bytes
    data: bytes
    """The point to pair with the key, or the ciphertext. It is the card that judges it."""


def pairing_case(scheme: Scheme, case: Case) -> CardCase:
    """Read `P` and `Q`, or else the private key and the point of a decryption case."""
    keys, points = scheme.suite.keys, scheme.suite.points
    if "private_key" in case or not ("P" in case or scheme.suite.facts.research):
        key, point = _field(case, "private_key"), _field(case, scheme.part_names[0])
    else:
        key, point = _field(case, "P", keys.from_vector), _field(case, "Q", points.from_vector)
    # A bare pairing reads only the key, so any authority and identity will do.
    identity = b"lab"
    return CardCase(identity, scheme.material(points.generator, identity, key), point)


def decryption_case(scheme: Scheme, case: Case) -> CardCase:
    """Read `master_public`, `identity`, `private_key` and the scheme's parts, all in hex."""
    identity = _field(case, "identity")
    material = scheme.material(_field(case, "master_public"), identity, _field(case, "private_key"))
    ciphertext = scheme.assemble(*(_field(case, name) for name in scheme.part_names))
    return CardCase(identity, material, ciphertext)


def _field(case: Case, name: str, read: Callable[[object], bytes] = from_hex) -> bytes:
    hint = "give one case as in the suite's vector file"
    if name not in case:
        raise IbecardError(f"the case has no {name}", hint)
    try:
        return read(case[name])
    except InvalidElement as error:
        raise IbecardError(f"the case's {name} is malformed: {error}", hint) from None
