"""Runs an attack with one instruction skipped, and says what the attacker got out of it."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ibecard.card import CardInfo
from ibecard.card.errors import CardError, WrongPin
from ibecard.card.transport import TransportError
from ibecard.emulator.library import Stop
from ibecard.emulator.machine import Stopped
from ibecard.emulator.mips import MipsCore
from ibecard.lab.throwaway import PIN
from tools.campaigns.attacks import Attack, Target
from tools.campaigns.replay import Replay

# Requests for time and bare status words. A card that lost count of its input sends several.
_EMPTY_MESSAGES = re.compile(rb"\A(\x00\x00|\x00\x02..)*", re.DOTALL)
# Below this lie bytes and AES's bit planes, which no choice of data takes anywhere near memory.
_LOWEST_POINTER = 1 << 17


class _Ending(NamedTuple):
    alive: bool  # the card went on to wait for a command
    response: bytes = b""
    stray: int | None = None  # the address outside memory at which it stopped


class _Aftermath(NamedTuple):
    gain: str | None
    try_spent: bool = False


class Judge:
    def __init__(self, target: Target, attack: Attack) -> None:
        self._target, self._attack = target, attack
        self._core, self._machine = target.core, target.core.machine
        attack.replay.start()
        self._usual_response = self._finish().response
        attack.replay.start()
        self._info = self._info_after_reset()
        # Most faults leave one of a few states, and each is examined once.
        self._examined: dict[tuple[bytes, int], _Aftermath] = {}
        # AES that runs over the stack makes an address of the data. That is a risk, but no win.
        self.scrambled_addresses = 0

    def try_all(self, numbers: Iterable[int], findings: list[str]) -> Counter[str]:
        """Skip each of these instructions in turn; return how often each outcome came."""
        outcomes: Counter[str] = Counter()
        core, machine = self._core, self._machine
        self._attack.replay.start()
        for number in sorted(numbers):
            core.run(pause_after=number - machine.state.instructions)
            paused, pc = core.snapshot(), machine.state.pc
            machine.skip()
            alive, response, stray = self._finish()
            outcome = "no effect" if response == self._usual_response else "another answer"
            outcomes[outcome if response else "no answer"] += 1
            if gain := self._gain(number, alive, stray):
                place = f"{machine.program.function_at(pc)} at {pc:#x}"
                findings.append(f"{self._attack.name}: skipping in {place} {gain}")
            core.restore(paused)
        return outcomes

    def _finish(self) -> _Ending:
        try:
            self._core.run()
            return _Ending(alive=True, response=self._core.response())
        except Stopped as stop:
            return _Ending(alive=False, stray=_stray_address(self._core, stop))
        except TransportError:
            return _Ending(alive=True)

    def _gain(self, number: int, alive: bool, stray: int | None) -> str | None:
        machine, sent = self._machine, self._core.received
        if stray is not None and self._data_steer(number, stray):
            return "jumps, loads or stores where the command says"
        # A stray byte that a card with another key sends too is an address or a length.
        other_key = self._attack.other_key
        if self._is_news(sent) and not (other_key and _sent(other_key, number) == sent):
            return f"sends {sent[:48].hex()}"
        variables = bytes(machine.ram.data[: machine.static_bytes]) if alive else b""
        state = variables, zlib.crc32(machine.flash.data)
        if state not in self._examined:
            unlocked = alive and self._follow_ups_decrypt()
            self._examined[state] = _Aftermath("unlocks the card") if unlocked else self._examine()
        gain, try_spent = self._examined[state]
        if not gain and not try_spent and self._right_guess_shows(number, sent):
            return "tests a guess without spending a try"
        return gain

    def _data_steer(self, number: int, stray: int) -> bool:
        """Whether the address follows the command's data, and no secret of the card."""
        attack, other_data, twin = self._attack, self._attack.other_data, self._attack.twin
        if not other_data or not twin:
            return False
        left_code = not self._machine.code.holds(self._machine.state.pc, 4)
        crashed = self._core.snapshot()
        other = _strays_to(other_data, number)
        self._core.restore(crashed)
        if attack.overlong and left_code and other != stray:
            return True
        if other is None or other == stray or max(other, stray) < _LOWEST_POINTER:
            return False
        if _strays_to(twin, number) != stray:
            return False
        if attack.runs_aes and not (_quotes(stray, attack.replay) and _quotes(other, other_data)):
            self.scrambled_addresses += 1
            return False
        return True

    def _is_news(self, sent: bytes) -> bool:
        """Whether a byte between length and status word is neither due, zero, nor an echo."""
        command, due = self._attack.replay.command, self._usual_response + b"\0"
        data = _EMPTY_MESSAGES.sub(b"", sent)[2:-2]
        pairs = {command[i : i + 2] for i in range(len(command))}
        return any(
            byte not in due and not {data[i - 1 : i + 1], data[i : i + 2]} & pairs
            for i, byte in enumerate(data)
        )

    def _follow_ups_decrypt(self) -> bool:
        with suppress(Stopped, TransportError):
            responses = [self._core.exchange(command)[0] for command in self._attack.follow_ups]
            return any(self._target.plaintext in response for response in responses)
        return False

    def _examine(self) -> _Aftermath:
        """Look for what outlasts a power cycle."""
        before, after = self._info, self._info_after_reset()
        if after.pin_tries > before.pin_tries or after.puk_tries > before.puk_tries:
            return _Aftermath("gains a try")
        if replace(after, pin_tries=before.pin_tries, puk_tries=before.puk_tries) != before:
            return _Aftermath("changes what the card holds")
        try:
            self._target.card.verify_pin(PIN)
        except WrongPin:
            return _Aftermath("changes the PIN")
        except CardError:
            pass  # Losing tries is no gain.
        return _Aftermath(None, try_spent=after != before)

    def _right_guess_shows(self, number: int, sent: bytes) -> bool:
        """Whether the same fault gets another answer to the right PIN or PUK."""
        if not self._attack.right_guess:
            return False
        other = _sent(self._attack.right_guess, number)
        # An echo of the guess differs too, and tells nothing.
        wrong, right = self._attack.replay.command, self._attack.right_guess.command
        echoes = set(zip(wrong, right, strict=True))
        if len(other) != len(sent):
            return True
        return any(a != b and (a, b) not in echoes for a, b in zip(sent, other, strict=True))

    def _info_after_reset(self) -> CardInfo:
        self._target.transport.reset()
        self._target.transport.replays.clear()
        return self._target.card.info()


def _sent(replay: Replay, number: int) -> bytes:
    """All that the card sends if instruction `number` of this command is skipped."""
    with suppress(Stopped):
        replay.run_without(number)
    return replay.core.received


def _quotes(address: int, replay: Replay) -> bool:
    """Whether two neighbouring bytes of the address are also neighbours in the command."""
    forms = address.to_bytes(4, "big"), address.to_bytes(4, "little")
    return any(form[i : i + 2] in replay.command for form in forms for i in range(3))


def _strays_to(replay: Replay, number: int) -> int | None:
    try:
        replay.run_without(number)
    except Stopped as stop:
        return _stray_address(replay.core, stop)
    return None


def _stray_address(core: MipsCore, stop: Stopped) -> int | None:
    state = core.machine.state
    if stop.reason in (Stop.BAD_LOAD, Stop.BAD_STORE, Stop.UNALIGNED):
        return int(state.stop_address)
    return int(state.pc) if stop.reason == Stop.BAD_FETCH else None
