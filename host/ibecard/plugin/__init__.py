"""`age-plugin-ibecard`: both state machines of the age plugin protocol."""

import sys
from importlib import import_module
from typing import BinaryIO

from ibecard.plugin.client import Client

# Each has a function `serve`, and is imported when it is asked for.
_MACHINES = {
    "--age-plugin=recipient-v1": "recipient_v1",
    "--age-plugin=identity-v1": "identity_v1",
}
_USAGE = """\
age-plugin-ibecard is run by age, not by hand:
  age -r "$(ibecard recipient NAME --authority authority.json)" -o FILE.age FILE
  ibecard identity --card CARD > identity.txt && age -d -i identity.txt FILE.age
"""


def main() -> None:
    sys.exit(run(sys.argv[1:], sys.stdin.buffer, sys.stdout.buffer))


def run(arguments: list[str], source: BinaryIO, target: BinaryIO) -> int:
    if len(arguments) != 1 or arguments[0] not in _MACHINES:
        sys.stderr.write(_USAGE)
        return 0 if arguments in (["-h"], ["--help"]) else 2
    try:
        client = Client(source, target)
        import_module(f"{__name__}.{_MACHINES[arguments[0]]}").serve(client)
        client.finish()
    except (EOFError, BrokenPipeError, KeyboardInterrupt):
        return 1  # The client has left, and says why.
    except ValueError as error:
        sys.stderr.write(f"age-plugin-ibecard: error: the client broke the protocol: {error}\n")
        return 1
    return 0
