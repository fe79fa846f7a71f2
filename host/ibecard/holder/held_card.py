"""A card in its holder's hands."""

import os
import secrets
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta
from functools import cached_property, partial
from pathlib import Path
from typing import Self, TypeVar

from ibecard.age.stanzas import FILE_KEY_BYTES
from ibecard.age.wrapped_key import NoMatchingKey, WrappedKey, check_authority
from ibecard.card import KeyEntry, Policy, Renewal, Trace
from ibecard.card.errors import BadCiphertext, DamagedKey, DamagedLines, OldRenewal
from ibecard.card.host_key import HostKey
from ibecard.card.keys import (
    allowed_by,
    authority_of,
    by_need_for_lines,
    describe,
    labelled,
    policy_for,
)
from ibecard.card.renewal import MAX_FILE_BYTES, unbundle
from ibecard.holder.delegation import Terminal
from ibecard.holder.pin_pad import Asking, PinPad
from ibecard.holder.turns import Turns
from ibecard.ibe import copies, trust
from ibecard.ibe.modes import ON_CARD, SPLIT_KEY, check_exists
from ibecard.ibe.names import Label
from ibecard.ibe.public import PublicParameters, weakness
from ibecard.ibe.schemes.sm9 import Sm9
from ibecard.ibe.site import Site, renewals_of
from ibecard.ibe.suites import InvalidElement
from ibecard.routes.address import Address
from ibecard.util import clock
from ibecard.util.errors import DamagedFile, IbecardError
from ibecard.util.text import counted

_T = TypeVar("_T")


class MissingEpoch(NoMatchingKey):
    """The file is for one of the card's names, and a renewal could bring its key."""


