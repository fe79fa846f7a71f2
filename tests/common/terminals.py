"""A shell command at a terminal of its own."""

import os
import select
import subprocess
import sys
from contextlib import suppress

_TAKE_TERMINAL = "import os, sys; os.login_tty(0); os.execvp('bash', ['bash', '-c', sys.argv[1]])"


def at_a_terminal(line, *dialogue, status=0):
    """Type each answer once its prompt is shown. Returns all that the screen showed."""
    screen, terminal = os.openpty()
    shown, seen, waiting = b"", 0, list(dialogue)
    with subprocess.Popen([sys.executable, "-c", _TAKE_TERMINAL, line], stdin=terminal) as shell:
        os.close(terminal)
        with suppress(OSError), os.fdopen(screen, "r+b", buffering=0) as user:
            while select.select([user], [], [], 60)[0] and (more := user.read(4096)):
                shown += more
                if waiting and waiting[0][0].encode() in shown[seen:]:
                    seen = len(shown)
                    user.write(f"{waiting.pop(0)[1]}\n".encode())
    assert not waiting and shell.returncode == status, shown
    return shown.decode(errors="replace")
