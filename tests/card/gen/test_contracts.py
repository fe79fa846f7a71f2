"""Each generated function has its contract above it."""

import re

import pytest

from gen.kernels import Kernels
from gen.prime.unit import FP, Unit
from ibecard.build.firmware import Image
from images import PRODUCT_SUITES

FUNCTION = re.compile(r"(?s)/\*\n(.*?) \*/\nstatic inline void (\w+)")


def contracts(folder):
    text = "".join(path.read_text(encoding="utf-8") for path in folder.glob("*formulas.h"))
    found = {
        name: " ".join(re.sub(r"(?m)^ \*", "", c).split()) for c, name in FUNCTION.findall(text)
    }
    assert len(found) == text.count("static inline")
    return found


@pytest.mark.parametrize("suite", PRODUCT_SUITES)
def test_every_function_has_one_with_its_own_scratch(suite):
    folder = Image(suite).generated()
    tables = (folder / "formulas.c").read_text(encoding="utf-8")
    scratch = dict(re.findall(r"_program = {(\w+)_steps, (\d+)}", tables))
    assert len(scratch) > 30 and scratch.keys() == contracts(folder).keys()
    for name, text in contracts(folder).items():
        clauses = rf".+\. Ranges: .+ Aliasing: .+ Timing: .+ Stack: {scratch[name]} bytes .+"
        assert re.fullmatch(clauses, text), name


def test_only_pointers_of_one_type_may_be_equal(tmp_path):
    unit, pair = Unit(2**255 - 19, Kernels.PORTABLE), FP.several("pair", 2)
    unit.define("scale", "out = k a.", lambda a, k: (a[0] * k, a[1] * k), out=pair, a=pair, k=FP)
    unit.write(tmp_path)
    text = contracts(tmp_path)["scale"]
    assert text.startswith("out = k a. Ranges: reads a, k; writes out.")
    assert "out may be a. out must not overlap k." in text
