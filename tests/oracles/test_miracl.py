"""BLS12-381 pairings of random points, against MIRACL Core."""

import json
import shutil
import subprocess
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

from ibecard.cli.lab import lab
from ibecard.ibe.suites import get_suite
from images import CHIPS_WITHOUT_EXTRAS
from support import require_program

SUITE = get_suite("bls12-381")

# MIRACL builds GF(p^12) on GF(p^4). Its coefficients stand at these places in our encoding.
PLACES = (0, 1, 8, 9, 6, 7, 4, 5, 2, 3, 10, 11)


def our_encoding(value):
    coefficients = {place: value[48 * index :][:48] for index, place in enumerate(PLACES)}
    return b"".join(coefficients[place] for place in range(12))


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """Triples of a key, a point and MIRACL's value for them."""
    cargo = require_program("cargo")
    crate = tmp_path_factory.mktemp("oracle") / "miracl"
    shutil.copytree(Path(__file__).with_name("miracl"), crate)
    source = Random(12381)
    scalars = [[source.randrange(1, SUITE.order) for _ in "ab"] for _ in range(8)]
    values = subprocess.check_output(
        [cargo, "run", "--quiet"],
        cwd=crate,
        input="".join(f"{a:x} {b:x}\n" for a, b in scalars),
        text=True,
    )
    return [
        (
            SUITE.keys.multiply(SUITE.keys.generator, a),
            SUITE.points.multiply(SUITE.points.generator, b),
            our_encoding(bytes.fromhex(value)),
        )
        for (a, b), value in zip(scalars, values.split(), strict=True)
    ]


def test_the_host_agrees(cases):
    for key, point, value in cases:
        assert SUITE.pair(key, point) == value


@pytest.mark.parametrize("chip", CHIPS_WITHOUT_EXTRAS)
@pytest.mark.parametrize("options", [[], ["--no-lines"]], ids=["lines", "no lines"])
def test_the_card_agrees(cases, chip, options):
    for key, point, value in cases:
        case = json.dumps({"private_key": key.hex(), "U": point.hex()})
        result = CliRunner().invoke(
            lab, ["pair", "--chip", chip, *options], input=case, catch_exceptions=False
        )
        assert json.loads(result.stdout)["value"] == value.hex()
