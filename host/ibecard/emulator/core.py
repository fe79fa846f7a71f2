"""What an emulated card needs from the processor that runs its firmware."""

from abc import ABC, abstractmethod
from pathlib import Path

from ibecard.emulator.counts import Cost


class Core(ABC):
    @abstractmethod
    def __init__(self, firmware: Path, chip: str, flash: memoryview) -> None:
        """Load the firmware. Its writes go straight to `flash`, which may be a mapped file."""

    @abstractmethod
    def power_on(self) -> None:
        """Forget RAM, and run until the card waits for a command."""

    @abstractmethod
    def exchange(self, command: bytes) -> tuple[bytes, Cost]:
        """Return the response and the processor's part of the cost."""

    def start_measurement(self, *, profile: bool = False) -> None:  # noqa: B027
        """Forget what earlier commands left in the cache, if there is one."""

    def close(self) -> None:  # noqa: B027
        """Release whatever the garbage collector would not."""
