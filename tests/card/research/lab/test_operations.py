"""The lab image's dispatcher."""

from contextlib import closing

import pytest

from ibecard.card.errors import CardError
from ibecard.ibe.schemes import get_scheme
from ibecard.ibe.suites import get_suite
from ibecard.lab.operations import LabCard
from ibecard.lab.throwaway import ThrowawayCard

NAME = "eta-2-379"
GENERATOR = get_suite(NAME).points.generator
ONE = (1).to_bytes(48)


@pytest.fixture(scope="module")
def card():
    with closing(LabCard(NAME, "native", GENERATOR)) as card:
        yield card


def test_names_match_whole(card):
    assert card.offers("pair") and card.offers("field-add")
    assert not any(map(card.offers, ["", "pai", "pairs", "field"]))


def test_the_counters_follow_the_repeats(card):
    card.counters()
    card.run("field-square", ONE, repeats=300)
    assert card.counters()["squarings"] == 300
    assert set(card.counters().values()) == {0}


def test_infinity_is_not_encoded(card):
    with pytest.raises(CardError, match="refused"):
        card.run("multiply-point", bytes(20) + GENERATOR)


@pytest.mark.parametrize(
    "request_",
    [
        b"\0",
        b"\0\1",
        b"\0\1counters",
        b"\0\0counters\0",
        b"\0\1counters\0\0",
        b"\0\1field-square\0" + ONE[1:],
        b"\0\1pair\0" + GENERATOR,  # names no key
    ],
)
def test_malformed_requests_are_refused(request_):
    with ThrowawayCard(get_scheme(NAME), "native", lab=True) as card:
        with pytest.raises(CardError, match="refused"):
            card.session.lab_run(request_)
        assert card.session.lab_run(b"\0\1field-square\0" + ONE) == ONE


def test_a_release_image_has_no_operations():
    with (
        ThrowawayCard(get_scheme(NAME), "smartmips") as card,
        pytest.raises(CardError, match="lacks this command"),
    ):
        card.session.lab_run(b"\0\1counters\0")
