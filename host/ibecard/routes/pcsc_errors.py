"""What can go wrong between us and a card in a reader, and how to mend it."""

from ibecard.card.transport import CardReset, TransportError


class NoPyscard(TransportError):
    def __init__(self) -> None:
        super().__init__(
            "readers need the Python package pyscard, which is missing or cannot be loaded",
            "install ibecard with its extra, as 'ibecard[pcsc]'; on Debian, "
            "first run: apt install pcscd libpcsclite-dev gcc pkgconf",
        )


class NoService(TransportError):
    def __init__(self) -> None:
        super().__init__(
            "the smartcard service is not running",
            "on Linux, install pcscd and run: systemctl start pcscd.socket",
        )


class AccessDenied(TransportError):
    def __init__(self) -> None:
        super().__init__(
            "the smartcard service denies you access",
            "log in at the machine itself, or have polkit grant you "
            "org.debian.pcsc-lite.access_pcsc and org.debian.pcsc-lite.access_card",
        )


class NoReader(TransportError):
    """No reader is plugged in, or none has the name."""


class ReaderBusy(TransportError):
    def __init__(self, reader: str) -> None:
        super().__init__(
            f"another program holds the reader {reader!r}",
            "close that program; if it is GnuPG, run: gpgconf --kill scdaemon",
        )


class NoCard(TransportError):
    def __init__(self, *readers: str) -> None:
        super().__init__(f"there is no card in {' or '.join(map(repr, readers))}", "insert one")


class CardRemoved(TransportError):
    def __init__(self, reader: str) -> None:
        super().__init__(
            f"the card in {reader!r} was pulled out or stopped answering",
            "insert it again; its last command either finished or changed nothing, "
            "and `ibecard card info` shows which",
        )


def explain(status: int, reader: str, description: str) -> TransportError:
    """The error for a status of PC/SC, which are the same on every system (see pcsclite.h)."""
    match status & 0xFFFFFFFF:
        case 0x8010001D | 0x8010001E:  # E_NO_SERVICE, E_SERVICE_STOPPED
            return NoService()
        case 0x8010006A:  # W_SECURITY_VIOLATION
            return AccessDenied()
        case 0x8010002E:  # E_NO_READERS_AVAILABLE
            return NoReader("no smartcard reader was found", "plug one in")
        case 0x80100009 | 0x80100017:  # E_UNKNOWN_READER, E_READER_UNAVAILABLE
            return NoReader(f"the reader {reader!r} is gone", "plug it in again")
        case 0x8010000B:  # E_SHARING_VIOLATION
            return ReaderBusy(reader)
        case 0x8010000C:  # E_NO_SMARTCARD
            return NoCard(reader)
        case 0x80100016 | 0x8010002F | 0x80100069:  # NOT_TRANSACTED, COMM_DATA_LOST, REMOVED_CARD
            return CardRemoved(reader)
        case 0x80100068:  # W_RESET_CARD
            return CardReset(
                f"another program reset the card in {reader!r}",
                "close programs that use smartcards, and try again",
            )
        case 0x8010000F | 0x80100065 | 0x80100066 | 0x80100067:
            # E_PROTO_MISMATCH, W_UNSUPPORTED_CARD, W_UNRESPONSIVE_CARD, W_UNPOWERED_CARD
            return TransportError(
                f"the card in {reader!r} does not answer as a smartcard",
                "insert it again, the right way up",
            )
    return TransportError(f"PC/SC failed: {description}", "run: ibecard doctor")
