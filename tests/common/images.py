"""The suites and chips that card/ has, and each suite's known answers."""

from ibecard.build import firmware
from ibecard.ibe.schemes import get_scheme
from ibecard.ibe.suites import FACTS
from ibecard.lab import measure
from support import vectors

PRODUCT_SUITES = [suite for suite in firmware.suites() if not FACTS[suite].research]

MIPS_CHIPS = firmware.simulated_chips()
LIBRARY_CHIPS = [
    chip for chip in firmware.chips() if firmware.chip_manifest(chip).core == "library"
]
CHIPS_WITHOUT_EXTRAS = [*MIPS_CHIPS, *LIBRARY_CHIPS]


def check_vectors(suite, chip):
    """The release image decrypts every valid case of a product suite, and refuses the others."""
    scheme = get_scheme(suite)
    cases = vectors(f"bf-{suite}" if scheme.name == "bf" else suite)
    assert cases["valid"] and cases["invalid"]
    for case in cases["valid"]:
        expected = case["ssv" if "ssv" in case else "message"]
        assert measure.decrypt(scheme, chip, case).answer.hex() == expected
    for case in cases["invalid"]:
        assert measure.decrypt(scheme, chip, case, lines=False).refusal, case["why"]