class HeldCard:
    """The card is held from each use until `release`, and other runs can have it in between.

    Files are decrypted in `mode`, which the key's policy must allow. `split-key` also takes the
    file `host_key`.
    """

    def __init__(
        self,
        card: Address,
        asking: Asking | None = None,
        *,
        mode: str = ON_CARD,
        host_key: str | os.PathLike[str] | None = None,
        trace: Trace | None = None,
    ) -> None:
        policy_for([mode])  # Refuses an unknown one.
        self._mode = mode
        self._host_key_file = Path(host_key) if host_key else None
        self._has_fetched = False
        self._repairs: list[str] = []
        self.turns = Turns(card)
        self.pin_pad = PinPad(self.turns, asking or Asking(), trace)
        self.session = self.pin_pad.session
        self._with_pin = self.pin_pad.with_pin

    def release(self) -> None:
        self.pin_pad.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    @cached_property
    def authority(self) -> PublicParameters:
        return authority_of(self.session.info())

    @cached_property
    def keys(self) -> list[KeyEntry]:
        return self.session.keys()

    def names(self) -> list[str]:
        return list(dict.fromkeys(label.name for label in labelled(self.keys)))

    def warnings(self) -> list[str]:
        """What its user should know after decrypting."""
        return [
            *self._repairs,
            *filter(None, (weakness(self.authority.suite), self._running_out())),
        ]

    def _running_out(self) -> str | None:
        setting = self.authority.epoch
        last = max((label.epoch for label in labelled(self.keys)), default="")
        if not setting.current() <= last < setting.at(clock.now() + timedelta(30)):
            return None
        return (
            f"the card's last epoch, {last}, ends within 30 days: "
            "ask your issuer for a renewal, and run `ibecard card load`"
        )

    def unwrap(self, keys: list[WrappedKey]) -> bytes:
        """Return a file's key. The PIN is needed only if the card has the right private key."""
        try:
            wrapped, key = self._choose_or_renew(keys)
        except NoMatchingKey as error:
            if damaged := self.session.info().key_count - len(self.keys):
                error.args = (
                    f"{error}; {counted(damaged, 'key')} on it cannot be read for damage",
                )
                error.hint = DamagedKey().hint
            raise
        try:
            return self.decrypt(key, wrapped.ciphertext)
        except BadCiphertext:
            raise DamagedFile("the file was altered: the card refuses its file key") from None

    def decrypt(self, key: KeyEntry, ciphertext: bytes) -> bytes:
        """Decrypt one ciphertext of the scheme."""
        if Policy.DECAPSULATE in key.policy:
            raise IbecardError(
                "the key's policy lets it only decapsulate",
                "add --decapsulate BYTES, or import the key again without --allow decapsulate",
            )
        return self._decrypt(self._mode, key, ciphertext)

    def decapsulate(self, key: KeyEntry, point: bytes, length: int) -> bytes:
        """The key of `length` bytes that an SM9 point carries."""
        if Policy.DECAPSULATE not in key.policy:
            raise IbecardError(
                "the key's policy does not let it decapsulate",
                "an sm9 key does so if it is imported with --allow decapsulate",
            )
        try:
            self.authority.ibe.suite.points.check(point)
        except InvalidElement as error:
            raise IbecardError(
                f"the file is not a key encapsulation: {error}", "give the point C alone"
            ) from None
        return self._with_lines(lambda pin: self.session.decapsulate(key, point, length, pin))

    def key_for(self, identity: bytes | None) -> KeyEntry:
        """The key of a raw identity, or with None the card's only key."""
        authority_of(self.session.info())
        match [key for key in self.keys if identity in (None, key.identity)]:
            case [key]:
                return key
            case []:
                raise NoMatchingKey("the card has no such key", "see: ibecard card info")
        raise NoMatchingKey(
            f"the card has {len(self.keys)} keys, and a raw ciphertext does not name its own",
            "give --identity, as `ibecard card info` shows it",
        )

    def choose(self, keys: list[WrappedKey]) -> tuple[WrappedKey, KeyEntry]:
        """The stanza that this card can open and the key for it, or else NoMatchingKey."""
        held, authority = labelled(self.keys), self.authority
        wanted = {
            wrapped.label(name): wrapped
            for name in self.names()
            for wrapped in keys
            if wrapped.is_for(authority, name)
        }
        for label, wrapped in wanted.items():
            if label in held:
                return wrapped, held[label]
        if wanted:
            raise self._missing_epoch(next(iter(wanted)))
        check_authority(keys, authority, "this card's")
        if self.keys and not held:
            raise NoMatchingKey(
                "the file is for a name, and this card's keys are for raw identities",
                "have the sender use: ibecard encrypt --raw",
            )
        raise NoMatchingKey(
            f"the file is not for this card, which holds {' and '.join(self.names()) or 'no keys'}",
            "use the recipient's card; if that is you, your name was misspelt or the file altered",
        )

    def prove(self, key: KeyEntry) -> bool:
        """Whether the card decrypts a challenge made from public values, in each allowed mode."""
        challenge = secrets.token_bytes(FILE_KEY_BYTES)
        authority = self.authority
        ibe, public = authority.ibe, authority.master_public
        try:
            if Policy.DECAPSULATE in key.policy and isinstance(ibe, Sm9):
                point, challenge = ibe.encapsulate(public, key.identity, len(challenge))
                return challenge == self.decapsulate(key, point, len(challenge))
            ciphertext = ibe.encrypt(public, key.identity, challenge)
            modes = allowed_by(key.policy) or [ON_CARD]
            return all(self._decrypt(mode, key, ciphertext) == challenge for mode in modes)
        except BadCiphertext:
            return False

    def load_renewals(self, renewals: Iterable[Renewal]) -> list[Label]:
        """Load them from the oldest on, and return what the card has gained.

        Of several, those that the card is past are left out. One alone is refused for that.
        """
        ordered, info = sorted(renewals, key=lambda one: one.counter), self.session.info()
        for renewal in ordered:
            if renewal.card_id != info.card_id:
                self.session.load_renewal(renewal)  # Says whose it is, with no PIN asked for.
        before = labelled(self.keys)
        newer = [one for one in ordered if one.counter > info.renewal_counter]
        for renewal in newer or ordered[-1:]:
            self._with_pin(partial(self.session.load_renewal, renewal))
            self._rearrange()
        return [label for label in labelled(self.keys) if label not in before]

    def published_renewals(self, site: Site | None = None) -> list[Renewal]:
        """Those that the card has yet to load. By default, from where its trusted authority is."""
        if not (site := site or self._trusted_site()):
            raise IbecardError(
                "no trusted authority says where this card's renewals are published",
                "give a renewal file or --from URL, or run: ibecard trust add DOMAIN",
            )
        info, authority = self.session.info(), self.authority
        self.release()
        if (data := site.read(renewals_of(info.card_id.hex()), 16 * MAX_FILE_BYTES)) is None:
            site.public(authority)  # Tells a wrong address from a card with no renewal.
            return []
        return [one for one in unbundle(data) if one.counter > info.renewal_counter]

    def delete(self, keys: list[KeyEntry]) -> None:
        for key in keys:
            self._with_pin(partial(self.session.delete_key, key))
        self._rearrange()

    def verify_pin(self) -> str:
        """Have the card check the PIN now, and return it."""
        self._with_pin(self.session.verify_pin)
        return self._with_pin(str)

    def _choose_or_renew(self, keys: list[WrappedKey]) -> tuple[WrappedKey, KeyEntry]:
        try:
            return self.choose(keys)
        except MissingEpoch as missing:
            self._renew_itself(missing)
            self.keys = self.session.keys()  # Also what another run has loaded meanwhile.
            with suppress(MissingEpoch):
                return self.choose(keys)
            raise

    def _with_lines(self, action: Callable[[str], _T]) -> _T:
        """Makes the tables again if they are damaged, or if a migration has left none."""
        pairing = [key for key in self.keys if Policy.SPLIT_KEY not in key.policy]
        if (
            pairing
            and not any(key.has_lines for key in pairing)
            and self.session.info().lines_capacity
        ):
            self._rearrange()
        try:
            return self._with_pin(action)
        except DamagedLines:
            self._rearrange()
            self._repairs.append(
                "the card found damage in a key's stored lines, and made them again"
            )
        return self._with_pin(action)

    def _trusted_site(self) -> Site | None:
        fingerprint = self.authority.fingerprint
        copy = copies.known(fingerprint) if fingerprint in trust.trusted() else None
        url = copies.url_of(copy) if copy else None
        return Site.at(url) if url else None

    def _renew_itself(self, missing: MissingEpoch) -> None:
        """Look for published renewals, once."""
        if self._has_fetched:
            return
        self._has_fetched = True
        try:
            renewals = self.published_renewals() if self._trusted_site() else []
        except IbecardError as error:
            missing.hint = f"{error}; {missing.hint}"
        else:
            with suppress(OldRenewal):  # Another run was quicker.
                self.load_renewals(renewals)

    def _decrypt(self, mode: str, key: KeyEntry, ciphertext: bytes) -> bytes:
        check_exists(mode, self.authority.ibe)
        if mode not in (allowed := allowed_by(key.policy)):
            instead = f"use --mode {' or '.join(allowed)}, or " if allowed else ""
            raise IbecardError(
                f"the policy of the key for {describe(key)} does not allow the mode {mode}",
                f"{instead}ask your issuer for a key with --allow {mode}",
            )
        halves = {key.identity: self._host_half(key)} if mode == SPLIT_KEY else {}
        terminal = Terminal(self.session, self.authority.ibe, halves)
        return self._with_lines(partial(terminal.decrypt, mode, key, ciphertext))

    def _host_half(self, key: KeyEntry) -> bytes:
        if not (file := self._host_key_file):
            raise IbecardError(
                f"the card has only half of the key for {describe(key)}",
                "give the other half with --host-key FILE",
            )
        half = HostKey.load(file, self.session.info().card_id.hex()).halves.get(key.identity, b"")
        ibe = self.authority.ibe
        point = half[: ibe.suite.keys.size]
        with suppress(InvalidElement):
            ibe.suite.keys.check(point)
            if half == ibe.material(self.authority.master_public, key.identity, point):
                return half
        raise IbecardError(
            f"{file} has {'a damaged' if half else 'no'} half of the key for {describe(key)}",
            "use the host key that came with your latest renewal, or ask your issuer for one",
        )

    def _rearrange(self) -> None:
        preferred = by_need_for_lines(self.session.keys(), self.authority.epoch)
        self._with_pin(lambda pin: self.session.choose_lines(preferred, pin))
        self.keys = self.session.keys()

    def _missing_epoch(self, label: Label) -> MissingEpoch:
        held = [other for other in labelled(self.keys) if other.name == label.name]
        has = f"has only {self.authority.epoch.summarize(sorted({one.epoch for one in held}))}"
        if label > held[-1]:
            has = f"stops at {held[-1].stamp}"
        elif editions := [one.stamp for one in held if one.epoch == label.epoch]:
            has = f"has only {', '.join(editions)}"
        return MissingEpoch(
            f"the file needs the key for epoch {label.stamp}, but this card {has}",
            "ask your issuer for a renewal file, then run: ibecard card load FILE",
        )
