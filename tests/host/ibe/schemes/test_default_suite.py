"""Boneh-Franklin on BLS12-381 against kyber's vectors and drand's own data."""

import json
import subprocess
import sys

import pytest

from ibecard.ibe.schemes import InvalidCiphertext, InvalidKey, get_scheme
from ibecard.ibe.schemes.base import xor
from ibecard.ibe.schemes.cases import decryption_case, pairing_case
from ibecard.ibe.schemes.fujisaki_okamoto import h2
from support import public_data, vectors

SCHEME = get_scheme("bls12-381")
VECTORS = vectors("bf-bls12-381")


def decrypt(case):
    loaded = decryption_case(SCHEME, case)
    return SCHEME.decrypt(loaded.material, loaded.identity, loaded.data)


@pytest.mark.parametrize("written", VECTORS["valid"])
def test_kybers_cases_are_reproduced(written):
    case = {name: bytes.fromhex(text) for name, text in written.items()}
    public, identity = case["master_public"], case["identity"]
    assert SCHEME.master_public(case["master_secret"]) == public
    assert SCHEME.extract(case["master_secret"], identity) == case["private_key"]

    loaded = pairing_case(SCHEME, written)
    value = SCHEME.suite.pair(loaded.material, loaded.data)
    assert SCHEME.suite.value_to_vector(value) == written["pairing"]

    sigma = xor(case["V"], h2(case["pairing"]))
    ciphertext = SCHEME.encrypt(public, identity, case["message"], sigma)
    assert ciphertext == case["U"] + case["V"] + case["W"]
    assert decrypt(written) == case["message"]


@pytest.mark.parametrize("case", VECTORS["invalid"], ids=lambda case: case["why"])
def test_invalid_cases_are_refused(case):
    with pytest.raises(InvalidCiphertext):
        decrypt(case)


def test_parts_cut_in_the_wrong_place_are_refused():
    case = VECTORS["valid"][0]
    with pytest.raises(InvalidCiphertext):
        decryption_case(SCHEME, {**case, "V": case["V"] + case["W"][:2], "W": case["W"][2:]})


def test_drand_beacons_are_private_keys():
    for chain in json.loads(public_data("drand-beacons.json").read_bytes())["chains"]:
        public = bytes.fromhex(chain["public_key"])
        for beacon in chain["beacons"]:
            identity, key = bytes.fromhex(beacon["identity"]), bytes.fromhex(beacon["signature"])
            SCHEME.check_key(public, identity, key)
            with pytest.raises(InvalidKey, match="does not belong"):
                SCHEME.check_key(public, identity[::-1], key)


def test_tlocks_file_key_is_recovered():
    case = json.loads(public_data("tlock-testnet-round-1.json").read_bytes())
    assert decrypt(case).hex() == case["message"]


def test_the_default_suite_does_not_load_flint():
    script = (
        "import sys; from ibecard.ibe.schemes import get_scheme;"
        "get_scheme('bls12-381').setup(); sys.exit('flint' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
