"""Which authority a name belongs to, and which of its keys a file is then for."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ibecard.age.stanzas import Stanza
from ibecard.age.strings import Recipient
from ibecard.age.wrapped_key import WrappedKey
from ibecard.ibe import copies, trust
from ibecard.ibe.names import Label
from ibecard.ibe.public import PublicParameters, weakness
from ibecard.ibe.typed_names import domain_of, respelt
from ibecard.util.errors import IbecardError


@dataclass(frozen=True)
class Reader:
    authority: PublicParameters
    label: Label

    def wrap(self, file_key: bytes) -> Stanza:
        return WrappedKey.wrap(file_key, self.authority, self.label).to_stanza()


class Router:
    """`given` are the authorities that the user named, besides those that they trust."""

    def __init__(
        self, given: Iterable[PublicParameters], warn: Callable[[str], None], *, offline: bool
    ) -> None:
        self._given = list(given)
        self._warn, self._offline = warn, offline
        self._warned: set[str] = set()
        self._trusted = trust.trusted()
        self._copies: dict[str, PublicParameters] = {}
        for public in self._given:
            self._copy_of(public)

    def untrusted(self, readers: Iterable[Reader]) -> list[PublicParameters]:
        """The authorities of these readers that rest on a given file alone."""
        used = dict.fromkeys(reader.authority for reader in readers)
        return [one for one in used if one in self._given and one.fingerprint not in self._trusted]

    def route(self, name: str) -> Recipient:
        domain = domain_of(name)
        given = {one.fingerprint: self._copies[one.fingerprint] for one in self._given}
        serving = [
            copy
            for copy in given.values()
            if _spelling(name, copy)
            and (copy.notice.domains or len(given) == 1 or _lists(name, copy))
        ]
        if len(serving) > 1:
            ids = " and ".join(copy.id for copy in serving)
            raise IbecardError(f"both {ids} claim {name}", "give only the authority that you mean")
        if not serving and domain and (bound := trust.bound_to(domain, self._trusted)):
            serving = [self._copies.get(bound) or self._copy_of(copies.require(bound))]
        if not serving:
            raise _unserved(name, list(given.values()))
        return self.check(Recipient(serving[0], name))

    def check(self, recipient: Recipient) -> Recipient:
        """The same name under the newest copy, if that authority serves it."""
        copy, domain = self._copy_of(recipient.authority), domain_of(recipient.name)
        trust.check_free(copy.fingerprint, [domain] if domain else [], self._trusted)
        if not (name := _spelling(recipient.name, copy)):
            raise _unserved(recipient.name, [copy])
        if copy.tag(name) in copy.notice.closed:
            raise IbecardError(
                f"{name} is closed: nobody can read its files any more",
                f"ask {copy.name or 'its organisation'} where to write instead",
            )
        return Recipient(copy, name)

    def reader(self, recipient: Recipient, epoch: str | None) -> Reader:
        """The newest edition that the string, a given file or the copy knows of."""
        checked = self.check(recipient)
        copy, name, current = checked.authority, checked.name, checked.authority.epoch.current()
        epoch = copy.epoch.check(epoch) if epoch is not None else current
        if epoch < current:
            self._warn_once(f"{epoch} is over, so a card that was lost since still opens this file")
        sources = [copy, recipient.authority, *(one for one in self._given if one == copy)]
        edition = max(one.notice.editions.get(copy.tag(name), {}).get(epoch, 0) for one in sources)
        return Reader(copy, Label(name, epoch, edition))

    def _copy_of(self, public: PublicParameters) -> PublicParameters:
        copy = self._copies.get(public.fingerprint)
        if not copy or copy != public or public.notice.serial > copy.notice.serial:
            copy = copies.current(public, self._warn_once, offline=self._offline)
            self._copies[public.fingerprint] = copy
            self._warn_once(weakness(copy.suite))
        return copy

    def _warn_once(self, warning: str | None) -> None:
        if warning and warning not in self._warned:
            self._warned.add(warning)
            self._warn(warning)


def _spelling(name: str, copy: PublicParameters) -> str | None:
    """The name as this authority has it, or None if it has no such names."""
    notice = copy.notice
    if not notice.domains:
        return name
    return (
        respelt(name, notice.domains) if domain_of(name) else name if notice.plain_names else None
    )


def _lists(name: str, copy: PublicParameters) -> bool:
    return copy.notice.plain_names and not domain_of(name)


def _unserved(name: str, given: list[PublicParameters]) -> IbecardError:
    domain = domain_of(name)
    hint = "add --authority FILE" + (f", or run: ibecard trust add {domain}" if domain else "")
    if not given:
        return IbecardError(f"the name {name} needs an authority", hint)
    served = ", ".join(domain for copy in given for domain in copy.notice.domains)
    what = name if domain else f"{name!r}, which is no address"
    cause = f"only {served}" if served else "several are given, and none lists its domains"
    return IbecardError(
        f"no authority here serves {what}: {cause}", f"check the spelling, or {hint}"
    )
