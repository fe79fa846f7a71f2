"""Where everything lies in the flash, as each chip's compiler sees it.

layout-N.json records layout N as it was released, and never changes. To move a field, raise
LAYOUT_VERSION and add a file for the new version.
"""

import json
from pathlib import Path

import pytest

from ibecard.build.card_gen import BuildError
from ibecard.build.firmware import Image
from ibecard.build.toolchain import cc
from ibecard.card.spec import LAYOUT_VERSION
from images import PRODUCT_SUITES
from support import ROOT

# C expressions and their values: for every image, for a suite, and for a suite on a chip.
PINNED = json.loads(Path(__file__).with_name(f"layout-{LAYOUT_VERSION}.json").read_bytes())
IMAGES = [(suite, chip) for suite, each in PINNED["suites"].items() for chip in each["chips"]]

PROBE = """
#include "os/command.h"
#include "os/tries.c"
#define OFFSET(type, field) offsetof(type, field)
#define SIZE(type, field) sizeof(((type *)0)->field)
"""


def check(folder, suite, chip):
    """A header in `folder` takes the place of the card's own."""
    image, own = Image(suite, chip), PINNED["suites"][suite]
    pins = {**PINNED["all"], **own["all"], **own["chips"][chip], "LAYOUT_VERSION": LAYOUT_VERSION}
    claims = (f'_Static_assert(({what}) == {n}, "{what} was {n}");\n' for what, n in pins.items())
    (folder / "probe.c").write_text(PROBE + "".join(claims), encoding="utf-8")
    flags = image.recipe().compile_flags(image.generated())
    cc(f"-I{folder}", *flags, "-c", folder / "probe.c", "-o", folder / "probe.o")


@pytest.mark.parametrize(("suite", "chip"), IMAGES)
def test_nothing_moves_within_a_version(tmp_path, suite, chip):
    check(tmp_path, suite, chip)


def test_every_suite_for_real_data_is_pinned():
    assert sorted(PINNED["suites"]) == PRODUCT_SUITES


def test_two_fields_that_change_places_are_noticed(tmp_path):
    first, second = "    uint32_t sequence;\n", "    uint32_t lines_tag;\n"
    text = (ROOT / "card/os/layout.h").read_text(encoding="utf-8")
    (tmp_path / "os").mkdir()
    (tmp_path / "os/layout.h").write_text(text.replace(first + second, second + first), "utf-8")
    with pytest.raises(BuildError, match=r"OFFSET\(card_state, sequence\) was 20"):
        check(tmp_path, "bls12-381", "smartmips")
