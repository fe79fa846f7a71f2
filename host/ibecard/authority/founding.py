"""Making a new authority's secrets, and its folder."""

import secrets
from collections.abc import Iterable
from pathlib import Path

from ibecard.authority.log import Log
from ibecard.authority.register import Event
from ibecard.authority.unlocked import sign
from ibecard.authority.vault import Secrets, check_new_passphrase
from ibecard.ibe.epochs import EpochSetting
from ibecard.ibe.public import PublicParameters, weakness
from ibecard.ibe.schemes import get_scheme
from ibecard.ibe.typed_names import ascii_domain, parse_domain
from ibecard.util.errors import IbecardError
from ibecard.util.storage import (
    AUTHORITY_FILES,
    REGISTER_FILE,
    atomic_folder,
    authority_output,
    clear_unfinished,
)

MAX_NAME_BYTES = 64


def generate(
    name: str,
    suite: str,
    scheme: str | None,
    epoch: str,
    *,
    insecure: bool,
    centre: bytes | None = None,
) -> tuple[PublicParameters, Secrets]:
    """Make a new authority's secrets, in memory.

    Given the master public key of a `centre` elsewhere, it only manages cards.
    """
    if (warning := weakness(suite)) and not insecure:
        raise IbecardError(warning, "to experiment with it, add --insecure")
    if not name.isprintable() or len(name.encode()) > MAX_NAME_BYTES:
        raise IbecardError(
            f"an authority's name is printable text of up to {MAX_NAME_BYTES} bytes",
            "give a shorter one with --name",
        )
    if epoch not in list(EpochSetting):
        raise IbecardError(f"there is no epoch setting {epoch!r}", "use year, month or none")
    ibe = get_scheme(suite, scheme)
    master, master_public = ibe.setup() if centre is None else (b"", centre)
    public = PublicParameters(suite, ibe.name, EpochSetting(epoch), master_public, name)
    return public, Secrets(master, secrets.token_bytes(32))


def serving(domains: Iterable[str]) -> list[Event]:
    """The first events of an authority for these domains, as typed."""
    unique = {ascii_domain(domain): domain for domain in map(parse_domain, domains)}
    event = {"event": "served", "domains": list(unique.values()), "plain_names": False}
    return [event] if unique else []


def create(
    path: Path, public: PublicParameters, secrets: Secrets, passphrase: str, events: list[Event]
) -> None:
    """Make the whole folder appear at once."""
    check_vacant(path)
    check_new_passphrase(passphrase)
    with atomic_folder(path) as draft:
        secrets.save(draft, passphrase)
        with authority_output(draft / REGISTER_FILE) as file:
            log = Log.create(file, public, secrets.management, events)
        sign(draft, public, secrets, log)


def check_vacant(path: Path) -> None:
    clear_unfinished(path)
    taken = [name for name in AUTHORITY_FILES if (path / name).exists()]
    if taken or path.is_file():
        raise IbecardError(
            f"{path} already holds {taken[0]}" if taken else f"{path} is a file",
            "choose a new folder; an authority is never overwritten",
        )
