"""Runs one decryption in every mode, and keeps what each cost."""

from dataclasses import dataclass

from ibecard.build import firmware
from ibecard.build.card_gen import manifest
from ibecard.build.coprocessor import needs_coprocessor
from ibecard.emulator.counts import Cost
from ibecard.emulator.elf import Program
from ibecard.emulator.memory import load_code
from ibecard.ibe.modes import modes_on
from ibecard.ibe.schemes import get_scheme
from ibecard.ibe.schemes.cases import CardCase
from ibecard.ibe.suites import FACTS
from ibecard.lab.measure import decrypt_on
from ibecard.lab.throwaway import ThrowawayCard
from ibecard.util.errors import IbecardError

SUITES = [suite for suite in FACTS if suite in firmware.suites()]

_IDENTITY = b"ibecard-v1\0alice@example.org\x002026"
_MESSAGE = bytes(range(16))  # as long as a file key
_STATE_PAGES = 4  # before the keys
_PROCESSORS = {**dict.fromkeys(manifest.SIMULATED_CORES, "EM_MIPS"), manifest.Core.ARM926: "EM_ARM"}


@dataclass(frozen=True)
class Run:
    mode: str
    total: Cost
    ahead: Cost
    """The part of the total that needs no ciphertext."""
    terminal_seconds: float
    key_flash_bytes: int
    """The key's record and its table."""


@dataclass(frozen=True)
class Survey:
    """One suite on one chip. The first run is on-card."""

    suite: str
    chip: str
    code_bytes: int | None
    runs: list[Run]


def emulated_chips() -> list[str]:
    """Those with a cycle model come first."""
    others = (chip for chip in firmware.chips() if firmware.chip_manifest(chip).core)
    return list(dict.fromkeys([*firmware.simulated_chips(), *others]))


def runs_on(suite: str, chip: str) -> bool:
    return not needs_coprocessor(suite) or chip in firmware.simulated_chips()


def survey(suite: str, chip: str) -> Survey:
    """On the release image, with the suite's own scheme and a key that has its table."""
    scheme = get_scheme(suite)
    secret, public = scheme.setup()
    material = scheme.material(public, _IDENTITY, scheme.extract(secret, _IDENTITY))
    case = CardCase(_IDENTITY, material, scheme.encrypt(public, _IDENTITY, _MESSAGE))
    runs, declared = [], firmware.chip_manifest(chip)
    with ThrowawayCard(scheme, chip) as card:
        for mode in modes_on(scheme):
            result = decrypt_on(card, scheme, case, mode)
            if result.answer != _MESSAGE:
                raise IbecardError(f"the {mode} mode failed", "this is a bug: please report it")
            words = card.transport.flash[_STATE_PAGES * declared.flash.page_bytes :].cast("I")
            programmed = 4 * sum(word != 0xFFFFFFFF for word in words)
            runs.append(Run(mode, result.cost, result.ahead, result.terminal_seconds, programmed))
        code_bytes = None
        if declared.core in _PROCESSORS:
            program = Program(card.transport.image.build(), _PROCESSORS[declared.core])
            code_bytes = len(load_code(program).data)
    return Survey(suite, chip, code_bytes, runs)
