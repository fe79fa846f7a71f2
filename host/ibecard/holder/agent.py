"""What `ibecard unlock` leaves behind: a process that keeps one card's PIN in memory for a while.

The card itself stays locked between runs. The process listens in a private folder, and each side
proves to the other that it can read a key in a private file, which is named by the card's id.
"""

import json
import os
import secrets
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from ibecard.holder.turns import run_folder
from ibecard.ibe import trust
from ibecard.routes.address import Address
from ibecard.util.errors import IbecardError
from ibecard.util.storage import write_file

_WATCH_SECONDS = 0.25
_GIVE, _END, _READY = b"give", b"end", b"ready\n"


def start(card_id: str, address: Address, pin: str, seconds: float) -> None:
    order = {"card": str(address.absolute()), "pin": pin, "seconds": seconds}
    order["note"] = str(run_folder().absolute() / f"{card_id}.agent")
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={name: value for name, value in os.environ.items() if not name.startswith("IBECARD_")},
        cwd=Path.cwd().anchor,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    ) as process:
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(json.dumps(order).encode())
        if process.stdout.read(len(_READY)) != _READY:
            raise IbecardError(
                "the process that would keep the PIN did not start",
                f"check that you can write to {run_folder()}, and to the temporary folder",
            )
        process.returncode = 0  # It goes on without us.


def pin_of(card_id: str) -> str:
    """Empty if the card is locked."""
    return _ask(card_id, _GIVE).decode()


def end(card_id: str) -> bool:
    """Whether the card was unlocked."""
    return bool(_ask(card_id, _END))


def end_all() -> list[str]:
    return [note.stem for note in trust.home().glob("run/*.agent") if end(note.stem)]


def _ask(card_id: str, request: bytes) -> bytes:
    try:
        note = json.loads((trust.home() / "run" / f"{card_id}.agent").read_bytes())
    except (OSError, ValueError):
        return b""
    from multiprocessing import AuthenticationError, connection  # Slow to import.

    with (
        suppress(OSError, EOFError, AuthenticationError),
        connection.Client(note["address"], authkey=bytes.fromhex(note["key"])) as agent,
    ):
        agent.send_bytes(request)
        return agent.recv_bytes(1024)
    return b""


class _Agent:
    def __init__(self, card: str, pin: str, seconds: float, note: str) -> None:
        self._card, self._pin, self._note = Address.parse(card), pin, Path(note)
        self._insertion = self._card.insertion()
        # One clock can be set back, and the other stands still while the computer sleeps.
        self._ends = [(clock, clock() + seconds) for clock in (time.time, time.monotonic)]
        self._ended, self._answering = threading.Event(), threading.Lock()

    def run(self) -> None:
        from multiprocessing import connection

        key = secrets.token_bytes(32)
        with connection.Listener(authkey=key, backlog=64) as self._listener:
            self._text = json.dumps({"address": self._listener.address, "key": key.hex()}).encode()
            write_file(self._note, self._text, private=True, overwrite=True)
            threading.Thread(target=self._serve, daemon=True).start()
            os.write(sys.stdout.fileno(), _READY)
            while self._is_wanted():
                self._ended.wait(_WATCH_SECONDS)
            with self._answering:
                self._take_note_back()

    def _serve(self) -> None:
        from multiprocessing import AuthenticationError

        while not self._ended.is_set():
            with suppress(OSError, EOFError, AuthenticationError), self._listener.accept() as run:
                request, is_wanted = run.recv_bytes(16), self._is_wanted()
                if request == _GIVE and is_wanted:
                    run.send_bytes(self._pin.encode())
                    continue
                with self._answering:
                    self._ended.set()
                    self._take_note_back()
                    run.send_bytes(_END if is_wanted and request == _END else b"")

    def _is_wanted(self) -> bool:
        in_time = all(clock() < end for clock, end in self._ends)
        is_there = self._insertion is not None and self._card.insertion() == self._insertion
        return in_time and is_there and self._has_the_note() and not self._ended.is_set()

    def _has_the_note(self) -> bool:
        """Not so after a second `unlock` at the same moment, which `lock` alone would reach."""
        with suppress(OSError):
            return self._note.read_bytes() == self._text
        return False

    def _take_note_back(self) -> None:
        if self._has_the_note():
            self._note.unlink(missing_ok=True)


if __name__ == "__main__":
    with suppress(ImportError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _Agent(**json.load(sys.stdin.buffer)).run()
