"""Checks of the installation, the readers and a card, each with its remedy."""

import io
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ibecard.age.files import decrypt_stream, encrypt_stream
from ibecard.age.relay import PROGRAM
from ibecard.age.wrapped_key import WrappedKey
from ibecard.authority.folder import generate
from ibecard.card import Trace
from ibecard.card.errors import PinBlocked
from ibecard.card.keys import labelled
from ibecard.card.spec import PIN_TRIES, Secret
from ibecard.holder.held_card import HeldCard
from ibecard.ibe.names import Label
from ibecard.ibe.public import weakness
from ibecard.ibe.suites import DEFAULT_SUITE
from ibecard.routes import pcsc
from ibecard.routes.address import Address
from ibecard.sender.recipients import Recipients, plugin_program
from ibecard.util.errors import IbecardError
from ibecard.util.text import counted

Status = Literal["ok", "note", "problem"]
"""A note is about something that this user may not need."""

_RENEW = "ask your issuer for a renewal file, then run: ibecard card load FILE"


@dataclass(frozen=True)
class Finding:
    topic: str
    status: Status
    text: str
    remedy: str | None = None


def examine(card: Address | None, trace: Trace | None = None) -> Iterator[Finding]:
    """No PIN is asked for, and nothing is changed."""
    needs_reader = card is not None and not card.file
    checks = {
        "plugin": _plugin(),
        "age": _age(),
        "readers": _readers(),
        "card": _card(card, trace),
    }
    for topic, findings in checks.items():
        try:
            for status, text, remedy in findings:
                yield Finding(topic, status, text, remedy)
        except IbecardError as error:
            optional = topic == "readers" and not needs_reader
            yield Finding(topic, "note" if optional else "problem", str(error), error.hint)


_Result = tuple[Status, str, str | None]


def _plugin() -> Iterator[_Result]:
    program = plugin_program()
    message, encrypted, decrypted = b"doctor", io.BytesIO(), io.BytesIO()
    opener = _Throwaway()
    try:
        encrypt_stream(io.BytesIO(message), encrypted, Recipients(["doctor"], opener.public, None))
        decrypt_stream(io.BytesIO(encrypted.getvalue()), decrypted, opener)
    except IbecardError as error:
        raise IbecardError(f"{program} does not work: {error}", "install ibecard again") from None
    yield "ok", f"{program} encrypts and decrypts", None
    on_path = shutil.which(PROGRAM)
    if not on_path or not program.samefile(on_path):
        found = f"finds another plugin, {on_path}" if on_path else "will not find the plugin"
        yield "note", f"age itself {found}", f"put {program.parent} first on PATH"


class _Throwaway:
    """An authority in memory, which opens what was encrypted to `doctor`."""

    def __init__(self) -> None:
        self.public, self._secrets = generate("", DEFAULT_SUITE, "bf", "none", insecure=False)

    def unwrap(self, keys: list[WrappedKey]) -> bytes:
        identity = self.public.identity(Label("doctor", keys[0].epoch))
        key = self.public.ibe.extract(self._secrets.master, identity)
        return self.public.ibe.decrypt(key, identity, keys[0].ciphertext)


def _age() -> Iterator[_Result]:
    if program := shutil.which("age") or shutil.which("rage"):
        yield "ok", program, None
    else:
        yield "note", "not installed; ibecard works without it", "for `age -d`, install age 1.1+"


def _readers() -> Iterator[_Result]:
    for state in pcsc.diagnose():
        if state.problem:
            yield "note", str(state.problem), state.problem.hint
        else:
            yield "ok", f"{state.reader} holds a card", None


def _card(address: Address | None, trace: Trace | None) -> Iterator[_Result]:
    if not address:
        yield "note", "none was named", "to check one, add --card CARD or set IBECARD_CARD"
        return
    with HeldCard(address, trace=trace) as holder:
        info, authority, held = holder.session.info(), holder.authority, labelled(holder.keys)
        names = holder.names()
    yield "ok", f"{info.card_id.hex()}, of authority {authority.id}", None
    if warning := weakness(info.suite):
        yield "note", warning, f"use an authority on {DEFAULT_SUITE}"
    if info.lab:
        yield "problem", "it runs a lab image, which gives keys away", "use a release image"
    for secret in Secret:
        if not info.tries(secret):
            blocked = PinBlocked(secret)
            yield "problem", str(blocked), blocked.hint
    if 0 < info.pin_tries < PIN_TRIES:
        left = counted(info.pin_tries, "try", "tries")
        yield "note", f"the PIN has {left} left", "the right PIN restores them"
    if not info.key_count:
        yield "problem", "it has no keys", _RENEW
    if info.key_count == info.key_capacity:
        yield "note", "it is full", "before the next renewal, run: ibecard card delete"
    coming = authority.epoch.expand(None)
    for name in names:
        missing = [epoch for epoch in coming if Label(name, epoch) not in held]
        if missing:
            status: Status = "problem" if missing[0] == coming[0] else "note"
            yield status, f"{name} has no key for {' or '.join(missing)}", _RENEW
        else:
            yield "ok", f"{name} has keys for {' and '.join(coming)}", None
