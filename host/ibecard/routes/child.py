"""A card file that another program runs, reached through that program's standard streams."""

import os
import signal
import socket
import subprocess
import tempfile
from abc import abstractmethod
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, Self

from ibecard.build.coprocessor import check_platform
from ibecard.build.firmware import Image, chip_manifest
from ibecard.card.transport import Transport, TransportError
from ibecard.routes.card_file import CardFile
from ibecard.util.frames import frame, read_frame

# A working card speaks once a second; the rest is for starting up on a busy machine.
SILENCE_SECONDS = 60.0

# QEMU ignores the end of its input. So a shell waits beside the program for the end of a pipe that
# only we can write to, and then kills the two of them: even if we are killed, nothing stays behind.
_TETHERED = '{ read -r _ <"$0"; kill -KILL 0; } >&- 2>&- & exec "$@"'


class Child:
    """A running program that answers each frame with a frame, after any number of empty ones."""

    def __init__(self, name: str, command: list[str], inherited: int) -> None:
        self._name = name
        with ExitStack() as kept, ExitStack() as passed:
            self._complaints = kept.enter_context(tempfile.TemporaryFile())
            self._link, their_link = socket.socketpair()
            kept.enter_context(self._link).settimeout(SILENCE_SECONDS)
            passed.enter_context(their_link)
            their_tether, tether = os.pipe()
            kept.callback(os.close, tether)
            passed.callback(os.close, their_tether)
            self.process = subprocess.Popen(
                ["/bin/sh", "-c", _TETHERED, f"/dev/fd/{their_tether}", *command],
                stdin=their_link.fileno(),
                stdout=their_link.fileno(),
                stderr=self._complaints,
                pass_fds=(their_tether, inherited),
                process_group=0,
            )
            self._resources = kept.pop_all()

    def exchange(self, message: bytes) -> bytes:
        try:
            self._link.sendall(frame(message))
            while not (answer := read_frame(self._link.recv)):
                pass
        except (EOFError, OSError) as error:
            self._complaints.seek(0)
            said = self._complaints.readline(300).decode(errors="replace").strip()
            raise TransportError(
                f"{self._name} stopped answering" + (f": {said}" if said else ""),
                "try again; the same file also runs as emu:FILE",
            ) from error
        return answer

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):  # macOS, if only zombies are left
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self._resources.close()


class ChildCard(Transport):
    """The program starts at the first command, and again after one that did not return."""

    CHIP: ClassVar[str]
    PROGRAM: ClassVar[str]

    def __init__(self, file: CardFile) -> None:
        check_platform(file.image.suite, self.PROGRAM)
        if chip_manifest(file.image.chip).core != chip_manifest(self.CHIP).core:
            raise TransportError(
                f"{file.path} is a {file.image.chip} card; {self.PROGRAM} runs {self.CHIP} only",
                f"use emu:{file.path}, or issue a new file on this route",
            )
        self._file = file
        self._child: Child | None = None

    @classmethod
    def open(cls, path: Path, create: Image | None = None) -> Self:
        """Open a card file; with `create`, a missing file becomes a blank card of our chip."""
        cls._check_installation()
        if create:
            check_platform(create.suite, cls.PROGRAM)
        file = CardFile(path, create and replace(create, chip=cls.CHIP))
        try:
            return cls(file)
        except BaseException:
            file.close()
            raise

    def close(self) -> None:
        self._power_off()
        self._file.close()

    def _exchange(self, message: bytes) -> bytes:
        self._child = self._child or self._start()
        try:
            return self._child.exchange(message)
        except BaseException:
            self._power_off()
            raise

    def _power_off(self) -> None:
        if self._child:
            self._child.kill()
            self._child = None

    @staticmethod
    @abstractmethod
    def _check_installation() -> None:
        """Raise if a program is missing, before any file is made."""

    @abstractmethod
    def _start(self) -> Child: ...
