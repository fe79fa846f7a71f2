"""The recipients that users type, and encrypting to them."""

import re
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from ibecard.age.files import Progress, seal
from ibecard.age.stanzas import FILE_KEY_BYTES
from ibecard.age.streams import Writable
from ibecard.age.strings import RECIPIENT_PREFIX, Recipient
from ibecard.ibe.typed_names import parse_name
from ibecard.sender import foreign
from ibecard.sender.routing import Reader, Router
from ibecard.util.errors import IbecardError

MAX_RECIPIENTS = 1000


class Recipients:
    """Names, ibecard recipient strings and any other age recipients, checked."""

    def __init__(self, texts: Iterable[str], router: Router, epoch: str | None) -> None:
        unique = dict.fromkeys(text.strip() for text in texts)
        if not 0 < len(unique) <= MAX_RECIPIENTS:
            raise IbecardError(
                f"a file takes 1 to {MAX_RECIPIENTS:,} recipients, not {len(unique):,}",
                "for a larger group, issue one shared name to all its cards",
            )
        _check_quantum_mix(list(unique))
        readers: dict[Reader, None] = {}
        self._others = []
        for text in unique:
            if text.lower().startswith(f"{RECIPIENT_PREFIX}1"):
                readers[router.reader(Recipient.parse(text), epoch)] = None
            elif re.fullmatch(r"(?i)age1[^@]*|ssh-\S+ AAAA.*", text):
                self._others.append(foreign.parse(text))
            else:
                readers[router.reader(router.route(_name(text)), epoch)] = None
        self.readers = list(readers)

    def encrypt(
        self,
        source: BinaryIO,
        target: Writable,
        *,
        armor: bool = False,
        progress: Progress | None = None,
    ) -> None:
        if not self.readers:
            foreign.encrypt_alone(source, target, self._others, armor=armor, progress=progress)
            return
        if self._others:
            file_key, theirs = foreign.wrap_fresh_key(self._others)
        else:
            file_key, theirs = secrets.token_bytes(FILE_KEY_BYTES), []
        ours = [reader.wrap(file_key) for reader in self.readers]
        seal(source, target, file_key, [*ours, *theirs], armor=armor, progress=progress)


def _name(text: str) -> str:
    if text.upper().startswith(("AGE-SECRET-KEY-", "AGE-PLUGIN-")):
        raise IbecardError(
            "that is an age identity, not a recipient", "give a name, or a string like age1..."
        )
    name = parse_name(text)
    if "@" not in name and Path(text).suffix and Path(text).is_file():
        raise IbecardError(f"{text} is a file, not a name", "to read recipients from it, use -R")
    return name


def _check_quantum_mix(texts: list[str]) -> None:
    if len({text.lower().startswith(("age1pq1", "age1tagpq1")) for text in texts}) > 1:
        raise IbecardError(
            "age forbids a post-quantum recipient beside any other kind, which would weaken it",
            "make one file for each kind, or ask that person for a classic key: age1... or ssh-...",
        )
