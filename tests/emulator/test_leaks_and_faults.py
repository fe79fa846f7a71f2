"""The leak and fault campaigns on the default suite, and on an image that is known to be flawed."""

import random
from pathlib import Path

import pytest

from ibecard.build.card_gen import SOURCES
from ibecard.build.firmware import Image
from ibecard.build.toolchain import cc
from ibecard.card import Policy
from images import MIPS_CHIPS
from tools.campaigns import faults, leaks
from tools.campaigns.attacks import Target
from tools.campaigns.blinding import Blinding
from tools.campaigns.judge import Judge


@pytest.mark.parametrize("chip", MIPS_CHIPS)
def test_nothing_observable_depends_on_a_secret(chip):
    assert leaks.run(whole=False, seed=0, chip=chip)["instructions compared"] > 100_000_000


@pytest.mark.parametrize("suite", ["bls12-381", "sm9"])
def test_no_skipped_instruction_pays(suite):
    assert faults.run(whole=False, seed=0, suite=suite)["skips in all"] > 10_000


def build_with(elf, name, flawed):
    recipe, generated = Image().recipe(), Image().generated()
    sources = [flawed if path.name == name else path for path in recipe.sources(generated)]
    cc(*recipe.compile_flags(generated), *recipe.link_flags(), *sources, "-o", elf)
    return elf


@pytest.fixture(scope="module")
def flawed_elf(tmp_path_factory):
    flawed = Path(__file__).with_name("flawed_chip.c")
    return build_with(tmp_path_factory.mktemp("flawed") / "elf", "chip.c", flawed).read_bytes()


@pytest.fixture
def weaken(tmp_path, monkeypatch):
    """Take one defence out of the firmware's source."""

    def weaken(name, defence, instead):
        source = SOURCES / "card" / name
        assert defence in source.read_text()
        flawed = tmp_path / source.name
        flawed.write_text(source.read_text().replace(defence, instead))
        elf = build_with(tmp_path / "elf", source.name, flawed)
        monkeypatch.setattr(Image, "build", lambda _: elf)

    return weaken


@pytest.fixture
def plant(flawed_elf, tmp_path, monkeypatch):
    def plant(flaw):
        (tmp_path / "elf").write_bytes(flawed_elf.replace(b"?flaw to", bytes([flaw]) + b"flaw to"))
        monkeypatch.setattr(Image, "build", lambda _: tmp_path / "elf")

    return plant


@pytest.mark.parametrize(
    ("flaw", "report"),
    [
        (0, "a branch depends on a secret, in leaky_branch"),
        (1, "an address depends on a secret, in leaky_lookup"),
        (2, "the multiplier's time depends on a secret, in leaky_multiplication"),
        (3, "something that depends on a secret stays in RAM"),
    ],
)
def test_a_planted_leak_is_found_and_named(plant, flaw, report):
    plant(flaw)
    with pytest.raises(AssertionError, match=f"a wrong PIN, VERIFY: {report}"):
        leaks.check(Image(), stories=2, seed=0)


def test_a_check_of_one_branch_is_found_and_named(plant):
    plant(4)
    target, findings = Target("bls12-381", "smartmips", seed=0), []
    Judge(target, next(target.pin_checks())).try_all(range(500), findings)
    assert any("in weak_check" in line and "unlocks the card" in line for line in findings)


def test_a_guess_that_becomes_a_return_address_is_found(weaken):
    weaken("os/pin.c", "state->pin_salt[i] ^ value[i]", "(state->life & 0) ^ value[i]")
    target, twin = (Target("bls12-381", "smartmips", 0, twin=each) for each in (False, True))
    attack, findings = next(target.checks(twin)), []
    numbers = faults._choose(attack.replay.trace(), 0, False, random.Random(0))
    Judge(target, attack).try_all(numbers, findings)
    assert any("where the command says" in line for line in findings)


def test_a_key_without_a_secret_mask_is_found(weaken):
    weaken("ibe/delegation.c", "key->material, SUITE_KEY_BYTES)", "key->material, 0)")
    blinding, findings = Blinding("bls12-381", "smartmips", 0, Policy.BLINDED, table=True), []
    symbols = blinding.replay.core.machine.program.symbols
    seeding = faults._span(blinding.replay.trace(), symbols["drbg_init"])
    blinding.try_all(range(seeding.start - 10, seeding.start + 20), findings)
    assert any("gives the key away" in line for line in findings)
