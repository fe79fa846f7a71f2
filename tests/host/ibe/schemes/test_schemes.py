"""What every scheme promises, on every suite."""

from hashlib import sha256

import pytest

from ibecard.ibe.schemes import InvalidCiphertext, InvalidKey, get_scheme
from ibecard.ibe.schemes.cases import decryption_case, pairing_case
from ibecard.ibe.suites import FACTS
from ibecard.util.errors import IbecardError
from support import vectors

ALICE, BOB, MESSAGE = b"alice@example.org", b"bob@example.org", bytes(range(16))

# The larger ternary fields differ from char3-97 only in their constants, and cost seconds.
SLOW = {"char3-167", "char3-193", "char3-239", "char3-313"}
PAIRS = [
    (name, scheme)
    for name, facts in FACTS.items()
    for scheme in facts.schemes[: 1 if name in SLOW else None]
]


@pytest.mark.parametrize(("suite", "name"), PAIRS)
def test_a_message_comes_back_and_its_bytes_never_change(suite, name):
    """Issued keys and stored files depend on these hashes, which only we define on most suites."""
    scheme = get_scheme(suite, name)
    secret = (0x1BECA2D).to_bytes(scheme.suite.scalar_bytes)
    public, key = scheme.master_public(secret), scheme.extract(secret, ALICE)
    ciphertext = scheme.encrypt(public, ALICE, MESSAGE, randomness=b"sixteen bytes..!")
    assert scheme.decrypt(scheme.material(public, ALICE, key), ALICE, ciphertext) == MESSAGE
    digest = sha256(public + key + ciphertext).hexdigest()
    assert digest == vectors("golden-schemes")["sha256"][f"{suite} {name}"]


@pytest.fixture(
    scope="module",
    params=["bls12-381 bf", "bls12-381 sk", "tate-k2 bf", "ate-k4 sk", "sm9 sk", "sakke sk"],
)
def issued(request):
    scheme = get_scheme(*request.param.split())
    secret, public = scheme.setup()
    return scheme, public, scheme.extract(secret, ALICE)


def test_a_key_is_checked_against_identity_and_authority(issued):
    scheme, public, key = issued
    scheme.check_key(public, ALICE, key)
    for arguments in ((public, BOB, key), (scheme.setup()[1], ALICE, key)):
        with pytest.raises(InvalidKey, match="does not belong"):
            scheme.check_key(*arguments)
    with pytest.raises(InvalidKey, match="private key is not valid"):
        scheme.check_key(public, ALICE, key[1:])
    with pytest.raises(InvalidKey, match="master public key is not valid"):
        scheme.encrypt(bytes(len(public)), ALICE, MESSAGE)


def test_altered_ciphertexts_are_refused(issued):
    scheme, public, key = issued
    good = scheme.encrypt(public, ALICE, MESSAGE)
    altered = [b"", good[:-1], good + b"\0", scheme.encrypt(public, BOB, MESSAGE)]
    altered += [good[:at] + bytes([good[at] ^ 1]) + good[at:][1:] for at in (0, -20, -1)]
    for ciphertext in altered:
        with pytest.raises(InvalidCiphertext):
            scheme.decrypt(scheme.material(public, ALICE, key), ALICE, ciphertext)


def test_a_master_secret_must_be_a_scalar(issued):
    scheme = issued[0]
    size = scheme.suite.scalar_bytes
    for secret in (bytes(size), scheme.suite.order.to_bytes(size), b"\1"):
        with pytest.raises(InvalidKey, match="master secret"):
            scheme.extract(secret, ALICE)


def test_an_identity_that_cancels_the_secret_has_no_key():
    scheme = get_scheme("bls12-381", "sk")
    with pytest.raises(InvalidKey, match="cancels"):
        scheme.extract((scheme.suite.order - scheme.h1(ALICE)).to_bytes(32), ALICE)


def test_wrong_choices_name_the_right_ones():
    with pytest.raises(IbecardError, match="no suite 'bn254'") as caught:
        get_scheme("bn254")
    assert "bls12-381" in caught.value.hint
    with pytest.raises(IbecardError, match="sm9 has no scheme 'bf'"):
        get_scheme("sm9", "bf")
    scheme = get_scheme("bls12-381")
    with pytest.raises(IbecardError, match="16 or 32 bytes, not 5"):
        scheme.encrypt(scheme.setup()[1], ALICE, b"short")


@pytest.mark.parametrize("suite", ["tate-k2", "ate-k4", "char3-97"])
@pytest.mark.parametrize("point", [None, 5, "00", {"x": "00"}, {"x": [1], "y": "3"}])
def test_a_malformed_case_names_its_field(suite, point):
    scheme = get_scheme(suite)
    with pytest.raises(IbecardError, match="case's P is malformed"):
        pairing_case(scheme, {"P": point})
    with pytest.raises(IbecardError, match="case has no"):
        decryption_case(scheme, {"P": point})
