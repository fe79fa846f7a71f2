"""The suite sm9 on the card."""

import pytest

from ibecard.build.firmware import Image
from ibecard.card import KeyRecord, Policy
from ibecard.card.errors import BadCiphertext, BadKey, ForbiddenByPolicy
from ibecard.ibe.schemes import get_scheme
from ibecard.lab import measure
from ibecard.lab.throwaway import ThrowawayCard
from images import MIPS_CHIPS
from support import vectors
from tools.campaigns import leaks

SCHEME = get_scheme("sm9")
CASES = vectors("sm9")


@pytest.mark.parametrize("chip", MIPS_CHIPS)
def test_vectors(chip):
    for case in CASES["invalid"]:
        assert measure.decrypt(SCHEME, chip, case, lines=False).refusal, case["why"]
    for case in CASES["valid"]:
        result = measure.decrypt(SCHEME, chip, case)
        assert result.answer.hex() == case["message"]
        assert chip != "smartmips" or result.cost.instructions <= 7_000_000


def test_the_card_itself_keeps_decapsulation_and_decryption_apart():
    case = {name: bytes.fromhex(text) for name, text in CASES["valid"][0].items()}
    identity, key, wanted = case["identity"], case["private_key"], len(case["kem_key"])
    with ThrowawayCard(SCHEME, "smartmips") as card:
        with pytest.raises(BadKey):  # on the twist, but not of order r
            card.load(KeyRecord(identity, SCHEME.suite.keys.hash(b"seed")))
        kem = card.load(KeyRecord(identity, key, Policy.DECAPSULATE))
        usual = card.load(KeyRecord(b"another", key))
        with card.measuring() as session:
            assert session.decapsulate(kem, case["kem_C"], wanted) == case["kem_key"]
            with pytest.raises(ForbiddenByPolicy):
                session.decapsulate(usual, case["kem_C"], wanted)
            with pytest.raises(ForbiddenByPolicy):
                session.decrypt(kem, case["C1"][1:] + case["C3"] + case["C2"])
            bad_points = [bad["C1"] for bad in CASES["invalid"] if bad.get("bad_point")]
            refused = [(bytes.fromhex(point), wanted) for point in bad_points]
            for point, length in [*refused, (case["kem_C"], 0), (case["kem_C"], 4097)]:
                with pytest.raises(BadCiphertext):
                    session.decapsulate(kem, point, length)


@pytest.mark.parametrize("chip", MIPS_CHIPS)
def test_no_trace_depends_on_a_secret(chip):
    leaks.check(Image("sm9", chip), stories=2, seed=0)
