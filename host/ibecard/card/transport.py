"""What every route to a card provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from ibecard.util.errors import IbecardError


class TransportError(IbecardError):
    """The card cannot be reached, or stopped answering."""


class CardReset(TransportError):
    """Another program reset the card during an operation. A new operation will work."""


class Transport(ABC):
    """Moves APDUs to one card and back, and knows nothing of what they mean."""

    @abstractmethod
    def transmit(self, command: bytes) -> bytes:
        """Return the response to one short APDU, status word last."""

    @abstractmethod
    def reset(self) -> None:
        """Power the card off and on."""

    @abstractmethod
    def close(self) -> None:
        """Release the card."""

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep other programs away from the card meanwhile."""
        yield

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
