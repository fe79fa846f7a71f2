"""Locks between processes, which the system lifts when their holder dies."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO


def open_locked(stack: ExitStack, path: Path, mode: str, gives_up: Callable[[], bool]) -> BinaryIO:
    """Open and lock a file until `stack` is closed, or raise TimeoutError."""
    file: BinaryIO = stack.enter_context(path.open(mode, buffering=0))  # type: ignore[assignment]
    while not _try_lock(stack, file):
        if gives_up():
            raise TimeoutError
        time.sleep(0.03)
    return file


def _try_lock(stack: ExitStack, file: BinaryIO) -> bool:
    try:
        import fcntl
    except ImportError:
        return _try_lock_beside(stack, Path(file.name).resolve())
    try:  # The lock is on the file itself, so it holds whatever name the file is opened by.
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _try_lock_beside(stack: ExitStack, path: Path) -> bool:
    """On Windows a lock on the file itself would also bar readers, such as a backup."""
    from filelock import FileLock, Timeout

    try:
        stack.enter_context(FileLock(path.with_name(f".{path.name}.lock"), timeout=0))
    except Timeout:
        return False
    return True
