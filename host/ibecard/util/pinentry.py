"""Asks for a secret through GnuPG's pinentry, for programs that have no terminal."""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from ibecard.util.storage import read_text


def ask(prompt: str) -> str | None:
    """None if there is no pinentry, it cannot show its window, or the user cancels."""
    if not (program := _program()):
        return None
    # Assuan: a command on each line, with % escapes; the secret comes back in lines after "D".
    script = f"SETTITLE ibecard\nSETDESC {quote(prompt[:100], ' ')}\nGETPIN\nBYE\n"
    try:
        said = subprocess.run([program], input=script.encode(), capture_output=True).stdout
    except OSError:
        return None
    secret = b"".join(re.findall(rb"^D (.*?)\r?$", said, re.MULTILINE))
    return unquote_to_bytes(secret).decode(errors="replace") or None


def _program() -> str | None:
    """rage's variable comes first, and turns pinentry off if it is empty."""
    if (chosen := os.environ.get("PINENTRY_PROGRAM")) is not None:
        return chosen
    with suppress(OSError, RuntimeError):
        folder = Path(os.environ.get("GNUPGHOME") or "~/.gnupg").expanduser()
        settings = read_text(folder / "gpg-agent.conf", "GnuPG's settings", 1 << 20)
        if found := re.findall(r"^\s*pinentry-program\s+(.*\S)", settings, re.MULTILINE):
            return str(Path(found[-1].strip('"')).expanduser())
    return shutil.which("pinentry")
