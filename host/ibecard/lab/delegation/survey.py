"""Runs one decryption in every mode, and keeps what each cost."""

from dataclasses import dataclass

from ibecard.build import firmware
from ibecard.build.coprocessor import BASES
from ibecard.emulator.counts import Cost
from ibecard.emulator.elf import Program
from ibecard.emulator.memory import PAGE_BYTES, load_code
from ibecard.ibe.modes import modes_on
from ibecard.ibe.schemes import get_scheme
from ibecard.ibe.schemes.cases import CardCase
from ibecard.ibe.suites import FACTS
from ibecard.lab.measure import decrypt_on
from ibecard.lab.throwaway import ThrowawayCard
from ibecard.util.errors import IbecardError

SUITES = list(FACTS)
CHIPS = sorted(
    firmware.chips(), key=lambda chip: ("mips" not in chip, chip != firmware.DEFAULT_CHIP)
)

_IDENTITY = b"ibecard-v1\0alice@example.org\x002026"
_MESSAGE = bytes(range(16))  # as long as a file key
_STATE_BYTES = 4 * PAGE_BYTES  # the pages before the keys
_PROCESSORS = {"smartmips": "EM_MIPS", "mips32": "EM_MIPS", "arm9": "EM_ARM"}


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


def runs_on(suite: str, chip: str) -> bool:
    return suite not in BASES or _PROCESSORS.get(chip) == "EM_MIPS"


def survey(suite: str, chip: str) -> Survey:
    """On the release image, with the suite's own scheme and a key that has its table."""
    scheme = get_scheme(suite)
    secret, public = scheme.setup()
    material = scheme.material(public, _IDENTITY, scheme.extract(secret, _IDENTITY))
    case = CardCase(_IDENTITY, material, scheme.encrypt(public, _IDENTITY, _MESSAGE))
    runs = []
    with ThrowawayCard(scheme, chip) as card:
        for mode in modes_on(scheme):
            result = decrypt_on(card, scheme, case, mode)
            if result.answer != _MESSAGE:
                raise IbecardError(f"the {mode} mode failed", "this is a bug: please report it")
            words = card.transport.flash[_STATE_BYTES:].cast("I")
            programmed = 4 * sum(word != 0xFFFFFFFF for word in words)
            runs.append(Run(mode, result.cost, result.ahead, result.terminal_seconds, programmed))
        code_bytes = None
        if chip in _PROCESSORS:
            program = Program(card.transport.image.build(), _PROCESSORS[chip])
            code_bytes = len(load_code(program).data)
    return Survey(suite, chip, code_bytes, runs)
