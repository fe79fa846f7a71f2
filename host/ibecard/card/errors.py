"""What can go wrong between a session and its card."""

from ibecard.card.spec import Secret, Sw
from ibecard.util.errors import IbecardError


class CardError(IbecardError):
    """The card refused, or answered what no ibecard would."""


class ProtocolError(CardError):
    def __init__(self, what: str) -> None:
        super().__init__(what, "take the card out, put it back and try again")


class ForeignCard(CardError):
    def __init__(self) -> None:
        super().__init__("this card is not an ibecard", "insert your ibecard, or name its reader")


class BlankCard(CardError):
    def __init__(self) -> None:
        super().__init__("the card is blank", "an authority sets it up with: ibecard issue")


class DamagedCard(CardError):
    def __init__(self) -> None:
        super().__init__(
            "the card's memory is damaged, or was written by a later version",
            "update ibecard or replace the card; `ibecard card reset` erases it for reuse",
        )


class DamagedKey(CardError):
    def __init__(self, which: str = "the key") -> None:
        super().__init__(
            f"{which} is damaged in the card's memory",
            "ask your issuer for a renewal with its epoch, or to run `ibecard issue` on the card",
        )


class DamagedLines(CardError):
    def __init__(self) -> None:
        super().__init__(
            "the key's stored lines are damaged in the card's memory",
            "`ibecard card verify` makes them again",
        )


class WrongAuthority(CardError):
    def __init__(self) -> None:
        super().__init__(
            "the card does not accept this authority's keys",
            "use the authority that issued it; `ibecard card info` shows its fingerprint",
        )


class MalformedPin(CardError):
    """A PIN or PUK that no card has. It was not sent."""


class PinRequired(CardError):
    def __init__(self) -> None:
        super().__init__("the card needs its PIN", "enter the PIN, or set IBECARD_PIN")


_WHEN_BLOCKED = {
    Secret.PIN: "set a new PIN with the PUK: ibecard card unblock",
    Secret.PUK: "the PIN can no longer be unblocked; your issuer can reset and reissue the card",
}


class PinError(CardError):
    """The PIN or the PUK, as `secret` says, did not open the card."""

    def __init__(self, message: str, hint: str, secret: Secret, tries_left: int) -> None:
        super().__init__(message, hint)
        self.secret = secret
        self.tries_left = tries_left


class WrongPin(PinError):
    def __init__(self, secret: Secret, tries_left: int) -> None:
        left = {0: f"the {secret.name} is now blocked", 1: "1 try left"}
        message = f"wrong {secret.name}: {left.get(tries_left, f'{tries_left} tries left')}"
        hint = _WHEN_BLOCKED[secret]
        if tries_left:
            hint = f"try again; if it gets blocked, {hint}"
        super().__init__(message, hint, secret, tries_left)


class PinBlocked(PinError):
    def __init__(self, secret: Secret) -> None:
        super().__init__(f"the {secret.name} is blocked", _WHEN_BLOCKED[secret], secret, 0)


class LastTry(PinError):
    def __init__(self, secret: Secret) -> None:
        message = f"the {secret.name} has 1 try left, which was not used without confirmation"
        super().__init__(message, "run the command in a terminal, and confirm", secret, 1)


class ResetRefused(CardError):
    def __init__(self) -> None:
        super().__init__(
            "only its authority can reset this card",
            "name the authority; anyone can reset a card once PIN and PUK are both blocked",
        )


class NoSuchKey(CardError):
    def __init__(self) -> None:
        super().__init__("that key is no longer on the card", "see: ibecard card info")


class ForbiddenByPolicy(CardError):
    def __init__(self) -> None:
        super().__init__(
            "the key's policy does not allow this mode",
            "`ibecard card info` lists each key's modes; the issuer sets them with --allow",
        )


class BadCiphertext(CardError):
    def __init__(self) -> None:
        super().__init__(
            "the card refused the ciphertext: it is altered, or for another key",
            "ask the sender for a fresh copy",
        )


class BadKey(CardError):
    """A key or an authority that this card cannot hold."""


class CardFull(CardError):
    def __init__(self, message: str = "the card is full") -> None:
        super().__init__(message, "make room with `ibecard card delete`, then try again")


class BadRenewal(CardError):
    """A renewal that is damaged, or for another card."""


class OldRenewal(CardError):
    def __init__(self) -> None:
        super().__init__(
            "the card has already loaded a later renewal than this one",
            "if you lack its keys, ask your issuer for a new renewal file",
        )


def error_for(status: int) -> CardError:
    """What a status word means, where the command gives it no meaning of its own."""
    match status:
        case Sw.DENIED:
            return PinRequired()
        case Sw.NOT_FOUND:
            return NoSuchKey()
        case Sw.FORBIDDEN_BY_POLICY:
            return ForbiddenByPolicy()
        case Sw.FULL:
            return CardFull()
        case Sw.MEMORY_FAILURE:
            return DamagedCard()
        case Sw.DAMAGED_KEY:
            return DamagedKey()
        case Sw.DAMAGED_LINES:
            return DamagedLines()
        case Sw.NO_ENTROPY:
            return CardError("the card's random generator failed", "try again, or replace the card")
        case Sw.UNKNOWN_INSTRUCTION:
            return CardError("the card's firmware lacks this command", "see: ibecard card info")
    return ProtocolError(f"the card answered with the unexpected status {status:04X}")
