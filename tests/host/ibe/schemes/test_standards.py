"""SM9 and SAKKE against their vectors and the standards' own examples."""

import json

import pytest

from ibecard.ibe.schemes import InvalidCiphertext, get_scheme
from ibecard.ibe.schemes.cases import decryption_case, pairing_case
from ibecard.util.errors import IbecardError
from support import public_data, vectors

SM9, SAKKE = get_scheme("sm9"), get_scheme("sakke")


def as_bytes(case):
    return {name: bytes.fromhex(text) for name, text in case.items() if name != "about"}


def decrypt(scheme, case):
    loaded = decryption_case(scheme, case)
    return scheme.decrypt(loaded.material, loaded.identity, loaded.data)


def reproduce(scheme, written):
    case = as_bytes(written)
    public, identity, key = case["master_public"], case["identity"], case["private_key"]
    assert scheme.master_public(case["master_secret"]) == public
    assert scheme.extract(case["master_secret"], identity) == key
    scheme.check_key(public, identity, key)

    message = case["message" if scheme is SM9 else "ssv"]
    ciphertext = scheme.encrypt(public, identity, message, case.get("r"))
    assert scheme.split(ciphertext) == tuple(case[name] for name in scheme.part_names)
    assert decrypt(scheme, written) == message

    if scheme is SM9:
        point, shared = case["kem_C"], case["kem_key"]
        assert SM9.encapsulate(public, identity, len(shared), case["kem_r"]) == (point, shared)
        assert SM9.decapsulate(key, identity, point, len(shared)) == shared


@pytest.mark.parametrize("scheme", [SM9, SAKKE], ids=["sm9", "sakke"])
def test_valid_cases_are_reproduced(scheme):
    suite = scheme.suite
    for case in vectors(suite.name)["valid"]:
        reproduce(scheme, case)
        loaded = pairing_case(scheme, case)
        value = suite.pair(loaded.material[: suite.keys.size], loaded.data)
        assert suite.value_to_vector(value) == case["pairing"]


@pytest.mark.parametrize(
    ("scheme", "file"), [(SM9, "sm9-example.json"), (SAKKE, "rfc6508-example.json")]
)
def test_the_standards_examples_are_reproduced(scheme, file):
    reproduce(scheme, json.loads(public_data(file).read_bytes()))


@pytest.mark.parametrize(
    ("scheme", "case"),
    [
        pytest.param(scheme, case, id=case["why"])
        for scheme in (SM9, SAKKE)
        for case in vectors(scheme.suite.name)["invalid"]
    ],
)
def test_invalid_cases_are_refused(scheme, case):
    with pytest.raises(InvalidCiphertext):
        decrypt(scheme, case)
    if case.get("bad_point"):
        key, identity, point = (bytes.fromhex(case[n]) for n in ("private_key", "identity", "C1"))
        with pytest.raises(InvalidCiphertext):
            SM9.decapsulate(key, identity, point, 16)


@pytest.mark.parametrize("scheme", [SM9, SAKKE], ids=["sm9", "sakke"])
def test_keys_are_read_with_or_without_their_prefix(scheme):
    case = as_bytes(vectors(scheme.suite.name)["valid"][0])
    for element in (case["master_public"], case["private_key"]):
        assert scheme.read_raw_element(element) == scheme.read_raw_element(element[1:]) == element


def test_sm9_never_masks_with_zeros():
    case = as_bytes(vectors("sm9")["valid"][0])
    public, identity = case["master_public"], case["identity"]
    unlucky = (238).to_bytes(32)  # found by search: its key starts with a zero byte
    point = SM9.encapsulate(public, identity, 16, unlucky)[0]
    assert SM9.decapsulate(case["private_key"], identity, point, 16)[0] == 0
    with pytest.raises(InvalidCiphertext):
        SM9.decapsulate(case["private_key"], identity, point, 1)
    assert SM9.split(SM9.encrypt(public, identity, b"x", unlucky))[1] != b"x"
    with pytest.raises(IbecardError, match="empty"):
        SM9.encrypt(public, identity, b"")


class TestFormsOfSm9:
    case = as_bytes(vectors("sm9-der"))
    key = SM9.read_raw_element(case["private_key"])

    def open(self, data):
        return SM9.decrypt(self.key, self.case["identity"], SM9.read_raw(data))

    def test_der_is_read_and_written_as_gmsm_does(self):
        der = self.case["ciphertext"]
        assert self.open(der) == self.case["message"]
        assert SM9.to_der(SM9.read_raw(der)) == der

    def test_keys_and_encapsulations_are_read_from_der(self):
        public, point = (SM9.read_raw_element(self.case[n]) for n in ("master_public", "kem_C"))
        SM9.check_key(public, self.case["identity"], self.key)
        assert SM9.decapsulate(self.key, self.case["identity"], point, 32) == self.case["kem_key"]
        both = self.case["private_key"] + self.case["master_public"]
        assert SM9.read_raw_element(b"\x30\x81" + bytes([len(both)]) + both) == self.key

    @pytest.mark.parametrize("prefix", [b"", b"\x04"])
    def test_a_prefix_is_told_from_an_x_that_starts_alike(self, prefix):
        assert self.open(prefix + self.case["plain_04"]) == self.case["message"]

    def test_a_block_cipher_mode_is_named(self):
        with pytest.raises(IbecardError, match="block-cipher mode"):
            self.open(self.case["sm4_cbc"])

    @pytest.mark.parametrize("length", [0, 1, 64, 96, -1])
    def test_truncated_der_is_refused(self, length):
        with pytest.raises(InvalidCiphertext):
            self.open(self.case["ciphertext"][:length])
