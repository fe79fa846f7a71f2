"""The headline figures. A change that moves a pinned count also regenerates the docs' tables."""

import pytest

from ibecard.card import KeyRecord
from ibecard.ibe.schemes import get_scheme
from ibecard.lab import measure
from ibecard.lab.throwaway import ThrowawayCard
from support import vectors

SCHEME = get_scheme("bls12-381")
CASE = vectors("bf-bls12-381")["valid"][0]

INSTRUCTIONS = {"smartmips": 10_278_058, "mips32": 12_666_743}
SMARTMIPS_CYCLES = 11_614_108
CHIPS = list(INSTRUCTIONS)


@pytest.mark.parametrize("chip", CHIPS)
def test_a_decryption(chip):
    result = measure.decrypt(SCHEME, chip, CASE)
    assert result.answer.hex() == CASE["message"]
    assert result.cost.instructions == INSTRUCTIONS[chip]
    assert result.cost.ram_bytes <= 8192
    if chip == "smartmips":
        assert result.cost.cycles == SMARTMIPS_CYCLES <= 12_000_000
    else:
        assert result.cost.instructions <= 13_000_000


@pytest.mark.parametrize("chip", CHIPS)
def test_loading_a_key_with_its_lines_takes_half_a_second_at_most(chip):
    with ThrowawayCard(SCHEME, chip) as card:
        card.transport.start_measurement()
        entry = card.load(KeyRecord(b"alice", bytes.fromhex(CASE["private_key"])))
        assert card.transport.cost.counts.seconds() <= 0.5
        assert card.session.keys()[entry.slot].has_lines


def test_the_private_link():
    private = measure.decrypt(SCHEME, "smartmips", CASE, private=True)
    assert private.answer.hex() == CASE["message"]
    assert private.session.cycles <= 4_000_000
    assert private.cost.cycles - SMARTMIPS_CYCLES <= 500_000
