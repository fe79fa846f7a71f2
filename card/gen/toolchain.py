"""Runs the pinned compiler and the generators."""

import os
import subprocess
import sys
from pathlib import Path

CARD = Path(__file__).resolve().parents[1]

C_FLAGS = ("-std=c11", "-O2", "-Wall", "-Wextra", "-Werror")
_ZIG_FLAGS = ("-g0", "-fno-sanitize=all")


class BuildFailure(Exception):
    """`str(failure)` names the cause, and `hint` the next step."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.hint = hint


def cc(*arguments: str | Path) -> None:
    """Run the C compiler with the project's flags."""
    _python("the compiler", "-m", "ziglang", "cc", *C_FLAGS, *_ZIG_FLAGS, *arguments)


def run_generator(script: Path, *arguments: str | Path) -> None:
    """In a process of its own: the formula compiler orders terms by when it first met them."""
    imports = {**os.environ, "PYTHONPATH": os.curdir}
    _python(str(script.relative_to(CARD)), "-P", script, *arguments, environment=imports)


def _python(name: str, *arguments: str | Path, environment: dict[str, str] | None = None) -> None:
    result = subprocess.run(
        [sys.executable, "-B", *arguments],
        cwd=CARD,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if result.returncode != 0:
        output = result.stderr.decode(errors="replace").strip()
        raise BuildFailure(f"{name} failed:\n{output}", "mend the sources, or restore them")
