"""`age-plugin-ibecard`: both state machines of the age plugin protocol."""

import os
import sys
from typing import BinaryIO

from ibecard.age.relay import PROCESS_NOTICE, PROGRAM, RELAY_IDENTITY
from ibecard.plugin.client import Client

_USAGE = f"""\
{PROGRAM} is run by age, not by hand:
  age -r "$(ibecard recipient NAME --authority authority.json)" -o FILE.age FILE
  ibecard identity --card CARD > identity.txt && age -d -i identity.txt FILE.age
"""


def main() -> None:
    sys.exit(run(sys.argv[1:], sys.stdin.buffer, sys.stdout.buffer))


def run(arguments: list[str], source: BinaryIO, target: BinaryIO) -> int:
    machines = {"--age-plugin=recipient-v1": _wrap, "--age-plugin=identity-v1": _unwrap}
    if len(arguments) != 1 or arguments[0] not in machines:
        sys.stderr.write(_USAGE)
        return 0 if arguments in (["-h"], ["--help"]) else 2
    try:
        client = Client(source, target)
        if RELAY_IDENTITY in client.values("add-identity"):
            client.tell(f"{PROCESS_NOTICE}{os.getpid()}")
        machines[arguments[0]](client)
        client.finish()
    except (EOFError, BrokenPipeError, KeyboardInterrupt):
        return 1  # The client has left, and says why.
    except ValueError as error:
        sys.stderr.write(f"{PROGRAM}: error: the client broke the protocol: {error}\n")
        return 1
    return 0


# The library starts the plugin for every file, so the relay imports neither arithmetic nor cards.


def _wrap(client: Client) -> None:
    from ibecard.plugin.machines import wrap_file_keys

    wrap_file_keys(client)


def _unwrap(client: Client) -> None:
    if client.values("add-identity") != [RELAY_IDENTITY]:
        from ibecard.plugin.machines import unwrap_file_keys

        unwrap_file_keys(client)
    elif file_key := client.ask("request-secret", "file key"):
        client.send("file-key", "0", body=bytes.fromhex(file_key))
