"""A signal that would end the process unwinds it as Ctrl-C does, and so leaves no draft behind."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

# All that end a process by default and can be caught, but for those that report its own faults.
_ENDING = "INT HUP QUIT TERM BREAK USR1 USR2 ALRM VTALRM PROF XCPU PWR POLL STKFLT"


@contextmanager
def signals_unwind() -> Iterator[None]:
    numbers = [getattr(signal, f"SIG{name}", None) for name in _ENDING.split()]
    numbers += range(getattr(signal, "SIGRTMIN", 1), getattr(signal, "SIGRTMAX", 0) + 1)
    usual = signal.SIG_DFL, signal.default_int_handler  # So that `nohup` still works.
    before = {
        one: handler for one in numbers if one and (handler := signal.getsignal(one)) in usual
    }

    def unwind(*_: object) -> None:
        # A closing terminal sends SIGHUP twice, and the second must not cut the cleaning short.
        for number in before.keys() - {signal.SIGINT}:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in before:
        signal.signal(number, unwind)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
