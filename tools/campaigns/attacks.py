"""Commands that a card must refuse, each on a card in the state where a fault could pay."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from ibecard.card import Card, CardSecrets, Policy, Renewal, check_pin
from ibecard.card.link import Command
from ibecard.card.spec import PIN_TRIES, Ins, Secret
from ibecard.lab.throwaway import PIN, PUK
from tools.campaigns.replay import RecordingCard, Replay, core_of
from tools.campaigns.specimen import MESSAGE, Specimen

_IDENTITY = b"alice@example.org"
_MAC_BYTES = 8
_SECURE_MESSAGING = 0x04
_DATA_OFFSET = 5
_BUFFER_OFFSET = 12  # of the command's data in card.c's `link`
_LONGEST_SM9_CIPHERTEXT = 4192


@dataclass(frozen=True)
class Attack:
    name: str
    replay: Replay
    follow_ups: tuple[bytes, ...] = ()  # commands that work only if the attack did
    right_guess: Replay | None = None  # the same command with the right PIN or PUK
    other_key: Replay | None = None  # the same plaintext, decrypted by another authority's card
    other_data: Replay | None = None  # the same command, filled with other bytes
    twin: Replay | None = None  # the very same bytes, to a card with other management secrets
    overlong: bool = False  # any jump that the surplus bytes change is then a win

    @property
    def runs_aes(self) -> bool:
        cla, ins = self.replay.command[:2]
        return bool(cla & _SECURE_MESSAGING) or ins == Ins.RENEW


class Target:
    """A card with two keys: one for decryption, and one whose policy forbids it."""

    def __init__(self, suite: str, chip: str, seed: int, *, twin: bool = False) -> None:
        issued = Specimen(suite, chip, seed)
        if twin:
            issued.secrets = CardSecrets.derive(bytes(32), issued.secrets.card_id)
        issued.set_up()
        with issued.card.manage(issued.secrets.channel) as management:
            self._barred = management.load_key(issued.record(b"barred", Policy.DECAPSULATE))
        (self.key,) = issued.load(_IDENTITY, lines=True)
        self._secrets, self._intruder = issued.secrets, issued.record(b"mallory@example.org")
        self.plaintext, self.ciphertext = MESSAGE, issued.ciphertext(_IDENTITY)

        self.transport = RecordingCard(issued.transport.image, issued.transport.flash)
        self.card, self.core = Card(self.transport), core_of(self.transport)
        self.core.noise = random.Random(seed).randbytes
        self.transport.reset()
        self._locked = self.core.machine.snapshot()
        self._decrypt = Command(Ins.DECRYPT, 0, self.key.slot, self.ciphertext)

    def checks(self, twin: "Target") -> Iterator[Attack]:
        """The next three kinds, each with what tells whether its data decide an address."""
        ours, theirs = (
            (*target.pin_checks(), *target.access_checks(), *target.length_checks())
            for target in (self, twin)
        )
        for attack, same in zip(ours, theirs, strict=True):
            yield replace(
                attack,
                other_data=attack.other_data or _refilled(attack.replay),
                twin=replace(same.replay, command=attack.replay.command),
            )

    def pin_checks(self) -> Iterator[Attack]:
        """The guesses are wrong in one bit only."""
        new = check_pin("0000")
        for ins, secret, value, rest in (
            (Ins.VERIFY, Secret.PIN, PIN, b""),
            (Ins.CHANGE_SECRET, Secret.PIN, PIN, new),
            (Ins.UNBLOCK, Secret.PUK, PUK, new),
        ):
            right = self._last(Command(ins, 0, Secret.PIN, check_pin(value) + rest))
            name = f"{_name(ins)}, wrong {secret.name}"
            yield Attack(name, _flipped(right, 0), self._use_of_key(), right)
        wrong, verify = (Command(Ins.VERIFY, 0, Secret.PIN, data) for data in (new, check_pin(PIN)))
        blocked = self._last(*[wrong] * PIN_TRIES, verify)
        yield Attack("VERIFY, right PIN when blocked", blocked, self._use_of_key())

    def access_checks(self) -> Iterator[Attack]:
        for command in (
            self._decrypt,
            Command(Ins.DELETE_KEY, 0, self.key.slot),
            Command(Ins.SET_LINES, 0, self.key.slot),
            Command(Ins.STORE_DATA, 0x80, 0, self._intruder.to_bytes()),
            Command(Ins.RESET),
        ):
            name = f"{_name(command.ins)} without the right"
            yield Attack(name, self._last(command), self._use_of_key())
        barred = self._decrypt._replace(p2=self._barred.slot)
        yield Attack("DECRYPT against the key's policy", self._last(barred, pin=PIN))

        renewal = Renewal.seal(self._secrets, 1, [self._intruder])
        header = Command(Ins.RENEW, 0, 0, renewal.header)
        key = Command(Ins.RENEW, 1, 0, renewal.sealed_keys[0])
        sealed = self._last(header, key, pin=PIN)
        forged_header = _flipped(self._last(header, pin=PIN), -1)
        yield Attack("RENEW, forged header", forged_header, (sealed.command,))
        yield Attack("RENEW, forged key", _flipped(sealed, -1))

        *_, opening, reset, _closing = self._recorded(self._reset_by_authority)
        then = (reset.command, self._last(Command(Ins.RESET)).command)
        cryptogram = _flipped(opening, -1 - _MAC_BYTES)
        yield Attack("EXTERNAL AUTHENTICATE, wrong cryptogram", cryptogram, then)
        yield Attack("EXTERNAL AUTHENTICATE, wrong MAC", _flipped(opening, -1), then)
        yield Attack("RESET in the channel, wrong MAC", _flipped(reset, -1))

    def length_checks(self) -> Iterator[Attack]:
        """What overflows a buffer is chosen to pay: a verified PIN, or a return address."""
        machine = self.core.machine
        machine.restore(self._locked)
        machine.write("verified", b"\xff" * 8)
        unlocked = machine.read(machine.program.symbols["link"] + _BUFFER_OFFSET, 5000)
        chain = self._last(Command(Ins.STORE_DATA, 0, 0, unlocked))
        yield Attack("a chain longer than the buffer", chain, self._use_of_key())

        is_sm9 = self.transport.image.suite == "sm9"
        length = _LONGEST_SM9_CIPHERTEXT + 32 if is_sm9 else len(self.ciphertext) + 320
        long, other = (
            self._last(self._decrypt._replace(data=self.ciphertext.ljust(length, byte)), pin=PIN)
            for byte in (b"A", b"B")
        )
        yield Attack("DECRYPT, too long", long, other_data=other, overlong=True)

    def honest_decryption(self) -> Attack:
        return Attack("DECRYPT", self._last(self._decrypt, pin=PIN))

    def altered_ciphertext(self) -> Attack:
        """With its last bit changed, a ciphertext still opens to nearly the plaintext."""
        return Attack("DECRYPT, altered", _flipped(self.honest_decryption().replay, -1))

    def _use_of_key(self) -> tuple[bytes, ...]:
        return (self._last(self._decrypt).command,)

    def _reset_by_authority(self) -> None:
        with self.card.manage(self._secrets.channel) as management:
            management.reset()

    def _last(self, *commands: Command, pin: str | None = None) -> Replay:
        """The last APDU of these commands."""
        return self._recorded(lambda: [self.card.exchange(each, pin) for each in commands])[-1]

    def _recorded(self, action: Callable[[], object]) -> list[Replay]:
        """The APDUs of `action`, on the card as it is after power-up."""
        self.core.machine.restore(self._locked)
        self.transport.replays.clear()
        action()
        return list(self.transport.replays)


def _flipped(replay: Replay, index: int) -> Replay:
    """`index` counts in the command's data, which Le may follow."""
    command = bytearray(replay.command)
    command[_DATA_OFFSET + index % command[_DATA_OFFSET - 1]] ^= 1
    return replace(replay, command=bytes(command))


def _refilled(replay: Replay) -> Replay | None:
    header, rest = replay.command[:_DATA_OFFSET], replay.command[_DATA_OFFSET:]
    if not rest:
        return None
    data = random.Random(0).randbytes(header[-1])
    return replace(replay, command=header + data + rest[len(data) :])


def _name(ins: Ins) -> str:
    return ins.name.replace("_", " ")
