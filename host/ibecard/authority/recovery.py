"""Decrypting on the host, when the card is gone."""

import hashlib
import shutil
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from typing import BinaryIO

from ibecard.age.files import Progress, decrypt_stream
from ibecard.age.streams import Writable
from ibecard.age.wrapped_key import NoMatchingKey, WrappedKey, check_authority
from ibecard.authority.admission import meant_name
from ibecard.authority.keys import whole_key
from ibecard.authority.register import Event, Register
from ibecard.authority.unlocked import Unlocked, accountable
from ibecard.card import Policy
from ibecard.ibe.schemes import InvalidCiphertext
from ibecard.util.errors import DamagedFile


def recover(
    authority: Unlocked,
    name: str,
    source: BinaryIO,
    target: Writable,
    *,
    file: str,
    reason: str,
    progress: Progress | None = None,
) -> None:
    """Open one name's file. The register has it, with its hash, before any plaintext exists."""
    with ExitStack() as stack:
        if not (hasattr(source, "seekable") and source.seekable()):  # It is read twice.
            shutil.copyfileobj(source, spool := stack.enter_context(tempfile.TemporaryFile()))
            (source := spool).seek(0)
        start, digest = source.tell(), hashlib.sha256()
        while piece := source.read(1 << 16):
            digest.update(piece)
        source.seek(start)
        details = {"file": file, **accountable(reason, digest.hexdigest())}
        decrypt_stream(source, target, _Recovery(authority, name, details), progress=progress)


@dataclass(frozen=True)
class _Recovery:
    authority: Unlocked
    typed_name: str
    details: Event

    def unwrap(self, keys: list[WrappedKey]) -> bytes:
        public = self.authority.public
        check_authority(keys, public, "this one")
        with self.authority.turn() as register:
            name = meant_name(register, self.typed_name)
            if not (wrapped := next((key for key in keys if key.is_for(public, name)), None)):
                raise NoMatchingKey(f"the file is not for {name}", self._whose(register, keys))
            which = {"name": name, "epoch": wrapped.stamp}
            self.authority.record({"event": "recovered", **which, **self.details})
        key = whole_key(self.authority, wrapped.label(name), Policy(0))
        try:
            return public.ibe.decrypt(key.material, key.identity, wrapped.ciphertext)
        except InvalidCiphertext:
            raise DamagedFile("the file was altered: its file key fails its check") from None

    def _whose(self, register: Register, keys: list[WrappedKey]) -> str:
        for name in register.by_name:
            if keys[0].is_for(self.authority.public, name):
                return f"it is for {name}"
        return "ask the sender how they spelt the name"
