"""Decrypting on the host, when the card is gone."""

from dataclasses import dataclass

from ibecard.age.wrapped_key import NoMatchingKey, WrappedKey, check_authority
from ibecard.authority.folder import Unlocked
from ibecard.card import Policy
from ibecard.ibe.names import Label
from ibecard.ibe.schemes import InvalidCiphertext
from ibecard.util.errors import DamagedFile


@dataclass(frozen=True)
class Recovery:
    """Opens one name's file. The register has it before any plaintext exists."""

    authority: Unlocked
    name: str
    file: str

    def unwrap(self, keys: list[WrappedKey]) -> bytes:
        public = self.authority.public
        check_authority(keys, public, "this one")
        wrapped = next((key for key in keys if key.is_for(public, self.name)), None)
        if not wrapped:
            raise self._other_names(keys)
        self.authority.register.record(
            "recovered", name=self.name, epoch=wrapped.epoch, file=self.file
        )
        key = self.authority.key_record(Label(self.name, wrapped.epoch), Policy(0))
        try:
            return public.ibe.decrypt(key.material, key.identity, wrapped.ciphertext)
        except InvalidCiphertext:
            raise DamagedFile("the file was altered: its file key fails its check") from None

    def _other_names(self, keys: list[WrappedKey]) -> NoMatchingKey:
        hint = "ask the sender how they spelt the name"
        for name in self.authority.register.by_name:
            if keys[0].is_for(self.authority.public, name):
                hint = f"it is for {name}"
        return NoMatchingKey(f"the file is not for {self.name}", hint)
