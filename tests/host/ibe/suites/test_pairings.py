"""The generic arithmetic against the vector files, and against arkworks."""

from random import Random

import pytest

from ibecard.ibe.schemes import get_scheme
from ibecard.ibe.schemes.cases import pairing_case
from ibecard.ibe.suites import FACTS, InvalidElement, get_suite
from ibecard.ibe.suites.bls12_381 import get_generic_suite
from support import vectors

RESEARCH = [name for name, facts in FACTS.items() if facts.research]
TERNARY = [name for name in RESEARCH if name.startswith("char3")]


def inputs(name, case):
    loaded = pairing_case(get_scheme(name), case)
    return loaded.material, loaded.data


@pytest.mark.parametrize("name", RESEARCH)
def test_pairings_match_the_vectors(name):
    suite = get_suite(name)
    for case in vectors(name)["cases"]:
        value = suite.pair(*inputs(name, case))
        assert len(value) == suite.value_bytes
        assert suite.value_to_vector(value) == case["eta_t" if name in TERNARY else "value"]


@pytest.mark.parametrize("name", TERNARY)
def test_duursma_lee_matches_the_vectors(name):
    suite, case = get_suite(name), vectors(name)["cases"][-1]
    assert suite.value_to_vector(suite.duursma_lee(*inputs(name, case))) == case["duursma_lee"]


@pytest.mark.parametrize("name", RESEARCH)
def test_multiples_of_the_generators_match_the_vectors(name):
    suite, case = get_suite(name), vectors(name)["cases"][-1]
    a, b = (int(case[scalar], 10 if name in TERNARY else 16) for scalar in "ab")
    key = suite.keys.multiply(suite.keys.generator, a)
    assert (key, suite.points.multiply(suite.points.generator, b)) == inputs(name, case)


def test_the_generic_bls12_381_agrees_with_arkworks():
    fast, generic, source = get_suite("bls12-381"), get_generic_suite("bls12-381"), Random(381)
    a, b = source.randrange(fast.order), source.randrange(fast.order)
    values = {
        suite.pair(
            suite.keys.multiply(suite.keys.generator, a),
            suite.points.multiply(suite.points.generator, b),
        )
        for suite in (fast, generic)
    }
    of_generators = fast.pair(fast.keys.generator, fast.points.generator)
    assert values == {generic.values.power(of_generators, a * b)}
    generic.keys.check(generic.hash_to_key(b"alice"))


@pytest.mark.parametrize(
    ("name", "prime"),
    [("bls12-381", 4513), ("sakke", None), ("tate-k2", 2), ("char3-89-normal", 7)],
)
def test_values_outside_the_subgroup_can_be_made(name, prime):
    values, source = get_generic_suite(name).values, Random(name)
    prime = prime or get_suite(name).order
    value, other = values.of_order(prime, source), values.random(source)
    assert values.multiply(value, other) != other
    assert values.multiply(values.power(value, prime), other) == other


@pytest.mark.parametrize("name", ["sm9", "sakke", "ate-k4", "eta-2-379", "char3-89-normal"])
def test_malformed_points_are_refused(name):
    group = get_suite(name).keys
    good, size = group.generator, group.field.size
    bad = {
        "expected": good + b"\0",
        "out of range": good[:-size] + b"\xff" * size,
        "not on the curve": good[:-size] + good[-2 * size : -size],
    }
    for reason, element in bad.items():
        with pytest.raises(InvalidElement, match=reason):
            group.check(element)
    with pytest.raises(InvalidElement, match="infinity"):
        group.add(good, group.multiply(good, -1))


@pytest.mark.parametrize("name", ["sm9", "tate-k2", "freeman-196", "char3-97"])
def test_points_outside_the_subgroup_are_refused(name):
    keys = get_suite(name).keys
    with pytest.raises(InvalidElement, match="wrong order"):
        keys.check(keys.hash(b"no cofactor"))
